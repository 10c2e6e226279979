package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// A predictor is one student's spectrum: a [curve.Theory] or a [curve.Forecast].
type predictor interface {
	// Predict may give NaN at the last sizes.
	Predict(ctx context.Context, o curve.Options) ([]float64, error)
	BestRidges(ctx context.Context, o curve.Options) ([]float64, error)
	Rough(ctx context.Context, o curve.Options) ([]curve.Rough, error)
}

// A spectrumFunc returns student i's spectrum.
type spectrumFunc func(ctx context.Context, i int, o curve.Options) (predictor, error)

// unmeasured returns the sizes that a teacher's curve predicts beyond those that it measures.
func (c *curves) unmeasured() []int {
	if c.Data.given() {
		return nil
	}
	return increasing(c.Extrapolate)
}

// allSizes returns the sizes of the prediction, of which the first are c.Sizes.
func (c *curves) allSizes() []int { return slices.Concat(c.Sizes, c.unmeasured()) }

func (c *curves) predicts() bool {
	return c.Predict || c.PredictOnly || c.unmeasured() != nil || c.predictsGoal()
}

// predictsGoal reports whether there is a goal for a teacher's curve. That of a curve on data is extrapolated.
func (c *curves) predictsGoal() bool { return c.Goal != nil && !c.Data.given() }

// needsEverySize reports whether a size without a prediction leaves the request unanswered.
func (c *curves) needsEverySize() bool {
	return c.PredictOnly || c.bestRidge() || c.unmeasured() != nil
}

// predict fills in what is asked of the spectrum, in the series of student i. Where a teacher's exact spectrum is out of reach,
// it takes that of sampled points. If that is refused too, it returns an error, unless the
// measurement can go on without a prediction.
func (c *curves) predict(ctx context.Context, i int) error {
	student, err := c.Students[i], c.predictSeries(ctx, i, c.problem.predictor)
	if teacher, ok := c.problem.(*teacherProblem); ok && isRefusal(err) && !c.Modes {
		err = teacher.predictFromSample(ctx, i, err)
	}
	switch {
	case !isRefusal(err):
		return err
	case c.Modes:
		return fmt.Errorf("`modes` needs the exact spectrum of %s: %w; the modes of sampled points have no index, and a spectrum lists their eigenvalues and power", student, err)
	case c.bestRidge():
		return fmt.Errorf("`ridge` best needs the spectrum of %s: %w", student, err)
	case c.needsEverySize() || c.predictsGoal():
		return withName(student, err)
	}
	c.warnf("prediction", "no prediction for %s: %v", student, err)
	return nil
}

// predictFromSample is predict for a student whose exact spectrum was refused.
func (p *teacherProblem) predictFromSample(ctx context.Context, i int, refused error) error {
	advice := "use smaller sizes"
	if errors.Is(refused, spectrum.ErrTooCostly) {
		advice = "smaller sizes, a ridge or an earlier time need fewer modes"
	}
	largest := slices.Max(p.allSizes())
	if n := cmp.Or(p.SpectrumRows, curve.ForecastRows(largest)); largest >= n && p.needsEverySize() {
		return fmt.Errorf("%w; the spectrum of %d sampled points (`spectrum-rows`) says nothing about P = %d; %s", refused, n, largest, advice)
	}
	return p.predictSeries(ctx, i, func(ctx context.Context, i int, o curve.Options) (predictor, error) {
		o.Progress = p.progress("spectrum")
		f, err := curve.SampleForecast(ctx, p.pairs[i].Teacher, p.pairs[i].Student, p.domain.points, p.SpectrumRows, o)
		if err == nil {
			p.notef("prediction", "%s: the prediction is from the spectrum of %d sampled points, for want of an exact one (%s)",
				p.Students[i], f.Examples, strings.TrimPrefix(refused.Error(), "curve: no prediction: "))
		}
		return f, err
	})
}

// spectrumOptions returns the options whose spectrum serves a prediction under o.
func (c *curves) spectrumOptions(o curve.Options) curve.Options {
	if o.Ridges = nil; c.bestRidge() && o.Noise > 0 {
		o.Ridge = curve.Ridge{Lambda: o.Noise, Decay: 1} // the best for a matched student
	}
	return o
}

func (c *curves) predictSeries(ctx context.Context, i int, spectrumOf spectrumFunc) error {
	o, series := c.options, slices.Clone(c.of(i))
	o.Sizes, o.Time = c.allSizes(), series[len(series)-1].time
	theory, err := spectrumOf(ctx, i, c.spectrumOptions(o))
	if err != nil {
		return err
	}
	if c.bestRidge() {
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
		if s.rough, err = theory.Rough(ctx, o); err != nil {
			return err
		}
		if c.predictsGoal() {
			if s.goal, err = c.findGoal(ctx, i, theory, o); err != nil {
				return err
			}
		}
		if known, ok := theory.(*curve.Theory); ok && c.Modes {
			if s.modes, err = predictModes(ctx, known, o); err != nil {
				return err
			}
		}
	}
	copy(c.of(i), series)
	return nil
}

// judge adds the sizes at which the measurement contradicts a series' prediction to its rough ones, and notes them all.
func (c *curves) judge(s *curveSeries) {
	if s.measured != nil {
		for _, r := range s.measured.Judge(s.predicted) {
			if r.Sizes = slices.DeleteFunc(r.Sizes, s.isRough); len(r.Sizes) > 0 {
				s.rough = append(s.rough, r)
			}
		}
	}
	c.noteRough(s.label, s.rough)
	if j := slices.IndexFunc(s.predicted, math.IsNaN); j >= 0 {
		c.notef("prediction", "%s: there is no prediction from P = %d on, since a spectrum must rest on more examples than a fit; see `spectrum-rows` and `budget`", s.label, c.allSizes()[j])
	}
}

func (c *curves) noteRough(label string, rough []curve.Rough) {
	for _, r := range rough {
		c.notef("prediction", "%s: the prediction is rough %v", label, r)
	}
}

func (s curveSeries) isRough(size int) bool {
	return slices.ContainsFunc(s.rough, func(r curve.Rough) bool { return slices.Contains(r.Sizes, size) })
}

// measuredRidges returns the best ridges at the sizes that are measured, or nil.
func (c *curves) measuredRidges(s curveSeries) []float64 {
	return s.ridges[:min(len(s.ridges), len(c.Sizes))]
}
