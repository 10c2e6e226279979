// Package lowered is the one description of a kernel from which its matrices and its spectra are
// computed. Package kernel writes it, and is the only package that knows the kernels by their types.
//
// A kernel is the mean of a constituent over windows of its input. A fully connected kernel has
// one window.
package lowered

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/internal/units"
	"github.com/convspectra/convspectra/internal/window"
)

// Inputs say what a kernel is to be applied to. Make them with [Values] or [Multisphere].
type Inputs struct {
	Values int // of one input, unless it is made of unit vectors
	// Zeta is the dimension of each unit vector. Pixels is their number, or 0 for a single
	// sphere, which a kernel may not divide further.
	Zeta, Pixels int
}

// Values returns the inputs that are any n numbers.
func Values(n int) Inputs { return Inputs{Values: n} }

// Multisphere returns the inputs whose pixels are unit vectors. With 0 pixels, an input is one unit vector.
func Multisphere(zeta, pixels int) Inputs { return Inputs{Zeta: zeta, Pixels: pixels} }

// A Kernel is a valid kernel on known inputs.
type Kernel struct {
	// Grid holds the windows. Its coordinates are the values of an input, or its unit pixels.
	window.Grid
	Constituent *Constituent
	// Head, on unit pixels, is a network's poolings of its windows. The grid is then not Pooled.
	Head *window.Head

	// The other fields are set on [Values] alone.

	// Shape is how the kernel divides an input into pixels. It is zero if it does not.
	Shape Shape
	// Network is the whole kernel, if that is a network's.
	Network *Network
	// Cross forms whole matrices, if the kernel does that itself.
	Cross func(ctx context.Context, x, y *mat.Dense) (*mat.Dense, error)
	// Cyclic is the whole kernel, if that is a mean over shifts.
	Cyclic *Cyclic
	// Name returns the text by which stored results know the kernel.
	Name func() (string, error)
	// Corner, if it is set, says which head reads only a corner of the input.
	Corner *Corner
}

// CheckChannels refuses a kernel on [Values] whose pixels are not unit vectors of zeta values.
func (k *Kernel) CheckChannels(zeta int) error {
	if own := k.Shape.Channels; own != 0 && own != zeta {
		return fmt.Errorf("%w for this kernel: its shape has %d channels, and a pixel of this multisphere has %d", refusal.ErrUnknown, own, zeta)
	}
	return nil
}

// A Shape has the fields of kernel.Shape.
type Shape struct{ Height, Width, Channels int }

// A Network is the covariance, or the tangent kernel, of a graph.
type Network struct {
	*graph.Graph
	Tangent bool
}

// A Corner is a head that reads one pixel of the last layer.
type Corner struct {
	// Seen returns the number of the input's pixels that reach it.
	Seen func() int
	// Head names it as a spec does, and Others the heads that read every pixel.
	Head, Others string
}

// A Constituent is the kernel on one window, with every special form that it is known to have.
type Constituent struct {
	// Eval is its definition. It is nil for the receptive field of a convolutional network.
	Eval func(x, y []float64) float64
	// Symmetry is among the pixels of its Field.
	Symmetry Symmetry

	Decay   *Decay
	ReLU    *ReLU
	Network *Network // if it is fully connected; on [Values] alone
	Fourier FourierSeries
	Target  *Target
	// Dot is its value at the dot product of two unit vectors.
	Dot func(t float64) float64
	// Eigenvalue returns its eigenvalue on a sphere, and a bound on the error.
	Eigenvalue func(zeta, degree int) (value, bound float64)

	// The other fields are set on unit pixels alone.

	// Field lists the pixels of the window that it depends on, in increasing order.
	Field []int
	// Dots is its value at the dot products of all the window's pixels, if it was given in that form.
	Dots func(t []float64) float64
	// Net is its wiring, if it is a network. Without Dots, Work estimates one evaluation in nanoseconds.
	Net  *units.Net
	Work float64
	// Overlaps says that the units of Net share their inputs, so Net is known not to be a tree.
	Overlaps bool
	// Factors has one kernel for each pixel, if it is their product. A nil or missing factor is 1.
	// Equal neighbours are the same pointer.
	Factors   []*Constituent
	Hierarchy *Hierarchy
	// Pattern has the degree of each of the first pixels, if it is a product of Gegenbauer polynomials.
	Pattern []int
	// Divides says that the kernel divides its input into pixels, which a single sphere does not have.
	Divides bool
	// Cyclic, on a single sphere, lays out the coordinates over whose shifts it is averaged. It is zero if it is not.
	Cyclic Shape
}

// UseMultisphere ends the errors for a kernel with pixels that is given a single sphere.
const UseMultisphere = "this kernel divides its input into pixels, so its spectrum is on a product of spheres, one for each pixel: " +
	"take the multisphere for its domain, as spectrum.Multisphere does"

// A Symmetry is a set of rearrangements of the pixels, of both inputs together,
// that a kernel ignores. Each includes those before it.
type Symmetry int

// The symmetries.
const (
	Asymmetric   Symmetry = iota
	Reversible            // reversing the order of the pixels
	Exchangeable          // any permutation of the pixels
	Isotropic             // any rotation of the whole window
)

// A Decay is the kernel exp(−(r/σ)^α) of a distance r.
type Decay struct {
	Sigma, Alpha float64
	Distance
}

// A ReLU is the kernel of a fully connected network of √2·ReLU layers.
type ReLU struct {
	Depth   int
	Tangent bool // it is the NTK, and not the covariance
	Bias    bool // it is kernel.BiasNTK: the input has a 1 appended, and the ReLU has no factor √2
}

// A FourierSeries has the methods of kernel.FourierSeries.
type FourierSeries interface {
	Dims() (dim, cutoff int)
	Coefficient(n []int) float64
}

// A Target is the kernel f(x)·f(y).
type Target struct {
	Value func(x []float64) float64
	// Reads lists the coordinates of the grid on which f depends. Nil means all.
	Reads []int
	// Terms is set if f is a sum of products of different values of the input, scaled to variance 1. It
	// lists the values of each, in increasing order.
	Terms [][]int
	Text  string // for messages
}

// A Hierarchy is a kernel.Hierarchical on the first of a window's pixels.
type Hierarchy struct {
	Depth, Stride  int
	Pixels, Filter int                     // of the whole, and of the node
	Leaf           func(t float64) float64 // nil is the identity
	Node           *Constituent
}
