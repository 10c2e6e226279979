package spectrum

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// Limits of a whole spectrum on the torus, which visits every subset of every
// patch.
const (
	maxTorusPatch    = 16
	maxTorusSupports = 1 << 20
)

// TorusModes returns the whole spectrum of student on the torus [0, 1)ᵈ, for
// d = dim, with the power in each mode of a Gaussian target whose covariance is
// teacher. The kernels are those that [Torus] takes, with patches of up to 16
// values. They may differ in constituent, filter, stride and weight sharing;
// what the student cannot express is counted as unlearnable.
//
// When both constituents are [kernel.Chordal] or [kernel.Periodic], the list
// is exact in its upper part (the first 2000 modes or more), and goes on in
// narrow bands of fractional multiplicity. It serves up to 10³⁰ samples. It
// keeps the trace to about 1e-7 for patches of up to 3 values and 1e-3 for
// larger ones, and the power beyond any rank to about 1%. A student with α = 2
// has the exact part only. A constituent so rough (α well below 0.1) or so
// narrow that the bands miss its trace is refused.
//
// With any other constituent the list holds about half a million wave vectors
// at most, those in a box around 0. The spectrum of [kernel.Fourier]
// constituents that fit in it is complete, and exact to rounding error.
func TorusModes(ctx context.Context, teacher, student kernel.Kernel, dim int) (Modes, error) {
	p, err := newTorusPair(ctx, teacher, student, dim)
	if err != nil {
		return Modes{}, err
	}
	var t modeTally
	t.add(p.student.constant(), float64(p.own.order()), p.teacher.constant())
	if p.teacher.far != nil && p.student.far != nil {
		err = p.tallyShells(ctx, &t)
	} else {
		err = p.tallyBox(ctx, &t)
	}
	if err != nil {
		return Modes{}, err
	}
	m := t.modes(float64(p.own.order()))
	if err := m.Validate(); err != nil {
		return Modes{}, fmt.Errorf("spectrum: the spectrum is out of the range of float64: %w", err)
	}
	return m, nil
}

// torusPair is a teacher and a student, with the shifts that each is blind to.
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
type torusPair struct {
	teacher, student   torusKernel
	target, own, joint shiftGroup // the teacher's, the student's, and both
}

func newTorusPair(ctx context.Context, teacher, student kernel.Kernel, dim int) (*torusPair, error) {
	var p torusPair
	roles := []struct {
		name   string
		kernel kernel.Kernel
		into   *torusKernel
	}{{"teacher", teacher, &p.teacher}, {"student", student, &p.student}}
	for _, role := range roles {
		k, err := newWindowing(role.kernel, dim)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", role.name, err)
		}
		if k.patch() > maxTorusPatch || k.count() > maxTorusSupports>>k.patch() {
			return nil, fmt.Errorf("spectrum: %w: the %s's whole spectrum takes %d patches × 2^%d subsets of a patch; "+
				"the limits are %d values a patch and %d subsets in all",
				ErrTooCostly, role.name, k.count(), k.patch(), maxTorusPatch, maxTorusSupports)
		}
		c, err := newCoefficients(ctx, k.constituent, k.patch(), coarseStep)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", role.name, err)
		}
		*role.into = torusKernel{k, c}
	}
	p.target, p.own = p.teacher.invariance(), p.student.invariance()
	var ok bool
	if p.joint, ok = p.own.join(p.target); !ok {
		return nil, fmt.Errorf("%w for a convolutional teacher and student whose patches go round different parts of the input", ErrUnknown)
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
// in a patch of the teacher or of the student.
func (p *torusPair) eachSupport(ctx context.Context, visit func(waveSupport)) error {
	var coords []int
	for pass, k := range []torusKernel{p.student, p.teacher} {
		for id := range k.count() {
			if err := ctx.Err(); err != nil {
				return err
			}
			window := k.window(id)
			for subset := 1; subset < 1<<len(window); subset++ {
				coords = coords[:0]
				for i, c := range window {
					if subset>>i&1 == 1 {
						coords = append(coords, c)
					}
				}
				s := waveSupport{size: len(coords)}
				var first [2]int
				s.student, first[0] = p.student.placements(coords)
				s.teacher, first[1] = p.teacher.placements(coords)
				if first[pass] != id || pass == 1 && s.student != nil {
					continue // met in another window
				}
				if s.student != nil {
					s.own = p.own.stabilizer(coords)
				}
				if s.teacher != nil {
					s.target = p.target.stabilizer(coords)
				}
				if s.student != nil && s.teacher != nil {
					s.joint = p.joint.stabilizer(coords)
				}
				visit(s)
			}
		}
	}
	return nil
}

// shares returns the fractions of Λ_T that lie along the student's
// eigenfunctions and outside them, given how many shifts of the teacher's
// group and of the joint group fix a wave vector.
func (p *torusPair) shares(target, joint float64) (along, outside float64) {
	along = joint / float64(p.joint.order())
	return along, target/float64(p.target.order()) - along
}

// modeTally collects the contributions of wave vectors to a spectrum.
type modeTally struct {
	entries           []tallyEntry
	tail, unlearnable float64
}

// tallyEntry counts eigenfunctions in units of 1/order of the student's group,
// so that whole multiplicities come out whole. power is their total.
type tallyEntry struct{ eigenvalue, units, power float64 }

func (t *modeTally) add(eigenvalue, units, power float64) {
	if eigenvalue < 0x1p-1000 {
		t.unlearnable += power
		return
	}
	t.entries = append(t.entries, tallyEntry{eigenvalue, units, power})
}

// modes sorts the entries and merges those that are equal to rounding error.
// An entry with power but no eigenfunctions corrects the power of wave vectors
// that are counted in another entry, and joins its neighbour.
func (t *modeTally) modes(order float64) Modes {
	slices.SortFunc(t.entries, func(a, b tallyEntry) int { return cmp.Compare(b.eigenvalue, a.eigenvalue) })
	fold := func(entries []tallyEntry, joins func(last, e tallyEntry) bool) []tallyEntry {
		out := entries[:0]
		for _, e := range entries {
			if n := len(out) - 1; n >= 0 && joins(out[n], e) {
				out[n].units, out[n].power = out[n].units+e.units, out[n].power+e.power
			} else {
				out = append(out, e)
			}
		}
		return out
	}
	merged := fold(t.entries, func(last, e tallyEntry) bool { return e.eigenvalue > last.eigenvalue*(1-1e-13) })
	merged = fold(merged, func(_, e tallyEntry) bool { return e.units == 0 })
	m := Modes{List: make([]Mode, len(merged)), Tail: t.tail, Unlearnable: max(t.unlearnable, 0)}
	for i, e := range merged {
		count := e.units / order
		m.List[i] = Mode{Eigenvalue: e.eigenvalue, Multiplicity: count, Power: e.power / count}
	}
	return m
}
