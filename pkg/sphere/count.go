package sphere

import (
	"math"
	"math/big"
)

// Count returns N(ζ,k), the number of independent spherical harmonics of
// degree k, which is the multiplicity of a kernel's k-th eigenvalue. Given
// several degrees it returns the product of their counts.
//
// The result is exact below 1e14, and +Inf past the range of float64: see
// [ExactCount] and [LogCount]. It panics if a degree is negative, or if zeta < 2,
// except that ζ = 1 has one harmonic of degree 0 and one of degree 1.
func Count(zeta int, k ...int) float64 {
	return math.Ldexp(scaledCount(zeta, k))
}

// LogCount returns the natural logarithm of [Count], and never overflows.
func LogCount(zeta int, k ...int) float64 {
	frac, exp := scaledCount(zeta, k)
	return math.Log(2*frac) + float64(exp-1)*math.Ln2
}

// ExactCount returns [Count] as an integer of any size.
func ExactCount(zeta int, k ...int) *big.Int {
	must(checkDegreesOrSigns(zeta, k...))
	product := big.NewInt(1)
	if zeta == 1 {
		return product
	}
	for _, degree := range k {
		// A harmonic polynomial is fixed by its terms of degree 0 and 1 in
		// the last variable, and those can be chosen freely.
		n, m := int64(degree), int64(zeta-2)
		count := binomial(n+m, m)
		if n > 0 {
			count.Add(count, binomial(n-1+m, m))
		}
		product.Mul(product, count)
	}
	return product
}

// binomial returns C(n, k) from two trees of products. The method of big.Int takes
// quadratic time, which comes to many seconds.
func binomial(n, k int64) *big.Int {
	k = min(k, n-k)
	var falling, factorial big.Int
	return falling.Quo(falling.MulRange(n-k+1, n), factorial.MulRange(1, k))
}

// scaledCount returns the count as frac·2^exp, with frac in [1/2, 1).
//
// With m = ζ−2, N = (2k+m)/b · C(k+m−1, b−1) for b = k and for b = m; the
// smaller b gives the shorter loop. Each partial result is an integer, and
// scaling by a power of two does not round, so small counts are exact.
func scaledCount(zeta int, k []int) (frac float64, exp int) {
	must(checkDegreesOrSigns(zeta, k...))
	frac, exp = 0.5, 1
	scale := func(numerator, denominator float64) {
		var shift int
		frac, shift = math.Frexp(frac * numerator / denominator)
		exp += shift
	}
	for _, degree := range k {
		n, m := float64(degree), float64(zeta-2)
		switch b := min(n, m); {
		case n == 0, zeta == 1:
		case m == 0:
			scale(2, 1)
		default:
			for i := 1.0; i < b; i++ {
				scale(n+m-b+i, i)
			}
			scale(2*n+m, b)
		}
	}
	return frac, exp
}
