package sphere_test

import (
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/sphere"
)

// The eigenvalues of a kernel on the sphere are its means against the
// Gegenbauer polynomials. Counted with their multiplicities, they add up to
// the kernel's value at t = 1.
func Example() {
	const zeta = 3
	rule := sphere.AngleRule(zeta, 32)
	var trace float64
	for k := range 12 {
		eigenvalue := rule.Mean(func(t float64) float64 {
			return math.Exp(t) * sphere.Gegenbauer(zeta, k, t)
		})
		trace += sphere.Count(zeta, k) * eigenvalue
		if k < 3 {
			fmt.Printf("degree %d: %.6f, multiplicity %v\n", k, eigenvalue, sphere.Count(zeta, k))
		}
	}
	fmt.Printf("trace %.8f, e = %.8f\n", trace, math.E)
	// Output:
	// degree 0: 1.175201, multiplicity 1
	// degree 1: 0.367879, multiplicity 3
	// degree 2: 0.071563, multiplicity 5
	// trace 2.71828183, e = 2.71828183
}

// By the addition theorem, the harmonics at two points give a Gegenbauer
// polynomial of their dot product, here 0.48.
func ExampleHarmonics() {
	const zeta, k = 3, 4
	x := mat.NewDense(2, zeta, []float64{
		0.6, 0.8, 0,
		0, 0.6, 0.8,
	})
	y, err := sphere.Harmonics(zeta, x, k)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.7f\n", mat.Dot(y.RowView(0), y.RowView(1)))
	fmt.Printf("%.7f\n", sphere.Count(zeta, k)*sphere.Gegenbauer(zeta, k, 0.48))
	// Output:
	// -2.3108112
	// -2.3108112
}
