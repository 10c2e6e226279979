package kernel

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// An angle between two vectors is held as the squared lengths of the difference and
// of the sum of their unit vectors. Near 0 and π these keep the digits that a cosine
// loses, and on which κ0, with its infinite slope there, depends.
type angle struct{ apart, together float64 }

// angleBetween returns the angle between x and y, which is right if either is zero.
func angleBetween(x, y []float64) (a angle) {
	nx, ny := floats.Norm(x, 2), floats.Norm(y, 2)
	if nx == 0 || ny == 0 {
		return angle{2, 2}
	}
	for i := range x {
		u, v := x[i]/nx, y[i]/ny
		a.apart, a.together = a.apart+(u-v)*(u-v), a.together+(u+v)*(u+v)
	}
	return a
}

// join adds the angle between parts of two vectors, whose lengths are the fractions
// u and v of the vectors'. All the parts, joined to the zero value, give the whole angle.
func (a *angle) join(part angle, u, v float64) {
	a.apart += (u-v)*(u-v) + u*v*part.apart
	a.together += (u-v)*(u-v) + u*v*part.together
}

func (a angle) radians() float64 { return 2 * math.Atan2(math.Sqrt(a.apart), math.Sqrt(a.together)) }

// cos is exactly ±1 for vectors that are parallel or opposite to rounding error.
func (a angle) cos() float64 {
	if a.apart < a.together {
		return 1 - a.apart/2
	}
	return a.together/2 - 1
}

// relu returns κ0 and κ1 of the angle's cosine, and the angle whose cosine is that κ1.
func (a angle) relu() (kappa0, kappa1 float64, next angle) {
	theta := a.radians()
	sin, cos := math.Sincos(theta)
	kappa0 = 1 - theta/math.Pi
	next.apart = max(0, a.apart-2*(sin-theta*cos)/math.Pi)
	next.together = 4 - next.apart
	return kappa0, cos*kappa0 + sin/math.Pi, next
}

// appendAligned appends the lanes in which all the pairs of patches, with the covariances
// c and the products of variances ab, are within 0.001 of opposite or, if that counts
// too, all of parallel. Zero patches are passed over, but must not be all. Most lanes are
// settled by their first pair.
func appendAligned(dst []int, c, ab []float64, lanes int, parallel bool) []int {
	const near = 1 - 1e-6
	first := ab[:lanes]
	for lane, v := range c[:lanes] {
		if v*v < near*first[lane] {
			continue
		}
		i, lo, hi := lane, 0.0, 0.0
		for ; i < len(c) && c[i]*c[i] >= near*ab[i]; i += lanes {
			lo, hi = min(lo, c[i]), max(hi, c[i])
		}
		if i >= len(c) && (lo < 0) != (hi > 0) && (parallel || lo < 0) {
			dst = append(dst, lane)
		}
	}
	return dst
}
