package matrix

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/lowered"
)

// cyclicMatrix is [Compute] for a mean over shifts. All the shifts of a few rows of x are
// stacked, so that they meet a band of y in one matrix of the kernel that is averaged.
func cyclicMatrix(ctx context.Context, c *lowered.Cyclic, x, y *mat.Dense, part Part, s Settings) (*mat.Dense, error) {
	const stacked, band = 512, 1024
	if c.Moved == 0 {
		return Compute(ctx, c.Of, x, y, part, s)
	}
	rows, cols := x.RawMatrix().Rows, y.RawMatrix().Rows
	g := grid{part: part, rows: rows, cols: cols, band: band, height: max(1, stacked/c.Shifts())}
	blocks, total := g.blocks, rows*cols
	switch part {
	case UpperTriangle:
		total = triangular(rows)
	case DiagonalOnly:
		const side = 8 // one vector of columns costs no more than one column
		rows, total, blocks = 1, cols, func(yield func(block) bool) {
			for i := 0; i < cols && yield(block{i, min(i+side, cols), i, min(i+side, cols)}); i += side {
			}
		}
	}
	dst, done := mat.NewDense(rows, cols, nil), 0
	for b := range blocks {
		m, err := cyclicBlock(ctx, c, x, y, b, s.Workers)
		if err != nil {
			return nil, fmt.Errorf("%w (among the shifts of rows %d to %d, against rows %d to %d)", err, s.Top+b.top+1, s.Top+b.bottom, s.Left+b.left+1, s.Left+b.right)
		}
		for i := b.top; i < b.bottom; i++ {
			if row := m.RawRowView(i - b.top); part == DiagonalOnly {
				dst.Set(0, i, row[i-b.left])
				done++
			} else {
				start := g.start(b, i)
				done += copy(dst.RawRowView(i)[start:], row[start-b.left:])
			}
		}
		s.Progress(done, total)
	}
	return dst, nil
}

// cyclicBlock returns all the entries of one block.
func cyclicBlock(ctx context.Context, c *lowered.Cyclic, x, y *mat.Dense, b block, workers int) (*mat.Dense, error) {
	shifts, dim := c.Shifts(), x.RawMatrix().Cols
	left, right := mat.NewDense((b.bottom-b.top)*shifts, dim, nil), mat.NewDense(b.right-b.left, dim, nil)
	for i := range left.RawMatrix().Rows {
		c.Apply(i%shifts, left.RawRowView(i), x.RawRowView(b.top+i/shifts))
	}
	sum := mat.NewDense(b.bottom-b.top, b.right-b.left, nil)
	for h := range c.Terms() / shifts {
		for j := range b.right - b.left {
			c.Apply(h, right.RawRowView(j), y.RawRowView(b.left+j))
		}
		m, err := Compute(ctx, c.Of, left, right, AllEntries, Settings{Workers: workers, Progress: func(int, int) {}})
		if err != nil {
			return nil, err
		}
		for i := range left.RawMatrix().Rows {
			floats.AddScaled(sum.RawRowView(i/shifts), 1/float64(c.Terms()), m.RawRowView(i))
		}
	}
	return sum, nil
}
