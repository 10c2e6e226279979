package study

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/model"
	"github.com/convspectra/convspectra/pkg/regress"
)

// A dataProblem is a set of examples, on random subsets of which the students are fitted.
type dataProblem struct {
	*curves
	data      curve.Data
	students  []kernel.Kernel
	forecasts []*curve.Forecast
	grams     []*mat.SymDense // on all the examples, where the prediction has computed them
}

// newDataProblem also fills in the sizes, if none were given.
func (c *curves) newDataProblem() (*dataProblem, error) {
	if err := c.checkSpecs("student", c.Students...); err != nil {
		return nil, err
	}
	e, err := c.task(c.Data, model.Preparation{Classify: c.Classify, Standardize: c.Standardize}, c.SpectrumRows, c.Students)
	if err != nil {
		return nil, err
	}
	n := e.set.Len()
	if len(c.Sizes) == 0 {
		if c.options.Sizes = sizesFor(n); c.extrapolates() {
			c.options.Sizes = pilotSizes(n)
		}
	}
	largest := slices.Max(c.options.Sizes)
	if largest >= n {
		return nil, fmt.Errorf("%s: too few examples to train on %d and test on others: it has %d", c.Data.name(), largest, n)
	}
	if err := c.checkOutlook(); err != nil {
		return nil, err
	}
	c.SpectrumRows = min(n, cmp.Or(c.SpectrumRows, min(4*max(largest, 128), maxSpectrumRows)))
	if largest >= c.SpectrumRows && c.PredictOnly {
		return nil, badRequest("the spectrum of %d examples says nothing about training on %d: raise `spectrum-rows`", c.SpectrumRows, largest)
	}
	c.settled = e.specs()
	return &dataProblem{
		curves: c, students: e.kernels,
		data:      curve.Data{X: e.X, Y: e.Y, OneHot: c.Classify, ErrorRate: c.ErrorRate, Center: c.Center, LeaveOneOut: c.leaveOneOut()},
		forecasts: make([]*curve.Forecast, len(e.kernels)), grams: make([]*mat.SymDense, len(e.kernels)),
	}, nil
}

// sizesFor returns up to seven octaves that leave a fifth of n examples for testing.
func sizesFor(n int) []int {
	sizes := []int{1}
	for p := 2; p <= min(4*n/5, 1024); p *= 2 {
		sizes = append(sizes, p)
	}
	return sizes[max(0, len(sizes)-7):]
}

// pilotSizes returns five octaves that end at four fifths of n examples, or at 4096.
func pilotSizes(n int) []int {
	last := max(1, min(4*n/5, 4096))
	return slices.Compact([]int{max(1, last/16), max(1, last/8), max(1, last/4), max(1, last/2), last})
}

func (p *dataProblem) title() string {
	return fmt.Sprintf("%s, %d examples", filepath.Base(p.Data.name()), p.data.X.RawMatrix().Rows)
}

// measure takes one student at a time.
func (p *dataProblem) measure(ctx context.Context, i, _ int, times []float64, o curve.Options) ([]*curve.Curve, error) {
	d := p.data
	d.Gram = p.grams[i]
	return curve.MeasureOverTime(ctx, p.students[i], d, times, o)
}

// predictor diagonalises student i's Gram matrix on p.SpectrumRows examples. If those are all the
// examples, it keeps the matrix for the trials.
func (p *dataProblem) predictor(ctx context.Context, i int, o curve.Options) (_ predictor, err error) {
	d := p.data
	if o.Progress = p.progress("spectrum"); p.SpectrumRows == d.X.RawMatrix().Rows {
		if d.Gram, err = kernel.Gram(ctx, p.students[i], d.X, kernel.Workers(o.Workers), kernel.Progress(o.Progress)); err != nil {
			return nil, err
		}
	}
	p.grams[i] = d.Gram
	p.forecasts[i], err = d.Forecast(ctx, p.students[i], p.SpectrumRows, o)
	return dataPredictor{p.forecasts[i], d.LeaveOneOut}, err
}

type dataPredictor struct {
	*curve.Forecast
	leaveOneOut bool
}

// Predict gives NaN at the sizes that the spectrum does not reach. For fits that choose their own
// ridge, it predicts the error under the best one.
func (f dataPredictor) Predict(ctx context.Context, o curve.Options) (_ []float64, err error) {
	predicted := slices.Repeat([]float64{math.NaN()}, len(o.Sizes))
	reached, _ := slices.BinarySearch(o.Sizes, f.Examples)
	if o.Sizes = o.Sizes[:reached]; f.leaveOneOut && reached > 0 {
		if o.Ridges, err = f.BestRidges(ctx, o); err != nil {
			return nil, err
		}
	}
	for j, size := range o.Sizes {
		if predicted[j], err = f.Under(float64(size), o.Conditions(j)); err != nil {
			return nil, err
		}
	}
	return predicted, nil
}

// Warnings are left to judge, which sees the measurement.
func (dataPredictor) Warnings(curve.Options) []regress.Warning { return nil }

// judge says where student i's prediction can be trusted. The range rests on
// an assumption about the data, so it is held against the measured curve.
func (p *dataProblem) judge(i int, series []curveSeries) {
	forecast := p.forecasts[i]
	from, to := forecast.Trusted()
	if from > to {
		p.warnf("prediction", "%s: the Gram matrix of %d examples has rank %g, too low to trust the prediction at any P", p.Students[i], forecast.Examples, forecast.Modes.Count())
		return
	}
	if measured := series[0].measured; measured == nil {
		p.sayf("prediction", "%s: the prediction, from the spectrum of %d examples, is for P = %d…%d, and fails on data of few dimensions: check it with `predict`", p.Students[i], forecast.Examples, from, to)
	} else if p.predictionsHold(series, from, to) && len(measured.Warnings) == 0 {
		p.sayf("prediction", "%s: the prediction, from the spectrum of %d examples, can be trusted for P = %d…%d", p.Students[i], forecast.Examples, from, to)
	}
}
