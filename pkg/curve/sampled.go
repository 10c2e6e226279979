package curve

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// The sampled estimator is the protocol of Favero et al., section G.1: draw one
// target on the training and test points together, fit it, and measure.

func (e *experiment) sampledBytes(t trial) float64 {
	p, m := float64(t.largest()), float64(t.testPoints)
	student := p*(p+m) + fitsBytes(t, e.time)/8
	return 8 * (max((p+m)*(p+m), student) + 2*(p+m)*float64(e.domain.Dims()))
}

func (e *experiment) sampled(ctx context.Context, t trial, wanted []int, emit func(int, result) error) error {
	train, test, err := e.points(t)
	if err != nil {
		return err
	}
	var all mat.Dense
	all.Stack(train, test)
	fields := map[int]field{} // by teacher
	for _, pairs := range groupBy(wanted, e.student) {
		targets := mat.NewDense(t.largest()+t.testPoints, len(pairs), nil)
		noise := make([]float64, len(pairs))
		for column, i := range pairs {
			teacher := e.teacher[i]
			if fields[teacher].values == nil {
				if fields[teacher], err = drawTarget(ctx, e.kernels[teacher], &all, t); err != nil {
					return err
				}
			}
			targets.SetCol(column, fields[teacher].values)
			noise[column] = fields[teacher].noise
		}
		results, err := e.fitTargets(ctx, pairs, train, test, targets, noise, t)
		if err != nil {
			return err
		}
		for column, i := range pairs {
			if err := emit(i, results[column]); err != nil {
				return err
			}
		}
	}
	return nil
}

// A field is a teacher's values at the points of a trial.
type field struct {
	values []float64
	noise  float64 // the variance that rounding in the covariance adds to a value, or takes from it
}

// drawTarget returns the trial's field at the points x. Every
// teacher shapes the same noise, so a curve does not depend on which others are measured.
func drawTarget(ctx context.Context, teacher kernel.Kernel, x *mat.Dense, t trial) (f field, _ error) {
	n, dim := x.Dims()
	if l, err := kernel.Lower(teacher, lowered.Values(dim)); err == nil && l.Constituent.Target != nil && l.Size() == dim && l.Count() == 1 {
		return fixedField(l.Constituent.Target, x)
	}
	covariance, err := regress.FactorizeFunc(func() (*mat.SymDense, error) {
		memory.Reclaim(n)
		gram, err := kernel.Gram(ctx, teacher, x, kernel.Workers(t.workers))
		if err == nil {
			f.noise = linalg.Rounding(gram)
		}
		return gram, err
	}, 0)
	if err != nil {
		return f, fmt.Errorf("curve: the teacher's Gram matrix: %w", err)
	}
	rng, white := t.rand("teacher"), make([]float64, n)
	for i := range white {
		white[i] = rng.NormFloat64()
	}
	values, err := covariance.Root(mat.NewDense(n, 1, white))
	if err == nil {
		f.values = values.RawMatrix().Data
	}
	return f, err
}

// fitTargets returns a result for each of the pairs, which share a student. Each has a
// column of targets, at the training and then the test points, and that column's rounding noise.
func (e *experiment) fitTargets(ctx context.Context, pairs []int, train, test, targets *mat.Dense, noise []float64, t trial) ([]result, error) {
	student := e.kernels[e.student[pairs[0]]]
	memory.Reclaim(t.largest() + t.testPoints)
	cross, err := kernel.Cross(ctx, student, train, test, kernel.Workers(t.workers))
	if err != nil {
		return nil, err
	}
	results, errs := make([]result, len(pairs)), make([]float64, t.testPoints)
	var warnings []regress.Warning
	gram := func() (*mat.SymDense, error) {
		k, err := kernel.Gram(ctx, student, train, kernel.Workers(t.workers))
		if err == nil {
			warnings = e.studentWarnings(t, student, train, k)
		}
		return k, err
	}
	f, err := newFits(gram, t.noisy(linalg.FirstRows(targets, t.largest()), 1), t)
	if err != nil {
		return nil, err
	}
	for _, group := range groupBy(pairs, e.time) {
		time := e.time[group[0]]
		err := f.predictEach(ctx, cross, time, func(predictions *mat.Dense, _ float64) {
			for _, i := range group {
				column := slices.Index(pairs, i)
				for z := range errs {
					miss := predictions.At(z, column) - targets.At(t.largest()+z, column)
					errs[z] = miss * miss
				}
				r := &results[column]
				r.add(errs, noise[column])
				r.Singular, r.Warnings = f.singularAt(time), warnings
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}
