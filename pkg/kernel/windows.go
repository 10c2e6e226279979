package kernel

import (
	"cmp"
	"fmt"

	"github.com/convspectra/convspectra/internal/capability"
)

// A Shaped kernel divides its inputs into pixels.
type Shaped interface {
	Kernel
	// InputShape returns the kernel's shape, whose zero fields have their usual meaning.
	InputShape() Shape
}

// A Windowed kernel is the mean of a constituent over windows of its inputs. Its
// spectrum follows from the constituent's.
type Windowed interface {
	Shaped
	// Windows returns the windows of a valid kernel on an input, whose shape is
	// InputShape with every size filled in.
	Windows(input Shape) Windows
}

// Windows are the patches that a [Windowed] kernel averages over.
type Windows struct {
	Constituent  Kernel  // on one patch
	Input, Patch Shape   // with the same channels
	Stride       int     // at least 1
	Pad          Padding // Circular or NoPad
	Pooled       bool    // each patch meets every other, as in [Conv]
}

// WindowsOf returns the windows of k on inputs of dim values. A kernel that is not
// [Windowed] is the constituent of one window, on a signal with one channel.
// Whether the constituent fits a patch is left to [Resolve].
func WindowsOf(k Kernel, dim int) (Windows, error) {
	windowed, ok := capability.Of[Windowed](k)
	if !ok || dim < 1 {
		k, err := Resolve(k, dim)
		return oneWindow(k, Shape{Width: dim, Channels: 1}), err
	}
	_, err := resolve(k, anyDim)
	var w Windows
	if err == nil {
		if w.Input, err = windowed.InputShape().resolve(dim); err == nil {
			w = windowed.Windows(w.Input)
			err = w.check()
		}
	}
	if err == nil && (w.Input.values() != dim || w.Patch.Channels != w.Input.Channels || (w.Patch.Height < 1) != (w.Input.Height == 0)) {
		err = fmt.Errorf("%T cuts patches of shape %v from the shape %v, for inputs of %d values", k, w.Patch, w.Input, dim)
	}
	if err != nil {
		return w, fmt.Errorf("kernel: %w", err)
	}
	return w, nil
}

func oneWindow(k Kernel, input Shape) Windows {
	return Windows{Constituent: k, Input: input, Patch: input, Stride: max(input.Height, input.Width)}
}

func (w Windows) check() error {
	switch err := cmp.Or(checkRange("the filter size s", w.Patch.Width, maxValues), checkRange("stride", w.Stride, maxValues)); {
	case err != nil:
		return err
	case w.Pad != Circular && w.Pad != NoPad:
		return fmt.Errorf("pad is %v, and must be circular or none", w.Pad)
	case w.Patch.Height > w.Input.Height, w.Input.Width != 0 && w.Patch.Width > w.Input.Width:
		return fmt.Errorf("the filter size s is %d, and does not fit the shape %v", w.Patch.Width, w.Input)
	}
	return nil
}

// InputShape returns k.Shape.
func (k Local) InputShape() Shape { return k.Shape }

// InputShape returns k.Shape.
func (k Conv) InputShape() Shape { return k.Shape }

// InputShape returns k.Shape.
func (k CGPK) InputShape() Shape { return k.Shape }

// InputShape returns k.Shape.
func (k CNTK) InputShape() Shape { return k.Shape }

// Windows returns the kernel's patches.
func (k Local) Windows(input Shape) Windows {
	w := Windows{Constituent: k.Constituent, Input: input, Stride: cmp.Or(k.Stride, 1), Pad: k.Pad}
	if w.Patch = (Shape{Width: k.Filter, Channels: input.Channels}); input.Height > 0 {
		w.Patch.Height = k.Filter
	}
	if w.Constituent == nil {
		w.Constituent = Laplace{}
	}
	return w
}

// Windows returns the kernel's patches, pooled.
func (k Conv) Windows(input Shape) Windows {
	w := Local(k).Windows(input)
	w.Pooled = true
	return w
}

// Windows returns the receptive fields that the head reads, with the EqNet kernel
// of one as the constituent (Geifman et al., Theorem E.1). Zero padding makes the
// fields unlike each other, and then the whole input is the one window.
func (k CGPK) Windows(input Shape) Windows { return k.windows(input, false) }

// Windows is as [CGPK.Windows].
func (k CNTK) Windows(input Shape) Windows { return CGPK(k).windows(input, true) }

func (k CGPK) windows(input Shape, tangent bool) Windows {
	k.Shape = input
	k, _ = k.resolve(anyDim)
	w, reach := oneWindow(nil, input), k.reach()
	if k.Pad == Circular || reach == 1 {
		w.Patch.Height, w.Patch.Width = min(input.Height, reach), min(input.Width, reach)
		if w.Pooled = k.Head == GAP; k.Head != EqNet {
			w.Stride = 1
		}
		k.Head, k.Shape = EqNet, w.Patch
		if w.Patch.pixels() == 1 { // Geifman et al., Lemma D.4
			if w.Constituent = (GPK{k.Depth}); tangent {
				w.Constituent = NTK{k.Depth}
			}
			return w
		}
	}
	w.Constituent = k.withTangent(tangent)
	return w
}

// withTangent returns the network's CNTK if tangent is set, and otherwise k.
func (k CGPK) withTangent(tangent bool) Kernel {
	if tangent {
		return CNTK(k)
	}
	return k
}
