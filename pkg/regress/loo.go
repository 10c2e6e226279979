package regress

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/memory"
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
		return newPath(r, y).residuals(0), nil
	}
	residuals, err := f.Solve(y)
	if err != nil {
		return nil, err
	}
	linalg.Invert(f.factor)
	inverse := f.factor.RawTriangular()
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
	path := newPath(r, y)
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
	points, _ := x.Dims()
	what := fmt.Sprintf("choosing the ridge for %d points", points)
	if err := memory.Check(what, 4*8*float64(points)*float64(points)); err != nil {
		return nil, err
	}
	gram, err := kernel.Gram(ctx, k, x, opts...)
	if err != nil {
		return nil, err
	}
	ridge, _, err := ChooseRidge(gram, y)
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s, err := Solve(gram, y, ridge)
	if err != nil {
		return nil, err
	}
	return &Model{Solution: *s, kernel: k, x: mat.DenseCopyOf(x)}, nil
}

// path gives the leave-one-out residuals of every ridge. With K = V·D·Vᵀ on its
// range and N = I − V·Vᵀ the projector on its null space,
//
//	(K + sI)⁻¹ = V·(D + sI)⁻¹·Vᵀ + N/s.
type path struct {
	linalg.Range
	projected    *mat.Dense // Vᵀ·y
	null         *mat.Dense // N·y
	nullDiagonal []float64  // Nᵢᵢ, exactly 0 for a point independent of the rest
}

func newPath(r linalg.Range, y mat.Matrix) path {
	points, _ := y.Dims()
	p := path{Range: r, null: mat.DenseCopyOf(y), nullDiagonal: make([]float64, points)}
	if r.Vectors == nil {
		return p
	}
	p.projected = linalg.Product(r.Vectors.T(), y)
	linalg.Mul(p.null, -1, r.Vectors, p.projected, 1)
	for i := range points {
		v := r.Vectors.RawRowView(i)
		if outside := 1 - floats.Dot(v, v); outside > 1e-10 {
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
		row := residuals.RawRowView(i)
		if outside > 0 {
			floats.AddScaledTo(row, p.null.RawRowView(i), shift, row)
			diagonal = outside + shift*diagonal
		}
		floats.Scale(1/diagonal, row)
	}
	return residuals
}
