package spectrum_test

import (
	"context"
	"fmt"
	"log"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// Of the four patches of two values, two hold the first wave vector, one holds
// the second, and none holds the third.
func ExampleTorus() {
	k := kernel.Local{Constituent: kernel.Periodic{Sigma: 0.25}, Filter: 2}
	waves := [][]int{{1, 0, 0, 0}, {1, 1, 0, 0}, {1, 0, 1, 0}}
	eigenvalues, err := spectrum.Torus(context.Background(), k, waves)
	if err != nil {
		log.Fatal(err)
	}
	for i, e := range eigenvalues {
		fmt.Printf("%v: %.6f, %v times\n", waves[i], e.Value, e.Multiplicity)
	}
	// Output:
	// [1 0 0 0]: 0.030411, 4 times
	// [1 1 0 0]: 0.006790, 4 times
	// [1 0 1 0]: 0.000000, 2 times
}

// A convolutional student cannot express most of what varies in a local teacher.
func ExampleTorusModes() {
	c := kernel.Chordal{}
	m, err := spectrum.TorusModes(context.Background(), kernel.Local{Constituent: c, Filter: 3}, kernel.Conv{Constituent: c, Filter: 3}, 9)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("power %.3f, constant %.3f, unlearnable %.3f\n", m.Power(), m.List[0].Power, m.Unlearnable)
	// Output: power 1.000, constant 0.687, unlearnable 0.279
}
