package regress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A Posterior is the Gaussian process whose covariance is the kernel, given targets with noise
// of variance Pλ. Its mean is the model. Unlike a model it keeps the factor, about 4P² bytes.
type Posterior struct {
	*Model

	system *Factorization
}

// FitPosterior is [Fit], to the bit, but keeps what the variance needs.
func FitPosterior(ctx context.Context, k kernel.Kernel, x, y mat.Matrix, ridge float64, opts ...kernel.Option) (*Posterior, error) {
	if err := checkData(x, y, ridge); err != nil {
		return nil, err
	}
	m := &Model{kernel: k, x: mat.DenseCopyOf(x)}
	y = mat.DenseCopyOf(y)
	p, err := m.posterior(ctx, y, ridge, opts)
	if err != nil {
		return nil, err
	}
	s, err := p.system.solution(y, ridge)
	if err != nil {
		return nil, err
	}
	p.Solution = *s
	return p, nil
}

// Posterior factorises the model's Gram matrix again, which costs as much as [Fit].
// If the outputs have ridges of their own, each [Model.Output] has a posterior of its own.
func (m *Model) Posterior(ctx context.Context, opts ...kernel.Option) (*Posterior, error) {
	if m.Ridges != nil {
		return nil, errors.New("regress: each output has its own ridge, and so its own posterior: use Model.Output")
	}
	return m.posterior(ctx, nil, m.Ridge, opts)
}

// posterior leaves m as it is. The targets, which may be nil, serve only the warnings.
func (m *Model) posterior(ctx context.Context, y mat.Matrix, ridge float64, opts []kernel.Option) (*Posterior, error) {
	if err := doShard(ctx, m.kernel, m.x, opts); err != nil {
		return nil, err
	}
	if err := checkFit(m.x.Dims()); err != nil {
		return nil, err
	}
	p := &Posterior{Model: new(*m)}
	return parallel.Await(ctx, func() (_ *Posterior, err error) {
		gram := func() (*linalg.Triangle, error) { return gramTriangle(ctx, p.kernel, p.x, opts) }
		if p.system, err = p.factorize(ctx, gram, y, ridge, opts); err != nil {
			return nil, err
		}
		return p, nil
	})
}

// Variance returns k(x,x) − k(x)ᵀ(K + PλI)⁻¹k(x) at each row of x, of which there may be any
// number. It is the same for all outputs, and leaves out the noise. It does not depend on the targets,
// so it is in their units only if the kernel is scaled to them. The options go to [kernel.CrossBlocks].
//
// A variance that is more negative than rounding makes it is an error.
func (p *Posterior) Variance(ctx context.Context, x mat.Matrix, opts ...kernel.Option) ([]float64, error) {
	variance, err := kernel.Diagonal(ctx, p.kernel, x, append(slices.Clip(opts), kernel.Progress(func(int, int) {}))...)
	if err != nil {
		return nil, err
	}
	var failed error
	err = kernel.CrossBlocks(ctx, p.kernel, x, p.x, func(top int, block *mat.Dense) {
		failed = cmp.Or(failed, p.condition(variance[top:top+block.RawMatrix().Rows], block, top))
		memory.Reclaim(p.system.points) // or garbage would gather to the size of the factor
	}, opts...)
	if err = cmp.Or(err, failed); err != nil {
		return nil, err
	}
	return variance, nil
}

// condition turns the prior variances of some points, from row top on, into the posterior's, given
// their rows of the kernel.
func (p *Posterior) condition(variance []float64, cross *mat.Dense, top int) error {
	n, err := p.system.Nested(mat.DenseCopyOf(cross.T()))
	if err != nil {
		return err
	}
	posterior, err := n.Variance(p.system.points, variance)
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
