package spectrum

import (
	"slices"
	"testing"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// The invariant polynomials of a degree are as many as the orbits of its monomials, which are counted here one by one.
func TestInvariantHarmonicsAgainstOrbitsOfMonomials(t *testing.T) {
	const highest = 8
	for _, s := range []lowered.Shape{{Width: 2, Channels: 1}, {Width: 6, Channels: 1}, {Width: 3, Channels: 2}, {Height: 2, Width: 4, Channels: 1}} {
		dim, orbits := s.Shifts()*s.Channels, map[int]int64{}
		for powers := range sphere.Indices(dim, highest) {
			least, degree := true, 0
			for g := range s.Shifts() {
				moved := make([]int, dim)
				for c, power := range powers {
					moved[s.Shift(g, c)] = power
				}
				least = least && slices.Compare(moved, powers) >= 0
			}
			for _, power := range powers {
				degree += power
			}
			if least {
				orbits[degree]++
			}
		}
		for k := range highest + 1 {
			if got, want := invariantHarmonics(s, k).Int64(), orbits[k]-orbits[k-2]; got != want {
				t.Errorf("%+v, degree %d: got %d, want %d", s, k, got, want)
			}
		}
	}
}
