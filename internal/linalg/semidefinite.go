package linalg

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// A Source gives a positive semi-definite matrix that the caller may overwrite.
// It is called again only if the matrix proves singular, so the usual case
// holds one matrix and no copy.
type Source func() (*mat.SymDense, error)

// CopyOf is the source of copies of a.
func CopyOf(a mat.Symmetric) Source {
	return func() (*mat.SymDense, error) { return Clone(a), nil }
}

// Semidefinite is a factorisation of a positive semi-definite matrix A: its
// Cholesky factor if it has one, and otherwise its range.
type Semidefinite struct {
	Factor *mat.TriDense // nil if A is singular to working precision
	Range  Range         // set if Factor is nil
}

// NewSemidefinite factorises the source's matrix plus shift times the identity.
func NewSemidefinite(source Source, shift float64) (Semidefinite, error) {
	var trace float64
	shifted := func() (*mat.SymDense, error) {
		a, err := source()
		if err != nil {
			return nil, err
		}
		for i := range a.SymmetricDim() {
			a.SetSym(i, i, a.At(i, i)+shift)
		}
		trace = a.Trace()
		return a, nil
	}
	a, err := shifted()
	if err != nil {
		return Semidefinite{}, err
	}
	u, err := Cholesky(a)
	if err == nil && leastEigenvalue(u) > epsilon*trace {
		return Semidefinite{Factor: u}, nil
	}
	if singular := new(SingularError); err != nil && !errors.As(err, &singular) {
		return Semidefinite{}, err
	}
	if a, err = shifted(); err != nil {
		return Semidefinite{}, err
	}
	r, err := NewRange(a)
	return Semidefinite{Range: r}, err
}

// leastEigenvalue estimates the smallest eigenvalue of UᵀU from above, by
// inverse iteration. The pivots alone can miss a singular matrix, when earlier
// small pivots have magnified the rounding in a later one.
func leastEigenvalue(u *mat.TriDense) float64 {
	n, _ := u.Dims()
	v := mat.NewDense(n, 1, nil)
	for i := range n {
		v.Set(i, 0, math.Sin(float64(i+1)*float64(i+1)))
	}
	Solve(u, true, v)
	Solve(u, false, v)
	v.Scale(1/v.Norm(2), v)
	Solve(u, true, v)
	norm := v.Norm(2)
	return 1 / (norm * norm)
}

// Rank returns the numerical rank of A.
func (s Semidefinite) Rank() int {
	if s.Factor == nil {
		return len(s.Range.Values)
	}
	n, _ := s.Factor.Dims()
	return n
}

// Solve returns A⁻¹·b, with the pseudo-inverse if A is singular.
func (s Semidefinite) Solve(b mat.Matrix) *mat.Dense {
	if s.Factor == nil {
		return s.Range.Apply(func(v float64) float64 { return 1 / v }, b)
	}
	x := mat.DenseCopyOf(b)
	Solve(s.Factor, true, x)
	Solve(s.Factor, false, x)
	return x
}

// Root returns R·b for a matrix R with R·Rᵀ = A. For a singular A that is the
// symmetric root, which does not depend on the back end's choice of
// eigenvectors.
func (s Semidefinite) Root(b mat.Matrix) *mat.Dense {
	if s.Factor == nil {
		return s.Range.Apply(math.Sqrt, b)
	}
	x := mat.DenseCopyOf(b)
	TransposeMul(s.Factor, x)
	return x
}

// Range is a positive semi-definite matrix restricted to its numerical range.
type Range struct {
	Values  []float64  // the eigenvalues that rounding cannot account for, largest first
	Vectors *mat.Dense // their eigenvectors, in columns; nil for the zero matrix
}

// NewRange decomposes a, treating eigenvalues below n·ε of the largest as zero.
// It returns an error if a has a clearly negative eigenvalue.
func NewRange(a mat.Symmetric) (Range, error) {
	values, vectors, err := Eigen(a)
	if err != nil {
		return Range{}, err
	}
	n := len(values)
	// Arc-cosine kernels keep only half their digits near a cosine of 1, so
	// a sound Gram matrix can be indefinite by about √ε.
	if least := values[n-1]; least < -1e-7*math.Abs(values[0]) {
		return Range{}, fmt.Errorf("the matrix is not positive semi-definite: its eigenvalues run from %.3g to %.3g", least, values[0])
	}
	// A negative eigenvalue shows how large the rounding errors are.
	floor := max(float64(n)*epsilon*values[0], -2*values[n-1])
	rank := 0
	for rank < n && values[rank] > floor {
		rank++
	}
	if rank == 0 {
		return Range{}, nil
	}
	return Range{Values: values[:rank], Vectors: vectors.Slice(0, n, 0, rank).(*mat.Dense)}, nil
}

// Apply returns f(a)·b, where f acts on the eigenvalues in the range and the
// null space goes to zero: the pseudo-inverse for f(λ) = 1/λ.
func (r Range) Apply(f func(float64) float64, b mat.Matrix) *mat.Dense {
	if r.Vectors == nil {
		n, m := b.Dims()
		return mat.NewDense(n, m, nil)
	}
	c := Product(r.Vectors.T(), b)
	for i, value := range r.Values {
		scale, row := f(value), c.RawRowView(i)
		for j := range row {
			row[j] *= scale
		}
	}
	return Product(r.Vectors, c)
}
