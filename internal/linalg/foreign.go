package linalg

// This file prepares Gram matrices that another program has computed.

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/memory"
)

// IsSingle reports whether a was rounded to single precision: each entry is a float32, or has
// no more digits than one prints with. A matrix of whole numbers below 2²⁴ is taken to be exact.
func IsSingle(a *mat.Dense) bool {
	const digits = 9
	rounded := false
	for i := range a.RawMatrix().Rows {
		for _, v := range a.RawRowView(i) {
			v = math.Abs(v)
			if float64(float32(v)) != v && strings.IndexByte(strconv.FormatFloat(v, 'e', -1, 64), 'e') > digits+len(".") {
				return false
			}
			rounded = rounded || v != math.Trunc(v) || v >= 1<<24
		}
	}
	return rounded
}

// Symmetrize returns the mean of the square matrix a and its transpose. It refuses a negative
// diagonal, and entries that differ by more than the tolerance times √(a[i,i]·a[j,j]).
func Symmetrize(a *mat.Dense, tolerance float64) (*mat.SymDense, error) {
	roots := make([]float64, a.RawMatrix().Rows)
	for i := range roots {
		if roots[i] = math.Sqrt(a.At(i, i)); math.IsNaN(roots[i]) {
			return nil, fmt.Errorf("the diagonal of a Gram matrix is not negative, and row %d, column %[1]d holds %v", i+1, a.At(i, i))
		}
	}
	s := mat.NewSymDense(len(roots), nil)
	for i := range roots {
		for j := i; j < len(roots); j++ {
			upper, lower := a.At(i, j), a.At(j, i)
			if math.Abs(upper-lower) > tolerance*roots[i]*roots[j] {
				return nil, fmt.Errorf("the matrix is not symmetric: row %d, column %d holds %v, and row %[2]d, column %[1]d holds %[4]v", i+1, j+1, upper, lower)
			}
			s.SetSym(i, j, upper+(lower-upper)/2)
		}
	}
	return s, nil
}

// DropSingleNoise sets to 0 the eigenvalues of a that single precision leaves no digit of, and
// counts them. If there are none, a is unchanged. It refuses one that is too negative for rounding.
func DropSingleNoise(a *mat.SymDense) (dropped int, err error) {
	const (
		epsilon    = 0x1p-23
		fromDouble = epsilon / 0x1p-52
	)
	n := a.SymmetricDim()
	// Independent errors of ε in each entry make a matrix of about this norm.
	noise := 2 * epsilon * mat.Norm(a, 2) / math.Sqrt(float64(n))
	if u, err := Cholesky(Clone(a)); err == nil && u.LeastEigenvalue() > noise {
		return 0, nil
	}
	if err := memory.Check(fmt.Sprintf("the eigenvectors of a singular %d×%d matrix in single precision", n, n), 4*8*float64(n)*float64(n)); err != nil {
		return 0, err
	}
	values, vectors, err := Eigen(Clone(a))
	if err != nil {
		return 0, err
	}
	least := slices.Min(values)
	if -least > fromDouble*Rounding(a) {
		return 0, fmt.Errorf("the matrix has the eigenvalue %.3g, beside a largest of %.3g, which is too negative for a kernel rounded to single precision", least, slices.Max(values))
	}
	// The noise reaches as far above 0 as it is seen to reach below.
	noise = max(noise, -2*least)
	for j, v := range values {
		if values[j] = math.Sqrt(v); v <= noise {
			values[j] = 0
			dropped++
		}
	}
	if dropped > 0 {
		vectors.Apply(func(_, j int, v float64) float64 { return v * values[j] }, vectors)
		RankK(a, 1, vectors, 0)
	}
	return dropped, nil
}
