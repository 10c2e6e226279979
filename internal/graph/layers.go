package graph

import (
	"errors"
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/internal/window"
	"github.com/convspectra/convspectra/pkg/layer"
)

// New returns the graph of the layers on inputs of that shape, or says which layer does not
// fit. A signal has the height 0. If the width is 0, what depends on it is not checked,
// and the graph cannot be run.
func New(layers layer.Stack, height, width, channels int) (*Graph, error) {
	if err := layers.Validate(); err != nil {
		return nil, err
	}
	spatial := Spatial(layers)
	if !spatial {
		height, width, channels = 0, 1, max(height, 1)*max(width, 1)*channels
	}
	b, v := start(height, width, channels)
	v.gain /= float64(channels)
	r := &reader{builder: b}
	out, err := r.stack(signal{value: v, width: inputChannels}, layers)
	switch {
	case err != nil:
		return nil, err
	case r.weights == 0:
		return nil, errors.New("the network has no weights; add dense, conv or local")
	case spatial && !out.headed:
		return nil, errors.New("the network has no head to make one output of its pixels; add flatten, gap or pixel, as in [conv(3) relu gap dense]")
	}
	return b.finish(out.value), nil
}

// Unroll returns a new stack in which the nested stacks and repeats of the valid stack s are written out.
// The branches of a sum or of a residual block are left as they are.
func Unroll(s layer.Stack) (flat layer.Stack) {
	for _, l := range s {
		switch l := l.(type) {
		case layer.Stack:
			flat = append(flat, Unroll(l)...)
		case layer.Repeat:
			flat = append(flat, slices.Repeat(Unroll(l.Layers), l.N)...)
		default:
			flat = append(flat, l)
		}
	}
	return flat
}

// Spatial reports whether a valid stack has a convolution, a pooling or a head, and so divides its input into pixels.
func Spatial(layers layer.Stack) bool {
	return slices.ContainsFunc(Unroll(layers), func(l layer.Layer) bool {
		switch l := l.(type) {
		case layer.Conv, layer.Local, layer.Pool, layer.Flatten, layer.GAP, layer.Pixel:
			return true
		case layer.Res:
			return Spatial(layer.Stack(l))
		case layer.Sum:
			return slices.ContainsFunc(l, Spatial)
		}
		return false
	})
}

// A reader adds a user's layers to a graph. It refuses layers for which the graph's recursion is not the limit of
// infinite width.
type reader struct {
	*builder
	layers, weights int // so far, with the repeats written out
}

// A signal is a value, with the properties that decide which layers may follow it.
type signal struct {
	value
	width  channels
	headed bool
	// earliestWeights is the number of the first layer of weights whose output reaches the signal through linear
	// layers without weights. It is 0 if the signal is not Gaussian.
	earliestWeights int
}

// channels says where the channels of a signal come from.
type channels int

const (
	inputChannels channels = iota
	hiddenChannels
	flattenedChannels
)

func (r *reader) stack(s signal, layers layer.Stack) (_ signal, err error) {
	for _, l := range Unroll(layers) {
		switch l := l.(type) {
		case layer.Res:
			s, err = r.branches(s, layer.Sum{nil, layer.Stack(l)}, r.name(l))
		case layer.Sum:
			s, err = r.branches(s, l, r.name(l))
		default:
			name := r.name(l)
			if s, err = r.layer(s, l, name); err != nil {
				err = fmt.Errorf("%s %w", name, err)
			}
		}
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

func (r *reader) name(l layer.Layer) string {
	r.layers++
	return fmt.Sprintf("layer %d, %.60s,", r.layers, l)
}

var errNotGaussian = errors.New("needs a Gaussian input; put dense, conv or local before it")

func (r *reader) layer(s signal, l layer.Layer, name string) (signal, error) {
	switch l := l.(type) {
	case layer.Dense:
		l = l.WithDefaults()
		return r.afterWeights(s, r.weigh(s.value, single, l.W*l.W, l.B*l.B, false)), nil
	case layer.Conv:
		return r.conv(s, l.WithDefaults(), false)
	case layer.Local:
		return r.conv(s, layer.Conv(l).WithDefaults(), true)
	case layer.Pool:
		l = l.WithDefaults()
		axis, err := r.windows(s, l.Filter, l.Stride, l.Pad)
		if err != nil {
			return s, err
		}
		g := r.grid(s.value, axis)
		if g.Pooled = true; wrapsTooOften(g.Rows) || wrapsTooOften(g.Cols) {
			return s, fmt.Errorf("goes more than once round its input of %s pixels; use a window that fits, or gap", r.pixels(s))
		}
		s.value = r.mean(s.value, g)
		return s, nil
	case layer.Flatten:
		s.width, s.earliestWeights = flattenedChannels, 0
		return r.headed(s, Flatten)
	case layer.GAP:
		return r.headed(s, GAP)
	case layer.Pixel:
		return r.headed(s, Pixel)
	}
	if s.earliestWeights == 0 {
		return s, errNotGaussian
	}
	if f, ok := l.(layer.Activation); ok {
		s.value, s.earliestWeights = r.activate(s.value, classify(f), name), 0
	} else {
		s.value = r.step(r.applyGain(s.value, 0), Step{Op: Norm, Bias: layer.NormEpsilon, Layer: name})
	}
	return s, nil
}

func (r *reader) afterWeights(s signal, v value) signal {
	r.weights++
	return signal{v, hiddenChannels, s.headed, r.weights}
}

func (r *reader) conv(s signal, l layer.Conv, unshared bool) (signal, error) {
	axis, err := r.windows(s, l.Filter, l.Stride, l.Pad)
	if err != nil {
		return s, err
	}
	return r.afterWeights(s, r.weigh(s.value, axis, l.W*l.W, l.B*l.B, unshared)), nil
}

var errAfterHead = errors.New("comes after the head, which leaves no pixels")

// windows returns the function that lays a layer's windows along a side of s.
func (r *reader) windows(s signal, size, stride int, pad layer.Padding) (func(side int) window.Axis, error) {
	switch n := r.Nodes[s.node]; {
	case s.headed:
		return nil, errAfterHead
	case pad == layer.NoPad && (r.image && n.Rows < size || n.Cols > 0 && n.Cols < size):
		return nil, fmt.Errorf("does not fit its input of %s pixels; use a smaller filter, or padding", r.pixels(s))
	}
	return func(side int) window.Axis { return Axis(side, size, stride, pad) }, nil
}

// wrapsTooOften reports whether a pooling's circular windows are so much larger than the input that their cost,
// which grows as the fourth power of their size, is no longer bounded by the input's.
func wrapsTooOften(a window.Axis) bool {
	const small = 16
	return a.Pad == window.Circular && a.Side > 0 && a.Size > max(a.Side, small)
}

// Axis lays a layer's windows along a side.
func Axis(side, size, stride int, pad layer.Padding) window.Axis {
	padding := map[layer.Padding]window.Padding{layer.ZeroPad: window.Zero, layer.Circular: window.Circular, layer.NoPad: window.None}[pad]
	return window.NewAxis(side, size, stride, padding).Balanced()
}

func (r *reader) pixels(s signal) string {
	n := r.Nodes[s.node]
	if r.image {
		return fmt.Sprintf("%d×%d", n.Rows, n.Cols)
	}
	return fmt.Sprint(n.Cols)
}

func (r *reader) headed(s signal, h Head) (signal, error) {
	if s.headed {
		return s, errAfterHead
	}
	s.value, s.headed = r.head(s.value, h), true
	return s, nil
}

func (r *reader) branches(in signal, branches layer.Sum, name string) (out signal, err error) {
	in.shared = true
	before, correlated := r.weights, 0
	values := make([]value, len(branches))
	for i, branch := range branches {
		s, err := r.stack(in, branch)
		if err != nil {
			return s, err
		}
		if i == 0 {
			out = s
		}
		if s.earliestWeights <= before {
			correlated++
		}
		switch {
		case s.headed != out.headed:
			return s, fmt.Errorf("%s has a head in one branch, and none in another", name)
		case r.pixels(s) != r.pixels(out):
			return s, fmt.Errorf("%s adds branches of %s and %s pixels", name, r.pixels(out), r.pixels(s))
		case s.width == inputChannels:
			return s, fmt.Errorf("%s adds the input's few channels to infinitely many; put dense or conv before it", name)
		case s.width == flattenedChannels:
			return s, fmt.Errorf("%s adds a flattened branch; put dense after flatten", name)
		case correlated > 1:
			return s, fmt.Errorf("%s adds correlated branches; all but one must end in dense, conv or local", name)
		}
		values[i], out.earliestWeights = s.value, min(out.earliestWeights, s.earliestWeights)
	}
	out.value = r.sum(values)
	return out, nil
}
