package tree

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/internal/units"
)

// FromNet returns the tree of a network, or nil if the network is not a tree. Paths may split and rejoin,
// as in a residual block, so long as they read the same mean of pixels or subtrees.
func FromNet(net *units.Net) *Tree {
	b := newBuilder()
	root, ok := b.wire(net, b.pixel)
	if !ok {
		return nil
	}
	return b.finish(root, net.Tangent, net.Variance)
}

// wire returns a net's output, given the subtree that stands for each of its pixels.
func (b *builder) wire(net *units.Net, pixel func(int) subtree) (_ subtree, ok bool) {
	if len(slices.Compact(slices.Sorted(slices.Values(net.Seen)))) < len(net.Seen) {
		return subtree{}, false
	}
	made := make([]subtree, 0, len(net.Units))
	for _, p := range net.Seen {
		made = append(made, pixel(p))
	}
	for _, u := range net.Units[len(net.Seen):] {
		var inputs terms
		for _, in := range u.Inputs {
			inputs.add(made[in.Unit], in.Weight)
		}
		sum, ok := b.gather(inputs)
		if !ok {
			return subtree{}, false
		}
		f := formula{inputs: sum.formulae, weights: sum.weights, bias: u.Bias, carry: u.Carry}
		if u.Response != nil {
			f.response, f.work = u.Response.At, u.Response.Work()
		}
		made = append(made, subtree{fork: sum.fork, after: b.formula(f, fmt.Sprintf("%p", u.Response))})
	}
	return made[len(made)-1], true
}

// terms are a weighted sum of subtrees, grouped by their forks.
type terms struct {
	groups []*group
	byFork map[*fork]*group
}

// A group is a weighted sum of distinct formulae of one fork.
type group struct {
	fork     *fork
	formulae []*formula
	weights  []float64
}

func (t *terms) add(s subtree, weight float64) {
	if !(weight > 0) {
		return
	}
	if t.byFork == nil {
		t.byFork = map[*fork]*group{}
	}
	g := t.byFork[s.fork]
	if g == nil {
		g = &group{fork: s.fork}
		t.groups, t.byFork[s.fork] = append(t.groups, g), g
	}
	if i := slices.Index(g.formulae, s.after); i >= 0 {
		g.weights[i] += weight
	} else {
		g.formulae, g.weights = append(g.formulae, s.after), append(g.weights, weight)
	}
}

// meanOf returns a group as one subtree, with its weight.
func (b *builder) meanOf(g *group) (subtree, float64) {
	return subtree{fork: g.fork, after: b.formula(formula{inputs: g.formulae, weights: g.weights}, "")}, floats.Sum(g.weights)
}

// gather returns a sum as a group of one fork, which it makes if need be.
func (b *builder) gather(t terms) (_ *group, ok bool) {
	for len(t.groups) > 1 {
		i := slices.IndexFunc(t.groups, func(g *group) bool { return g.fork.parent != nil })
		if i < 0 {
			parts, weights := make([]subtree, len(t.groups)), make([]float64, len(t.groups))
			for i, g := range t.groups {
				parts[i], weights[i] = b.meanOf(g)
			}
			return &group{b.join(mean, parts, weights).fork, []*formula{b.identity}, []float64{floats.Sum(weights)}}, true
		}
		if t, ok = b.replace(t, t.groups[i].fork.parent); !ok {
			return nil, false
		}
	}
	if len(t.groups) == 0 {
		return nil, false
	}
	return t.groups[0], true
}

// replace puts a fork in place of its parts, if the sum reads them just as the fork does.
func (b *builder) replace(t terms, parent *fork) (rest terms, ok bool) {
	weights := make([]float64, len(parent.parts))
	for i, part := range parent.parts {
		g := t.byFork[part.fork]
		if g == nil {
			return rest, false
		}
		var read subtree
		if read, weights[i] = b.meanOf(g); read.after != part.after {
			return rest, false
		}
	}
	largest := slices.Max(weights)
	if parent.joint != mean || !slices.EqualFunc(weights, parent.weights, func(w, own float64) bool { return w/largest == own }) {
		return rest, false
	}
	for _, g := range t.groups {
		for i := 0; i < len(g.formulae) && g.fork.parent != parent; i++ {
			rest.add(subtree{fork: g.fork, after: g.formulae[i]}, g.weights[i])
		}
	}
	rest.add(subtree{fork: parent, after: b.identity}, floats.Sum(weights))
	return rest, true
}
