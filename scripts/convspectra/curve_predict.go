package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/regress"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// A predictor is one student's spectrum, as a [curve.Theory] is.
type predictor interface {
	// Predict may give NaN at the last sizes.
	Predict(ctx context.Context, o curve.Options) ([]float64, error)
	BestRidges(ctx context.Context, o curve.Options) ([]float64, error)
	Warnings(o curve.Options) []regress.Warning
}

// predict fills in what the flags ask of the spectrum, in the series of student i. Where
// the spectrum is out of reach that is an error, unless a measurement can go on without it.
func (f *curveCommand) predict(ctx context.Context, c *console, problem curveProblem, i int, series []curveSeries, o curve.Options) error {
	err := f.predictSeries(ctx, problem, i, series, o)
	switch {
	case !errors.Is(err, spectrum.ErrUnknown) && !errors.Is(err, spectrum.ErrTooCostly):
		return err
	case f.bestRidge():
		return fmt.Errorf("--ridge best needs the spectrum of %s: %w", f.Student[i], err)
	case f.Modes != "":
		return fmt.Errorf("--modes needs the spectrum of %s: %w", f.Student[i], err)
	case f.PredictOnly && errors.Is(err, spectrum.ErrTooCostly):
		return fmt.Errorf("%s: %w; smaller sizes, a ridge or an earlier time need fewer modes", f.Student[i], err)
	case f.PredictOnly:
		return fmt.Errorf("%s: %w", f.Student[i], err)
	}
	c.logf("warning: no prediction for %s: %v", f.Student[i], err)
	return nil
}

func (f *curveCommand) predictSeries(ctx context.Context, problem curveProblem, i int, series []curveSeries, o curve.Options) error {
	needs := o
	if needs.Time = series[len(series)-1].time; f.bestRidge() && o.Noise > 0 {
		needs.Ridge = curve.Ridge{Lambda: o.Noise, Decay: 1} // the best for a matched student
	}
	theory, err := problem.predictor(ctx, i, needs)
	if err != nil {
		return err
	}
	if f.bestRidge() {
		if o.Ridges, err = theory.BestRidges(ctx, o); err != nil {
			return err
		}
	}
	for j := range series {
		s := &series[j]
		o.Time, s.ridges = s.time, o.Ridges
		if s.predicted, err = theory.Predict(ctx, o); err != nil {
			return err
		}
		s.doubts = theory.Warnings(o)
		if known, ok := theory.(*curve.Theory); ok && f.Modes != "" {
			if s.modes, err = predictModes(ctx, known, o); err != nil {
				return err
			}
		}
	}
	return nil
}
