package network

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
)

// unsharedNTK returns the NTK of a network with one hidden layer in which each
// patch has its own units.
//
// Append a 1 to the patch p, and the bias to the weights w. A unit a·relu(w·p)
// has the gradient relu(w·p) in a, and a·[w·p > 0]·p in w. The factor p is
// common to the patch's units, so their products are summed without it and
// multiplied by p·p' at the end: two features a unit, whatever the patch's size.
func unsharedNTK(ctx context.Context, width int, seed uint64, in inputs, patches []window) (*mat.Dense, error) {
	points, size := len(in.points), len(patches[0])+1
	block := min(width, in.blockColumns()/2)
	if err := in.checkMemory(3, float64(points)*float64(2*block+size)+float64(block)*float64(size)); err != nil {
		return nil, err
	}
	defer linalg.LimitThreads(in.workers)()
	var (
		sum, gated, overlap = mat.NewDense(in.n, in.m, nil), mat.NewDense(in.n, in.m, nil), mat.NewDense(in.n, in.m, nil)

		p          = mat.NewDense(points, size, nil)
		weights    = make([]float64, block*size)
		a          = make([]float64, block)
		relu, gate = make([]float64, points*block), make([]float64, points*block)
	)
	for part, patch := range patches {
		for i, point := range in.points {
			patch.readWithBias(p.RawRowView(i), point)
		}
		rng := stream(seed, part)
		gated.Zero()
		for left := width; left > 0; left -= block {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			units := min(left, block)
			w := mat.NewDense(units, size, weights[:units*size])
			for h := range units {
				a[h] = drawUnit(w.RawRowView(h), rng)
			}
			z, g := mat.NewDense(points, units, relu[:points*units]), mat.NewDense(points, units, gate[:points*units])
			linalg.Mul(z, 1, p, w.T(), 0)
			in.inParallel(func(lo, hi int) {
				for i := lo; i < hi; i++ {
					zi, gi := z.RawRowView(i), g.RawRowView(i)
					for h, v := range zi {
						zi[h], gi[h] = ifActive(v, v), ifActive(v, a[h])
					}
				}
			})
			in.addProducts(sum, z)
			in.addProducts(gated, g)
		}
		overlap.Zero()
		in.addProducts(overlap, p)
		gated.MulElem(gated, overlap)
		sum.Add(sum, gated)
	}
	return in.finish(sum, 1/(float64(width)*float64(len(patches))))
}

// ifActive returns 0 if the pre-activation z has its sign bit set, and v
// otherwise. A branch here would be mispredicted half the time.
func ifActive(z, v float64) float64 {
	return math.Float64frombits(math.Float64bits(v) &^ uint64(int64(math.Float64bits(z))>>63))
}
