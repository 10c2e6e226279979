package kernel

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

// DotProduct is a kernel that, on unit vectors, is a function of their dot
// product alone. [GPK], [NTK], [Laplace], [Step], [PowerLaw] and [DotFunc]
// are such kernels.
type DotProduct interface {
	Kernel
	// At returns the kernel of two unit vectors whose dot product is t.
	At(t float64) float64
}

// DotFunc makes a [DotProduct] kernel of a function on [−1, 1].
type DotFunc func(t float64) float64

// At returns f(t).
func (f DotFunc) At(t float64) float64 { return f(t) }

// Eval returns f of the cosine of the angle between x and y, which is taken to
// be 0 if either is zero. The cosine never leaves [−1, 1].
func (f DotFunc) Eval(x, y []float64) float64 { return f(pixelCosine(x, y)) }

func (f DotFunc) fit(int) error {
	if f == nil {
		return errors.New("the function is nil")
	}
	return nil
}

func pixelCosine(x, y []float64) float64 {
	if len(x) != len(y) {
		panic(fmt.Sprintf("kernel: rows of %d and %d values", len(x), len(y)))
	}
	// Scaling by the largest entries keeps the squares in range, and equal sums
	// give parallel vectors a cosine of exactly 1.
	sx, sy := floats.Norm(x, math.Inf(1)), floats.Norm(y, math.Inf(1))
	if sx == 0 || sy == 0 {
		return 0
	}
	var xy, xx, yy float64
	for i := range x {
		a, b := x[i]/sx, y[i]/sy
		xy, xx, yy = xy+a*b, xx+a*a, yy+b*b
	}
	return max(-1, min(1, xy/math.Sqrt(xx*yy)))
}

// At returns the kernel of two unit vectors whose dot product is t.
func (k GPK) At(t float64) float64 { return float64(fullyConnected(number(t), k.Depth, false)) }

// At returns the kernel of two unit vectors whose dot product is t.
func (k NTK) At(t float64) float64 { return float64(fullyConnected(number(t), k.Depth, true)) }

// At returns the kernel of two unit vectors whose dot product is t.
func (k Laplace) At(t float64) float64 {
	k, err := k.resolve()
	if err != nil {
		panic(fmt.Errorf("kernel: %w", err))
	}
	return k.profile(max(0, 2-2*t))
}

// Step is [Kappa0] of the cosine of the angle between its inputs, the covariance
// of a layer of step functions. Unlike DotFunc(Kappa0), it can be expanded by
// [Taylor] and [Expand].
type Step struct{}

// At returns κ0(t).
func (Step) At(t float64) float64 { return Kappa0(t) }

// Eval returns κ0 of the cosine, which is taken to be 0 if x or y is zero.
func (Step) Eval(x, y []float64) float64 { return Kappa0(pixelCosine(x, y)) }

// PowerLaw is the dot-product kernel whose Taylor coefficients are a power law,
//
//	g(t) = Constant + Σ_{n≥1} n^−Nu tⁿ,   Constant ≥ 0, Nu > 1.
//
// It is the factor from which Geifman et al. build their model kernels
// (Theorems B.2 and C.1). On vectors of other lengths it acts like a [DotFunc].
type PowerLaw struct{ Constant, Nu float64 }

func (k PowerLaw) fit(int) error {
	if !(k.Constant >= 0 && k.Nu > 1) || math.IsInf(k.Constant+k.Nu, 0) {
		return fmt.Errorf("a power law needs finite Constant ≥ 0 and Nu > 1, not %v and %v", k.Constant, k.Nu)
	}
	return nil
}

// Eval returns g of the cosine of the angle between x and y.
func (k PowerLaw) Eval(x, y []float64) float64 { return k.At(pixelCosine(x, y)) }

// At returns g(t), the whole infinite sum, to about 1e-15. It panics if the
// parameters are out of range.
func (k PowerLaw) At(t float64) float64 {
	if err := k.fit(anyDim); err != nil {
		panic(fmt.Errorf("kernel: %w", err))
	}
	return k.Constant + polylog(k.Nu, max(-1, min(1, t)))
}

// polylog returns Σ_{n≥1} n^−nu tⁿ for nu > 1 and |t| ≤ 1.
func polylog(nu, t float64) float64 {
	const negligible = 1e-18
	sum := 0.0
	switch {
	case t == 1:
		return mathext.Zeta(nu, 1)
	case math.Abs(t) < 0.5 || nu > 8:
		for n, power := 1.0, t; ; n, power = n+1, power*t {
			term := power * math.Pow(n, -nu)
			if sum += term; !(math.Abs(term) > negligible*math.Abs(t)) {
				return sum
			}
		}
	}
	// The sum is t/Γ(ν) ∫ x^(ν−1)/(eˣ − t) dx over x > 0. In v = log x the poles
	// stay π/2 from the real axis for every t, so the trapezoidal rule with step h
	// errs by about exp(−π²/h). Below its peak the integrand only decreases.
	const h, top = 3.0 / 16, 4.5
	for v := top; ; v -= h {
		term := math.Exp(nu*v) / (math.Expm1(math.Exp(v)) + (1 - t))
		if sum += term; !(term > negligible*sum) {
			return t * h * sum / math.Gamma(nu)
		}
	}
}
