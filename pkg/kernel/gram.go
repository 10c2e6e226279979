package kernel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/option"
	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/internal/vector"
)

var (
	errNilInputs   = errors.New("kernel: the inputs are nil")
	errEmptyInputs = errors.New("kernel: the inputs are empty")
)

// An Option adjusts how a matrix is computed. None changes a bit of the result,
// unless the kernel is a [Batch], whose rounding may follow its threads and tiles.
type Option func(*option.Settings)

// Workers sets the number of goroutines. The default, and the meaning of n < 1,
// is GOMAXPROCS.
func Workers(n int) Option { return func(s *option.Settings) { s.Workers = n } }

// Progress has report called as the work advances, by one goroutine at a time.
// The last call has done == total.
func Progress(report func(done, total int)) Option {
	return func(s *option.Settings) { s.Progress = report }
}

// Gram returns the matrix of k between the rows of x. It computes one triangle.
//
// Like [Cross] and [Diagonal], it returns an error if k does not fit x, if x or
// the result holds a NaN or an infinity, if the result would not fit in memory,
// if k panics, or if ctx is done first.
func Gram(ctx context.Context, k Kernel, x mat.Matrix, opts ...Option) (*mat.SymDense, error) {
	m, err := matrix(ctx, k, x, x, upperTriangle, option.Apply(opts))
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
	return matrix(ctx, k, x, y, allEntries, option.Apply(opts))
}

// CrossBlocks hands visit the matrix of [Cross] in blocks of rows, each with the number of
// its first row, so that x may have any number of them. A block takes at most 64 MB, or
// has 128 rows.
func CrossBlocks(ctx context.Context, k Kernel, x, y mat.Matrix, visit func(top int, block *mat.Dense), opts ...Option) error {
	const blockValues, leastRows = 8 << 20, 128
	if x == nil || y == nil {
		return errNilInputs
	}
	rows, dim := x.Dims()
	cols, _ := y.Dims()
	if rows == 0 || cols == 0 {
		return errEmptyInputs
	}
	s := option.Apply(opts)
	if s.Sharded() {
		_, err := matrix(ctx, k, x, y, allEntries, s)
		return err
	}
	dx, err := dense("x", x)
	if err != nil {
		return err
	}
	// The blocks are the same with a store, and are cut from strips of whole tiles. So both
	// heights are powers of two.
	height := 1 << (bits.Len(uint(max(leastRows, blockValues/cols))) - 1)
	if k, err = Resolve(k, dim); err != nil {
		return err
	}
	least, err := leastStrip(k, dim, s.Store != nil)
	if err != nil {
		return err
	}
	report, strip := s.Progress, max(height, least)
	for top := 0; top < rows; top += strip {
		end := min(top+strip, rows)
		s.Top = top
		s.Progress = func(done, total int) { report(top+int(float64(end-top)*float64(done)/float64(total)), rows) }
		m, err := matrix(ctx, k, dx.Slice(top, end, 0, dim), y, allEntries, s)
		if err != nil {
			return err
		}
		for i := top; i < end; i += height {
			visit(i, m.Slice(i-top, min(i+height, end)-top, 0, cols).(*mat.Dense))
		}
	}
	return nil
}

// leastStrip returns the fewest rows of a resolved kernel's matrix that may be computed by
// themselves: a row of tiles, or of the blocks that the BLAS multiplies.
func leastStrip(k Kernel, dim int, stored bool) (int, error) {
	if stored {
		return tileSide(k, dim)
	}
	if wide, err := newWidePlan(k, dim); wide == nil || !wide.blas {
		return 1, err
	}
	return blasSide, nil
}

// Diagonal returns k(xᵢ, xᵢ) for each row xᵢ of x. It takes no notice of a [Store] or a [Shard].
func Diagonal(ctx context.Context, k Kernel, x mat.Matrix, opts ...Option) ([]float64, error) {
	m, err := matrix(ctx, k, x, x, diagonalOnly, option.Apply(opts))
	if err != nil {
		return nil, err
	}
	return m.RawRowView(0), nil
}

// A part is the entries of a matrix that are wanted. The diagonal comes as one row.
type part int

const (
	allEntries part = iota
	upperTriangle
	diagonalOnly
)

func matrix(ctx context.Context, k Kernel, x, y mat.Matrix, part part, s option.Settings) (*mat.Dense, error) {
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
	k, err := Resolve(k, dim)
	if err != nil {
		return nil, err
	}
	if part == diagonalOnly {
		rows, s.Store, s.Shard, s.Shards = 1, nil, 0, 0
	}
	if err := checkShard(s); err != nil {
		return nil, err
	}
	g, err := newGrid(k, dim, rows, cols, part, s.Workers)
	if err != nil {
		return nil, err
	}
	g.top, g.left = s.Top, s.Left
	if !s.Sharded() {
		if err := memory.Check(fmt.Sprintf("kernel: a %d×%d matrix", rows, cols), g.bytes()); err != nil {
			return nil, err
		}
	}

	dx, err := dense("x", x)
	if err != nil {
		return nil, err
	}
	dy := dx
	if part == allEntries {
		if dy, err = dense("y", y); err != nil {
			return nil, err
		}
	}
	if s.Store != nil {
		return tiledMatrix(ctx, k, dx, dy, part, s)
	}
	if b, ok := k.(Batch); ok {
		ctx = parallel.WithWorkers(ctx, s.Workers)
		if part == diagonalOnly {
			return batchDiagonal(ctx, b, dx, s.Progress)
		}
		m, err := batchMatrix(ctx, b, dx, dy)
		if err == nil {
			s.Progress(1, 1)
		} else if s.Top+s.Left > 0 {
			err = fmt.Errorf("%w (counting from rows %d and %d)", err, s.Top+1, s.Left+1)
		}
		return m, err
	}
	return g.fill(ctx, dx, dy, s.Progress)
}

// dense checks m, and copies it if its rows are not slices.
func dense(name string, m mat.Matrix) (*mat.Dense, error) {
	d, ok := m.(*mat.Dense)
	if !ok {
		d = mat.DenseCopyOf(m)
	}
	return d, finite.Check("kernel: "+name, d)
}

func batchMatrix(ctx context.Context, k Batch, x, y *mat.Dense) (m *mat.Dense, err error) {
	defer parallel.Recover(&err, "kernel: Cross")
	if m, err = k.Cross(ctx, x, y); err != nil {
		return nil, err
	}
	if r, c := m.Dims(); r != x.RawMatrix().Rows || c != y.RawMatrix().Rows {
		return nil, fmt.Errorf("kernel: %T returned a %d×%d matrix for %d and %d inputs", k, r, c, x.RawMatrix().Rows, y.RawMatrix().Rows)
	}
	if err := finite.Check("kernel: the result", m); err != nil {
		return nil, err
	}
	return m, nil
}

// batchDiagonal takes the diagonals of small Gram matrices, so that a network
// draws its weights once for many inputs.
func batchDiagonal(ctx context.Context, k Batch, x *mat.Dense, progress func(done, total int)) (*mat.Dense, error) {
	const blockRows = 32
	n, dim := x.Dims()
	diagonal := make([]float64, 0, n)
	for top := 0; top < n; top += blockRows {
		block := x.Slice(top, min(top+blockRows, n), 0, dim).(*mat.Dense)
		m, err := batchMatrix(ctx, k, block, block)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for i := range m.RawMatrix().Rows {
			diagonal = append(diagonal, m.At(i, i))
		}
		progress(len(diagonal), n)
	}
	return mat.NewDense(1, n, diagonal), nil
}

// VectorPath names the code that the built-in kernels' matrices run on here:
// "AVX-512", "AVX2+FMA", "NEON" or "plain Go". It is the widest that the processor has, unless
// the environment variable CONVSPECTRA_VECTOR is avx512, avx2, neon or plain.
func VectorPath() string { return vector.Name() }
