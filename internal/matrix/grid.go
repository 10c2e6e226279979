package matrix

import (
	"context"
	"fmt"
	"sync"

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
// The columns go in bands. A worker packs a band's inputs once, and keeps them while it
// takes that band's blocks of rows. So its memory does not depend on the number of inputs.
type grid struct {
	part         Part
	rows, cols   int
	top, left    int // its place in a larger matrix, for messages
	band, height int // the columns and rows of a block
	workers      int
	blas         bool // the workers call the BLAS
	workerBytes  float64
	newWorker    func(*work) worker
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
		g.newWorker, g.blas = func(w *work) worker { return wide.newWorker(w) }, wide.blas
	default:
		p, err := newPlan(k)
		if err != nil {
			return nil, err
		}
		g.band, g.height, g.workerBytes = p.layout().blockSize(rows, cols, part, workers)
		g.newWorker = func(w *work) worker { return newPlanWorker(p, w) }
	}
	g.workers = min(workers, ceilDiv(rows, g.height)*ceilDiv(cols, g.band))
	return g, nil
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// bytes returns the memory that the result and the workers take.
func (g *grid) bytes() float64 {
	return 8*float64(g.rows)*float64(g.cols) + float64(g.workers)*g.workerBytes
}

// A block is the rows from top to bottom and the columns from left to right,
// each without its end.
type block struct{ top, bottom, left, right int }

// blocks yields the blocks that hold wanted entries, band by band.
func (g *grid) blocks(yield func(block) bool) {
	for left := 0; left < g.cols; left += g.band {
		right, rows := min(left+g.band, g.cols), g.rows
		if g.part == UpperTriangle {
			rows = right
		}
		for top := 0; top < rows; top += g.height {
			if !yield(block{top, min(top+g.height, rows), left, right}) {
				return
			}
		}
	}
}

// start returns the first wanted column of row i in b.
func (g *grid) start(b block, i int) int {
	if g.part == UpperTriangle {
		return max(b.left, i)
	}
	return b.left
}

// entries returns the number of wanted entries in b.
func (g *grid) entries(b block) (n int) {
	for i := b.top; i < b.bottom; i++ {
		n += b.right - g.start(b, i)
	}
	return n
}

// fill computes the matrix between the rows of x and those of y.
func (g *grid) fill(ctx context.Context, x, y *mat.Dense, progress func(done, total int)) (*mat.Dense, error) {
	total := g.rows * g.cols
	if g.part == UpperTriangle {
		total = g.rows * (g.rows + 1) / 2
	}
	if g.blas {
		defer linalg.LimitThreads(1)()
	}
	w := &work{g, mat.NewDense(g.rows, g.cols, nil), x, y}
	group, ctx := errgroup.WithContext(ctx)
	queue := make(chan block, 1024) // Deep enough that workers seldom wait for this goroutine.
	var (
		mu   sync.Mutex
		done int
	)
	for range g.workers {
		group.Go(func() error {
			own := g.newWorker(w)
			for b := range queue {
				if err := w.fillBlock(ctx, own, b); err != nil {
					return err
				}
				mu.Lock()
				done += g.entries(b)
				progress(done, total)
				mu.Unlock()
			}
			return nil
		})
	}
	group.Go(func() error {
		defer close(queue)
		for b := range g.blocks {
			select {
			case queue <- b:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return w.dst, nil
}

// work is a grid with its matrices.
type work struct {
	*grid
	dst, x, y *mat.Dense
}

// A worker is one goroutine's share of the work.
type worker interface {
	fill(ctx context.Context, b block) error
}

// fillBlock has a worker fill b, and checks its entries.
func (w *work) fillBlock(ctx context.Context, by worker, b block) (err error) {
	defer parallel.Recover(&err, "kernel: Eval")
	if err := by.fill(ctx, b); err != nil {
		return err
	}
	for i := b.top; i < b.bottom; i++ {
		row, start := w.dst.RawRowView(i), w.start(b, i)
		if bad := finite.Index(row[start:b.right]); bad >= 0 {
			j := start + bad
			if w.part == DiagonalOnly {
				i = j
			}
			return fmt.Errorf("kernel: its value on rows %d and %d is %v; if the inputs are very large, rescale them", w.top+i+1, w.left+j+1, row[j])
		}
	}
	return nil
}
