package sphere

import (
	"fmt"
	"math"
)

// Area returns |S^(ζ−1)| = 2π^(ζ/2)/Γ(ζ/2), the surface area of the unit sphere
// in ζ dimensions: 2, 2π and 4π for ζ = 1, 2 and 3. It underflows to 0 past
// about ζ = 450, where [ToSurface] still works. It panics if zeta < 1.
func Area(zeta int) float64 {
	return math.Exp(logArea(zeta))
}

// logArea returns the natural logarithm of [Area], and never underflows.
func logArea(zeta int) float64 {
	if zeta < 1 {
		panic(fmt.Errorf("sphere: zeta is %d, but an area needs at least 1 dimension", zeta))
	}
	half := float64(zeta) / 2
	logGamma, _ := math.Lgamma(half)
	return math.Ln2 + half*math.Log(math.Pi) - logGamma
}

// ToSurface converts a mean over a multisphere of the given number of pixels
// into an integral against surface measure, by multiplying it by
// |S^(ζ−1)|^pixels. Applied to an eigenvalue it gives the eigenvalue in the
// convention of Geifman et al. (2022). It panics if zeta < 1 or pixels < 0.
func ToSurface(mean float64, zeta, pixels int) float64 {
	if pixels < 0 {
		panic(fmt.Errorf("sphere: the number of pixels, %d, is negative", pixels))
	}
	// The factor may leave the range of float64 when the result does not.
	root := math.Exp(float64(pixels) * logArea(zeta) / 2)
	if mean == 0 {
		return 0
	}
	return mean * root * root
}
