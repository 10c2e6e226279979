package curve

import (
	"cmp"
	"context"
	"slices"

	"github.com/convspectra/convspectra/internal/jobs"
)

// maxProbe bounds the training and the test points of a [migration]'s probes.
const maxProbe = 1024

// A migration reads the version 1 trials of one stage.
//
// Version 1 has no warnings. And where release a472dc8 wrote it, a Gram matrix could be nearly
// singular, or an error could be lost in rounding, with no sign of that in the file. To find
// out both, the stage's first trial is run again as a probe, at one size, and is not stored.
type migration struct {
	measurement
	first  trial
	key    func(i int) jobs.Key // of the first trial of curve i
	probes map[[2]int]result    // by curve and size
}

// migrate returns a stored trial of curve i in the current form, or false if it must be computed again.
func (m *migration) migrate(ctx context.Context, number, i int, stored result) (_ result, ok bool, err error) {
	if suspect, err := m.mayHoldRounding(ctx, i, stored); suspect || err != nil {
		return stored, false, err
	}
	if number == m.first.number && !m.signed {
		probe, err := m.probe(ctx, i, m.first.largest())
		stored.Warnings = probe.Warnings
		return stored, true, err
	}
	return stored, true, nil
}

// mayHoldRounding reports whether a stored trial of curve i may hold rounding in place of a measurement.
func (m *migration) mayHoldRounding(ctx context.Context, i int, stored result) (bool, error) {
	d := m.key(i).Definition
	switch {
	case d["noise"]+d["time"]+d["ridges"]+d["mode"] != "": // a472dc8 had none of these
		return false, nil
	case stored.Singular:
		return true, nil
	}
	// Half as many points again allow for the other trials being worse conditioned than the first.
	size := m.first.largest() + m.first.largest()/2 + 1
	probe, err := m.probe(ctx, i, min(size, cmp.Or(m.maxSize, size)))
	return probe.Singular || slices.Contains(probe.Error, 0) && d["error rate"] != "true", err
}

func (m *migration) probe(ctx context.Context, i, size int) (result, error) {
	size = min(size, maxProbe)
	which := [2]int{i, size}
	if r, ok := m.probes[which]; ok {
		return r, nil
	}
	t := m.first
	t.sizes, t.ridges = []int{size}, t.ridges[len(t.ridges)-1:]
	t.testPoints, t.unshared = min(t.testPoints, maxProbe), true
	err := m.measure(ctx, t, []int{i}, func(_ int, r result) error {
		m.probes[which] = r
		return nil
	})
	return m.probes[which], err
}
