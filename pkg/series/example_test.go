package series_test

import (
	"fmt"

	"github.com/convspectra/convspectra/pkg/series"
)

// The coefficients of 1/(1 − x − y) count lattice paths, and their shells sum
// to the powers of two.
func Example() {
	t := series.Variables(4, 4)
	paths := t[0].Add(t[1]).Scale(-1).AddConst(1).Pow(-1)
	fmt.Printf("%.0f paths lead to (4, 3)\n", paths.At(4, 3))
	fmt.Printf("%.0f\n", paths.Shells().Coefficients())
	// Output:
	// 35 paths lead to (4, 3)
	// [1 2 4 8 16]
}

// At the branch point t = 1, the arc cosine is a series in s = √((1−t)/2).
func ExampleSeries_Acos() {
	angle := series.New(1, 0, -2).Truncate(5).Acos()
	fmt.Printf("%.4f s + %.4f s³ + %.4f s⁵\n", angle.At(1), angle.At(3), angle.At(5))
	// Output:
	// 2.0000 s + 0.3333 s³ + 0.1500 s⁵
}
