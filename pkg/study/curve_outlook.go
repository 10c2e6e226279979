package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/figure"
	"github.com/convspectra/convspectra/pkg/result"
)

// checkOutlook refuses, before any trial, what the measured curves could not answer.
func (c *curves) checkOutlook() error {
	o := c.options
	first, last, trials := o.Sizes[0], o.Sizes[len(o.Sizes)-1], o.Trials
	for _, stage := range o.Stages {
		trials += stage.Trials
	}
	switch {
	case c.PredictOnly && (c.Paired || c.extrapolates()):
		return badRequest("`extrapolate`, `goal` and `paired` need measured curves, so they cannot go with `predict-only`")
	case c.Paired && len(c.Students) < 2:
		return badRequest("`paired` needs two students or more")
	case !c.extrapolates():
		return nil
	case c.Goal != nil && c.ErrorRate && *c.Goal >= 1:
		return badRequest("`goal` %v: an error rate is a share below 1, such as 0.05 for 5%%", *c.Goal)
	case last < 4*first:
		return badRequest("`extrapolate` and `goal` need sizes that span a factor of 4, and these go from %d to %d", first, last)
	case last < 4*c.classes:
		return badRequest("`extrapolate` and `goal` take the exponent from the last factor of 4 in the sizes, which must start at one example for each of the %d classes: the sizes end at %d", c.classes, last)
	case len(c.times) > 1:
		return badRequest("`extrapolate` and `goal` take one `time`")
	case trials == 1:
		return badRequest("`extrapolate` and `goal` need two trials or more, to know the curve's noise")
	}
	return nil
}

// compareAndExtrapolate compares and extrapolates the curves on data, and says what it finds. A curve that cannot be
// extrapolated keeps its measured rows.
func (c *curves) compareAndExtrapolate() {
	for i := range c.series {
		var err error
		s := &c.series[i]
		if base := c.series[i%len(c.times)]; i >= len(c.times) {
			if s.difference, err = curve.Compare(s.measured, base.measured); err != nil {
				c.warnf("outlook", "%s: %v", s.label, err)
			} else {
				c.summaryf("outlook", "%s less %s, on the same examples: %s", s.label, base.label, differenceText(s.difference))
			}
		}
		if !c.extrapolates() {
			continue
		}
		if s.extrapolation, err = s.measured.Extrapolate(); err == nil {
			if c.Goal != nil {
				c.summaryf("outlook", "%s: %s of %g %s", s.label, c.errorName(), *c.Goal, goalText(s.extrapolation.Examples(*c.Goal), c.Sizes[0]))
			}
			c.noteNoisyExponent(*s)
			err = s.measured.JudgeReach(c.farthest(s.extrapolation))
		}
		if err != nil {
			c.warnf("outlook", "%s: %v", s.label, err)
		}
	}
}

// errorName tells the two errors of a classifier apart.
func (c *curves) errorName() string {
	switch {
	case c.ErrorRate:
		return "an error rate"
	case c.Classify:
		return "a squared error"
	}
	return "an error"
}

// noteNoisyExponent notes if the trials leave the exponent, from which a curve is extrapolated, uncertain by over a quarter.
func (c *curves) noteNoisyExponent(s curveSeries) {
	last := slices.Max(c.Sizes)
	if law, err := s.measured.Fit(last/4, last); err == nil && law.StdErr > math.Abs(law.Exponent)/4 {
		c.notef("outlook", "%s: the extrapolation starts from β = %.2f ± %.2f, so it will vary with `seed`; more `trials` steady it", s.label, law.Exponent, law.StdErr)
	}
}

func differenceText(d curve.Difference) string {
	var parts []string
	for j, p := range d.Sizes {
		noise := ""
		if !math.IsNaN(d.StdErr[j]) {
			noise = fmt.Sprintf(" ± %.2g", d.StdErr[j])
		}
		parts = append(parts, fmt.Sprintf("%+.3g%s at P = %d", d.Mean[j], noise, p))
	}
	return strings.Join(parts, ", ")
}

// goalText describes the range of examples that a goal needs. smallest is the least size that was measured.
func goalText(n curve.Range, smallest int) string {
	about := func(v float64) string { return toDigits(v, 3) }
	switch {
	case n.High == float64(smallest):
		return fmt.Sprintf("is met at the smallest size measured, %d", smallest)
	case math.IsInf(n.Low, 1):
		return "is out of sight: 1000 times the largest size measured should not reach it"
	case math.IsInf(n.Predicted, 1):
		return fmt.Sprintf("is likely out of reach; only the hopeful end of the range meets it, from %s examples on", about(n.Low))
	case math.IsInf(n.High, 1):
		return fmt.Sprintf("needs about %s examples: at least %s, and the curve may level off before it", about(n.Predicted), about(n.Low))
	}
	return fmt.Sprintf("needs about %s examples, between %s and %s", about(n.Predicted), about(n.Low), about(n.High))
}

// farthest returns the largest size that is predicted, or 0.
func (c *curves) farthest(e *curve.Extrapolation) (p float64) {
	if len(c.Extrapolate) > 0 {
		p = float64(slices.Max(c.Extrapolate))
	}
	if c.Goal != nil {
		if n := e.Examples(*c.Goal).Predicted; !math.IsInf(n, 1) {
			p = max(p, n)
		}
	}
	return p
}

// extrapolatesRoughly reports whether a row of the outlook lies beyond what the ranges were calibrated on.
func (c *curves) extrapolatesRoughly() bool {
	return c.Data.given() && len(c.Extrapolate) > 0 && c.series[0].measured.JudgeReach(float64(slices.Max(c.Extrapolate))) != nil
}

// addOutlook adds a series' rows past the sizes that were measured.
func (c *curves) addOutlook(t *result.Table, s curveSeries) {
	for _, p := range increasing(c.Extrapolate) {
		row := map[string]any{"P": p, "time": s.time, "student": s.student}
		if s.extrapolation != nil {
			r := s.extrapolation.At(float64(p))
			row["low"], row["high"] = r.Low, r.High
			if s.measured.JudgeReach(float64(p)) == nil {
				row["predicted"] = r.Predicted
			} else {
				row["rough"] = r.Predicted
			}
		}
		t.Add(row)
	}
	if c.Goal != nil {
		row := map[string]any{"goal": *c.Goal, "time": s.time, "student": s.student}
		if s.extrapolation != nil {
			n := s.extrapolation.Examples(*c.Goal)
			row["P"], row["fewest"], row["most"] = finiteCell(n.Predicted), finiteCell(n.Low), finiteCell(n.High)
		}
		t.Add(row)
	}
}

// finiteCell is empty unless v is finite.
func finiteCell(v float64) any {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return nil
	}
	return v
}

// drawOutlook continues a series' marks with a dotted line in its range.
func (c *curves) drawOutlook(p *figure.Plot, e *curve.Extrapolation, marks *figure.Series) {
	last := float64(slices.Max(c.Sizes))
	sizes := floats.LogSpan(make([]float64, 32), last, max(c.farthest(e), 2*last))
	var predicted, low, high []float64
	for _, size := range sizes {
		r := e.At(size)
		predicted, low, high = append(predicted, r.Predicted), append(low, r.Low), append(high, r.High)
	}
	p.Between("", sizes, low, high).Like(marks)
	p.Line("", sizes, predicted).Dotted().Like(marks)
}
