package curve_test

import (
	"context"
	"fmt"
	"log"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A convolutional student with filters of size s learns at the rate P^(−1/s),
// whatever the dimension of the input.
func ExampleSimulate() {
	for s := 1; s <= 2; s++ {
		k := kernel.Conv{Constituent: kernel.Laplace{Sigma: float64(s)}, Filter: s}
		c, err := curve.Simulate(context.Background(), k, k, dataset.Cube{Dim: 5},
			curve.Options{Sizes: []int{32, 64, 128}, Trials: 16, Seed: 1})
		if err != nil {
			log.Fatal(err)
		}
		law, err := c.Fit(0, 0)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("s = %d: β = %.1f\n", s, law.Exponent)
	}
	// Output:
	// s = 1: β = 1.0
	// s = 2: β = 0.5
}
