package spectrum_test

import (
	"context"
	"fmt"
	"log"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// The NTK of one hidden layer cannot learn odd harmonics beyond the first degree.
func ExampleSphere() {
	degrees := []int{1, 2, 3, 1000}
	eigenvalues, err := spectrum.Sphere(context.Background(), kernel.NTK{Depth: 1}, 3, degrees)
	if err != nil {
		log.Fatal(err)
	}
	for i, e := range eigenvalues {
		fmt.Printf("degree %d: %.5g, %v times\n", degrees[i], e.Value, e.Multiplicity)
	}
	// Output:
	// degree 1: 0.33333, 3 times
	// degree 2: 0.078125, 5 times
	// degree 3: 0, 7 times
	// degree 1000: 3.1784e-10, 2001 times
}

// Pooling keeps the trace head's eigenvalue, on fewer eigenfunctions: of the nine
// products of two first-degree harmonics, six sums survive swapping the pixels.
func ExampleMultisphere() {
	for _, head := range []kernel.Head{kernel.Trace, kernel.GAP} {
		k := kernel.CNTK{Depth: 2, Filter: 2, Head: head}
		eigenvalues, err := spectrum.Multisphere(context.Background(), k, 3, 2, [][]int{{1, 1}})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%v: %.6f, %v times\n", head, eigenvalues[0].Value, eigenvalues[0].Multiplicity)
	}
	// Output:
	// trace: 0.014148, 9 times
	// gap: 0.014148, 6 times
}
