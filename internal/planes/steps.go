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
	rectify                 // √a
	arcSine                 // √(a + 1/2)
	closed                  // a
	expand                  // see series.go
)

// A step is one of the graph's, with its place in a panel.
type step struct {
	graph.Step
	method
	at, pixels int
	table      *hermite.Table
}

func newStep(s graph.Step, at, pixels int) step {
	st := step{Step: s, at: at, pixels: pixels}
	_, known := s.F.Func.(layer.ClosedForm)
	_, erf := s.F.Func.(layer.Erf)
	switch {
	case s.Op == graph.Affine:
		st.method = affine
	case s.Op == graph.Carry:
		st.method = carry
	case s.Op == graph.Norm:
		st.method = normalise
	case s.F.Rectifier:
		st.method = rectify
	case erf:
		st.method = arcSine
	case known:
		st.method = closed
	default:
		st.method, st.table = expand, hermite.For(s.F.Func, seriesDegree)
	}
	return st
}

// size returns the number of the step's values in a panel.
func (s *step) size() int {
	switch s.method {
	case affine, carry:
		return 0
	case expand:
		return s.end() - s.at
	default:
		return s.pixels
	}
}

// step applies s to the first n values of a plane.
func (m *Machine) step(s *step, p *plane, n int, tangent bool, w watch) {
	if m.recording && s.size() > 0 && m.err == nil {
		if err := m.record(s, p.g); err != nil {
			m.err = fmt.Errorf("%s %w", s.Layer, err)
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
	case rectify:
		m.multiply(work, s.at, 1)
		m.look(w, s, g, work)
		vector.ArcCos(g, t, old, work, s.F.Linear, s.F.Kink)
	case arcSine:
		m.multiply(work, s.at, 1)
		vector.ArcSin(g, t, old, work)
	case closed:
		m.expect(s, g, t, old)
	case expand:
		m.sumSeries(s, g, t, old)
	}
}

// stretches calls visit for each n pairs, from the place at in the plane, that are of
// consecutive pixels from x and from y.
func (m *Machine) stretches(visit func(at, x, y, n int)) {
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
	m.stretches(func(at, x, y, n int) {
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
	// A rectifier forms the product of two.
	leastVariance, mostVariance = 1e-150, 1e150
	// Any other activation turns on differences of the size of 1 between a variance and a covariance.
	mostCurvedVariance = 1e8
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
		switch a = max(a, 0); s.method {
		case normalise:
			v[i] = 1 / math.Sqrt(a+s.Bias)
		case rectify:
			v[i] = math.Sqrt(a)
		case arcSine:
			v[i] = math.Sqrt(a + 0.5)
		default:
			v[i] = a
		}
	}
	return nil
}

func (m *Machine) checkVariances(s *step, v []float64) error {
	limit := mostCurvedVariance
	if s.method == rectify || s.method == normalise {
		limit = mostVariance
	}
	for l := range m.lanes {
		var largest float64
		for i := l; i < len(v); i += m.lanes {
			largest = max(largest, v[i])
		}
		if !(largest <= limit) {
			return fmt.Errorf("gets a variance of %.2g, and its limit is %g; scale the inputs down, lower w, or use norm", largest, limit)
		}
		if s.method == rectify && largest > 0 && largest < leastVariance {
			return fmt.Errorf("gets variances below %g; scale the inputs up, or raise w", leastVariance)
		}
	}
	return nil
}
