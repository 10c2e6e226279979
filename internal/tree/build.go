package tree

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A builder makes a tree from the pixels up. It keeps one copy of equal formulae, stages and shapes.
type builder struct {
	formulae map[string]*formula
	stages   map[string]*stage
	shapes   map[string]*shape
	identity *formula
}

func newBuilder() *builder {
	return &builder{map[string]*formula{}, map[string]*stage{}, map[string]*shape{}, &formula{id: -1}}
}

// A fork is a pixel, or the place where subtrees are joined.
type fork struct {
	pixel   int
	parts   []subtree
	weights []float64 // of the parts, the largest being 1
	joint   *joint
	parent  *fork
}

// A subtree is a formula of a fork's value.
type subtree struct {
	fork  *fork
	after *formula
	shape *shape
}

// A joint is a way to make one value of several. If its function is nil, it takes their weighted mean.
type joint struct {
	name        string
	function    func([]float64) float64
	work        float64
	symmetric   bool // it ignores the order of its arguments
	associative bool // it can take them two at a time
}

var (
	mean    = &joint{name: "mean", work: 5, symmetric: true, associative: true}
	product = &joint{name: "product", function: floats.Prod, work: 5, symmetric: true, associative: true}
)

// intern returns the value at the key, which create makes from a new id if there is none.
func intern[T any](known map[string]*T, key string, create func(id int) *T) *T {
	if known[key] == nil {
		known[key] = create(len(known))
	}
	return known[key]
}

// formula returns the shared copy of f. The name identifies its response, since functions cannot be
// compared.
func (b *builder) formula(f formula, name string) *formula {
	if f.total = floats.Sum(f.weights); f.bias != 0 { // in the order of run, so that a mean of ones is 1
		f.total = f.bias
		for _, w := range f.weights {
			f.total += w
		}
	}
	if len(f.inputs) == 1 && f.bias == 0 {
		if f.weights, f.total = []float64{1}, 1; f.response == nil && f.carry == 0 {
			return f.inputs[0]
		}
	}
	ids := make([]int, len(f.inputs))
	for i, in := range f.inputs {
		ids[i] = in.id
	}
	return intern(b.formulae, fmt.Sprint(name, ids, f.weights, f.bias, f.carry), func(id int) *formula { f.id = id; return &f })
}

// apply returns a function of a subtree's value.
func (b *builder) apply(s subtree, name string, work float64, function func(float64) float64) subtree {
	response := func(g float64) (float64, float64) { return function(g), 0 }
	s.after = b.formula(formula{inputs: []*formula{s.after}, weights: []float64{1}, response: response, work: work}, name)
	return s
}

func (b *builder) pixel(pixel int) subtree {
	return subtree{fork: &fork{pixel: pixel}, after: b.identity}
}

// join makes a fork of subtrees that have no parent yet. Their weights are 1 if none are given.
func (b *builder) join(j *joint, parts []subtree, weights []float64) subtree {
	if weights == nil {
		weights = slices.Repeat([]float64{1}, len(parts))
	}
	order := make([]int, len(parts))
	for i := range parts {
		order[i], parts[i].shape = i, b.shape(parts[i])
	}
	if j.symmetric {
		slices.SortStableFunc(order, func(x, y int) int {
			return cmp.Or(cmp.Compare(parts[x].shape.id, parts[y].shape.id), cmp.Compare(weights[x], weights[y]))
		})
	}
	f, largest := &fork{joint: j}, slices.Max(weights)
	for _, i := range order {
		parts[i].fork.parent = f
		f.parts, f.weights = append(f.parts, parts[i]), append(f.weights, weights[i]/largest)
	}
	return subtree{fork: f, after: b.identity}
}

func (b *builder) shape(s subtree) *shape {
	f, stages := s.fork, make([]*stage, len(s.fork.parts))
	ids, name := make([]int, len(f.parts)), "pixel"
	for i, part := range f.parts {
		ids[i], stages[i], name = part.shape.id, part.shape.stage, f.joint.name
	}
	return intern(b.shapes, fmt.Sprint(name, ids, f.weights, s.after.id), func(id int) *shape {
		made := &shape{id: id, stage: b.stage(f.joint, stages, f.weights, s.after)}
		for i, part := range f.parts {
			run := i
			if i > 0 && f.joint.symmetric && ids[i] == ids[i-1] && f.weights[i] == f.weights[i-1] {
				run = made.runs[i-1]
			}
			made.parts, made.runs, made.leaves = append(made.parts, part.shape), append(made.runs, run), made.leaves+part.shape.leaves
		}
		made.leaves = max(made.leaves, 1)
		return made
	})
}

func (b *builder) stage(j *joint, inputs []*stage, weights []float64, after *formula) *stage {
	if j == nil {
		j = &joint{name: "pixel"}
	}
	if half := len(inputs) / 2; j.associative && len(inputs) == 1 {
		return inputs[0]
	} else if j.associative {
		inputs = []*stage{b.stage(j, inputs[:half], weights[:half], b.identity), b.stage(j, inputs[half:], weights[half:], b.identity)}
		weights = []float64{floats.Sum(weights[:half]), floats.Sum(weights[half:])}
	}
	ids := make([]int, len(inputs))
	for i, in := range inputs {
		ids[i] = in.id
	}
	return intern(b.stages, fmt.Sprint(j.name, ids, weights, after.id), func(id int) *stage {
		s := &stage{id: id, inputs: inputs, join: j.function, after: compile(after)}
		if s.work = j.work + s.after.work(); j == mean {
			left, right := weights[0], weights[1]
			s.join = func(g []float64) float64 { return (left*g[0] + right*g[1]) / (left + right) }
			s.shares = []float64{left / (left + right), right / (left + right)}
		}
		return s
	})
}

// finish returns the tree whose kernel is scale times the root's value or tangent.
func (b *builder) finish(root subtree, tangent bool, scale float64) *Tree {
	t := &Tree{root: b.shape(root), leaves: map[int]int{}, tangent: tangent, scale: scale, patterns: map[string]*pattern{}}
	var visit func(f *fork)
	visit = func(f *fork) {
		if f.parts == nil {
			t.leaves[f.pixel], t.pixels = len(t.pixels), append(t.pixels, f.pixel)
		}
		for _, part := range f.parts {
			visit(part.fork)
		}
	}
	visit(root.fork)
	for _, s := range b.stages {
		t.arity = max(t.arity, len(s.inputs))
	}
	return t
}
