package stable

import (
	"math"

	"github.com/convspectra/convspectra/internal/gamma"
)

// debyeTerms holds the polynomials u₁…u₄ of Debye's expansion of Iₙ,
// as u_k(p)/p^k in increasing powers of p².
var debyeTerms = [][]float64{
	{3. / 24, -5. / 24},
	{81. / 1152, -462. / 1152, 385. / 1152},
	{30375. / 414720, -369603. / 414720, 765765. / 414720, -425425. / 414720},
	{4465125. / 39813120, -94121676. / 39813120, 349922430. / 39813120, -446185740. / 39813120, 185910725. / 39813120},
}

// logGaussian returns the logarithm of the eigenvalue of degree k of exp(−x(1 − t))
// on the sphere in 2ν+2 dimensions, which for n = ν + k is
//
//	Γ(ν+1) (2/x)^ν e^−x Iₙ(x).
//
// On the circle its error is below 1e-12, and elsewhere ν·log ν roundings more.
//
// For ρ = √(n²+x²) up to 300, and for a small x, it sums the power series, whose terms
// are positive. Beyond, it uses Debye's expansion written in powers of 1/ρ, which
// is uniform in n/x and whose first omitted term is below 0.23/ρ⁵.
func logGaussian(nu, k, x float64) float64 {
	n := nu + k
	rho := math.Hypot(n, x)
	if rho <= 300 || x*x <= n {
		sum, term := 1.0, 1.0
		for j := 1.0; term > 0x1p-54*sum; j++ {
			term *= x * x / (4 * j * (j + n))
			sum += term
		}
		if k == 0 {
			return math.Log(sum) - x
		}
		return k*math.Log(x/2) - gamma.LogRising(nu+1, k) - x + math.Log(sum)
	}
	p2 := (n / rho) * (n / rho)
	sum, scale := 1.0, 1.0
	for _, u := range debyeTerms {
		var poly float64
		for i := len(u) - 1; i >= 0; i-- {
			poly = poly*p2 + u[i]
		}
		scale /= rho
		sum += poly * scale
	}
	logFactorial, _ := math.Lgamma(nu + 1)
	// n²/(ρ+x) is ρ − x without the cancellation.
	return logFactorial + nu*math.Log(2/(n+rho)) + n*n/(rho+x) - k*math.Asinh(n/x) + math.Log(sum/math.Sqrt(2*math.Pi*rho))
}
