package spectrum

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"sort"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/window"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// A target is a teacher whose power lies at a few frequencies: a fixed function, or a Gaussian
// field of one multi-index. Its power is added to the student's own list of modes afterwards.
type target struct {
	parts   []part
	outside float64 // the power outside the student's span, or beyond the projection

	// unresolved is the mean square that a projection misses, and beyond holds the
	// lowest frequencies at which it may lie.
	unresolved float64
	beyond     []multi.Index
}

// A part is the power of a target along the student's eigenfunctions of one frequency.
type part struct {
	multi.Index
	power  float64
	onSpan *spanTeacher // for a student with a pooled head, how that power is shared among the waves
}

// strongShare is the least share of a target's power for which an eigenvalue beyond
// the student's list is computed.
const strongShare = 0.01

// isTarget reports whether a teacher is a [target]: one multi-index or one function, applied to the whole
// input.
func isTarget(g window.Grid, c *lowered.Constituent) bool {
	return (c.Pattern != nil || c.Target != nil) && c.Cyclic == lowered.Shape{} && g.Count() == 1 && g.Size() == g.InputPixels()*g.Channels
}

// byPattern is for a kernel Q_k, whose one eigenvalue is 1/N(ζ,k).
func byPattern(p problem) (method, error) {
	own := multi.Of(p.Pattern)
	solve := func(_ context.Context, frequencies []multi.Index, _ float64) ([]estimate, error) {
		found := make([]estimate, len(frequencies))
		for i, f := range frequencies {
			if f.Sorted().Key() == own.Key() {
				value := 1 / sphere.Count(p.zeta, own.Degrees...)
				found[i] = estimate{value, max(epsilon*float64(1+own.Total())*value, underflow)}
			}
		}
		return found, nil
	}
	return method{solve: solve}, nil
}

// targetOf splits a teacher for which [isTarget] holds by the eigenfunctions of the student m.
func (m *multiKernel) targetOf(ctx context.Context, teacher *lowered.Constituent) (target, error) {
	if teacher.Pattern != nil {
		f := multi.Of(teacher.Pattern)
		count := sphere.Count(m.zeta, f.Degrees...)
		if math.IsInf(count, 0) {
			return target{outside: 1}, nil
		} else if m.head != nil {
			return m.patternOnSpan(f), nil
		}
		along := m.sharedCount(m, f) / count
		return target{parts: []part{{Index: f, power: along}}, outside: 1 - along}, nil
	}
	if m.isCyclic() {
		return m.cyclicTarget(teacher.Target)
	}
	p, err := project(ctx, teacher.Target, m.InputPixels(), harmonicBasis(m.zeta))
	if err != nil {
		return target{}, err
	} else if m.head != nil {
		return p.bySpan(m), nil
	}
	return p.byFrequency(m.Grid), nil
}

// targetModes returns the spectrum of m with the power of a teacher for which [isTarget] holds.
func (m *multiKernel) targetModes(ctx context.Context, teacher *lowered.Constituent, list lister) (Modes, error) {
	t, err := m.targetOf(ctx, teacher)
	if err != nil {
		return Modes{}, fmt.Errorf("teacher: %w", err)
	}
	modes, cutoff, err := list(m, m)
	if err != nil {
		return Modes{}, err
	}
	modes.clearPower(t)

	parts, unlearnt, err := m.affordableParts(ctx, t)
	if err != nil {
		return Modes{}, err
	}
	found, err := m.eigenvalues(ctx, frequenciesOf(parts))
	if err != nil {
		return Modes{}, err
	}
	var spaces []eigenspace
	for i, p := range parts {
		if err := ctx.Err(); err != nil {
			return Modes{}, err
		}
		if m.head == nil {
			count, _ := m.multiplicity(p.Index).Float64()
			spaces = append(spaces, eigenspace{p.Index, found[i], count, p.power})
			continue
		}
		for _, s := range m.eigenspaces(p.Index, found[i], *p.onSpan) {
			spaces, p.power = append(spaces, s), p.power-s.power
		}
		unlearnt += max(0, p.power)
	}
	modes.Unlearnable += unlearnt
	tolerance := 1e-12
	if m.head != nil {
		tolerance = 0 // Each span has modes of its own, even where rounding alone tells their eigenvalues apart.
	}
	modes.addPower(spaces, tolerance)

	for _, f := range t.beyond {
		if f.Degrees[0] > cutoff && len(modes.List) > 0 {
			continue // it is taken as unlearnt, whatever its power
		}
		e, err := m.eigenvalues(ctx, []multi.Index{f})
		if err != nil {
			return Modes{}, err
		}
		modes.Unresolved.Eigenvalue = max(modes.Unresolved.Eigenvalue, e[0].value)
	}
	return modes, modes.Validate()
}

// affordableParts returns the parts of t whose eigenvalues m already knows, and those of the
// others that hold enough power to be worth computing. It also returns the power of the rest,
// which counts as unlearnt, like everything beyond the cutoff.
func (m *multiKernel) affordableParts(ctx context.Context, t target) (parts []part, unlearnt float64, err error) {
	var others []part
	for _, p := range t.parts {
		if wanted, err := m.unsolved(ctx, []multi.Index{p.Index}); err != nil {
			return nil, 0, err
		} else if len(wanted) == 0 {
			parts = append(parts, p)
		} else {
			others = append(others, p)
		}
	}
	least := strongShare * powerOf(others)
	if m.head != nil { // Waves cost more, so the share is of the whole target.
		least = strongShare * (t.outside + powerOf(t.parts))
	}
	var strong, weak []part
	for _, p := range others {
		if p.power >= least {
			strong = append(strong, p)
		} else {
			weak = append(weak, p)
		}
	}
	if _, err = m.eigenvalues(ctx, frequenciesOf(strong)); errors.Is(err, ErrTooCostly) {
		return parts, powerOf(others), nil
	}
	return append(parts, strong...), powerOf(weak), err
}

func powerOf(parts []part) (sum float64) {
	for _, p := range parts {
		sum += p.power
	}
	return sum
}

func frequenciesOf(parts []part) []multi.Index {
	frequencies := make([]multi.Index, len(parts))
	for i, p := range parts {
		frequencies[i] = p.Index
	}
	return frequencies
}

// clearPower removes the power from a student's spectrum, and sets what of t lies outside its parts.
func (m *Modes) clearPower(t target) {
	for i := range m.List {
		m.List[i].Power = 0
	}
	m.Unlearnable, m.Unresolved = t.outside, Unresolved{Power: t.unresolved}
}

// addPower adds a target's power in some eigenspaces to a sorted list. An eigenspace joins the mode that
// has its eigenvalue, to a relative tolerance, and the strongest gives the mode its index. Among
// bands it is shared by the two nearest. Otherwise it was in the tail, and becomes a mode.
func (m *Modes) addPower(spaces []eigenspace, tolerance float64) {
	slices.Reverse(spaces)
	slices.SortStableFunc(spaces, func(a, b eigenspace) int { // in float32, so that rounding does not choose among equals
		return cmp.Or(cmp.Compare(float32(a.power), float32(b.power)), slices.Compare(b.index.Pixels, a.index.Pixels))
	})
	firstBand := slices.IndexFunc(m.List, func(mode Mode) bool { return mode.Index == "" })
	var fresh []Mode
	for _, s := range spaces {
		j := sort.Search(len(m.List), func(j int) bool { return m.List[j].Eigenvalue <= s.value*(1+tolerance) })
		switch {
		case !s.resolved():
			m.Unlearnable += s.power
		case j < len(m.List) && m.List[j].Eigenvalue >= s.value*(1-tolerance):
			m.List[j].Power += s.power / m.List[j].Multiplicity
			m.List[j].Index = indexOf(s.index)
		case firstBand >= 0 && firstBand < j && j < len(m.List):
			above, below := &m.List[j-1], &m.List[j]
			share := math.Log(s.value/below.Eigenvalue) / math.Log(above.Eigenvalue/below.Eigenvalue)
			above.Power += share * s.power / above.Multiplicity
			below.Power += (1 - share) * s.power / below.Multiplicity
		default:
			fresh = append(fresh, Mode{Eigenvalue: s.value, Multiplicity: s.count, Power: s.power / s.count, Index: indexOf(s.index)})
			m.Tail = max(0, m.Tail-s.count*s.value)
		}
	}
	m.List = append(m.List, fresh...)
	m.Sort()
}

// byFrequency gathers a projection by frequency, for a student with the windows g.
//
// Shifts permute the products of basis functions. A student that pools has one
// eigenfunction for each orbit of them, their normalised sum, so the terms of an orbit
// are added before they are squared. Two terms lie in one orbit if they look alike
// through some two windows.
func (p expansion) byFrequency(g window.Grid) target {
	t := target{outside: p.outside, unresolved: p.unresolved, beyond: p.beyond}
	order := g.Invariance().Order()
	type orbit struct {
		part, size int
		sum        complex128
		power      float64
	}
	var orbits []orbit
	partAt, orbitAt := map[string]int{}, map[string]int{}
	for f, members := range p.terms {
		places := [][]int{f.Pixels}
		if len(f.Pixels) > 0 {
			if seen, _ := g.Placements(f.Pixels); seen == nil {
				for _, coefficient := range members {
					t.outside += square(coefficient)
				}
				continue
			} else if order > 1 {
				places = seen
			}
		}
		key, _ := leastView(places, f.Degrees)
		i, ok := partAt[key]
		if !ok {
			i, partAt[key] = len(t.parts), len(t.parts)
			t.parts = append(t.parts, part{Index: f})
		}
		for labels, coefficient := range members {
			if order == 1 || len(labels) == 0 {
				t.parts[i].power += square(coefficient)
				continue
			}
			key, fixing := leastView(places, labels)
			j, ok := orbitAt[key]
			if !ok {
				j, orbitAt[key] = len(orbits), len(orbits)
				orbits = append(orbits, orbit{part: i, size: order / fixing})
			}
			orbits[j].sum += coefficient
			orbits[j].power += square(coefficient)
		}
	}
	for _, o := range orbits {
		along := square(o.sum) / float64(o.size)
		t.parts[o.part].power += along
		t.outside += max(0, o.power-along)
	}
	t.parts = slices.DeleteFunc(t.parts, func(q part) bool { return q.power <= p.negligible })
	return t
}

func square(c complex128) float64 { return real(c * cmplx.Conj(c)) }

// leastView returns a key for labelled pixels that is the same for all their shifts, given
// their places in each window that holds them, and the number of shifts that fix them.
func leastView(places [][]int, labels []int) (least string, fixing int) {
	for _, place := range places {
		view := multi.New(place, labels).Sorted()
		if key := view.Key(); fixing == 0 || key < least {
			least, fixing = key, 1
		} else if key == least {
			fixing++
		}
	}
	return least, fixing
}
