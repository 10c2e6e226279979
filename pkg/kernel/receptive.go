package kernel

import (
	"slices"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/units"
	"github.com/convspectra/convspectra/internal/window"
	"github.com/convspectra/convspectra/pkg/layer"
)

// reach returns the side of the receptive field of one pixel that the head reads, on an input that is large enough
// to hold it. It is 0 if no layer is spatial.
func (k Network) reach() int {
	if !graph.Spatial(k.Layers) {
		return 0
	}
	s := newSpan(maxValues).through(k.Layers)
	return min(s.last-s.first+1, maxValues)
}

// readsOnePixel reports whether k has the pixel head.
func (k Network) readsOnePixel() bool {
	layers := graph.Unroll(k.Layers)
	at := slices.IndexFunc(layers, isHead)
	return at >= 0 && layers[at] == layer.Pixel{}
}

// fields returns the receptive fields that the head reads, and the network on one of them. The shape
// of k must be complete.
//
// The kernel is a mean over such fields if the head is flatten or gap with only dense layers after it,
// no local layer comes before gap, no window meets zero padding, and circular strides divide their
// sides. Otherwise the whole input is the only window.
func (k Network) fields() (window.Grid, receptiveField) {
	input, layers := k.Shape, graph.Unroll(k.Layers)
	at := slices.IndexFunc(layers, isHead)
	one, whole := windows(input, input, max(input.Height, input.Width), Circular, false), receptiveField{network: k, patch: input}
	if _, err := k.graph(); err != nil || at < 0 || k.readsOnePixel() ||
		slices.ContainsFunc(layers[at+1:], func(l layer.Layer) bool { _, ok := l.(layer.Dense); return !ok }) {
		return one, whole
	}
	pooled := layers[at] == layer.GAP{}
	rows, cols := newSpan(input.Height).through(layers[:at]), newSpan(input.Width).through(layers[:at])
	if cols.unshared && pooled || rows.count*cols.count == 1 {
		return one, whole
	}
	layers[at] = layer.Pixel{}
	k.Layers = layers
	for _, pad := range []Padding{NoPad, Circular} {
		f, fits := receptiveField{network: k, patch: input}, true
		if input.Height > 0 {
			f.top, f.patch.Height, fits = rows.window(pad)
			fits = fits && rows.stride == cols.stride
		}
		if left, width, ok := cols.window(pad); fits && ok {
			f.left, f.patch.Width = left, width
			return windows(input, f.patch, cols.stride, pad, pooled), f
		}
	}
	return one, whole
}

func isHead(l layer.Layer) bool {
	switch l.(type) {
	case layer.Flatten, layer.GAP, layer.Pixel:
		return true
	}
	return false
}

// A span is the receptive field of a layer along one axis. The input has side pixels and the layer has count.
// Pixel i of the layer reads those of the input from i·stride + first to i·stride + last.
type span struct {
	side, count, stride, first, last int

	nonuniform bool // the pixels are different functions of their fields, as at a padded edge
	unshared   bool // each pixel has its own weights
}

func newSpan(side int) span { return span{side: side, count: max(side, 1), stride: 1} }

func (s span) through(layers layer.Stack) span {
	for _, l := range graph.Unroll(layers) {
		switch l := l.(type) {
		case layer.Conv:
			l = l.WithDefaults()
			s = s.slide(l.Filter, l.Stride, l.Pad)
		case layer.Local:
			s = s.through(layer.Stack{layer.Conv(l)})
			s.unshared = true
		case layer.Pool:
			l = l.WithDefaults()
			s = s.slide(l.Filter, l.Stride, l.Pad)
		case layer.Res:
			s = s.join(s.through(layer.Stack(l)))
		case layer.Sum:
			in := s
			s = in.through(l[0])
			for _, branch := range l[1:] {
				s = s.join(in.through(branch))
			}
		}
	}
	return s
}

func (s span) slide(size, stride int, pad layer.Padding) span {
	if s.side == 0 { // the height of a signal
		return s
	}
	a := graph.Axis(max(s.count, 1), size, stride, pad)
	if overhangs := (a.Count-1)*stride+size > a.Side; overhangs && (a.Pad != window.Circular || s.count*s.stride != s.side) {
		s.nonuniform = true
	}
	s.first, s.last = s.first-a.Lead*s.stride, s.last+(size-1-a.Lead)*s.stride
	s.count, s.stride = a.Count, min(s.stride*stride, maxValues)
	return s
}

func (s span) join(b span) span {
	s.first, s.last = min(s.first, b.first), max(s.last, b.last)
	s.nonuniform, s.unshared = s.nonuniform || b.nonuniform || s.stride != b.stride, s.unshared || b.unshared
	return s
}

// window returns the start and the size of a window that covers the field of pixel 0. The start is a multiple of
// the stride. The result is ok if the pixels are uniform, and sliding that window with that padding gives one
// window for each.
func (s span) window(pad Padding) (start, size int, ok bool) {
	start = -((s.stride - 1 - s.first) / s.stride) * s.stride
	size = s.last - start + 1
	if pad == NoPad {
		ok = start == 0 && size <= s.side && (s.side-size)/s.stride+1 == s.count
	} else {
		ok = s.count*s.stride == s.side
	}
	return start, min(size, s.side), ok && !s.nonuniform
}

// A receptiveField is a network whose output depends only on one patch of its input.
type receptiveField struct {
	network   Network // with a complete shape
	patch     Shape
	top, left int // where the patch starts, which may be before 0
}

// place converts the index of a pixel of the input to its index in the patch. For a pixel outside the patch, the
// result is at least patch.pixels().
func (k receptiveField) place(pixel int) int {
	s := k.network.Shape
	row, col := (pixel/s.Width-k.top)%s.rows(), (pixel%s.Width-k.left)%s.Width
	if col >= k.patch.Width {
		return k.patch.pixels()
	}
	return row*k.patch.Width + col
}

// wire returns the network as a function of the dot products of the patch's unit pixels, which have that many
// channels.
func (k receptiveField) wire(channels int) (*units.Net, error) {
	k.network.Shape.Channels = channels
	net, err := k.network.wire()
	if err != nil {
		return nil, err
	}
	net.Pixels = k.patch.pixels()
	for i, pixel := range net.Seen {
		net.Seen[i] = k.place(pixel)
	}
	return net, nil
}
