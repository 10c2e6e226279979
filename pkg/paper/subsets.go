package paper

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/convspectra/convspectra/internal/subsample"
	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

const (
	resamples  = 2000 // draws of the bootstrap
	maxSubsets = 1000

	// The random streams. Neither depends on the student, so the series of a panel share their draws.
	subsetStream, bootstrapStream = 1, 2
)

// A resampling holds resampled versions of one curve, each with an error for every size.
// Version i uses the same images for every student, so differences between students are paired.
type resampling struct {
	subsets    [][]float64 // each random subset, on all the test images
	bootstrap  [][]float64 // subsets and test images drawn with replacement
	testImages int
}

// measureSubsets sets the curve and fit of s from o.Subsets random orders of the
// training images. The largest size must be all of those images.
func (s *Series) measureSubsets(ctx context.Context, o Options, d curve.Data, sizes []int, progress func(done, total int)) error {
	if n, _ := d.X.Dims(); n < slices.Max(sizes) {
		return fmt.Errorf("paper: %s has %d training images, and the figure needs %d", s.Task, n, slices.Max(sizes))
	}
	losses, singular, err := subsetLosses(ctx, o, s.Student, d, sizes, progress)
	if err != nil {
		return fmt.Errorf("paper: series %q: %w", s.Label, err)
	}
	r := resample(losses, o.Seed)
	c := &curve.Curve{Sizes: sizes, Singular: singular, Trials: slices.Repeat([]int{o.Subsets}, len(sizes))}
	c.Trials[len(sizes)-1] = 1
	for j := range sizes {
		c.Error = append(c.Error, stat.Mean(column(r.subsets, j), nil))
		c.StdErr = append(c.StdErr, stat.StdDev(column(r.bootstrap, j), nil))
	}
	s.Curve, s.resampled = c, r
	from := slices.Index(sizes, s.fitFrom())
	if s.Fit, err = curve.FitPowerLaw(c.X()[from:], c.Error[from:]); err != nil {
		return fmt.Errorf("paper: series %q: %w", s.Label, err)
	}
	betas, err := exponents(c.X(), r.bootstrap, from)
	s.Fit.StdErr = stat.StdDev(betas, nil)
	return err
}

// subsetLosses returns a matrix for each subset, with the squared error at each size
// (rows) and test image (columns). The last size has one training set, fitted once.
func subsetLosses(ctx context.Context, o Options, k kernel.Kernel, d curve.Data, sizes []int,
	progress func(done, total int),
) (losses []*mat.Dense, singular bool, err error) {
	// The Gram matrix counts as half of the work.
	gram, err := kernel.Gram(ctx, k, d.X, kernel.Workers(o.Workers), kernel.Progress(progressRange(progress, 0, 0.5)))
	if err != nil {
		return nil, false, err
	}
	cross, err := kernel.Cross(ctx, k, d.TestX, d.X, kernel.Workers(o.Workers))
	if err != nil {
		return nil, false, err
	}
	tests, n := cross.Dims()
	last, rng := len(sizes)-1, rand.New(rand.NewPCG(o.Seed, subsetStream))
	for trial := range o.Subsets {
		if err := ctx.Err(); err != nil {
			return nil, false, err
		}
		loss, fitted := mat.NewDense(len(sizes), tests, nil), sizes
		if trial > 0 {
			loss.SetRow(last, losses[0].RawRowView(last))
			fitted = sizes[:last]
		}
		rows := rng.Perm(n)[:fitted[len(fitted)-1]]
		weights, noInverse, err := nestedWeights(gram, d.Y, rows, fitted)
		if err != nil {
			return nil, false, err
		}
		var predicted mat.Dense
		predicted.Mul(cross, weights)
		for j := range fitted {
			for i := range tests {
				miss := predicted.At(i, j) - d.TestY.At(i, 0)
				loss.Set(j, i, miss*miss)
			}
		}
		losses, singular = append(losses, loss), singular || noInverse
		progressRange(progress, 0.5, 1)(trial+1, o.Subsets)
	}
	return losses, singular, nil
}

// nestedWeights interpolates y on the first P of the rows, for each size P. The result
// has a column for each size, and the weight 0 for an example that is left out.
func nestedWeights(gram *mat.SymDense, y *mat.Dense, rows, sizes []int) (weights *mat.Dense, singular bool, err error) {
	factor, err := regress.FactorizeFunc(func() (*mat.SymDense, error) {
		part := new(mat.SymDense)
		part.SubsetSym(gram, rows)
		return part, nil
	}, 0)
	if err != nil {
		return nil, false, err
	}
	nested, err := factor.Nested(subsample.Pick(y, rows))
	if err != nil {
		return nil, false, err
	}
	weights = mat.NewDense(gram.SymmetricDim(), len(sizes), nil)
	for j, p := range sizes {
		w, err := nested.Solve(p)
		if err != nil {
			return nil, false, err
		}
		for i, row := range rows[:p] {
			weights.Set(row, j, w.At(i, 0))
		}
	}
	return weights, factor.Singular(), nil
}

// resample bootstraps the subsets and the test images. Each draw is used for all the
// sizes, which preserves the correlation between them.
func resample(losses []*mat.Dense, seed uint64) *resampling {
	sizes, tests := losses[0].Dims()
	rng := rand.New(rand.NewPCG(seed, bootstrapStream))
	shares := func(n int) []float64 {
		w := make([]float64, n)
		for range n {
			w[rng.IntN(n)] += 1 / float64(n)
		}
		return w
	}
	r := &resampling{testImages: tests}
	for _, loss := range losses {
		errs := make([]float64, sizes)
		for j := range errs {
			errs[j] = stat.Mean(loss.RawRowView(j), nil)
		}
		r.subsets = append(r.subsets, errs)
	}
	for range resamples {
		ofSubset, ofImage, errs := shares(len(losses)), shares(tests), make([]float64, sizes)
		for trial, loss := range losses {
			for j := range errs {
				errs[j] += ofSubset[trial] * floats.Dot(ofImage, loss.RawRowView(j))
			}
		}
		r.bootstrap = append(r.bootstrap, errs)
	}
	return r
}

// exponents returns the power-law exponent of each curve, fitted from the size with the given index on.
func exponents(sizes []float64, curves [][]float64, from int) ([]float64, error) {
	betas := make([]float64, len(curves))
	for i, errs := range curves {
		law, err := curve.FitPowerLaw(sizes[from:], errs[from:])
		if err != nil {
			return nil, fmt.Errorf("paper: %w", err)
		}
		betas[i] = law.Exponent
	}
	return betas, nil
}

func column(rows [][]float64, j int) []float64 {
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = row[j]
	}
	return values
}
