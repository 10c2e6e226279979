package spectrum

import (
	"context"
	"math"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// timesVariance scales eigenvalues that were found for a network whose output has the variance 1.
func (p problem) timesVariance(found []estimate) []estimate {
	for i := 0; p.Net != nil && p.Net.Variance != 1 && i < len(found); i++ {
		found[i] = found[i].times(estimate{p.Net.Variance, underflow})
	}
	return found
}

// addModelError adds a network's own errors to those of solve: the rounding of its variances,
// and the truncation of its Hermite series.
//
// The eigenvalues of a monomial, with their multiplicities, sum to 1. So an error in its
// coefficient moves one of them by no more than that over its multiplicity.
func (p problem) addModelError(solve solveFunc) solveFunc {
	if p.Net == nil {
		return solve
	}
	truncation := p.Net.TruncationBound()
	return func(ctx context.Context, frequencies []multi.Index, refineBudget float64) ([]estimate, error) {
		found, err := solve(ctx, frequencies, refineBudget)
		for i, e := range found {
			if e == (estimate{}) || e.isUnknown() {
				continue
			}
			if p.Net.Variance != 1 {
				found[i].err += 4 * epsilon * float64(p.Net.Depth+1) * math.Abs(e.value)
			}
			if truncation > 0 {
				logCount := sphere.LogCount(p.zeta, frequencies[i].Degrees...)
				if p.onHypercube() && p.Symmetry >= lowered.Exchangeable {
					logCount = logBinomial(len(p.Field), len(frequencies[i].Pixels))
				}
				found[i].err += truncation * math.Exp(-logCount)
			}
		}
		return found, err
	}
}
