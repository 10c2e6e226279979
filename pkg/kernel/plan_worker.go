package kernel

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/vector"
)

// blockSize chooses the blocks for so many workers, and returns the memory of one too.
func (l layout) blockSize(rows, cols int, part part, workers int) (band, height int, bytes float64) {
	const bandColumns, blocksAWorker = 1024, 32
	bandValues := 384 << 10 // 3 MB
	if l.slowPack {
		bandValues = 24 << 20 // the rows are packed again for each band
	}
	width := l.lanes(cols)
	panels := max(1, min(bandValues/(l.panel*width), bandColumns/width, ceilDiv(cols, width)))
	// With few rows, narrow bands are what keeps every worker busy.
	workers = min(workers, rows*ceilDiv(cols, width))
	panels = min(panels, ceilDiv(rows*ceilDiv(cols, width), 2*workers))
	if part == diagonalOnly {
		panels = 1
	}
	band = panels * width
	height = min(width, ceilDiv(rows*ceilDiv(cols, band), blocksAWorker*workers))
	return band, height, 8 * (float64(band+2*width)*float64(l.panel) + float64(width)*float64(l.scratch))
}

// A planWorker fills blocks with a plan. For each row it spreads one input over all the
// lanes of a panel, and meets the band's panels in turn.
type planWorker struct {
	*work
	evaluator
	panel, width int

	left        int       // the first column of the band in columns
	columns     []float64 // a band's panels
	rowPanel    []float64 // a block's rows, one a lane
	spread, out []float64
	inputs      [][]float64
}

func newPlanWorker(p plan, w *work) *planWorker {
	l := p.layout()
	width := l.lanes(w.cols)
	return &planWorker{
		work: w, evaluator: p.evaluator(width), panel: l.panel, width: width,
		left:     -1,
		columns:  make([]float64, w.band*l.panel),
		rowPanel: make([]float64, width*l.panel),
		spread:   make([]float64, width*l.panel),
		out:      make([]float64, width),
	}
}

// packRows packs the rows of m from first up to end, as many as panel holds.
func (w *planWorker) packRows(panel []float64, m *mat.Dense, first, end int) error {
	w.inputs = w.inputs[:0]
	for i := first; i < min(first+w.width, end); i++ {
		w.inputs = append(w.inputs, m.RawRowView(i))
	}
	return w.pack(panel, w.inputs)
}

// column returns the panel that starts at column j of the band.
func (w *planWorker) column(j int) []float64 {
	return w.columns[(j-w.left)*w.panel:][:w.width*w.panel]
}

// row returns the panel to set against the columns for row i of b.
func (w *planWorker) row(b block, i int) []float64 {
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

func (w *planWorker) fill(ctx context.Context, b block) error {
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
	}
	return nil
}
