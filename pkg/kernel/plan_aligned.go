package kernel

import (
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/window"
)

// The vector code takes an angle θ from a cosine, and so errs in κ0 by 1e-16/θ. That
// matters where two inputs are nearly parallel or opposite as a whole, since their
// difference then decides the rank of a Gram matrix. Such pairs are rare, and the
// code here computes them again, one lane at a time, from differences.

// A pixelPair is what a layer holds for a pixel of each input.
type pixelPair struct {
	angle
	cov, tangent float64
}

// recompute overwrites one lane of the last layer's planes.
func (e *deepEvaluator) recompute(g, t, x, y []float64, down, across overlap, lane int) {
	pixels := e.Shape.pixels()
	var from, to []int // the paired pixels of x and y, in the order of the plane
	for i := range down.n {
		xi, yi := down.pair(i)
		for j := range across.n {
			xj, yj := across.pair(j)
			from, to = append(from, xi*e.Shape.Width+xj), append(to, yi*e.Shape.Width+yj)
		}
	}
	pixel := func(dst, panel []float64, p int) (variance float64) {
		for c := range dst {
			dst[c] = panel[(c*pixels+p)*e.lanes+lane]
			variance += dst[c] * dst[c]
		}
		return variance
	}
	u, v := make([]float64, e.Shape.Channels), make([]float64, e.Shape.Channels)
	a, b := make([]float64, pixels), make([]float64, pixels) // the variances of the layer below
	for p := range pixels {
		a[p], b[p] = pixel(u, x, p), pixel(v, y, p)
	}
	below, above := make([]pixelPair, pixels), make([]pixelPair, pixels) // by the pixel of x
	for i, p := range from {
		pixel(u, x, p)
		pixel(v, y, to[i])
		below[p].angle = angleBetween(u, v)
		below[p].tangent = math.Sqrt(a[p]) * math.Sqrt(b[to[i]]) * below[p].cos()
	}
	for layer := range e.Depth {
		grid, outX, outY := e.grid(layer), e.variances(x, layer), e.variances(y, layer)
		for i, p := range from {
			norm := math.Sqrt(outX[p*e.lanes+lane]) * math.Sqrt(outY[to[i]*e.lanes+lane])
			above[p] = reluOfWindows(grid, p, to[i], below, a, b, norm)
		}
		for p := range pixels {
			a[p], b[p] = outX[p*e.lanes+lane], outY[p*e.lanes+lane]
		}
		below, above = above, below
	}
	for i, p := range from {
		g[i*e.lanes+lane], t[i*e.lanes+lane] = below[p].cov, below[p].tangent
	}
}

// reluOfWindows applies a layer to window p of one input and window q of the other,
// whose variances have the geometric mean norm.
func reluOfWindows(g window.Grid, p, q int, below []pixelPair, a, b []float64, norm float64) (out pixelPair) {
	if norm == 0 {
		return out
	}
	variance := func(of []float64, pixel int) float64 {
		if pixel == window.Outside {
			return 0
		}
		return of[pixel]
	}
	var sumA, sumB, tangent float64
	for i := range g.Size() {
		sumA, sumB = sumA+variance(a, g.Pixel(p, i)), sumB+variance(b, g.Pixel(q, i))
	}
	var whole angle
	for i := range g.Size() {
		var part pixelPair
		if g.Pixel(p, i) != window.Outside && g.Pixel(q, i) != window.Outside {
			part = below[g.Pixel(p, i)]
		}
		whole.join(part.angle, math.Sqrt(variance(a, g.Pixel(p, i))/sumA), math.Sqrt(variance(b, g.Pixel(q, i))/sumB))
		tangent += part.tangent
	}
	kappa0, kappa1, next := whole.relu()
	return pixelPair{next, norm * kappa1, kappa0*tangent/float64(g.Size()) + norm*kappa1}
}

// sameInput reports whether two panels hold the same input in a lane. The vector
// code is exact on those.
func (e *deepEvaluator) sameInput(x, y []float64, lane int) bool {
	for i := lane; i < e.Shape.values()*e.lanes; i += e.lanes {
		if x[i] != y[i] {
			return false
		}
	}
	return true
}

// addAligned adds to dst the BiasNTK of the lanes whose rows×cols pairs of patches, which
// start at x and y, are all nearly parallel or opposite. It clears those lanes of the
// window sums c and the products of variances ab, so that the vector code adds nothing.
func (e *sumEvaluator) addAligned(dst, c, ab, x, y []float64, cols int) {
	for _, lane := range appendAligned(nil, c, ab, e.lanes, true) {
		var u, v []float64
		for i := range len(c) / e.lanes {
			u, v = e.patch(u, x[lane:], i/cols, i%cols), e.patch(v, y[lane:], i/cols, i%cols)
			if !slices.Equal(u, v) { // the vector code is exact on equal patches
				dst[lane] += 2 * biasNTK(u, v)
				c[i*e.lanes+lane], ab[i*e.lanes+lane] = 0, 0
			}
		}
	}
}

// patch reads into dst the patch at that row and column of a panel's first lane, and appends a 1.
func (e *sumEvaluator) patch(dst, panel []float64, row, col int) []float64 {
	dst = dst[:0]
	for i := range e.down.size {
		for j := range e.across.size {
			at := (row*e.down.stride+i)*len(e.across.pixels) + col*e.across.stride + j
			for c := range e.channels {
				dst = append(dst, panel[(c*e.plane()+at)*e.lanes])
			}
		}
	}
	return append(dst, 1)
}
