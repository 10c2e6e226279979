package curve

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A Difference is one learning curve less another, trial by trial.
type Difference struct {
	// Sizes are the numbers of training examples.
	Sizes []int
	// Mean is the difference of the errors at each size.
	Mean []float64
	// StdErr is the standard error of Mean, or NaN at a size that only one trial reached.
	StdErr []float64
}

// Compare returns the error of a less that of b. Both must come from [Measure] with the same
// targets, sizes, trials and seed, so that each trial gave both students the same examples.
// Easy and hard subsets then cancel, and the standard error is usually well below
// that of either curve. Like theirs, it does not cover the variation between data sets.
func Compare(a, b *Curve) (Difference, error) {
	if a == nil || b == nil || a.sample == nil || b.sample == nil || a.sample.design != b.sample.design {
		return Difference{}, errors.New("curve: only curves measured on the same data, with the same sizes, trials and seed, can be paired")
	}
	d := Difference{Sizes: slices.Clone(a.sample.sizes)}
	for j := range d.Sizes {
		var gaps, weights []float64
		for k, errs := range a.sample.trials {
			if j < len(errs) {
				gaps, weights = append(gaps, errs[j]-b.sample.trials[k][j]), append(weights, a.sample.weights[k])
			}
		}
		mean, n := stat.Mean(gaps, weights), float64(len(gaps))
		var norm, total float64
		for k, w := range weights {
			norm, total = math.Hypot(norm, w*(gaps[k]-mean)), total+w
		}
		stdErr := math.NaN()
		if n > 1 {
			stdErr = norm / total * math.Sqrt(n/(n-1))
		}
		d.Mean, d.StdErr = append(d.Mean, mean), append(d.StdErr, stdErr)
	}
	return d, nil
}
