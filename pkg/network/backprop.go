package network

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A model is a [Deep] network with its weights drawn. Its activations are flat
// rows with channels last, like its input.
type model struct {
	pixels, width int
	layers        []layer
	head          kernel.Head
	readout       []float64 // v
}

type layer struct {
	windows []window   // one for each pixel
	weights *mat.Dense // a row for each output channel
	scale   float64    // multiplies the layer's input
}

// build checks the network against its inputs and draws its weights.
func (n Deep) build(in inputs) (*model, error) {
	resolved, err := kernel.Resolve(n.limit(), in.dim)
	if err != nil {
		return nil, err
	}
	k := resolved.(kernel.CNTK)
	m := &model{pixels: in.dim / k.Shape.Channels, width: n.Width, head: k.Head}
	area := func(filter int) float64 {
		if k.Shape.Height > 0 {
			return float64(filter) * float64(filter)
		}
		return float64(filter)
	}
	// Each value that a filter reads has a weight for each channel, and a copy
	// for each pixel of each point and of the working space.
	h, d, depth := float64(n.Width), float64(m.pixels), float64(k.Depth)
	fanIn := area(k.First)*float64(k.Shape.Channels) + (depth-1)*area(k.Filter)*h
	if err := in.checkMemory(2, fanIn*h+float64(len(in.points)+2)*d*(fanIn+(depth+1)*h)+2*d*d); err != nil {
		return nil, err
	}

	current := layer{scale: 1 / math.Sqrt(area(k.First))}
	if current.windows, err = windows(k.Shape, k.First, 1, k.Pad); err != nil {
		return nil, err
	}
	for l := range k.Depth {
		if l == 1 {
			hidden := kernel.Shape{Height: k.Shape.Height, Width: k.Shape.Width, Channels: n.Width}
			current.scale = 1 / math.Sqrt(area(k.Filter)*h)
			if current.windows, err = windows(hidden, k.Filter, 1, k.Pad); err != nil {
				return nil, err
			}
		}
		size := len(current.windows[0])
		current.weights = mat.NewDense(n.Width, size, fillNormal(make([]float64, n.Width*size), stream(n.Seed, l)))
		m.layers = append(m.layers, current)
	}
	m.readout = make([]float64, n.Width)
	if k.Head == kernel.Trace {
		m.readout = make([]float64, m.pixels*n.Width)
	}
	fillNormal(m.readout, stream(n.Seed, k.Depth))
	return m, nil
}

// A pass is the gradient of the output at one point. In the weights of layer l
// it is delta[l]ᵀ·input[l], kept in these two factors with a row for each pixel.
type pass struct {
	input   []*mat.Dense // the scaled windows that the layer reads
	delta   []*mat.Dense // the gradient in the layer's pre-activations
	feature []float64    // the gradient in the readout: the output is v·feature
}

// differentiate runs the network forward on x, and then backward.
func (m *model) differentiate(x []float64) pass {
	var p pass
	activations := make([][]float64, len(m.layers))
	for l, layer := range m.layers {
		input := mat.NewDense(m.pixels, len(layer.windows[0]), nil)
		for i, w := range layer.windows {
			w.read(input.RawRowView(i), x)
		}
		input.Scale(layer.scale, input)
		x = linalg.Product(input, layer.weights.T()).RawMatrix().Data
		for i, z := range x {
			x[i] = math.Sqrt2 * max(z, 0)
		}
		p.input, activations[l] = append(p.input, input), x
	}

	var gradient []float64 // of the output in the current layer's activations
	p.feature, gradient = m.readOut(x)
	p.delta = make([]*mat.Dense, len(m.layers))
	for l := len(m.layers) - 1; ; l-- {
		for i, h := range activations[l] {
			if h > 0 {
				gradient[i] *= math.Sqrt2
			} else {
				gradient[i] = 0
			}
		}
		p.delta[l] = mat.NewDense(m.pixels, m.width, gradient)
		if l == 0 {
			return p
		}
		layer := m.layers[l]
		back := linalg.Product(p.delta[l], layer.weights)
		gradient = make([]float64, len(gradient))
		for i, w := range layer.windows {
			w.addBack(gradient, back.RawRowView(i))
		}
		floats.Scale(layer.scale, gradient)
	}
}

// readOut returns the gradients of the head's output in its weights and in the
// last activations h.
func (m *model) readOut(h []float64) (feature, gradient []float64) {
	// The head reads this many stretches of h, each as long as its weights.
	stretches, scale := 1, 1/math.Sqrt(float64(len(m.readout)))
	if m.head == kernel.GAP {
		stretches, scale = m.pixels, scale/float64(m.pixels)
	}
	size := len(m.readout)
	feature, gradient = make([]float64, size), make([]float64, len(h))
	for i := range stretches {
		floats.AddScaled(feature, scale, h[i*size:][:size])
		floats.ScaleTo(gradient[i*size:][:size], scale, m.readout)
	}
	return feature, gradient
}

// dot returns the inner product of two gradients, in its shares from the head
// and from the hidden layers. The scratch matrices are pixels×pixels.
func (p pass) dot(q pass, scratch [2]*mat.Dense) (head, hidden float64) {
	for l := range p.delta {
		linalg.Mul(scratch[0], 1, p.delta[l], q.delta[l].T(), 0)
		linalg.Mul(scratch[1], 1, p.input[l], q.input[l].T(), 0)
		hidden += floats.Dot(scratch[0].RawMatrix().Data, scratch[1].RawMatrix().Data)
	}
	return floats.Dot(p.feature, q.feature), hidden
}
