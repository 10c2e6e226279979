package curve_test

import (
	"context"
	"fmt"
	"log"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// With patches of 3 values, a thousand times more data divide the error by
// about ten.
func ExamplePredict() {
	k := kernel.Conv{Constituent: kernel.Chordal{}, Filter: 3}
	o := curve.Options{Sizes: []int{1e3, 1e6, 1e9}}
	errs, err := curve.Predict(context.Background(), k, k, dataset.Torus{Dim: 9}, o)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1e\n", errs)
	// Output: [5.6e-03 6.0e-04 6.0e-05]
}

// Linear regression on 100 isotropic features misses the share of the target
// that 25 samples do not span.
func ExampleReplica() {
	m := spectrum.Modes{List: []spectrum.Mode{{Eigenvalue: 1, Multiplicity: 100, Power: 0.01}}}
	pred, err := curve.Replica(m, 25, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", pred.Error)
	// Output: 0.750
}
