package spectrum

import (
	"math/big"
	"slices"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/window"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// fixingPeriods returns the period of each shift in g that maps f to itself.
func fixingPeriods(f multi.Index, g window.Shifts) (periods []int) {
	if len(f.Pixels) == 0 {
		return slices.Repeat([]int{1}, g.Order())
	}
	for _, perm := range g.Stabilizer(f.Pixels) {
		if window.Fixing([][]int{perm}, f.Degrees) > 0 {
			periods = append(periods, window.CycleLength(perm))
		}
	}
	if periods == nil { // f lies where no patch reaches, and the shifts do not act
		return []int{1}
	}
	return periods
}

// cycleDegrees returns the degree on each cycle of a shift that has that period and fixes a multi-index.
// The products of harmonics that the shift leaves unchanged are those with one harmonic for each cycle.
func cycleDegrees(degrees []int, period int) (ofCycles []int) {
	if period == 1 {
		return degrees
	}
	for cycle := range slices.Chunk(slices.Sorted(slices.Values(degrees)), period) {
		ofCycles = append(ofCycles, cycle[0])
	}
	return ofCycles
}

// orbits counts, by Burnside's lemma, the functions that g leaves unchanged among
// those of frequency f and its shifts.
func orbits(f multi.Index, g window.Shifts, zeta int) *big.Int {
	sum, fixed := new(big.Int), fixingPeriods(f, g)
	for _, period := range fixed {
		sum.Add(sum, sphere.ExactCount(zeta, cycleDegrees(f.Degrees, period)...))
	}
	return sum.Quo(sum, big.NewInt(int64(len(fixed))))
}

// orbitsPerShift is [orbits] divided equally among the distinct shifts of f.
func orbitsPerShift(f multi.Index, g window.Shifts, zeta int) float64 {
	var sum float64
	for _, period := range fixingPeriods(f, g) {
		sum += sphere.Count(zeta, cycleDegrees(f.Degrees, period)...)
	}
	return sum / float64(g.Order())
}
