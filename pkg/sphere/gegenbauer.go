package sphere

import (
	"fmt"
	"math"
	"slices"
)

// Gegenbauer returns Q_k(t), the polynomial of degree k that is orthogonal to
// all lower degrees under the weight (1−t²)^((ζ−3)/2) on [−1,1], scaled so that
// Q_k(1) = 1. It is Chebyshev's T_k for ζ = 2 and Legendre's P_k for ζ = 3.
// It panics if k < 0, or if zeta < 2, except that ζ = 1 has Q_0 = 1 and Q_1 = t.
//
// Special cases are:
//
//	Gegenbauer(ζ, k, ±1) = (±1)^k, exactly
//	Gegenbauer(ζ, k, 0) = 0 for odd k, exactly
//	Gegenbauer(ζ, k, NaN) = NaN, for k = 0 too
func Gegenbauer(zeta, k int, t float64) float64 {
	must(checkDegreesOrSigns(zeta, k))
	previous, current := 0.0, firstGegenbauer(t)
	for j := range k {
		previous, current = current, nextGegenbauer(zeta, j, t, previous, current)
	}
	return current
}

// Gegenbauers sets dst[k] to Q_k(t) for every index k of dst, at the cost of
// the last one alone, and returns dst. It panics if zeta < 2.
func Gegenbauers(dst []float64, zeta int, t float64) []float64 {
	must(checkDegrees(zeta))
	previous, current := 0.0, firstGegenbauer(t)
	for k := range dst {
		dst[k] = current
		previous, current = current, nextGegenbauer(zeta, k, t, previous, current)
	}
	return dst
}

// MultiGegenbauer returns the product over i of Q_k[i](t[i]), the multivariate
// Gegenbauer polynomial of Geifman et al. (2022), Definition A.2. It panics if
// zeta < 2, a degree is negative, or k and t differ in length.
func MultiGegenbauer(zeta int, k []int, t []float64) float64 {
	if len(k) != len(t) {
		panic(fmt.Errorf("sphere: %d degrees for %d dot products", len(k), len(t)))
	}
	product := 1.0
	for i, degree := range k {
		product *= Gegenbauer(zeta, degree, t[i])
	}
	return product
}

// firstGegenbauer returns Q_0(t).
func firstGegenbauer(t float64) float64 {
	if math.IsNaN(t) {
		return t
	}
	return 1
}

// nextGegenbauer returns Q_(k+1)(t), given Q_(k−1)(t) and Q_k(t).
//
// This is the three-term recurrence (DLMF 18.9.1) divided through by the
// value at 1. The usual C_k^λ(1) overflows in high dimension and vanishes on
// the circle; here every term stays within [−1,1]. Upward recurrence is
// stable, because Q_k is the dominant solution where it does not oscillate,
// and neither solution dominates where it does. Rounding errors grow like k,
// and like k² at worst next to t = ±1, where the slope of Q_k does too.
func nextGegenbauer(zeta, k int, t, previous, current float64) float64 {
	if k == 0 {
		return t // the general formula is 0/0 on the circle
	}
	j, m := float64(k), float64(zeta-2)
	return ((2*j+m)*t*current - j*previous) / (j + m)
}

// checkDegrees reports a dimension or a degree that means nothing.
func checkDegrees(zeta int, k ...int) error {
	if zeta < 2 {
		return fmt.Errorf("sphere: zeta is %d, but a pixel needs at least 2 channels", zeta)
	}
	for _, degree := range k {
		if degree < 0 {
			return fmt.Errorf("sphere: degree %d is negative", degree)
		}
	}
	return nil
}

// checkDegreesOrSigns also takes ζ = 1. That sphere is the two signs, whose only harmonics are 1 and x.
func checkDegreesOrSigns(zeta int, k ...int) error {
	if zeta == 1 && !slices.ContainsFunc(k, func(degree int) bool { return degree != 0 && degree != 1 }) {
		return nil
	}
	return checkDegrees(zeta, k...)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
