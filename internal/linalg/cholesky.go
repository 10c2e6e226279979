package linalg

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
)

// epsilon is the spacing of float64 values at 1.
const epsilon = 0x1p-52

// SingularError reports a matrix that is not positive definite to working
// precision.
type SingularError struct {
	// Row, counted from 1, is the first at which the factorisation broke down.
	Row int
}

func (e *SingularError) Error() string {
	return fmt.Sprintf("the matrix is not positive definite to working precision, from row %d", e.Row)
}

// Cholesky overwrites a with the factor U of a = UᵀU and returns U, which
// shares a's storage. The leading blocks of U are the factors of the leading
// blocks of a.
//
// Rounding can leave a small positive pivot in a singular matrix, so a pivot
// that has cancelled to n·ε of its diagonal entry counts as zero. After a
// [*SingularError] the contents of a are lost.
func Cholesky(a *mat.SymDense) (*mat.TriDense, error) {
	if err := checkFinite(a); err != nil {
		return nil, err
	}
	s := a.RawSymmetric()
	floor := make([]float64, s.N)
	for i := range floor {
		floor[i] = math.Sqrt(float64(s.N) * epsilon * math.Abs(a.At(i, i)))
	}
	valid := current().potrf(s.N, s.Data, s.Stride)
	for i := range floor {
		if i >= valid || !(a.At(i, i) > floor[i]) {
			return nil, &SingularError{Row: i + 1}
		}
	}
	var u mat.TriDense
	u.SetRawTriangular(blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: s.N, Data: s.Data, Stride: s.Stride})
	return &u, nil
}

// LeastEigenvalue estimates the smallest eigenvalue of UᵀU from above, by
// inverse iteration. The pivots alone can miss a singular matrix, when earlier
// small pivots have magnified the rounding in a later one.
func LeastEigenvalue(u *mat.TriDense) float64 {
	t := u.RawTriangular()
	v := make([]float64, t.N)
	for i := range v {
		v[i] = math.Sin(float64(i+1) * float64(i+1))
	}
	// For one vector these loops are several times faster than Solve, which packs u.
	row := func(i int) (pivot float64, rest []float64) {
		return t.Data[i*t.Stride+i], t.Data[i*t.Stride+i+1 : i*t.Stride+t.N]
	}
	forward := func() {
		for i := range v {
			pivot, rest := row(i)
			v[i] /= pivot
			floats.AddScaled(v[i+1:], -v[i], rest)
		}
	}
	forward()
	for i := t.N - 1; i >= 0; i-- {
		pivot, rest := row(i)
		v[i] = (v[i] - floats.Dot(rest, v[i+1:])) / pivot
	}
	floats.Scale(1/floats.Norm(v, 2), v)
	forward()
	norm := floats.Norm(v, 2)
	return 1 / (norm * norm)
}

// Leading returns the leading n×n block of u, sharing its storage.
func Leading(u *mat.TriDense, n int) *mat.TriDense {
	return u.SliceTri(0, n).(*mat.TriDense)
}

// Solve overwrites b with u⁻¹·b, or with u⁻ᵀ·b if transposed is set. For the
// factor of a, a⁻¹·b is the transposed solve followed by the plain one.
func Solve(u *mat.TriDense, transposed bool, b *mat.Dense) {
	t, g := u.RawTriangular(), b.RawMatrix()
	if g.Rows != t.N {
		panic(mat.ErrShape)
	}
	op := blas.NoTrans
	if transposed {
		op = blas.Trans
	}
	current().Dtrsm(blas.Left, t.Uplo, op, t.Diag, g.Rows, g.Cols, 1, t.Data, t.Stride, g.Data, g.Stride)
}

// TransposeMul overwrites b with uᵀ·b.
func TransposeMul(u *mat.TriDense, b *mat.Dense) {
	t, g := u.RawTriangular(), b.RawMatrix()
	if g.Rows != t.N {
		panic(mat.ErrShape)
	}
	current().Dtrmm(blas.Left, t.Uplo, blas.Trans, t.Diag, g.Rows, g.Cols, 1, t.Data, t.Stride, g.Data, g.Stride)
}

// Invert overwrites a factor returned by [Cholesky] with its inverse.
func Invert(u *mat.TriDense) {
	t := u.RawTriangular()
	if t.Uplo != blas.Upper {
		panic(mat.ErrTriangle)
	}
	current().trtri(t.N, t.Data, t.Stride)
}

// checkFinite reads only the upper triangle: the rest may be memory that was
// never touched, and so costs nothing.
func checkFinite(a *mat.SymDense) error {
	s := a.RawSymmetric()
	for i := range s.N {
		if j := finite.Index(s.Data[i*s.Stride+i : i*s.Stride+s.N]); j >= 0 {
			return fmt.Errorf("the matrix holds %v at row %d, column %d", a.At(i, i+j), i+1, i+j+1)
		}
	}
	return nil
}
