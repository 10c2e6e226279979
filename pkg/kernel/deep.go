package kernel

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/matrix"
	"github.com/convspectra/convspectra/internal/units"
	"github.com/convspectra/convspectra/internal/window"
)

const (
	maxDepth  = 1000
	maxFilter = 1024 // of a deep kernel, whose filters may exceed the input
)

// Kappa0 is the arc-cosine kernel of order 0, κ0(u) = 1 − arccos(u)/π.
// A cosine that rounding has pushed beyond ±1 counts as ±1.
func Kappa0(u float64) float64 {
	k0, _ := units.Kappas(u)
	return k0
}

// Kappa1 is the arc-cosine kernel of order 1, κ1(u) = u·κ0(u) + √(1−u²)/π.
// A cosine that rounding has pushed beyond ±1 counts as ±1.
func Kappa1(u float64) float64 {
	_, k1 := units.Kappas(u)
	return k1
}

// GPK is the Gaussian process kernel of a fully connected network with Depth
// ReLU layers and no biases. On unit vectors it is κ1 applied Depth times to x·y.
type GPK struct {
	Depth int // from 1 to 1000
}

// NTK is the neural tangent kernel of the network of [GPK]. It is not
// normalised: NTK(x, x) = (Depth+1)‖x‖².
type NTK struct {
	Depth int // from 1 to 1000
}

// A Head is the last layer of a convolutional network.
type Head int

const (
	// EqNet reads the first pixel only.
	EqNet Head = iota
	// Trace gives each pixel its own weights. Its kernel is the mean of EqNet's
	// over the shifts of both inputs together.
	Trace
	// GAP (global average pooling) reads the mean over the pixels. Its kernel
	// is the mean of EqNet's over the shifts of each input separately.
	GAP
)

// String returns the head's name in a spec.
func (h Head) String() string { return enumName(h, "eqnet", "trace", "gap") }

// CGPK is the Gaussian process kernel of a convolutional network with Depth
// ReLU layers, stride 1 and no biases. The package comment gives the recursion.
type CGPK struct {
	Depth  int // from 1 to 1000
	Filter int // the filter size q of every layer after the first; 0 means 3
	First  int // the first layer's filter size; 0 means 1
	Head   Head
	Pad    Padding // Circular, or ZeroPad with odd filters
	Shape  Shape
}

// CNTK is the neural tangent kernel of the network of [CGPK], with the same fields.
type CNTK struct {
	Depth  int
	Filter int
	First  int
	Head   Head
	Pad    Padding
	Shape  Shape
}

// Eval returns the kernel at x and y.
func (k GPK) Eval(x, y []float64) float64 { return evalDeep(k, x, y) }

// Eval returns the kernel at x and y.
func (k NTK) Eval(x, y []float64) float64 { return evalDeep(k, x, y) }

// Eval returns the kernel at x and y.
func (k CGPK) Eval(x, y []float64) float64 { return evalDeep(k, x, y) }

// Eval returns the kernel at x and y.
func (k CNTK) Eval(x, y []float64) float64 { return evalDeep(k, x, y) }

func (k GPK) check(int) error { return checkRange("depth", k.Depth, maxDepth) }
func (k NTK) check(int) error { return checkRange("depth", k.Depth, maxDepth) }

func evalDeep(k Kernel, x, y []float64) float64 {
	_, isNetwork := k.(Network) // It is not cached: its layers are not comparable, and the caller may change them.
	if last := lastPreset.Load(); last != nil && !isNetwork && last.kernel == k && last.dim == len(x) && len(y) == len(x) {
		return last.eval(x, y)
	}
	eval, err := matrix.Pairwise(mustLower(k, x, y))
	if err != nil {
		panic(err)
	}
	if !isNetwork {
		lastPreset.Store(&planned{k, len(x), eval})
	}
	return eval(x, y)
}

// lastPreset caches the plan of the last preset that Eval was called on, so that a loop over Eval plans only once.
var lastPreset atomic.Pointer[planned]

type planned struct {
	kernel Kernel
	dim    int
	eval   func(x, y []float64) float64
}

func (k CGPK) resolve(dim int) (CGPK, error) {
	k.Filter, k.First = cmp.Or(k.Filter, 3), cmp.Or(k.First, 1)
	err := cmp.Or(
		checkRange("depth", k.Depth, maxDepth),
		checkRange("the filter size q", k.Filter, maxFilter),
		checkRange("the first filter's size", k.First, maxFilter),
	)
	switch {
	case err != nil:
		return k, err
	case k.Head < EqNet || k.Head > GAP:
		return k, fmt.Errorf("head is %v, and must be eqnet, trace or gap", k.Head)
	case k.Pad != Circular && k.Pad != ZeroPad:
		return k, fmt.Errorf("pad is %v, and must be circular or zero", k.Pad)
	case k.Pad == ZeroPad && (k.Filter%2 == 0 || k.First%2 == 0):
		return k, fmt.Errorf("pad=zero centres its windows and needs odd filters, not q=%d and first=%d", k.Filter, k.First)
	}
	k.Shape, err = k.Shape.resolve(dim)
	return k, err
}

// reach returns the side of the receptive field of a resolved k, on an input that is large enough to hold it.
func (k CGPK) reach() int { return k.First + (k.Depth-1)*(k.Filter-1) }

// graph returns the computation graph of a resolved k.
func (k CGPK) graph() *graph.Graph {
	filters := slices.Repeat([]int{k.Filter}, k.Depth)
	filters[0] = k.First
	return graph.Preset(k.Shape.Height, k.Shape.Width, k.Shape.Channels, filters, window.Padding(k.Pad), graph.Head(k.Head))
}

// fields returns the receptive fields that the head of a resolved k reads, and the EqNet on one of them (Geifman
// et al., Theorem E.1). With zero padding the fields at the edge differ from the others, so the whole input is
// then the only window.
func (k CGPK) fields() (_ window.Grid, field CGPK) {
	input, stride, pooled := k.Shape, max(k.Shape.Height, k.Shape.Width), false
	if reach := k.reach(); k.Pad == Circular || reach == 1 {
		if pooled = k.Head == GAP; k.Head != EqNet {
			stride = 1
		}
		k.Head, k.Shape.Height, k.Shape.Width = EqNet, min(input.Height, reach), min(input.Width, reach)
	}
	return windows(input, k.Shape, stride, Circular, pooled), k
}

// symmetry returns the permutations of the pixels that leave k unchanged. Any are known only for an EqNet with
// circular padding whose input is exactly its receptive field.
func (k CGPK) symmetry() lowered.Symmetry {
	k, _ = k.resolve(anyDim)
	switch s := k.Shape; {
	case k.Head != EqNet, k.Pad != Circular, s.Width != k.reach(), s.Height > 1 && s.Height != k.reach():
		return lowered.Asymmetric
	case k.Depth == 2 && k.First == 1:
		return lowered.Exchangeable
	}
	return lowered.Reversible
}

// fullyConnected returns the network's kernel on one pixel.
func (k CGPK) fullyConnected(tangent bool) Kernel {
	if tangent {
		return NTK{k.Depth}
	}
	return GPK{k.Depth}
}
