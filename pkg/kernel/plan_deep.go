package kernel

import (
	"context"

	"github.com/convspectra/convspectra/internal/vector"
	"github.com/convspectra/convspectra/internal/window"
)

// deepPlan is the vector plan of every deep kernel. A signal is an image of one
// row, and a fully connected network sees one pixel.
//
// A convolution moves the pixels of both inputs together, so pairs of pixels at
// one offset never meet those at another. The plan takes one offset through all
// the layers, in a plane no larger than the image; only GAP needs more than the
// offset zero. A panel holds one plane a channel, then one of variances a layer.
type deepPlan struct {
	CGPK
	tangent bool
}

// halo returns how far the widest window reaches past the plane, down and
// across, in the two directions of an axis together.
func (p deepPlan) halo() (down, across int) {
	across = max(p.Filter, p.First) - 1
	if p.Shape.Height == 0 {
		return 0, across
	}
	return across, across
}

func (p deepPlan) layout() layout {
	s := p.Shape
	down, across := p.halo()
	return layout{
		panel:   (s.Channels + p.Depth) * s.pixels(),
		plane:   s.pixels(),
		scratch: 4 * (s.rows() + down) * (s.Width + across),
	}
}

type deepEvaluator struct {
	deepPlan
	lanes int
	// The covariance and the tangent kernel start at index margin. Zeros lie
	// before them, and there is room after them, for the rows of the halo.
	g, t   []float64
	margin int
	ab     []float64
	// strips holds the sums down the windows, with the halo's columns around each row.
	strips []float64
	// inexact lists the lanes that are to be computed again.
	inexact []int
}

func (p deepPlan) evaluator(lanes int) evaluator {
	s := p.Shape
	down, across := p.halo()
	n := (s.rows() + down) * s.Width * lanes
	return &deepEvaluator{
		deepPlan: p,
		lanes:    lanes,
		g:        make([]float64, n),
		t:        make([]float64, n),
		margin:   p.lead(down+1) * s.Width * lanes,
		ab:       make([]float64, s.pixels()*lanes),
		strips:   make([]float64, s.rows()*(s.Width+across)*lanes),
	}
}

func (p deepPlan) lead(q int) int { return window.NewAxis(q, q, 1, window.Padding(p.Pad)).Lead }

// A run is a stretch of an axis along which pixel x+i of one input meets pixel y+i
// of the other, for i < n. It lands at position at+i of the plane.
type run struct{ at, x, y, n int }

// An overlap is the pairing of an axis at one offset: n pairs, in one or two runs.
type overlap struct {
	n    int
	runs [2]run
}

// pair returns the pixels that meet at a position of the plane.
func (o overlap) pair(at int) (x, y int) {
	r := o.runs[0]
	if at >= r.n {
		r = o.runs[1]
	}
	return r.x + at - r.at, r.y + at - r.at
}

func (p deepPlan) overlap(length, offset int) overlap {
	if p.Pad == ZeroPad {
		// A pair with a pixel outside the image has no covariance, at any layer.
		x, y := max(0, -offset), max(0, offset)
		return overlap{length - x - y, [2]run{{0, x, y, length - x - y}}}
	}
	n := length - offset
	return overlap{length, [2]run{{0, 0, offset, n}, {n, n, 0, offset}}}
}

// offsets returns the first and last offset that the head reads along an axis.
func (p deepPlan) offsets(length int) (first, last int) {
	switch {
	case p.Head != GAP:
		return 0, 0
	case p.Pad == ZeroPad:
		return 1 - length, length - 1
	}
	return 0, length - 1
}

func (e *deepEvaluator) variances(panel []float64, layer int) []float64 {
	return panel[(e.Shape.Channels+layer)*e.Shape.pixels()*e.lanes:]
}

func (e *deepEvaluator) pack(panel []float64, inputs [][]float64) {
	s := e.Shape
	step := s.pixels() * e.lanes
	for l, x := range inputs {
		for p := range s.pixels() {
			for c, v := range x[p*s.Channels : (p+1)*s.Channels] {
				panel[c*step+p*e.lanes+l] = v
			}
		}
	}
	// A layer's activation keeps the variance. The windows here are those of
	// layers, so identical patches have c = a = b to the last bit.
	down, across := e.overlap(s.rows(), 0), e.overlap(s.Width, 0)
	clear(e.strips)
	e.multiply(e.g[e.margin:], panel, panel, down, across, s.Channels)
	for layer := range e.Depth {
		e.average(e.g, down.n, across.n, e.filter(layer))
		copy(e.variances(panel, layer), e.g[e.margin:e.margin+step])
	}
}

func (e *deepEvaluator) eval(ctx context.Context, dst, x, y []float64) {
	s := e.Shape
	if e.Head == EqNet {
		copy(dst, e.layers(x, y, e.overlap(s.rows(), 0), e.overlap(s.Width, 0)))
		return
	}
	clear(dst)
	top, bottom := e.offsets(s.rows())
	left, right := e.offsets(s.Width)
	for di := top; di <= bottom; di++ {
		for dj := left; dj <= right && ctx.Err() == nil; dj++ {
			down, across := e.overlap(s.rows(), di), e.overlap(s.Width, dj)
			v, width := e.layers(x, y, down, across), across.n*e.lanes
			vector.WindowSum(flat(v), flat(v), vector.Size{Rows: 1, Width: width}, down.n, width, 1, 0)
			accumulate(dst, v[:width])
		}
	}
	pairs := float64(s.pixels())
	if e.Head == GAP {
		pairs *= pairs
	}
	for l := range dst {
		dst[l] /= pairs
	}
}

// layers runs the recursion at one offset, and returns the last layer's plane.
func (e *deepEvaluator) layers(x, y []float64, down, across overlap) []float64 {
	n := down.n * across.n * e.lanes
	g, t := e.g[e.margin:e.margin+n], e.t[e.margin:e.margin+n]
	if e.Pad == ZeroPad {
		clear(e.strips[:down.n*e.stripPitch(across.n)])
	}
	e.multiply(g, x, y, down, across, e.Shape.Channels)
	for layer := range e.Depth {
		q := e.filter(layer)
		e.average(e.g, down.n, across.n, q)
		if layer == 0 {
			copy(t, g)
		} else if e.tangent {
			e.average(e.t, down.n, across.n, q)
		}
		e.multiply(e.ab, e.variances(x, layer), e.variances(y, layer), down, across, 1)
		if e.tangent {
			e.findInexact(g, layer)
		}
		vector.ArcCos(g, t, e.ab[:n])
	}
	if !e.tangent {
		return g // κ1, unlike κ0, is smooth enough to need no care
	}
	for _, lane := range e.inexact {
		if down.runs[0].x != down.runs[0].y || across.runs[0].x != across.runs[0].y || !e.sameInput(x, y, lane) {
			e.recompute(g, t, x, y, down, across, lane)
		}
	}
	return t
}

// findInexact lists the lanes whose inputs are nearly opposite or parallel, at all the
// pixels that the head reads. Only the first layer can see opposite inputs, and only
// the last sees all of a receptive field.
func (e *deepEvaluator) findInexact(g []float64, layer int) {
	if e.Head == EqNet {
		g = g[:e.lanes]
	}
	if layer == 0 {
		if e.inexact = e.inexact[:0]; e.First == 1 && e.Shape.Channels == 1 {
			return // single numbers are exactly parallel or opposite
		}
	}
	// A layer hardly shrinks a small angle, so with one pixel the first does for the last.
	last := e.Depth - 1
	if e.Shape.pixels() == 1 {
		last = 0
	}
	if layer == 0 || layer == last {
		e.inexact = appendAligned(e.inexact, g, e.ab, e.lanes, layer == last)
	}
}

// multiply fills dst with the products of paired pixels, summed over planes.
func (e *deepEvaluator) multiply(dst, x, y []float64, down, across overlap, planes int) {
	lanes := e.lanes
	width, pitch := across.n*lanes, e.Shape.Width*lanes
	for _, i := range &down.runs {
		for _, j := range &across.runs {
			if i.n == 0 || j.n == 0 {
				continue
			}
			vector.Dot(vector.View{Data: dst[i.at*width+j.at*lanes:], Pitch: width},
				vector.View{Data: x[i.x*pitch+j.x*lanes:], Pitch: pitch},
				vector.View{Data: y[i.y*pitch+j.y*lanes:], Pitch: pitch},
				vector.Size{Rows: i.n, Width: j.n * lanes}, planes, e.Shape.rows()*pitch)
		}
	}
}

func (e *deepEvaluator) stripPitch(cols int) int {
	_, across := e.halo()
	return (cols + across) * e.lanes
}

// average replaces the rows×cols plane in buf by its means over windows of size q.
// Under zero padding, the halo's columns in e.strips must be zero.
func (e *deepEvaluator) average(buf []float64, rows, cols, q int) {
	if q == 1 {
		return
	}
	tall := q
	if e.Shape.Height == 0 {
		tall = 1
	}
	lanes, width, pitch := e.lanes, cols*e.lanes, e.stripPitch(cols)
	size := vector.Size{Rows: rows, Width: width}
	own := e.lead(max(e.Filter, e.First)) * lanes // where a strip's own pixels start

	e.extend(buf[e.margin:], rows*width, (tall-1-e.lead(tall))*width)
	vector.WindowSum(vector.View{Data: e.strips[own:], Pitch: pitch},
		vector.View{Data: buf[e.margin-e.lead(tall)*width:], Pitch: width}, size, tall, width, 1, 0)
	if e.Pad == Circular {
		for i := range rows {
			e.extend(e.strips[i*pitch:], width, (q-1)*lanes)
		}
	}
	vector.WindowSum(vector.View{Data: buf[e.margin:], Pitch: width},
		vector.View{Data: e.strips[own-e.lead(q)*lanes:], Pitch: pitch}, size, q, lanes, 1/float64(tall*q), 0)
}

// extend continues the first n values of v by extra more, as the padding has it.
func (e *deepEvaluator) extend(v []float64, n, extra int) {
	if e.Pad == ZeroPad {
		clear(v[n : n+extra])
		return
	}
	for end := n + extra; n < end; {
		n += copy(v[n:end], v[:n])
	}
}
