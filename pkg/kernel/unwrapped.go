package kernel

import "cmp"

// UnwrappedWidth returns the width of the shortest signal on which the kernels treat a pattern in the first length
// pixels as they would on any longer signal. At that width no receptive field wraps round onto itself or onto the
// pattern's other end, and none is cut off beyond the pattern. The width is a multiple of every kernel's stride,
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
	if _, err := resolve(k, anyDim); err != nil {
		return span{stride: 1}, true
	}
	preset := func(k CGPK) (span, bool) {
		k, _ = k.resolve(anyDim)
		if k.Head == EqNet && k.Pad == ZeroPad { // the padding cuts off the first half of its field
			return span{stride: 1, last: k.reach() / 2}, true
		}
		return span{stride: 1, last: k.reach() - 1}, k.Head == EqNet
	}
	switch k := concrete(k, anyDim).(type) {
	case Local:
		return span{stride: cmp.Or(k.Stride, 1), last: k.Filter - 1}, false
	case Cyclic:
		field, _ = fieldOf(k.Kernel)
		return span{stride: 1, last: field.last - field.first}, false
	case Conv:
		return fieldOf(Local(k))
	case CGPK:
		return preset(k)
	case CNTK:
		return preset(CGPK(k))
	case Network:
		// The padding depends on whether the stride divides the side.
		stride := newSpan(maxValues).through(k.Layers).stride
		return newSpan(maxValues / stride * stride).through(k.Layers), k.reach() == 0 || k.readsOnePixel()
	}
	return span{stride: 1}, true
}
