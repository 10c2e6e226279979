package planes

import (
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/angle"
	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/window"
)

// The vector code takes an angle θ from a cosine, and so errs in κ0 by 1e-16/θ. That
// matters where two inputs are nearly parallel or opposite as a whole, since their
// difference then decides the rank of a Gram matrix. Such pairs are rare, and the
// code here computes them again, one lane at a time, from differences.

// An alignmentTest names the rectifiers of a segment at which such inputs are looked for. Opposite inputs can be
// detected only at the first, and only the last depends on a whole receptive field.
type alignmentTest struct {
	first, last *step
	// hasBias says that a bias is added, so that inputs which are parallel at the first rectifier may not be at
	// the last.
	hasBias bool
}

// newAlignmentTest returns the zero value, which tests nothing, if the segment reads a pooling or has an
// activation other than a rectifier: angles cannot be propagated through those. A covariance needs no test either,
// since κ1 has a finite slope.
func (p *Program) newAlignmentTest(seg *segment) (w alignmentTest) {
	if !p.tangent {
		return alignmentTest{}
	}
	signs := false // the first rectifier gets scalars, which are exactly parallel or opposite
	for _, st := range seg.stages {
		node := &p.graph.Nodes[st.node]
		if node.Pooled() {
			return alignmentTest{}
		}
		w.hasBias = w.hasBias || node.Bias > 0
		for i := range p.steps[st.node] {
			switch s := &p.steps[st.node][i]; {
			case s.method > rectify:
				return alignmentTest{}
			case s.method != rectify:
				w.hasBias = w.hasBias || s.Bias > 0
			case w.first == nil:
				w.first, w.last, signs = s, s, st.node == 0 && p.graph.Channels == 1 && !w.hasBias
			default:
				w.last = s
			}
		}
	}
	if p.graph.Nodes[0].Pixels() == 1 && !w.hasBias {
		w.last = w.first // a layer hardly shrinks a small angle
	}
	if signs {
		if w.first == w.last {
			return alignmentTest{}
		}
		w.first = nil
	}
	return w
}

func (w alignmentTest) appliesAt(s *step) bool { return s == w.first || s == w.last }

// findAligned records the lanes that must be computed again, given the covariances g at a rectifier where w
// applies.
func (m *Machine) findAligned(w alignmentTest, s *step, g []float64) {
	products := m.work[0][:len(g)]
	m.multiply(products, s.at, 1)
	m.aligned.lanes = angle.AppendAligned(m.aligned.lanes, g, products, m.lanes, s == w.last || w.hasBias)
}

// A pair is a node's state for one pixel of each input: their angle, their variances a and b, and the tangent t. A
// pixel in the padding has the variance 0.
type pair struct {
	angle.Angle
	a, b, t float64
	round   int // the value of aligned.round when it was computed; an older pair is stale
}

func (p *pair) cov() float64 { return math.Sqrt(p.a) * math.Sqrt(p.b) * p.Cos() }

// aligned is the state of computing one lane again.
type aligned struct {
	lanes       []int
	lane, round int
	seg         *segment
	rows, cols  *group
	known       [][]pair // by stage: the pairs of the plane, then the pixels of x alone, and of y
	u, v        []float64
}

// recompute overwrites the noted lanes of the segment's last plane.
func (m *Machine) recompute(seg *segment, r, c *group, out *plane) {
	a := &m.aligned
	if len(a.lanes) == 0 || m.products != nil {
		return
	}
	a.seg, a.rows, a.cols = seg, r, c
	for len(a.known) < len(seg.stages) {
		a.known = append(a.known, make([]pair, m.Plane+2*m.graph.Nodes[0].Pixels()))
	}
	slices.Sort(a.lanes)
	for _, a.lane = range slices.Compact(a.lanes) {
		if r.diagonal && c.diagonal && m.sameInput(a.lane) {
			continue
		}
		a.round++
		m.forEachRun(func(at, x, y, n int) {
			for i := range n {
				p := m.pairAt(len(seg.stages)-1, x+i, y+i)
				out.g[(at+i)*m.lanes+a.lane], out.t[(at+i)*m.lanes+a.lane] = p.cov(), p.t
			}
		})
	}
}

// sameInput reports whether the two panels hold the same input in a lane. The vector code is exact on those.
func (m *Machine) sameInput(lane int) bool {
	for i := lane; i < m.graph.Nodes[0].Pixels()*m.graph.Channels*m.lanes; i += m.lanes {
		if m.x[i] != m.y[i] {
			return false
		}
	}
	return true
}

// pairAt returns pixel x of one input with pixel y of the other, after a stage. One may be outside.
func (m *Machine) pairAt(k, x, y int) *pair {
	a := &m.aligned
	st, rows, cols := &a.seg.stages[k], &a.rows.lists[k], &a.cols.lists[k]
	node, place := &m.graph.Nodes[st.node], m.Plane+x
	if x == window.Outside {
		place = m.Plane + node.Pixels() + y
	} else if n := node.Cols; y != window.Outside {
		place = rows.place(y/n-x/n, x/n)*cols.len + cols.place(y%n-x%n, x%n)
	}
	p := &a.known[k][place]
	if p.round == a.round {
		return p
	}
	switch {
	case st.node == 0:
		a.u, a.v = m.pixel(a.u[:0], m.x, x), m.pixel(a.v[:0], m.y, y)
		*p = pair{Angle: angle.Between(a.u, a.v)}
		for c, u := range a.u {
			p.a, p.b = p.a+u*u, p.b+a.v[c]*a.v[c]
		}
		p.t = p.cov()
	case node.Unshared && x != y && min(x, y) != window.Outside:
		*p = pair{Angle: angle.Right, a: m.mix(st, x, window.Outside).a, b: m.mix(st, window.Outside, y).b}
	default:
		*p = m.mix(st, x, y)
	}
	for i := range m.steps[st.node] {
		p.step(&m.steps[st.node][i], x, y)
	}
	p.round = a.round
	return p
}

func (m *Machine) pixel(dst, panel []float64, pixel int) []float64 {
	for c := range m.graph.Channels {
		if dst = append(dst, 0); pixel != window.Outside {
			dst[c] = panel[(c*m.graph.Nodes[0].Pixels()+pixel)*m.lanes+m.aligned.lane]
		}
	}
	return dst
}

// mix adds up a node's edges and its bias.
func (m *Machine) mix(st *stage, x, y int) pair {
	node := &m.graph.Nodes[st.node]
	var buffer [16]term
	terms := append(buffer[:0], term{constant(x, y), node.Bias})
	for e, source := range st.sources {
		edge := &node.Edges[e]
		for i := range edge.Size() {
			if p, q := tap(edge, x, i), tap(edge, y, i); max(p, q) != window.Outside {
				terms = append(terms, term{*m.pairAt(source, p, q), edge.Scale / float64(edge.Size())})
			}
		}
	}
	return add(terms...)
}

func tap(e *graph.Edge, pixel, i int) int {
	if pixel == window.Outside {
		return window.Outside
	}
	return e.Pixel(pixel, i)
}

// constant is a bias of variance 1 at two pixels.
func constant(x, y int) pair {
	p := pair{Angle: angle.Zero, a: float64(min(x+1, 1)), b: float64(min(y+1, 1))}
	p.t = p.a * p.b
	return p
}

// A term is a pair, times a factor on its variances.
type term struct {
	pair
	factor float64
}

// add returns the sum of uncorrelated terms.
func add(terms ...term) (sum pair) {
	for _, p := range terms {
		sum.a, sum.b, sum.t = sum.a+p.factor*p.a, sum.b+p.factor*p.b, sum.t+p.factor*p.t
	}
	if sum.a == 0 || sum.b == 0 {
		sum.Angle = angle.Right
		return sum
	}
	for _, p := range terms {
		sum.Join(p.Angle, math.Sqrt(p.factor*p.a/sum.a), math.Sqrt(p.factor*p.b/sum.b))
	}
	return sum
}

func (p *pair) step(s *step, x, y int) {
	switch s.method {
	case affine:
		*p = add(term{*p, s.Scale}, term{constant(x, y), s.Bias})
	case carry:
		p.t += s.Scale * p.cov()
	case normalise:
		a, b := p.a+s.Bias, p.b+s.Bias
		p.a, p.b, p.t = p.a/a, p.b/b, p.t/(math.Sqrt(a)*math.Sqrt(b))
	default:
		gain := s.F.Linear + s.F.Kink
		next, slope := p.Rectify(s.F.Kink / (2 * gain))
		p.Angle, p.a, p.b = next, gain*p.a, gain*p.b
		p.t = gain*slope*p.t + p.cov()
	}
}
