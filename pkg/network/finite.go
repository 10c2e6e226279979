package network

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/layer"
)

// Finite is the network that any layers describe, with H channels in each hidden layer and
// one output f. Its kernels tend to the [kernel.Network] with the same fields, and it
// refuses the layers that this refuses.
//
// If the last layer is a [layer.Dense], it has one channel, which is f. Otherwise f = v·h/√n,
// where h are the n values of the last layer. The readout v is standard normal, and is no parameter.
type Finite struct {
	Width int    // H
	Seed  uint64 // fixes the weights

	// The architecture, and the kernel that Eval and Cross give, as in [kernel.Network].
	Layers  layer.Stack
	Tangent bool
	Shape   kernel.Shape
}

// Kernels returns both empirical kernels of each row of x with each row of y.
//
// The GPK is E[f(x)·f(y)] over the last dense layer or the readout, with the other layers fixed.
func (n Finite) Kernels(ctx context.Context, x, y *mat.Dense) (gpk, ntk *mat.Dense, err error) {
	return kernels(ctx, n, n.Width, x, y, true)
}

// Cross returns the NTK of each row of x with each row of y if Tangent is set, and otherwise the GPK.
func (n Finite) Cross(ctx context.Context, x, y *mat.Dense) (*mat.Dense, error) {
	gpk, ntk, err := kernels(ctx, n, n.Width, x, y, n.Tangent)
	return cmp.Or(ntk, gpk), err
}

// Eval returns the kernel of two rows. It panics where Cross returns an error.
func (n Finite) Eval(x, y []float64) float64 { return eval(n, x, y) }

// Validate reports what is wrong with the network on inputs of dim values.
func (n Finite) Validate(dim int) error {
	return cmp.Or(validate(n.Width, n.Limit(), dim), n.Layers.Validate())
}

// Limit returns the kernel at infinite width.
func (n Finite) Limit() kernel.Network {
	return kernel.Network{Layers: n.Layers, Tangent: n.Tangent, Shape: n.Shape}
}

func (n Finite) layout(dim int) (layout, error) {
	resolved, err := kernel.Resolve(n.Limit(), dim)
	if err != nil {
		return layout{}, err
	}
	return newBuilder(n.Width, resolved.(kernel.Network).Shape).finish(0, n.Layers, n.Seed), nil
}

// String names the network and all that defines it. Each activation that no spec can
// name adds a digest of some values and slopes, which shows most changes of its parameters.
func (n Finite) String() string {
	name := []string{fmt.Sprintf("network-finite:width=%d,seed=%d%s", n.Width, n.Seed, shapeSetting(n.Shape)), n.Limit().String()}
	if n.Layers.Validate() == nil {
		name = append(name, slices.Compact(digests(n.Layers))...)
	}
	return strings.Join(name, " ")
}

// digests returns a digest for each use of a user's activation.
func digests(layers layer.Stack) (all []string) {
	for _, l := range unroll(layers) {
		switch l := l.(type) {
		case layer.Sum:
			for _, branch := range l {
				all = append(all, digests(branch)...)
			}
		case layer.Activation:
			if s, _ := layer.Parse(l.String()); len(s) != 1 || reflect.TypeOf(s[0]) != reflect.TypeOf(l) {
				all = append(all, digest(l))
			}
		}
	}
	return all
}

// digest samples f out to ±75, in few enough digits for all machines to agree.
func digest(f layer.Activation) string {
	var text []byte
	for i := range 64 {
		z := math.Sinh(0.16 * (float64(i) - 31.3))
		text = fmt.Appendf(text, "%.7g %.7g\n", f.At(z), f.Slope(z))
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}
