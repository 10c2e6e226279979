package network_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/network"
)

// The NTK of a convolutional network approaches its closed form as it widens.
func Example() {
	x := []float64{0.1, 0.9, 0.4, 0.7, 0.2}
	y := []float64{0.8, 0.3, 0.6, 0.1, 1.0}
	for _, width := range []int{1 << 4, 1 << 10, 1 << 16} {
		net := network.Conv{Width: width, Seed: 1, Filter: 3}
		fmt.Printf("width %d: %.3f\n", width, net.Eval(x, y))
	}
	limit := kernel.Conv{Constituent: kernel.BiasNTK{}, Filter: 3}
	fmt.Printf("limit: %.3f\n", limit.Eval(x, y))
	// Output:
	// width 16: 2.825
	// width 1024: 1.646
	// width 65536: 1.634
	// limit: 1.659
}

// On a unit pixel, a network of depth L has a variance near 1 and an NTK near L+1.
func ExampleDeep_Kernels() {
	x := mat.NewDense(1, 6, []float64{1, 0, 0.6, 0.8, 0, -1}) // three pixels of two channels
	net := network.Deep{Width: 512, Seed: 1, Depth: 2, Head: kernel.Trace, Shape: kernel.Shape{Channels: 2}}
	covariance, ntk, err := net.Kernels(context.Background(), x, x)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("variance %.2f, NTK %.2f\n", covariance.At(0, 0), ntk.At(0, 0))
	// Output:
	// variance 1.21, NTK 3.30
}
