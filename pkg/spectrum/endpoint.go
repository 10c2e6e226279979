package spectrum

import (
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/gamma"
)

// A cusp is the term s^(2·power) of a kernel's expansions about the two ends of
// [−1, 1], where t = 1 − 2s² and t = −1 + 2s². At high degrees these terms alone
// decide the eigenvalues, since that of s^(2a) is known:
//
//	Γ(2h) Γ(a+h) (−a)_k / (Γ(h) Γ(k+a+2h)),   h = (ζ−1)/2
type cusp struct{ power, plus, minus float64 }

// minEndpointDegree is the first degree at which the endpoint series is trusted.
// It cannot see a kernel's singularities off the real line, whose part of an
// eigenvalue falls geometrically and is below rounding from here on.
const minEndpointDegree = 64

// An endpointSum is the asymptotic series for one eigenvalue, as far as it has been summed.
type endpointSum struct {
	sum, abs float64
	recent   [4]float64 // bounds on the last terms
	best     estimate
}

// endpointSeries returns the eigenvalues of the given degrees, which must
// increase, each summed as far as its smallest terms. The argument roundings
// bounds the relative error of the cusps' coefficients, in units of epsilon.
func endpointSeries(cusps []cusp, zeta int, degrees []int, roundings float64) []estimate {
	sums := slices.Repeat([]endpointSum{{best: unknown}}, len(degrees))
	h := float64(zeta-1) / 2
	for j, c := range cusps {
		// The bound is the term without its factors near zero. A whole
		// power adds nothing to the sum, yet shows whether it has settled.
		size := math.Abs(c.plus) + math.Abs(c.minus)
		bound := size * math.Exp(gamma.LogRising(h, c.power)-gamma.LogRising(2*h, c.power))
		term, k := bound, 0.0
		for i, degree := range degrees {
			for ; k < float64(degree); k++ {
				term *= (k - c.power) / (k + c.power + 2*h)
				bound *= max(math.Abs(k-c.power), 0.5) / (k + c.power + 2*h)
				if bound < underflow*epsilon {
					term, bound, k = 0, 0, float64(degree)-1
				}
			}
			if k < minEndpointDegree || c.power > k/2 {
				continue
			}
			s := &sums[i]
			if size > 0 {
				part := term * (c.plus + float64(1-2*(degree%2))*c.minus) / size
				s.sum += part
				s.abs += math.Abs(term)*(roundings*(1+c.power)+k) + 4*bound*c.power
			}
			s.recent[j%len(s.recent)] = bound
			if j+1 >= len(s.recent) {
				// What the series cannot see, which is all of a Gaussian's eigenvalue,
				// is as large as about √power of its smallest terms.
				rest := 4 * math.Sqrt(1+c.power) * slices.Max(s.recent[:])
				s.best = s.best.better(estimate{s.sum, rest + epsilon*s.abs + underflow})
			}
		}
	}
	results := make([]estimate, len(degrees))
	for i, s := range sums {
		results[i] = s.best
	}
	return results
}
