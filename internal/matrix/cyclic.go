package matrix

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/lowered"
)

// cyclicMatrix is [Compute] for a mean over shifts. It stacks all the shifts of a few rows of x, and computes one
// matrix of the inner kernel between those and a band of y.
func cyclicMatrix(ctx context.Context, c *lowered.Cyclic, x, y *mat.Dense, part Part, s Settings) (*mat.Dense, error) {
	const stacked, band = 512, 1024
	g := grid{part: part, rows: x.RawMatrix().Rows, cols: y.RawMatrix().Rows, band: band, height: max(1, stacked/c.Shifts())}
	dst, done, total := mat.NewDense(g.rows, g.cols, nil), 0, g.whole().entries()
	for n := range g.count() {
		b, wanted := g.block(n)
		if !wanted {
			continue
		}
		m, err := cyclicBlock(ctx, c, x, y, b, s.Workers)
		if err != nil {
			return nil, fmt.Errorf("%w (among the shifts of rows %d to %d, against rows %d to %d)", err, s.Top+b.top+1, s.Top+b.bottom, s.Left+b.left+1, s.Left+b.right)
		}
		for i := b.top; i < b.bottom; i++ {
			done += copy(dst.RawRowView(i)[b.start(i):], m.RawRowView(i - b.top)[b.start(i)-b.left:])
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
		m, err := Compute(ctx, c.Of, left, right, AllEntries, Settings{}.within(0, 0, workers))
		if err != nil {
			return nil, err
		}
		for i := range left.RawMatrix().Rows {
			floats.AddScaled(sum.RawRowView(i/shifts), 1/float64(c.Terms()), m.RawRowView(i))
		}
	}
	return sum, nil
}
