package planes

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/hermite"
	"github.com/convspectra/convspectra/internal/vector"
	"github.com/convspectra/convspectra/pkg/layer"
)

// A method is the way in which a step is computed. It decides what a panel holds for a
// pixel of variance a.
type method int

const (
	affine    method = iota // nothing
	carry                   // nothing
	normalise               // 1/√(a + ε)
	rectify                 // what its vector code prepares
	smooth                  // the same, for erf, gelu and sin
	closed                  // a
	expand                  // see series.go
)

// A step is one of the graph's, with its place in a panel.
type step struct {
	graph.Step
	method
	at, pixels int
	table      *hermite.Table
	activation vector.Activation // of rectify and smooth
}

func newStep(s graph.Step, at, pixels int) step {
	st := step{Step: s, at: at, pixels: pixels}
	_, known := s.F.Func.(layer.ClosedForm)
	function, inVectors := vectorFunction(s.F.Func)
	switch {
	case s.Op == graph.Affine:
		st.method = affine
	case s.Op == graph.Carry:
		st.method = carry
	case s.Op == graph.Norm:
		st.method = normalise
	case s.F.Rectifier:
		st.method, st.activation = rectify, vector.Activation{Function: vector.Rectifier, Linear: s.F.Linear, Kink: s.F.Kink}
	case inVectors:
		st.method, st.activation = smooth, vector.Activation{Function: function}
	case known:
		st.method = closed
	default:
		st.method, st.table = expand, hermite.For(s.F.Func, seriesDegree)
	}
	return st
}

func vectorFunction(f layer.Activation) (_ vector.Function, ok bool) {
	switch f.(type) {
	case layer.Erf:
		return vector.Erf, true
	case layer.GELU:
		return vector.GELU, true
	case layer.Sin:
		return vector.Sin, true
	}
	return 0, false
}

func (s *step) inVectors() bool { return s.method == rectify || s.method == smooth }

// size returns the number of the step's values in a panel.
func (s *step) size() int {
	switch s.method {
	case affine, carry:
		return 0
	case expand:
		return s.end() - s.at
	case smooth:
		return s.pixels * s.activation.PixelPlanes()
	default:
		return s.pixels
	}
}

// step applies s to the first n values of a plane.
func (m *Machine) step(s *step, p *plane, n int, tangent bool, w alignmentTest) {
	if m.recording && s.size() > 0 && m.err == nil {
		if err := m.record(s, p.g); err != nil {
			m.err = fmt.Errorf("kernel: %s %w", s.Layer, err)
		}
	}
	g, work := p.g[:n], m.work[0][:n]
	old := p.tangent()[:n]
	p.same = p.same && (!tangent || s.method == affine || s.method == normalise)
	var t []float64
	if !p.same {
		t = p.t[:n]
	}
	both := func(f func(v vector.View, size vector.Size)) {
		if f(vector.View{Data: g}, vector.Size{Rows: 1, Width: n}); t != nil {
			f(vector.View{Data: t}, vector.Size{Rows: 1, Width: n})
		}
	}
	switch s.method {
	case affine:
		both(func(v vector.View, size vector.Size) { vector.WindowSum(v, v, size, 1, 0, s.Scale, s.Bias) })
	case carry:
		floats.AddScaledTo(t, old[:len(t)], s.Scale, g[:len(t)])
	case normalise:
		m.multiply(work, s.at, 1)
		both(func(v vector.View, size vector.Size) { vector.Dot(v, v, vector.View{Data: work}, size, 1, 0) })
	case rectify, smooth:
		if w.appliesAt(s) {
			m.findAligned(w, s, g)
		}
		for _, i := range m.rows.spans {
			for _, j := range m.cols.spans {
				s.activation.Apply(m.pairs(s, i, j, g, t, old))
			}
		}
	case closed:
		m.expect(s, g, t, old)
	case expand:
		m.sumSeries(s, g, t, old)
	}
}

// pairs returns the part of the planes that two spans make, with what the panels hold for s.
func (m *Machine) pairs(s *step, i, j span, g, t, old []float64) (vector.Pairs, vector.Size) {
	width, pitch := m.cols.len*m.lanes, m.cols.side*m.lanes
	at, pixel := i.at*width+j.at*m.lanes, s.at*m.lanes+i.start*pitch+j.start*m.lanes
	if t != nil {
		t = t[at:]
	}
	return vector.Pairs{
		G: g[at:], T: t, Old: old[at:], Pitch: width,
		X: m.x[pixel:], Y: m.y[pixel+i.offset*pitch+j.offset*m.lanes:], PixelPitch: pitch, Step: s.pixels * m.lanes,
	}, vector.Size{Rows: i.len(), Width: j.len() * m.lanes}
}

// convolveAndActivate takes src through a node's 3×3 convolution and its first step, s, in one pass.
func (m *Machine) convolveAndActivate(dst *plane, src plane, node *graph.Node, s *step, w alignmentTest) {
	sums := vector.Boxes{G: src.g, Zeros: m.zeros, Scale: factor(&node.Edges[0]), Shift: node.Bias}
	g, t, old := m.work[1], []float64(nil), m.work[1]
	if m.tangent {
		if t = m.work[2]; !src.same {
			sums.T, old = src.t, t
		}
	}
	pairs, size := m.pairs(s, m.rows.spans[0], m.cols.spans[0], g, t, old)
	if s.activation.ApplyToBoxes(pairs, size, sums, m.work[0]) && w.appliesAt(s) {
		vector.Box(m.work[3], sums, size)
		m.findAligned(w, s, m.work[3][:size.Rows*size.Width])
	}
	// The source may be the plane that dst held.
	if dst.g, m.work[1], dst.same = g, dst.g, !m.tangent; m.tangent {
		dst.t, m.work[2] = t, dst.t
	}
}

// forEachRun calls visit for each run of n pairs whose pixels are consecutive in both inputs. The run starts at
// position at of the plane, and at the pixels x and y.
func (m *Machine) forEachRun(visit func(at, x, y, n int)) {
	for _, i := range m.rows.spans {
		for row := range i.len() {
			for _, j := range m.cols.spans {
				x := (i.start+row)*m.cols.side + j.start
				visit((i.at+row)*m.cols.len+j.at, x, x+i.offset*m.cols.side+j.offset, j.len())
			}
		}
	}
}

func (m *Machine) expect(s *step, g, t, old []float64) {
	f := s.F.Func.(layer.ClosedForm)
	m.forEachRun(func(at, x, y, n int) {
		a, b := m.x[(s.at+x)*m.lanes:], m.y[(s.at+y)*m.lanes:]
		for i := range n * m.lanes {
			k := at*m.lanes + i
			values, slopes := f.Expect(a[i], b[i], g[k])
			if t != nil {
				t[k] = slopes*old[k] + values
			}
			g[k] = values
		}
	})
}

// The variances that a user's network may have.
const (
	// A rectifier multiplies two variances, and the product must stay in range.
	minVariance, maxVariance = 1e-150, 1e150
	// Other activations depend on differences of order 1 between a variance and a covariance, which rounding would
	// lose.
	maxSmoothVariance = 1e8
)

// record writes into the panel what the step needs of the variances, which are in g.
func (m *Machine) record(s *step, g []float64) error {
	width, n := m.cols.side*m.lanes, s.pixels*m.lanes
	v, top, left := m.x[s.at*m.lanes:][:n], m.rows.place(0, 0), m.cols.place(0, 0)
	for row := range m.rows.side {
		copy(v[row*width:][:width], g[((top+row)*m.cols.len+left)*m.lanes:])
	}
	if s.Layer != "" {
		if err := m.checkVariances(s, v); err != nil {
			return err
		}
	}
	if s.method == expand {
		return m.recordSeries(s, v)
	}
	for i, a := range v {
		// Pooling may leave a variance of 0 a little below.
		if a = max(a, 0); s.method == normalise {
			a = 1 / math.Sqrt(a+s.Bias)
		}
		v[i] = a
	}
	if s.inVectors() {
		s.activation.Prepare(m.x[s.at*m.lanes:][:s.size()*m.lanes])
	}
	return nil
}

func (m *Machine) checkVariances(s *step, v []float64) error {
	limit := maxSmoothVariance
	if s.method == rectify || s.method == normalise {
		limit = maxVariance
	}
	for l := range m.lanes {
		var largest float64
		for i := l; i < len(v); i += m.lanes {
			largest = max(largest, v[i])
		}
		if !(largest <= limit) {
			return fmt.Errorf("gets a variance of %.2g, and its limit is %g; scale the inputs down, lower w, or use norm", largest, limit)
		}
		if s.method == rectify && largest > 0 && largest < minVariance {
			return fmt.Errorf("gets variances below %g; scale the inputs up, or raise w", minVariance)
		}
	}
	return nil
}
