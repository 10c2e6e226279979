package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// maxSpectrumRows bounds the examples whose Gram matrix is diagonalised unasked.
const maxSpectrumRows = 4096

// dataFlags are the flags of the curve command for a curve on data.
type dataFlags struct {
	Data         string       `placeholder:"FILE" help:"Examples to learn, in place of a teacher: a file or folder as for fit, or \"digits\". The target is the last column, unless --target names others."`
	Targets      string       `placeholder:"FILE" help:"The targets, if they have a file of their own."`
	Rows         rowRange     `placeholder:"N|FROM-TO" help:"Use only these examples, counted from 1 among the chosen classes."`
	Classify     bool         `help:"The target is a class label: regress on one-hot vectors."`
	ErrorRate    bool         `help:"With --classify, measure the share of mistakes, not the squared error."`
	Standardize  bool         `help:"Give the inputs mean 0 and variance 1 over all the examples."`
	Center       bool         `help:"Have each fit take the mean of its training targets off them, and add it back. Without it the fits have no intercept."`
	SpectrumRows *int         `placeholder:"N" help:"The examples whose Gram matrix --predict diagonalises (default: four times the largest size, at most 4096)."`
	Extrapolate  []sampleSize `placeholder:"P" help:"Add rows for these larger sizes, with the predicted error and a range, low to high, that should hold it nine times in ten."`
	Goal         *float64     `placeholder:"ERROR" help:"Add a row for the number of examples that this error needs, with a range, fewest to most."`
	Paired       bool         `help:"Add each student's error less the first's, trial by trial, with its standard error."`
	Input        inputFlags   `embed:""`
}

// problem returns what the students are to learn. For data it fills in the
// sizes, if none were given.
func (f *curveCommand) problem(c *console, o *curve.Options) (curveProblem, error) {
	d := &f.FromData
	unset := dataFlags{Input: inputFlags{Shape: d.Input.Shape, Header: "auto", Delimiter: "auto", Decimal: "auto"}}
	switch {
	case d.Data == "" && !reflect.DeepEqual(*d, unset):
		return curveProblem{}, usagef("the flags that describe data, such as --target and --classify, need --data")
	case d.Data == "":
		return f.teacherProblem(c)
	case f.Teacher != "" || f.Domain != "" || f.Dim != 0 || f.Zeta != nil || o.Estimator != curve.Averaged:
		return curveProblem{}, usagef("--data takes the place of --teacher, --domain, --dim, --zeta and --estimator")
	case d.ErrorRate && !d.Classify:
		return curveProblem{}, usagef("--error-rate needs --classify")
	case d.ErrorRate && (f.Predict || f.PredictOnly):
		return curveProblem{}, usagef("--predict gives the squared error, so it cannot go with --error-rate")
	}
	spectrumRows, err := optionalCount("--spectrum-rows", d.SpectrumRows)
	if err = cmp.Or(err, d.Input.checkSpecs("--student", f.Student...), d.Input.checkTargets(d.Targets)); err != nil {
		return curveProblem{}, err
	}

	p := newDataProblem(c, f.Student)
	if err := p.load(d); err != nil {
		return curveProblem{}, err
	}
	p.data.ErrorRate, p.data.Center, p.data.LeaveOneOut = d.ErrorRate, d.Center, f.leaveOneOut()
	n := p.set.Len()
	if len(f.Sizes) == 0 {
		if o.Sizes = sizesFor(n); d.extrapolates() {
			o.Sizes = pilotSizes(n)
		}
	}
	largest := o.Sizes[len(o.Sizes)-1]
	if largest >= n {
		return curveProblem{}, fmt.Errorf("%s: too few examples to train on %d and test on others: it has %d", d.Data, largest, n)
	}
	if err := f.checkOutlook(*o); err != nil {
		return curveProblem{}, err
	}
	p.spectrumRows = min(n, cmp.Or(spectrumRows, min(4*max(largest, 128), maxSpectrumRows)))
	if largest >= p.spectrumRows && f.PredictOnly {
		return curveProblem{}, usagef("the spectrum of %d examples says nothing about training on %d: raise --spectrum-rows", p.spectrumRows, largest)
	}
	return curveProblem{title: fmt.Sprintf("%s, %d examples", filepath.Base(d.Data), n), measure: p.measure, predictor: p.predictor, checkPrediction: p.checkForecast}, nil
}

// sizesFor returns up to seven octaves that leave a fifth of n examples for testing.
func sizesFor(n int) []int {
	sizes := []int{1}
	for p := 2; p <= min(4*n/5, 1024); p *= 2 {
		sizes = append(sizes, p)
	}
	return sizes[max(0, len(sizes)-7):]
}

type dataProblem struct {
	*console
	set          *dataset.Set // with the targets to regress on as Y
	data         curve.Data
	specs        []string
	students     []kernel.Kernel
	spectrumRows int
	forecasts    []*curve.Forecast
	grams        []*mat.SymDense // on all the examples, where the prediction has computed them
}

func newDataProblem(c *console, specs []string) *dataProblem {
	return &dataProblem{console: c, specs: specs, forecasts: make([]*curve.Forecast, len(specs)), grams: make([]*mat.SymDense, len(specs))}
}

func (p *dataProblem) load(d *dataFlags) (err error) {
	o := d.Input.options(d.Rows)
	o.Classify, o.TargetFile = d.Classify, d.Targets
	if p.set, p.students, _, err = d.Input.examples(p.console, source{d.Data, o, "--targets", d.Standardize}, p.specs...); err != nil {
		return err
	}
	if p.set.Y, _, err = targetsOf(p.set, d.Data, d.Classify); err != nil {
		return err
	}
	if targets := describeTargets(p.set); targets != "" {
		p.logf("%s: %s", d.Data, targets)
	}
	p.data = curve.Data{X: p.set.X, Y: p.set.Y, OneHot: d.Classify}
	return nil
}

// measure takes one student at a time.
func (p *dataProblem) measure(ctx context.Context, i, _ int, times []float64, o curve.Options) ([]*curve.Curve, error) {
	d := p.data
	d.Gram = p.grams[i]
	return curve.MeasureOverTime(ctx, p.students[i], d, times, o)
}

// predictor diagonalises student i's Gram matrix on p.spectrumRows examples. If those are all the
// examples, it keeps the matrix for the trials.
func (p *dataProblem) predictor(ctx context.Context, i int, o curve.Options) (_ predictor, err error) {
	update, finish := p.progress("spectrum")
	defer finish()
	d := p.data
	if o.Progress = update; p.spectrumRows == p.set.Len() {
		if d.Gram, err = kernel.Gram(ctx, p.students[i], d.X, kernel.Workers(o.Workers), kernel.Progress(update)); err != nil {
			return nil, err
		}
	}
	p.grams[i] = d.Gram
	p.forecasts[i], err = d.Forecast(ctx, p.students[i], p.spectrumRows, o)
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

// Warnings are left to checkForecast, which sees the measurement.
func (dataPredictor) Warnings(curve.Options) []regress.Warning { return nil }

// checkForecast says where student i's prediction can be trusted. The range rests on
// an assumption about the data, so it is held against the measured curve.
func (p *dataProblem) checkForecast(i int, series []curveSeries) {
	forecast := p.forecasts[i]
	from, to := forecast.Trusted()
	if from > to {
		p.logf("warning: %s: the Gram matrix of %d examples has rank %g, too low to trust the prediction at any P", p.specs[i], forecast.Examples, forecast.Modes.Count())
		return
	}
	if measured := series[0].measured; measured == nil {
		p.logf("%s: the prediction, from the spectrum of %d examples, is for P = %d…%d, and fails on data of few dimensions: check it with --predict", p.specs[i], forecast.Examples, from, to)
	} else if p.predictionsHold(series, from, to) && len(measured.Warnings) == 0 {
		p.logf("%s: the prediction, from the spectrum of %d examples, can be trusted for P = %d…%d", p.specs[i], forecast.Examples, from, to)
	}
}
