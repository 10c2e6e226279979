package network

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/memory"
)

// An instance is a network with its weights drawn.
type instance struct {
	layout
	// theta holds the parameters in the order of the layers. Within a layer they are ordered by position,
	// if it is local, and then by output channel. A channel has a weight for each row, column and channel
	// of its window, and then its bias unless B is 0.
	theta   []float64
	trained []trained // in the order of their weights in theta
}

// trained is a layer whose weights are among the parameters.
type trained struct {
	*affine
	node int
}

// outputs returns the output f at each row of x.
func (m *instance) outputs(ctx context.Context, x *mat.Dense) ([]float64, error) {
	var all []float64
	err := m.inBatches(ctx, x, func(f []float64, _ [][]float64) error {
		all = append(all, f...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// addGradient adds the gradient of Σ cᵢ·f(xᵢ) in the parameters, over the rows xᵢ of x. The
// coefficient cᵢ may depend on the output f(xᵢ), as the derivative of a loss does.
func (m *instance) addGradient(ctx context.Context, gradient []float64, x *mat.Dense, coefficient func(i int, f float64) float64) error {
	top := 0
	err := m.inBatches(ctx, x, func(f []float64, kept [][]float64) error {
		c := make([]float64, len(f))
		for i := range c {
			c[i] = coefficient(top+i, f[i])
		}
		top += len(f)
		deltas, err := m.backward(ctx, kept, c)
		if err != nil {
			return err
		}
		rest := gradient
		for _, t := range m.trained {
			t.addGradient(rest, deltas[t.node], kept[t.node])
			rest = rest[len(t.weights):]
		}
		return nil
	})
	if err != nil {
		return err
	}
	if i := finite.Index(gradient); i >= 0 {
		return overflow{fmt.Errorf("network: the gradient in parameter %d is %v", i+1, gradient[i])}
	}
	return nil
}

// batchValues bounds the working space of a batch of more than one point, at 32 MB.
const batchValues = 4 << 20

// inBatches runs the rows of x forward, a batch at a time and in order.
func (m *instance) inBatches(ctx context.Context, x *mat.Dense, visit func(f []float64, kept [][]float64) error) error {
	in, err := newInputs(ctx, m.width, x, x)
	if err != nil {
		return err
	}
	input := m.nodes[0].shape
	if dim := max(input.Height, 1) * input.Width * input.Channels; in.dim != dim {
		return fmt.Errorf("network: the model takes rows of %d values, and x has rows of %d", dim, in.dim)
	}
	values := m.held + m.peak
	size := min(in.n, max(1, int(batchValues/values)))
	if err := memory.Check("network: a pass", 8*float64(size)*values); err != nil {
		return err
	}
	for points := range slices.Chunk(in.points, size) {
		f, kept, err := m.forward(ctx, points)
		if err != nil {
			return err
		}
		if err := visit(f, kept); err != nil {
			return err
		}
	}
	return nil
}
