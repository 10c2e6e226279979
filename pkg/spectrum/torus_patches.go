package spectrum

import (
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// windowAxis places count windows of length filter along an axis of length
// side, at 0, stride, 2·stride and so on, wrapping around if they must.
type windowAxis struct{ side, filter, stride, count int }

// period returns the length of the cycle on which shifts by the stride permute
// the windows, or 0 if they do not. Disjoint windows that stop short of the
// end are permuted too, on a cycle that leaves the unseen pixels out.
func (a windowAxis) period() int {
	switch span := a.count * a.stride; {
	case a.count == 1:
		return a.side
	case span == a.side, a.stride >= a.filter && span-a.stride+a.filter <= a.side:
		return span
	}
	return 0
}

// covering returns the numbers of the windows that hold position p, in an
// order that shifting p does not change.
func (a windowAxis) covering(p int) []int {
	if a.count == 1 { // spares a fully connected kernel the loop
		if p < a.filter {
			return []int{0}
		}
		return nil
	}
	var windows []int
	for offset := range a.filter {
		if start := (p - offset + a.side) % a.side; start%a.stride == 0 && start/a.stride < a.count {
			windows = append(windows, start/a.stride)
		}
	}
	return windows
}

// offset returns how far position p lies past the start of window w.
func (a windowAxis) offset(w, p int) int { return (p - w*a.stride + a.side) % a.side }

// windowing is the geometry of a fully connected, local or convolutional
// kernel. An input's coordinates are numbered by row, column and channel.
type windowing struct {
	rows, cols  windowAxis
	channels    int
	shared      bool // convolutional: every window meets every other
	constituent kernel.Kernel
}

// newWindowing checks k against inputs of dim values and returns its geometry.
func newWindowing(k kernel.Kernel, dim int) (windowing, error) {
	k, err := kernel.Resolve(k, dim)
	if err != nil {
		return windowing{}, err
	}
	one := windowAxis{1, 1, 1, 1}
	var w windowing
	var local kernel.Local
	switch k := k.(type) {
	case kernel.Local:
		local = k
	case kernel.Conv:
		local, w.shared = kernel.Local(k), true
	default:
		return windowing{rows: one, cols: windowAxis{dim, dim, dim, 1}, channels: 1, constituent: k}, nil
	}
	axis := func(side int) windowAxis {
		last := side - 1
		if local.Pad == kernel.NoPad {
			last = side - local.Filter
		}
		return windowAxis{side, local.Filter, local.Stride, last/local.Stride + 1}
	}
	w.rows, w.cols = one, axis(local.Shape.Width)
	if local.Shape.Height > 0 {
		w.rows = axis(local.Shape.Height)
	}
	w.channels, w.constituent = local.Shape.Channels, local.Constituent
	if _, ok := w.shifts(); w.shared && !ok {
		return w, fmt.Errorf("%w for a convolutional kernel whose patches overlap but do not go evenly round the input: "+
			"use circular padding and a stride that divides the side", ErrUnknown)
	}
	return w, nil
}

// count returns the number of windows.
func (w windowing) count() int { return w.rows.count * w.cols.count }

// patch returns the number of values in a window.
func (w windowing) patch() int { return w.rows.filter * w.cols.filter * w.channels }

// locate splits the number of a coordinate.
func (w windowing) locate(i int) (row, col, channel int) {
	pixel := i / w.channels
	return pixel / w.cols.side, pixel % w.cols.side, i % w.channels
}

// window returns the coordinates in window number id, in the patch's order.
func (w windowing) window(id int) []int {
	top, left := id/w.cols.count*w.rows.stride, id%w.cols.count*w.cols.stride
	coords := make([]int, 0, w.patch())
	for r := range w.rows.filter {
		for c := range w.cols.filter {
			pixel := (top+r)%w.rows.side*w.cols.side + (left+c)%w.cols.side
			for channel := range w.channels {
				coords = append(coords, pixel*w.channels+channel)
			}
		}
	}
	return coords
}

// placements finds the windows that hold all of a non-empty support. It
// returns where the support's coordinates sit in the patch of each, and the
// lowest number among those windows.
func (w windowing) placements(support []int) (places [][]int, first int) {
	first = w.count()
	row, col, _ := w.locate(support[0])
	columns := w.cols.covering(col)
	place := make([]int, len(support))
	for _, wr := range w.rows.covering(row) {
	windows:
		for _, wc := range columns {
			for i, coord := range support {
				r, c, channel := w.locate(coord)
				r, c = w.rows.offset(wr, r), w.cols.offset(wc, c)
				if r >= w.rows.filter || c >= w.cols.filter {
					continue windows
				}
				place[i] = (r*w.cols.filter+c)*w.channels + channel
			}
			places, first = append(places, slices.Clone(place)), min(first, wr*w.cols.count+wc)
		}
	}
	return places, first
}

// shiftGroup is a group of cyclic shifts: by multiples of step, modulo period,
// along the rows and the columns of frame. The zero value is the trivial group.
type shiftGroup struct {
	frame        windowing
	step, period [2]int
}

// shifts returns the group that permutes the windows, if there is one.
func (w windowing) shifts() (g shiftGroup, ok bool) {
	if w.count() == 1 {
		return shiftGroup{}, true
	}
	g.frame = w
	for i, a := range []windowAxis{w.rows, w.cols} {
		if g.period[i] = a.period(); g.period[i] == 0 {
			return shiftGroup{}, false
		}
		g.step[i] = g.period[i] / a.count
	}
	return g, true
}

// invariance returns the group of shifts that the kernel cannot tell apart.
func (w windowing) invariance() shiftGroup {
	if !w.shared {
		return shiftGroup{}
	}
	g, _ := w.shifts()
	return g
}

// order returns the number of shifts in g.
func (g shiftGroup) order() int {
	if g.step[0] == 0 {
		return 1
	}
	return g.period[0] / g.step[0] * (g.period[1] / g.step[1])
}

// join returns the group that g and h generate, if they act on the same cycles.
func (g shiftGroup) join(h shiftGroup) (shiftGroup, bool) {
	switch {
	case g.order() == 1:
		return h, true
	case h.order() == 1:
		return g, true
	case g.period != h.period, g.frame.cols.side != h.frame.cols.side, g.frame.channels != h.frame.channels:
		return g, false
	}
	for i, b := range h.step {
		for b != 0 {
			g.step[i], b = b, g.step[i]%b
		}
	}
	return g, true
}

// stabilizer returns the shifts that map a non-empty support onto itself, each
// as the permutation that it makes of the support's entries. A shift other than
// the identity moves every coordinate, so all its cycles have one length.
func (g shiftGroup) stabilizer(support []int) [][]int {
	var perms [][]int
	if g.order() == 1 {
		identity := make([]int, len(support))
		for i := range identity {
			identity[i] = i
		}
		return append(perms, identity)
	}
	w := g.frame
	row0, col0, channel0 := w.locate(support[0])
	perm := make([]int, len(support))
candidates:
	for _, image := range support {
		row, col, channel := w.locate(image)
		down, right := row-row0+g.period[0], col-col0+g.period[1]
		if channel != channel0 || down%g.step[0] != 0 || right%g.step[1] != 0 {
			continue
		}
		for i, coord := range support {
			r, c, ch := w.locate(coord)
			moved := ((r+down)%g.period[0]*w.cols.side+(c+right)%g.period[1])*w.channels + ch
			if perm[i] = slices.Index(support, moved); perm[i] < 0 {
				continue candidates
			}
		}
		perms = append(perms, slices.Clone(perm))
	}
	return perms
}

// fixing returns how many of the permutations leave values as it is.
func fixing(perms [][]int, values []int) int {
	var n int
perms:
	for _, perm := range perms {
		for i, j := range perm {
			if values[i] != values[j] {
				continue perms
			}
		}
		n++
	}
	return n
}
