package study

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/model"
)

// A dataProblem is a set of examples, on random subsets of which the students are fitted.
type dataProblem struct {
	*curves
	examples examples
	grams    []*mat.SymDense // on all the examples, where the prediction has computed them
}

// newDataProblem also fills in the sizes, if none were given.
func (c *curves) newDataProblem() (*dataProblem, error) {
	if err := c.checkSpecs("student", c.Students...); err != nil {
		return nil, err
	}
	e, err := c.readTask(c.input(c.Data, "targets", c.Classify), model.Settings{Kernels: c.Students, Classify: c.Classify, Standardize: c.Standardize, Center: c.Center})
	if err != nil {
		return nil, err
	}
	c.completedSpecs, c.classes = c.noteSpecs(e, c.Students, e.Candidates), len(e.Template.Classes)
	if len(c.Students) == 0 {
		c.Students = c.completedSpecs
	}
	c.Standardize, c.Center = commonScaling(e.Candidates...), new(e.Template.TargetMean != nil)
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
	c.SpectrumRows = min(n, cmp.Or(c.SpectrumRows, curve.ForecastRows(largest)))
	if largest >= c.SpectrumRows && c.PredictOnly {
		return nil, badRequest("the spectrum of %d examples says nothing about training on %d: raise `spectrum-rows`", c.SpectrumRows, largest)
	}
	return &dataProblem{curves: c, examples: e, grams: make([]*mat.SymDense, len(e.Candidates))}, nil
}

// data returns the examples as student i takes them. The targets are not centred, since each fit takes off its own mean.
func (p *dataProblem) data(i int) (d curve.Data, err error) {
	e := p.examples
	d = curve.Data{Y: e.set.Y, Gram: p.grams[i], OneHot: p.Classify, ErrorRate: p.ErrorRate, Center: *p.Center, LeaveOneOut: p.leaveOneOut()}
	if p.Classify {
		d.Y = e.set.OneHot(e.Template.Classes)
	}
	d.X, err = e.Inputs(e.Candidates[i])
	return d, err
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
	return fmt.Sprintf("%s, %d examples", filepath.Base(p.Data.name()), p.examples.set.Len())
}

// measure takes one student at a time.
func (p *dataProblem) measure(ctx context.Context, i, _ int, times []float64, o curve.Options) ([]*curve.Curve, error) {
	d, err := p.data(i)
	if err != nil {
		return nil, err
	}
	return curve.MeasureOverTime(ctx, p.examples.Candidates[i].Kernel, d, times, o)
}

// predictor diagonalises student i's Gram matrix on p.SpectrumRows examples. If those are all the
// examples, it keeps the matrix for the trials.
func (p *dataProblem) predictor(ctx context.Context, i int, o curve.Options) (predictor, error) {
	d, err := p.data(i)
	if err != nil {
		return nil, err
	}
	if o.Progress = p.progress("spectrum"); p.SpectrumRows == d.X.RawMatrix().Rows {
		if d.Gram, err = kernel.Gram(ctx, p.examples.Candidates[i].Kernel, d.X, kernel.Workers(o.Workers), kernel.Progress(o.Progress)); err != nil {
			return nil, err
		}
	}
	p.grams[i] = d.Gram
	f, err := d.Forecast(ctx, p.examples.Candidates[i].Kernel, p.SpectrumRows, o)
	if err == nil {
		p.summaryf("prediction", "%s: the prediction is from the spectrum of %d examples", p.Students[i], f.Examples)
	}
	return f, err
}
