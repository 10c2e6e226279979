package regress

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/matrix"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A Flow is a regression at every stage of its training by gradient flow on the loss
// (1/2P)·Σ(f(xᵢ) − yᵢ)² + (λ/2)·‖f‖². Its methods may be called concurrently.
//
// With a network's NTK for the kernel, this is how that network trains at infinite width.
// The time is then the learning rate times the number of steps, and ‖f‖ is the distance
// that the parameters have moved.
type Flow struct {
	model  Model // all but the weights
	y      *mat.Dense
	system *Factorization
}

// FitFlow is [Fit] for every time at once. It costs one eigendecomposition, and needs room
// for five Gram matrices.
func FitFlow(ctx context.Context, k kernel.Kernel, x, y mat.Matrix, ridge float64, opts ...kernel.Option) (*Flow, error) {
	if err := checkData(x, y, ridge); err != nil {
		return nil, err
	}
	if err := computeShard(ctx, k, x, opts); err != nil {
		return nil, err
	}
	points, _ := x.Dims()
	what := fmt.Sprintf("gradient flow on %d points", points)
	if err := memory.Check(what, 5*8*float64(points)*float64(points)); err != nil {
		return nil, err
	}
	f := &Flow{model: Model{kernel: k, x: mat.DenseCopyOf(x)}, y: mat.DenseCopyOf(y)}
	return parallel.Await(ctx, func() (_ *Flow, err error) {
		gram := f.model.diagnosing(f.model.gram(ctx, opts), f.y, ridge)
		f.system, err = factorize(ctx, gram, ridge, matrix.Apply(opts...).Progress)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		// Compute the eigenvectors now, while ctx can still interrupt the wait.
		if _, err := f.system.Flow(f.y, 0); err != nil {
			return nil, err
		}
		f.model.Solution = Solution{Ridge: ridge, Rank: f.system.Rank()}
		return f, nil
	})
}

// At returns the fit that starts from the zero function and stops at the time t ≥ 0. For a
// wide network that starts from random weights, it is the mean over them.
//
// The weights are those of [Factorization.Flow]. At t = +Inf the model is that of [Fit].
func (f *Flow) At(time float64) (*Model, error) {
	weights, err := f.system.Flow(f.y, time)
	if err != nil {
		return nil, err
	}
	m := f.model
	m.Weights = weights
	return &m, nil
}

// Flow returns A⁻¹·(I − exp(−tA/P))·y: the weights that gradient flow from the zero
// function reaches at the time t ≥ 0. The first finite time may cost an eigendecomposition,
// which later calls share. t = +Inf is [Factorization.Solve].
func (f *Factorization) Flow(y mat.Matrix, time float64) (*mat.Dense, error) {
	if err := checkTime(time); err != nil {
		return nil, err
	}
	if math.IsInf(time, 1) {
		return f.Solve(y)
	}
	rate := time / float64(f.points)
	return f.apply(y, func(a float64) float64 { return -math.Expm1(-rate*a) / a }, nil)
}

func checkTime(time float64) error {
	if !(time >= 0) {
		return fmt.Errorf("regress: the time must be at least 0, not %v", time)
	}
	return nil
}
