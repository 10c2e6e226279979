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

// A target is a teacher that lies along a few frequencies, as a student sees it. Its
// power is laid on the student's own spectrum, and so need not be listed with it.
type target struct {
	parts   []part
	outside float64 // the power that is in no part

	expansion *expansion // what the parts were gathered from; nil for a random pattern

	// unresolved is the mean square that a projection misses, and beyond holds the
	// lowest frequencies at which it may lie.
	unresolved float64
	beyond     []multi.Index
}

// A part is the power of a target along the student's eigenfunctions of one frequency.
type part struct {
	multi.Index
	power float64
}

// strongShare is the share of the power outside a student's list that makes a
// frequency worth an eigenvalue of its own.
const strongShare = 0.01

// isTarget reports whether a teacher is one pattern or one function, of all its input.
func isTarget(g window.Grid, c *lowered.Constituent) bool {
	return (c.Pattern != nil || c.Target != nil) && c.Cyclic == lowered.Shape{} && g.Count() == 1 && g.Size() == g.Rows.Side*g.Cols.Side*g.Channels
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

// targetOf returns a teacher for which [isTarget] holds, as the student m sees it.
func (m *multiKernel) targetOf(ctx context.Context, teacher *lowered.Constituent) (target, error) {
	if teacher.Pattern != nil {
		f := multi.Of(teacher.Pattern)
		count := sphere.Count(m.zeta, f.Degrees...)
		if math.IsInf(count, 0) {
			return target{outside: 1}, nil
		} else if m.head != nil {
			return target{parts: []part{{f, 1}}}, nil
		}
		along := m.common(m, f) / count
		return target{parts: []part{{f, along}}, outside: 1 - along}, nil
	}
	if m.isCyclic() {
		return m.cyclicTarget(teacher.Target)
	}
	p, err := project(ctx, teacher.Target, m.Rows.Side*m.Cols.Side, harmonicBasis(m.zeta))
	if err != nil {
		return target{}, err
	}
	return p.seenBy(m.Grid), nil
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
	} else if m.head != nil {
		return m.targetWaves(ctx, t, cutoff)
	}
	modes.clearPower(t)

	// The list has paid for most eigenvalues. Of the others, only those of strong parts are worth their cost.
	var listed, others []part
	var rest float64
	for _, p := range t.parts {
		if wanted, err := m.unsolved(ctx, []multi.Index{p.Index}); err != nil {
			return Modes{}, err
		} else if len(wanted) == 0 {
			listed = append(listed, p)
		} else {
			others, rest = append(others, p), rest+p.power
		}
	}
	var strong []part
	for _, p := range others {
		if p.power >= strongShare*rest {
			strong = append(strong, p)
		} else {
			modes.Unlearnable += p.power
		}
	}
	if _, err := m.eigenvalues(ctx, frequenciesOf(strong)); errors.Is(err, ErrTooCostly) {
		for _, p := range strong { // they stay unlearnt, as all that is past the cutoff does
			modes.Unlearnable += p.power
		}
		strong = nil
	} else if err != nil {
		return Modes{}, err
	}
	parts := slices.Concat(listed, strong)
	found, err := m.eigenvalues(ctx, frequenciesOf(parts))
	if err != nil {
		return Modes{}, err
	}
	values, counts := make([]float64, len(parts)), make([]float64, len(parts))
	for i, e := range found {
		if e.value > e.err/standardErrors {
			counts[i], _ = m.multiplicity(parts[i].Index).Float64()
			values[i] = e.value
		}
	}
	modes.addPower(parts, values, counts, 1e-12)
	return m.withUnresolved(ctx, modes, t, cutoff)
}

// withUnresolved adds to m's modes what the projection of t has missed.
func (m *multiKernel) withUnresolved(ctx context.Context, modes Modes, t target, cutoff int) (Modes, error) {
	modes.Unresolved.Power = t.unresolved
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

func frequenciesOf(parts []part) []multi.Index {
	frequencies := make([]multi.Index, len(parts))
	for i, p := range parts {
		frequencies[i] = p.Index
	}
	return frequencies
}

// clearPower readies a student's spectrum for the parts of t.
func (m *Modes) clearPower(t target) {
	for i := range m.List {
		m.List[i].Power = 0
	}
	m.Unlearnable, m.Unresolved = t.outside, Unresolved{Power: t.unresolved}
}

// addPower lays parts on a sorted list, given their eigenvalues and multiplicities. A part
// joins the mode whose eigenvalue is its own to a relative tolerance, and the strongest
// gives the mode its index. Among bands it is shared by the two nearest. Otherwise it
// was in the tail, and becomes a mode.
func (m *Modes) addPower(parts []part, eigenvalues, counts []float64, tolerance float64) {
	order := Degrees(0, len(parts)-1)
	slices.Reverse(order)
	slices.SortStableFunc(order, func(i, j int) int { // so that rounding does not choose among equals
		a, b := parts[i], parts[j]
		return cmp.Or(cmp.Compare(float32(a.power), float32(b.power)), slices.Compare(b.Pixels, a.Pixels))
	})
	firstBand := slices.IndexFunc(m.List, func(mode Mode) bool { return mode.Index == "" })
	var fresh []Mode
	for _, i := range order {
		value, power := eigenvalues[i], parts[i].power
		j := sort.Search(len(m.List), func(j int) bool { return m.List[j].Eigenvalue <= value*(1+tolerance) })
		switch {
		case !(value > 0) || math.IsInf(counts[i], 0):
			m.Unlearnable += power
		case j < len(m.List) && m.List[j].Eigenvalue >= value*(1-tolerance):
			m.List[j].Power += power / m.List[j].Multiplicity
			m.List[j].Index = indexOf(parts[i].Index)
		case firstBand >= 0 && firstBand < j && j < len(m.List):
			above, below := &m.List[j-1], &m.List[j]
			share := math.Log(value/below.Eigenvalue) / math.Log(above.Eigenvalue/below.Eigenvalue)
			above.Power += share * power / above.Multiplicity
			below.Power += (1 - share) * power / below.Multiplicity
		default:
			fresh = append(fresh, Mode{Eigenvalue: value, Multiplicity: counts[i], Power: power / counts[i], Index: indexOf(parts[i].Index)})
			m.Tail = max(0, m.Tail-counts[i]*value)
		}
	}
	m.List = append(m.List, fresh...)
	m.Sort()
}

// seenBy gathers a projection by frequency, for a student with the windows g.
//
// Shifts permute the products of basis functions. A student that pools has one
// eigenfunction for each orbit of them, their normalised sum, so the terms of an orbit
// are added before they are squared. Two terms lie in one orbit if they look alike
// through some two windows.
func (p expansion) seenBy(g window.Grid) target {
	t := target{expansion: &p, outside: p.outside, unresolved: p.unresolved, beyond: p.beyond}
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
