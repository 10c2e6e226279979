package matrix

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/internal/vector"
)

// A grid cuts a matrix into blocks, and shares them among workers.
//
// The columns are divided into bands. A worker packs a band's inputs once, and reuses them for
// every block that it takes from that band. So its memory does not depend on the number of inputs.
type grid struct {
	part         Part
	rows, cols   int
	top, left    int // the offset in a larger matrix, for messages
	band, height int // the columns and rows of a block
	workers      int
	callsBLAS    bool
	workerBytes  float64
	newWorker    func() worker

	x, y, dst *mat.Dense // set by compute
}

// A worker computes blocks on one goroutine.
type worker interface {
	fill(ctx context.Context, b block) error
}

// newGrid plans a matrix of a kernel.
func newGrid(k *lowered.Kernel, rows, cols int, part Part, workers int) (*grid, error) {
	if err := vector.Err(); err != nil {
		return nil, fmt.Errorf("kernel: %w", err)
	}
	if k.Cyclic != nil { // its workers are those of the kernel that it averages
		k = k.Cyclic.Of
	}
	g := &grid{part: part, rows: rows, cols: cols}
	switch wide, err := newWidePlan(k); {
	case err != nil:
		return nil, err
	case wide != nil:
		g.band, g.height, g.workerBytes = wide.blockSize(rows, cols, part)
		g.newWorker, g.callsBLAS = func() worker { return wide.newWorker(g) }, wide.blas
	default:
		p, err := newPlan(k)
		if err != nil {
			return nil, err
		}
		g.band, g.height, g.workerBytes = p.layout().blockSize(rows, cols, part, workers)
		g.newWorker = func() worker { return newPlanWorker(p, g) }
	}
	g.workers = min(workers, g.count())
	return g, nil
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// bytes returns the memory that the result and the workers take.
func (g *grid) bytes() float64 {
	return 8*float64(g.rows)*float64(g.cols) + float64(g.workers)*g.workerBytes
}

// A block is the rows in [top, bottom) and the columns in [left, right). Only its entries
// that lie in that part of the whole matrix are wanted.
type block struct {
	top, bottom, left, right int
	part                     Part
}

// start returns the first wanted column of row i.
func (b block) start(i int) int {
	if b.part == UpperTriangle {
		return max(b.left, i)
	}
	return b.left
}

// entries returns the number of wanted entries.
func (b block) entries() (n int) {
	for i := b.top; i < b.bottom; i++ {
		n += b.right - b.start(i)
	}
	return n
}

// whole returns the matrix as one block.
func (g *grid) whole() block { return block{0, g.rows, 0, g.cols, g.part} }

// count returns the number of blocks, including any below the diagonal.
func (g *grid) count() int { return ceilDiv(g.rows, g.height) * ceilDiv(g.cols, g.band) }

// block returns block number n, counting down one band after another, and whether it has wanted entries.
func (g *grid) block(n int) (b block, wanted bool) {
	perBand := ceilDiv(g.rows, g.height)
	top, left := n%perBand*g.height, n/perBand*g.band
	b = block{top, min(top+g.height, g.rows), left, min(left+g.band, g.cols), g.part}
	if g.part == UpperTriangle {
		b.bottom = min(b.bottom, b.right)
	}
	return b, b.top < b.bottom
}

// compute returns the matrix between the rows of x and those of y.
func (g *grid) compute(ctx context.Context, x, y *mat.Dense, progress func(done, total int)) (*mat.Dense, error) {
	if g.callsBLAS {
		defer linalg.LimitThreads(1)()
	}
	g.x, g.y, g.dst = x, y, mat.NewDense(g.rows, g.cols, nil)
	var (
		taken       atomic.Int64 // blocks
		mu          sync.Mutex
		done, total = 0, g.whole().entries()
	)
	group, ctx := errgroup.WithContext(ctx)
	for range g.workers {
		group.Go(func() error {
			w := g.newWorker()
			for n := taken.Add(1); n <= int64(g.count()); n = taken.Add(1) {
				b, wanted := g.block(int(n - 1))
				if !wanted {
					continue
				}
				if err := g.fillBlock(ctx, w, b); err != nil {
					return err
				}
				mu.Lock()
				done += b.entries()
				progress(done, total)
				mu.Unlock()
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return g.dst, nil
}

// fillBlock has a worker fill b, and checks that its entries are finite.
func (g *grid) fillBlock(ctx context.Context, w worker, b block) (err error) {
	defer parallel.Recover(&err, "kernel: Eval")
	if err := w.fill(ctx, b); err != nil {
		return err
	}
	for i := b.top; i < b.bottom; i++ {
		row, start := g.dst.RawRowView(i), b.start(i)
		if bad := finite.Index(row[start:b.right]); bad >= 0 {
			j := start + bad
			if g.part == DiagonalOnly {
				i = j
			}
			return fmt.Errorf("kernel: its value on rows %d and %d is %v; if the inputs are very large, rescale them", g.top+i+1, g.left+j+1, row[j])
		}
	}
	return nil
}
