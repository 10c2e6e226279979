package regress

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/memory"
)

// A Factorization is that of A = K + PλI, for a Gram matrix K of P points. It is
// computed once and queried often, and is safe for concurrent use.
//
// It holds A's Cholesky factor or, if A is singular, its eigenvectors; for repeated points
// the factor of the different ones will do. A counts as
// singular if it has no factor, or if its least eigenvalue is within what the
// rounding errors of a kernel's values can make: 2⁻⁵²·trace·max(1, 16/√P).
type Factorization struct {
	points int
	factor *linalg.Factor // U, with A = UᵀU; nil if A is singular
	matrix *mat.SymDense  // A, if it is singular
	copies *copies        // if A is singular for no other reason
	eigen  func() (linalg.Range, error)
}

// Factorize factorises gram with the ridge λ ≥ 0. It leaves gram unchanged, and
// refuses it if A has a clearly negative eigenvalue.
func Factorize(gram mat.Symmetric, ridge float64) (*Factorization, error) {
	if err := checkMatrix(gram); err != nil {
		return nil, err
	}
	return factorize(context.Background(), cloneOf(gram), ridge, noProgress)
}

// FactorizeFunc is [Factorize] in half the memory: it takes over the matrix that
// gram returns. It calls gram a second time, for the same values, only if the
// matrix proves singular.
func FactorizeFunc(gram func() (*mat.SymDense, error), ridge float64) (*Factorization, error) {
	return factorize(context.Background(), func() (*linalg.Triangle, error) { return asTriangle(gram()) }, ridge, noProgress)
}

// A triangleFunc returns a Gram matrix that the caller may overwrite.
type triangleFunc func() (*linalg.Triangle, error)

// cloneOf returns the triangleFunc that copies gram.
func cloneOf(gram mat.Symmetric) triangleFunc {
	return func() (*linalg.Triangle, error) {
		memory.Reclaim(gram.SymmetricDim())
		return linalg.Whole(linalg.Clone(gram)), nil
	}
}

func noProgress(done, total int) {}

func factorize(ctx context.Context, gram triangleFunc, ridge float64, progress func(done, total int)) (*Factorization, error) {
	t, err := withRidge(gram, ridge)
	if err != nil {
		return nil, err
	}
	points := t.SymmetricDim()
	if f, err := cholesky(ctx, t, progress); f != nil || err != nil {
		return f, err
	}
	const what = "regress: the matrix is singular, which a larger ridge would avoid; its least-squares fit"
	if err := memory.Check(what, 4*8*float64(points)*float64(points)); err != nil {
		return nil, err
	}
	if t, err = withRidge(gram, ridge); err != nil {
		return nil, err
	}
	a := t.Square()
	memory.Reclaim(points)
	if c, err := findCopies(ctx, a); err != nil {
		return nil, err
	} else if c != nil {
		return fromCopies(a, c), nil
	}
	r, err := linalg.NewRange(a)
	if indefinite, ok := errors.AsType[*linalg.IndefiniteError](err); ok {
		least := ridge - indefinite.Least()/float64(points)
		return nil, fmt.Errorf("regress: %w with the ridge %g; a ridge of %.2g or more would make it positive definite, "+
			"and leave-one-out (`ridge` loo) finds the best of those", err, ridge, 2*least)
	} else if err != nil {
		return nil, fmt.Errorf("regress: %w", err)
	}
	return &Factorization{points: points, matrix: a, eigen: func() (linalg.Range, error) { return r, nil }}, nil
}

// cholesky overwrites t with its factor. It returns nil if t is singular.
func cholesky(ctx context.Context, t *linalg.Triangle, progress func(done, total int)) (*Factorization, error) {
	rounding := linalg.Rounding(t)
	u, err := t.Factorize(ctx, progress)
	if err == nil && u.LeastEigenvalue() > rounding {
		return fromFactor(u), nil
	}
	if _, singular := errors.AsType[*linalg.SingularError](err); err != nil && !singular {
		return nil, fmt.Errorf("regress: %w", err)
	}
	return nil, nil
}

func withRidge(gram triangleFunc, ridge float64) (*linalg.Triangle, error) {
	t, err := gram()
	if err != nil {
		return nil, err
	}
	if err := checkRidge(t.SymmetricDim(), ridge); err != nil {
		return nil, err
	}
	t.Shift(float64(t.SymmetricDim()) * ridge)
	return t, nil
}

func fromFactor(u *linalg.Factor) *Factorization {
	points := u.Order()
	return &Factorization{points: points, factor: u, eigen: sync.OnceValues(func() (linalg.Range, error) {
		if err := memory.Check(fmt.Sprintf("the eigenvectors for %d points", points), 4*8*float64(points)*float64(points)); err != nil {
			return linalg.Range{}, err
		}
		a := mat.NewSymDense(points, nil)
		linalg.RankK(a, 1, u.Square().T(), 0)
		values, vectors, err := linalg.Eigen(a)
		least := u.LeastEigenvalue()
		for i, v := range values {
			if v <= 0 { // by rounding alone, since A has a factor
				values[i] = least
			}
		}
		return linalg.Range{Values: values, Vectors: vectors}, err
	})}
}

// Rank returns the numerical rank of A.
func (f *Factorization) Rank() int {
	if f.factor != nil {
		return f.points
	} else if f.copies != nil {
		return f.copies.distinct.points
	}
	r, _ := f.eigen() // It is already known.
	return len(r.Values)
}

// Singular reports whether A has no inverse, to working precision.
func (f *Factorization) Singular() bool { return f.Rank() < f.points }

// Leading returns the factorisation of A's first p rows and columns, which belong
// to the first p points. Their diagonal keeps the Pλ of the whole. It costs nothing,
// unless A is singular for another reason than repeated points.
func (f *Factorization) Leading(p int) (*Factorization, error) {
	switch {
	case p < 1 || p > f.points:
		return nil, fmt.Errorf("regress: cannot take the first %d of %d points", p, f.points)
	case p == f.points:
		return f, nil
	case f.copies != nil:
		return fromCopies(f.matrix.SliceSym(0, p).(*mat.SymDense), f.copies.leading(p)), nil
	case f.factor == nil:
		return Factorize(f.matrix.SliceSym(0, p), 0)
	}
	return fromFactor(f.factor.Leading(p)), nil
}

// Solve returns A⁻¹·y, with the pseudo-inverse if A is singular.
func (f *Factorization) Solve(y mat.Matrix) (*mat.Dense, error) {
	inverse := func(v float64) float64 { return 1 / v }
	switch {
	case f.copies != nil:
		return f.apply(y, inverse, f.copies.solve)
	case f.factor == nil:
		return f.apply(y, inverse, nil)
	}
	return f.apply(y, inverse, func(x *mat.Dense) {
		f.factor.Solve(true, x)
		f.factor.Solve(false, x)
	})
}

// Root returns R·y for a matrix R with R·Rᵀ = A, which gives white noise the
// covariance A. For a singular A that is the symmetric root, which does not depend
// on the back end's choice of eigenvectors.
func (f *Factorization) Root(y mat.Matrix) (*mat.Dense, error) {
	if f.factor == nil {
		return f.apply(y, math.Sqrt, nil)
	}
	return f.apply(y, math.Sqrt, f.factor.TransposeMul)
}

// apply returns g(A)·y, where g acts on A's positive eigenvalues and the null space goes to zero.
// If byFactor is not nil, it computes the result in place, and no eigenvectors are needed.
func (f *Factorization) apply(y mat.Matrix, g func(float64) float64, byFactor func(*mat.Dense)) (x *mat.Dense, err error) {
	if err := checkTargets(f.points, y, 0); err != nil {
		return nil, err
	}
	if byFactor != nil {
		x = mat.DenseCopyOf(y)
		byFactor(x)
	} else {
		r, err := f.eigen()
		if err != nil {
			return nil, fmt.Errorf("regress: %w", err)
		}
		x = r.Apply(g, y)
	}
	if err := finite.Check("the weights", x); err != nil {
		return nil, fmt.Errorf("regress: the targets are too large for this kernel: %w", err)
	}
	return x, nil
}
