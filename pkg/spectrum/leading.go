package spectrum

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/internal/tree"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// LeadingModes returns as much of a spectrum as learning curves need up to the given
// number of samples, for the kernels and the domain of [Multisphere].
//
// A student whose strides equal its filters has its modes listed by orbits of its symmetries,
// the largest first, down to 2% of the threshold of learning. None above that is missed if
// the student's Taylor coefficients are not negative, as a network's are not. If the list
// is too costly so far out, it settles for 50%, and failing that the error wraps [ErrTooCostly].
//
// On the hypercube a spectrum of few subsets is listed to its end. A longer one is listed by
// eigenvalue, down to 10% of that threshold, unless the student is fully connected.
//
// For any other student, it is [MultisphereModes] at a total degree whose eigenvalues are as far
// below that threshold, or at 10% of it for a receptive field of more than 3 pixels.
func LeadingModes(ctx context.Context, teacher, student kernel.Kernel, zeta, pixels, samples int) (Modes, error) {
	if err := checkPixels(pixels); err != nil {
		return Modes{}, err
	}
	return leadingModes(ctx, teacher, student, zeta, pixels, samples)
}

// leadingModes is [LeadingModes], or with 0 pixels the same on one sphere.
func leadingModes(ctx context.Context, teacher, student kernel.Kernel, zeta, pixels, samples int) (Modes, error) {
	if samples < 1 {
		return Modes{}, fmt.Errorf("spectrum: modes for %d samples", samples)
	}
	return pairModes(ctx, teacher, student, zeta, pixels, func(t, s *multiKernel) (modes Modes, cutoff int, err error) {
		if s.hasManySubsets() {
			return listByEigenvalue(ctx, t, s, samples)
		}
		exact := *s // a copy, because listByOrbits switches s to its rough solver
		if s.rough != nil && s.disjoint() && s.head == nil && t.head == nil {
			if modes, cutoff, err = listByOrbits(ctx, t, s, samples); !errors.Is(err, ErrUnknown) {
				return modes, cutoff, err
			}
		}
		if cutoff, err = exact.cutoff(ctx, samples); err == nil {
			modes, _, err = wholeSpectrum(ctx, t, s, cutoff)
		}
		return modes, cutoff, err
	})
}

// listByOrbits lists the modes for so many samples, for a student that is a tree on disjoint windows.
func listByOrbits(ctx context.Context, teacher, student *multiKernel, samples int) (modes Modes, cutoff int, err error) {
	for _, m := range []*multiKernel{teacher, student} {
		if m.rough != nil {
			m.solve = m.rough
		}
	}
	orbits, err := student.leadingOrbits(ctx, samples)
	if err != nil {
		return Modes{}, 0, err
	}
	frequencies, weights, err := student.members(ctx, orbits, teacher == student || teacher.hasSymmetriesOf(student))
	if err != nil {
		return Modes{}, 0, err
	}
	for _, f := range frequencies {
		cutoff = max(cutoff, f.Total())
	}
	modes, _, err = modesAt(ctx, teacher, student, frequencies, weights, 0)
	return modes, cutoff, err
}

// disjoint reports whether no two windows of m depend on the same pixel.
func (m *multiKernel) disjoint() bool { return m.pixelsRead() == m.Count()*len(m.Field) }

// pixelsRead returns the number of the input's pixels that m depends on.
func (m *multiKernel) pixelsRead() int {
	return len(slices.Compact(slices.Sorted(slices.Values(m.fields()))))
}

// fields returns the pixels that each window depends on, one window after another.
func (m *multiKernel) fields() (pixels []int) {
	for id := range m.Count() {
		for _, p := range m.Field {
			pixels = append(pixels, m.Pixel(id, p))
		}
	}
	return pixels
}

// leadingOrbits returns the orbits of one window that serve so many samples.
func (m *multiKernel) leadingOrbits(ctx context.Context, samples int) ([]tree.Orbit, error) {
	trace, err := m.trace(ctx, 0)
	if err != nil {
		return nil, err
	}
	var (
		orbits    []tree.Orbit
		modes     []Mode
		windows   = float64(m.Count())
		copies    = windows / float64(m.Invariance().Order())
		allowed   = refusal.Budget(ctx) / 4 // the rest is for the eigenvalues and the powers
		nextCheck = 1
	)
	var earlierShortfall, earlierWork float64 // at an earlier check
	for o, err := range m.tree.Orbits(ctx, m.zeta) {
		if err == nil {
			mode := Mode{Eigenvalue: o.Value, Multiplicity: 1}
			if degrees := o.First().Degrees; degrees != nil {
				mode = Mode{Eigenvalue: o.Value / windows, Multiplicity: copies * o.Size * sphere.Count(m.zeta, degrees...)}
			}
			orbits, modes = append(orbits, o), append(modes, mode)
		} else if !errors.Is(err, ErrTooCostly) {
			return nil, err
		}
		exhausted := err != nil || o.Work > allowed
		if len(orbits) < nextCheck && !exhausted {
			continue
		}
		nextCheck += 1 + nextCheck/16
		edge := max(0, orbits[len(orbits)-1].Bound)
		short := shortfall(modes, trace, edge/windows, samples)
		if short <= 1 || exhausted && short <= maxEdgeRatio/goalEdgeRatio {
			return slices.DeleteFunc(orbits, func(o tree.Orbit) bool { return o.Value <= edge }), nil
		} else if err != nil {
			return nil, fmt.Errorf("%w, and %d samples need more", err, samples)
		}
		// The shortfall falls roughly as a power of the work, so it is extrapolated to refuse a hopeless search early.
		needed := o.Work
		if o.Work > 4*earlierWork {
			if earlierWork > allowed/200 && short < earlierShortfall {
				needed *= math.Pow(short*goalEdgeRatio/maxEdgeRatio, math.Log(o.Work/earlierWork)/math.Log(earlierShortfall/short))
			}
			earlierShortfall, earlierWork = short, o.Work
		}
		if exhausted || needed > 10*allowed {
			job := fmt.Sprintf("listing the modes of a tree of %d pixels for %d samples", m.tree.Leaves(), samples)
			return nil, refusal.CheckWork(ctx, 4*max(needed, 2*o.Work), job, "use fewer samples")
		}
	}
	panic("spectrum: the orbits have no end")
}

// shortfall returns the factor by which the edge, the largest eigenvalue left out, is too high for so many
// samples. The list is long enough when that is at most 1: the edge is then well below the threshold of
// learning, and most of the modes above it are unlearnt.
func shortfall(modes []Mode, trace, edge float64, samples int) float64 {
	listed := Modes{List: slices.DeleteFunc(slices.Clone(modes), func(m Mode) bool { return m.Eigenvalue <= edge || math.IsInf(m.Multiplicity, 0) })}
	if listed.Tail = trace - listed.Trace(); min(edge, listed.Tail) <= 1e-14*trace {
		return 0
	}
	// With no ridge the threshold is at its least, and the modes that are learnt are as many as the samples.
	p := float64(samples)
	low, high := listed.Tail/p, trace/p
	for high > 1.01*low {
		if middle := math.Sqrt(low) * math.Sqrt(high); listed.learntCount(middle)+listed.Tail/middle > p {
			low = middle
		} else {
			high = middle
		}
	}
	short := edge / (goalEdgeRatio * low)
	if 9*listed.learntCount(low) >= listed.Count() {
		return max(short, 2*maxEdgeRatio/goalEdgeRatio)
	}
	return short
}

// members returns the frequencies of some orbits in every window, each with the weight 1. If the teacher
// has the student's symmetries, all the members of an orbit have equal power. Only the first is then
// returned, with their number for its weight.
func (m *multiKernel) members(ctx context.Context, orbits []tree.Orbit, symmetricTeacher bool) (frequencies []multi.Index, weights []float64, err error) {
	var size float64
	for _, o := range orbits {
		size += o.Size * float64(m.Count())
	}
	if !symmetricTeacher {
		job := fmt.Sprintf("finding the teacher's power at %.3g multi-indices", size)
		if err := refusal.CheckWork(ctx, 2e4*size, job, "use fewer samples, or a teacher with the student's symmetries"); err != nil {
			return nil, nil, err
		}
	}
	add := func(window int, index multi.Index, weight float64) {
		frequencies, weights = append(frequencies, m.inWindow(window, index).Sorted()), append(weights, weight)
	}
	for _, o := range orbits {
		switch first := o.First(); {
		case ctx.Err() != nil:
			return nil, nil, ctx.Err()
		case first.Pixels == nil:
			add(0, first, 1)
		case symmetricTeacher:
			add(0, first, o.Size*float64(m.Count()))
		default:
			for index := range o.Members {
				for window := range m.Count() {
					add(window, index, 1)
				}
			}
		}
	}
	return frequencies, weights, nil
}

// hasSymmetriesOf reports whether m is known to have all the symmetries of a student that is a tree on
// disjoint windows.
func (m *multiKernel) hasSymmetriesOf(student *multiKernel) bool {
	if m.tree == nil && m.Symmetry < lowered.Exchangeable && len(m.Field) > 1 || !m.disjoint() {
		return false
	}
	moves := tree.Exchanges(student.fields(), student.Count())
	for _, inWindow := range student.tree.Generators() {
		move := map[int]int{}
		for from, to := range inWindow {
			move[student.Pixel(0, from)] = student.Pixel(0, to)
		}
		moves = append(moves, move)
	}
	unmoved := m.signatures(nil)
	return !slices.ContainsFunc(moves, func(move map[int]int) bool { return !slices.Equal(m.signatures(move), unmoved) })
}

// signatures returns a sorted description of m's windows after a permutation of the pixels. It is
// unchanged only if the permutation is a symmetry of m. The constituent must be a tree, or ignore the
// order of its pixels.
func (m *multiKernel) signatures(move map[int]int) (all []string) {
	for id := range m.Count() {
		label := func(p int) int {
			if to, ok := move[m.Pixel(id, p)]; ok {
				return to
			}
			return m.Pixel(id, p)
		}
		if m.tree != nil {
			all = append(all, m.tree.Signature(label))
			continue
		}
		var labels []int
		for _, p := range m.Field {
			labels = append(labels, label(p))
		}
		all = append(all, fmt.Sprint(slices.Sorted(slices.Values(labels))))
	}
	return slices.Sorted(slices.Values(all))
}
