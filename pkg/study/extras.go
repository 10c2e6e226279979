package study

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/regress"
	"github.com/convspectra/convspectra/pkg/result"
)

// Extras are the columns that [Fit] and [Predict] can add to their predictions. With several numeric
// targets, each column's name ends in _NAME.
type Extras struct {
	// Scores adds a column score_LABEL for each class: the output of which the largest is predicted.
	Scores bool `json:"scores,omitzero"`
	// Variance adds the column variance: that of the function, in the target's units.
	Variance bool `json:"variance,omitzero"`
	// Interval adds the columns low and high, between which a new observation falls with this probability.
	Interval *float64 `json:"interval,omitzero"`
}

// uncertain reports whether the columns need the Gram matrix's factor.
func (e Extras) uncertain() bool { return e.Variance || e.Interval != nil }

func (e Extras) check(classify bool, time *float64) error {
	switch {
	case e.Scores && !classify:
		return badRequest("`scores` needs a fit to classes")
	case e.Interval != nil && classify:
		return badRequest("`interval` is for numeric targets; for classes there is `scores`")
	case e.uncertain() && time != nil:
		return badRequest("`variance` and `interval` are for a fit that is trained to the end, and this one is stopped at time %g", *time)
	}
	return e.checkLevel(math.MaxInt)
}

// checkLevel refuses an interval that so many training examples cannot give.
func (e Extras) checkLevel(examples int) error {
	if e.Interval == nil {
		return nil
	}
	return regress.CheckLevel(*e.Interval, examples)
}

// addUncertainty adds the columns of the variance and the interval to t, which starts with the predictions.
func (p prediction) addUncertainty(ctx context.Context, t *result.Table, scored []int) error {
	var level float64
	if p.Interval != nil {
		level = *p.Interval
	}
	u, err := p.model.Uncertainty(ctx, p.test.X, level, p.stage("variance")...)
	if err != nil {
		return err
	}
	for j, variance := range u.Variance {
		if p.Variance {
			addColumn(t, p.heading("variance", j, len(u.Variance)), variance)
		}
	}
	for j, widths := range u.HalfWidth {
		centre := mat.Col(nil, j, t.Matrix)
		low, high := floats.SubTo(make([]float64, len(centre)), centre, widths), floats.AddTo(make([]float64, len(centre)), centre, widths)
		addColumn(t, p.heading("low", j, len(u.HalfWidth)), low)
		addColumn(t, p.heading("high", j, len(u.HalfWidth)), high)
		held := 0
		for _, i := range scored {
			if y := p.test.Y.At(i, j); low[i] <= y && y <= high[i] {
				held++
			}
		}
		if scored != nil {
			p.summaryf("test", "the intervals%s hold %d of the %d test targets (%.3g%%)", p.ofTarget(j), held, len(scored), 100*float64(held)/float64(len(scored)))
		}
	}
	return nil
}
