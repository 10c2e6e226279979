package kernel

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/matrix"
	"github.com/convspectra/convspectra/internal/vector"
)

var (
	errNilInputs   = errors.New("kernel: the inputs are nil")
	errEmptyInputs = errors.New("kernel: the inputs are empty")
)

// Gram returns the matrix of k between the rows of x. It computes one triangle.
//
// Like [Cross] and [Diagonal], it returns an error if k does not fit x, if x or
// the result holds a NaN or an infinity, if the result would not fit in memory,
// if k panics, or if ctx is done first.
func Gram(ctx context.Context, k Kernel, x mat.Matrix, opts ...Option) (*mat.SymDense, error) {
	m, err := compute(ctx, k, x, x, matrix.UpperTriangle, opts)
	if err != nil {
		return nil, err
	}
	raw := m.RawMatrix()
	var sym mat.SymDense
	sym.SetRawSymmetric(blas64.Symmetric{Uplo: blas.Upper, N: raw.Rows, Stride: raw.Stride, Data: raw.Data})
	return &sym, nil
}

// Cross returns the matrix whose entry (i, j) is k at row i of x and row j of y.
func Cross(ctx context.Context, k Kernel, x, y mat.Matrix, opts ...Option) (*mat.Dense, error) {
	return compute(ctx, k, x, y, matrix.AllEntries, opts)
}

// CrossBlocks hands visit the matrix of [Cross] in blocks of rows, each with the number of
// its first row, so that x may have any number of them. A block takes at most 64 MB, or
// has 128 rows.
func CrossBlocks(ctx context.Context, k Kernel, x, y mat.Matrix, visit func(top int, block *mat.Dense), opts ...Option) error {
	l, err := lowerFor(k, x, y)
	if err != nil {
		return err
	}
	return matrix.InBlocks(ctx, l, x, y, visit, matrix.Apply(opts...))
}

// Diagonal returns k(xᵢ, xᵢ) for each row xᵢ of x. It takes no notice of a [Store] or a [Shard].
func Diagonal(ctx context.Context, k Kernel, x mat.Matrix, opts ...Option) ([]float64, error) {
	m, err := compute(ctx, k, x, x, matrix.DiagonalOnly, opts)
	if err != nil {
		return nil, err
	}
	return m.RawRowView(0), nil
}

func compute(ctx context.Context, k Kernel, x, y mat.Matrix, part matrix.Part, opts []Option) (*mat.Dense, error) {
	l, err := lowerFor(k, x, y)
	if err != nil {
		return nil, err
	}
	return matrix.Compute(ctx, l, x, y, part, matrix.Apply(opts...))
}

// lowerFor lowers k for the rows of x and y.
func lowerFor(k Kernel, x, y mat.Matrix) (*lowered.Kernel, error) {
	if x == nil || y == nil {
		return nil, errNilInputs
	}
	rows, dim := x.Dims()
	cols, dimY := y.Dims()
	if rows == 0 || cols == 0 {
		return nil, errEmptyInputs
	}
	if dim != dimY {
		return nil, fmt.Errorf("kernel: the rows of x have %d values, and those of y have %d", dim, dimY)
	}
	return Lower(k, lowered.Values(dim))
}

// resolveFor is [Resolve] for the Cross method of a [Batch].
func resolveFor[K Kernel](k K, x, y *mat.Dense) (K, error) {
	if x == nil || y == nil {
		return k, errNilInputs
	}
	dim, dimY := x.RawMatrix().Cols, y.RawMatrix().Cols
	if dim != dimY {
		return k, fmt.Errorf("kernel: the rows of x have %d values, and those of y have %d", dim, dimY)
	}
	r, err := Resolve(k, dim)
	if err != nil {
		return k, err
	}
	return r.(K), nil
}

// VectorPath names the code that the built-in kernels' matrices run on here:
// "AVX-512", "AVX2+FMA", "NEON" or "plain Go". It is the widest that the processor has, unless
// the environment variable CONVSPECTRA_VECTOR is avx512, avx2, neon or plain.
func VectorPath() string { return vector.Name() }
