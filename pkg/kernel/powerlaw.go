package kernel

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/convspectra/convspectra/internal/gamma"
)

// PowerLaw is the dot-product kernel whose Taylor coefficients are a power law,
//
//	g(t) = Constant + Σ_{n≥1} n^−Nu tⁿ,   Constant ≥ 0, Nu > 1.
//
// It is the factor from which Geifman et al. build their model kernels
// (Theorems B.2 and C.1). On vectors of other lengths it acts like a [DotFunc].
type PowerLaw struct{ Constant, Nu float64 }

func (k PowerLaw) check(int) error {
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
	if err := k.check(anyDim); err != nil {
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

// SphereEigenvalue sums n^(−ν) times the eigenvalue of tⁿ, over every n. Most of the
// sum lies near n = degree²/ζ and it converges like a power, so only the first terms are
// added. The rest are an integral, by the midpoint form of the Euler–Maclaurin formula.
func (k PowerLaw) SphereEigenvalue(zeta, degree int) (value, bound float64) {
	const direct, epsilon, underflow = 1000, 0x1p-52, 1e-300
	z, d := float64(zeta), float64(degree)
	term := func(s float64) float64 {
		if d+s == 0 {
			return k.Constant
		}
		return math.Exp(gamma.LogMonomial(z, d, s) - k.Nu*math.Log(d+2*s))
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
	decay := k.Nu + (z-3)/2
	step := 0.3 / math.Sqrt(min(decay, 1e4)+8)
	var halves [2]float64
	for i := range int((60 + 40/decay) / step) {
		s := math.Exp(float64(i)*step - 32)
		halves[i%2] += step * s * term(direct-0.5+s)
	}
	sum += halves[0] + halves[1]
	rounding := epsilon * (64 + 32*d + 4*math.Abs(math.Log(sum+underflow))) * sum
	return sum, math.Abs(halves[0]-halves[1]) + math.Abs(third)/1000 + rounding + underflow
}
