package regress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/matrix"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A Solution holds the weights of a regression.
type Solution struct {
	// Weights is (K + PλI)⁻¹·y: a row for each point, a column for each output.
	Weights *mat.Dense
	// Ridge is λ, or the least of Ridges.
	Ridge float64
	// Ridges is nil, unless each output has a λ of its own.
	Ridges []float64
	// Rank is the numerical rank of K + PλI.
	Rank int
}

// Singular reports whether K + PλI had no inverse, so that the weights are
// those of the least-squares fit of least norm.
func (s *Solution) Singular() bool {
	points, _ := s.Weights.Dims()
	return s.Rank < points
}

// Solve returns the weights for the targets y, given the Gram matrix of their
// points and the ridge λ ≥ 0.
func Solve(gram mat.Symmetric, y mat.Matrix, ridge float64) (*Solution, error) {
	return SolveEach(gram, y, []float64{ridge})
}

// SolveEach is [Solve] with a ridge for each output, such as those that [Assess] finds, or with one
// for them all. Each different ridge costs a factorisation.
func SolveEach(gram mat.Symmetric, y mat.Matrix, ridges []float64) (*Solution, error) {
	if err := checkMatrix(gram); err != nil {
		return nil, err
	}
	if err := checkTargets(gram.SymmetricDim(), y, 0); err != nil {
		return nil, err
	}
	if _, outputs := y.Dims(); len(ridges) != 1 && len(ridges) != outputs {
		return nil, fmt.Errorf("regress: there are %d ridges for %d outputs", len(ridges), outputs)
	}
	s, _, err := solveEach(context.Background(), cloneOf(gram), y, ridges, noProgress)
	return s, err
}

// solveEach also returns the factorisation of the largest ridge.
func solveEach(ctx context.Context, gram triangleFunc, y mat.Matrix, ridges []float64, progress func(done, total int)) (s *Solution, f *Factorization, err error) {
	for _, ridge := range slices.Compact(slices.Sorted(slices.Values(ridges))) {
		if s != nil {
			memory.Reclaim(s.Weights.RawMatrix().Rows) // frees the factor of the previous ridge
		}
		if f, err = factorize(ctx, gram, ridge, progress); err != nil {
			return nil, nil, err
		}
		weights, err := f.Solve(y)
		if err != nil {
			return nil, nil, err
		}
		if s == nil {
			s = &Solution{Weights: weights, Ridge: ridge, Rank: f.Rank()}
			continue
		}
		s.Ridges = slices.Clone(ridges)
		for j := range ridges {
			if ridges[j] == ridge {
				s.Weights.SetCol(j, mat.Col(nil, j, weights))
			}
		}
	}
	return s, f, nil
}

// A Model is a fitted regression. Its methods may be called concurrently.
type Model struct {
	Solution

	kernel   kernel.Kernel
	x        *mat.Dense
	warnings []Warning
	factor   *Factorization // nil, unless it was asked for
}

// Warnings returns what [Diagnose] found wrong with the fit.
func (m *Model) Warnings() []Warning { return slices.Clone(m.warnings) }

// Fit regresses the targets y on the points x with the kernel k and the ridge λ ≥ 0. It is
// [FitWith] with no other setting.
func Fit(ctx context.Context, k kernel.Kernel, x, y mat.Matrix, ridge float64, opts ...kernel.Option) (*Model, error) {
	return FitWith(ctx, k, x, y, Settings{Ridge: ridge}, opts...)
}

// Settings say how to fit. The zero value interpolates.
type Settings struct {
	// Ridge is λ.
	Ridge float64
	// LeaveOneOut takes the place of Ridge, with the λ that [Assess] gives each output by itself or, with
	// SharedRidge, all together. Each different λ costs a factorisation.
	LeaveOneOut, SharedRidge bool
	// Time, unless nil, stops gradient flow at that time, as [Flow.At] does.
	Time *float64
	// KeepFactor keeps the factor, about 4P² bytes, so that [Model.Variance] and [Model.Uncertainty] need not compute it again.
	KeepFactor bool
	// Gram is the Gram matrix, if the caller has it already. A fit that is stopped early does not use it.
	Gram mat.Symmetric
}

// FitWith regresses the targets y on the points x with the kernel k. The options go to [kernel.Gram].
// The model keeps a copy of x. With a [kernel.Shard] it does only that share of the matrix, and
// returns [kernel.ErrShardDone].
//
// It keeps one triangle of the Gram matrix and factorises that in place, so P points take
// about 4P² bytes. From 2049 points on, the progress runs from 0 a second time, for the factor.
//
// It returns as soon as ctx is done, though a call of LAPACK that has begun runs on
// to its end in the background.
func FitWith(ctx context.Context, k kernel.Kernel, x, y mat.Matrix, s Settings, opts ...kernel.Option) (*Model, error) {
	switch stops := s.Time != nil && !math.IsInf(*s.Time, 1); {
	case s.LeaveOneOut && (stops || s.Ridge != 0):
		return nil, errors.New("regress: leave-one-out chooses the ridge of a fit that is trained to the end, so it cannot go with a ridge or a time")
	case stops:
		flow, err := FitFlow(ctx, k, x, y, s.Ridge, opts...)
		if err != nil {
			return nil, err
		}
		return flow.At(*s.Time)
	}
	if err := checkData(x, y, s.Ridge); err != nil {
		return nil, err
	}
	if err := computeShard(ctx, k, x, opts); err != nil {
		return nil, err
	}
	points, dim := x.Dims()
	if err := checkFit(points, dim); err != nil {
		return nil, err
	}
	if s.Gram != nil && s.Gram.SymmetricDim() != points {
		return nil, fmt.Errorf("regress: there are %d points, and their Gram matrix has %d rows", points, s.Gram.SymmetricDim())
	}
	m := &Model{kernel: k, x: mat.DenseCopyOf(x)}
	y = mat.DenseCopyOf(y)
	return parallel.Await(ctx, func() (*Model, error) {
		defer memory.Reclaim(points) // otherwise the collector would still pace itself by the freed factor
		if err := m.fit(ctx, y, s, opts); err != nil {
			return nil, err
		}
		return m, nil
	})
}

// gram returns the function that computes the model's Gram matrix.
func (m *Model) gram(ctx context.Context, opts []kernel.Option) triangleFunc {
	return func() (*linalg.Triangle, error) { return gramTriangle(ctx, m.kernel, m.x, opts) }
}

// fit fills in the solution and the warnings.
func (m *Model) fit(ctx context.Context, y mat.Matrix, s Settings, opts []kernel.Option) error {
	gram, ridges, err := m.gramAndRidges(ctx, y, s, opts)
	if err != nil {
		return err
	}
	gram = m.diagnosing(gram, y, slices.Min(ridges))
	solution, f, err := solveEach(ctx, gram, y, ridges, matrix.Apply(opts...).Progress)
	if err != nil {
		return err
	}
	if m.Solution = *solution; s.KeepFactor && m.Ridges == nil {
		m.factor = f
	}
	return nil
}

// gramAndRidges returns the source of Gram matrices, and a ridge for each output or one for them all.
// The matrix on which leave-one-out chooses the ridges is reused for the first factorisation.
func (m *Model) gramAndRidges(ctx context.Context, y mat.Matrix, s Settings, opts []kernel.Option) (gram triangleFunc, ridges []float64, err error) {
	if s.Gram == nil && s.LeaveOneOut && m.x.RawMatrix().Rows <= maxSquarePoints {
		if s.Gram, err = kernel.Gram(ctx, m.kernel, m.x, opts...); err != nil {
			return nil, nil, err
		}
	}
	fresh := m.gram(ctx, opts)
	if s.Gram != nil {
		fresh = func() (*linalg.Triangle, error) { return asTriangle(linalg.Clone(s.Gram), ctx.Err()) }
	}
	if !s.LeaveOneOut {
		return fresh, []float64{s.Ridge}, nil
	}
	unused, err := fresh()
	if err != nil {
		return nil, nil, err
	}
	a, err := Assess(unused, y, s)
	if err != nil {
		return nil, nil, err
	}
	return func() (t *linalg.Triangle, err error) {
		if t, unused = unused, nil; t == nil {
			return fresh()
		}
		return t, nil
	}, a.Ridges, nil
}

// diagnosing wraps gram so that its first matrix fills in the model's warnings, before it is overwritten.
func (m *Model) diagnosing(gram triangleFunc, y mat.Matrix, ridge float64) triangleFunc {
	var once sync.Once
	return func() (*linalg.Triangle, error) {
		k, err := gram()
		if err == nil {
			once.Do(func() { m.warnings = Diagnose(m.kernel, m.x, k, y, ridge) })
		}
		return k, err
	}
}

// Predict returns the fitted outputs at the rows of x, of which there may be any
// number. The options go to [kernel.CrossBlocks].
func (m *Model) Predict(ctx context.Context, x mat.Matrix, opts ...kernel.Option) (*mat.Dense, error) {
	var rows int
	if x != nil {
		rows, _ = x.Dims()
	}
	_, columns := m.Weights.Dims()
	if err := memory.Check(fmt.Sprintf("regress: predicting %d outputs at %d points", columns, rows), 8*float64(rows)*float64(columns)); err != nil {
		return nil, err
	}
	outputs := make([]float64, 0, rows*columns)
	err := m.PredictBlocks(ctx, x, func(block *mat.Dense) {
		outputs = append(outputs, block.RawMatrix().Data...)
	}, opts...)
	if err != nil {
		return nil, err
	}
	return mat.NewDense(rows, columns, outputs), nil
}

// PredictBlocks hands visit the outputs of [Model.Predict] in order, in blocks of rows that take
// about 8 MB. visit may change a block, and must not keep it: its memory is used for the next.
func (m *Model) PredictBlocks(ctx context.Context, x mat.Matrix, visit func(outputs *mat.Dense), opts ...kernel.Option) error {
	const blockValues = 1 << 20
	points, columns := m.Weights.Dims()
	height := max(1, blockValues/columns)
	var outputs mat.Dense
	return kernel.CrossBlocks(ctx, m.kernel, x, m.x, func(_ int, cross *mat.Dense) {
		for top, rows := 0, cross.RawMatrix().Rows; top < rows; top += height {
			end := min(top+height, rows)
			outputs.Reset()
			outputs.ReuseAs(end-top, columns)
			linalg.Mul(&outputs, 1, cross.Slice(top, end, 0, points), m.Weights, 0)
			visit(&outputs)
		}
	}, opts...)
}

var errNoPoints = errors.New("regress: there are no points")

func checkData(x, y mat.Matrix, ridge float64) error {
	if x == nil {
		return errNoPoints
	}
	points, _ := x.Dims()
	return checkTargets(points, y, ridge)
}

// checkMatrix makes sure that there is a matrix, and room for a copy.
func checkMatrix(gram mat.Symmetric) error {
	if gram == nil || gram.SymmetricDim() == 0 {
		return errNoPoints
	}
	n := gram.SymmetricDim()
	return memory.Check(fmt.Sprintf("the factor of a %d×%d matrix", n, n), 8*float64(n)*float64(n))
}

func checkTargets(points int, y mat.Matrix, ridge float64) error {
	if points == 0 || y == nil {
		return errors.New("regress: there are no points, or no targets")
	}
	if rows, _ := y.Dims(); rows != points {
		return fmt.Errorf("regress: there are %d points but %d rows of targets", points, rows)
	}
	return cmp.Or(checkRidge(points, ridge), finite.Check("the targets", y))
}

func checkRidge(points int, ridge float64) error {
	if !(ridge >= 0) || math.IsInf(float64(points)*ridge, 0) {
		return fmt.Errorf("regress: the ridge must be finite and at least 0, not %v", ridge)
	}
	return nil
}
