package kernel

import (
	"github.com/convspectra/convspectra/internal/window"
)

// Local is the locally connected kernel: the mean of C(xᵢ, yᵢ) over the patches
// i, where C is the constituent (Favero et al., Eq. 14).
//
// A patch is Filter pixels long, or Filter×Filter on an image, and reaches the
// constituent flat, with channels last. Patches start at 0, Stride, 2·Stride, …
// on each axis; Stride = Filter makes them disjoint when it divides the length.
type Local struct {
	Constituent Kernel  // nil means Laplace{}
	Filter      int     // from 1 to the length of an axis
	Stride      int     // 0 means 1
	Pad         Padding // Circular or NoPad
	Shape       Shape
}

// Conv is the convolutional kernel: the mean of C(xᵢ, yⱼ) over all pairs of
// patches. Its fields are those of [Local].
type Conv struct {
	Constituent Kernel
	Filter      int
	Stride      int
	Pad         Padding
	Shape       Shape
}

// Eval returns the kernel at x and y.
func (k Local) Eval(x, y []float64) float64 {
	return evalPair(newScalarPlan(mustResolve(k, x, y), false), x, y)
}

// Eval returns the kernel at x and y.
func (k Conv) Eval(x, y []float64) float64 {
	return evalPair(newScalarPlan(Local(mustResolve(k, x, y)), true), x, y)
}

func (k Local) resolve(dim int) (Local, error) {
	var err error
	if k.Shape, err = k.Shape.resolve(dim); err != nil {
		return k, err
	}
	w := k.Windows(k.Shape)
	if err := w.check(); err != nil {
		return k, err
	}
	patchDim := anyDim
	if dim != anyDim {
		patchDim = w.Patch.values()
	}
	k.Stride = w.Stride
	k.Constituent, err = resolve(w.Constituent, patchDim)
	return k, err
}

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

// A tiling is the layout of a resolved kernel's patches, and which pairs it takes.
type tiling struct {
	down, across axis
	shape        Shape
	allPairs     bool
}

func newTiling(k Local, allPairs bool) tiling {
	along := func(side int) axis { return newAxis(window.NewAxis(side, k.Filter, k.Stride, window.Padding(k.Pad))) }
	return tiling{down: along(k.Shape.Height), across: along(k.Shape.Width), shape: k.Shape, allPairs: allPairs}
}

func (t tiling) patches() int { return t.down.count * t.across.count }

// patchLen returns the number of values in a patch.
func (t tiling) patchLen() int { return t.down.size * t.across.size * t.shape.Channels }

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
	at := (t.down.pixels[i]*t.shape.Width + t.across.pixels[j]) * t.shape.Channels
	return x[at : at+t.shape.Channels]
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
			dst = append(dst, t.pixel(x, top+i, left+j)[:run*t.shape.Channels]...)
		}
	}
	return dst
}
