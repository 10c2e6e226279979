package regress_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// Two of these points coincide and disagree, so no function interpolates them.
// The ridgeless fit takes their mean and says that it had to.
func ExampleFit() {
	ctx := context.Background()
	x := mat.NewDense(3, 1, []float64{0, 0, 1})
	y := mat.NewVecDense(3, []float64{1, 3, 5})
	for _, ridge := range []float64{0, 0.1} {
		model, err := regress.Fit(ctx, kernel.Laplace{}, x, y, ridge)
		if err != nil {
			log.Fatal(err)
		}
		fitted, err := model.Predict(ctx, x)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("ridge %v: %.2f, singular: %v\n", ridge, mat.Col(nil, 0, fitted), model.Singular())
	}
	// Output:
	// ridge 0: [2.00 2.00 5.00], singular: true
	// ridge 0.1: [1.92 1.92 3.89], singular: false
}
