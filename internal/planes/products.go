package planes

import (
	"context"
	"slices"

	"github.com/convspectra/convspectra/internal/graph"
)

// CompileProducts is [Compile] for a network on one pixel whose caller forms the inputs' dot
// products. Its panels hold no input, and its machines take the two methods below.
func CompileProducts(g *graph.Graph, tangent bool) *Program { return compile(g, tangent, 0) }

// PackSquares is [Machine.Pack] for inputs with those squared lengths.
func (m *Machine) PackSquares(panel, squares []float64) error {
	m.products = squares
	return m.prepare(panel)
}

// EvalProducts replaces the dot products in v by the kernel. It returns the lanes whose
// inputs are so nearly parallel or opposite that only [Machine.Eval] has their full accuracy.
func (m *Machine) EvalProducts(v, x, y []float64) (inexact []int) {
	m.products = v
	m.Eval(context.Background(), v, x, y)
	slices.Sort(m.aligned.lanes)
	return slices.Compact(m.aligned.lanes)
}
