package kernel

import (
	"cmp"
	"fmt"

	"github.com/convspectra/convspectra/internal/matrix"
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
func (k Local) Eval(x, y []float64) float64 { return matrix.ByDefinition(mustLower(k, x, y), x, y) }

// Eval returns the kernel at x and y.
func (k Conv) Eval(x, y []float64) float64 { return matrix.ByDefinition(mustLower(k, x, y), x, y) }

func (k Local) resolve(dim int) (_ Local, err error) {
	if k.Shape, err = k.Shape.resolve(dim); err != nil {
		return k, err
	}
	if err := k.checkWindows(); err != nil {
		return k, err
	}
	patchDim := anyDim
	if dim != anyDim {
		patchDim = k.patch().values()
	}
	k.Stride = cmp.Or(k.Stride, 1)
	k.Constituent, err = resolve(k.constituent(), patchDim)
	return k, err
}

func (k Local) checkWindows() error {
	switch err := cmp.Or(checkRange("the filter size s", k.Filter, maxValues), checkRange("stride", cmp.Or(k.Stride, 1), maxValues)); {
	case err != nil:
		return err
	case k.Pad != Circular && k.Pad != NoPad:
		return fmt.Errorf("pad is %v, and must be circular or none", k.Pad)
	case k.patch().Height > k.Shape.Height, k.Shape.Width != 0 && k.Filter > k.Shape.Width:
		return fmt.Errorf("the filter size s is %d, and does not fit the shape %v", k.Filter, k.Shape)
	}
	return nil
}

func (k Local) constituent() Kernel {
	if k.Constituent == nil {
		return Laplace{}
	}
	return k.Constituent
}

func (k Local) patch() Shape {
	patch := Shape{Width: k.Filter, Channels: k.Shape.Channels}
	if k.Shape.Height > 0 {
		patch.Height = k.Filter
	}
	return patch
}

// grid returns the windows of a kernel whose shape has every size.
func (k Local) grid(pooled bool) window.Grid {
	return windows(k.Shape, k.patch(), cmp.Or(k.Stride, 1), k.Pad, pooled)
}
