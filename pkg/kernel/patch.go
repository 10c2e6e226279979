package kernel

import (
	"cmp"
	"fmt"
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
	return evalPair(newPatchwise(mustResolve(k, x, y), false), x, y)
}

// Eval returns the kernel at x and y.
func (k Conv) Eval(x, y []float64) float64 {
	return evalPair(newPatchwise(Local(mustResolve(k, x, y)), true), x, y)
}

func (k Local) resolve(dim int) (Local, error) {
	k.Stride = cmp.Or(k.Stride, 1)
	if k.Constituent == nil {
		k.Constituent = Laplace{}
	}
	var err error
	k.Shape, err = k.Shape.resolve(dim)
	if err := cmp.Or(checkRange("the filter size s", k.Filter, maxValues), checkRange("stride", k.Stride, maxValues), err); err != nil {
		return k, err
	}
	if k.Pad != Circular && k.Pad != NoPad {
		return k, fmt.Errorf("pad is %v, and must be circular or none", k.Pad)
	}
	for _, n := range []int{k.Shape.Height, k.Shape.Width} {
		if n != 0 && k.Filter > n {
			return k, fmt.Errorf("the filter size s is %d, and does not fit the shape %v", k.Filter, k.Shape)
		}
	}
	patchDim := anyDim
	if dim != anyDim {
		patchDim = min(k.Filter, k.Shape.rows()) * k.Filter * k.Shape.Channels
	}
	k.Constituent, err = resolve(k.Constituent, patchDim)
	return k, err
}

// An axis lays out the patches along one direction, unwrapped: patch i covers
// pixels[i*stride : i*stride+size], whatever the padding. Pixels that no patch
// covers are left out.
type axis struct {
	count, size, stride int
	pixels              []int
}

func newAxis(n, size, stride int, pad Padding) axis {
	a := axis{count: (n-1)/stride + 1, size: size, stride: min(stride, size)}
	if pad == NoPad {
		a.count = (n-size)/stride + 1
	}
	a.pixels = make([]int, a.span(a.count))
	for p := range a.pixels {
		a.pixels[p] = (p/a.stride*stride + p%a.stride) % n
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
	return tiling{
		down:     newAxis(k.Shape.rows(), min(k.Filter, k.Shape.rows()), k.Stride, k.Pad),
		across:   newAxis(k.Shape.Width, k.Filter, k.Stride, k.Pad),
		shape:    k.Shape,
		allPairs: allPairs,
	}
}

func (t tiling) patches() int { return t.down.count * t.across.count }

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
