package kernel

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/internal/vector"
)

// A grid cuts a matrix into blocks, and shares them among workers.
//
// The columns go in bands. A worker packs a band's inputs into panels once, and
// keeps them while it takes that band's blocks of rows. For each row it spreads
// one input over all the lanes of a panel, and meets the band's panels in turn.
// So its memory does not depend on the number of inputs.
type grid struct {
	plan plan
	layout
	part       part
	rows, cols int
	width      int // lanes in a panel
	band       int // columns in a block, a multiple of width
	height     int // rows in a block
	workers    int
}

func newGrid(p plan, rows, cols int, part part, workers int) *grid {
	const (
		bandColumns   = 1024
		blocksAWorker = 32
	)
	g := &grid{plan: p, layout: p.layout(), part: part, rows: rows, cols: cols}
	g.width = g.lanes(cols)
	bandValues := 384 << 10 // 3 MB
	if g.slowPack {
		bandValues = 24 << 20 // the rows are packed again for each band
	}
	panels := max(1, min(bandValues/(g.panel*g.width), bandColumns/g.width, ceilDiv(cols, g.width)))
	// With few rows, narrow bands are what keeps every worker busy.
	workers = min(workers, rows*ceilDiv(cols, g.width))
	panels = min(panels, ceilDiv(rows*ceilDiv(cols, g.width), 2*workers))
	if part == diagonalOnly {
		panels = 1
	}
	g.band, g.workers = panels*g.width, workers
	g.height = min(g.width, ceilDiv(rows*ceilDiv(cols, g.band), blocksAWorker*workers))
	return g
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// bytes returns the memory that the result and the workers take.
func (g *grid) bytes() float64 {
	worker := float64(g.band+2*g.width)*float64(g.panel) + float64(g.width)*float64(g.scratch)
	return 8 * (float64(g.rows)*float64(g.cols) + float64(g.workers)*worker)
}

// A block is the rows from top to bottom and the columns from left to right,
// each without its end.
type block struct{ top, bottom, left, right int }

// blocks yields the blocks that hold wanted entries, band by band.
func (g *grid) blocks(yield func(block) bool) {
	for left := 0; left < g.cols; left += g.band {
		right, rows := min(left+g.band, g.cols), g.rows
		if g.part == upperTriangle {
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
	if g.part == upperTriangle {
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
	if g.part == upperTriangle {
		total = g.rows * (g.rows + 1) / 2
	}
	dst := mat.NewDense(g.rows, g.cols, nil)
	group, ctx := errgroup.WithContext(ctx)
	queue := make(chan block, 1024) // Deep enough that workers seldom wait for this goroutine.
	var (
		mu   sync.Mutex
		done int
	)
	for range g.workers {
		group.Go(func() error {
			w := g.newWorker(dst, x, y)
			for b := range queue {
				if err := w.fill(ctx, b); err != nil {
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
	return dst, nil
}

// A worker is one goroutine's share of a grid.
type worker struct {
	*grid
	evaluator
	dst, x, y *mat.Dense

	left        int       // the first column of the band in columns
	columns     []float64 // a band's panels
	rowPanel    []float64 // a block's rows, one a lane
	spread, out []float64
	inputs      [][]float64
}

func (g *grid) newWorker(dst, x, y *mat.Dense) *worker {
	return &worker{
		grid: g, evaluator: g.plan.evaluator(g.width), dst: dst, x: x, y: y,
		left:     -1,
		columns:  make([]float64, g.band*g.panel),
		rowPanel: make([]float64, g.width*g.panel),
		spread:   make([]float64, g.width*g.panel),
		out:      make([]float64, g.width),
	}
}

// packRows packs the rows of m from first up to end, as many as panel holds.
func (w *worker) packRows(panel []float64, m *mat.Dense, first, end int) error {
	w.inputs = w.inputs[:0]
	for i := first; i < min(first+w.width, end); i++ {
		w.inputs = append(w.inputs, m.RawRowView(i))
	}
	return w.pack(panel, w.inputs)
}

// column returns the panel that starts at column j of the band.
func (w *worker) column(j int) []float64 {
	return w.columns[(j-w.left)*w.panel:][:w.width*w.panel]
}

// row returns the panel to set against the columns for row i of b.
func (w *worker) row(b block, i int) []float64 {
	if w.part == diagonalOnly {
		return w.column(b.left)
	}
	if w.width == 1 {
		return w.rowPanel
	}
	if own, ok := w.evaluator.(spreader); ok {
		own.Spread(w.spread, w.rowPanel, i-b.top)
	} else {
		vector.Spread(w.spread, w.rowPanel, w.width, i-b.top)
	}
	return w.spread
}

func (w *worker) fill(ctx context.Context, b block) (err error) {
	defer parallel.Recover(&err, "kernel: Eval")
	if w.left != b.left {
		w.left = b.left
		for j := b.left; j < b.right; j += w.width {
			if err := w.packRows(w.column(j), w.y, j, b.right); err != nil {
				return err
			}
		}
	}
	if w.part != diagonalOnly {
		if err := w.packRows(w.rowPanel, w.x, b.top, b.bottom); err != nil {
			return err
		}
	}
	for i := b.top; i < b.bottom; i++ {
		panel, dst, start := w.row(b, i), w.dst.RawRowView(i)[:b.right], w.start(b, i)
		for j := start - start%w.width; j < b.right; j += w.width {
			w.eval(ctx, w.out, panel, w.column(j))
			if err := ctx.Err(); err != nil {
				return err
			}
			skip := max(0, start-j)
			copy(dst[j+skip:], w.out[skip:])
		}
		if bad := finite.Index(dst[start:]); bad >= 0 {
			j := start + bad
			if w.part == diagonalOnly {
				i = j
			}
			return fmt.Errorf("kernel: its value on rows %d and %d is %v; if the inputs are very large, rescale them", i+1, j+1, dst[j])
		}
	}
	return nil
}
