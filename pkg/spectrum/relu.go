package spectrum

import (
	"math"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/series"
)

// relu is the kernel of a fully connected ReLU network on a sphere.
type relu struct {
	depth   int
	tangent bool // the NTK, and not the covariance
	bias    bool // the input has a constant added, which turns t into (1+t)/2
}

func (r relu) vanishes(k int) bool { return r.depth == 1 && !r.bias && k >= 3 && k%2 == 1 }

func (r relu) scale() float64 { return min(1, 4/float64(r.depth)) }

func (r relu) roundings() float64 { return 32 + 8*float64(r.depth) }

func (r relu) work(order int) float64 {
	n := float64(order + 1)
	return float64(r.depth) * (4000 + 300*n + n*n)
}

func (r relu) cusps() ([]cusp, error) {
	const count = 40
	var k kernel.Kernel = kernel.GPK{Depth: r.depth}
	if r.tangent {
		k = kernel.NTK{Depth: r.depth}
	}
	var ends [2]series.Series
	for i, sign := range []float64{1, -1} {
		t := series.New(sign, 0, -2*sign).Truncate(2 * count)
		if r.bias {
			t = t.AddConst(1).Scale(0.5)
		}
		var err error
		if ends[i], err = kernel.Expand(k, t); err != nil {
			return nil, err
		}
	}
	cusps := make([]cusp, count)
	for j := range cusps {
		cusps[j] = cusp{float64(j) + 0.5, ends[0].At(2*j + 1), ends[1].At(2*j + 1)}
	}
	return cusps, nil
}

func (r relu) input(a angle) angle {
	if r.bias {
		return newAngle(2 * math.Asin(math.Sin(a.theta/2)/math.Sqrt2))
	}
	return a
}

func (r relu) at(a angle) float64 {
	a = r.input(a)
	tangent := a.cos
	for range r.depth {
		kappa0 := 1 - a.theta/math.Pi
		a = a.afterReLU()
		tangent = kappa0*tangent + a.cos
	}
	if r.tangent {
		return tangent
	}
	return a.cos
}

func (r relu) coefficients(dst []float64, a angle) {
	step, ratio := a.steps()
	if r.bias {
		step /= 2
	}
	g, tangent := r.expand(r.input(a), step, len(dst)-1)
	if r.tangent {
		g = tangent
	}
	copy(dst, g.Coefficients())
	rescale(dst, ratio)
}

// expand returns the covariance and, if r has one, the NTK at t = a.cos + step·w, as
// series in w. It follows the angle from layer to layer, which kernel.Expand,
// starting from a rounded cosine, cannot.
func (r relu) expand(a angle, step float64, order int) (g, tangent series.Series) {
	g = series.New(a.cos, step).Truncate(order)
	tangent = g
	for range r.depth {
		sinSquared := g.Mul(g).Scale(-1).Coefficients()
		sinSquared[0] = a.sin * a.sin
		// κ0′ = 1/(π sin θ), and κ1′ = κ0.
		kappa0 := series.New(sinSquared...).Pow(-0.5).Integral(g).AddConst(math.Pi - a.theta).Scale(1 / math.Pi)
		a = a.afterReLU()
		g = kappa0.Integral(g).AddConst(a.cos)
		if r.tangent {
			tangent = kappa0.Mul(tangent).Add(g)
		}
	}
	return g, tangent
}

// steps splits (1−t²)/2 into the distance from t to the nearer end of [−1, 1],
// which as a unit keeps Taylor coefficients in range, and the remaining ratio.
func (a angle) steps() (step, ratio float64) {
	far := 1 + math.Abs(a.cos)
	return a.sin * a.sin / far, far / 2
}

// afterReLU returns the angle whose cosine is κ1(a.cos).
func (a angle) afterReLU() angle {
	gap := a.gapAfterReLU()
	sin := math.Sqrt(gap * (2 - gap))
	return angle{math.Atan2(sin, 1-gap), sin, 1 - gap}
}

// gapAfterReLU returns 1 − κ1(a.cos) = 1 − cos θ − (sin θ − θ cos θ)/π, with a
// small relative error.
func (a angle) gapAfterReLU() float64 {
	if a.theta > 0.5 {
		return 1 - a.cos - (a.sin-a.theta*a.cos)/math.Pi
	}
	var cubic float64
	term := a.theta * a.theta * a.theta / 3
	for n := 2.0; n <= 16; n += 2 {
		cubic += term
		term *= -a.theta * a.theta / (n * (n + 3))
	}
	return a.sin*a.sin/(1+a.cos) - cubic/math.Pi
}
