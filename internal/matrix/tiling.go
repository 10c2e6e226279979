package matrix

import (
	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/window"
)

// An axis lays out the patches along one direction, unwrapped: patch i covers
// pixels[i*stride : i*stride+size], whatever the padding. Pixels that no patch
// covers are left out.
type axis struct {
	count, size, stride int
	pixels              []int
}

func newAxis(w window.Axis) axis {
	a := axis{count: w.Count, size: w.Size, stride: min(w.Stride, w.Size)}
	a.pixels = make([]int, a.span(a.count))
	for p := range a.pixels {
		a.pixels[p] = w.At(p/a.stride, p%a.stride)
	}
	return a
}

// span returns the number of pixels under count neighbouring patches.
func (a axis) span(count int) int { return (count-1)*a.stride + a.size }

// A tiling is the layout of a kernel's patches. The kernel compares all pairs of them, or only those in the same
// place.
type tiling struct {
	down, across axis
	width        int // of an input, in pixels
	channels     int
	allPairs     bool
}

// newTiling returns the patches of k. A network takes its whole input at once.
func newTiling(k *lowered.Kernel) tiling {
	g := k.Grid
	if k.Network != nil {
		one := window.NewAxis(0, 1, 1, window.None)
		g = window.Grid{Rows: one, Cols: one, Channels: g.Rows.Side * g.Cols.Side * g.Channels}
	}
	return tiling{down: newAxis(g.Rows), across: newAxis(g.Cols), width: g.Cols.Side, channels: g.Channels, allPairs: g.Pooled}
}

func (t tiling) patches() int { return t.down.count * t.across.count }

// patchLen returns the number of values in a patch.
func (t tiling) patchLen() int { return t.down.size * t.across.size * t.channels }

// pairs returns the number of terms in the kernel's mean.
func (t tiling) pairs() float64 {
	n := float64(t.patches())
	if t.allPairs {
		return n * n
	}
	return n
}

// pixel returns the channels of x at an unwrapped position.
func (t tiling) pixel(x []float64, i, j int) []float64 {
	at := (t.down.pixels[i]*t.width + t.across.pixels[j]) * t.channels
	return x[at : at+t.channels]
}

// appendPatch appends a patch of x, flat.
func (t tiling) appendPatch(dst, x []float64, patch int) []float64 {
	top, left := patch/t.across.count*t.down.stride, patch%t.across.count*t.across.stride
	run := 1 // the pixels of a row that lie together in x
	if t.across.pixels[left+t.across.size-1]-t.across.pixels[left] == t.across.size-1 {
		run = t.across.size
	}
	for i := range t.down.size {
		for j := 0; j < t.across.size; j += run {
			dst = append(dst, t.pixel(x, top+i, left+j)[:run*t.channels]...)
		}
	}
	return dst
}
