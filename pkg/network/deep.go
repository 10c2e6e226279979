package network

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/pkg/kernel"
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
	in, err := newInputs(ctx, n.Width, x, y)
	if err != nil {
		return nil, nil, err
	}
	m, err := n.build(in)
	if err != nil {
		return nil, nil, err
	}
	defer linalg.LimitThreads(in.workers)()
	passes := make([]pass, len(in.points))
	for i, point := range in.points {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		passes[i] = m.differentiate(point)
	}
	covariance, ntk = mat.NewDense(in.n, in.m, nil), mat.NewDense(in.n, in.m, nil)
	left, right := passes[:in.n], passes[len(passes)-in.m:]
	scratch := [2]*mat.Dense{mat.NewDense(m.pixels, m.pixels, nil), mat.NewDense(m.pixels, m.pixels, nil)}
	for i, a := range left {
		for j, b := range right {
			if in.gram() && j < i {
				continue
			}
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			head, hidden := a.dot(b, scratch)
			covariance.Set(i, j, head)
			ntk.Set(i, j, head+hidden)
		}
	}
	if ntk, err = in.finish(ntk, 1); err != nil {
		return nil, nil, err
	}
	covariance, err = in.finish(covariance, 1)
	return covariance, ntk, err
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

// String names the network and all that defines it.
func (n Deep) String() string {
	return fmt.Sprintf("network-deep:width=%d,seed=%d,depth=%d,q=%d,first=%d,head=%v,pad=%v%s",
		n.Width, n.Seed, n.Depth, cmp.Or(n.Filter, 3), cmp.Or(n.First, 1), n.Head, n.Pad, shapeSetting(n.Shape))
}
