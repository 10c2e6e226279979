package kernel

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/matrix"
	"github.com/convspectra/convspectra/internal/memory"
)

// Precomputed is a kernel given by its matrix on some examples. An input is a single value, the index of an
// example from 0. So any function that takes a kernel and inputs can use a matrix that was computed elsewhere. It
// has no spec.
type Precomputed struct {
	gram     *mat.SymDense
	cross    *mat.Dense // between the test examples and those of gram
	diagonal []float64  // of the test examples
}

// NewPrecomputed returns the kernel with the given Gram matrix, which it copies. The matrix must be
// square and symmetric to rounding: K[i,j] and K[j,i] are averaged, and may differ by 1e-5 of
// √(K[i,i]·K[j,j]). Its values are otherwise used as they are, whatever their precision. It may
// have negative eigenvalues, for a fit whose ridge outweighs them.
func NewPrecomputed(gram mat.Matrix) (*Precomputed, error) {
	if gram == nil {
		return nil, errNilInputs
	}
	n, columns := gram.Dims()
	if n != columns || n == 0 {
		return nil, fmt.Errorf("kernel: a Gram matrix is square, and this one is %d×%d", n, columns)
	}
	if err := memory.Check(fmt.Sprintf("kernel: a %d×%d matrix", n, n), 2*8*float64(n)*float64(n)); err != nil {
		return nil, err
	}
	a, err := matrix.Dense("the Gram matrix", gram)
	if err != nil {
		return nil, err
	}
	symmetric, err := symmetrize(a)
	if err != nil {
		return nil, err
	}
	return &Precomputed{gram: symmetric}, nil
}

// symmetrize returns the mean of the square matrix a and its transpose.
func symmetrize(a *mat.Dense) (*mat.SymDense, error) {
	const tolerance = 1e-5 // enough for sums in single precision
	roots := make([]float64, a.RawMatrix().Rows)
	for i := range roots {
		if roots[i] = math.Sqrt(a.At(i, i)); math.IsNaN(roots[i]) {
			return nil, fmt.Errorf("kernel: the diagonal of a Gram matrix is not negative, and row %d, column %[1]d holds %v", i+1, a.At(i, i))
		}
	}
	s := mat.NewSymDense(len(roots), nil)
	for i := range roots {
		for j := i; j < len(roots); j++ {
			upper, lower := a.At(i, j), a.At(j, i)
			if math.Abs(upper-lower) > tolerance*roots[i]*roots[j] {
				return nil, fmt.Errorf("kernel: the matrix is not symmetric: row %d, column %d holds %v, and row %[2]d, column %[1]d holds %[4]v; "+
					"its rows and columns must be in the same order, and if only rounding parts them, save (K + Kᵀ)/2", i+1, j+1, upper, lower)
			}
			s.SetSym(i, j, upper+(lower-upper)/2)
		}
	}
	return s, nil
}

// Inputs returns the numbers of the Gram matrix's examples, as a column.
func (k *Precomputed) Inputs() *mat.Dense { return numbers(0, k.gram.SymmetricDim()) }

// Extend returns a kernel that also knows some test examples, and their inputs. Row i of cross is the
// kernel between test example i and each of the Gram matrix's, and must not change afterwards. The diagonal
// is the kernel between each test example and itself. Only a variance needs it, and it may be nil.
// With a diagonal, the Gram matrix must be a covariance: positive semi-definite, but for rounding to four digits.
func (k *Precomputed) Extend(cross mat.Matrix, diagonal []float64) (extended *Precomputed, x *mat.Dense, err error) {
	if cross == nil {
		return nil, nil, errNilInputs
	}
	rows, columns := cross.Dims()
	n := k.gram.SymmetricDim()
	switch {
	case rows == 0 || columns != n:
		return nil, nil, fmt.Errorf("kernel: the matrix is %d×%d; it needs a row for each test example, and a column for each of the Gram matrix's %d", rows, columns, n)
	case diagonal != nil && len(diagonal) != rows:
		return nil, nil, fmt.Errorf("kernel: the diagonal has %d values, for %d test examples", len(diagonal), rows)
	case finite.Index(diagonal) >= 0 || slices.ContainsFunc(diagonal, func(v float64) bool { return v < 0 }):
		return nil, nil, fmt.Errorf("kernel: the diagonal of the %d test examples must be finite and at least 0", rows)
	}
	if diagonal != nil {
		if err := memory.Check(fmt.Sprintf("kernel: the factor of a %d×%d matrix", n, n), 8*float64(n)*float64(n)); err != nil {
			return nil, nil, err
		}
		if err := linalg.CheckCovariance(k.gram); err != nil {
			return nil, nil, fmt.Errorf("kernel: the training examples' Gram matrix can give predictions, but no variance: %w", err)
		}
	}
	extended = &Precomputed{gram: k.gram, diagonal: slices.Clone(diagonal)}
	if extended.cross, err = matrix.Dense("the matrix of the test examples", cross); err != nil {
		return nil, nil, err
	}
	return extended, numbers(n, rows), nil
}

func numbers(first, count int) *mat.Dense {
	x := mat.NewDense(count, 1, nil)
	for i := range count {
		x.Set(i, 0, float64(first+i))
	}
	return x
}

// Eval looks up the entry for two examples. It panics if it was not given that entry.
func (k *Precomputed) Eval(x, y []float64) float64 {
	if len(x) != 1 || len(y) != 1 || x[0] != math.Trunc(x[0]) || y[0] != math.Trunc(y[0]) {
		panic("kernel: an input of a precomputed kernel is the number of an example")
	}
	i, j, n := int(max(x[0], y[0])), int(min(x[0], y[0])), k.gram.SymmetricDim()
	switch {
	case j >= 0 && i < n:
		return k.gram.At(j, i)
	case j >= 0 && j < n && k.cross != nil && i-n < k.cross.RawMatrix().Rows:
		return k.cross.At(i-n, j)
	case j >= n && i == j && i-n < len(k.diagonal):
		return k.diagonal[i-n]
	}
	panic(fmt.Sprintf("kernel: no entry was precomputed for the examples %v and %v", x[0], y[0]))
}

// String returns "precomputed". [Name] adds a digest of the entries.
func (k *Precomputed) String() string { return "precomputed" }

func (k *Precomputed) name() (string, error) {
	hash := sha256.New()
	add := func(values []float64) { _ = binary.Write(hash, binary.LittleEndian, values) } // a hash does not fail
	g := k.gram.RawSymmetric()
	for i := range g.N {
		add(g.Data[i*g.Stride+i : i*g.Stride+g.N])
	}
	further := 0
	if k.cross != nil {
		further = k.cross.RawMatrix().Rows
	}
	for i := range further {
		add(k.cross.RawRowView(i))
	}
	add(k.diagonal)
	return fmt.Sprintf("precomputed:%d+%d %x", g.N, further, hash.Sum(nil)), nil
}
