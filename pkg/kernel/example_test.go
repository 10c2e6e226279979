package kernel_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/layer"
)

// The second signal is the first one shifted. A convolutional kernel cannot tell
// them apart, and a local kernel can.
func Example() {
	x := mat.NewDense(2, 4, []float64{
		1, 0, 0, 0,
		0, 1, 0, 0,
	})
	for _, k := range []kernel.Kernel{kernel.Conv{Filter: 2}, kernel.Local{Filter: 2}} {
		gram, err := kernel.Gram(context.Background(), k, x)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%v\n%.4f\n", k, mat.Formatted(gram))
	}
	// Output:
	// conv:s=2
	// ⎡0.5893  0.5893⎤
	// ⎣0.5893  0.5893⎦
	// local:s=2
	// ⎡1.0000  0.4947⎤
	// ⎣0.4947  1.0000⎦
}

// Any function can be a constituent.
func ExampleFunc() {
	cauchy := kernel.Func(func(x, y []float64) float64 {
		r := floats.Distance(x, y, 2)
		return 1 / (1 + r*r)
	})
	k := kernel.Local{Constituent: cauchy, Filter: 2, Stride: 2}
	fmt.Println(k.Eval([]float64{0, 0, 0, 0}, []float64{0, 0, 0, 1}))
	// Output: 0.75
}

func ExampleNetwork() {
	k := kernel.Network{
		Layers:  layer.Stack{layer.Conv{Filter: 3, B: 0.1}, layer.Erf{}, layer.Pool{Filter: 2}, layer.Conv{Filter: 2}, layer.ReLU{}, layer.GAP{}, layer.Dense{}},
		Tangent: true,
	}
	fmt.Println(k)
	fmt.Printf("%.5f\n", k.Eval([]float64{1, 2, 0, -1}, []float64{0, 1, 2, 0}))
	// Output:
	// ntk[conv(3,b=0.1) erf pool(2) conv(2) relu gap dense]
	// 0.11685
}
