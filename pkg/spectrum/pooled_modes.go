package spectrum

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/window"
)

// A spanTeacher is a teacher's covariance on the span of a multi-index's shifts. It is the sum of f(x)·f(y)
// over some functions f, each a combination of shifts, and over the means that a head takes of each.
type spanTeacher struct {
	head      *window.Head
	functions [][]tap
	// onePattern says that each function is made of the shifts of one pattern, as for a fixed target.
	// Otherwise the teacher has that function for every pattern of the multi-index.
	onePattern bool
}

// A tap is one term of a combination of shifts.
type tap struct {
	shift  int
	weight float64
}

// power returns the teacher's power along all the eigenfunctions of w.
func (s spanTeacher) power(w wave) (power float64) {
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

// onSpan returns the teacher m, read through the head h, on the shifts of f. The eigenvalue of f must have been found.
func (m *multiKernel) onSpan(h *window.Head, f multi.Index) spanTeacher {
	s := spanTeacher{head: h}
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

// commutesWith reports whether m, before any pooling, is unchanged by a shift in g of both inputs
// together.
func (m *multiKernel) commutesWith(g window.Shifts) bool {
	return m.shifts().Contains(g) || m.ignoresPixelOrder()
}

// headsCompatible reports whether the shifts of the student m and of a teacher are close enough for the
// teacher's power to be computed, if either has a pooled head.
func (m *multiKernel) headsCompatible(teacher *multiKernel) bool {
	if m.head == nil {
		return teacher.head == nil || !m.Pooled || m.shifts().Contains(teacher.shifts())
	}
	return teacher.head == nil && !teacher.Pooled || m.shifts().Contains(teacher.shifts()) && teacher.shifts().Contains(m.shifts())
}

// headTraceRatio returns the sum of m's eigenvalues on the span of f, divided by the number of f's
// distinct shifts and by the trace head's eigenvalue. It is the pooled head's counterpart of a
// multiplicity.
func (m *multiKernel) headTraceRatio(f multi.Index) (ratio float64) {
	holders := m.holders(f)
	if holders == nil {
		return 0
	}
	characters, fixing := m.characters(holders)
	for _, c := range characters {
		for _, nu := range c.frequencies {
			ratio += c.count * m.head.Gain(nu) * float64(fixing) / float64(m.head.Order())
		}
	}
	return ratio
}

// powerAtIndex returns the power of m, which has a pooled head, along the products of harmonics of f itself.
// Its stride may favour some shifts of f over others. The eigenvalue of f must be known, and be positive.
func (m *multiKernel) powerAtIndex(f multi.Index) (power float64) {
	characters, _ := m.characters(m.holders(f))
	s := m.onSpan(m.head, f)
	for _, c := range characters {
		even := slices.Repeat([]complex128{complex(1/math.Sqrt(float64(len(c.frequencies))), 0)}, len(c.frequencies))
		power += s.power(wave{frequencies: c.frequencies, vector: even, patterns: c, halves: 2})
	}
	return power
}

// onSpans returns the teacher m on each of a student's spans.
func (m *multiKernel) onSpans(ctx context.Context, student *multiKernel, spans []multi.Index) ([]spanTeacher, error) {
	// A teacher that pools is read through its own head. One that does not is diagonal on the shifts
	// of a multi-index, and unless it ignores the student's shifts it has an eigenvalue for each.
	head, shifts := window.NewHead(student.head.Cycles, 0, 0), 1
	switch {
	case m.head != nil:
		head = m.head
	case m.Pooled:
		head = head.Mean()
	case !m.commutesWith(student.shifts()):
		head, shifts = head.First(), head.Order()
	}
	if err := student.checkWaves(ctx, len(spans), max(shifts, min(m.Size(), m.Count()))); err != nil {
		return nil, err
	}
	var frequencies []multi.Index
	for _, f := range spans {
		view := student.holders(f)[0].view
		for g := range shifts {
			frequencies = append(frequencies, student.inWindow(g, view))
		}
	}
	eigenvalues, err := m.eigenvalues(ctx, frequencies)
	if err != nil {
		return nil, err
	}
	teachers := slices.Repeat([]spanTeacher{{head: head}}, len(spans))
	for i, e := range eigenvalues {
		if err := checkEigenvalue(frequencies[i], e); err != nil {
			return nil, err
		}
		if t := &teachers[i/shifts]; m.head != nil || m.Pooled {
			*t = m.onSpan(head, frequencies[i])
		} else if e.value > 0 {
			t.functions = append(t.functions, []tap{{i % shifts, math.Sqrt(e.value / float64(shifts))}})
		}
	}
	return teachers, nil
}

// eachWaveSpace is [multiKernel.eachEigenspace] for a student m with a pooled head. It visits
// the eigenspaces in the span of each frequency's shifts, and each span once.
func (m *multiKernel) eachWaveSpace(ctx context.Context, teacher *multiKernel, frequencies []multi.Index, visit func(eigenspace)) error {
	var spans []multi.Index
	listed := map[string]bool{}
	for _, f := range frequencies {
		if view := m.holders(f)[0].view; !listed[view.Key()] {
			spans, listed[view.Key()] = append(spans, m.inWindow(0, view)), true
		}
	}
	teachers, err := teacher.onSpans(ctx, m, spans)
	if err != nil {
		return err
	}
	eigenvalues, err := m.eigenvalues(ctx, spans)
	if err != nil {
		return err
	}
	for i, f := range spans {
		if err := cmp.Or(ctx.Err(), checkEigenvalue(f, eigenvalues[i])); err != nil {
			return err
		}
		for _, s := range m.eigenspaces(f, eigenvalues[i], teachers[i]) {
			visit(s)
		}
	}
	return nil
}

// eigenspaces splits the span of f's shifts by the eigenvalues of m's pooled head, given that of the trace head.
func (m *multiKernel) eigenspaces(f multi.Index, traceHead estimate, teacher spanTeacher) (spaces []eigenspace) {
	if !(traceHead.value > 0) {
		return nil
	}
	for _, group := range m.waves(f) {
		s := eigenspace{index: f, estimate: group[0].estimate}
		for _, w := range group {
			s.count += w.count()
			s.power += teacher.power(w)
		}
		spaces = append(spaces, s)
	}
	return spaces
}
