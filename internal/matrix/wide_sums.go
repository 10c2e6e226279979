package matrix

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/vector"
)

// sum forms the sums between patch p of the block's rows and patch q of its columns.
func (w *wideWorker) sum(b block, p, q int) {
	x, y := w.rows.patches[p], w.columns.patches[q]
	switch {
	case w.blas && w.part != AllEntries && b.top == b.left && p == q:
		clear(w.sums)
		var triangle mat.SymDense
		triangle.SetRawSymmetric(blas64.Symmetric{Uplo: blas.Upper, N: w.rows.count, Stride: w.band, Data: w.sums})
		linalg.RankK(&triangle, 1, x, 0)
	case w.blas:
		linalg.Mul(mat.NewDense(w.height, w.band, w.sums).Slice(0, w.rows.count, 0, w.columns.count).(*mat.Dense), 1, x, y.T(), 0)
	default:
		clear(w.sums[:ceilDiv(w.rows.count, vector.RowLanes)*vector.RowLanes*w.band])
		for c := 0; c < w.length; c += wideTerms {
			for j, lanes := 0, w.columns.lanes; j < w.columns.count; j += lanes {
				for i := 0; i < w.rows.count && b.start(b.top+i) < b.left+j+lanes; i += vector.RowLanes {
					vector.AllPairs(vector.View{Data: w.sums[i*w.band+j:], Pitch: w.band},
						w.panel(&w.rows, p, i)[c*vector.RowLanes:], w.panel(&w.columns, q, j)[c*lanes:], min(wideTerms, w.length-c), w.differences())
				}
			}
		}
	}
}

// apply turns the sums into the constituent's values.
func (w *wideWorker) apply(b block, p, q int) {
	for i := range w.rows.count {
		start := b.start(b.top+i) - b.left
		row := w.sums[i*w.band:][:ceilDiv(w.columns.count, w.lanes)*w.lanes]
		if w.network != nil {
			w.applyNetwork(row, start, i, p, q)
			continue
		}
		if w.expand {
			w.toDistances(row, start, i, p, q)
		}
		w.decay.apply(row[start-start%w.lanes:])
	}
}

// toDistances turns the products in row i, from the column start on, into squared distances. Near
// points, for which that would lose more than six bits, have theirs summed from differences.
func (w *wideWorker) toDistances(row []float64, start, i, p, q int) {
	const near = 0x1p-6
	x, ys := w.rows.squares[p*w.rows.capacity+i], w.columns.squares[q*w.columns.capacity:][:w.columns.count]
	for j := start; j < len(ys); j++ {
		both := x + ys[j]
		if row[j] = both - 2*row[j]; !(row[j] > near*both) {
			row[j] = w.summer.OnePair(w.rows.patches[p].RawRowView(i), w.columns.patches[q].RawRowView(j), true)
		}
	}
}

// applyNetwork turns the products in row i, from the column start on, into a network's kernel.
func (w *wideWorker) applyNetwork(row []float64, start, i, p, q int) {
	u, others := w.rows.patches[p].RawRowView(i), w.columns.patches[q]
	x, ys := w.rows.squares[p*w.rows.capacity+i], w.columns.squares[q*w.columns.capacity:][:w.columns.count]
	for j := start; j < len(ys); j++ {
		// The network is exact on equal patches only if their product equals their squared norm to the last bit.
		if ys[j] == x && math.Abs(row[j]-x) < 1e-9*x && slices.Equal(u, others.RawRowView(j)) {
			row[j] = x
		}
	}
	w.network.Spread(w.spread, w.networkPanel(&w.rows, p, i), i%w.lanes)
	for j := start - start%w.lanes; j < len(row); j += w.lanes {
		for _, lane := range w.network.EvalProducts(row[j:j+w.lanes], w.spread, w.networkPanel(&w.columns, q, j)) {
			// Other patches that are nearly parallel or opposite need more than their product.
			if at := j + lane; at >= start && at < len(ys) && !slices.Equal(u, others.RawRowView(at)) {
				row[at] = evalPair(w.fromPatches, u, others.RawRowView(at))
			}
		}
	}
}
