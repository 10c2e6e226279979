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
	"github.com/convspectra/convspectra/pkg/kernel"
)

// ChooseRidge returns the ridge with the least mean squared [LeaveOneOut]
// residual, and that mean. It tries 0, and eight values a decade from 1e-12 to
// 100 times the mean of the Gram matrix's diagonal. One eigendecomposition
// serves them all. If the matrix has a clearly negative eigenvalue, it tries only the
// ridges that add more than twice that size to the diagonal.
//
// All outputs share the ridge, which suits one-hot classes. For unrelated targets, see [ChooseRidges].
//
// Points that the kernel cannot tell apart, such as repeated rows, are left out
// together. Each would otherwise predict its twin, and no ridge would seem best.
func ChooseRidge(gram mat.Symmetric, y mat.Matrix) (ridge, meanSquare float64, err error) {
	candidates, scores, err := scoreRidges(gram, y)
	if err != nil {
		return 0, 0, err
	}
	means := make([]float64, len(candidates))
	for i := range means {
		means[i] = floats.Sum(scores.RawRowView(i)) / float64(scores.RawMatrix().Cols)
	}
	best, err := leastScore(means)
	return candidates[best], means[best], err
}

// ChooseRidges returns the ridge that [ChooseRidge] gives each column of y by itself, so that no
// target's scale or noise decides another's. It takes one eigendecomposition for all of them.
func ChooseRidges(gram mat.Symmetric, y mat.Matrix) ([]float64, error) {
	candidates, scores, err := scoreRidges(gram, y)
	if err != nil {
		return nil, err
	}
	ridges := make([]float64, scores.RawMatrix().Cols)
	for j := range ridges {
		best, err := leastScore(mat.Col(nil, j, scores))
		if err != nil {
			return nil, err
		}
		ridges[j] = candidates[best]
	}
	return ridges, nil
}

// leastScore returns the index of the first score that no later one beats by more than
// rounding, so that back ends agree.
func leastScore(scores []float64) (best int, err error) {
	for i, score := range scores {
		if score < scores[best]*(1-1e-9) {
			best = i
		}
	}
	if !(scores[best] <= math.MaxFloat64) {
		err = errors.New("regress: the targets are too large: their squares overflow")
	}
	return best, err
}

// scoreRidges returns the ridges to try, in increasing order, and the mean squared
// leave-one-out residuals, with a row for each ridge and a column for each output.
func scoreRidges(gram mat.Symmetric, y mat.Matrix) (candidates []float64, scores *mat.Dense, err error) {
	if err := checkSystem(gram, y, 0); err != nil {
		return nil, nil, err
	}
	points, outputs := y.Dims()
	if points < 2 {
		return nil, nil, errors.New("regress: leave-one-out needs at least two points")
	}
	gram, y, scatter := mergeTwins(gram, y)
	r, indefinite := linalg.NewRange(gram)
	if indefinite != nil {
		if r.Values, r.Vectors, err = linalg.Eigen(gram); err != nil {
			return nil, nil, fmt.Errorf("regress: %w", err)
		}
	}
	candidates = []float64{0}
	for step := -12 * 8; step <= 2*8; step++ {
		candidates = append(candidates, floats.Sum(r.Values)/float64(points)*math.Pow(10, float64(step)/8))
	}
	if indefinite != nil {
		least := -2 * slices.Min(r.Values) / float64(points)
		if candidates = slices.DeleteFunc(candidates, func(ridge float64) bool { return ridge <= least }); len(candidates) == 0 {
			return nil, nil, fmt.Errorf("regress: %w", indefinite)
		}
	}
	path := newPath(r, y)
	scores = mat.NewDense(len(candidates), outputs, nil)
	for i, ridge := range candidates {
		residuals := path.residuals(float64(points) * ridge)
		for j := range outputs {
			column := residuals.ColView(j)
			scores.Set(i, j, (mat.Dot(column, column)+scatter[j])/float64(points))
		}
	}
	return candidates, scores, nil
}

// fitChosen fits with the ridges of leave-one-out, and returns m.
func (m *Model) fitChosen(ctx context.Context, y mat.Matrix, shared bool, opts []kernel.Option) (*Model, error) {
	gram, err := kernel.Gram(ctx, m.kernel, m.x, opts...)
	if err != nil {
		return nil, err
	}
	ridges := []float64{0}
	if shared {
		ridges[0], _, err = ChooseRidge(gram, y)
	} else {
		ridges, err = ChooseRidges(gram, y)
	}
	if err != nil {
		return nil, err
	}
	fresh := func() (*linalg.Triangle, error) {
		memory.Reclaim(gram.SymmetricDim())
		return whole(linalg.Clone(gram), ctx.Err())
	}
	if _, err := m.fit(ctx, fresh, y, slices.Min(ridges), opts); err != nil {
		return nil, err
	}
	if len(ridges) == 1 {
		return m, nil
	}
	return m.refit(ctx, fresh, y, ridges)
}

// refit gives each output its own ridge, once all have been fitted with the least of them, and returns m.
func (m *Model) refit(ctx context.Context, gram func() (*linalg.Triangle, error), y mat.Matrix, ridges []float64) (*Model, error) {
	m.Ridges = ridges
	for first, ridge := range ridges {
		if ridge == m.Ridge || slices.Index(ridges, ridge) < first {
			continue
		}
		f, err := factorize(ctx, gram, ridge, func(int, int) {})
		if err != nil {
			return nil, err
		}
		weights, err := f.Solve(y)
		if err != nil {
			return nil, err
		}
		for j := range ridges {
			if ridges[j] == ridge {
				m.Weights.SetCol(j, mat.Col(nil, j, weights))
			}
		}
	}
	return m, nil
}
