package layer_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/convspectra/convspectra/pkg/layer"
)

// definitions are the activations in their textbook forms.
var definitions = []struct {
	layer.Activation
	want func(z float64) float64
}{
	{layer.ReLU{}, func(z float64) float64 { return (z + math.Abs(z)) / 2 }},
	{layer.Leaky{A: 0.2}, func(z float64) float64 { return max(z, 0.2*z) }},
	{layer.Abs{}, func(z float64) float64 { return max(z, -z) }},
	{layer.Erf{}, math.Erf},
	{layer.GELU{}, func(z float64) float64 { return z * (1 + math.Erf(z/math.Sqrt2)) / 2 }},
	{layer.Sin{}, math.Sin},
	{layer.Tanh{}, func(z float64) float64 { return math.Sinh(z) / math.Cosh(z) }},
	{layer.Sigmoid{}, func(z float64) float64 { return (1 + math.Tanh(z/2)) / 2 }},
	{layer.Softplus{}, func(z float64) float64 { return math.Log(1 + math.Exp(z)) }},
	{layer.SiLU{}, func(z float64) float64 { return z / (1 + math.Exp(-z)) }},
	{layer.Func("atan", math.Atan, func(z float64) float64 { return 1 / (1 + z*z) }), math.Atan},
}

func TestValuesAndSlopes(t *testing.T) {
	for _, f := range definitions {
		for _, z := range []float64{-20, -3, -0.7, -0.01, 0.01, 0.4, 2.5, 20} {
			if got := f.At(z); !scalar.EqualWithinAbs(got, f.want(z), 1e-14) {
				t.Errorf("%v at %v is %v, want %v", f.Activation, z, got, f.want(z))
			}
			if got, want := f.Slope(z), fd.Derivative(f.At, z, &fd.Settings{Formula: fd.Central, Step: 1e-5}); !scalar.EqualWithinAbs(got, want, 1e-9) {
				t.Errorf("the slope of %v at %v is %v, want %v", f.Activation, z, got, want)
			}
		}
		for _, z := range []float64{-1e300, -1000, 0, 1000, 1e300} {
			if !(math.Abs(f.At(z)) <= math.Abs(z)+1 && math.Abs(f.Slope(z)) < 2) {
				t.Errorf("%v at %v is %v, with the slope %v", f.Activation, z, f.At(z), f.Slope(z))
			}
		}
	}
}

var closedForms = []layer.ClosedForm{layer.Erf{}, layer.GELU{}, layer.Sin{}}

func TestExpectMatchesQuadrature(t *testing.T) {
	z, w := make([]float64, 200), make([]float64, 200)
	quad.Hermite{}.FixedLocations(z, w, math.Inf(-1), math.Inf(1))
	for _, f := range closedForms {
		for _, v := range [][2]float64{{1, 1}, {0.3, 2}, {1e-6, 0.5}, {0, 1.5}, {0, 0}} {
			for _, rho := range []float64{-1, -0.6, 0, 0.3, 0.99, 1} {
				var want [2]float64
				for i := range z {
					for j := range z {
						s, u := math.Sqrt(2*v[0])*z[i], math.Sqrt(2*v[1])*(rho*z[i]+math.Sqrt(1-rho*rho)*z[j])
						want[0] += w[i] * w[j] / math.Pi * f.At(s) * f.At(u)
						want[1] += w[i] * w[j] / math.Pi * f.Slope(s) * f.Slope(u)
					}
				}
				values, slopes := f.Expect(v[0], v[1], rho*math.Sqrt(v[0]*v[1]))
				if !scalar.EqualWithinAbs(values, want[0], 1e-11) || !scalar.EqualWithinAbs(slopes, want[1], 1e-11) {
					t.Errorf("%v with the variances %v and the correlation %v: got %v and %v, want %v", f, v, rho, values, slopes, want)
				}
			}
		}
	}
}

// At a large variance erf is the sign, GELU is ReLU, and the sine forgets all but itself.
func TestExpectAtLargeVariances(t *testing.T) {
	for _, a := range []float64{1e30, 1e100, 1e200, 1e300} {
		for _, c := range []struct {
			f                   layer.ClosedForm
			rho, values, slopes float64
		}{
			{layer.Erf{}, 0.5, 1.0 / 3, 4 / (math.Pi * math.Sqrt(3) * a)},
			{layer.Erf{}, 1, 1, 2 / (math.Pi * math.Sqrt(a))},
			{layer.GELU{}, 0.5, a * (1.0/6 + math.Sqrt(3)/(4*math.Pi)), 1.0 / 3},
			{layer.GELU{}, 1, a / 2, 0.5},
			{layer.Sin{}, 0.5, 0, 0},
			{layer.Sin{}, -1, -0.5, 0.5},
		} {
			values, slopes := c.f.Expect(a, a, c.rho*a)
			if !(math.Abs(values-c.values) <= 1e-12*math.Abs(c.values) && math.Abs(slopes-c.slopes) <= 1e-12*c.slopes) {
				t.Errorf("%v with the variance %v and the correlation %v: got %v and %v, want %v and %v", c.f, a, c.rho, values, slopes, c.values, c.slopes)
			}
		}
	}
}
