package kernel

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/planes"
	"github.com/convspectra/convspectra/internal/vector"
)

// A wideWorker fills blocks with a widePlan.
type wideWorker struct {
	*widePlan
	*work
	width int

	left          int // the first column that is packed
	rows, columns packed
	sums, total   []float64 // a block's, with rows of band values
	patch         []float64
	copies        [vector.Lanes][]float64

	network *planes.Machine
	spread  []float64
}

// packed holds some inputs, for each patch in panels of so many lanes.
type packed struct {
	lanes, room, count int
	values             []float64
	squares            []float64 // of the norms, where sums of products need them
	// ready holds the panels of a network, of the worker's width.
	ready []float64
}

func (p *widePlan) newWorker(w *work) *wideWorker {
	band, height := w.band, w.height
	ww := &wideWorker{widePlan: p, work: w, width: p.lanes(), left: -1, sums: make([]float64, band*height)}
	if p.patches() > 1 {
		ww.total = make([]float64, band*height)
	}
	ww.rows, ww.columns = ww.newPacked(vector.RowLanes, height), ww.newPacked(vector.ColumnLanes, band)
	if p.fromProducts != nil {
		ww.network, ww.spread = p.fromProducts.NewMachine(ww.width), make([]float64, p.fromProducts.Panel*ww.width)
	}
	return ww
}

func (w *wideWorker) newPacked(lanes, room int) packed {
	p := packed{lanes: lanes, room: room, values: make([]float64, w.patches()*room*w.length), squares: make([]float64, w.patches()*room)}
	if w.fromProducts != nil {
		p.ready = make([]float64, w.patches()*ceilDiv(room, w.width)*w.width*w.fromProducts.Panel)
	}
	return p
}

// panel returns the values of a patch, in the panel that starts with input i.
func (w *wideWorker) panel(p *packed, patch, i int) []float64 {
	return p.values[(patch*p.room+i)*w.length:][:p.lanes*w.length]
}

// prepared returns the network's panel of a patch that holds input i.
func (w *wideWorker) prepared(p *packed, patch, i int) []float64 {
	return p.ready[(patch*ceilDiv(p.room, w.width)+i/w.width)*len(w.spread):][:len(w.spread)]
}

// values returns a patch of x as it is summed, in x or in one of the worker's copies.
func (w *wideWorker) values(x []float64, patch, slot int) []float64 {
	own := &w.copies[slot]
	switch {
	case w.chordal:
		w.patch, *own = w.appendPatch(w.patch[:0], x, patch), (*own)[:0]
		for _, v := range w.patch {
			sin, cos := onCircle(v)
			*own = append(*own, sin, cos)
		}
	case w.patches() == 1 && w.length == len(x):
		return x
	default:
		*own = w.appendPatch((*own)[:0], x, patch)
	}
	return *own
}

// pack fills p with the rows of m from first up to end.
func (w *wideWorker) pack(p *packed, m *mat.Dense, first, end int) error {
	p.count = end - first
	for patch := range w.patches() {
		for i := 0; i < p.count; i += vector.Lanes {
			var v [vector.Lanes][]float64
			for l := range v {
				v[l] = w.values(m.RawRowView(min(first+i+l, end-1)), patch, l)[:w.length]
			}
			panel := w.panel(p, patch, i-i%p.lanes)[i%p.lanes:]
			for c, v0 := range v[0] {
				to := (*[vector.Lanes]float64)(panel[c*p.lanes:])
				to[0], to[1], to[2], to[3] = v0, v[1][c], v[2][c], v[3][c]
			}
		}
		if w.differences() {
			continue
		}
		squares := p.squares[patch*p.room:]
		for i := 0; i < p.count; i += p.lanes {
			panel := flat(w.panel(p, patch, i))
			vector.Dot(flat(squares[i:]), panel, panel, vector.Size{Rows: 1, Width: p.lanes}, w.length, p.lanes)
		}
		if w.network == nil {
			continue
		}
		for i := 0; i < p.count; i += w.width {
			if err := w.network.PackSquares(w.prepared(p, patch, i), squares[i:min(i+w.width, p.count)]); err != nil {
				return packError(err)
			}
		}
	}
	return nil
}

func (w *wideWorker) fill(ctx context.Context, b block) error {
	if w.left != b.left {
		if err := w.pack(&w.columns, w.y, b.left, b.right); err != nil {
			return err
		}
		w.left = b.left
	}
	if w.part == diagonalOnly {
		b.top, b.bottom = b.left, b.right
	}
	if err := w.pack(&w.rows, w.x, b.top, b.bottom); err != nil {
		return err
	}
	result := w.sums
	clear(w.total)
	for p := range w.patches() {
		for q := range w.patches() {
			if p != q && !w.allPairs {
				continue
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			w.sum(b, p, q)
			if w.apply(b, p, q); w.total != nil {
				result = w.total
				floats.Add(w.total[:w.rows.count*w.band], w.sums[:w.rows.count*w.band])
			}
		}
	}
	for i := b.top; i < b.bottom; i++ {
		row, start, end := i, w.start(b, i), b.right
		if w.part == diagonalOnly {
			row, start, end = 0, i, i+1
		}
		dst := w.dst.RawRowView(row)[start:end]
		if copy(dst, result[(i-b.top)*w.band+start-b.left:]); w.total != nil {
			for j := range dst {
				dst[j] /= w.pairs()
			}
		}
	}
	return nil
}

// sum forms the sums between patch p of the block's rows and patch q of its columns.
func (w *wideWorker) sum(b block, p, q int) {
	clear(w.sums[:ceilDiv(w.rows.count, vector.RowLanes)*vector.RowLanes*w.band])
	for c := 0; c < w.length; c += wideTerms {
		for j := 0; j < w.columns.count; j += vector.ColumnLanes {
			y := w.panel(&w.columns, q, j)[c*vector.ColumnLanes:]
			for i := 0; i < w.rows.count && w.start(b, b.top+i) < b.left+j+vector.ColumnLanes; i += vector.RowLanes {
				vector.AllPairs(vector.View{Data: w.sums[i*w.band+j:], Pitch: w.band},
					w.panel(&w.rows, p, i)[c*vector.RowLanes:], y, min(wideTerms, w.length-c), w.differences())
				if w.expand && c+wideTerms >= w.length {
					w.toDistances(p, q, i, j)
				}
			}
		}
	}
}

// toDistances turns the products between two panels into squared distances. Near points,
// for which that would lose more than six bits, have theirs summed from differences.
func (w *wideWorker) toDistances(p, q, i, j int) {
	const near, columns = 0x1p-6, vector.ColumnLanes
	var summed []float64
	ys := (*[columns]float64)(w.columns.squares[q*w.columns.room+j:])
	for r, x := range w.rows.squares[p*w.rows.room+i:][:vector.RowLanes] {
		row := (*[columns]float64)(w.sums[(i+r)*w.band+j:])
		for c, y := range ys {
			if row[c] = x + y - 2*row[c]; row[c] > near*(x+y) {
				continue
			}
			if summed == nil {
				summed = make([]float64, vector.RowLanes*columns)
				vector.AllPairs(vector.View{Data: summed, Pitch: columns}, w.panel(&w.rows, p, i), w.panel(&w.columns, q, j), w.length, true)
			}
			row[c] = summed[r*columns+c]
		}
	}
}

// apply turns those sums into the constituent's values.
func (w *wideWorker) apply(b block, p, q int) {
	for i := range w.rows.count {
		start := w.start(b, b.top+i) - b.left
		row := w.sums[i*w.band:][:ceilDiv(w.columns.count, w.width)*w.width]
		if w.network == nil {
			w.laplace.apply(row[start-start%w.width:])
			continue
		}
		w.network.Spread(w.spread, w.prepared(&w.rows, p, i), i%w.width)
		for j := start - start%w.width; j < len(row); j += w.width {
			for _, lane := range w.network.EvalProducts(row[j:j+w.width], w.spread, w.prepared(&w.columns, q, j)) {
				if at := j + lane; at >= start && at < w.columns.count {
					row[at] = w.careful(row[at], w.x.RawRowView(b.top+i), w.y.RawRowView(b.left+at), p, q)
				}
			}
		}
	}
}

// careful returns a network's kernel between two patches that are nearly parallel or opposite.
// The value from their product is exact if they are equal.
func (w *wideWorker) careful(value float64, x, y []float64, p, q int) float64 {
	if u, v := w.values(x, p, 0), w.values(y, q, 1); !slices.Equal(u, v) {
		return evalPair(w.fromPatches, u, v)
	}
	return value
}
