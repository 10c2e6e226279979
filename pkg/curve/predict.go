package curve

import (
	"cmp"
	"context"
	"fmt"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// Predict returns the error that [Simulate] would measure at each of o.Sizes,
// from the two kernels' spectra and the formula of [ReplicaUnder]. It draws no point
// and fits no parameter. Of the options it uses only Sizes, the ridge, Noise and Time.
//
// The spectrum is known for the kernels and domains of [spectrum.ModesFor].
// Elsewhere the error wraps [spectrum.ErrUnknown], and for a size that needs more
// modes than are within reach, [spectrum.ErrTooCostly]. [SampleForecast] then still predicts.
//
// The formula is an approximation. A [Theory] says where it is poor, and holds the
// spectrum for other predictions.
func Predict(ctx context.Context, teacher, student kernel.Kernel, domain dataset.Sampler, o Options) ([]float64, error) {
	theory, err := NewTheory(ctx, teacher, student, domain, o)
	if err != nil {
		return nil, err
	}
	return theory.Predict(ctx, o)
}

// A Theory predicts the curves of one teacher and student, under any ridge, noise and
// time. It holds their spectrum, which is the costly part of [Predict].
type Theory struct {
	// Modes is the student's spectrum, with the teacher's power in it.
	Modes spectrum.Modes

	// Dimension is that of the points' manifold, for [Theory.Rough]; 0 means that it is high.
	Dimension int
}

// NewTheory computes a spectrum that serves o.Sizes. It takes the kernels and domains of
// [Predict]. If that is too costly it settles for the fewer modes that are learnt under o's
// ridge and time, and then may not serve a smaller ridge or a later time.
func NewTheory(ctx context.Context, teacher, student kernel.Kernel, domain dataset.Sampler, o Options) (*Theory, error) {
	if err := o.checkConditions(); err != nil {
		return nil, err
	}
	fits := make([]spectrum.Fit, len(o.Sizes))
	for i, size := range o.Sizes {
		fits[i] = spectrum.Fit{Samples: size, Ridge: o.Conditions(i).effectiveRidge()}
	}
	modes, err := spectrum.ModesFor(ctx, teacher, student, domain, fits...)
	if err != nil {
		return nil, fmt.Errorf("curve: no prediction: %w", err)
	}
	return &Theory{Modes: modes, Dimension: dimension(domain)}, nil
}

// Predict returns the predicted error at each of o.Sizes, as the function [Predict] does.
func (t *Theory) Predict(ctx context.Context, o Options) ([]float64, error) {
	return eachSize(ctx, o, func(p float64, c Conditions) (float64, error) {
		pred, err := ReplicaUnder(t.Modes, p, c)
		if err == nil && !t.Modes.Resolves(pred.Threshold) {
			err = fmt.Errorf("curve: no prediction at P = %.0f: %w: only %.0f modes of this spectrum are within reach, too few for so many samples",
				p, spectrum.ErrTooCostly, t.Modes.Count())
		}
		return pred.Error, cmp.Or(err, checkProjection(t.Modes, p, pred))
	})
}

// BestRidges returns the [BestRidge] at each of o.Sizes under o.Noise, for use as
// o.Ridges. They are rounded to four digits, so that machines that share a store agree on them.
func (t *Theory) BestRidges(ctx context.Context, o Options) ([]float64, error) {
	return bestRidges(ctx, o, func(p, noise float64) (float64, error) { return BestRidge(t.Modes, p, noise) })
}

// eachSize returns f at each of o.Sizes.
func eachSize(ctx context.Context, o Options, f func(p float64, c Conditions) (float64, error)) (_ []float64, err error) {
	if err := o.checkConditions(); err != nil {
		return nil, err
	}
	values := make([]float64, len(o.Sizes))
	for i, size := range o.Sizes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if values[i], err = f(float64(size), o.Conditions(i)); err != nil {
			return nil, err
		}
	}
	return values, nil
}
