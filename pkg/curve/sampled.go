package curve

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// The sampled estimator is the protocol of Favero et al., section G.1: draw one
// target on the training and test points together, fit it, and measure.

func (e *experiment) sampledBytes(t trial) float64 {
	p, m := float64(t.largest()), float64(t.testPoints)
	student := p * (p + m)
	if e.ridge.Lambda > 0 {
		student += p * p
	}
	return 8 * (max((p+m)*(p+m), student) + 2*(p+m)*float64(e.domain.Dims()))
}

func (e *experiment) sampled(ctx context.Context, t trial, wanted []int, emit func(int, result) error) error {
	train, test, err := e.points(t)
	if err != nil {
		return err
	}
	var all mat.Dense
	all.Stack(train, test)
	fields := map[int]*mat.Dense{} // by teacher
	for _, pairs := range groupBy(wanted, e.student) {
		targets := mat.NewDense(t.largest()+t.testPoints, len(pairs), nil)
		for column, i := range pairs {
			teacher := e.teacher[i]
			if fields[teacher] == nil {
				if fields[teacher], err = drawTarget(ctx, e.kernels[teacher], &all, t); err != nil {
					return err
				}
			}
			targets.SetCol(column, fields[teacher].RawMatrix().Data)
		}
		results, err := e.fitTargets(ctx, e.kernels[e.student[pairs[0]]], train, test, targets, t)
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

// drawTarget returns the trial's field at the points x, as one column. Every
// teacher shapes the same noise, so a curve does not depend on its company.
func drawTarget(ctx context.Context, teacher kernel.Kernel, x *mat.Dense, t trial) (*mat.Dense, error) {
	n, _ := x.Dims()
	covariance, err := regress.FactorizeFunc(func() (*mat.SymDense, error) {
		memory.Reclaim(n)
		return kernel.Gram(ctx, teacher, x, kernel.Workers(t.workers))
	}, 0)
	if err != nil {
		return nil, fmt.Errorf("curve: the teacher's Gram matrix: %w", err)
	}
	rng, noise := t.rand("teacher"), make([]float64, n)
	for i := range noise {
		noise[i] = rng.NormFloat64()
	}
	return covariance.Root(mat.NewDense(n, 1, noise))
}

// fitTargets returns a result for each column of targets, whose rows are the
// training points followed by the test points.
func (e *experiment) fitTargets(ctx context.Context, student kernel.Kernel, train, test, targets *mat.Dense, t trial) ([]result, error) {
	memory.Reclaim(t.largest() + t.testPoints)
	cross, err := kernel.Cross(ctx, student, train, test, kernel.Workers(t.workers))
	if err != nil {
		return nil, err
	}
	_, columns := targets.Dims()
	results, errs := make([]result, columns), make([]float64, t.testPoints)
	gram := func() (*mat.SymDense, error) { return kernel.Gram(ctx, student, train, kernel.Workers(t.workers)) }
	singular, err := predictEach(ctx, gram, cross, linalg.FirstRows(targets, t.largest()), t.sizes, e.ridge, func(predictions *mat.Dense) {
		for column := range results {
			for z := range errs {
				miss := predictions.At(z, column) - targets.At(t.largest()+z, column)
				errs[z] = miss * miss
			}
			results[column].add(errs)
		}
	})
	for column := range results {
		results[column].Singular = singular
	}
	return results, err
}
