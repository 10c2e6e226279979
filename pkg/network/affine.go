package network

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
)

// An affine operation multiplies each window by a matrix of weights. Its forward pass keeps the patches for the
// backward pass. A patch is a window times scale, followed by bias unless that is 0. So the biases are the last
// column of the weights.
type affine struct {
	grid
	in, out     int // channels
	scale, bias float64
	groups      int // matrices of weights: one, or one for each position

	weights []float64 // by group, output channel and place in the patch
}

// size returns the length of a patch.
func (a *affine) size() int {
	if a.bias == 0 {
		return a.taps() * a.in
	}
	return a.taps()*a.in + 1
}

func (a *affine) parameters() float64 { return float64(a.groups) * float64(a.out) * float64(a.size()) }

// matrix returns a group's part of the weights, or of their gradient.
func (a *affine) matrix(weights []float64, group int) *mat.Dense {
	return mat.NewDense(a.out, a.size(), part(weights, group, a.out*a.size()))
}

// every cuts v into chunks of that size, and returns a view whose rows are the chunks i, i+period, i+2·period, and
// so on.
func every(v []float64, i, period, size int) *mat.Dense {
	rows := len(v) / (period * size)
	return mat.NewDense(rows, period*size, v).Slice(0, rows, i*size, (i+1)*size).(*mat.Dense)
}

func (a *affine) forward(x []float64) (y, patches []float64) {
	points, size := len(x)/(a.pixels()*a.in), a.size()
	y, patches = make([]float64, points*a.positions()*a.out), make([]float64, points*a.positions()*size)
	a.visit(points, func(position, tap, pixel int) {
		floats.ScaleTo(part(patches[position*size:], tap, a.in), a.scale, part(x, pixel, a.in))
	})
	for i := size - 1; a.bias != 0 && i < len(patches); i += size {
		patches[i] = a.bias
	}
	for g := range a.groups {
		linalg.Mul(every(y, g, a.groups, a.out), 1, every(patches, g, a.groups, size), a.matrix(a.weights, g).T(), 0)
	}
	return y, patches
}

func (a *affine) backward(dy, patches []float64) []float64 {
	points, size := len(dy)/(a.positions()*a.out), a.size()
	dx, back := make([]float64, points*a.pixels()*a.in), make([]float64, len(patches))
	for g := range a.groups {
		linalg.Mul(every(back, g, a.groups, size), 1, every(dy, g, a.groups, a.out), a.matrix(a.weights, g), 0)
	}
	a.visit(points, func(position, tap, pixel int) {
		floats.AddScaled(part(dx, pixel, a.in), a.scale, part(back[position*size:], tap, a.in))
	})
	return dx
}

// addGradient adds the gradient in the weights, summed over the batch, to sum.
func (a *affine) addGradient(sum, dy, patches []float64) {
	for g := range a.groups {
		linalg.Mul(a.matrix(sum, g), 1, every(dy, g, a.groups, a.out).T(), every(patches, g, a.groups, a.size()), 1)
	}
}

// addProducts adds the inner products of the points' gradients in the weights to sum, by
// the cheaper of two routes. Of a Gram matrix it may update the upper triangle alone.
func (a *affine) addProducts(ctx context.Context, in inputs, sum *mat.Dense, dy, patches []float64) error {
	shared, out, size := float64(a.positions()/a.groups), float64(a.out), float64(a.size())
	if a.groups == 1 && out*size < shared*shared*(out+size) {
		return a.addFormed(ctx, in, sum, dy, patches)
	}
	return a.addFactored(ctx, in, sum, dy, patches)
}

// addFactored never forms a gradient, which is a sum of outer products dy·patchᵀ. Two
// positions that have the same weights add (dy·dy′)(patch·patch′).
func (a *affine) addFactored(ctx context.Context, in inputs, sum *mat.Dense, dy, patches []float64) error {
	positions := a.positions()
	products := func(dst *mat.Dense, v []float64, p, q, size int) []float64 {
		left, _ := in.sides(every(v, p, positions, size))
		_, right := in.sides(every(v, q, positions, size))
		linalg.Mul(dst, 1, left, right.T(), 0)
		return dst.RawMatrix().Data
	}
	outer, inner := mat.NewDense(in.n, in.m, nil), mat.NewDense(in.n, in.m, nil)
	for p := range positions {
		for q := p % a.groups; q < positions; q += a.groups {
			if err := ctx.Err(); err != nil {
				return err
			}
			if in.gram() && q < p {
				continue
			}
			floats.Mul(products(outer, dy, p, q, a.out), products(inner, patches, p, q, a.size()))
			if sum.Add(sum, outer); in.gram() && q > p {
				sum.Add(sum, outer.T())
			}
		}
	}
	return nil
}

// addFormed forms the gradients in shared weights, for a block of output channels at a time.
func (a *affine) addFormed(ctx context.Context, in inputs, sum *mat.Dense, dy, patches []float64) error {
	points, positions, size := len(in.points), a.positions(), a.size()
	block := min(a.out, max(in.blockColumns()/size, minChannels))
	buffer := make([]float64, points*block*size)
	for lo := 0; lo < a.out; lo += block {
		if err := ctx.Err(); err != nil {
			return err
		}
		channels := min(block, a.out-lo)
		gradients := mat.NewDense(points, channels*size, buffer[:points*channels*size])
		for i := range points {
			d := mat.NewDense(positions, a.out, part(dy, i, positions*a.out)).Slice(0, positions, lo, lo+channels)
			linalg.Mul(mat.NewDense(channels, size, gradients.RawRowView(i)), 1, d.T(), mat.NewDense(positions, size, part(patches, i, positions*size)), 0)
		}
		in.addProducts(sum, gradients)
	}
	return nil
}

// minChannels is the fewest output channels in a block for which the matrix products run at full speed.
const minChannels = 16
