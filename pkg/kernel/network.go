package kernel

import (
	"fmt"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/pkg/layer"
)

// Network is the Gaussian process kernel, or the neural tangent kernel, of an infinitely
// wide network with any layers. Its spec is gpk[LAYERS] or ntk[LAYERS]. Package layer gives
// the conventions, which are those of neural-tangents.
//
// A kernel is that of one channel of the last layer. The tangent kernel is over the
// weights and biases of all the layers.
//
// An activation with no closed form is expanded in Hermite polynomials. A layer then errs by
// about 1e-11 of the kernel if the activation is smooth, and by up to 2e-3 of an NTK if it is
// very steep or has a kink. If the series would miss over 5% of the slope's mean square, the
// network is refused.
type Network struct {
	Layers  layer.Stack
	Tangent bool  // the kernel is the NTK, and not the covariance
	Shape   Shape // if no layer is spatial, only AsMultiDot reads it
}

// Eval returns the kernel at x and y.
func (k Network) Eval(x, y []float64) float64 { return evalDeep(k, x, y) }

// String returns the kernel's spec.
func (k Network) String() string {
	if k.Tangent {
		return fmt.Sprintf("ntk[%v]", k.Layers)
	}
	return fmt.Sprintf("gpk[%v]", k.Layers)
}

func (k Network) resolve(dim int) (_ Network, err error) {
	if err := k.Layers.Validate(); err != nil {
		return k, err
	}
	if dim != anyDim && !graph.Spatial(k.Layers) {
		k.Shape = Shape{Width: 1, Channels: dim}
	}
	if k.Shape, err = k.Shape.resolve(dim); err == nil {
		_, err = k.graph()
	}
	return k, err
}

// graph returns the computation graph of a kernel whose shape is resolved.
func (k Network) graph() (*graph.Graph, error) {
	return graph.New(k.Layers, k.Shape.Height, k.Shape.Width, k.Shape.Channels)
}
