// Package graph turns the description of a network into the steps that propagate its two kernels from the input to
// the output. Package planes runs these steps on arbitrary inputs, and package units on unit pixels.
//
// A pair of pixels, one from each input, has two numbers: the covariance g, and t, which
// follows the tangent kernel T. At the input both are the pixels' dot product. A layer of
// weights makes w²·g + b² and w²·(T + g) + b² of them. So t holds T + g wherever weights
// come next, and then every linear layer does the same to g and to t. At the output t is T.
package graph

import "github.com/convspectra/convspectra/internal/window"

// A Graph is a list of nodes, each of which reads only earlier ones. The first is the
// input. The last is the output, and has one pixel.
type Graph struct {
	Nodes    []Node
	Channels int // of an input's pixel
}

// A Node adds up its edges and its bias, and then takes its steps in order.
type Node struct {
	Rows, Cols int // of pixels, with one row for a signal
	Edges      []Edge
	Bias       float64
	// Unshared says that only a pixel and the same one of the other input get anything
	// from the edges and the bias.
	Unshared bool
	Steps    []Step
}

// Pixels returns the number of the node's pixels.
func (n *Node) Pixels() int { return n.Rows * n.Cols }

// Pooled reports whether the node is a pooling. It then has one edge, and no bias.
func (n *Node) Pooled() bool { return len(n.Edges) == 1 && n.Edges[0].Pooled }

// An Edge gives two pixels of its node Scale times the mean over their windows on the
// node From, with 0 for the padding. The mean is over the pairs of pixels in the same place in
// both windows, or over all the pairs if the grid is Pooled.
type Edge struct {
	From int
	window.Grid
	Scale float64
}

// An Op is a change to each pair of pixels by itself. Below, a and b are the pixels' variances.
type Op int

// The operations.
const (
	Affine   Op = iota // g and t become Scale·g + Bias and Scale·t + Bias
	Carry              // t gains Scale·g
	Norm               // g and t are divided by the roots of a + Bias and b + Bias
	Activate           // g becomes E σ(u)σ(v), and then t becomes t·E σ′(u)σ′(v) + g
)

// A Step is an operation with its parameters.
type Step struct {
	Op          Op
	Scale, Bias float64
	F           Activation
	// Layer names a user's layer in errors. It is empty in a preset.
	Layer string
}
