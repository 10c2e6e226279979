package planes

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/internal/hermite"
	"github.com/convspectra/convspectra/internal/vector"
)

// For an activation with no closed form, a panel holds a plane of 1/√a, a plane of the
// means, the largest numbers of even and of odd terms, and then a plane for each term.

// seriesDegree is where the series stop.
const seriesDegree = 512

func (s *step) means() int           { return s.at + s.pixels }
func (s *step) count(parity int) int { return s.at + 2*s.pixels + parity }

// pitch is the distance between the planes of terms. It is odd, which spreads them over the cache's sets.
func (s *step) pitch() int { return s.pixels | 1 }

func (s *step) terms(parity int) int { return s.count(2) + parity*s.table.MaxTerms[0]*s.pitch() }
func (s *step) end() int             { return s.terms(1) + s.table.MaxTerms[1]*s.pitch() }

// longest returns the most terms of a parity that any pixel of a panel has.
func (m *Machine) longest(s *step, panel []float64, parity int) int {
	return int(floats.Max(panel[s.count(parity)*m.lanes:][:m.lanes]))
}

// usedTerms visits the ranges of a panel that hold terms. The rest of the space for terms is zeros.
func (m *Machine) usedTerms(s *step, panel []float64, visit func(from, to int)) {
	for parity := range 2 {
		visit(s.terms(parity)*m.lanes, (s.terms(parity)+m.longest(s, panel, parity)*s.pitch())*m.lanes)
	}
}

// Spread puts one lane of the panel src into all the lanes of dst, for use in Eval.
func (m *Machine) Spread(dst, src []float64, lane int) {
	spread := func(from, to int) { vector.Spread(dst[from:to], src[from:to], m.lanes, lane) }
	from := 0
	for _, s := range m.expanded {
		spread(from, s.count(2)*m.lanes)
		m.usedTerms(s, dst, spread)
		from = s.end() * m.lanes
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
			first, pitch := s.terms(parity)*m.lanes+i, s.pitch()*m.lanes
			for n, e := range terms {
				m.x[first+n*pitch] = e
			}
		}
	}
	return nil
}

// sumSeries applies the activation by Mehler's formula. A lane with fewer terms than
// another has zeros for the rest, which change no bit.
func (m *Machine) sumSeries(s *step, g, t, old []float64) {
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
		m.forEachRun(func(at, x, y, pairs int) {
			from, to := at*m.lanes, (at+pairs)*m.lanes
			if terms == 0 {
				x, y = 0, 0
			}
			vector.PairedSeries(value[from:to], slope[from:to], square[from:to],
				m.x[(s.terms(parity)+x)*m.lanes:], m.y[(s.terms(parity)+y)*m.lanes:], terms, s.pitch()*m.lanes)
		})
	}
	means := square
	m.multiply(means, s.means(), 1)
	even, evenSlope, odd, oddSlope := m.work[2][:n], m.work[3][:n], m.work[4][:n], m.work[5][:n]
	for i, c := range g {
		p, slopes := hermite.Combine(rho[i], even[i], evenSlope[i], odd[i], oddSlope[i])
		cov := means[i] + c*p
		if t != nil {
			t[i] = slopes*old[i] + cov
		}
		g[i] = cov
	}
}
