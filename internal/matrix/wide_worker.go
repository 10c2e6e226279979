package matrix

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/planes"
	"github.com/convspectra/convspectra/internal/vector"
)

// A wideWorker fills blocks with a widePlan.
type wideWorker struct {
	*widePlan
	*grid
	lanes int

	left          int // the first column that is packed
	rows, columns packed
	sums, total   []float64 // a block's, with rows of band values
	patch         []float64
	summer        vector.Summer

	network *planes.Machine
	spread  []float64
}

// packed holds some inputs of a block.
type packed struct {
	lanes, capacity, count int
	// patches has a matrix for each patch, with a row for each input. It is a view of the inputs if the patch is
	// the whole input, and otherwise is stored in copies.
	patches []*mat.Dense
	copies  []float64
	panels  []float64 // the patches again, interleaved for [vector.AllPairs]
	squares []float64 // the squared norms, unless the plan sums differences
	// networkPanels holds what a fully connected network precomputes from the squared norms.
	networkPanels []float64
}

func (p *widePlan) newWorker(g *grid) *wideWorker {
	band, height := g.band, g.height
	w := &wideWorker{widePlan: p, grid: g, lanes: p.panelLanes(), left: -1, sums: make([]float64, band*height)}
	if p.patches() > 1 {
		w.total = make([]float64, band*height)
	}
	w.rows, w.columns = w.newPacked(vector.RowLanes, height), w.newPacked(vector.ColumnLanes(), band)
	if p.fromProducts != nil {
		w.network, w.spread = p.fromProducts.NewMachine(w.lanes), make([]float64, p.fromProducts.Panel*w.lanes)
	}
	return w
}

func (w *wideWorker) newPacked(lanes, capacity int) packed {
	p := packed{lanes: lanes, capacity: capacity, patches: make([]*mat.Dense, w.patches()), squares: make([]float64, w.patches()*capacity)}
	if w.decay.chordal() || w.patches() > 1 || w.length != w.x.RawMatrix().Cols {
		p.copies = make([]float64, w.patches()*capacity*w.length)
	}
	if !w.blas {
		p.panels = make([]float64, w.patches()*capacity*w.length)
	}
	if w.fromProducts != nil {
		p.networkPanels = make([]float64, w.patches()*ceilDiv(capacity, w.lanes)*w.lanes*w.fromProducts.Panel)
	}
	return p
}

// panel returns the values of a patch, in the panel that starts with input i.
func (w *wideWorker) panel(p *packed, patch, i int) []float64 {
	return p.panels[(patch*p.capacity+i)*w.length:][:p.lanes*w.length]
}

// networkPanel returns the network's panel that holds input i, for one patch.
func (w *wideWorker) networkPanel(p *packed, patch, i int) []float64 {
	return p.networkPanels[(patch*ceilDiv(p.capacity, w.lanes)+i/w.lanes)*len(w.spread):][:len(w.spread)]
}

// pack fills p with the rows of m from first up to end.
func (w *wideWorker) pack(p *packed, m *mat.Dense, first, end int) error {
	p.count = end - first
	inputs := m.Slice(first, end, 0, m.RawMatrix().Cols).(*mat.Dense)
	for patch := range p.patches {
		if p.patches[patch] = inputs; p.copies != nil {
			p.patches[patch] = w.cutPatch(p.copies[patch*p.capacity*w.length:][:0], inputs, patch)
		}
		if !w.blas {
			w.interleave(p, patch)
		}
		if w.differences() {
			continue
		}
		squares := p.squares[patch*p.capacity:][:p.count]
		for i := range squares {
			v := p.patches[patch].RawRowView(i)
			squares[i] = w.summer.OnePair(v, v, false)
		}
		for i := 0; i < p.count && w.network != nil; i += w.lanes {
			if err := w.network.PackSquares(w.networkPanel(p, patch, i), squares[i:min(i+w.lanes, p.count)]); err != nil {
				return err
			}
		}
	}
	return nil
}

// cutPatch returns a matrix, stored in dst, with one patch of each input. For a chordal kernel it holds the points
// on the circles.
func (w *wideWorker) cutPatch(dst []float64, inputs *mat.Dense, patch int) *mat.Dense {
	for i := range inputs.RawMatrix().Rows {
		if !w.decay.chordal() {
			dst = w.appendPatch(dst, inputs.RawRowView(i), patch)
			continue
		}
		w.patch = w.appendPatch(w.patch[:0], inputs.RawRowView(i), patch)
		for _, v := range w.patch {
			sin, cos := onCircle(v)
			dst = append(dst, sin, cos)
		}
	}
	return mat.NewDense(len(dst)/w.length, w.length, dst)
}

// interleave fills a patch's panels, four inputs at a time.
func (w *wideWorker) interleave(p *packed, patch int) {
	for i := 0; i < p.count; i += 4 {
		var v [4][]float64
		for l := range v {
			v[l] = p.patches[patch].RawRowView(min(i+l, p.count-1))[:w.length]
		}
		panel := w.panel(p, patch, i-i%p.lanes)[i%p.lanes:]
		for c, v0 := range v[0] {
			to := (*[4]float64)(panel[c*p.lanes:])
			to[0], to[1], to[2], to[3] = v0, v[1][c], v[2][c], v[3][c]
		}
	}
}

func (w *wideWorker) fill(ctx context.Context, b block) error {
	if w.left != b.left {
		if err := w.pack(&w.columns, w.y, b.left, b.right); err != nil {
			return err
		}
		w.left = b.left
	}
	if w.part == DiagonalOnly {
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
		row, start, end := i, b.start(i), b.right
		if w.part == DiagonalOnly {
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
