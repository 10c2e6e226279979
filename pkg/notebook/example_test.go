package notebook_test

import (
	"math"

	nb "github.com/convspectra/convspectra/pkg/notebook"
)

// A book prints that the sum of 1/k² is π²/8. The checks show that it is not,
// and that π²/6 is right to within the tail of the sum.
func Example() {
	const n = 1000
	sum := 0.0
	for k := 1.0; k <= n; k++ {
		sum += 1 / (k * k)
	}

	c := nb.Claim("book/1")
	c.Printed().Near("π²/8", sum, math.Pi*math.Pi/8, 2.0/n)
	c.Near("π²/6", sum, math.Pi*math.Pi/6, 2.0/n)
	c.Corrected("The denominator is 6.")
	// Output:
	// As printed: π²/8: measured 1.6439346, would need 1.2337006, difference 0.41, tolerance 0.002  ✓ fails, as it should
	// π²/6: measured 1.6439346, expected 1.6449341, difference 0.001, tolerance 0.002  ✓ passed
	// Verdict on book/1: corrected (2 checks). The denominator is 6.
}

func ExampleTable() {
	t := nb.NewTable("k", "1/k²")
	for k := 1; k <= 3; k++ {
		t.Row(k, 1/float64(k*k))
	}
	t.Show()
	// Output:
	// k  1/k²
	// 1  1
	// 2  0.25
	// 3  0.111111
}
