package curve

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// dataTrials is what a curve on data keeps of its single trials, for [Compare] and [Curve.Extrapolate].
type dataTrials struct {
	// design is equal for curves whose trials had the same targets in the same subsets.
	design string
	sizes  []int
	// trials has the error of each trial at the sizes that it reached, and weights its test points.
	trials  [][]float64
	weights []float64
	// testSetError is, at each size, the standard error that is due to the finite number of
	// different test examples. More trials do not remove it.
	testSetError []float64
	// errorRate says that the errors are shares of mistakes.
	errorRate bool
}

// describe returns the function that makes the [dataTrials] of a curve measured with the resolved options o.
func (s *subsets) describe(o Options) func(trials []trialResults, i int) *dataTrials {
	design := fmt.Sprint(digest(s.Y, s.TestY), groupsDigest(s.groups), s.InOrder, s.ErrorRate, o.Seed, o.Sizes, o.Stages)
	pool := float64(rowsOf(cmp.Or(s.TestX, s.X)))
	distinct := pool
	if s.TestX == nil {
		distinct = float64(len(s.groups))
	}
	return func(trials []trialResults, i int) *dataTrials {
		kept := &dataTrials{design: design, sizes: slices.Clone(o.Sizes), errorRate: s.ErrorRate}
		for _, t := range trials {
			kept.trials, kept.weights = append(kept.trials, t.results[i].Error), append(kept.weights, float64(t.testPoints))
		}
		for j := range o.Sizes {
			variance, points, missed := 0.0, 0.0, 1.0
			for k, t := range trials {
				if r := t.results[i]; j < len(r.Error) {
					variance += kept.weights[k] * r.Variance[j]
					points += kept.weights[k]
					missed *= 1 - kept.weights[k]/pool
				}
			}
			tested := distinct * (1 - missed) // the expected number of different examples
			kept.testSetError = append(kept.testSetError, math.Sqrt(variance/points/tested))
		}
		return kept
	}
}
