package spectrum

import (
	"context"
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/window"
)

// A source is a teacher on the span of a multi-index's shifts. It is the sum of the squares of some
// functions, each of which is a combination of shifts as it comes through each mean of a head.
type source struct {
	head      *window.Head
	functions [][]tap
	// onePattern says that each function is made of one product of harmonics. Otherwise it stands for each product in turn.
	onePattern bool
}

// A tap is a multiple of one shift.
type tap struct {
	shift  int
	weight float64
}

// power returns the teacher's power along all the eigenfunctions of w.
func (s source) power(w wave) (power float64) {
	byAlias := map[int]int{}
	for _, nu := range w.frequencies {
		if _, ok := byAlias[s.head.Alias(nu)]; !ok {
			byAlias[s.head.Alias(nu)] = len(byAlias)
		}
	}
	sums := make([]complex128, len(byAlias))
	for _, taps := range s.functions {
		clear(sums)
		for i, nu := range w.frequencies {
			for _, t := range taps {
				sums[byAlias[s.head.Alias(nu)]] += w.vector[i] * s.head.Response[nu] * s.head.Wave(nu, t.shift) * complex(t.weight, 0)
			}
		}
		for _, sum := range sums {
			power += square(sum)
		}
	}
	if s.onePattern {
		return power * float64(w.halves) / 2
	}
	return power * w.count()
}

// source returns m, read through the head h, on the shifts of f. The eigenvalue of f must have been found.
func (m *multiKernel) source(h *window.Head, f multi.Index) source {
	s := source{head: h}
	ids, weights := m.weights(h, m.holders(f))
	for i, id := range ids {
		s.functions = append(s.functions, []tap{{h.Difference(0, id), math.Sqrt(weights[i].value)}})
	}
	return s
}

// shifts returns the group that permutes m's windows, if there is one.
func (m *multiKernel) shifts() window.Shifts {
	g, _ := m.Shifts()
	return g
}

// ignores reports whether m's constituent and windows are unchanged by a shift in g of both inputs together.
func (m *multiKernel) ignores(g window.Shifts) bool {
	return m.shifts().Contains(g) || m.Symmetry >= lowered.Exchangeable && len(m.Field) == m.Rows.Side*m.Cols.Side
}

// fitsHeads reports whether the power of a teacher in the student m is known, as far as their pooled heads go.
func (m *multiKernel) fitsHeads(teacher *multiKernel) bool {
	if m.head == nil {
		return teacher.head == nil || !m.Pooled || m.shifts().Contains(teacher.shifts())
	}
	return teacher.head == nil && !teacher.Pooled || m.shifts().Contains(teacher.shifts()) && teacher.shifts().Contains(m.shifts())
}

// keptByHead returns the trace of m on the shifts of f, for each shift, in units of the trace head's eigenvalue.
func (m *multiKernel) keptByHead(f multi.Index) (kept float64) {
	holders := m.holders(f)
	if holders == nil {
		return 0
	}
	characters, fixing := m.characters(holders)
	for _, c := range characters {
		for _, nu := range c.frequencies {
			kept += c.count * m.head.Gain(nu) * float64(fixing) / float64(m.head.Order())
		}
	}
	return kept
}

// powerInPlace returns the power of m, which has a pooled head, along the products of harmonics of f itself.
// Its stride may favour some shifts of f over others. The eigenvalue of f must be known, and be positive.
func (m *multiKernel) powerInPlace(f multi.Index) (power float64) {
	characters, _ := m.characters(m.holders(f))
	s := m.source(m.head, f)
	for _, c := range characters {
		even := slices.Repeat([]complex128{complex(1/math.Sqrt(float64(len(c.frequencies))), 0)}, len(c.frequencies))
		power += s.power(wave{frequencies: c.frequencies, vector: even, patterns: c, halves: 2})
	}
	return power
}

// spans returns one shift of each multi-index up to the cutoff: that which the first window sees as the least view.
func (m *multiKernel) spans(ctx context.Context, cutoff int) (spans []multi.Index, _ error) {
	frequencies, _, err := m.enumerate(ctx, cutoff, true)
	listed := map[string]bool{}
	for _, f := range frequencies {
		if view := m.holders(f)[0].view; !listed[view.Key()] {
			spans, listed[view.Key()] = append(spans, m.inWindow(0, view)), true
		}
	}
	return spans, err
}

// sources returns the teacher m on each of a student's spans.
func (m *multiKernel) sources(ctx context.Context, student *multiKernel, spans []multi.Index) ([]source, error) {
	n, each := student.head.Order(), window.NewHead(student.head.Cycles, 0, 0)
	head, shifted := m.head, 1 // the shifts of a span at which the teacher is asked
	switch {
	case head != nil:
	case m.Pooled:
		head = each.Mean()
	case !m.ignores(student.shifts()):
		each, shifted = each.First(), n
	}
	if err := student.checkWaves(ctx, len(spans), max(shifted, min(m.Size(), m.Count()))); err != nil {
		return nil, err
	}
	var frequencies []multi.Index
	for _, f := range spans {
		view := student.holders(f)[0].view
		for g := range shifted {
			frequencies = append(frequencies, student.inWindow(g, view))
		}
	}
	eigenvalues, err := m.eigenvalues(ctx, frequencies)
	if err != nil {
		return nil, err
	}
	sources := make([]source, len(spans))
	for i, e := range eigenvalues {
		s := &sources[i/shifted]
		if err := checkResolved(frequencies[i], e); err != nil {
			return nil, err
		} else if head != nil {
			*s = m.source(head, frequencies[i])
		} else if s.head = each; e.value > 0 {
			s.functions = append(s.functions, []tap{{i % shifted, math.Sqrt(e.value / float64(shifted))}})
		}
	}
	return sources, nil
}

// wholeWaves is [wholeSpectrum] for a student with a pooled head.
func wholeWaves(ctx context.Context, teacher, student *multiKernel, cutoff int) (modes Modes, edge float64, err error) {
	spans, err := student.spans(ctx, cutoff)
	if err != nil {
		return Modes{}, 0, err
	}
	sources, err := teacher.sources(ctx, student, spans)
	if err != nil {
		return Modes{}, 0, err
	}
	power, err := teacher.trace(ctx, cutoff)
	if err != nil {
		return Modes{}, 0, err
	}
	return student.tallyWaves(ctx, spans, sources, power, cutoff)
}

// tallyWaves is [tally] for the student m with a pooled head, and a teacher of that power in all.
func (m *multiKernel) tallyWaves(ctx context.Context, spans []multi.Index, sources []source, power float64, cutoff int) (modes Modes, edge float64, err error) {
	eigenvalues, err := m.eigenvalues(ctx, spans)
	if err != nil {
		return Modes{}, 0, err
	}
	l := newLedger(cutoff)
	for i, f := range spans {
		if err := firstError(ctx.Err(), checkResolved(f, eigenvalues[i])); err != nil {
			return Modes{}, 0, err
		}
		if !(eigenvalues[i].value > 0) {
			continue
		}
		for _, group := range m.waves(f) {
			var count, along float64
			for _, w := range group {
				count, along = count+w.count(), along+sources[i].power(w)
			}
			l.add(f, group[0].estimate, count, along)
		}
	}
	return l.close(ctx, m, power)
}
