package network

import (
	"fmt"

	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/layer"
)

// An axis is a filter that slides along a padded line of pixels.
type axis struct {
	length, filter, stride int
	before, after          int  // the pixels of padding
	wrap                   bool // the padding repeats the line, and is not zero
}

// padded pads a line as package layer says: by just enough for a window to start at every
// multiple of the stride, with the smaller half in front.
func padded(length, filter, stride int, pad layer.Padding) axis {
	a := axis{length: length, filter: filter, stride: stride, wrap: pad == layer.Circular}
	if pad != layer.NoPad {
		total := max(filter-1-(length-1)%stride, 0)
		a.before, a.after = total/2, total-total/2
	}
	return a
}

// paddedAsKernel pads a line as a [kernel.Padding] says: a circular window starts at its own pixel.
func paddedAsKernel(length, filter, stride int, pad kernel.Padding) axis {
	switch pad {
	case kernel.ZeroPad:
		return padded(length, filter, stride, layer.ZeroPad)
	case kernel.NoPad:
		return padded(length, filter, stride, layer.NoPad)
	}
	return axis{length: length, filter: filter, stride: stride, after: filter - 1, wrap: true}
}

// whole is one window that holds the line.
func whole(length int) axis { return axis{length: length, filter: length, stride: 1} }

// each is a window on each pixel by itself.
func each(length int) axis { return axis{length: length, filter: 1, stride: 1} }

// first is one window that holds the first pixel.
func first(length int) axis { return axis{length: length, filter: 1, stride: length} }

func (a axis) positions() int { return (a.before+a.length+a.after-a.filter)/a.stride + 1 }

// pixel returns the pixel under a tap of the filter at a position, unless that is a zero of the padding.
func (a axis) pixel(position, tap int) (i int, ok bool) {
	if i = position*a.stride + tap - a.before; a.wrap {
		if i %= a.length; i < 0 {
			i += a.length
		}
	}
	return i, 0 <= i && i < a.length
}

// A grid is a filter that slides over an image, or over a signal as its one row.
type grid struct{ rows, cols axis }

// slide lays a filter along each side of a resolved shape.
func slide(shape kernel.Shape, along func(length int) axis) grid {
	if shape.Height == 0 {
		return grid{each(1), along(shape.Width)}
	}
	return grid{along(shape.Height), along(shape.Width)}
}

func (g grid) pixels() int    { return g.rows.length * g.cols.length }
func (g grid) positions() int { return g.rows.positions() * g.cols.positions() }
func (g grid) taps() int      { return g.rows.filter * g.cols.filter }

// visit calls f with the pixel under each tap at each position, and skips the zero padding.
// All three are numbered row by row, and positions and pixels run on from point to point.
func (g grid) visit(points int, f func(position, tap, pixel int)) {
	across, positions, pixels := g.cols.positions(), g.positions(), g.pixels()
	for position := range positions {
		for i := range g.rows.filter {
			row, inside := g.rows.pixel(position/across, i)
			for j := 0; inside && j < g.cols.filter; j++ {
				col, ok := g.cols.pixel(position%across, j)
				for p := 0; ok && p < points; p++ {
					f(p*positions+position, i*g.cols.filter+j, p*pixels+row*g.cols.length+col)
				}
			}
		}
	}
}

// A window lists the places in a row that one filter reads.
type window []int

// windows returns the window of every position of a filter on a resolved shape, with
// channels last. The padding is not zero.
func windows(shape kernel.Shape, filter, stride int, pad kernel.Padding) ([]window, error) {
	g := slide(shape, func(length int) axis { return paddedAsKernel(length, filter, stride, pad) })
	places := float64(g.positions()) * float64(g.taps()) * float64(shape.Channels)
	if err := memory.Check(fmt.Sprintf("a layer with filters of size %d", filter), 8*places); err != nil {
		return nil, err
	}
	all := make([]window, g.positions())
	for i := range all {
		all[i] = make(window, 0, g.taps()*shape.Channels)
	}
	g.visit(1, func(position, _, pixel int) {
		for channel := range shape.Channels {
			all[position] = append(all[position], pixel*shape.Channels+channel)
		}
	})
	return all, nil
}

// readWithBias copies the window's values from row into dst, followed by a 1, the input that a bias multiplies.
func (w window) readWithBias(dst, row []float64) {
	for i, place := range w {
		dst[i] = row[place]
	}
	dst[len(w)] = 1
}
