package network

import (
	"math"
	"slices"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/layer"
)

// A node applies an operation to the sum of some earlier nodes.
type node struct {
	operation
	from  []int
	shape kernel.Shape // of the output
	// weighted says that weights lie between the input and this node's output.
	weighted bool
}

// A builder lays out a valid network, and counts its values before any is allocated.
// Its methods take the number of a node, and return that of the next.
type builder struct {
	nodes []node // the first is the input
	width int

	parameters float64
	held, peak float64 // for each point: the values that a pass keeps, and the most temporary ones of a node
}

func newBuilder(width int, input kernel.Shape) *builder {
	b := &builder{width: width}
	b.add(identity{}, input)
	return b
}

func (b *builder) add(op operation, shape kernel.Shape, from ...int) int {
	_, weighted := op.(*affine)
	weighted = weighted || slices.ContainsFunc(from, func(i int) bool { return b.nodes[i].weighted })
	b.nodes = append(b.nodes, node{op, from, shape, weighted})
	// The output, the gradient in it, and a sum of such gradients.
	b.held += 3 * float64(max(shape.Height, 1)) * float64(shape.Width) * float64(shape.Channels)
	return len(b.nodes) - 1
}

// addWindows adds an operation that has that many channels at each position of a grid.
func (b *builder) addWindows(at int, op operation, g grid, channels int) int {
	shape := kernel.Shape{Width: g.cols.positions(), Channels: channels}
	if b.nodes[at].shape.Height > 0 {
		shape.Height = g.rows.positions()
	}
	return b.add(op, shape, at)
}

// weigh adds a layer of weights. The deviations w and bias are those of package layer.
func (b *builder) weigh(at int, along func(int) axis, out int, w, bias float64, unshared bool) int {
	shape := b.nodes[at].shape
	a := &affine{grid: slide(shape, along), in: shape.Channels, out: out, bias: bias, groups: 1}
	a.scale = w / math.Sqrt(float64(a.taps())*float64(a.in))
	if unshared {
		a.groups = a.positions()
	}
	size := float64(a.size())
	b.parameters += a.parameters()
	b.held += float64(a.positions()) * size
	b.peak = max(b.peak, float64(max(a.positions(), min(out, minChannels)))*size)
	return b.addWindows(at, a, a.grid, out)
}

func (b *builder) average(at int, along func(int) axis) int {
	shape := b.nodes[at].shape
	g := slide(shape, along)
	return b.addWindows(at, mean{g, shape.Channels}, g, shape.Channels)
}

func (b *builder) stack(at int, layers layer.Stack) int {
	for _, l := range unroll(layers) {
		at = b.layer(at, l)
	}
	return at
}

// unroll writes out the repeats and the stacks in a stack, but not in its branches.
func unroll(layers layer.Stack) (plain layer.Stack) {
	for _, l := range layers {
		switch l := l.(type) {
		case layer.Stack:
			plain = append(plain, unroll(l)...)
		case layer.Repeat:
			plain = append(plain, slices.Repeat(unroll(l.Layers), l.N)...)
		case layer.Res:
			plain = append(plain, layer.Sum{nil, layer.Stack(l)})
		default:
			plain = append(plain, l)
		}
	}
	return plain
}

func (b *builder) layer(at int, l layer.Layer) int {
	shape := b.nodes[at].shape
	switch l := l.(type) {
	case layer.Dense:
		return b.dense(at, l, b.width)
	case layer.Conv:
		return b.conv(at, l, false)
	case layer.Local:
		return b.conv(at, layer.Conv(l), true)
	case layer.Pool:
		l = l.WithDefaults()
		return b.average(at, func(length int) axis { return padded(length, l.Filter, l.Stride, l.Pad) })
	case layer.GAP:
		return b.average(at, whole)
	case layer.Pixel:
		return b.average(at, first)
	case layer.Flatten:
		return b.add(identity{}, kernel.Shape{Width: 1, Channels: max(shape.Height, 1) * shape.Width * shape.Channels}, at)
	case layer.Norm:
		return b.add(norm{shape.Channels}, shape, at)
	case layer.Sum:
		ends := make([]int, len(l))
		for i, branch := range l {
			ends[i] = b.stack(at, branch)
		}
		return b.add(identity{}, b.nodes[ends[0]].shape, ends...)
	}
	return b.add(activation{l.(layer.Activation)}, shape, at)
}

func (b *builder) dense(at int, l layer.Dense, out int) int {
	l = l.WithDefaults()
	return b.weigh(at, each, out, l.W, l.B, false)
}

func (b *builder) conv(at int, l layer.Conv, unshared bool) int {
	l = l.WithDefaults()
	return b.weigh(at, func(length int) axis { return padded(length, l.Filter, l.Stride, l.Pad) }, b.width, l.W, l.B, unshared)
}

// A layout is a whole network without its weights. Its last node is affine, with one output.
type layout struct {
	*builder
	seed uint64
	// readout says that the last node is no layer of the network, and is not trained.
	readout bool
}

// finish adds the layers, and the readout unless the last is dense.
func (b *builder) finish(at int, layers layer.Stack, seed uint64) layout {
	layers = unroll(layers)
	last, dense := layers[len(layers)-1].(layer.Dense)
	if dense {
		layers = layers[:len(layers)-1]
	}
	b.dense(b.stack(at, layers), last, 1)
	return layout{b, seed, !dense}
}

// draw fills the layout with weights, from a random stream for each layer.
func (l layout) draw() *instance {
	m := &instance{layout: l, theta: make([]float64, int(l.parameters))}
	rest := m.theta
	for i, n := range l.nodes {
		if a, ok := n.operation.(*affine); ok {
			count := int(a.parameters())
			a.weights, rest = fillNormal(rest[:count], stream(l.seed, len(m.trained))), rest[count:]
			m.trained = append(m.trained, trained{a, i})
		}
	}
	if last := len(m.trained) - 1; l.readout {
		m.theta, m.trained = m.theta[:len(m.theta)-len(m.trained[last].weights)], m.trained[:last]
	}
	return m
}
