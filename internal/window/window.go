// Package window is the geometry of a filter that slides over a signal or an
// image: where its windows lie, which of them hold a pixel, and which shifts
// permute them.
//
// Coordinates are numbered by row, column and channel, in an input and in a
// window alike. A signal is an image of one row.
package window

import "slices"

// Padding says what a window sees past the edge. The values are those of kernel.Padding.
type Padding int

// The paddings.
const (
	Circular Padding = iota // windows start at their own pixel, and wrap around
	None                    // only the windows that fit are kept
	Zero                    // windows are centred, and may reach outside
)

// Outside is the position of a pixel in the zero padding.
const Outside = -1

// An Axis has Count windows of Size pixels, which start Lead pixels before 0, Stride,
// 2·Stride and so on.
type Axis struct {
	Side, Size, Stride, Count int
	Lead                      int
	Pad                       Padding
}

// NewAxis lays windows along side pixels. A side of 0 is the height of a signal:
// one pixel, in one window.
func NewAxis(side, size, stride int, pad Padding) Axis {
	if side == 0 {
		return Axis{1, 1, 1, 1, 0, pad}
	}
	a := Axis{side, size, stride, (side-1)/stride + 1, 0, pad}
	if pad == None {
		a.Count = (side-size)/stride + 1
	}
	if pad == Zero {
		a.Lead = size / 2
	}
	return a
}

// Balanced returns a with windows that overhang both ends equally, or the far end by one pixel more.
func (a Axis) Balanced() Axis {
	a.Lead = max(0, (a.Count-1)*a.Stride+a.Size-a.Side) / 2
	return a
}

// At returns the position of pixel i of window w, or [Outside].
func (a Axis) At(w, i int) int {
	p := w*a.Stride + i - a.Lead
	if a.Pad == Zero && (p < 0 || p >= a.Side) {
		return Outside
	}
	return (p%a.Side + a.Side) % a.Side
}

// offset is the inverse of At. It is Size or more if window w does not hold p.
func (a Axis) offset(w, p int) int { return (p - w*a.Stride + a.Side) % a.Side }

// covering returns the windows that hold position p, in an order that shifting p
// does not change.
func (a Axis) covering(p int) (windows []int) {
	if a.Count == 1 { // spares a fully connected kernel the loop
		if p < a.Size {
			return []int{0}
		}
		return nil
	}
	for offset := range a.Size {
		if start := (p - offset + a.Side) % a.Side; start%a.Stride == 0 && start/a.Stride < a.Count {
			windows = append(windows, start/a.Stride)
		}
	}
	return windows
}

// A Grid is the windows on an input, numbered row by row.
type Grid struct {
	Rows, Cols Axis
	Channels   int
	// Pooled says that each window of one input meets every window of the other.
	Pooled bool
}

// Count returns the number of windows.
func (g Grid) Count() int { return g.Rows.Count * g.Cols.Count }

// InputPixels returns the number of pixels in the input.
func (g Grid) InputPixels() int { return g.Rows.Side * g.Cols.Side }

// Size returns the number of values in a window.
func (g Grid) Size() int { return g.Rows.Size * g.Cols.Size * g.Channels }

// Pixel returns the number of pixel i of window number id, or [Outside].
func (g Grid) Pixel(id, i int) int {
	row, col := g.Rows.At(id/g.Cols.Count, i/g.Cols.Size), g.Cols.At(id%g.Cols.Count, i%g.Cols.Size)
	if row == Outside || col == Outside {
		return Outside
	}
	return row*g.Cols.Side + col
}

// Window returns the coordinates in window number id, without those that are outside.
func (g Grid) Window(id int) []int {
	coords := make([]int, 0, g.Size())
	for i := range g.Rows.Size * g.Cols.Size {
		for c, pixel := 0, g.Pixel(id, i); c < g.Channels && pixel != Outside; c++ {
			coords = append(coords, pixel*g.Channels+c)
		}
	}
	return coords
}

// locate splits the number of a coordinate.
func (g Grid) locate(i int) (row, col, channel int) {
	pixel := i / g.Channels
	return pixel / g.Cols.Side, pixel % g.Cols.Side, i % g.Channels
}

// Placements finds the windows that hold all of a non-empty set of coordinates. It
// returns where the coordinates sit in each, and the lowest number among those
// windows. The windows must fit the input, and have no lead.
func (g Grid) Placements(support []int) (places [][]int, first int) {
	first = g.Count()
	row, col, _ := g.locate(support[0])
	columns := g.Cols.covering(col)
	place := make([]int, len(support))
	for _, wr := range g.Rows.covering(row) {
	windows:
		for _, wc := range columns {
			for i, coord := range support {
				r, c, channel := g.locate(coord)
				r, c = g.Rows.offset(wr, r), g.Cols.offset(wc, c)
				if r >= g.Rows.Size || c >= g.Cols.Size {
					continue windows
				}
				place[i] = (r*g.Cols.Size+c)*g.Channels + channel
			}
			places, first = append(places, slices.Clone(place)), min(first, wr*g.Cols.Count+wc)
		}
	}
	return places, first
}

// Holder returns the number of the window in which a coordinate has a place that [Grid.Placements] gave.
func (g Grid) Holder(coordinate, place int) int {
	row, col, _ := g.locate(coordinate)
	place /= g.Channels
	number := func(a Axis, p, offset int) int { return (p - offset + a.Side) % a.Side / a.Stride }
	return number(g.Rows, row, place/g.Cols.Size)*g.Cols.Count + number(g.Cols, col, place%g.Cols.Size)
}

// Mirror returns the pixel that is as far from the end of an increasing list as p is from its start.
func Mirror(pixels []int, p int) int {
	i, _ := slices.BinarySearch(pixels, p)
	return pixels[len(pixels)-1-i]
}
