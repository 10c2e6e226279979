package planes

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/internal/hermite"
	"github.com/convspectra/convspectra/internal/vector"
)

// For an activation with no closed form, a panel holds a plane of 1/√a, a plane of the
// means, the largest numbers of even and of odd terms, and then each pixel's terms.

// seriesDegree is where the series stop.
const seriesDegree = 512

func (s *step) means() int           { return s.at + s.pixels }
func (s *step) count(parity int) int { return s.at + 2*s.pixels + parity }

func (s *step) terms(pixel, parity int) int {
	room := s.table.Room
	return s.count(2) + pixel*(room[0]+room[1]) + parity*room[0]
}

// longest returns the most terms of a parity that any pixel of a panel has.
func (m *Machine) longest(s *step, panel []float64, parity int) int {
	return int(floats.Max(panel[s.count(parity)*m.lanes:][:m.lanes]))
}

// usedTerms visits the parts of a panel that hold terms. Most of their room is zeros.
func (m *Machine) usedTerms(s *step, panel []float64, visit func(from, to int)) {
	for parity := range 2 {
		n := m.longest(s, panel, parity)
		for pixel := range s.pixels {
			visit(s.terms(pixel, parity)*m.lanes, (s.terms(pixel, parity)+n)*m.lanes)
		}
	}
}

// Spread puts one lane of the panel src into all the lanes of dst, for use in Eval.
func (m *Machine) Spread(dst, src []float64, lane int) {
	spread := func(from, to int) { vector.Spread(dst[from:to], src[from:to], m.lanes, lane) }
	from := 0
	for _, s := range m.expanded {
		spread(from, s.count(2)*m.lanes)
		m.usedTerms(s, dst, spread)
		from = s.terms(s.pixels, 0) * m.lanes
	}
	spread(from, len(dst))
}

// recordSeries expands the activation at the variances v, which it replaces.
func (m *Machine) recordSeries(s *step, v []float64) error {
	counts := m.x[s.count(0)*m.lanes : s.count(2)*m.lanes]
	m.usedTerms(s, m.x, func(from, to int) { clear(m.x[from:to]) })
	clear(counts)
	for i, a := range v {
		if err := s.table.At(&m.series, a); err != nil {
			return err
		}
		if v[i], m.x[s.means()*m.lanes+i] = 0, m.series.Mean; a > 0 {
			v[i] = 1 / math.Sqrt(a)
		}
		lane := i % m.lanes
		for parity, terms := range m.series.Terms {
			counts[parity*m.lanes+lane] = max(counts[parity*m.lanes+lane], float64(len(terms)))
			first := s.terms(i/m.lanes, parity)
			for n, e := range terms {
				m.x[(first+n)*m.lanes+lane] = e
			}
		}
	}
	return nil
}

// sumSeries applies the activation by Mehler's formula. A lane with fewer terms than
// another has zeros for the rest, which change no bit.
func (m *Machine) sumSeries(s *step, g, t []float64) {
	n := len(g)
	rho, square := m.work[0][:n], m.work[1][:n]
	m.multiply(rho, s.at, 1)
	for i, c := range g {
		r := c * rho[i]
		if math.Abs(r) > 1 {
			r = math.Copysign(1, r)
		}
		rho[i], square[i] = r, r*r
	}
	for parity := range 2 {
		value, slope := m.work[2+2*parity], m.work[3+2*parity]
		terms := min(m.longest(s, m.x, parity), m.longest(s, m.y, parity))
		m.stretches(func(at, x, y, pairs int) {
			// A call takes a stretch of single vectors, or the vectors of one pair.
			calls, width, pitch := 1, pairs*m.lanes, (s.terms(1, 0)-s.terms(0, 0))*m.lanes
			if m.lanes > vector.Lanes {
				calls, width, pitch = pairs, m.lanes, vector.Lanes
			}
			for i := range calls {
				from := (at + i) * m.lanes
				vector.PairedSeries(value[from:][:width], slope[from:][:width], square[from:][:width],
					vector.Lines{Data: m.x[s.terms(x+i, parity)*m.lanes:], Pitch: pitch, Step: m.lanes},
					vector.Lines{Data: m.y[s.terms(y+i, parity)*m.lanes:]}, terms)
			}
		})
	}
	means := square
	m.multiply(means, s.means(), 1)
	even, evenSlope, odd, oddSlope := m.work[2][:n], m.work[3][:n], m.work[4][:n], m.work[5][:n]
	for i, c := range g {
		p, slopes := hermite.Combine(rho[i], even[i], evenSlope[i], odd[i], oddSlope[i])
		if g[i] = means[i] + c*p; t != nil {
			t[i] = slopes*t[i] + g[i]
		}
	}
}
