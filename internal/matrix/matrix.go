// Package matrix computes the matrices of a lowered kernel: in blocks, on all cores, with vector code, and
// optionally in tiles that are saved in a store. Package kernel exports it.
package matrix

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"runtime"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/jobs"
	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/parallel"
)

// Settings say how a matrix is computed. They are what a kernel.Option sets.
type Settings struct {
	Workers  int
	Progress func(done, total int)
	jobs.Storage

	// Top and Left are the offset of the matrix in a larger one, and are added to the row numbers in errors.
	Top, Left int
}

// Apply returns the settings that the options make, with their defaults filled in. It ignores nil options.
func Apply[Option ~func(*Settings)](options ...Option) Settings {
	var s Settings
	for _, o := range options {
		if o != nil {
			o(&s)
		}
	}
	if s.Workers < 1 {
		s.Workers = runtime.GOMAXPROCS(0)
	}
	if s.Progress == nil {
		s.Progress = func(int, int) {}
	}
	return s
}

// within returns the settings for a submatrix that starts at that row and column. It has no store and reports no progress.
func (s Settings) within(top, left, workers int) Settings {
	return Settings{Workers: workers, Progress: func(int, int) {}, Top: s.Top + top, Left: s.Left + left}
}

// A Part is the entries of a matrix that are wanted.
type Part int

// The parts. The diagonal comes as one row.
const (
	AllEntries Part = iota
	UpperTriangle
	DiagonalOnly
)

// Compute returns a part of the matrix between the rows of x and those of y. Unless the part is AllEntries, y must
// be x. The rows must have the length that k was lowered for.
func Compute(ctx context.Context, k *lowered.Kernel, x, y mat.Matrix, part Part, s Settings) (*mat.Dense, error) {
	rows, _ := x.Dims()
	cols, _ := y.Dims()
	if part == DiagonalOnly {
		rows, s.Storage = 1, jobs.Storage{}
	}
	if err := s.Check("kernel"); err != nil {
		return nil, err
	}
	g, err := newGrid(k, rows, cols, part, s.Workers)
	if err != nil {
		return nil, err
	}
	g.top, g.left = s.Top, s.Left
	if !s.Sharded() {
		if err := memory.Check(fmt.Sprintf("kernel: a %d×%d matrix", rows, cols), g.bytes()); err != nil {
			return nil, err
		}
	}

	dx, err := Dense("x", x)
	if err != nil {
		return nil, err
	}
	dy := dx
	if part == AllEntries {
		if dy, err = Dense("y", y); err != nil {
			return nil, err
		}
	}
	switch {
	case s.Stored():
		return tiledMatrix(ctx, k, dx, dy, part, s)
	case k.Cyclic == nil && k.Cross == nil:
		return g.compute(ctx, dx, dy, s.Progress)
	case k.Cyclic != nil && k.Cyclic.Moved == 0:
		return Compute(ctx, k.Cyclic.Of, dx, dy, part, s)
	case part == DiagonalOnly:
		return diagonalOfBlocks(ctx, k, dx, s)
	case k.Cyclic != nil:
		return cyclicMatrix(ctx, k.Cyclic, dx, dy, part, s)
	}
	m, err := batchMatrix(parallel.WithWorkers(ctx, s.Workers), k, dx, dy)
	if err == nil {
		s.Progress(1, 1)
	} else if s.Top+s.Left > 0 {
		err = fmt.Errorf("%w (counting from rows %d and %d)", err, s.Top+1, s.Left+1)
	}
	return m, err
}

// InBlocks hands visit all the entries of the matrix, in blocks of rows.
func InBlocks(ctx context.Context, k *lowered.Kernel, x, y mat.Matrix, visit func(top int, block *mat.Dense), s Settings) error {
	const blockValues, minRows = 8 << 20, 128
	if s.Sharded() {
		_, err := Compute(ctx, k, x, y, AllEntries, s)
		return err
	}
	rows, dim := x.Dims()
	cols, _ := y.Dims()
	dx, err := Dense("x", x)
	if err != nil {
		return err
	}
	least, err := minStripRows(k, s.Stored())
	if err != nil {
		return err
	}
	// The matrix is computed in strips, which with a store hold whole tiles, and visit gets the same blocks with
	// or without one. Both heights are powers of two, so that a strip divides into whole blocks.
	height := 1 << (bits.Len(uint(max(minRows, blockValues/cols))) - 1)
	report, strip := s.Progress, max(height, least)
	for top := 0; top < rows; top += strip {
		end := min(top+strip, rows)
		s.Top = top
		s.Progress = func(done, total int) { report(top+int(float64(end-top)*float64(done)/float64(total)), rows) }
		m, err := Compute(ctx, k, dx.Slice(top, end, 0, dim), y, AllEntries, s)
		if err != nil {
			return err
		}
		for i := top; i < end; i += height {
			visit(i, m.Slice(i-top, min(i+height, end)-top, 0, cols).(*mat.Dense))
		}
	}
	return nil
}

// minStripRows returns the fewest rows that can be computed at a time without changing the result or the stored
// files: the height of a tile, or of a block that the BLAS multiplies.
func minStripRows(k *lowered.Kernel, stored bool) (int, error) {
	if stored {
		return tileSide(k)
	}
	if k.Cyclic != nil {
		k = k.Cyclic.Of
	}
	if wide, err := newWidePlan(k); wide == nil || !wide.blas {
		return 1, err
	}
	return blasSide, nil
}

// Dense checks that m is finite, and copies it if its rows are not slices.
func Dense(name string, m mat.Matrix) (*mat.Dense, error) {
	d, ok := m.(*mat.Dense)
	if !ok {
		d = mat.DenseCopyOf(m)
	}
	return d, finite.Check("kernel: "+name, d)
}

func batchMatrix(ctx context.Context, k *lowered.Kernel, x, y *mat.Dense) (m *mat.Dense, err error) {
	defer parallel.Recover(&err, "kernel: Cross")
	if m, err = k.Cross(ctx, x, y); err != nil {
		return nil, err
	}
	if r, c := m.Dims(); r != x.RawMatrix().Rows || c != y.RawMatrix().Rows {
		return nil, fmt.Errorf("kernel: Cross returned a %d×%d matrix for %d and %d inputs", r, c, x.RawMatrix().Rows, y.RawMatrix().Rows)
	}
	if err := finite.Check("kernel: the result", m); err != nil {
		return nil, err
	}
	return m, nil
}

// diagonalOfBlocks returns the diagonal of a kernel that forms only whole matrices, from small square ones.
func diagonalOfBlocks(ctx context.Context, k *lowered.Kernel, x *mat.Dense, s Settings) (*mat.Dense, error) {
	blockRows := 32 // A finite network draws its weights again for each block.
	if k.Cyclic != nil {
		blockRows = 8 // One vector of columns costs no more than one column.
	}
	n, dim := x.Dims()
	diagonal := make([]float64, 0, n)
	for top := 0; top < n; top += blockRows {
		block := x.Slice(top, min(top+blockRows, n), 0, dim)
		m, err := Compute(ctx, k, block, block, AllEntries, s.within(top, top, s.Workers))
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for i := range m.RawMatrix().Rows {
			diagonal = append(diagonal, m.At(i, i))
		}
		s.Progress(len(diagonal), n)
	}
	return mat.NewDense(1, n, diagonal), nil
}
