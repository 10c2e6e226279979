package spectrum

import (
	"fmt"
	"math"

	"github.com/convspectra/convspectra/pkg/kernel"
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
	return math.Exp(logMonomial(float64(zeta), float64(k), float64(n-k)/2))
}

// logMonomial returns the logarithm of Monomial for n = k + 2s, where s need not
// be whole. The duplication formula splits n! in two, and the factors are paired
// so that no large logarithms cancel.
func logMonomial(zeta, k, s float64) float64 {
	h, mid := (zeta-1)/2, s+(k+1)/2
	if mid < h {
		return logRising(s+1, k/2) + logRising(0.5, mid-0.5) - logRising(zeta/2, k+s)
	}
	return logRising(s+1, k/2) + logRising(0.5, h) - logRising(mid, k/2+h)
}

// logRising returns log(Γ(x+a)/Γ(x)) for x > 0 and a ≥ 0. Unlike a difference
// of two values of math.Lgamma, it stays accurate when x is far larger than a.
func logRising(x, a float64) float64 {
	ratio := 1.0
	for ; x < 16; x++ {
		ratio *= x / (x + a)
	}
	stirling := func(x float64) float64 {
		y := 1 / (x * x)
		return (1.0/12 - y*(1.0/360-y*(1.0/1260-y*(1.0/1680-y/1188)))) / x
	}
	return math.Log(ratio) + (x-0.5)*math.Log1p(a/x) - a + a*math.Log(x+a) + stirling(x+a) - stirling(x)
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

// powerLawEigenvalue sums n^(−ν)·Monomial(zeta, k, n) over every n. Most of the sum
// lies near n = k²/ζ and it converges like a power, so only the first terms are
// added. The rest are an integral, by the midpoint form of the Euler–Maclaurin formula.
func powerLawEigenvalue(g kernel.PowerLaw, zeta, k int) estimate {
	const direct = 1000
	z, degree := float64(zeta), float64(k)
	term := func(s float64) float64 {
		if degree+s == 0 {
			return g.Constant
		}
		return math.Exp(logMonomial(z, degree, s) - g.Nu*math.Log(degree+2*s))
	}
	var sum float64
	for s := direct - 1.0; s >= 0; s-- {
		sum += term(s)
	}
	slope := term(direct) - term(direct-1)
	third := term(direct+1) - term(direct-2) - 3*slope
	sum += slope/24 - 17*third/5760

	// In y = log(s − direct + ½) the integrand falls exponentially on both
	// sides of one peak, which suits the trapezoidal rule.
	decay := g.Nu + (z-3)/2
	step := 0.3 / math.Sqrt(min(decay, 1e4)+8)
	var halves [2]float64
	for i := range int((60 + 40/decay) / step) {
		s := math.Exp(float64(i)*step - 32)
		halves[i%2] += step * s * term(direct-0.5+s)
	}
	sum += halves[0] + halves[1]
	rounding := epsilon * (64 + 32*degree + 4*math.Abs(math.Log(sum+underflow))) * sum
	return estimate{sum, math.Abs(halves[0]-halves[1]) + math.Abs(third)/1000 + rounding + underflow}
}
