package paper_test

import (
	"context"
	"fmt"
	"log"

	"github.com/convspectra/convspectra/pkg/paper"
)

// On the sphere in three dimensions, a student whose filter covers the whole
// input learns with the exponent 1/(d−1), not 1/d.
func Example() {
	f, err := paper.Declare("S3", paper.Quick)
	if err != nil {
		log.Fatal(err)
	}
	f = f.Select("P")
	f.Panels[0].Series = f.Panels[0].Series[:1]
	if err := paper.Measure(context.Background(), paper.Options{Seed: 1}, f); err != nil {
		log.Fatal(err)
	}
	for _, s := range f.Series() {
		fmt.Printf("%s: fitted %.1f, predicted %.1f\n", s.Label, s.Fit.Exponent, s.Predicted)
	}
	// Output: s = d = 3: fitted 0.5, predicted 0.5
}
