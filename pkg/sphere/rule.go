package sphere

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
)

// maxNodes bounds the size of a rule, which takes time n² to build.
const maxNodes = 1 << 14

// A Rule is a quadrature rule for the law of t = ⟨x,z⟩, where x is a fixed
// pixel and z a uniform one:
//
//	E[f(t)] ≈ Σ_i Weight[i]·f(Dot[i])
//
// The nodes increase, and mirror exactly about 0.
type Rule struct {
	Dot    []float64 // the nodes t
	Angle  []float64 // arccos t, for integrands that lose digits when written in t
	Weight []float64 // never negative, with sum 1
}

// AngleRule returns an n-point rule that converges geometrically for
// integrands that are analytic in the angle arccos t. These include the
// Laplacian and the kernels of ReLU networks, whose square-root cusps at
// t = ±1 slow any rule in t to a power of n.
//
// About 20 nodes resolve the density itself to rounding error, whatever the
// dimension, and a factor Q_k needs about k more. Rounding errors are relative
// to the mean of |f|, so a mean that cancels to far less has few digits.
//
// It panics if zeta < 2, or unless 1 ≤ n ≤ 16384.
func AngleRule(zeta, n int) Rule {
	must(checkRule(zeta, n))
	// With t = sin(πx/2) the density is cos(πx/2)^m, m = ζ−2, which narrows
	// like 1/√m. The Gauss rule of (1−x²)^m narrows with it and leaves a ratio
	// that is entire and varies slowly on that scale.
	m := zeta - 2
	x, weight := gaussNodes(2*m+3, n)
	r := Rule{Dot: make([]float64, n), Angle: make([]float64, n), Weight: weight}
	for i, xi := range x {
		r.Dot[i] = math.Sin(math.Pi / 2 * xi)
		r.Angle[i] = math.Pi / 2 * (1 - xi)
		r.Weight[i] *= math.Exp(float64(m) * logDensityRatio(math.Abs(xi)))
	}
	floats.Scale(1/floats.SumCompensated(r.Weight), r.Weight)
	return r
}

// logDensityRatio returns log(cos(πx/2)/(1−x²)) for 0 ≤ x < 1, with a small
// relative error, since the caller multiplies it by the dimension.
func logDensityRatio(x float64) float64 {
	if x < 0.5 {
		s := math.Sin(math.Pi / 4 * x)
		return math.Log1p(-2*s*s) - math.Log1p(-x*x)
	}
	return math.Log(math.Sin(math.Pi/2*(1-x)) / ((1 - x) * (1 + x)))
}

// GaussRule returns the n-point Gauss rule in t, whose nodes are the roots of
// Q_n. It is exact for polynomials of degree below 2n.
//
// It panics if zeta < 2, or unless 1 ≤ n ≤ 16384.
func GaussRule(zeta, n int) Rule {
	must(checkRule(zeta, n))
	r := Rule{Angle: make([]float64, n)}
	r.Dot, r.Weight = gaussNodes(zeta, n)
	for i, t := range r.Dot {
		r.Angle[i] = math.Acos(t)
	}
	return r
}

func checkRule(zeta, n int) error {
	if n < 1 || n > maxNodes {
		return fmt.Errorf("sphere: a rule has from 1 to %d nodes, not %d", maxNodes, n)
	}
	return checkDegrees(zeta)
}

// Mean returns the rule's value for E[f(t)].
func (r Rule) Mean(f func(t float64) float64) float64 {
	var sum float64
	for i, t := range r.Dot {
		sum += r.Weight[i] * f(t)
	}
	return sum
}

// MultiMean returns the value of the product rule for E[f(t)], where t holds
// the independent dot products of the given number of pixels. With n nodes it
// calls f n^pixels times, on a slice that f must neither change nor keep.
func (r Rule) MultiMean(pixels int, f func(t []float64) float64) float64 {
	t := make([]float64, pixels)
	var meanFrom func(pixel int) float64
	meanFrom = func(pixel int) float64 {
		if pixel == pixels {
			return f(t)
		}
		return r.Mean(func(dot float64) float64 {
			t[pixel] = dot
			return meanFrom(pixel + 1)
		})
	}
	return meanFrom(0)
}
