package spectrum

import (
	"math"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// A bias takes a ReLU network to quadrature, whose error is absolute. The digits are those that
// docs/accuracy.md states. The references integrate the closed form of the kernel over the angle
// between the hidden pre-activations, in which it is analytic, by Gauss–Legendre rules of 1800 and
// 2100 nodes in 80-bit arithmetic. The digits in which the two rules agree are kept.
func TestDigitsOfANetworkWithABias(t *testing.T) {
	const ntk, gpk = "ntk[dense(b=0.5) relu dense]", "gpk[dense(b=0.5) relu dense]"
	for _, c := range []struct {
		spec           string
		degree, digits int
		want           float64
	}{
		{ntk, 10, 10, 3.17571188054145e-05},
		{ntk, 100, 7, 3.45865952912e-08},
		{ntk, 1000, 4, 3.50379612e-11},
		{gpk, 10, 9, 4.918575434226e-07},
		{gpk, 100, 4, 5.8700319e-12},
		{gpk, 1000, 0, 6.00e-17},
	} {
		k, err := kernel.Parse(c.spec, kernel.Shape{})
		if err != nil {
			t.Fatal(err)
		}
		got := sphereOf(t, k, 3, c.degree)[0]
		if !(math.Abs(got.Value-c.want) <= got.Error) {
			t.Errorf("%s at degree %d: got %g ± %g, want %g", c.spec, c.degree, got.Value, got.Error, c.want)
		}
		if c.digits > 0 && !(got.Error <= c.want*math.Pow10(-c.digits)) {
			t.Errorf("%s at degree %d: %g ± %g has fewer than %d digits", c.spec, c.degree, got.Value, got.Error, c.digits)
		}
	}
}
