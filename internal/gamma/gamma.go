// Package gamma computes ratios of gamma functions without cancellation.
package gamma

import "math"

// LogMonomial returns the logarithm of spectrum.Monomial for n = k + 2s, where s
// need not be whole. The duplication formula splits n! in two, and the
// factors are paired so that no large logarithms cancel.
func LogMonomial(zeta, k, s float64) float64 {
	h, mid := (zeta-1)/2, s+(k+1)/2
	if mid < h {
		return LogRising(s+1, k/2) + LogRising(0.5, mid-0.5) - LogRising(zeta/2, k+s)
	}
	return LogRising(s+1, k/2) + LogRising(0.5, h) - LogRising(mid, k/2+h)
}

// LogRising returns log(Γ(x+a)/Γ(x)) for x > 0 and a ≥ 0. Unlike a difference
// of two values of math.Lgamma, it stays accurate when x is far larger than a.
func LogRising(x, a float64) float64 {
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
