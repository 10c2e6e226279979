package kernel

import (
	"cmp"
	"math"

	"github.com/convspectra/convspectra/internal/lowered"
)

// Periodic is the periodised Laplacian on the unit torus: the sum of
// exp(−‖x−y+m‖/σ) over all integer vectors m. On s coordinates its Fourier
// coefficients are known in closed form,
//
//	2ˢ π^((s−1)/2) Γ((s+1)/2) σˢ (1 + 4π²σ²‖n‖²)^(−(s+1)/2).
//
// A value costs some microseconds; [Chordal] is the fast kernel on the torus.
type Periodic struct {
	Sigma float64 // σ > 0; 0 means 1
}

// Eval returns the kernel at x and y, with a relative error near 1e-14.
//
// The sum over images converges too slowly to take. Instead the Laplacian is a
// mixture of Gaussians,
//
//	exp(−r/σ) = ∫ exp(−r²/4t − t/σ²) dt / (σ√(πt)),
//
// and a periodised Gaussian is a product of one theta function a coordinate. The
// nearest image, which holds the cusp, is taken out and added exactly. What is
// left decays doubly exponentially at both ends in log t, where the trapezoidal
// rule converges geometrically.
func (k Periodic) Eval(x, y []float64) float64 {
	sigma := mustResolve(k, x, y).Sigma
	z := make([]float64, len(x))
	var r2 float64
	for i := range x {
		z[i] = math.Abs(lowered.NearestImage(x[i] - y[i]))
		r2 += z[i] * z[i]
	}
	r, s := math.Sqrt(r2), float64(len(z))
	nearest := math.Exp(-r / sigma)
	if nearest == 0 && sigma < 1/(1500*s) {
		return 0 // The other images are farther still, and few of them are as near.
	}

	// The integrand's peak has a width of about 1/√sharpness in log t. Beyond
	// the limits, it is smaller than the nearest image by e⁻⁴⁰.
	const negligible = 40
	sharpness := r/sigma + (s+1)/2
	step := 1 / math.Sqrt(16+2*sharpness)
	low := max(r2, 0.25) / (4 * (negligible + r/sigma))
	high := sigma * sigma * (negligible + 2*sharpness)
	var sum float64
	for i := 0.0; ; i++ {
		t := low * math.Exp(i*step)
		if !(t < high) {
			return nearest + sum*step/(sigma*math.SqrtPi)
		}
		var images float64 // log of the periodised Gaussian over its nearest image
		for _, zi := range z {
			images += logImages(zi, t)
		}
		sum -= math.Sqrt(t) * math.Exp(images-r2/(4*t)-t/(sigma*sigma)) * math.Expm1(-images)
	}
}

// Decay is as [Laplace.Decay].
func (k Periodic) Decay() (sigma, alpha float64, _ lowered.Distance) {
	return cmp.Or(k.Sigma, 1), 1, lowered.AllImages
}

// logImages returns log Σ exp(−((z+m)²−z²)/4t) over integers m, for 0 ≤ z ≤ 1/2.
// Poisson's summation formula takes over where the terms fall slowly.
func logImages(z, t float64) float64 {
	if t < 1/(4*math.Pi) {
		var sum float64
		for m := 1.0; m*(m-2*z) < 160*t; m++ {
			sum += math.Exp(-m*(m-2*z)/(4*t)) + math.Exp(-m*(m+2*z)/(4*t))
		}
		return math.Log1p(sum)
	}
	const omega = 2 * math.Pi
	sum := 1.0
	for n := 1.0; omega*omega*n*n*t < 40; n++ {
		sum += 2 * math.Exp(-omega*omega*n*n*t) * math.Cos(omega*n*z)
	}
	return math.Log(sum*math.Sqrt(4*math.Pi*t)) + z*z/(4*t)
}
