package curve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// Learnt returns the fraction of each of t.Modes.List that is learnt at each of o.Sizes,
// by mode and then by size, as the function [Learnt] predicts it.
func (t *Theory) Learnt(ctx context.Context, o Options) ([][]float64, error) {
	if _, err := t.Predict(ctx, o); err != nil { // it refuses the sizes that the list cannot serve
		return nil, err
	}
	fractions := make([][]float64, len(t.Modes.List))
	for j, size := range o.Sizes {
		learnt, err := Learnt(t.Modes, float64(size), o.Conditions(j))
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for i, fraction := range learnt {
			fractions[i] = append(fractions[i], fraction)
		}
	}
	return fractions, nil
}

// A Fraction is the measured part of one mode that is learnt, at each size.
type Fraction struct {
	// Mean has a value for each of Options.Sizes: 0 if nothing is learnt, and 1 if all is.
	Mean []float64
	// StdErr is the standard error of Mean. It is nil after a single trial.
	StdErr []float64
}

// probes is the number of eigenfunctions of each mode that a trial fits.
const probes = 4

// SimulateLearnt measures what [Theory.Learnt] predicts, for the modes with these indices,
// and uses no eigenvalue. Each trial draws a few functions f of each frequency, fits them, and
// takes the mean of f·(its fit) over that of f² on the test points. For a student that
// pools, f is a sum over shifts, as its eigenfunctions are.
//
// The domains are those of [Predict], and the points those of [Simulate]. A fit is linear,
// so the fractions do not depend on the teacher, and on average not on the noise, which
// is left out. o.Estimator is ignored too.
func SimulateLearnt(ctx context.Context, student kernel.Kernel, domain dataset.Sampler, indices []spectrum.Index, o Options) ([]Fraction, error) {
	modes := make([]spectrum.Mode, len(indices))
	for i, index := range indices {
		modes[i] = spectrum.Mode{Index: index, Eigenvalue: math.Inf(1)}
	}
	return SimulateModes(ctx, student, domain, modes, o)
}

// SimulateModes is [SimulateLearnt] for modes that have an index. It differs only for a student with a
// pooled head, which has several eigenvalues for one index: it fits the wave that [spectrum.WaveOf]
// gives for the mode, where SimulateLearnt fits that of the largest eigenvalue.
func SimulateModes(ctx context.Context, student kernel.Kernel, domain dataset.Sampler, modes []spectrum.Mode, o Options) ([]Fraction, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	if len(modes) == 0 {
		return nil, errors.New("curve: there are no modes to measure")
	}
	o.Noise, o.Estimator = 0, Averaged
	e, err := newExperiment([]Pair{{Teacher: student, Student: student}}, domain, []float64{o.endTime()}, o)
	if err != nil {
		return nil, err
	}
	l := modeExperiment{e, make([]eigenspace, len(modes))}
	for i, mode := range modes {
		if l.modes[i], err = newEigenspace(ctx, e.kernels[0], domain, mode); err != nil {
			return nil, fmt.Errorf("curve: %w", err)
		}
	}
	curves, err := run(ctx, o, measurement{count: len(modes), define: l.define, bytes: l.bytes, measure: l.measure, signed: true})
	if err != nil {
		return nil, err
	}
	fractions := make([]Fraction, len(curves))
	for i, c := range curves {
		fractions[i] = Fraction{Mean: c.Error, StdErr: c.StdErr}
	}
	return fractions, nil
}

// A modeExperiment is an experiment with one kernel, the student, whose curves are learnt fractions.
type modeExperiment struct {
	*experiment
	modes []eigenspace
}

func (l modeExperiment) define(i int) (map[string]string, error) {
	d, err := l.experiment.define(0)
	if err == nil {
		delete(d, "teacher")
		d["estimator"], d["mode"] = "learnt", string(l.modes[i].index)
		if wave := l.modes[i].wave; wave != nil {
			d["wave"] = fmt.Sprintf("%.9g", wave.Eigenvalue)
		}
	}
	return d, err
}

func (l modeExperiment) bytes(t trial) float64 {
	points := float64(t.largest() + t.testPoints)
	return matricesBytes(t) + fitsBytes(t, l.time) + 8*points*float64(3*probes*len(l.modes)+2*l.domain.Dims())
}

func (l modeExperiment) measure(ctx context.Context, t trial, wanted []int, emit func(int, result) error) error {
	train, test, err := l.points(t)
	if err != nil {
		return err
	}
	var all mat.Dense
	all.Stack(train, test)
	values := mat.NewDense(rowsOf(&all), probes*len(wanted), nil)
	for m, i := range wanted {
		rng := t.rand("mode " + string(l.modes[i].index)) // so that a mode does not depend on which others are measured
		for column := probes * m; column < probes*(m+1); column++ {
			if err := ctx.Err(); err != nil {
				return err
			}
			values.SetCol(column, l.modes[i].draw(rng, &all))
		}
	}
	memory.Reclaim(t.largest())
	cross, err := kernel.Cross(ctx, l.kernels[0], train, test, kernel.Workers(t.workers))
	if err != nil {
		return err
	}
	gram := func() (*mat.SymDense, error) { return kernel.Gram(ctx, l.kernels[0], train, kernel.Workers(t.workers)) }
	f, err := newFits(gram, linalg.FirstRows(values, t.largest()), t)
	if err != nil {
		return err
	}
	results := make([]result, len(wanted))
	err = f.predictEach(ctx, cross, l.time[0], func(fitted *mat.Dense, _ float64) {
		for m := range results {
			products, squares := make([]float64, t.testPoints), make([]float64, t.testPoints)
			for z := range products {
				truth := values.RawRowView(t.largest() + z)[probes*m : probes*(m+1)]
				products[z], squares[z] = floats.Dot(truth, fitted.RawRowView(z)[probes*m:probes*(m+1)]), floats.Dot(truth, truth)
			}
			results[m].addRatio(products, squares)
		}
	})
	if err != nil {
		return err
	}
	for m, i := range wanted {
		results[m].Singular = f.singularAt(l.time[0])
		if err := emit(i, results[m]); err != nil {
			return err
		}
	}
	return nil
}

// addRatio records the next size as the ratio of two means over the test points, with
// the variance of its linear part.
func (r *result) addRatio(above, below []float64) {
	ratio, variance := floats.Sum(above)/floats.Sum(below), 0.0
	if len(above) > 1 {
		residuals := slices.Clone(above)
		floats.AddScaled(residuals, -ratio, below)
		floats.Scale(1/stat.Mean(below, nil), residuals)
		variance = stat.Variance(residuals, nil)
	}
	r.Error, r.Variance = append(r.Error, ratio), append(r.Variance, max(variance, 0))
}
