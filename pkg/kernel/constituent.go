package kernel

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/angle"
	"github.com/convspectra/convspectra/internal/lowered"
)

// Laplace is the kernel exp(−(‖x−y‖/σ)^α): the Laplacian at α = 1, and the
// Gaussian at α = 2. The exponent α is the order of its cusp at x = y.
type Laplace struct {
	Sigma float64 // σ > 0; 0 means 1
	Alpha float64 // 0 < α ≤ 2; 0 means 1
}

// Eval returns the kernel at x and y.
func (k Laplace) Eval(x, y []float64) float64 {
	k = mustResolve(k, x, y)
	var r2 float64
	for i := range x {
		r2 += (x[i] - y[i]) * (x[i] - y[i])
	}
	return k.profile(r2)
}

// profile returns a resolved kernel at the squared distance r2.
func (k Laplace) profile(r2 float64) float64 {
	return math.Exp(-math.Pow(math.Sqrt(r2)/k.Sigma, k.Alpha))
}

func (k Laplace) resolve() (Laplace, error) {
	k.Sigma, k.Alpha = cmp.Or(k.Sigma, 1), cmp.Or(k.Alpha, 1)
	if !(k.Sigma >= 1e-100 && k.Sigma <= 1e100) {
		return k, fmt.Errorf("sigma is %v, and must be from 1e-100 to 1e100", k.Sigma)
	}
	if !(k.Alpha > 0 && k.Alpha <= 2) {
		return k, fmt.Errorf("alpha is %v, and must lie in (0, 2]", k.Alpha)
	}
	return k, nil
}

// Chordal is [Laplace] on the unit torus: each coordinate lies on a circle of
// circumference 1, and distance is measured along chords,
//
//	r² = Σ sin²(π(xᵢ−yᵢ))/π².
//
// Unlike the Laplacian of the nearest-image distance, it is positive definite.
type Chordal struct {
	Sigma float64 // σ > 0; 0 means 1
	Alpha float64 // 0 < α ≤ 2; 0 means 1
}

// Eval returns the kernel at x and y.
func (k Chordal) Eval(x, y []float64) float64 {
	k = mustResolve(k, x, y)
	var r2 float64
	for i := range x {
		chord := lowered.Chords.Along(x[i] - y[i])
		r2 += chord * chord
	}
	return Laplace(k).profile(r2)
}

// Decay returns σ and α, with their defaults filled in, and the way in which distance is measured.
func (k Laplace) Decay() (sigma, alpha float64, _ lowered.Distance) {
	return cmp.Or(k.Sigma, 1), cmp.Or(k.Alpha, 1), lowered.Euclidean
}

// Decay is as [Laplace.Decay].
func (k Chordal) Decay() (sigma, alpha float64, _ lowered.Distance) {
	return cmp.Or(k.Sigma, 1), cmp.Or(k.Alpha, 1), lowered.Chords
}

// BiasNTK is the neural tangent kernel of a network with one hidden ReLU layer
// and standard normal weights and biases (Favero et al., Eq. S14). With φ the
// angle between (x, 1) and (y, 1), p their dot product and n the product of
// their norms, it is
//
//	(n sin φ + 2p(π−φ)) / 2π.
type BiasNTK struct{}

// Eval returns the kernel at x and y.
func (k BiasNTK) Eval(x, y []float64) float64 {
	mustResolve(k, x, y)
	one := []float64{1}
	return angle.ReLUTangent(slices.Concat(x, one), slices.Concat(y, one))
}
