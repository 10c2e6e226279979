package torus

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/internal/window"
)

// Limits of a whole spectrum on the torus, which visits every subset of every
// patch.
const (
	maxPatch    = 16
	maxSupports = 1 << 20
)

// A Mode is a set of eigenfunctions with one eigenvalue, as in package spectrum.
type Mode struct {
	Eigenvalue, Multiplicity, Power float64
	Wave                            multi.Index // one of them; a band has nil Degrees
}

// simpler reports whether w is the better name for a mode: it has fewer entries,
// or earlier ones, or larger ones.
func simpler(w, v multi.Index) bool {
	if w.Degrees == nil || v.Degrees == nil {
		return w.Degrees != nil
	}
	return cmp.Or(len(w.Pixels)-len(v.Pixels), slices.Compare(w.Pixels, v.Pixels), slices.Compare(v.Degrees, w.Degrees)) < 0
}

// A Spectrum has the fields of spectrum.Modes.
type Spectrum struct {
	List              []Mode
	Tail, Unlearnable float64
}

// Modes returns the whole spectrum of student, with the power in each mode of a
// Gaussian target whose covariance is teacher.
func Modes(ctx context.Context, teacher, student Kernel) (Spectrum, error) {
	p, err := newPair(ctx, teacher, student)
	if err != nil {
		return Spectrum{}, err
	}
	var t modeTally
	t.add(p.student.constant(), float64(p.own.Order()), p.teacher.constant(), multi.Index{Degrees: []int{}})
	if p.teacher.far != nil && p.student.far != nil {
		err = p.tallyShells(ctx, &t)
	} else {
		err = p.tallyBox(ctx, &t)
	}
	if err != nil {
		return Spectrum{}, err
	}
	return t.modes(float64(p.own.Order())), nil
}

// Listed returns the eigenvalues that [Modes] gives some wave vectors, and 0 for those
// that are beyond the reach of a sampled constituent.
func Listed(ctx context.Context, k Kernel, waves []multi.Index) ([]float64, error) {
	e, err := k.expand(ctx)
	if err != nil {
		return nil, err
	}
	t, values := e.roughly(), make([]float64, len(waves))
	for i, w := range waves {
		if len(w.Pixels) == 0 {
			values[i] = t.constant()
		} else if max(slices.Max(w.Degrees), -slices.Min(w.Degrees)) <= t.reach {
			places, _ := t.Placements(w.Pixels)
			values[i], _ = t.eigenvalue(ctx, places, w.Degrees)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// pair is a teacher and a student, with the shifts that each is invariant to.
//
// A local kernel is diagonal on plane waves. A convolutional one is the local
// one followed by the mean over a group of shifts, so it has one eigenfunction
// for each orbit of wave vectors. By Burnside's lemma, sums over orbits are
// sums over wave vectors, each weighted by the chance that a random shift
// leaves it as it is. A wave vector n thus brings
//
//	P(own fixes n)               eigenfunctions of the student,
//	P(target fixes n) · Λ_T(n)   of the target's power in all, and
//	P(joint fixes n) · Λ_T(n)    of it along the student's eigenfunctions.
type pair struct {
	teacher, student   expanded
	target, own, joint window.Shifts // the teacher's, the student's, and both
}

// expandWhole is expand for the whole spectrum of a teacher or a student, as role says.
func (k Kernel) expandWhole(ctx context.Context, role string) (expanded, error) {
	if k.Size() > maxPatch || k.Count() > maxSupports>>k.Size() {
		return expanded{}, fmt.Errorf("spectrum: %w: the %s's whole spectrum takes %d patches × 2^%d subsets of a patch; "+
			"the limits are %d values a patch and %d subsets in all",
			refusal.ErrTooCostly, role, k.Count(), k.Size(), maxPatch, maxSupports)
	}
	e, err := k.expand(ctx)
	if err != nil {
		return expanded{}, fmt.Errorf("%s: %w", role, err)
	}
	if e.unresolved {
		return expanded{}, fmt.Errorf("%w: the %s is too narrow for the grid on which it is sampled; "+
			"widen it, or use the chordal, periodic or Fourier constituent", refusal.ErrUnknown, role)
	}
	return e.roughly(), nil
}

func newPair(ctx context.Context, teacher, student Kernel) (_ *pair, err error) {
	var p pair
	if p.teacher, err = teacher.expandWhole(ctx, "teacher"); err != nil {
		return nil, err
	}
	if p.student, err = student.expandWhole(ctx, "student"); err != nil {
		return nil, err
	}
	p.target, p.own = p.teacher.Invariance(), p.student.Invariance()
	var ok bool
	if p.joint, ok = p.own.Join(p.target); !ok {
		return nil, fmt.Errorf("%w for a convolutional teacher and student whose patches go round different parts of the input", refusal.ErrUnknown)
	}
	return &p, nil
}

// waveSupport is a set of coordinates on which a wave vector is not zero.
type waveSupport struct {
	size int

	// Where the set sits in each patch that holds it.
	teacher, student [][]int

	// The shifts that map it onto itself, for the kernels that see it.
	target, own, joint [][]int
}

// eachSupport calls visit once for each non-empty set of coordinates that lies
// in a patch of the teacher or of the student. The slice is reused.
func (p *pair) eachSupport(ctx context.Context, visit func([]int, waveSupport)) error {
	var coords []int
	for pass, k := range []expanded{p.student, p.teacher} {
		for id := range k.Count() {
			patch := k.Window(id)
			for subset := 1; subset < 1<<len(patch); subset++ {
				if err := ctx.Err(); err != nil {
					return err
				}
				coords = coords[:0]
				for i, c := range patch {
					if subset>>i&1 == 1 {
						coords = append(coords, c)
					}
				}
				s := waveSupport{size: len(coords)}
				var first [2]int
				s.student, first[0] = p.student.Placements(coords)
				s.teacher, first[1] = p.teacher.Placements(coords)
				if first[pass] != id || pass == 1 && s.student != nil {
					continue // met in another window
				}
				if s.student != nil {
					s.own = p.own.Stabilizer(coords)
				}
				if s.teacher != nil {
					s.target = p.target.Stabilizer(coords)
				}
				if s.student != nil && s.teacher != nil {
					s.joint = p.joint.Stabilizer(coords)
				}
				visit(coords, s)
			}
		}
	}
	return nil
}

// shares returns the fractions of Λ_T that lie along the student's
// eigenfunctions and outside them, given how many shifts of the teacher's
// group and of the joint group fix a wave vector.
func (p *pair) shares(target, joint float64) (along, outside float64) {
	along = joint / float64(p.joint.Order())
	return along, target/float64(p.target.Order()) - along
}

// modeTally collects the contributions of wave vectors to a spectrum.
type modeTally struct {
	entries           []tallyEntry
	tail, unlearnable float64
}

// tallyEntry counts eigenfunctions in units of 1/order of the student's group,
// so that whole multiplicities come out whole. power is their total.
type tallyEntry struct {
	eigenvalue, units, power float64
	wave                     multi.Index
}

func (t *modeTally) add(eigenvalue, units, power float64, wave multi.Index) {
	if eigenvalue < 0x1p-1000 {
		t.unlearnable += power
		return
	}
	t.entries = append(t.entries, tallyEntry{eigenvalue, units, power, wave})
}

// modes sorts the entries and merges those that are equal to rounding error.
// An entry with power but no eigenfunctions corrects the power of wave vectors
// that are counted in another entry, and joins its neighbour.
func (t *modeTally) modes(order float64) Spectrum {
	slices.SortFunc(t.entries, func(a, b tallyEntry) int { return cmp.Compare(b.eigenvalue, a.eigenvalue) })
	fold := func(entries []tallyEntry, joins func(last, e tallyEntry) bool) []tallyEntry {
		out := entries[:0]
		for _, e := range entries {
			if n := len(out) - 1; n >= 0 && joins(out[n], e) {
				out[n].units, out[n].power = out[n].units+e.units, out[n].power+e.power
				if e.units > 0 && simpler(e.wave, out[n].wave) {
					out[n].wave = e.wave
				}
			} else {
				out = append(out, e)
			}
		}
		return out
	}
	merged := fold(t.entries, func(last, e tallyEntry) bool { return e.eigenvalue > last.eigenvalue*(1-1e-13) })
	merged = fold(merged, func(_, e tallyEntry) bool { return e.units == 0 })
	m := Spectrum{List: make([]Mode, len(merged)), Tail: t.tail, Unlearnable: max(t.unlearnable, 0)}
	for i, e := range merged {
		count := e.units / order
		m.List[i] = Mode{Eigenvalue: e.eigenvalue, Multiplicity: count, Power: e.power / count, Wave: e.wave}
	}
	return m
}
