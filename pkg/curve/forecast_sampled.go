package curve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/matrix"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// ForecastRows returns the number of examples on which a forecast up to p training points rests by
// default: 4p, from 1024 to 4096.
func ForecastRows(p int) int { return 4 * min(max(p, 256), 1024) }

// SampleForecast returns the forecast of what [Simulate] measures, for any kernels and any domain. It
// diagonalises the student's Gram matrix on so many points of the domain, which it draws with o.Seed, and
// averages over the teacher in closed form. Of the options it also uses Workers and Progress. With a nil
// teacher the modes have no power.
//
// If points is 0 it takes the [ForecastRows] of o.Sizes, halved as often as [spectrum.WithBudget]
// demands. The error wraps [spectrum.ErrTooCostly] if the points that are asked for, or even 64, are too costly.
func SampleForecast(ctx context.Context, teacher, student kernel.Kernel, domain dataset.Sampler, points int, o Options) (f *Forecast, err error) {
	kernels := []kernel.Kernel{student}
	if teacher != nil {
		kernels = append(kernels, teacher)
	}
	for i, role := range []string{"student", "teacher"}[:len(kernels)] {
		if kernels[i], err = dataset.KernelOn(kernels[i], domain); err != nil {
			return nil, fmt.Errorf("curve: the %s: %w", role, err)
		}
	}
	if points, err = affordablePoints(ctx, kernels, domain.Dims(), points, o.Sizes); err != nil {
		return nil, err
	}
	x, err := dataset.Sample(trial{seed: o.Seed}.rand("spectrum"), domain, points)
	if err != nil {
		return nil, err
	}
	grams, progress := make([]*mat.SymDense, len(kernels)), o.Progress
	for i, k := range kernels {
		if grams[i], err = kernel.Gram(ctx, k, x, kernel.Workers(o.Workers), kernel.Progress(progress)); err != nil {
			return nil, err
		}
		progress = nil // only the student's is reported
	}
	f = &Forecast{Examples: points}
	if teacher == nil {
		f.Modes, _, err = spectrum.GramModes(grams[0], nil)
		return f, err
	}
	if f.Modes, err = spectrum.GramModesFor(grams[0], grams[1]); err != nil {
		return nil, err
	}
	squares := make([]float64, points)
	for i := range squares {
		squares[i] = grams[1].At(i, i)
	}
	f.targetSpread = newTargetSpread(grams[0], squares, 0)
	return f, nil
}

// affordablePoints fills in the number of points, and refuses one that would take too long or too much memory.
func affordablePoints(ctx context.Context, kernels []kernel.Kernel, dim, points int, sizes []int) (int, error) {
	const (
		fewest    = 64
		eigenWork = 0.25 // nanoseconds over n³, for the eigenvectors and the teacher's power along them
	)
	var pairWork float64
	for _, k := range kernels {
		l, err := kernel.Lower(k, lowered.Values(dim))
		if err != nil {
			return 0, err
		}
		terms, err := matrix.TermsOfPair(l)
		if err != nil {
			return 0, err
		}
		pairWork += terms
	}
	work := func(n int) float64 { return float64(n) * float64(n) * (pairWork/2 + eigenWork*float64(n)) }
	switch {
	case points < 0, points == 0 && len(sizes) == 0:
		return 0, errors.New("curve: a sampled spectrum needs a positive number of points, or sizes to serve")
	case points == 0:
		for points = ForecastRows(slices.Max(sizes)); points > fewest && work(points) > refusal.Budget(ctx); {
			points /= 2
		}
	}
	job := fmt.Sprintf("the spectrum of %d sampled points", points)
	return points, cmp.Or(refusal.CheckWork(ctx, work(points), job, "take fewer points"), memory.Check(job, 8*6*float64(points)*float64(points)))
}
