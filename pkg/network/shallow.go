package network

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// FC is the fully connected network with one hidden layer of H units,
//
//	f(x) = H^(−1/2) Σ_h a_h·relu(w_h·x + b_h).
//
// Its NTK tends to [kernel.BiasNTK] (Favero et al. 2021, Eq. S14).
type FC struct {
	Width int    // H
	Seed  uint64 // fixes the weights
}

// Conv is the convolutional network with one hidden layer of H filters, each
// averaged over the N patches x_i,
//
//	f(x) = H^(−1/2) Σ_h a_h·(1/N) Σ_i relu(w_h·x_i + b_h).
//
// Its NTK tends to the [kernel.Conv] with the same patches and the constituent
// [kernel.BiasNTK] (Favero et al. 2021, Lemma 3.1).
type Conv struct {
	Width int    // H
	Seed  uint64 // fixes the weights

	// The patches, as in [kernel.Conv].
	Filter, Stride int
	Pad            kernel.Padding
	Shape          kernel.Shape
}

// Local is the locally connected network with one hidden layer, in which each
// of the N patches x_i has H units of its own,
//
//	f(x) = (HN)^(−1/2) Σ_h Σ_i a_hi·relu(w_hi·x_i + b_hi).
//
// Its NTK tends to the [kernel.Local] with the same patches and the constituent
// [kernel.BiasNTK] (Favero et al. 2021, Lemma 3.2).
type Local struct {
	Width int    // H
	Seed  uint64 // fixes the weights

	// The patches, as in [kernel.Local].
	Filter, Stride int
	Pad            kernel.Padding
	Shape          kernel.Shape
}

// Eval returns the NTK of two rows. It panics where Cross returns an error.
func (n FC) Eval(x, y []float64) float64 { return eval(n, x, y) }

// Eval returns the NTK of two rows. It panics where Cross returns an error.
func (n Conv) Eval(x, y []float64) float64 { return eval(n, x, y) }

// Eval returns the NTK of two rows. It panics where Cross returns an error.
func (n Local) Eval(x, y []float64) float64 { return eval(n, x, y) }

// Cross returns the NTK of each row of x with each row of y.
func (n FC) Cross(ctx context.Context, x, y *mat.Dense) (*mat.Dense, error) {
	in, err := newInputs(ctx, n.Width, x, y)
	if err != nil {
		return nil, err
	}
	all := make(window, in.dim)
	for i := range all {
		all[i] = i
	}
	return unsharedNTK(ctx, n.Width, n.Seed, in, []window{all})
}

// Cross returns the NTK of each row of x with each row of y.
func (n Conv) Cross(ctx context.Context, x, y *mat.Dense) (*mat.Dense, error) {
	in, patches, err := n.prepare(ctx, x, y)
	if err != nil {
		return nil, err
	}
	if len(patches) == 1 {
		return unsharedNTK(ctx, n.Width, n.Seed, in, patches)
	}
	return sharedNTK(ctx, n.Width, n.Seed, in, patches)
}

// Cross returns the NTK of each row of x with each row of y.
func (n Local) Cross(ctx context.Context, x, y *mat.Dense) (*mat.Dense, error) {
	in, patches, err := Conv(n).prepare(ctx, x, y)
	if err != nil {
		return nil, err
	}
	return unsharedNTK(ctx, n.Width, n.Seed, in, patches)
}

// Validate reports what is wrong with the network.
func (n FC) Validate(int) error { return checkWidth(n.Width) }

// Validate reports what is wrong with the network on inputs of dim values.
func (n Conv) Validate(dim int) error { return validate(n.Width, n.limit(), dim) }

// Validate reports what is wrong with the network on inputs of dim values.
func (n Local) Validate(dim int) error { return Conv(n).Validate(dim) }

func (n Conv) limit() kernel.Conv {
	return kernel.Conv{Constituent: kernel.BiasNTK{}, Filter: n.Filter, Stride: n.Stride, Pad: n.Pad, Shape: n.Shape}
}

// prepare checks the network against its inputs and lays out the patches.
func (n Conv) prepare(ctx context.Context, x, y *mat.Dense) (inputs, []window, error) {
	in, err := newInputs(ctx, n.Width, x, y)
	if err != nil {
		return in, nil, err
	}
	resolved, err := kernel.Resolve(n.limit(), in.dim)
	if err != nil {
		return in, nil, err
	}
	k := resolved.(kernel.Conv)
	patches, err := windows(k.Shape, k.Filter, k.Stride, k.Pad)
	return in, patches, err
}

// String names the network and all that defines it.
func (n FC) String() string {
	return fmt.Sprintf("network-fc:width=%d,seed=%d", n.Width, n.Seed)
}

// String names the network and all that defines it.
func (n Conv) String() string { return "network-conv:" + n.settings() }

// String names the network and all that defines it.
func (n Local) String() string { return "network-local:" + Conv(n).settings() }

func (n Conv) settings() string {
	return fmt.Sprintf("width=%d,seed=%d,s=%d,stride=%d,pad=%v%s",
		n.Width, n.Seed, n.Filter, cmp.Or(n.Stride, 1), n.Pad, shapeSetting(n.Shape))
}

func shapeSetting(shape kernel.Shape) string {
	if shape == (kernel.Shape{}) {
		return ""
	}
	return ",shape=" + shape.String()
}
