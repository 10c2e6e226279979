package matrix

import (
	"context"
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/angle"
	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/vector"
)

// sumPlan is the vector plan of a local or convolutional kernel whose
// constituent depends on two patches through a sum over their pixels: a squared
// distance or a dot product.
//
// The pairs of patches at one offset from each other share their pairs of pixels.
// So for each offset it forms a plane of pixel terms once, and sums windows of it
// down and then across. A panel holds one unwrapped plane a channel and, for
// BiasNTK, the standard deviation of each patch.
type sumPlan struct {
	tiling
	planes int   // in a panel
	decay  decay // the constituent, unless ntk
	ntk    bool
}

// newPatchPlan returns the fastest plan for the constituent of k.
func newPatchPlan(k *lowered.Kernel) plan {
	p := &sumPlan{tiling: newTiling(k), planes: k.Channels}
	switch c := k.Constituent; {
	case c.Decay != nil && c.Decay.Distance != lowered.AllImages:
		if p.decay = decay(*c.Decay); p.decay.chordal() {
			p.planes *= 2
		}
	case c.ReLU != nil && c.ReLU.Bias:
		p.ntk = true
	default:
		return &scalarPlan{p.tiling, c.Eval}
	}
	return p
}

func (p *sumPlan) plane() int { return len(p.down.pixels) * len(p.across.pixels) }

// batch is the most window sums that are collected before the constituent is applied, unless one offset has more.
// On small inputs an offset has few sums, and a call for each would be slow.
const batch = 48

func (p *sumPlan) layout() layout {
	l := layout{panel: p.planes * p.plane(), plane: p.plane(), scratch: p.plane() + 4*max(batch, p.patches())}
	if p.ntk {
		l.panel += p.patches()
	}
	return l
}

type sumEvaluator struct {
	*sumPlan
	lanes  int
	pixels []float64 // the pixel terms of one offset
	sums   []float64 // a batch of their window sums
	// For BiasNTK only, with an entry for each of sums: the tangent kernel, the product of the two standard
	// deviations, and 1.
	t, products, ones []float64
}

func (p *sumPlan) evaluator(lanes int) evaluator {
	n := max(batch, p.patches()) * lanes
	e := &sumEvaluator{sumPlan: p, lanes: lanes, pixels: make([]float64, p.plane()*lanes), sums: make([]float64, n)}
	if p.ntk {
		e.t, e.products, e.ones = make([]float64, n), make([]float64, n), slices.Repeat([]float64{1}, n)
	}
	if p.direct() {
		return newDirectEvaluator(e)
	}
	return e
}

func (e *sumEvaluator) Pack(panel []float64, inputs [][]float64) error {
	step := e.plane() * e.lanes
	for l, x := range inputs {
		at := l
		for i := range e.down.pixels {
			for j := range e.across.pixels {
				for c, v := range e.pixel(x, i, j) {
					if !e.decay.chordal() {
						panel[c*step+at] = v
						continue
					}
					panel[2*c*step+at], panel[(2*c+1)*step+at] = onCircle(v)
				}
				at += e.lanes
			}
		}
	}
	if e.ntk {
		// The same arithmetic as in Eval, so identical patches have c = a = b.
		deviations := e.deviations(panel)[:e.patches()*e.lanes]
		e.windows(deviations, panel, panel, e.down.count, e.across.count)
		for i, variance := range deviations {
			deviations[i] = math.Sqrt(variance)
		}
	}
	return nil
}

func (e *sumEvaluator) deviations(panel []float64) []float64 {
	return panel[e.planes*e.plane()*e.lanes:]
}

func (e *sumEvaluator) Eval(ctx context.Context, dst, x, y []float64) {
	clear(dst)
	var down, across int // the largest offsets, in patches
	if e.allPairs {
		down, across = e.down.count-1, e.across.count-1
	}
	pitch, used := len(e.across.pixels)*e.lanes, 0
	corner := func(i, j int) int { return i*e.down.stride*pitch + j*e.across.stride*e.lanes }
	for di := -down; di <= down && ctx.Err() == nil; di++ {
		for dj := -across; dj <= across; dj++ {
			// Patch (xi+i, xj+j) of x meets patch (yi+i, yj+j) of y.
			xi, xj, yi, yj := max(0, -di), max(0, -dj), max(0, di), max(0, dj)
			rows, cols := e.down.count-xi-yi, e.across.count-xj-yj
			n := rows * cols * e.lanes
			if used+n > len(e.sums) {
				e.finish(dst, used)
				used = 0
			}
			e.windows(e.sums[used:], x[corner(xi, xj):], y[corner(yi, yj):], rows, cols)
			if e.ntk {
				width := e.across.count * e.lanes
				vector.Dot(vector.View{Data: e.products[used:], Pitch: cols * e.lanes},
					vector.View{Data: e.deviations(x)[xi*width+xj*e.lanes:], Pitch: width},
					vector.View{Data: e.deviations(y)[yi*width+yj*e.lanes:], Pitch: width},
					vector.Size{Rows: rows, Width: cols * e.lanes}, 1, 0)
				if di == 0 && dj == 0 {
					e.addAligned(dst, e.sums[used:used+n], e.products[used:], x, y, cols)
				}
			}
			used += n
		}
	}
	if used > 0 {
		e.finish(dst, used)
	}
	pairs := e.pairs()
	if e.ntk {
		pairs *= 2 // The ReLU of Eq. S14 has no factor √2.
	}
	for l := range dst {
		dst[l] /= pairs
	}
}

// windows writes the squared distances, or the dot products with their bias, of
// the rows×cols patches that start at x and y.
func (e *sumEvaluator) windows(dst, x, y []float64, rows, cols int) {
	term, bias := vector.SquaredDistance, 0.0
	if e.ntk {
		term, bias = vector.Dot, 1
	}
	lanes, pitch := e.lanes, len(e.across.pixels)*e.lanes
	width := e.across.span(cols) * lanes
	plane := vector.View{Data: e.pixels, Pitch: width}
	term(plane, vector.View{Data: x, Pitch: pitch}, vector.View{Data: y, Pitch: pitch},
		vector.Size{Rows: e.down.span(rows), Width: width}, e.planes, e.plane()*lanes)

	plane.Pitch *= e.down.stride
	if e.down.size > 1 {
		vector.WindowSum(plane, plane, vector.Size{Rows: rows, Width: width}, e.down.size, width, 1, 0)
	}
	if e.across.stride == 1 {
		vector.WindowSum(vector.View{Data: dst, Pitch: cols * lanes}, plane,
			vector.Size{Rows: rows, Width: cols * lanes}, e.across.size, lanes, 1, bias)
		return
	}
	for i := range rows {
		vector.WindowSum(vector.View{Data: dst[i*cols*lanes:], Pitch: lanes},
			vector.View{Data: e.pixels[i*plane.Pitch:], Pitch: e.across.stride * lanes},
			vector.Size{Rows: cols, Width: lanes}, e.across.size, lanes, 1, bias)
	}
}

// finish applies the constituent to the first n window sums, and adds them to dst.
func (e *sumEvaluator) finish(dst []float64, n int) {
	v := e.sums[:n]
	if e.ntk {
		vector.Activation{Function: vector.Rectifier, Kink: 1}.Apply(
			vector.Pairs{G: v, T: e.t, Old: v, X: e.products, Y: e.ones}, vector.Size{Rows: 1, Width: n})
		v = e.t[:n]
	} else {
		e.decay.apply(v)
	}
	accumulate(dst, v)
}

// addAligned adds to dst the BiasNTK of the lanes whose rows×cols pairs of patches, which
// start at x and y, are all nearly parallel or opposite. It clears those lanes of the
// window sums c and the products of deviations s, so that the vector code adds nothing.
func (e *sumEvaluator) addAligned(dst, c, s, x, y []float64, cols int) {
	for _, lane := range angle.AppendAligned(nil, c, s, e.lanes, true) {
		var u, v []float64
		for i := range len(c) / e.lanes {
			u, v = e.patch(u, x[lane:], i/cols, i%cols), e.patch(v, y[lane:], i/cols, i%cols)
			if !slices.Equal(u, v) { // the vector code is exact on equal patches
				dst[lane] += 2 * angle.ReLUTangent(u, v)
				c[i*e.lanes+lane], s[i*e.lanes+lane] = 0, 0
			}
		}
	}
}

// patch reads into dst the patch at that row and column of a panel's first lane, and appends a 1.
func (e *sumEvaluator) patch(dst, panel []float64, row, col int) []float64 {
	dst = dst[:0]
	for i := range e.down.size {
		for j := range e.across.size {
			at := (row*e.down.stride+i)*len(e.across.pixels) + col*e.across.stride + j
			for c := range e.planes {
				dst = append(dst, panel[(c*e.plane()+at)*e.lanes])
			}
		}
	}
	return append(dst, 1)
}
