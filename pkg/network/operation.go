package network

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/pkg/layer"
)

// An operation is what a layer does to a batch of points. The values are in the order of
// point, pixel and channel. Neither method changes its arguments.
type operation interface {
	// forward returns the output, and what backward needs to know of the input.
	forward(x []float64) (y, kept []float64)
	// backward turns a gradient in the output into one in the input.
	backward(dy, kept []float64) (dx []float64)
}

// part cuts v into chunks of that size, and returns chunk i.
func part(v []float64, i, size int) []float64 { return v[i*size:][:size] }

type identity struct{}

func (identity) forward(x []float64) (y, kept []float64) { return x, nil }
func (identity) backward(dy, _ []float64) []float64      { return dy }

type activation struct{ layer.Activation }

func (f activation) forward(x []float64) (y, kept []float64) {
	y = make([]float64, len(x))
	for i, z := range x {
		y[i] = f.At(z)
	}
	return y, x
}

func (f activation) backward(dy, x []float64) []float64 {
	dx := make([]float64, len(x))
	for i, z := range x {
		dx[i] = dy[i] * f.Slope(z)
	}
	return dx
}

// A mean averages each channel over each window.
type mean struct {
	grid
	channels int
}

func (m mean) forward(x []float64) (y, kept []float64) {
	points, scale := len(x)/(m.pixels()*m.channels), 1/float64(m.taps())
	y = make([]float64, points*m.positions()*m.channels)
	m.visit(points, func(position, _, pixel int) {
		floats.AddScaled(part(y, position, m.channels), scale, part(x, pixel, m.channels))
	})
	return y, nil
}

func (m mean) backward(dy, _ []float64) []float64 {
	points, scale := len(dy)/(m.positions()*m.channels), 1/float64(m.taps())
	dx := make([]float64, points*m.pixels()*m.channels)
	m.visit(points, func(position, _, pixel int) {
		floats.AddScaled(part(dx, pixel, m.channels), scale, part(dy, position, m.channels))
	})
	return dx
}

// A norm standardises the channels of each pixel.
type norm struct{ channels int }

func (n norm) forward(x []float64) (y, kept []float64) {
	y = slices.Clone(x)
	for pixel := range slices.Chunk(y, n.channels) {
		standardise(pixel)
	}
	return y, x
}

func (n norm) backward(dy, x []float64) []float64 {
	dx, y := slices.Clone(dy), make([]float64, n.channels)
	for i := range len(x) / n.channels {
		copy(y, part(x, i, n.channels))
		deviation, d := standardise(y), part(dx, i, n.channels)
		centre(d)
		floats.AddScaled(d, -floats.Dot(d, y)/float64(n.channels), y)
		floats.Scale(1/deviation, d)
	}
	return dx
}

func centre(v []float64) { floats.AddConst(-floats.Sum(v)/float64(len(v)), v) }

// standardise centres v, and divides it by the deviation that it returns. It squares
// nothing, since a variance that overflowed would leave zeros.
func standardise(v []float64) float64 {
	centre(v)
	deviation := math.Hypot(floats.Norm(v, 2)/math.Sqrt(float64(len(v))), math.Sqrt(layer.NormEpsilon))
	floats.Scale(1/deviation, v)
	return deviation
}
