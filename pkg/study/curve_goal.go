package study

import (
	"context"
	"math"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/result"
)

// largestGoalSize is the most training points at which a teacher's curve is searched for a goal.
const largestGoalSize = 2e12

// A crossing is where a predicted curve first falls to the goal or, if it does not, the largest size that was predicted.
type crossing struct {
	size         int
	error, ridge float64
	reached      bool
	rough        []curve.Rough
}

// findGoal doubles the size until student i's predicted error is at most the goal, and then bisects to three digits.
// The spectrum s serves the sizes of o. If it is exact, a longer one is computed whenever it falls short.
func (c *curves) findGoal(ctx context.Context, i int, s predictor, o curve.Options) (found crossing, err error) {
	served := o.Sizes[len(o.Sizes)-1]
	for size := 1; float64(size) <= largestGoalSize && !found.reached; size *= 2 {
		if _, exact := s.(*curve.Theory); exact && size > served {
			served = 8 * size
			o.Sizes = []int{served}
			switch longer, err := c.problem.predictor(ctx, i, c.spectrumOptions(o)); {
			case err == nil:
				s = longer
			case isRefusal(err):
				served = math.MaxInt // Go on with s, and ask for no other.
			default:
				return found, err
			}
		}
		next, err := c.predictAt(ctx, s, o, size)
		if isRefusal(err) || math.IsNaN(next.error) {
			break // The spectrum reaches no further.
		} else if err != nil {
			return found, err
		}
		found = next
	}
	if !found.reached {
		return found, nil
	}
	for below := found.size / 2; found.size-below > max(1, found.size/1000); {
		middle, err := c.predictAt(ctx, s, o, (below+found.size)/2)
		if err != nil {
			return found, err
		}
		if middle.reached {
			found = middle
		} else {
			below = middle.size
		}
	}
	if o.Sizes = []int{found.size}; c.bestRidge() {
		o.Ridges = []float64{found.ridge}
	}
	found.rough, err = s.Rough(ctx, o)
	return found, err
}

func (c *curves) predictAt(ctx context.Context, s predictor, o curve.Options, size int) (at crossing, err error) {
	if o.Sizes, o.Ridges = []int{size}, nil; c.bestRidge() {
		if o.Ridges, err = s.BestRidges(ctx, o); err != nil {
			return at, err
		}
		at.ridge = o.Ridges[0]
	}
	predicted, err := s.Predict(ctx, o)
	if err != nil {
		return at, err
	}
	at.size, at.error, at.reached = size, predicted[0], predicted[0] <= *c.Goal
	return at, nil
}

// summariseGoal says how many points the goal of a teacher's curve needs.
func (c *curves) summariseGoal(s curveSeries) {
	if !s.goal.reached {
		c.summaryf("outlook", "%s: an error of %g is not reached; the prediction ends at P = %.4g, with an error of about %.2g",
			s.label, *c.Goal, float64(s.goal.size), s.goal.error)
		return
	}
	c.summaryf("outlook", "%s: an error of %g is predicted to need P = %s", s.label, *c.Goal, toDigits(float64(s.goal.size), 3))
	c.noteRough(s.label, s.goal.rough)
}

// addGoal adds the row of a teacher's goal. Its P is empty if the goal is not reached.
func (c *curves) addGoal(t *result.Table, s curveSeries) {
	row := map[string]any{"goal": *c.Goal, "time": s.time, "student": s.student}
	if g := s.goal; g.reached {
		column := "predicted"
		if g.rough != nil {
			column = "rough"
		}
		row["P"], row[column], row["ridge"] = g.size, g.error, g.ridge
	}
	t.Add(row)
}
