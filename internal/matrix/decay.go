package matrix

import (
	"math"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/vector"
)

// A decay is a constituent exp(−(r/σ)^α).
type decay lowered.Decay

// chordal reports whether each input value is replaced by the two coordinates of a point on a circle.
func (k decay) chordal() bool { return k.Distance == lowered.Chords }

// apply turns squared distances into the constituent's values.
func (k decay) apply(v []float64) {
	switch scale := 1 / (k.Sigma * k.Sigma); k.Alpha {
	case 1:
		vector.ExpRoot(v, 1/k.Sigma)
	case 2:
		vector.Exp(v, scale)
	default:
		// (r/σ)^α is the root of (r²/σ²)^α.
		for i, r2 := range v {
			v[i] = power(r2*scale, k.Alpha)
		}
		vector.ExpRoot(v, 1)
	}
}

// onCircle places v on a circle of circumference 1.
func onCircle(v float64) (float64, float64) {
	sin, cos := math.Sincos(2 * math.Pi * lowered.NearestImage(v))
	return sin / (2 * math.Pi), cos / (2 * math.Pi)
}

// power returns x^alpha for x ≥ 0, several times faster than math.Pow.
func power(x, alpha float64) float64 {
	switch alpha {
	case 0.5:
		return math.Sqrt(x)
	case 1.5:
		return x * math.Sqrt(x)
	}
	return math.Exp(alpha * math.Log(x))
}
