package window

import (
	"math"
	"math/cmplx"
	"slices"
)

// A Head is the pooling at the end of a network, on windows that shifts permute. It takes several weighted
// means of the windows, and the output has independent weights for each. The means are evenly spaced
// shifts of the first. The trace head has a mean for each window, global pooling has one, and the other
// heads lie between.
type Head struct {
	Cycles        // of the windows
	Means  Cycles // of the means, whose numbers divide those of the windows

	// Response is the frequency response: for each ν, the first mean of the wave [Head.Wave](ν, ·).
	Response []complex128
	roots    []complex128 // of unity
}

// NewHead returns the head that has a mean for each window, and whose first is the window in that row and column.
func NewHead(c Cycles, row, col int) *Head {
	h := &Head{Cycles: c, Means: c, Response: make([]complex128, c.Order()), roots: make([]complex128, c.Order())}
	for i := range h.roots {
		h.roots[i] = cmplx.Rect(1, 2*math.Pi*float64(i)/float64(c.Order()))
	}
	for nu := range h.Response {
		h.Response[nu] = h.Wave(nu, c.at(row, col))
	}
	return h
}

// Phase returns the phase of the wave of frequency ν at the shift g, in units of 2π/Order.
func (c Cycles) Phase(nu, g int) int {
	return (nu/c.Cols*(g/c.Cols)*c.Cols + nu%c.Cols*(g%c.Cols)*c.Rows) % c.Order()
}

// Wave returns the wave of frequency ν at the shift g.
func (h *Head) Wave(nu, g int) complex128 { return h.roots[h.Phase(nu, g)] }

// GoesRound reports whether the windows of a pooling are evenly spaced cyclic shifts of the first, round
// the whole side.
func (a Axis) GoesRound() bool {
	return (a.Count == 1 && max(a.Size, a.Stride) >= a.Side || a.Count*a.Stride == a.Side) && (a.Pad == Circular || (a.Count-1)*a.Stride+a.Size <= a.Side)
}

// Pool returns the head that adds a pooling layer to h. Both axes must satisfy [Axis.GoesRound].
func (h *Head) Pool(rows, cols Axis) *Head {
	const vanishes = 1e-13 // a mean of roots of unity that is smaller is 0 but for rounding
	mean := func(nu int, a Axis, shift func(i int) int) (sum complex128) {
		for i := range a.Size {
			sum += h.Wave(nu, shift(i-a.Lead)) / complex(float64(a.Size), 0)
		}
		if cmplx.Abs(sum) < vanishes {
			return 0
		}
		return sum
	}
	pooled := *h
	pooled.Means, pooled.Response = Cycles{rows.Count, cols.Count}, slices.Clone(h.Response)
	for nu := range pooled.Response {
		pooled.Response[nu] *= mean(nu, rows, func(i int) int { return h.at(i*h.Rows/h.Means.Rows, 0) }) *
			mean(nu, cols, func(i int) int { return h.at(0, i*h.Cols/h.Means.Cols) })
	}
	return &pooled
}

// Mean returns h followed by global average pooling.
func (h *Head) Mean() *Head {
	return h.Pool(Axis{Size: h.Means.Rows, Count: 1}, Axis{Size: h.Means.Cols, Count: 1})
}

// First returns the head that keeps only the first of h's means.
func (h *Head) First() *Head { return h.Pool(Axis{Size: 1, Count: 1}, Axis{Size: 1, Count: 1}) }

// Alias returns the frequency to which ν is aliased by the stride of the means. The head mixes the waves
// that have the same alias.
func (h *Head) Alias(nu int) int { return h.Means.at(nu/h.Cols, nu%h.Cols) }

// Offset returns the least shift that differs from g by a whole number of the means' strides.
func (h *Head) Offset(g int) int {
	return h.at(g/h.Cols%(h.Rows/h.Means.Rows), g%h.Cols%(h.Cols/h.Means.Cols))
}

// MeanGain returns the mean of [Head.Gain] over the frequencies, which is the sum of the squares of one mean's weights.
func (h *Head) MeanGain() (mean float64) {
	for nu := range h.Response {
		mean += h.Gain(nu) / float64(h.Order())
	}
	return mean
}

// Gain returns the square of the response to ν.
func (h *Head) Gain(nu int) float64 { return real(h.Response[nu] * cmplx.Conj(h.Response[nu])) }
