package spectrum

import (
	"fmt"
	"math"

	"github.com/convspectra/convspectra/internal/gamma"
	"github.com/convspectra/convspectra/pkg/series"
)

// Monomial returns the eigenvalue of degree k of the kernel ⟨x,z⟩ⁿ on the unit
// sphere in zeta dimensions. It is zero unless n = k + 2s for a whole s ≥ 0, and
// then
//
//	n! Γ(ζ/2) / (2ⁿ s! Γ(k + s + ζ/2))
//
// which is Lemma A.7 of Geifman et al. (2022), corrected. The relative error is
// about (k+ζ)·log(n+ζ) rounding errors. Monomial panics if zeta < 2 or if k or n
// is negative.
func Monomial(zeta, k, n int) float64 {
	if zeta < 2 || k < 0 || n < 0 {
		panic(fmt.Sprintf("spectrum: no eigenvalue of degree %d for the power %d with zeta %d", k, n, zeta))
	}
	switch {
	case n < k || (n-k)%2 == 1:
		return 0
	case n == 0:
		return 1
	}
	return math.Exp(gamma.LogMonomial(float64(zeta), float64(k), float64(n-k)/2))
}

// FromSeries returns the eigenvalue at the multi-index k of the kernel Σ b_n tⁿ,
// where t holds the dot products of pixels with zeta channels:
//
//	Σ_n b_n ∏_i Monomial(zeta, k_i, n_i)
//
// The sum runs over the stored terms. For a series with nonnegative coefficients
// that goes on beyond them, the result is a lower bound, and a poor one unless
// the orders are well above k²/ζ.
//
// FromSeries panics if zeta < 2, if a degree is negative, or unless there is one
// degree for each variable of b.
func FromSeries(b series.Series, zeta int, k ...int) float64 {
	orders := b.Orders()
	if len(k) != len(orders) {
		panic(fmt.Sprintf("spectrum: %d degrees for a series in %d variables", len(k), len(orders)))
	}
	monomials := make([][]float64, len(k))
	for i, order := range orders {
		for n := range order + 1 {
			monomials[i] = append(monomials[i], Monomial(zeta, k[i], n))
		}
	}
	var sum float64
	for n, term := range b.All {
		for i, power := range n {
			term *= monomials[i][power]
		}
		sum += term
	}
	return sum
}
