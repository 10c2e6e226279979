package hermite

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/convspectra/convspectra/pkg/layer"
)

const (
	// reach is the end of the integrals: any orthonormal polynomial times the normal
	// density is below exp(−z²/4).
	reach     = 13
	panelSize = 16
	maxPanels = 1 << 13
)

var legendre = func() (r struct{ at, weight [panelSize]float64 }) {
	quad.Legendre{}.FixedLocations(r.at[:], r.weight[:], 0, 1)
	return r
}()

// A rule integrates over z > 0, against the normal density, with nodes that crowd where
// σ(±scale·z) has a kink or is steep.
type rule struct {
	f     layer.Activation
	scale float64

	z, weight []float64
	slope     [2][]float64 // the even and the odd part of σ′ at the nodes
	mean      float64
}

func newRule(f layer.Activation, scale float64, degree int) (*rule, error) {
	r := &rule{f: f, scale: scale}
	// A half panel spans less than one wave of the last polynomial.
	panels := max(reach, int(reach*math.Sqrt(float64(degree))/10))
	var size float64
	for i := range 2*panels + 1 {
		z := reach * float64(i-panels) / float64(panels)
		size = max(size, math.Abs(f.Slope(scale*z))*math.Exp(-z*z/4))
	}
	if edge := max(math.Abs(f.Slope(scale*reach)), math.Abs(f.Slope(-scale*reach))); !(edge*math.Exp(-reach*reach/4) <= 1e-8*size) || math.IsInf(size, 0) {
		return nil, fmt.Errorf("at a variance of %.2g its slope grows too fast, or is not finite", scale*scale)
	}
	for i := range panels {
		if err := r.cover(reach*float64(i)/float64(panels), reach*float64(i+1)/float64(panels), size); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// cover adds nodes from a to b. It halves the interval until the slope, whose typical
// size is given, integrates to the change in the value, on both sides of 0.
func (r *rule) cover(a, b, size float64) error {
	middle := (a + b) / 2
	for _, scale := range [2]float64{r.scale, -r.scale} {
		var integral float64
		for i, at := range legendre.at {
			integral += (b - a) * legendre.weight[i] * r.f.Slope(scale*(a+(b-a)*at))
		}
		from, to := r.f.At(scale*a), r.f.At(scale*b)
		rounding := 1e-14 * (math.Abs(from) + math.Abs(to)) / r.scale
		if math.Abs(integral-(to-from)/scale) <= 1e-10*size*math.Exp(a*a/4)+rounding {
			continue
		}
		if b-a < 1e-13 || len(r.z) > maxPanels*panelSize {
			return fmt.Errorf("near z = %.3g its slope is not the derivative of its value, or the value jumps or is not finite", scale*middle)
		}
		if err := r.cover(a, middle, size); err != nil {
			return err
		}
		return r.cover(middle, b, size)
	}
	for _, start := range [2]float64{a, middle} {
		for i, at := range legendre.at {
			z := start + (middle-a)*at
			weight := 2 * (middle - a) * legendre.weight[i] * math.Exp(-z*z/2) / (math.Sqrt2 * math.SqrtPi)
			up, down := r.f.Slope(r.scale*z), r.f.Slope(-r.scale*z)
			r.z, r.weight = append(r.z, z), append(r.weight, weight)
			r.slope[0], r.slope[1] = append(r.slope[0], (up+down)/2), append(r.slope[1], (up-down)/2)
			r.mean += weight * (r.f.At(r.scale*z) + r.f.At(-r.scale*z)) / 2
		}
	}
	return nil
}

// An expansion has the dₙ of each parity, and the mean square of that part of the slope.
type expansion struct {
	mean   float64
	d      [2][]float64
	energy [2]float64
}

// tail returns the share of the slope's energy that the terms miss.
func (e expansion) tail() float64 {
	total := e.energy[0] + e.energy[1]
	if total == 0 {
		return 0
	}
	return 1 - (floats.Dot(e.d[0], e.d[0])+floats.Dot(e.d[1], e.d[1]))/total
}

// hasUnexpectedTerms reports whether the even or odd part of the slope needs a series, although it looked constant
// at the probes.
func (e expansion) hasUnexpectedTerms(maxTerms [2]int) bool {
	for parity, d := range e.d {
		if maxTerms[parity] <= 1 && e.energy[parity]-floats.Dot(d, d) > 1e-8*(e.energy[0]+e.energy[1]) {
			return true
		}
	}
	return false
}

func (r *rule) expand(maxTerms [2]int) expansion {
	e := expansion{mean: r.mean}
	// The polynomials of two degrees, each times the weight.
	current, previous := r.weight, make([]float64, len(r.z))
	for parity, slope := range r.slope {
		e.energy[parity] = floats.Dot(floats.MulTo(previous, current, slope), slope)
	}
	clear(previous)
	left, negligible := e.energy, converged*(e.energy[0]+e.energy[1])
	open := func(parity int) bool { return left[parity] > negligible && len(e.d[parity]) < maxTerms[parity] }
	for n := 0; open(0) || open(1); n++ {
		if parity := n % 2; open(parity) {
			d := floats.Dot(current, r.slope[parity])
			e.d[parity], left[parity] = append(e.d[parity], d), left[parity]-d*d
		}
		up, back := 1/math.Sqrt(float64(n+1)), math.Sqrt(float64(n)/float64(n+1))
		for i, z := range r.z {
			previous[i] = up*z*current[i] - back*previous[i]
		}
		current, previous = previous, current
	}
	return e
}
