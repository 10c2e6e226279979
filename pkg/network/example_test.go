package network_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/layer"
	"github.com/convspectra/convspectra/pkg/network"
	"github.com/convspectra/convspectra/pkg/regress"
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

// One description gives a network of any width, and its limit.
func ExampleFinite() {
	layers, err := layer.Parse("conv(3,b=0.1) res[gelu conv(2)] pool(2) erf gap dense")
	if err != nil {
		log.Fatal(err)
	}
	x := []float64{0.1, 0.9, 0.4, 0.7, 0.2, 0.5}
	y := []float64{0.8, 0.3, 0.6, 0.1, 1.0, 0.4}
	for _, width := range []int{8, 64, 512} {
		net := network.Finite{Width: width, Seed: 1, Layers: layers, Tangent: true}
		fmt.Printf("width %d: %.3f\n", width, net.Eval(x, y))
	}
	fmt.Printf("limit: %.3f\n", kernel.Network{Layers: layers, Tangent: true}.Eval(x, y))
	// Output:
	// width 8: 0.854
	// width 64: 0.494
	// width 512: 0.510
	// limit: 0.504
}

// Gradient descent on a wide network follows the gradient flow of its NTK.
func ExampleFinite_Train() {
	ctx := context.Background()
	layers := layer.Stack{layer.Dense{W: 2, B: 1}, layer.ReLU{}, layer.Dense{}}
	x, y := mat.NewDense(3, 1, []float64{-1, 0, 1}), []float64{1, 0, 1}
	test := mat.NewDense(1, 1, []float64{0.5})

	net := network.Finite{Width: 4096, Seed: 1, Layers: layers}
	training, err := net.Train(ctx, x, y, network.Descent{Step: 0.05, FromZero: true})
	if err != nil {
		log.Fatal(err)
	}
	flow, err := regress.FitFlow(ctx, kernel.Network{Layers: layers, Tangent: true}, x, mat.NewVecDense(3, y), 0)
	if err != nil {
		log.Fatal(err)
	}
	for _, time := range []float64{0.5, 2, 20} {
		if err := training.Advance(ctx, time); err != nil {
			log.Fatal(err)
		}
		f, err := training.Predict(ctx, test)
		if err != nil {
			log.Fatal(err)
		}
		model, err := flow.At(time)
		if err != nil {
			log.Fatal(err)
		}
		limit, err := model.Predict(ctx, test)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("t = %v: network %.2f, kernel %.2f\n", time, f[0], limit.At(0, 0))
	}
	// Output:
	// t = 0.5: network 0.33, kernel 0.32
	// t = 2: network 0.52, kernel 0.51
	// t = 20: network 0.42, kernel 0.41
}
