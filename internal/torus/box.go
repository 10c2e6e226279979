package torus

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/internal/window"
)

// Limits of the box of wave vectors: their number, once those that differ by
// a shift are counted once, and the side for a spectrum that has no end.
const (
	maxBoxWaves = 1 << 19
	maxBoxReach = 1 << 15
	maxBoxPatch = 11 // 3^12 wave vectors would not fit
)

// tallyBox visits every wave vector whose entries are at most some bound, and
// takes the remainders from the traces. It assumes no symmetry of the
// constituents.
func (p *pair) tallyBox(ctx context.Context, t *modeTally) error {
	if patch := max(p.teacher.Size(), p.student.Size()); patch > maxBoxPatch {
		return fmt.Errorf("spectrum: %w: even the wave numbers −1, 0 and 1 make 3^%d wave vectors in a patch; "+
			"the limit is %d values a patch, and %d for the chordal and periodic constituents", refusal.ErrTooCostly, patch, maxBoxPatch, maxPatch)
	}
	// Supports that sit alike in their patches have the same eigenvalues.
	var supports []waveSupport
	var copies []float64
	var first [][]int // the coordinates of the first copy
	index := map[string]int{}
	err := p.eachSupport(ctx, func(coords []int, s waveSupport) {
		key := fmt.Sprint(s)
		i, ok := index[key]
		if !ok {
			i, index[key] = len(supports), len(supports)
			supports, copies, first = append(supports, s), append(copies, 0), append(first, slices.Clone(coords))
		}
		copies[i]++
	})
	if err != nil {
		return err
	}
	bound, err := p.boxBound(supports)
	if err != nil {
		return err
	}

	var work float64
	for _, s := range supports {
		places := float64(len(s.teacher)*p.teacher.Size() + len(s.student)*p.student.Size())
		work += 100 * places * math.Pow(float64(2*bound), float64(s.size))
	}
	if err := refusal.CheckWork(ctx, work, "the eigenvalues of a box of wave vectors", "use smaller patches"); err != nil {
		return err
	}

	teacher, student := boxSum{kernel: p.teacher, role: "teacher"}, boxSum{kernel: p.student, role: "student"}
	for i, s := range supports {
		values := slices.Repeat([]int{1}, s.size)
		for more := bound > 0; more; more = nextWave(values, bound) {
			if err := cmp.Or(ctx.Err(), teacher.err, student.err); err != nil {
				return err
			}
			eigenvalue, power := student.add(ctx, s.student, values, copies[i]), teacher.add(ctx, s.teacher, values, copies[i])
			along, outside := p.shares(float64(window.Fixing(s.target, values)), float64(window.Fixing(s.joint, values)))
			t.add(eigenvalue, copies[i]*float64(window.Fixing(s.own, values)), copies[i]*along*power, multi.New(first[i], slices.Clone(values)))
			t.unlearnable += copies[i] * outside * power
		}
	}
	if err := cmp.Or(ctx.Err(), teacher.err, student.err); err != nil {
		return err
	}
	// Beyond the box, the few wave vectors that a shift fixes are neglected.
	t.tail += student.remainder(bound) / float64(p.own.Order())
	t.unlearnable += teacher.remainder(bound) / float64(p.target.Order())
	return nil
}

// boxBound returns the largest wave number in the box.
func (p *pair) boxBound(supports []waveSupport) (int, error) {
	var want int
	for _, k := range []expanded{p.teacher, p.student} {
		if k.cutoff < math.MaxInt {
			want = max(want, k.cutoff)
		} else {
			want = max(want, maxBoxReach)
		}
	}
	waves := func(bound int) (n float64) {
		for _, s := range supports {
			n += math.Pow(float64(2*bound), float64(s.size))
		}
		return n
	}
	want = min(want, p.teacher.reach, p.student.reach)
	bound := sort.Search(want, func(i int) bool { return waves(i+1) > maxBoxWaves })
	if bound == 0 && want > 0 {
		return 0, fmt.Errorf("spectrum: %w: even the wave numbers −1, 0 and 1 make %.3g wave vectors here, and the limit is %d; "+
			"the chordal and periodic constituents go further", refusal.ErrTooCostly, waves(1), maxBoxWaves)
	}
	return bound, nil
}

// nextWave steps values through the vectors with entries ±1 … ±bound, and
// reports false after the last.
func nextWave(values []int, bound int) bool {
	for a, v := range values {
		switch {
		case v > 0:
			values[a] = -v
		case -v < bound:
			values[a] = 1 - v
		default:
			values[a] = 1
			continue
		}
		return true
	}
	return false
}

// boxSum adds up a kernel's eigenvalues over the plane waves in the box.
type boxSum struct {
	kernel expanded
	role   string
	sum    float64
	err    error
}

// add returns the eigenvalue of a wave vector, and counts it copies times.
func (b *boxSum) add(ctx context.Context, places [][]int, values []int, copies float64) float64 {
	value, bound := b.kernel.eigenvalue(ctx, places, values)
	if value < -bound && b.err == nil {
		b.err = fmt.Errorf("spectrum: the %s is not positive definite: a wave vector with the non-zero entries %v has the eigenvalue %.3g ± %.1g",
			b.role, values, value, bound)
	}
	value = max(value, 0)
	b.sum += copies * value
	return value
}

// remainder returns the sum of the eigenvalues of the plane waves outside the box.
func (b *boxSum) remainder(bound int) float64 {
	k := b.kernel
	if k.cutoff <= bound {
		return 0
	}
	// What is below the rounding error of this difference is unknown, not 0.
	origin := k.origin()
	return max(origin-k.constant()-b.sum, 0x1p-52*origin)
}
