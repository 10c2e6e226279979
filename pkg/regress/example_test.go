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

// One factorisation gives the fit at every stage of training by gradient flow.
func ExampleFactorization_Flow() {
	gram := mat.NewSymDense(2, []float64{2, 1, 1, 2})
	y := mat.NewVecDense(2, []float64{1, 0})
	f, err := regress.Factorize(gram, 0)
	if err != nil {
		log.Fatal(err)
	}
	for _, time := range []float64{1, 4, 20} {
		weights, err := f.Flow(y, time)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("t = %2v: the fit at the first point is %.3f\n", time, mat.Dot(mat.NewVecDense(2, mat.Row(nil, 0, gram)), weights.ColView(0)))
	}
	// Output:
	// t =  1: the fit at the first point is 0.585
	// t =  4: the fit at the first point is 0.931
	// t = 20: the fit at the first point is 1.000
}
