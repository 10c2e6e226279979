package network

import (
	"fmt"

	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A window lists the places in a row that one filter reads.
type window []int

// outside marks a place in the zero padding.
const outside = -1

// windows returns the window of every position of a filter on a resolved
// shape. Positions, and the places within a window, are in row-major order
// with channels last.
func windows(shape kernel.Shape, filter, stride int, pad kernel.Padding) ([]window, error) {
	places := float64(shape.Width) / float64(stride) * float64(filter) * float64(shape.Channels)
	if shape.Height > 0 {
		places *= float64(shape.Height) / float64(stride) * float64(filter)
	}
	if err := memory.Check(fmt.Sprintf("a layer with filters of size %d", filter), 8*places); err != nil {
		return nil, err
	}
	vertical, horizontal := []window{{0}}, axisWindows(shape.Width, filter, stride, pad)
	if shape.Height > 0 {
		vertical = axisWindows(shape.Height, filter, stride, pad)
	}
	var all []window
	for _, rows := range vertical {
		for _, cols := range horizontal {
			all = append(all, crossWindows(rows, cols, shape))
		}
	}
	return all, nil
}

// axisWindows returns the windows along one axis of the given length.
func axisWindows(length, filter, stride int, pad kernel.Padding) []window {
	last := length - 1
	if pad == kernel.NoPad {
		last = length - filter
	}
	all := make([]window, last/stride+1)
	for i := range all {
		for offset := range filter {
			place := i*stride + offset
			if pad != kernel.ZeroPad {
				place %= length
			} else if place -= filter / 2; place < 0 || place >= length {
				place = outside
			}
			all[i] = append(all[i], place)
		}
	}
	return all
}

// crossWindows returns the window of all channels in the given rows and columns.
func crossWindows(rows, cols window, shape kernel.Shape) window {
	w := make(window, 0, len(rows)*len(cols)*shape.Channels)
	for _, r := range rows {
		for _, c := range cols {
			for channel := range shape.Channels {
				if r == outside || c == outside {
					w = append(w, outside)
				} else {
					w = append(w, (r*shape.Width+c)*shape.Channels+channel)
				}
			}
		}
	}
	return w
}

// read copies the window's values from row into dst.
func (w window) read(dst, row []float64) {
	for i, place := range w {
		if place == outside {
			dst[i] = 0
		} else {
			dst[i] = row[place]
		}
	}
}

// readWithBias is read followed by a 1, the input that a bias multiplies.
func (w window) readWithBias(dst, row []float64) {
	w.read(dst, row)
	dst[len(w)] = 1
}

// addBack is the transpose of read: it adds src to the window's places in row.
func (w window) addBack(row, src []float64) {
	for i, place := range w {
		if place != outside {
			row[place] += src[i]
		}
	}
}
