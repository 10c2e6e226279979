package main

import (
	"math"
	"math/big"
)

// The polynomials are derived here, in 512-bit arithmetic, from power series.

const precision = 512

func number(v float64) *big.Float    { return big.NewFloat(v).SetPrec(precision) }
func add(a, b *big.Float) *big.Float { return number(0).Add(a, b) }
func sub(a, b *big.Float) *big.Float { return number(0).Sub(a, b) }
func mul(a, b *big.Float) *big.Float { return number(0).Mul(a, b) }
func quo(a, b *big.Float) *big.Float { return number(0).Quo(a, b) }

// exp2Quotient returns (2^f − 1)/f as a function.
func exp2Quotient() func(*big.Float) *big.Float {
	ln2, power := number(0), number(1) // ln 2 = Σ 1/(k·2ᵏ)
	for k := 1.0; k < precision; k++ {
		power = quo(power, number(2))
		ln2 = add(ln2, quo(power, number(k)))
	}
	return func(f *big.Float) *big.Float {
		sum, term := number(0), ln2
		for k := 2.0; k < 100; k++ {
			sum, term = add(sum, term), quo(mul(term, mul(ln2, f)), number(k))
		}
		return sum
	}
}

// arctanRemainder returns R(y) = (atan(√y)/(π√y) − 1/4)/(y − 1) as a function.
func arctanRemainder() func(*big.Float) *big.Float {
	// Euler's series for atan(√y)/√y gains a bit a term, or more, on [0, 1].
	ratio := func(y *big.Float) *big.Float {
		sum, term := number(0), quo(number(1), add(y, number(1)))
		factor := mul(y, term)
		for k := 1.0; k < precision; k++ {
			sum, term = add(sum, term), quo(mul(mul(term, factor), number(2*k)), number(2*k+1))
		}
		return sum
	}
	pi := mul(number(4), ratio(number(1)))
	return func(y *big.Float) *big.Float {
		return quo(sub(quo(ratio(y), pi), number(0.25)), sub(y, number(1)))
	}
}

// interpolate returns the coefficients, lowest first, of the polynomial that
// meets f at n Chebyshev points of [a, b]. It is within a small factor of the
// best approximation of its degree.
func interpolate(f func(*big.Float) *big.Float, a, b float64, n int) []float64 {
	x, c := make([]*big.Float, n), make([]*big.Float, n)
	for i := range x {
		// Rounding the points makes them the same on every processor.
		point := (a+b)/2 + (b-a)/2*math.Cos(math.Pi*(float64(i)+0.5)/float64(n))
		x[i] = number(math.Round(point*(1<<20)) / (1 << 20))
		c[i] = f(x[i])
	}
	for k := 1; k < n; k++ { // Newton's divided differences,
		for i := n - 1; i >= k; i-- {
			c[i] = quo(sub(c[i], c[i-1]), sub(x[i], x[i-k]))
		}
	}
	for k := n - 2; k >= 0; k-- { // multiplied out.
		for i := k; i < n-1; i++ {
			c[i] = sub(c[i], mul(x[k], c[i+1]))
		}
	}
	rounded := make([]float64, n)
	for i := range c {
		rounded[i], _ = c[i].Float64()
	}
	return rounded
}
