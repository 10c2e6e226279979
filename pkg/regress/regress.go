package regress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A Solution holds the weights of a regression.
type Solution struct {
	// Weights is (K + PλI)⁻¹·y: a row for each point, a column for each output.
	Weights *mat.Dense
	// Ridge is λ.
	Ridge float64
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
	if err := checkSystem(gram, y, ridge); err != nil {
		return nil, err
	}
	f, err := Factorize(gram, ridge)
	if err != nil {
		return nil, err
	}
	return f.solution(y, ridge)
}

func (f *Factorization) solution(y mat.Matrix, ridge float64) (*Solution, error) {
	weights, err := f.Solve(y)
	if err != nil {
		return nil, err
	}
	return &Solution{Weights: weights, Ridge: ridge, Rank: f.Rank()}, nil
}

// A Model is a fitted regression. Its methods may be called concurrently.
type Model struct {
	Solution

	kernel kernel.Kernel
	x      *mat.Dense
}

// Fit regresses the targets y on the points x with the kernel k and the ridge
// λ ≥ 0. The options go to [kernel.Gram]. The model keeps a copy of x.
func Fit(ctx context.Context, k kernel.Kernel, x, y mat.Matrix, ridge float64, opts ...kernel.Option) (*Model, error) {
	if err := checkData(x, y, ridge); err != nil {
		return nil, err
	}
	f, err := FactorizeFunc(func() (*mat.SymDense, error) { return kernel.Gram(ctx, k, x, opts...) }, ridge)
	if err != nil {
		return nil, err
	}
	s, err := f.solution(y, ridge)
	if err != nil {
		return nil, err
	}
	return &Model{Solution: *s, kernel: k, x: mat.DenseCopyOf(x)}, nil
}

// Predict returns the fitted outputs at the rows of x. The options go to
// [kernel.Cross].
func (m *Model) Predict(ctx context.Context, x mat.Matrix, opts ...kernel.Option) (*mat.Dense, error) {
	cross, err := kernel.Cross(ctx, m.kernel, x, m.x, opts...)
	if err != nil {
		return nil, err
	}
	return linalg.Product(cross, m.Weights), nil
}

var errNoPoints = errors.New("regress: there are no points")

func checkData(x, y mat.Matrix, ridge float64) error {
	if x == nil {
		return errNoPoints
	}
	points, _ := x.Dims()
	return checkTargets(points, y, ridge)
}

func checkSystem(gram mat.Symmetric, y mat.Matrix, ridge float64) error {
	if err := checkMatrix(gram); err != nil {
		return err
	}
	return checkTargets(gram.SymmetricDim(), y, ridge)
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
