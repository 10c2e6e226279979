package tree

import (
	"fmt"
	"math"
	"slices"
)

// A table is a stage at its points: the nodes of the rule for a pixel, and otherwise
// all the combinations of its inputs' nodes, with the last input varying fastest.
//
// A value g between low and high is written as an angle, g = low + (high−low)·sin²(θ/2), and
// its nodes are Chebyshev's in θ. A square-root cusp at either end is smooth in θ.
type table struct {
	low, high float64
	nodes     []float64

	place     []float64 // of each point's θ in [−1, 1]
	gain, own []float64 // its tangent, as in a state; at the root, own is the value if that is the kernel

	diagonal, tangent float64 // on equal inputs
	largest           float64 // of own
}

// fraction returns sin²(θ/2) at node i of n.
func fraction(i, n int) float64 {
	half := math.Sin(math.Pi * (float64(i) + 0.5) / float64(2*n))
	root := math.Sin(math.Pi / 2 * half * half)
	return root * root
}

func (e *evaluator) table(s *stage) *table {
	if t := e.tables[s]; t != nil {
		return t
	}
	t := &table{low: math.Inf(1), high: math.Inf(-1)}
	e.tables[s] = t
	inputs := make([]*table, len(s.inputs))
	for i, in := range s.inputs {
		inputs[i] = e.table(in)
	}
	if !e.spend(e.points(s) * (s.work + 40)) {
		return t
	}
	if len(inputs) == 0 {
		inputs = []*table{{low: -1, high: 1, nodes: e.rule.Dot, diagonal: 1, tangent: 1}}
	}
	scratch := make([]state, len(s.after))
	at := func(g []float64) state {
		joint := g[0]
		if s.join != nil {
			joint = s.join(g)
		}
		out := s.after.run(joint, scratch)
		if s.join == nil { // a pixel's tangent is its dot product
			out.gain, out.own = 0, out.gain*joint+out.own
		}
		if sum := out.value + out.gain + out.own; e.err == nil && (math.IsNaN(sum) || math.IsInf(sum, 0)) {
			e.err = fmt.Errorf("spectrum: a part of the kernel is %v at %v", sum, g)
		}
		t.low, t.high = min(t.low, out.value), max(t.high, out.value)
		return out
	}
	e.eachPoint(inputs, func(in *table) []float64 { return []float64{in.low, in.high} }, func(g []float64) { at(g) })
	e.eachPoint(inputs, func(in *table) []float64 { return in.nodes }, func(g []float64) {
		out := at(g)
		if t.place = append(t.place, out.value); e.tangent {
			t.gain, t.own = append(t.gain, out.gain), append(t.own, out.own)
		}
	})
	if e.err != nil {
		return t
	}
	e.inspectPeak(s, t, inputs, at)
	if s == e.root.stage {
		if t.largest = t.tangent; !e.tangent {
			t.own, t.largest = t.place, max(t.high, -t.low)
		}
		return t
	}
	for i, g := range t.place {
		t.place[i] = 1 - 4/math.Pi*math.Atan2(math.Sqrt(g-t.low), math.Sqrt(t.high-g))
	}
	t.nodes = make([]float64, e.n)
	for i := range (e.n + 1) / 2 {
		inset := (t.high - t.low) * fraction(i, e.n)
		t.nodes[i], t.nodes[e.n-1-i] = t.low+inset, t.high-inset
	}
	return t
}

// eachPoint visits all the combinations of some values of each input.
func (e *evaluator) eachPoint(inputs []*table, values func(*table) []float64, visit func(g []float64)) {
	g := make([]float64, len(inputs))
	var from func(axis int)
	from = func(axis int) {
		if axis == len(g) {
			visit(g)
			return
		}
		for i, value := range values(inputs[axis]) {
			if i > 0 && axis < len(g)-1 && !e.spend(0) {
				return
			}
			g[axis] = value
			from(axis + 1)
		}
	}
	from(0)
}

// inspectPeak fills in the diagonal of t, and notes whether the nodes miss a peak there, where a positive
// semi-definite kernel has its sharpest. They miss one if most of the rise to the diagonal happens after
// the nearest node.
func (e *evaluator) inspectPeak(s *stage, t *table, inputs []*table, at func([]float64) state) {
	var tangent float64
	for i, share := range s.shares {
		tangent += share * inputs[i].tangent
	}
	var values, tangents [3]float64 // on the diagonal, and at the two nodes next to it
	for step := range values {
		g := make([]float64, len(inputs))
		for i, in := range inputs {
			if g[i] = in.diagonal; step > 0 {
				g[i] = max(in.low, g[i]-(in.high-in.nodes[len(in.nodes)-step]))
			}
		}
		out := at(g)
		values[step], tangents[step] = out.value, out.gain*tangent+out.own
	}
	t.diagonal, t.tangent = values[0], tangents[0]
	hidden := func(v [3]float64) bool {
		const noise = 1e-7 // above that of a cusp at a rounded argument
		return math.Abs(v[0]-v[1]) > max(0.8*math.Abs(v[0]-v[2]), noise*math.Abs(v[0]))
	}
	// In many dimensions the rule keeps away from the diagonal, since no mass is there.
	if reached := s.join != nil || slices.Min(e.rule.Weight) > epsilon; reached && (hidden(values) || e.tangent && hidden(tangents)) {
		e.missesPeak = true
	}
}
