package window

import (
	"fmt"

	"github.com/convspectra/convspectra/internal/refusal"
)

// PlacementWork estimates in nanoseconds the cost of [Grid.Placements] and
// [Shifts.Stabilizer] for a support of that size, and bounds the number of placements.
// Neither can be interrupted, so it refuses a support that would take them over a second.
func (g Grid) PlacementWork(support int) (work, places float64, err error) {
	if support == 0 {
		return 0, 1, nil
	}
	places, work = 1, 300
	for _, a := range []Axis{g.Rows, g.Cols} {
		if a.Count > 1 {
			places *= float64(min(a.Count, (a.Size+a.Stride-1)/a.Stride))
			work += 10 * float64(a.Size)
		}
	}
	s := float64(support)
	if g.Count() > 1 {
		work += s * s * (20 + s/4)
	}
	if work += places * (100 + 30*s); work > 1e9 {
		err = fmt.Errorf("spectrum: %w: a frequency with %d non-zero entries, in each of %g patches; use fewer entries or a smaller filter",
			refusal.ErrTooCostly, support, places)
	}
	return work, places, err
}
