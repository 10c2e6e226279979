package spectrum

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// A kernel.Cyclic on a single sphere shifts the coordinates, which is a rotation. So it keeps the
// eigenvalues of the dot-product kernel that it averages, on the harmonics that the shifts leave
// unchanged, and is 0 on the others. On several pixels it is a pooled kernel like any other.

// isCyclic reports whether the constituent is averaged over the shifts of one sphere's coordinates.
func (p problem) isCyclic() bool { return p.Cyclic != lowered.Shape{} }

// invariantHarmonics counts the harmonics of degree k that the shifts of s leave unchanged. That is the
// mean, over the shifts, of a shift's trace on the harmonics of that degree. The trace of a shift with c
// cycles of length m is the coefficient of tᵏ in (1 − t²)/(1 − tᵐ)ᶜ.
func invariantHarmonics(s lowered.Shape, k int) *big.Int {
	zeta, shifts := s.Shifts()*s.Channels, map[int]int64{} // by period
	for g := 1; g < s.Shifts(); g++ {
		shifts[s.Period(g)]++
	}
	sum := sphere.ExactCount(zeta, k) // the identity's trace
	for m, count := range shifts {
		fixedMonomials := func(degree int) *big.Int {
			if degree < 0 || degree%m != 0 {
				return new(big.Int)
			}
			return new(big.Int).Binomial(int64(degree/m+zeta/m-1), int64(degree/m))
		}
		trace := fixedMonomials(k)
		sum.Add(sum, trace.Mul(trace.Sub(trace, fixedMonomials(k-2)), big.NewInt(count)))
	}
	return sum.Quo(sum, big.NewInt(int64(s.Shifts())))
}

// multiplicity returns the number of m's eigenfunctions that f names.
func (m *multiKernel) multiplicity(f multi.Index) *big.Int {
	if m.isCyclic() {
		return invariantHarmonics(m.Cyclic, f.Total())
	}
	return orbits(f, m.Invariance(), m.zeta)
}

// sharedCount returns the number of functions of frequency f that are eigenfunctions of both kernels. A
// sum over shifts is divided equally among the shifts of f, as in [orbitsPerShift]. The kernels must have
// [multiKernel.relatedShifts].
func (m *multiKernel) sharedCount(other *multiKernel, f multi.Index) float64 {
	for _, k := range []*multiKernel{m, other} {
		if k.isCyclic() {
			count, _ := k.multiplicity(f).Float64()
			return count
		} else if k.head != nil && !m.Pooled && !other.Pooled {
			return k.headTraceRatio(f)
		}
	}
	joint, _ := m.Invariance().Join(other.Invariance())
	return orbitsPerShift(f, joint, m.zeta)
}

// relatedShifts reports whether the shifts that two kernels ignore act on the same cycles.
func (m *multiKernel) relatedShifts(other *multiKernel) bool {
	_, ok := m.Invariance().Join(other.Invariance())
	return ok && m.headsCompatible(other) && (!m.isCyclic() || !other.isCyclic() || m.Cyclic == other.Cyclic)
}

// cyclicTarget splits a fixed function into the part that a cyclic student can learn, and the rest. A
// product of different coordinates is a harmonic, and its invariant part is its mean over its distinct
// shifts.
func (m *multiKernel) cyclicTarget(f *lowered.Target) (target, error) {
	if f.Terms == nil {
		return target{}, fmt.Errorf("%w for %v: with a cyclic student on the sphere, a fixed function must be a product of coordinates", ErrUnknown, f.Text)
	}
	orbit := m.Cyclic.Orbit(f.Terms[0])
	if len(f.Terms) > 1 && !slices.EqualFunc(orbit, f.Terms, slices.Equal) {
		return target{}, errUnrelated
	}
	along := float64(len(f.Terms)) / float64(len(orbit))
	return target{parts: []part{{Index: multi.Of([]int{len(orbit[0])}), power: along}}, outside: 1 - along}, nil
}

var errUnrelated = fmt.Errorf("%w for a teacher and a student that pool over unrelated shifts", ErrUnknown)
