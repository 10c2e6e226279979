package regress

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// Variance returns the variance of the fit if it starts, not from zero, but from a centred
// random function f₀ whose covariance is the kernel initial. For a wide network that is its
// GPK. The result has a row for each row of x and a column for each time. It is the same for
// all outputs, and does not depend on the targets. The options go to package kernel.
//
// Training takes from f₀ what it would learn of f₀'s own values, which leaves f₀(x) − wᵀf₀(X)
// with w = A⁻¹·(I − exp(−tA/P))·k(x). So with G for the covariance, the variance is
//
//	G(x,x) − 2·wᵀG(X,x) + wᵀG(X,X)·w.
func (f *Flow) Variance(ctx context.Context, initial kernel.Kernel, x mat.Matrix, times []float64, opts ...kernel.Option) (*mat.Dense, error) {
	if len(times) == 0 {
		return nil, errors.New("regress: there are no times")
	}
	for _, time := range times {
		if err := checkTime(time); err != nil {
			return nil, err
		}
	}
	prior, err := kernel.Diagonal(ctx, initial, x, opts...)
	if err != nil {
		return nil, err
	}
	gram, err := kernel.Gram(ctx, initial, f.model.x, opts...)
	if err != nil {
		return nil, err
	}
	// A block of rows takes about 16 MB in each of the few matrices that it needs.
	rows, points := len(prior), gram.SymmetricDim()
	height := min(rows, max(128, (2<<20)/points))
	what := fmt.Sprintf("the variance at %d points and %d times", rows, len(times))
	if err := memory.Check(what, 8*(float64(rows)*float64(len(times))+5*float64(height)*float64(points))); err != nil {
		return nil, err
	}
	variance := mat.NewDense(rows, len(times), nil)
	all := mat.DenseCopyOf(x)
	for top := 0; top < rows; top += height {
		end := min(top+height, rows)
		block := all.Slice(top, end, 0, all.RawMatrix().Cols)
		tangent, err := kernel.Cross(ctx, f.model.kernel, f.model.x, block, opts...)
		if err != nil {
			return nil, err
		}
		covariance, err := kernel.Cross(ctx, initial, f.model.x, block, opts...)
		if err != nil {
			return nil, err
		}
		for j, time := range times {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			w, err := f.system.Flow(tangent, time)
			if err != nil {
				return nil, err
			}
			for i, fitted := range linalg.QuadraticForms(gram, w) {
				shared := mat.Dot(w.ColView(i), covariance.ColView(i))
				v, err := nonNegative(prior[top+i]-2*shared+fitted, prior[top+i], top+i)
				if err != nil {
					return nil, err
				}
				variance.Set(top+i, j, v)
			}
		}
	}
	if err := finite.Check("regress: the variance", variance); err != nil {
		return nil, err
	}
	return variance, nil
}
