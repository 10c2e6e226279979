package spectrum

import (
	"math/big"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/window"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// cycles returns, for each shift in g that maps f to itself, the degree on each of
// the shift's cycles. The products of harmonics that the shift leaves alone are
// those with one harmonic a cycle.
func cycles(f multi.Index, g window.Shifts) (fixed [][]int) {
	if len(f.Pixels) == 0 {
		return make([][]int, g.Order())
	}
	for _, perm := range g.Stabilizer(f.Pixels) {
		if window.Fixing([][]int{perm}, f.Degrees) == 0 {
			continue
		}
		var degrees []int
		seen := make([]bool, len(perm))
		for start, degree := range f.Degrees {
			if !seen[start] {
				degrees = append(degrees, degree)
			}
			for i := start; !seen[i]; i = perm[i] {
				seen[i] = true
			}
		}
		fixed = append(fixed, degrees)
	}
	if fixed == nil { // f lies where no patch reaches, and the shifts do not act
		return [][]int{f.Degrees}
	}
	return fixed
}

// orbits counts, by Burnside's lemma, the functions that g leaves alone among
// those of frequency f and its shifts.
func orbits(f multi.Index, g window.Shifts, zeta int) *big.Int {
	sum, fixed := new(big.Int), cycles(f, g)
	for _, degrees := range fixed {
		sum.Add(sum, sphere.ExactCount(zeta, degrees...))
	}
	return sum.Quo(sum, big.NewInt(int64(len(fixed))))
}

// share is [orbits] divided equally among the distinct shifts of f.
func share(f multi.Index, g window.Shifts, zeta int) float64 {
	var sum float64
	for _, degrees := range cycles(f, g) {
		sum += sphere.Count(zeta, degrees...)
	}
	return sum / float64(g.Order())
}
