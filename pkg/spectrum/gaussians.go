package spectrum

import (
	"context"
	"fmt"
	"math"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/internal/stable"
)

// isGaussianMixture reports whether package stable can write the constituent as a mixture of Gaussians.
func (p problem) isGaussianMixture() bool {
	l, ok := p.profile().(laplace)
	return ok && (l.alpha == 2 || l.alpha >= stable.MinAlpha && l.alpha <= stable.MaxAlpha)
}

func byGaussians(p problem) (method, error) { return method{solve: p.fromGaussians}, nil }

func (p problem) fromGaussians(ctx context.Context, frequencies []multi.Index, _ float64) ([]estimate, error) {
	m := stable.New(p.Decay.Sigma, p.Decay.Alpha, p.zeta, p.pixels, maxDegree*math.Sqrt(float64(p.pixels)))
	work := m.Work(func(yield func([]int, float64) bool) {
		for _, f := range frequencies {
			if !yield(f.Degrees, 1) {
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
		value, bound := m.Eigenvalue(f.Degrees)
		found[i] = estimate{value: value}.withRounding(bound)
	}
	return found, nil
}
