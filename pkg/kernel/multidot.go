package kernel

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/pkg/series"
)

// maxPixels bounds the pixels of a multi-dot-product kernel.
const maxPixels = 1 << 20

// MultiDotProduct is a kernel on the multisphere, whose points are rows of unit
// pixels, that depends only on the dot products t_i = ⟨x_i, y_i⟩ of corresponding
// pixels. The kernels of this package are safe for concurrent use.
type MultiDotProduct interface {
	Kernel
	// Pixels returns the number of pixels.
	Pixels() int
	// At returns the kernel of two points whose pixels have the dot products t.
	// It does not change t, and panics unless len(t) is Pixels().
	At(t []float64) float64
}

// AsMultiDot returns k as a function of the dot products of that many unit pixels.
// With pixels 0, it takes as many as k's Shape or receptive field has.
//
// The kernel may be a [CGPK] or [CNTK] with the EqNet or trace head, whose
// receptive field wraps around or meets the padding if the pixels are too few; a
// [Network] with the flatten or pixel head, or with none; a [MultiDotProduct] kernel, which
// ignores pixels beyond its own; or a [DotProduct] kernel on one pixel. Pooling, by
// gap or between layers, compares different pixels, and is refused.
//
// A Network averages over the channels of a pixel, so its function depends on
// their number. It takes that from its Shape, even if no layer is spatial.
//
// The result's Eval scales each pixel to unit length. Its At does not allocate.
func AsMultiDot(k Kernel, pixels int) (MultiDotProduct, error) {
	if pixels < 0 || pixels > maxPixels {
		return nil, fmt.Errorf("kernel: %d pixels; the limit is %d", pixels, maxPixels)
	}
	if _, err := resolve(k, anyDim); err != nil {
		return nil, fmt.Errorf("kernel: %w", err)
	}
	switch k := concrete(k, anyDim).(type) {
	case CGPK:
		return wirePreset(k, pixels, false)
	case CNTK:
		return wirePreset(CGPK(k), pixels, true)
	case Network:
		return wireNetwork(k, pixels)
	case MultiDotProduct:
		switch own := k.Pixels(); {
		case pixels == 0 || pixels == own:
			return k, nil
		case pixels > own:
			if factors, ok := k.(Factorizable); ok {
				return slices.Concat(factors, make(Factorizable, pixels-own)), nil
			}
			return widened{k, pixels}, nil
		default:
			return nil, fmt.Errorf("kernel: %d pixels given to a kernel of %d", pixels, own)
		}
	case DotProduct:
		if pixels <= 1 {
			return Factorizable{k}, nil
		}
		return nil, fmt.Errorf("kernel: %T is a function of one dot product, not of %d; Factorizable makes a product of such kernels", k, pixels)
	}
	return nil, fmt.Errorf("kernel: %T is not known as a function of its pixels' dot products", k)
}

// OnPixels is [Resolve] for inputs that are known to be pixels of so many channels.
//
// By itself a [MultiDotProduct] kernel cuts a row into as many pixels as it has,
// whatever their length. Here it reads the first pixels and ignores the rest, as
// in [AsMultiDot]. So does the constituent of a [Local] or [Conv] whose shape has
// those channels. A [Network], [Cyclic] or teacher whose shape has one channel is
// given these, unless its shape has another number of pixels.
func OnPixels(k Kernel, pixels, channels int) (Kernel, error) {
	k, err := widen(k, pixels, channels)
	if err != nil {
		return nil, err
	}
	return Resolve(k, pixels*channels)
}

// widen adapts k to inputs of that many pixels and channels, as [OnPixels] describes, without resolving it.
func widen(k Kernel, pixels, channels int) (Kernel, error) {
	value, _ := pointee(k)
	switch v := value.(type) {
	case MultiDotProduct:
		if m, err := AsMultiDot(v, pixels); err != nil || v.Pixels() != pixels {
			return m, err
		}
	case Network:
		if v.Shape.adoptChannels(pixels, channels) {
			return v, nil
		}
	case Harmonic:
		if !v.Shape.adoptChannels(pixels, channels) && v.Shape == (Shape{}) {
			v.Shape.Channels = 1
		}
		return v, nil
	case Target:
		v.Shape.adoptChannels(pixels, channels)
		return v, nil
	case Product:
		v.Shape.adoptChannels(pixels, channels)
		return v, nil
	case Cyclic:
		return v.widen(pixels, channels)
	case Local:
		if v.hasPixelwiseConstituent(channels) {
			return v.widen()
		}
	case Conv:
		if Local(v).hasPixelwiseConstituent(channels) {
			l, err := Local(v).widen()
			return Conv(l), err
		}
	}
	return k, nil
}

// adoptChannels sets the channels of a shape that has only one, and reports whether it did. A shape with another
// number of pixels is left alone.
func (s *Shape) adoptChannels(pixels, channels int) bool {
	ok := channels > 1 && (s.Channels == 0 || s.Channels == 1) && (s.Width == 0 || s.pixels() == pixels)
	if ok {
		s.Channels = channels
	}
	return ok
}

func (k Local) hasPixelwiseConstituent(channels int) bool {
	switch k.Constituent.(type) {
	case MultiDotProduct, Harmonic, Target, *Harmonic, *Target:
		return k.Shape.Channels == channels
	}
	return false
}

func (k Local) widen() (_ Local, err error) {
	k.Constituent, err = widen(k.Constituent, k.patch().pixels(), k.Shape.Channels)
	return k, err
}

// checkPixels checks that inputs of dim values divide into that many pixels.
func checkPixels(pixels, dim int) error {
	if err := checkRange("the number of pixels", pixels, maxPixels); err != nil {
		return err
	}
	if dim%pixels != 0 {
		return fmt.Errorf("inputs of %d values do not divide into %d pixels", dim, pixels)
	}
	return nil
}

func mustHavePixels(t []float64, pixels int) {
	if len(t) != pixels {
		panic(fmt.Sprintf("kernel: %d dot products given to a kernel of %d pixels", len(t), pixels))
	}
}

// evalPixels cuts x and y into k's pixels, and returns k at their cosines.
func evalPixels(k MultiDotProduct, x, y []float64) float64 {
	pixels := k.Pixels()
	if len(x) != len(y) || pixels < 1 || len(x)%pixels != 0 {
		panic(fmt.Sprintf("kernel: rows of %d and %d values do not hold %d pixels each", len(x), len(y), pixels))
	}
	t, channels := make([]float64, pixels), len(x)/pixels
	for i := range t {
		t[i] = pixelCosine(x[i*channels:(i+1)*channels], y[i*channels:(i+1)*channels])
	}
	return k.At(t)
}

// MultiDotFunc makes a [MultiDotProduct] kernel of a function on [−1, 1]^pixels.
// Its Eval cuts each row into that many pixels, and gives f their cosines.
// The function must not change or keep t, and may be called concurrently.
func MultiDotFunc(pixels int, f func(t []float64) float64) MultiDotProduct {
	return multiDotFunc{pixels, f}
}

type multiDotFunc struct {
	pixels int
	f      func(t []float64) float64
}

func (k multiDotFunc) Pixels() int                 { return k.pixels }
func (k multiDotFunc) Eval(x, y []float64) float64 { return evalPixels(k, x, y) }

func (k multiDotFunc) check(dim int) error {
	return cmp.Or(checkFunction(k.f != nil), checkPixels(k.pixels, dim))
}

func (k multiDotFunc) At(t []float64) float64 {
	mustHavePixels(t, k.pixels)
	return k.f(t)
}

// Polynomial returns the kernel Σ b_n tⁿ, summed over the stored terms of b, with
// a pixel for each variable. It is positive semi-definite if no b_n is negative.
// Unlike a [MultiDotFunc], it can be expanded by [Taylor] and [Expand].
func Polynomial(b series.Series) MultiDotProduct { return polynomial{b, len(b.Orders())} }

type polynomial struct {
	b      series.Series
	pixels int
}

func (k polynomial) Pixels() int                 { return k.pixels }
func (k polynomial) Eval(x, y []float64) float64 { return evalPixels(k, x, y) }
func (k polynomial) check(dim int) error         { return checkPixels(k.pixels, dim) }
func (k polynomial) At(t []float64) float64      { return k.b.Eval(t...) }

// widened extends a kernel to more pixels, and ignores the extra ones.
type widened struct {
	inner  MultiDotProduct
	pixels int
}

func (k widened) Pixels() int                 { return k.pixels }
func (k widened) check(dim int) error         { return checkPixels(k.pixels, dim) }
func (k widened) Eval(x, y []float64) float64 { return evalPixels(k, x, y) }

func (k widened) At(t []float64) float64 {
	mustHavePixels(t, k.pixels)
	return k.inner.At(t[:k.inner.Pixels()])
}
