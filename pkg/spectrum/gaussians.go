package spectrum

import (
	"context"
	"fmt"
	"math"

	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/internal/stable"
)

// isMixture reports whether package stable can write l as a mixture of Gaussians.
func (l laplace) isMixture() bool {
	return l.alpha == 2 || l.alpha >= stable.MinAlpha && l.alpha <= stable.MaxAlpha
}

// fromGaussians returns the eigenvalues of l on so many pixels, as those of a mixture of Gaussians.
func (l laplace) fromGaussians(ctx context.Context, zeta, pixels int, frequencies []frequency) ([]estimate, error) {
	m := stable.New(l.sigma, l.alpha, zeta, pixels, maxDegree*math.Sqrt(float64(pixels)))
	work := m.Work(func(yield func([]int, float64) bool) {
		for _, f := range frequencies {
			if !yield(f.degrees, 1) {
				return
			}
		}
	})
	job := fmt.Sprintf("summing Gaussians for %d multi-indices", len(frequencies))
	if err := refusal.CheckWork(ctx, work, job, "ask for fewer"); err != nil {
		return nil, err
	}
	found := make([]estimate, len(frequencies))
	for i, f := range frequencies {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		value, bound := m.Eigenvalue(f.degrees)
		found[i] = estimate{value: value}.withRounding(bound)
	}
	return found, nil
}
