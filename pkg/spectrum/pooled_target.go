package spectrum

import (
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/window"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// patternOnSpan returns a Gaussian target of frequency f for the student m, which has a
// pooled head. The target has equal power along each product of harmonics of f.
func (m *multiKernel) patternOnSpan(f multi.Index) target {
	holders := m.holders(f)
	if holders == nil {
		return target{outside: 1}
	}
	_, fixing := m.characters(holders)
	weight := math.Sqrt(float64(fixing) / float64(m.head.Order()) / sphere.Count(m.zeta, f.Degrees...))
	teacher := &spanTeacher{head: window.NewHead(m.head.Cycles, 0, 0).First(), functions: [][]tap{{{holders[0].id, weight}}}}
	return target{parts: []part{{Index: m.inWindow(0, holders[0].view), power: 1, onSpan: teacher}}}
}

// bySpan is [expansion.byFrequency] for a student m with a pooled head. It has one part for each
// span, and within it one function for the shifts of each product of basis functions.
func (p expansion) bySpan(m *multiKernel) target {
	t := target{outside: p.outside, unresolved: p.unresolved, beyond: p.beyond}
	firstWindow := window.NewHead(m.head.Cycles, 0, 0).First()
	partAt, functionAt := map[string]int{}, map[[2]string]int{}
	for f, members := range p.terms {
		holders := withLeastView(m.holders(f))
		if holders == nil {
			for _, coefficient := range members {
				t.outside += square(coefficient)
			}
			continue
		}
		span := holders[0].view.Key()
		if _, ok := partAt[span]; !ok {
			partAt[span] = len(t.parts)
			t.parts = append(t.parts, part{Index: m.inWindow(0, holders[0].view), onSpan: &spanTeacher{head: firstWindow, onePattern: true}})
		}
		own := &t.parts[partAt[span]]
		for labels, coefficient := range members {
			// Of f's holders, keep those with the least view of this product. They differ by the shifts that fix it.
			fixing := withLeastView(slices.DeleteFunc(m.holders(multi.New(f.Pixels, labels)), func(w holder) bool {
				return !slices.ContainsFunc(holders, func(h holder) bool { return h.id == w.id })
			}))
			weight := real(coefficient)
			if len(f.Pixels) > 0 {
				weight /= math.Sqrt(float64(m.head.Order() * len(fixing)))
			}
			key := [2]string{span, fixing[0].view.Key()}
			if _, ok := functionAt[key]; !ok {
				functionAt[key] = len(own.onSpan.functions)
				own.onSpan.functions = append(own.onSpan.functions, nil)
			}
			taps := &own.onSpan.functions[functionAt[key]]
			for _, w := range fixing {
				*taps = append(*taps, tap{w.id, weight})
			}
			own.power += square(coefficient)
		}
	}
	return t
}
