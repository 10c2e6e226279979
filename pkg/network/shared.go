package network

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/internal/linalg"
)

// sharedNTK returns the NTK of a network with one hidden layer whose units are
// averaged over all patches.
//
// Append a 1 to each patch, and the bias to the weights w. Let g be the sum of
// the patches on which a unit is active. Its output a·w·g has the gradient a·g
// in w, and w·g in a, so it adds gᵀ(a²I + wwᵀ)g' to the kernel. That matrix is
// the square of |a|·I + c·wwᵀ with c = 1/(|a| + √(a²+|w|²)), which turns the
// s+2 derivatives into the s+1 features
//
//	|a|·g + c·(w·g)·w.
//
// Nearly all the time goes into the products of these features.
func sharedNTK(ctx context.Context, width int, seed uint64, in inputs, patches []window) (*mat.Dense, error) {
	points, size := len(in.points), len(patches[0])+1
	block := min(width, max(in.blockColumns()/size, 1))
	values := float64(points+2)*float64(block+2)*float64(size) + float64(size)*float64(size) +
		float64(runtime.GOMAXPROCS(0))*float64(len(patches))*float64(block+size)
	if err := in.checkMemory(1, values); err != nil {
		return nil, err
	}
	sum := mat.NewDense(in.n, in.m, nil)
	buffer := make([]float64, points*block*size)
	layer := newSharedLayer(width, stream(seed, 0), in, patches)
	for layer.undrawn > 0 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		f := layer.draw(block)
		if len(f.a) == 0 {
			continue
		}
		features := mat.NewDense(points, len(f.a)*size, buffer[:points*len(f.a)*size])
		in.inParallel(func(lo, hi int) { f.features(features, in.points, patches, lo, hi) })
		in.addProducts(sum, features)
	}
	left, right := in.sides(layer.patchSums)
	linalg.Mul(sum, 1, linalg.Product(left, layer.linear), right.T(), 1)
	count := float64(len(patches))
	return in.finish(sum, 1/(float64(width)*count*count))
}

// A sharedLayer draws the units of a convolutional layer, and sets aside those
// whose kink misses the box that holds all the patches. Such a unit is either
// never active and adds nothing, or always active and linear. On the unit cube
// with s = 3, that is two units in five.
type sharedLayer struct {
	rng       *rand.Rand
	undrawn   int
	low, high []float64  // the corners of the box
	patchSums *mat.Dense // g of a linear unit, a row for each point
	linear    *mat.Dense // Σ a²I + wwᵀ over the linear units
}

func newSharedLayer(width int, rng *rand.Rand, in inputs, patches []window) *sharedLayer {
	size := len(patches[0]) + 1
	l := &sharedLayer{
		rng:       rng,
		undrawn:   width,
		low:       slices.Repeat([]float64{math.Inf(1)}, size),
		high:      slices.Repeat([]float64{math.Inf(-1)}, size),
		patchSums: mat.NewDense(len(in.points), size, nil),
		linear:    mat.NewDense(size, size, nil),
	}
	p := make([]float64, size)
	for i, point := range in.points {
		for _, patch := range patches {
			patch.readWithBias(p, point)
			floats.Add(l.patchSums.RawRowView(i), p)
			for j, v := range p {
				l.low[j], l.high[j] = min(l.low[j], v), max(l.high[j], v)
			}
		}
	}
	return l
}

// draw draws up to limit units, and returns those whose kink meets the box.
func (l *sharedLayer) draw(limit int) filters {
	size := len(l.low)
	f := filters{w: mat.NewDense(size, limit, nil), cw: mat.NewDense(size, limit, nil)}
	w := make([]float64, size)
	for range min(limit, l.undrawn) {
		l.undrawn--
		a := math.Abs(drawUnit(w, l.rng))
		var least, most float64
		for j, v := range w {
			least += min(v*l.low[j], v*l.high[j])
			most += max(v*l.low[j], v*l.high[j])
		}
		switch {
		case most < 0:
		case least > 0:
			for j, v := range w {
				row := l.linear.RawRowView(j)
				floats.AddScaled(row, v, w)
				row[j] += a * a
			}
		default:
			c := 1 / (a + math.Sqrt(a*a+floats.Dot(w, w)))
			for j, v := range w {
				f.w.Set(j, len(f.a), v)
				f.cw.Set(j, len(f.a), c*v)
			}
			f.a = append(f.a, a)
		}
	}
	return f
}

// filters is a block of len(a) units, each a column of w and of cw.
type filters struct {
	a     []float64 // |a|
	w, cw *mat.Dense
}

// features fills rows lo to hi−1 of dst with the features of those points.
func (f filters) features(dst *mat.Dense, points [][]float64, patches []window, lo, hi int) {
	units, size := len(f.a), len(patches[0])+1
	var (
		w      = f.w.Slice(0, size, 0, units)
		p      = mat.NewDense(len(patches), size, nil)
		z      = mat.NewDense(len(patches), units, nil)
		pooled = make([]float64, units) // w·g, the sum of the activations
	)
	for i := lo; i < hi; i++ {
		for j, patch := range patches {
			patch.readWithBias(p.RawRowView(j), points[i])
		}
		linalg.Mul(z, 1, p, w, 0)
		clear(pooled)
		for j := range patches {
			poolAndGate(pooled, z.RawRowView(j), f.a)
		}
		g := mat.NewDense(size, units, dst.RawRowView(i))
		linalg.Mul(g, 1, p.T(), z, 0)
		for j := range size {
			addProduct(g.RawRowView(j), pooled, f.cw.RawRowView(j))
		}
	}
}

// poolAndGate adds relu(z) to pooled, and replaces z by a where it is active
// and by 0 elsewhere.
func poolAndGate(pooled, z, a []float64) {
	pooled, a = pooled[:len(z)], a[:len(z)]
	for h, v := range z {
		pooled[h] += ifActive(v, v)
		z[h] = ifActive(v, a[h])
	}
}

// addProduct adds the elementwise product of u and v to dst.
func addProduct(dst, u, v []float64) {
	u, v = u[:len(dst)], v[:len(dst)]
	for h := range dst {
		dst[h] += u[h] * v[h]
	}
}
