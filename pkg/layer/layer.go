package layer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Layer is one of the types of this package, as a value, or an [Activation].
type Layer interface {
	// String returns the layer's spec.
	String() string
}

// A Stack applies its layers in order.
type Stack []Layer

// Dense mixes the channels of each pixel. Its spec is dense(w,b).
type Dense struct {
	W float64 // the weights' standard deviation; 0 means 1
	B float64 // the biases' standard deviation
}

// Conv is a convolution, whose windows are square on an image. Its spec is conv(q,stride,pad,w,b).
type Conv struct {
	Filter int     // q, the side of a window
	Stride int     // 0 means 1
	Pad    Padding // 0 means ZeroPad
	W, B   float64 // as in Dense
}

// Local is [Conv] with weights and biases of its own at each position. Its spec is local(q,stride,pad,w,b).
type Local Conv

// Pool takes the mean over each window, in which any zero padding counts. Its spec is pool(q,stride,pad).
type Pool struct {
	Filter int     // q, the side of a window
	Stride int     // 0 means Filter
	Pad    Padding // 0 means NoPad
}

// Norm gives the channels of each pixel the mean 0 and the variance 1. It adds
// [NormEpsilon] to the variance that it divides by. Its spec is norm.
type Norm struct{}

// NormEpsilon keeps [Norm] finite on a pixel that is zero.
const NormEpsilon = 1e-12

// Flatten is the head that makes one pixel of all the pixels' channels, so that the next
// layer has weights of its own for each. Its spec is flatten.
type Flatten struct{}

// GAP is the head that takes the mean over the pixels. Its spec is gap.
type GAP struct{}

// Pixel is the head that reads the first pixel alone. Its spec is pixel.
type Pixel struct{}

// Res adds the output of its layers to their input. Its spec is res[A].
type Res Stack

// Sum adds the outputs of its branches, of which an empty one is the input. All but one
// must have weights after their last activation, which makes them uncorrelated. Its spec is sum[A | B | …].
type Sum []Stack

// Repeat applies its layers N times, each time with new weights. Its spec is N*[A].
type Repeat struct {
	N      int
	Layers Stack
}

// Padding says what a window sees past the edge. Its zero value is the layer's default.
//
// A padded axis of n pixels has ⌈n/stride⌉ windows. They overhang it equally at both
// ends, or by one pixel more at the far end.
type Padding int

// The paddings, which stax calls SAME, CIRCULAR and VALID.
const (
	ZeroPad  Padding = iota + 1 // zeros
	Circular                    // the other end of the input
	NoPad                       // only the windows that fit are kept
)

var paddings = []string{ZeroPad: "zero", Circular: "circular", NoPad: "none"}

// String returns the padding's name in a spec.
func (p Padding) String() string {
	if p < ZeroPad || p > NoPad {
		return strconv.Itoa(int(p))
	}
	return paddings[p]
}

// WithDefaults returns l with its defaults filled in.
func (l Dense) WithDefaults() Dense { return Dense{cmp.Or(l.W, 1), l.B} }

// WithDefaults returns l with its defaults filled in.
func (l Conv) WithDefaults() Conv {
	return Conv{l.Filter, cmp.Or(l.Stride, 1), cmp.Or(l.Pad, ZeroPad), cmp.Or(l.W, 1), l.B}
}

// WithDefaults returns l with its defaults filled in.
func (l Pool) WithDefaults() Pool {
	return Pool{l.Filter, cmp.Or(l.Stride, l.Filter), cmp.Or(l.Pad, NoPad)}
}

func (s Stack) String() string {
	return strings.Join(slices.DeleteFunc(specs(s), func(spec string) bool { return spec == "" }), " ")
}

func (l Dense) String() string { return call("dense", named("w", l.W, 1), named("b", l.B, 0)) }
func (l Conv) String() string  { return l.spec("conv") }
func (l Local) String() string { return Conv(l).spec("local") }

func (l Conv) spec(name string) string {
	return call(name, strconv.Itoa(l.Filter), named("stride", l.Stride, 1), named("pad", l.Pad, ZeroPad), named("w", l.W, 1), named("b", l.B, 0))
}

func (l Pool) String() string {
	return call("pool", strconv.Itoa(l.Filter), named("stride", l.Stride, l.Filter), named("pad", l.Pad, NoPad))
}

func (Norm) String() string     { return "norm" }
func (Flatten) String() string  { return "flatten" }
func (GAP) String() string      { return "gap" }
func (Pixel) String() string    { return "pixel" }
func (l Res) String() string    { return "res[" + Stack(l).String() + "]" }
func (l Sum) String() string    { return "sum[" + strings.TrimSpace(strings.Join(specs(l), " | ")) + "]" }
func (l Repeat) String() string { return fmt.Sprintf("%d*[%v]", l.N, l.Layers) }

func specs[T any](items []T) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = fmt.Sprint(item)
	}
	return texts
}

// named returns key=v, or nothing if v is zero or the default.
func named[T comparable](key string, v, fallback T) string {
	var zero T
	if v == zero || v == fallback {
		return ""
	}
	return fmt.Sprintf("%s=%v", key, v)
}

// call writes a name with those of the arguments that are not empty.
func call(name string, arguments ...string) string {
	if given := strings.Fields(strings.Join(arguments, " ")); len(given) > 0 {
		return name + "(" + strings.Join(given, ",") + ")"
	}
	return name
}
