package matrix

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/vector"
)

// blockSize chooses the size of a block for that many workers. It also returns the memory of one worker.
func (l layout) blockSize(rows, cols int, part Part, workers int) (band, height int, bytes float64) {
	const bandColumns, blocksPerWorker = 1024, 32
	bandValues := 384 << 10 // 3 MB
	if l.slowPack {
		bandValues = 24 << 20 // the rows are packed again for each band
	}
	width := l.lanes(cols)
	panels := max(1, min(bandValues/(l.panel*width), bandColumns/width, ceilDiv(cols, width)))
	// With few rows, narrow bands are what keeps every worker busy.
	workers = min(workers, rows*ceilDiv(cols, width))
	panels = min(panels, ceilDiv(rows*ceilDiv(cols, width), 2*workers))
	if part == DiagonalOnly {
		panels = 1
	}
	band = panels * width
	blocks := blocksPerWorker * workers
	if l.slowEval {
		blocks = 4*workers - 3 // Only the rows of one block can share an evaluation.
	}
	height = min(width, ceilDiv(rows*ceilDiv(cols, band), blocks))
	return band, height, 8 * (float64(band+3*width)*float64(l.panel) + float64(width)*float64(l.scratch))
}

// A planWorker fills blocks with a plan. For each row it copies that input into all the lanes of a panel, and
// evaluates this against each panel of the band.
type planWorker struct {
	*grid
	evaluator
	panel, width int

	left        int       // the first column of the band in columns
	columns     []float64 // a band's panels
	rowPanel    []float64 // a block's rows, one a lane
	spread, out []float64
	inputs      [][]float64

	// A row may need only some lanes of a panel, as on the diagonal of a Gram matrix. For a slow plan those
	// entries are deferred, and then gathered into full panels.
	deferred [][2]int // their rows and columns
	gathered []float64
}

func newPlanWorker(p plan, g *grid) *planWorker {
	l := p.layout()
	width := l.lanes(g.cols)
	worker := &planWorker{
		grid: g, evaluator: p.evaluator(width), panel: l.panel, width: width,
		left:     -1,
		columns:  make([]float64, g.band*l.panel),
		rowPanel: make([]float64, width*l.panel),
		spread:   make([]float64, width*l.panel),
		out:      make([]float64, width),
	}
	if l.slowEval && g.part != DiagonalOnly {
		worker.gathered = make([]float64, width*l.panel)
	}
	return worker
}

// packRows packs the rows of m from first up to end, as many as panel holds.
func (w *planWorker) packRows(panel []float64, m *mat.Dense, first, end int) error {
	w.inputs = w.inputs[:0]
	for i := first; i < min(first+w.width, end); i++ {
		w.inputs = append(w.inputs, m.RawRowView(i))
	}
	return w.Pack(panel, w.inputs)
}

// column returns the panel that starts at column j of the band.
func (w *planWorker) column(j int) []float64 {
	return w.columns[(j-w.left)*w.panel:][:w.width*w.panel]
}

// row returns the panel to set against the columns for row i of b.
func (w *planWorker) row(b block, i int) []float64 {
	if w.part == DiagonalOnly {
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

func (w *planWorker) fill(ctx context.Context, b block) error {
	if w.left != b.left {
		w.left = b.left
		for j := b.left; j < b.right; j += w.width {
			if err := w.packRows(w.column(j), w.y, j, b.right); err != nil {
				return err
			}
		}
	}
	if w.part != DiagonalOnly {
		if err := w.packRows(w.rowPanel, w.x, b.top, b.bottom); err != nil {
			return err
		}
	}
	for i := b.top; i < b.bottom; i++ {
		panel, dst, start := w.row(b, i), w.dst.RawRowView(i)[:b.right], b.start(i)
		for j := start - start%w.width; j < b.right; j += w.width {
			if w.gathered != nil && (j < start || j+w.width > b.right) {
				for column := max(j, start); column < min(j+w.width, b.right); column++ {
					w.deferred = append(w.deferred, [2]int{i, column})
				}
				continue
			}
			w.Eval(ctx, w.out, panel, w.column(j))
			if err := ctx.Err(); err != nil {
				return err
			}
			skip := max(0, start-j)
			copy(dst[j+skip:], w.out[skip:])
		}
	}
	return w.fillDeferred(ctx, b)
}

// fillDeferred computes the deferred entries of b, with a different pair of inputs in each lane.
func (w *planWorker) fillDeferred(ctx context.Context, b block) error {
	for entries := range slices.Chunk(w.deferred, w.width) {
		for lane := range w.width {
			entry := entries[min(lane, len(entries)-1)]
			row, column := w.rowPanel[entry[0]-b.top:], w.column(entry[1] - entry[1]%w.width)[entry[1]%w.width:]
			for at := 0; at < len(w.gathered); at += w.width {
				w.spread[at+lane], w.gathered[at+lane] = row[at], column[at]
			}
		}
		w.Eval(ctx, w.out, w.spread, w.gathered)
		if err := ctx.Err(); err != nil {
			return err
		}
		for lane, entry := range entries {
			w.dst.Set(entry[0], entry[1], w.out[lane])
		}
	}
	w.deferred = w.deferred[:0]
	return nil
}
