package kernel

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/internal/window"
)

// maxConnections bounds the size of a wiring.
const maxConnections = 1 << 24

// A wiring is a convolutional network on unit pixels, as the list of the units
// that its head depends on. Signals and images, wrapping and padding differ only
// in the wiring: one recursion runs on them all.
type wiring struct {
	network CGPK // resolved
	tangent bool
	pixels  int
	seen    []int    // the receptive field, which is the layer below the first
	layers  [][]unit // each unit's inputs are positions in the layer below
	head    unit
	width   int // the most units in any layer

	// variance is the output's. Unit pixels give every unit the variance 1,
	// unless zero padding has lowered it.
	variance float64
}

// A unit takes a weighted mean of the layer below.
type unit struct {
	inputs  []int     // repeated where a window wraps onto itself
	weights []float64 // the inputs' relative variances; nil if all are 1
	total   float64   // of the weights
}

func wire(k CGPK, pixels int, tangent bool) (MultiDotProduct, error) {
	k, err := k.resolve(anyDim)
	if err != nil {
		return nil, fmt.Errorf("kernel: %w", err)
	}
	if k.Head == GAP {
		return nil, fmt.Errorf("kernel: the %v head compares different pixels, so it is not a multi-dot-product kernel", k.Head)
	}
	if pixels == 0 {
		reach := k.reach() - 1
		if k.Pad == ZeroPad {
			reach /= 2
		}
		pixels = k.Shape.rows() * cmp.Or(k.Shape.Width, reach+1)
	}
	k.Shape.Width = cmp.Or(k.Shape.Width, pixels/k.Shape.rows())
	if k.Shape.pixels() != pixels || pixels > maxPixels {
		return nil, fmt.Errorf("kernel: shape %v does not have %d pixels, or has more than %d", k.Shape, pixels, maxPixels)
	}

	if k.connections() > maxConnections {
		return nil, fmt.Errorf("kernel: %v on %d pixels has %.3g connections, more than %d", k, pixels, k.connections(), maxConnections)
	}

	net := &wiring{network: k, tangent: tangent, pixels: pixels, layers: make([][]unit, k.Depth), variance: 1}
	net.head.inputs = []int{0}
	for p := 1; p < pixels && k.Head == Trace; p++ {
		net.head.inputs = append(net.head.inputs, p)
	}
	net.head.total = float64(len(net.head.inputs))
	net.seen, net.width = net.head.inputs, len(net.head.inputs)
	for l := k.Depth - 1; l >= 0; l-- {
		net.layers[l], net.seen = wireLayer(k.grid(l), net.seen)
		net.width = max(net.width, len(net.seen))
	}
	if k.Pad == ZeroPad {
		net.weighPadding(k)
	}
	return net, nil
}

// connections returns the sum of the window sizes of the units that the head depends on.
func (k CGPK) connections() (sum float64) {
	rows, cols := 1, 1 // of those units in a layer
	if k.Head == Trace {
		rows, cols = k.Shape.rows(), k.Shape.Width
	}
	for l := k.Depth - 1; l >= 0; l-- {
		g := k.grid(l)
		sum += float64(rows*cols) * float64(g.Size())
		grown := func(n int, a window.Axis) int { return min(n+a.Size-1-a.Lead, a.Side) }
		rows, cols = grown(rows, g.Rows), grown(cols, g.Cols)
	}
	return sum
}

// wireLayer returns the units at the given pixels, and the pixels that they read.
func wireLayer(g window.Grid, at []int) (units []unit, below []int) {
	position := make(map[int]int)
	units = make([]unit, len(at))
	for u, id := range at {
		for _, pixel := range g.Window(id) {
			p, ok := position[pixel]
			if !ok {
				p, below = len(below), append(below, pixel)
				position[pixel] = p
			}
			units[u].inputs = append(units[u].inputs, p)
		}
		units[u].total = float64(len(units[u].inputs))
	}
	return units, below
}

// weighPadding sets the weights for zero padding. It keeps each layer's variances
// relative to the largest, so that they do not underflow in a deep network.
func (net *wiring) weighPadding(k CGPK) {
	variances := slices.Repeat([]float64{1}, len(net.seen))
	weigh := func(u *unit) {
		u.total = 0
		for _, j := range u.inputs {
			u.weights = append(u.weights, variances[j])
			u.total += variances[j]
		}
	}
	for l, layer := range net.layers {
		next := make([]float64, len(layer))
		for i := range layer {
			weigh(&layer[i])
			next[i] = layer[i].total
		}
		largest := slices.Max(next)
		for i := range next {
			next[i] /= largest
		}
		variances, net.variance = next, net.variance*largest/float64(k.grid(l).Size())
	}
	weigh(&net.head)
	net.variance *= net.head.total / float64(len(net.head.inputs))
}

func (net *wiring) Pixels() int                 { return net.pixels }
func (net *wiring) Eval(x, y []float64) float64 { return evalPixels(net, x, y) }
func (net *wiring) check(dim int) error         { return checkPixels(net.pixels, dim) }

func (net *wiring) At(t []float64) float64 {
	needPixels(t, net.pixels)
	var stack [64]moments[number]
	buf := stack[:]
	if 2*net.width > len(buf) {
		buf = make([]moments[number], 2*net.width)
	}
	for i, pixel := range net.seen {
		buf[i] = moments[number]{number(t[pixel]), number(t[pixel])}
	}
	return float64(propagate(net, buf))
}

func (net *wiring) paths() []float64 {
	counts := slices.Repeat([]float64{1}, len(net.head.inputs))
	for _, layer := range slices.Backward(net.layers) {
		below := make([]float64, net.width)
		for i, u := range layer {
			for _, j := range u.inputs {
				below[j] += counts[i]
			}
		}
		counts = below
	}
	byPixel := make([]float64, net.pixels)
	for i, pixel := range net.seen {
		byPixel[pixel] = counts[i]
	}
	return byPixel
}
