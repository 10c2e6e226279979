package kernel

import (
	"slices"

	"github.com/convspectra/convspectra/internal/capability"
	"github.com/convspectra/convspectra/pkg/layer"
)

// UnwrappedWidth returns the least width of a signal on which the kernels treat a pattern of its first
// length pixels as they would on any longer one. No receptive field then wraps round to meet itself or
// the pattern's other end, or is cut off past the pattern. The width is a multiple of every stride,
// and is length if no kernel has windows.
func UnwrappedWidth(length int, kernels ...Kernel) int {
	width, period := length, 1
	for _, k := range kernels {
		f, single := fieldOf(k)
		if single {
			width = max(width, max(length, f.last+1)-min(f.first, 0))
		} else {
			lastStart := f.first + (length-1-f.first)/f.stride*f.stride
			width = max(width, lastStart+f.last-f.first+1, f.last-f.first+1)
		}
		for step := period; period%f.stride != 0 && period < maxValues; {
			period += step
		}
	}
	return (width + period - 1) / period * period
}

// fieldOf returns the receptive field of the first pixel that k's head reads on a long signal, and
// whether the head reads no other. A kernel without windows has a single field of one pixel.
func fieldOf(k Kernel) (field span, single bool) {
	if value, ok := pointee(k); ok {
		k = value
	}
	if net, ok := k.(Network); ok && net.Reach() > 0 {
		// The padding depends on whether the stride divides the side.
		stride := newSpan(maxValues).through(net.Layers).stride
		single = slices.ContainsFunc(unnested(net.Layers), func(l layer.Layer) bool { _, ok := l.(layer.Pixel); return ok })
		return newSpan(maxValues / stride * stride).through(net.Layers), single
	}
	if preset, ok := capability.Of[ArcCosine](k); ok && preset.Architecture().Reach > 0 {
		a := preset.Architecture()
		if a.Head == EqNet && a.Pad == ZeroPad { // the padding cuts off the first half of its field
			return span{stride: 1, last: a.Reach / 2}, true
		}
		return span{stride: 1, last: a.Reach - 1}, a.Head == EqNet
	}
	if w, err := WindowsOf(k, maxValues); err == nil && w.Patch != w.Input {
		return span{stride: w.Stride, last: w.Patch.Width - 1}, false
	}
	return span{stride: 1}, true
}
