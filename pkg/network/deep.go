package network

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/layer"
)

// Deep is the convolutional network of Geifman et al. (2022), with Depth
// hidden layers of H channels and no biases. Writing h_i for the channels at
// pixel i, and [h]_i for those of its whole window of q pixels, a layer is
//
//	h'_i = √2·relu(W·[h]_i / √(qH)),
//
// where H counts as 1 in the first layer. Over d pixels, the heads are
//
//	EqNet   f = v·h_0 / √H
//	Trace   f = Σ_i v_i·h_i / √(dH)
//	GAP     f = v·Σ_i h_i / (d√H)
//
// Its covariance tends to the [kernel.CGPK], and its NTK to the [kernel.CNTK],
// with the same fields. The derivative of relu at 0 is taken to be 0.
type Deep struct {
	Width int    // H
	Seed  uint64 // fixes the weights

	// The architecture, as in [kernel.CNTK].
	Depth, Filter, First int
	Head                 kernel.Head
	Pad                  kernel.Padding
	Shape                kernel.Shape
}

// Kernels returns both empirical kernels of each row of x with each row of y.
//
// The covariance is E[f(x)·f(y)] over the head's weights v, with the hidden
// layers fixed. It is also the head's share of the NTK.
func (n Deep) Kernels(ctx context.Context, x, y *mat.Dense) (covariance, ntk *mat.Dense, err error) {
	return kernels(ctx, n, n.Width, x, y, true)
}

// Cross returns the NTK of each row of x with each row of y.
func (n Deep) Cross(ctx context.Context, x, y *mat.Dense) (*mat.Dense, error) {
	_, ntk, err := n.Kernels(ctx, x, y)
	return ntk, err
}

// Eval returns the NTK of two rows. It panics where Cross returns an error.
func (n Deep) Eval(x, y []float64) float64 { return eval(n, x, y) }

// Validate reports what is wrong with the network on inputs of dim values.
func (n Deep) Validate(dim int) error { return validate(n.Width, n.limit(), dim) }

func (n Deep) limit() kernel.CNTK {
	return kernel.CNTK{Depth: n.Depth, Filter: n.Filter, First: n.First, Head: n.Head, Pad: n.Pad, Shape: n.Shape}
}

// layout differs from that of a [Finite] in where a circular window starts, and in the
// first layer's sum over the channels.
func (n Deep) layout(dim int) (layout, error) {
	resolved, err := kernel.Resolve(n.limit(), dim)
	if err != nil {
		return layout{}, err
	}
	k := resolved.(kernel.CNTK)
	b, at := newBuilder(n.Width, k.Shape), 0
	filter, w := k.First, math.Sqrt(float64(k.Shape.Channels))
	for range k.Depth {
		at = b.weigh(at, func(length int) axis { return paddedAsKernel(length, filter, 1, k.Pad) }, n.Width, w, 0, false)
		at = b.layer(at, unitReLU{})
		filter, w = k.Filter, 1
	}
	heads := []layer.Layer{kernel.EqNet: layer.Pixel{}, kernel.Trace: layer.Flatten{}, kernel.GAP: layer.GAP{}}
	return b.finish(at, layer.Stack{heads[k.Head], layer.Dense{}}, n.Seed), nil
}

// unitReLU has the factor that keeps the mean square of a centred Gaussian.
type unitReLU struct{ layer.ReLU }

func (f unitReLU) At(z float64) float64    { return math.Sqrt2 * f.ReLU.At(z) }
func (f unitReLU) Slope(z float64) float64 { return math.Sqrt2 * f.ReLU.Slope(z) }

// String names the network and all that defines it.
func (n Deep) String() string {
	return fmt.Sprintf("network-deep:width=%d,seed=%d,depth=%d,q=%d,first=%d,head=%v,pad=%v%s",
		n.Width, n.Seed, n.Depth, cmp.Or(n.Filter, 3), cmp.Or(n.First, 1), n.Head, n.Pad, shapeSetting(n.Shape))
}
