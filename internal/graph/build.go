package graph

import (
	"slices"

	"github.com/convspectra/convspectra/internal/window"
)

// A builder adds to a graph, without checking what it is given.
type builder struct {
	Graph
	image bool // the input has two axes
}

// A value is the output of the layers so far: gain times the kernels of a node.
type value struct {
	node      int
	gain      float64 // a pending factor, which the next edge applies at no cost
	includesG bool    // t holds T + g, and not T
	shared    bool    // another branch reads the node, so no step may be appended to it
}

// start returns the input, of which height is 0 for a signal.
func start(height, width, channels int) (*builder, value) {
	input := Node{Rows: max(height, 1), Cols: width}
	return &builder{Graph{[]Node{input}, channels}, height > 0}, value{gain: 1, includesG: true}
}

// grid returns the windows on v, given the function that lays them along one side.
func (b *builder) grid(v value, axis func(side int) window.Axis) window.Grid {
	n := &b.Nodes[v.node]
	g := window.Grid{Rows: single(1), Cols: window.Axis{Size: 1}, Channels: 1}
	if b.image {
		g.Rows = axis(n.Rows)
	}
	if n.Cols > 0 {
		g.Cols = axis(n.Cols)
	}
	return g
}

// The windows of a copy, of a head that reads every pixel, and of the head that reads the first.
func single(side int) window.Axis { return window.NewAxis(side, 1, 1, window.None) }
func whole(side int) window.Axis  { return window.NewAxis(side, side, side, window.None) }
func first(side int) window.Axis  { return window.NewAxis(side, 1, side, window.None) }

func (b *builder) add(n Node, includesG bool) value {
	n.Rows, n.Cols = n.Edges[0].Rows.Count, n.Edges[0].Cols.Count
	b.Nodes = append(b.Nodes, n)
	return value{node: len(b.Nodes) - 1, gain: 1, includesG: includesG}
}

// mean takes the means of v over windows.
func (b *builder) mean(v value, g window.Grid) value {
	if n := &b.Nodes[v.node]; g.Size() == 1 && g.Rows.Count == n.Rows && g.Cols.Count == n.Cols {
		return v
	}
	g.Pooled = g.Pooled && g.Size() > 1
	return b.add(Node{Edges: []Edge{{v.node, g, v.gain}}}, v.includesG)
}

// step appends s to the node of v, or to a copy of it.
func (b *builder) step(v value, s Step) value {
	if v.shared {
		v = b.add(Node{Edges: []Edge{{v.node, b.grid(v, single), v.gain}}}, v.includesG)
	}
	b.Nodes[v.node].Steps = append(b.Nodes[v.node].Steps, s)
	return v
}

// applyGain applies the pending gain, and adds a bias.
func (b *builder) applyGain(v value, bias float64) value {
	if v.gain == 1 && bias == 0 {
		return v
	}
	n := &b.Nodes[v.node]
	s := Step{Op: Affine, Scale: v.gain, Bias: bias}
	if v.gain = 1; v.shared || len(n.Steps) > 0 || len(n.Edges) == 0 || n.Unshared || n.Pooled() {
		return b.step(v, s)
	}
	for i := range n.Edges {
		n.Edges[i].Scale *= s.Scale
	}
	n.Bias = n.Bias*s.Scale + bias
	return v
}

// carry makes t hold T + g, or T.
func (b *builder) carry(v value, includesG bool) value {
	if v.includesG != includesG {
		sign := -1.0
		if includesG {
			sign = 1
		}
		v = b.step(v, Step{Op: Carry, Scale: sign})
	}
	v.includesG = includesG
	return v
}

// weigh applies a layer of weights and biases, with those variances.
func (b *builder) weigh(v value, axis func(int) window.Axis, weights, bias float64, unshared bool) value {
	v = b.carry(v, true)
	v.gain, v.includesG = v.gain*weights, false
	if unshared {
		return b.add(Node{Edges: []Edge{{v.node, b.grid(v, axis), v.gain}}, Bias: bias, Unshared: true}, false)
	}
	if v = b.mean(v, b.grid(v, axis)); bias > 0 {
		v = b.applyGain(v, bias)
	}
	return v
}

func (b *builder) activate(v value, f Activation, name string) value {
	v = b.step(b.applyGain(v, 0), Step{Op: Activate, F: f, Layer: name})
	v.includesG = true
	return v
}

// sum adds values that are uncorrelated.
func (b *builder) sum(branches []value) value {
	includesG := slices.ContainsFunc(branches, func(v value) bool { return v.includesG })
	var n Node
	for _, v := range branches {
		v = b.carry(v, includesG)
		n.Edges = append(n.Edges, Edge{v.node, b.grid(v, single), v.gain})
	}
	return b.add(n, includesG)
}

// A Head is a way to make one pixel of many. The values are those of kernel.Head.
type Head int

// The heads.
const (
	Pixel Head = iota
	Flatten
	GAP
)

func (b *builder) head(v value, h Head) value {
	axis := whole
	if h == Pixel {
		axis = first
	}
	g := b.grid(v, axis)
	g.Cols.Count, g.Pooled = 1, h == GAP
	return b.mean(v, g)
}

func (b *builder) finish(v value) *Graph {
	b.applyGain(b.carry(v, false), 0)
	return &b.Graph
}

// Preset returns the network of Geifman et al.: a √2·ReLU after a convolution of stride 1 for
// each filter, and a head. Its first layer sums over the input's channels, where others average.
func Preset(height, width, channels int, filters []int, pad window.Padding, head Head) *Graph {
	b, v := start(height, width, channels)
	for _, q := range filters {
		v = b.weigh(v, func(side int) window.Axis { return window.NewAxis(side, q, 1, pad) }, 1, 0, false)
		v = b.activate(v, Activation{Rectifier: true, Kink: 1}, "")
	}
	return b.finish(b.weigh(b.head(v, head), single, 1, 0, false))
}
