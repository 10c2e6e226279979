package linalg

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Rounding returns the size of the eigenvalues that rounding errors give a singular Gram
// matrix. Entries that err by 8ε of the diagonal, as kernels' do, make a matrix of norm
// 16ε√n times the mean diagonal. From n = 256 the factorisation's own ε·trace is more.
func Rounding(a mat.Symmetric) float64 {
	var trace float64
	for i := range a.SymmetricDim() {
		trace += a.At(i, i)
	}
	return epsilon * trace * max(1, 16/math.Sqrt(float64(a.SymmetricDim())))
}

// Range is a positive semi-definite matrix restricted to its numerical range.
type Range struct {
	Values  []float64  // the eigenvalues that rounding cannot account for, largest first
	Vectors *mat.Dense // their eigenvectors, in columns; nil for the zero matrix
}

// An IndefiniteError reports a matrix with a clearly negative eigenvalue. It keeps the
// eigendecomposition, so that a caller who can deal with that need not compute it again.
type IndefiniteError struct {
	Values  []float64 // all the eigenvalues, largest first
	Vectors *mat.Dense
}

// Least returns the most negative eigenvalue.
func (e *IndefiniteError) Least() float64 { return e.Values[len(e.Values)-1] }

func (e *IndefiniteError) Error() string {
	return fmt.Sprintf("the matrix is not positive semi-definite: its eigenvalues run from %.3g to %.3g", e.Least(), e.Values[0])
}

// NewRange decomposes a, treating eigenvalues below n·ε of the largest, or below
// [Rounding], as zero. It returns an [*IndefiniteError] if a has a clearly negative eigenvalue.
func NewRange(a mat.Symmetric) (Range, error) {
	values, vectors, err := Eigen(a)
	if err != nil {
		return Range{}, err
	}
	n := len(values)
	// A kernel that takes an arc cosine may keep only half its digits near a cosine
	// of 1, so a sound Gram matrix can be indefinite by about √ε.
	if values[n-1] < -1e-7*math.Abs(values[0]) {
		return Range{}, &IndefiniteError{values, vectors}
	}
	// A negative eigenvalue shows how large the rounding errors are.
	return rangeAbove(max(float64(n)*epsilon*values[0], Rounding(a), -2*values[n-1]), values, vectors), nil
}

// rangeAbove keeps the part of an eigendecomposition whose eigenvalues exceed floor.
func rangeAbove(floor float64, values []float64, vectors *mat.Dense) Range {
	rank := 0
	for rank < len(values) && values[rank] > floor {
		rank++
	}
	if rank == 0 {
		return Range{}
	}
	return Range{Values: values[:rank], Vectors: columns(vectors, 0, rank)}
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
		floats.Scale(f(value), c.RawRowView(i))
	}
	return Product(r.Vectors, c)
}
