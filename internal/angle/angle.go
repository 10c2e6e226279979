// Package angle holds the angle between two vectors with full accuracy near 0 and π, where
// a cosine loses the digits on which κ0, with its infinite slope there, depends.
package angle

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// An Angle is held as the squared lengths of the difference and of the sum of two unit vectors.
type Angle struct{ apart, together float64 }

// The angles between equal and between orthogonal vectors.
var (
	Zero  = Angle{0, 4}
	Right = Angle{2, 2}
)

// Between returns the angle between x and y, which is right if either is zero.
func Between(x, y []float64) (a Angle) {
	nx, ny := floats.Norm(x, 2), floats.Norm(y, 2)
	if nx == 0 || ny == 0 {
		return Right
	}
	for i := range x {
		u, v := x[i]/nx, y[i]/ny
		a.apart, a.together = a.apart+(u-v)*(u-v), a.together+(u+v)*(u+v)
	}
	return a
}

// Join adds the angle between parts of two vectors, whose lengths are the fractions
// u and v of the vectors'. All the parts, joined to the zero value, give the whole angle.
func (a *Angle) Join(part Angle, u, v float64) {
	a.apart += (u-v)*(u-v) + u*v*part.apart
	a.together += (u-v)*(u-v) + u*v*part.together
}

// Radians returns the angle, from 0 to π.
func (a Angle) Radians() float64 { return 2 * math.Atan2(math.Sqrt(a.apart), math.Sqrt(a.together)) }

// Cos is exactly ±1 for vectors that are parallel or opposite to rounding error.
func (a Angle) Cos() float64 {
	if a.apart < a.together {
		return 1 - a.apart/2
	}
	return a.together/2 - 1
}

// Rectify returns the angle between two Gaussian vectors after √(1−even)·z + √even·|z| is applied to their
// values, and the mean product of that function's slopes. A ReLU has even = 1/2, and the slope κ0.
func (a Angle) Rectify(even float64) (next Angle, slope float64) {
	acute := Angle{min(a.apart, a.together), max(a.apart, a.together)}
	theta := acute.Radians()
	sin, cos := math.Sincos(theta)
	folded := max(0, acute.apart-4*(sin-theta*cos)/math.Pi) // between the absolute values
	next = Angle{(1-even)*a.apart + even*folded, (1-even)*a.together + even*(4-folded)}
	return next, 1 - 2*even*a.Radians()/math.Pi
}

// AppendAligned appends to dst the lanes in which every pair of patches is within 0.001 radians of opposite or, if
// parallel is set, every pair is that close to parallel. The pairs have the covariances c and the products of
// lengths s. Zero patches are ignored, but a lane must have a patch that is not zero. Most lanes are ruled out by
// their first pair.
func AppendAligned(dst []int, c, s []float64, lanes int, parallel bool) []int {
	const near = 1 - 5e-7
	first := s[:lanes]
	for lane, v := range c[:lanes] {
		if math.Abs(v) < near*first[lane] {
			continue
		}
		i, lo, hi := lane, 0.0, 0.0
		for ; i < len(c) && math.Abs(c[i]) >= near*s[i]; i += lanes {
			lo, hi = min(lo, c[i]), max(hi, c[i])
		}
		if i >= len(c) && (lo < 0) != (hi > 0) && (parallel || lo < 0) {
			dst = append(dst, lane)
		}
	}
	return dst
}

// ReLUTangent returns the tangent kernel of one hidden ReLU layer, with no factor √2, between x and y.
func ReLUTangent(x, y []float64) float64 {
	phi := Between(x, y).Radians()
	return floats.Norm(x, 2)*floats.Norm(y, 2)*math.Sin(phi)/(2*math.Pi) + floats.Dot(x, y)*(1-phi/math.Pi)
}
