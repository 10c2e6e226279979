package kernel

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/internal/angle"
	"github.com/convspectra/convspectra/internal/units"
)

// DotProduct is a kernel that, on unit vectors, is a function of their dot
// product alone. [GPK], [NTK], [Laplace], [Step], [PowerLaw] and [DotFunc]
// are such kernels.
type DotProduct interface {
	Kernel
	// At returns the kernel of two unit vectors whose dot product is t.
	At(t float64) float64
}

// A SphereSpectrum is a kernel with known eigenvalues on a sphere. Package spectrum uses them without checking.
type SphereSpectrum interface {
	Kernel
	// SphereEigenvalue returns the eigenvalue of that degree, for the uniform probability
	// measure on the unit sphere in zeta dimensions, and a bound on its error.
	SphereEigenvalue(zeta, degree int) (value, bound float64)
}

// DotFunc makes a [DotProduct] kernel of a function on [−1, 1].
type DotFunc func(t float64) float64

// At returns f(t).
func (f DotFunc) At(t float64) float64 { return f(t) }

// Eval returns f of the cosine of the angle between x and y, which is taken to
// be 0 if either is zero. The cosine never leaves [−1, 1].
func (f DotFunc) Eval(x, y []float64) float64 { return f(pixelCosine(x, y)) }

func (f DotFunc) check(int) error { return checkFunction(f != nil) }

func pixelCosine(x, y []float64) float64 {
	if len(x) != len(y) {
		panic(fmt.Sprintf("kernel: rows of %d and %d values", len(x), len(y)))
	}
	// Scaling by the largest entries keeps the squares in range.
	sx, sy := floats.Norm(x, math.Inf(1)), floats.Norm(y, math.Inf(1))
	if sx == 0 || sy == 0 {
		return 0
	}
	var xy, xx, yy float64
	for i := range x {
		a, b := x[i]/sx, y[i]/sy
		xy, xx, yy = xy+a*b, xx+a*a, yy+b*b
	}
	if cos := xy / math.Sqrt(xx*yy); !(math.Abs(cos) > 0.999) {
		return cos
	}
	return angle.Between(x, y).Cos()
}

// At returns the kernel of two unit vectors whose dot product is t.
func (k GPK) At(t float64) float64 { return chainAt(t, k.Depth, false) }

// At returns the kernel of two unit vectors whose dot product is t.
func (k NTK) At(t float64) float64 { return chainAt(t, k.Depth, true) }

func chainAt(t float64, depth int, tangent bool) float64 {
	if err := checkRange("depth", depth, maxDepth); err != nil {
		panic(fmt.Errorf("kernel: %w", err))
	}
	return units.ChainAt(t, depth, tangent)
}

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
func (k Step) Eval(x, y []float64) float64 {
	mustResolve(k, x, y)
	return 1 - angle.Between(x, y).Radians()/math.Pi
}
