package regress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/matrix"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// Variance returns k(x,x) − k(x)ᵀ(K + PλI)⁻¹k(x) at each row of x, of which there may be any
// number. That is the variance of the Gaussian process whose covariance is the kernel, given targets with
// noise of variance Pλ. It leaves out the noise. It does not depend on the targets, so it is in the kernel's
// units; [Model.Uncertainty] puts it in theirs. The options go to [kernel.CrossBlocks].
//
// Without [Settings].KeepFactor, each call factorises the Gram matrix again, which costs as much as the fit.
// It returns an error if the outputs have different ridges, and so different variances, or if a
// variance is more negative than rounding can explain.
func (m *Model) Variance(ctx context.Context, x mat.Matrix, opts ...kernel.Option) ([]float64, error) {
	if m.Ridges != nil {
		return nil, errors.New("regress: each output has its own ridge, and so its own variance: use Model.Uncertainty")
	}
	factor, err := m.factorAt(ctx, m.Ridge, opts)
	if err != nil {
		return nil, err
	}
	return m.variance(ctx, factor, x, opts)
}

// variance is [Model.Variance] with a given factorisation.
func (m *Model) variance(ctx context.Context, factor *Factorization, x mat.Matrix, opts []kernel.Option) ([]float64, error) {
	variance, err := kernel.Diagonal(ctx, m.kernel, x, append(slices.Clip(opts), kernel.Progress(noProgress))...)
	if err != nil {
		return nil, err
	}
	var failed error
	err = kernel.CrossBlocks(ctx, m.kernel, x, m.x, func(top int, block *mat.Dense) {
		failed = cmp.Or(failed, factor.condition(variance[top:top+block.RawMatrix().Rows], block, top))
		memory.Reclaim(factor.points) // otherwise garbage would grow to the size of the factor
	}, opts...)
	if err = cmp.Or(err, failed); err != nil {
		return nil, err
	}
	return variance, nil
}

// factorAt returns the factorisation under one of the model's ridges: the one that it kept, or else a new one.
func (m *Model) factorAt(ctx context.Context, ridge float64, opts []kernel.Option) (*Factorization, error) {
	if m.factor != nil {
		return m.factor, nil
	}
	if err := computeShard(ctx, m.kernel, m.x, opts); err != nil {
		return nil, err
	}
	if err := checkFit(m.x.Dims()); err != nil {
		return nil, err
	}
	return parallel.Await(ctx, func() (*Factorization, error) {
		return factorize(ctx, m.gram(ctx, opts), ridge, matrix.Apply(opts...).Progress)
	})
}

// condition overwrites the prior variances of some points with the posterior ones, given their
// rows of the kernel. top is the row of the first point, for messages.
func (f *Factorization) condition(variance []float64, cross *mat.Dense, top int) error {
	n, err := f.Nested(mat.DenseCopyOf(cross.T()))
	if err != nil {
		return err
	}
	posterior, err := n.Variance(f.points, variance)
	for i, v := range posterior {
		if variance[i], err = nonNegative(v, variance[i], top+i); err != nil {
			break
		}
	}
	return err
}

// nonNegative returns the variance at a row, or 0 if rounding has taken it just below that, as
// happens at a training point.
func nonNegative(variance, prior float64, row int) (float64, error) {
	if variance < -linalg.EntryError*prior {
		return 0, fmt.Errorf("regress: the variance at row %d comes to %.3g, from a prior variance of %.3g, so the kernel's values are no covariance; "+
			"check the kernel and its diagonal or, if they are right but rounded, take a larger ridge", row+1, variance, prior)
	}
	return max(0, variance), nil
}
