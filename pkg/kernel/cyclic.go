package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/window"
)

// Cyclic is the mean of a kernel over the cyclic shifts of its inputs' pixels: along a signal,
// or along both axes of an image. Regression with it fits only functions that shifts leave unchanged.
// Its spec is cyclic[SPEC].
//
// If the kernel ignores a shift of both inputs together, as a fully connected one does, this is the mean of
// K(gx, y) over the d shifts g of one input (Mei, Misiakiewicz and Montanari, 2021). For any other kernel
// that mean is not symmetric, so it is taken over the d² shifts of both.
type Cyclic struct {
	Kernel Kernel
	// Shape says how an input divides into the pixels that are shifted. It is ignored if Kernel has windows, and
	// so a shape of its own. With the zero Shape, or a shape of one pixel, each value counts as a pixel.
	Shape Shape
}

// Eval returns the kernel at x and y.
func (k Cyclic) Eval(x, y []float64) float64 {
	c := mustLower(k, x, y).Cyclic
	inner, left, right := mustResolve(k, x, y).Kernel, make([]float64, len(x)), make([]float64, len(y))
	var sum float64
	for term := range c.Terms() {
		c.Apply(term%c.Shifts(), left, x)
		c.Apply(term/c.Shifts(), right, y)
		sum += inner.Eval(left, right)
	}
	return sum / float64(c.Terms())
}

// String returns the kernel's spec, if the kernel that it averages has one.
func (k Cyclic) String() string { return fmt.Sprintf("cyclic[%v]", k.Kernel) }

func (k Cyclic) name() (string, error) {
	return composite(fmt.Sprintf("cyclic on %v", k.Shape), k.Kernel)
}

// parseCyclic reads cyclic[SPEC], whose opening bracket is spec[at].
func parseCyclic(spec string, at int, shape Shape, auto func() (float64, error)) (Kernel, error) {
	inner, closed := strings.CutSuffix(strings.TrimSpace(spec[at+1:]), "]")
	if !closed || strings.TrimSpace(inner) == "" {
		return nil, errors.New("write a kernel between the brackets, as in cyclic[ntk:depth=3]")
	}
	if strings.HasPrefix(inner, "cyclic") {
		return nil, errCyclicTwice
	}
	// The name is replaced by blanks, so that the positions in an error count from the start of the spec.
	k, err := parse(strings.Repeat(" ", utf8.RuneCountInString(spec[:at])+1)+inner, shape, auto)
	if err != nil {
		return nil, err
	}
	return resolve(Cyclic{Kernel: k, Shape: shape}, anyDim)
}

var errCyclicTwice = errors.New("a cyclic kernel cannot be averaged again")

func (k Cyclic) resolve(dim int) (_ Cyclic, err error) {
	switch inner, _ := pointee(k.Kernel); inner.(type) {
	case Cyclic:
		return k, errCyclicTwice
	case Product:
		return k, errors.New("for the sum of a product over its shifts, give the product shifts=all")
	}
	if k.Kernel, err = resolve(k.Kernel, dim); err != nil {
		return k, err
	}
	k.Shape, err = k.pixels().resolveForShifts(dim)
	return k, err
}

// pixels returns the shape of the windows of k.Kernel if it has any, and otherwise k.Shape.
func (k Cyclic) pixels() Shape {
	inner, _ := pointee(k.Kernel)
	if shape, ok := shapeOf(inner); ok && hasWindows(inner) {
		return shape
	}
	return k.Shape
}

// resolveForShifts is resolve for a shape whose pixels are shifted. If it has a single pixel, each value becomes a
// pixel.
func (s Shape) resolveForShifts(dim int) (_ Shape, err error) {
	if s, err = s.resolve(dim); err == nil && dim != anyDim && s.pixels() == 1 {
		s = Shape{Width: dim, Channels: 1}
	}
	return s, err
}

// lowerInto describes a resolved kernel on plain values.
func (k Cyclic) lowerInto(l *lowered.Kernel, on lowered.Inputs) error {
	inner, err := Lower(k.Kernel, on)
	if err != nil {
		return err
	}
	l.Cyclic = &lowered.Cyclic{Shape: lowered.Shape(k.Shape), Of: inner, Moved: 2}
	switch c := inner.Constituent; {
	case inner.Count() > 1 && inner.Count() == k.Shape.pixels() && inner.Cols.Pad == window.Circular:
		if l.Cyclic.Moved = 1; inner.Pooled {
			l.Cyclic.Moved = 0
		}
	case inner.Count() == 1 && inner.Size() == on.Values && (c.Decay != nil || c.Symmetry == lowered.Isotropic):
		l.Cyclic.Moved = 1
	}
	l.Grid, l.Constituent = shiftedWindows(inner.Grid, k.Shape), inner.Constituent
	return nil
}

// shiftedWindows returns the windows of the cyclic mean of a kernel whose windows are g. A window starts at every
// pixel, and all pairs of windows are compared. If g is one window on the whole input, the patch takes the input's
// shape, since g may have been laid out as a single pixel.
func shiftedWindows(g window.Grid, input Shape) window.Grid {
	patch := input
	if g.Size() < input.values() {
		patch.Height, patch.Width = min(g.Rows.Size, input.Height), g.Cols.Size
	}
	return windows(input, patch, 1, Circular, true)
}

// onUnitVectors implements lowerOnUnitVectors for a Cyclic. On a single sphere the shifts move coordinates, and
// are recorded in the constituent rather than as windows.
func (k Cyclic) onUnitVectors(zeta, pixels int) (*lowered.Kernel, error) {
	l, err := lowerOnUnitVectors(k.Kernel, zeta, pixels)
	if err != nil {
		return nil, err
	}
	shape := k.pixels()
	if pixels <= 1 {
		shape, err = shape.resolveForShifts(zeta)
		l.Constituent.Cyclic = lowered.Shape(shape)
		return l, err
	}
	if shape.Channels > 1 && shape.Channels != zeta {
		return nil, wrongChannels(shape, zeta)
	}
	if shape, err = shape.resolve(pixels * cmp.Or(shape.Channels, 1)); err != nil {
		return nil, fmt.Errorf("kernel: %w", err)
	}
	shape.Channels = 1
	l.Grid, l.Head = shiftedWindows(l.Grid, shape), nil // a head keeps only the mean of the windows
	return l, nil
}

// widen implements the function widen for a Cyclic.
func (k Cyclic) widen(pixels, channels int) (_ Kernel, err error) {
	k.Shape.adoptChannels(pixels, channels)
	k.Kernel, err = widen(k.Kernel, pixels, channels)
	return k, err
}
