package lowered

import (
	"slices"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/window"
)

// A Cyclic is the mean of a kernel over the cyclic shifts of both inputs.
type Cyclic struct {
	Shape // of the pixels that are shifted
	Of    *Kernel
	// Moved is the number of inputs that have to be shifted to form the mean. It is 1 if the kernel
	// ignores a shift of both together, and 0 if it ignores a shift of either.
	Moved int
}

// Terms returns the number of the kernel's values in the mean.
func (c *Cyclic) Terms() int { return []int{1, c.Shifts(), c.Shifts() * c.Shifts()}[c.Moved] }

// Shifts returns the number of cyclic shifts of the pixels. Shift g moves the first pixel to pixel g.
func (s Shape) Shifts() int { return max(s.Height, 1) * s.Width }

// Shift returns the place to which shift g moves a coordinate.
func (s Shape) Shift(g, coordinate int) int {
	pixel := coordinate / s.Channels
	row, column := (pixel/s.Width+g/s.Width)%max(s.Height, 1), (pixel+g)%s.Width
	return (row*s.Width+column)*s.Channels + coordinate%s.Channels
}

// Apply sets dst to the input x under shift g.
func (s Shape) Apply(g int, dst, x []float64) {
	rows, length := max(s.Height, 1), s.Width*s.Channels
	across := g % s.Width * s.Channels
	for row := range rows {
		from, to := x[row*length:][:length], dst[(row+g/s.Width)%rows*length:][:length]
		copy(to[across:], from)
		copy(to, from[length-across:])
	}
}

// Period returns the number of times that shift g must be applied to move nothing.
func (s Shape) Period(g int) int {
	return window.Cycles{Rows: max(s.Height, 1), Cols: s.Width}.Period(g)
}

// Orbit returns the distinct shifts of a set of coordinates, each in increasing order. The set itself is first.
func (s Shape) Orbit(coordinates []int) (orbit [][]int) {
	seen := map[string]bool{}
	for g := range s.Shifts() {
		moved := make([]int, len(coordinates))
		for i, c := range coordinates {
			moved[i] = s.Shift(g, c)
		}
		slices.Sort(moved)
		if key := multi.New(moved, moved).Key(); !seen[key] {
			orbit, seen[key] = append(orbit, moved), true
		}
	}
	return orbit
}
