package network

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/linalg"
)

// An overflow is the error of a pass that met a value that is not finite.
type overflow struct{ error }

var errOverflow error = overflow{errors.New("network: the inputs or the weights are too large, and a layer overflows")}

// forward returns the output at each point, and the values that each node keeps for the backward pass.
func (m *instance) forward(ctx context.Context, points [][]float64) (f []float64, kept [][]float64, err error) {
	values, kept := make([][]float64, len(m.nodes)), make([][]float64, len(m.nodes))
	values[0] = slices.Concat(points...)
	for i := 1; i < len(m.nodes); i++ {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		var x []float64
		for _, from := range m.nodes[i].from {
			x = plus(x, values[from])
		}
		// A later activation could hide an infinity.
		if values[i], kept[i] = m.nodes[i].forward(x); finite.Index(values[i]) >= 0 {
			if f, ok := m.nodes[i].operation.(activation); ok {
				j := finite.Index(values[i])
				return nil, nil, overflow{fmt.Errorf("network: the activation %v is %v at %v", f, values[i][j], x[j])}
			}
			return nil, nil, errOverflow
		}
	}
	return values[len(values)-1], kept, nil
}

// backward returns the gradient of Σ cᵢ·f(xᵢ) in the output of each node that follows weights.
func (m *instance) backward(ctx context.Context, kept [][]float64, c []float64) ([][]float64, error) {
	deltas := make([][]float64, len(m.nodes))
	deltas[len(deltas)-1] = c
	for i, n := range slices.Backward(m.nodes) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(n.from, func(from int) bool { return m.nodes[from].weighted }) {
			continue
		}
		dx := n.backward(deltas[i], kept[i])
		for _, from := range n.from {
			deltas[from] = plus(deltas[from], dx)
		}
	}
	return deltas, nil
}

// plus returns a + b, where a nil a is zero. It changes neither.
func plus(a, b []float64) []float64 {
	if a == nil {
		return b
	}
	return floats.AddTo(make([]float64, len(a)), a, b)
}

// A design is a network that can build its layout for inputs of dim values.
type design interface {
	layout(dim int) (layout, error)
}

// kernels returns the empirical GPK of a network and, if tangent is set, its NTK.
func kernels(ctx context.Context, net design, width int, x, y *mat.Dense, tangent bool) (gpk, ntk *mat.Dense, err error) {
	in, err := newInputs(ctx, width, x, y)
	if err != nil {
		return nil, nil, err
	}
	l, err := net.layout(in.dim)
	if err != nil {
		return nil, nil, err
	}
	points := len(in.points)
	if err := in.checkMemory(4, l.parameters+float64(points)*(l.held+l.peak+float64(in.blockColumns()))); err != nil {
		return nil, nil, err
	}
	defer linalg.LimitThreads(in.workers)()
	m := l.draw()
	_, kept, err := m.forward(ctx, in.points)
	if err != nil {
		return nil, nil, err
	}
	// The output is the last node's patch times standard normal weights.
	features := kept[len(kept)-1]
	gpk = mat.NewDense(in.n, in.m, nil)
	in.addProducts(gpk, mat.NewDense(points, len(features)/points, features))
	if gpk, err = in.finish(gpk, 1); err != nil || !tangent {
		return gpk, nil, err
	}

	deltas, err := m.backward(ctx, kept, slices.Repeat([]float64{1}, points))
	if err != nil {
		return nil, nil, err
	}
	ntk = mat.NewDense(in.n, in.m, nil)
	for _, t := range m.trained {
		if err := t.addProducts(ctx, in, ntk, deltas[t.node], kept[t.node]); err != nil {
			return nil, nil, err
		}
	}
	if ntk, err = in.finish(ntk, 1); err != nil {
		return nil, nil, err
	}
	return gpk, ntk, nil
}
