package torus

import "math"

// debyeTerms holds the polynomials u₁…u₄ of Debye's expansion of Iₙ,
// as u_k(p)/p^k in increasing powers of p².
var debyeTerms = [][]float64{
	{3. / 24, -5. / 24},
	{81. / 1152, -462. / 1152, 385. / 1152},
	{30375. / 414720, -369603. / 414720, 765765. / 414720, -425425. / 414720},
	{4465125. / 39813120, -94121676. / 39813120, 349922430. / 39813120, -446185740. / 39813120, 185910725. / 39813120},
}

// scaledBessel returns e^−x Iₙ(x) for n, x ≥ 0, which is the n-th Fourier
// coefficient of exp(−x(1 − cos 2πz)). Its relative error is below 1e-12.
//
// For ρ = √(n²+x²) up to 300 it sums the power series, whose terms are
// positive. Beyond, it uses Debye's expansion written in powers of 1/ρ, which
// is uniform in n/x and whose first omitted term is below 0.23/ρ⁵.
func scaledBessel(n, x float64) float64 {
	if x == 0 {
		if n == 0 {
			return 1
		}
		return 0
	}
	rho := math.Hypot(n, x)
	if rho <= 300 {
		sum, term := 1.0, 1.0
		for k := 1.0; term > 0x1p-54*sum; k++ {
			term *= x * x / (4 * k * (k + n))
			sum += term
		}
		logFactorial, _ := math.Lgamma(n + 1)
		return math.Exp(n*math.Log(x/2) - logFactorial - x + math.Log(sum))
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
	// n²/(ρ+x) is ρ − x without the cancellation.
	return math.Exp(n*n/(rho+x)-n*math.Asinh(n/x)) * sum / math.Sqrt(2*math.Pi*rho)
}
