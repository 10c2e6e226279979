package regress

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// LeaveOneOut returns, for each point, its targets minus their prediction from
// all the other points. With A = (K + PλI)⁻¹ row i is (A·y)ᵢ/Aᵢᵢ, so nothing is
// refitted. Each of the smaller fits keeps the same Pλ on its diagonal.
func LeaveOneOut(gram mat.Symmetric, y mat.Matrix, ridge float64) (*mat.Dense, error) {
	if err := checkSystem(gram, y, ridge); err != nil {
		return nil, err
	}
	f, err := Factorize(gram, ridge)
	if err != nil {
		return nil, err
	}
	if f.factor == nil {
		r, _ := f.eigen() // It is already known.
		return newPath(r, y, nil).residuals(0), nil
	}
	residuals, err := f.Solve(y)
	if err != nil {
		return nil, err
	}
	inverse := f.factor.Inverse().RawTriangular()
	for i := range inverse.N {
		row := inverse.Data[i*inverse.Stride+i : i*inverse.Stride+inverse.N]
		floats.Scale(1/floats.Dot(row, row), residuals.RawRowView(i))
	}
	return residuals, nil
}

// ChooseRidge returns the ridge with the least mean squared [LeaveOneOut]
// residual, and that mean. It tries 0, and eight values a decade from 1e-12 to
// 100 times the mean of the Gram matrix's diagonal. One eigendecomposition
// serves them all.
//
// Points that the kernel cannot tell apart, such as repeated rows, are left out
// together. Each would otherwise predict its twin, and no ridge would seem best.
func ChooseRidge(gram mat.Symmetric, y mat.Matrix) (ridge, meanSquare float64, err error) {
	if err := checkSystem(gram, y, 0); err != nil {
		return 0, 0, err
	}
	points, outputs := y.Dims()
	if points < 2 {
		return 0, 0, errors.New("regress: leave-one-out needs at least two points")
	}
	r, err := linalg.NewRange(gram)
	if err != nil {
		return 0, 0, fmt.Errorf("regress: %w", err)
	}
	path := newPath(r, y, twinsOf(gram))
	score := func(ridge float64) float64 {
		norm := path.residuals(float64(points) * ridge).Norm(2)
		return norm * norm / float64(points*outputs)
	}
	scale := floats.Sum(r.Values) / float64(points)
	meanSquare = score(0)
	for step := -12 * 8; step <= 2*8; step++ {
		candidate := scale * math.Pow(10, float64(step)/8)
		// A gain within rounding must not decide, or back ends would differ.
		if s := score(candidate); s < meanSquare*(1-1e-9) {
			ridge, meanSquare = candidate, s
		}
	}
	if !(meanSquare <= math.MaxFloat64) {
		return 0, 0, errors.New("regress: the targets are too large: their squares overflow")
	}
	return ridge, meanSquare, nil
}

// FitLeaveOneOut is [Fit] with the ridge of [ChooseRidge], which it records in
// the model. It needs room for four Gram matrices.
func FitLeaveOneOut(ctx context.Context, k kernel.Kernel, x, y mat.Matrix, opts ...kernel.Option) (*Model, error) {
	if err := checkData(x, y, 0); err != nil {
		return nil, err
	}
	if err := doShard(ctx, k, x, opts); err != nil {
		return nil, err
	}
	points, _ := x.Dims()
	what := fmt.Sprintf("choosing the ridge for %d points", points)
	if err := memory.Check(what, 4*8*float64(points)*float64(points)); err != nil {
		return nil, err
	}
	m := &Model{kernel: k, x: mat.DenseCopyOf(x)}
	y = mat.DenseCopyOf(y)
	return parallel.Await(ctx, func() (*Model, error) {
		gram, err := kernel.Gram(ctx, k, m.x, opts...)
		if err != nil {
			return nil, err
		}
		ridge, _, err := ChooseRidge(gram, y)
		if err != nil {
			return nil, err
		}
		return m.fit(ctx, func() (*linalg.Triangle, error) {
			memory.Reclaim(points)
			return whole(linalg.Clone(gram), ctx.Err())
		}, y, ridge, opts)
	})
}

// twinsOf returns the sets of two or more points whose features coincide, to rounding.
func twinsOf(gram mat.Symmetric) (sets [][]int) {
	const rounding = 8 * 0x1p-52
	taken := make([]bool, gram.SymmetricDim())
	for i := range taken {
		set, own := []int{i}, gram.At(i, i)
		for j := i + 1; j < len(taken) && !taken[i]; j++ {
			if !taken[j] && math.Abs(own-gram.At(i, j)) <= rounding*own && math.Abs(own-gram.At(j, j)) <= rounding*own {
				set, taken[j] = append(set, j), true
			}
		}
		if len(set) > 1 {
			sets = append(sets, set)
		}
	}
	return sets
}

// path gives the leave-one-out residuals of every ridge. With K = V·D·Vᵀ on its
// range and N = I − V·Vᵀ the projector on its null space,
//
//	(K + sI)⁻¹ = V·(D + sI)⁻¹·Vᵀ + N/s.
//
// Twins have equal rows of V. Left out together, m of them act as one point of weight m
// whose target is their mean, and each adds its own deviation from that mean.
type path struct {
	linalg.Range
	projected    *mat.Dense // Vᵀ·y
	null         *mat.Dense // N·y, less the deviations
	deviations   *mat.Dense
	weights      []float64
	nullDiagonal []float64 // Nᵢᵢ, exactly 0 for a point independent of the rest
}

func newPath(r linalg.Range, y mat.Matrix, twins [][]int) path {
	points, outputs := y.Dims()
	p := path{
		Range: r, null: mat.DenseCopyOf(y), deviations: mat.NewDense(points, outputs, nil),
		weights: slices.Repeat([]float64{1}, points), nullDiagonal: make([]float64, points),
	}
	if r.Vectors == nil {
		return p
	}
	for _, set := range twins {
		mean := make([]float64, outputs)
		for _, i := range set {
			floats.AddScaled(mean, 1/float64(len(set)), p.null.RawRowView(i))
		}
		for _, i := range set {
			floats.SubTo(p.deviations.RawRowView(i), p.null.RawRowView(i), mean)
			p.null.SetRow(i, mean)
			p.weights[i] = float64(len(set))
		}
	}
	p.projected = linalg.Product(r.Vectors.T(), y)
	linalg.Mul(p.null, -1, r.Vectors, p.projected, 1)
	for i, weight := range p.weights {
		v := r.Vectors.RawRowView(i)
		if outside := 1 - weight*floats.Dot(v, v); outside > 1e-10 {
			p.nullDiagonal[i] = outside
		}
	}
	return p
}

// residuals returns those for the shift s = Pλ, as a limit if s is 0.
func (p path) residuals(shift float64) *mat.Dense {
	if p.Vectors == nil {
		return mat.DenseCopyOf(p.null)
	}
	inverse := make([]float64, len(p.Values))
	scaled := mat.DenseCopyOf(p.projected)
	for k, value := range p.Values {
		inverse[k] = 1 / (value + shift)
		floats.Scale(inverse[k], scaled.RawRowView(k))
	}
	residuals := linalg.Product(p.Vectors, scaled)
	for i, outside := range p.nullDiagonal {
		var diagonal float64
		for k, v := range p.Vectors.RawRowView(i) {
			diagonal += v * v * inverse[k]
		}
		diagonal *= p.weights[i]
		row := residuals.RawRowView(i)
		if outside > 0 {
			floats.AddScaledTo(row, p.null.RawRowView(i), shift, row)
			diagonal = outside + shift*diagonal
		}
		floats.Scale(1/diagonal, row)
	}
	residuals.Add(residuals, p.deviations)
	return residuals
}
