package main

import (
	"fmt"
	"math"
	"math/big"
)

// The polynomials are derived here, in 512-bit arithmetic, from power series.

const precision = 512

// Their coefficients, lowest first.
var (
	exp2Polynomial   = append([]float64{1}, interpolate(exp2Quotient(), -0.5, 0.5, 11)...)
	arctanPolynomial = interpolate(arctanRemainder(precise(1)), 0, 1, 19)
	octantPolynomial = interpolate(arctanRemainder(sub(precise(0).Sqrt(precise(2)), precise(1))), 0, 1, 10)
)

// polynomialsSource returns the coefficients as Go, for the plain twins.
func polynomialsSource() string {
	text := "package vector\n"
	declare := func(name string, coefficients []float64) {
		text += fmt.Sprintf("\nvar %s = [...]float64{\n", name)
		for _, c := range coefficients {
			text += fmt.Sprintf("\t%v,\n", c)
		}
		text += "}\n"
	}
	declare("exp2Polynomial", exp2Polynomial)
	declare("arctanPolynomial", arctanPolynomial)
	declare("octantPolynomial", octantPolynomial)
	return text
}

func precise(v float64) *big.Float   { return big.NewFloat(v).SetPrec(precision) }
func add(a, b *big.Float) *big.Float { return precise(0).Add(a, b) }
func sub(a, b *big.Float) *big.Float { return precise(0).Sub(a, b) }
func mul(a, b *big.Float) *big.Float { return precise(0).Mul(a, b) }
func quo(a, b *big.Float) *big.Float { return precise(0).Quo(a, b) }

// exp2Quotient returns (2^f − 1)/f as a function.
func exp2Quotient() func(*big.Float) *big.Float {
	ln2, power := precise(0), precise(1) // ln 2 = Σ 1/(k·2ᵏ)
	for k := 1.0; k < precision; k++ {
		power = quo(power, precise(2))
		ln2 = add(ln2, quo(power, precise(k)))
	}
	return func(f *big.Float) *big.Float {
		sum, term := precise(0), ln2
		for k := 2.0; k < 100; k++ {
			sum, term = add(sum, term), quo(mul(term, mul(ln2, f)), precise(k))
		}
		return sum
	}
}

// arctanRemainder returns the function R for which atan(τz)/atan(τ) = 4z·(1/4 + (z²−1)·R(z²)).
func arctanRemainder(tau *big.Float) func(*big.Float) *big.Float {
	// Euler's series for atan(√y)/√y gains a bit a term, or more, on [0, 1].
	ratio := func(y *big.Float) *big.Float {
		sum, term := precise(0), quo(precise(1), add(y, precise(1)))
		factor := mul(y, term)
		for k := 1.0; k < precision; k++ {
			sum, term = add(sum, term), quo(mul(mul(term, factor), precise(2*k)), precise(2*k+1))
		}
		return sum
	}
	square := mul(tau, tau)
	end := mul(precise(4), ratio(square))
	return func(y *big.Float) *big.Float {
		return quo(sub(quo(ratio(mul(square, y)), end), precise(0.25)), sub(y, precise(1)))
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
		x[i] = precise(math.Round(point*(1<<20)) / (1 << 20))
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
