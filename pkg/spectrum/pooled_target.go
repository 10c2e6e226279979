package spectrum

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/window"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// targetWaves returns the spectrum of m, which has a pooled head, up to a cutoff and with the power of t.
func (m *multiKernel) targetWaves(ctx context.Context, t target, cutoff int) (Modes, error) {
	spans, err := m.spans(ctx, cutoff)
	if err != nil {
		return Modes{}, err
	}
	bySpan, views := m.targetSources(t)
	var sources []source
	for _, f := range spans {
		key := m.holders(f)[0].view.Key()
		sources = append(sources, bySpan(key))
		delete(views, key)
	}
	power, listed := t.outside, len(spans)
	for _, p := range t.parts {
		power += p.power
	}
	// Beyond the list, only the spans with much of the power are worth their cost.
	for _, key := range slices.Sorted(maps.Keys(views)) {
		if v := views[key]; v.power >= strongShare*power {
			spans, sources = append(spans, m.inWindow(0, v.Index)), append(sources, bySpan(key))
		}
	}
	modes, _, err := m.tallyWaves(ctx, spans, sources, power, cutoff)
	if errors.Is(err, ErrTooCostly) {
		modes, _, err = m.tallyWaves(ctx, spans[:listed], sources, power, cutoff)
	}
	if err != nil {
		return Modes{}, err
	}
	return m.withUnresolved(ctx, modes, t, cutoff)
}

// targetSources sorts a target by the spans of m. It returns the source for the key of a span's least
// view, and those views with the target's power in their spans.
func (m *multiKernel) targetSources(t target) (bySpan func(key string) source, views map[string]part) {
	views = map[string]part{}
	functions, numbers := map[string][][]tap{}, map[[2]string]int{}
	n := float64(m.head.Order())
	// add takes a product of harmonics, which have these numbers on f's pixels.
	add := func(f multi.Index, labels []int, coefficient float64) {
		holders, labelled := m.holders(f), m.holders(multi.New(f.Pixels, labels))
		if holders == nil {
			return
		}
		// Among the windows with the least view of f, take those with the least view of the product. They differ by the shifts that fix it.
		labelled = slices.DeleteFunc(labelled, func(w holder) bool {
			return !slices.ContainsFunc(holders, func(h holder) bool { return h.id == w.id && compareIndices(h.view, holders[0].view) == 0 })
		})
		least := labelled[0].view
		labelled = slices.DeleteFunc(labelled, func(w holder) bool { return compareIndices(w.view, least) != 0 })
		key, scale := [2]string{holders[0].view.Key(), least.Key()}, 1/math.Sqrt(n*float64(len(labelled)))
		if len(f.Pixels) == 0 {
			scale = 1
		}
		if _, ok := numbers[key]; !ok {
			numbers[key], functions[key[0]] = len(functions[key[0]]), append(functions[key[0]], nil)
		}
		taps := &functions[key[0]][numbers[key]]
		for _, w := range labelled {
			*taps = append(*taps, tap{w.id, scale * coefficient})
		}
		views[key[0]] = part{holders[0].view, views[key[0]].power + coefficient*coefficient}
	}
	first := window.NewHead(m.head.Cycles, 0, 0).First()
	bySpan = func(key string) source { return source{first, functions[key], t.expansion != nil} }
	if t.expansion != nil {
		for f, members := range t.expansion.terms {
			for labels, coefficient := range members {
				add(f, labels, real(coefficient))
			}
		}
		return bySpan, views
	}
	for _, p := range t.parts { // a random pattern has equal power along each of its products
		if holders := m.holders(p.Index); holders != nil {
			_, fixing := m.characters(holders)
			least, weight := holders[0], math.Sqrt(p.power*float64(fixing)/n/sphere.Count(m.zeta, p.Degrees...))
			views[least.view.Key()], functions[least.view.Key()] = part{least.view, p.power}, [][]tap{{{least.id, weight}}}
		}
	}
	return bySpan, views
}
