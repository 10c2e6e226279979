package network

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/vector"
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
	tileColumns := size * vector.TileUnits
	block := max(min(in.blockColumns(), width*size)/tileColumns, 1) // in tiles
	values := float64(points+2)*float64(block+1)*float64(tileColumns) + float64(size)*float64(size) +
		float64(in.workers)*float64(len(patches)+1)*float64(vector.TileUnits+size)
	if err := in.checkMemory(1, values); err != nil {
		return nil, err
	}
	defer linalg.LimitThreads(in.workers)()
	sum := mat.NewDense(in.n, in.m, nil)
	buffer := make([]float64, points*block*tileColumns)
	tiles := make([]vector.Tile, block)
	for i := range tiles {
		tiles[i].W, tiles[i].V = make([]float64, tileColumns), make([]float64, tileColumns)
	}
	layer := newSharedLayer(width, stream(seed, 0), in, patches)
	for layer.remaining > 0 {
		filled := 0
		for ; filled < block && layer.remaining > 0; filled++ {
			if err := layer.fill(ctx, &tiles[filled]); err != nil {
				return nil, err
			}
		}
		features := mat.NewDense(points, filled*tileColumns, buffer[:points*filled*tileColumns])
		in.inParallel(func(lo, hi int) {
			p, scratch := make([]float64, len(patches)*size), make([]float64, (len(patches)+1)*vector.TileUnits)
			for i := lo; i < hi; i++ {
				for j, patch := range patches {
					patch.readWithBias(p[j*size:], in.points[i])
				}
				for t := range filled {
					vector.Pool(features.RawRowView(i)[t*tileColumns:][:tileColumns], scratch, &tiles[t], p)
				}
			}
		})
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
	remaining int
	low, high []float64  // the corners of the box
	patchSums *mat.Dense // g of a linear unit, a row for each point
	linear    *mat.Dense // Σ a²I + wwᵀ over the linear units
}

func newSharedLayer(width int, rng *rand.Rand, in inputs, patches []window) *sharedLayer {
	size := len(patches[0]) + 1
	l := &sharedLayer{
		rng:       rng,
		remaining: width,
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

// fill draws units until the tile is full of those whose kink meets the box,
// with V = c·w. If the units run out, the rest of the tile is zero.
func (l *sharedLayer) fill(ctx context.Context, tile *vector.Tile) error {
	const checkEvery = 1024
	clear(tile.A[:])
	clear(tile.V)
	w := make([]float64, len(l.low))
	for h := 0; h < vector.TileUnits && l.remaining > 0; l.remaining-- {
		if (h == 0 || l.remaining%checkEvery == 0) && ctx.Err() != nil {
			return ctx.Err()
		}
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
				tile.W[j*vector.TileUnits+h], tile.V[j*vector.TileUnits+h] = v, c*v
			}
			tile.A[h] = a
			h++
		}
	}
	return nil
}
