package model

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/subsample"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// An Uncertainty has a slice for each numeric target, or one for all the classes, with a value for each example.
type Uncertainty struct {
	// Variance is that of the function, in the target's units, without the noise of a new observation.
	Variance [][]float64
	// HalfWidth is the distance from the prediction to each end of an interval for a new observation.
	HalfWidth [][]float64
}

// Uncertainty returns [regress.Model.Uncertainty] at the rows of x, with intervals of that level unless it is 0. It needs
// nothing but the fit, so a model from any file has it. It factorises the Gram matrix once for each different ridge.
func (p *Predictor) Uncertainty(ctx context.Context, x mat.Matrix, level float64, opts ...kernel.Option) (u Uncertainty, err error) {
	if x, err = p.scale(x); err != nil {
		return u, err
	}
	if p.Time != nil || p.Classes != nil && level != 0 {
		return u, errors.New("model: the variance needs a fit that is trained to the end, and an interval also needs numeric targets")
	}
	calibrated, err := p.Fit.Uncertainty(ctx, x, opts...)
	if err != nil {
		return u, err
	}
	_, outputs := p.Fit.Weights.Dims()
	if p.Classes != nil {
		return Uncertainty{Variance: [][]float64{calibrated.Variance(subsample.All(outputs)...)}}, nil
	}
	for j := range outputs {
		if u.Variance = append(u.Variance, calibrated.Variance(j)); level != 0 {
			widths, err := calibrated.HalfWidth(j, level)
			if err != nil {
				return u, err
			}
			u.HalfWidth = append(u.HalfWidth, widths)
		}
	}
	return u, nil
}
