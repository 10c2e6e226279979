package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/result"
)

// summarise notes the warnings, the exponents, where predictions are rough, and the extrapolations.
func (c *curves) summarise() {
	if m := c.series[0].measured; m != nil && m.Repeats > 0 {
		c.notef("repeats", "%d examples repeat the inputs of another; copies stay on one side of each split, so the error is that on new inputs", m.Repeats)
	}
	for i := range c.series {
		s := &c.series[i]
		if c.judge(s); c.predictsGoal() {
			c.summariseGoal(*s)
		}
		if s.measured == nil {
			s.summarisePrediction(c.run, c.allSizes())
			continue
		}
		if i%len(c.times) == 0 {
			c.warn(s.student, s.measured.Warnings)
		}
		s.summariseMeasurement(c.run, c.Domain == "hypercube", c.classes)
	}
	if c.Data.given() && !c.PredictOnly {
		c.compareAndExtrapolate()
	}
}

func (s curveSeries) summarisePrediction(r *run, sizes []int) {
	n := len(sizes)
	if n < 2 || s.isRough(sizes[n-1]) || s.isRough(sizes[n-2]) {
		return
	}
	if law, err := curve.FitPowerLaw([]float64{float64(sizes[n-2]), float64(sizes[n-1])}, s.predicted[n-2:]); err == nil {
		r.summaryf("slope", "%s: the predicted error ∝ P^-β with slope β = %.3f over P = %d…%d", s.label, law.Exponent, sizes[n-2], sizes[n-1])
	}
}

// summariseMeasurement gives the exponent over all sizes, and that between the last two. On a finite
// domain points and patches repeat, so a singular matrix is the rule, and a target can be learnt exactly.
func (s curveSeries) summariseMeasurement(r *run, finite bool, classes int) {
	if s.measured.Singular && !finite {
		r.warnf("singular", "%s: a Gram matrix was singular, so that fit is by least squares; a `ridge` above 0 avoids that", s.label)
	}
	if lost := s.measured.Unresolved; lost != nil && finite {
		r.summaryf("rounding", "%s: at P = %s the error is 0, to rounding", s.label, strings.Trim(fmt.Sprint(lost), "[]"))
	} else if lost != nil {
		r.warnf("rounding", "%s: at P = %s the error is lost in rounding: it is too small to measure, and has no exponent",
			s.label, strings.Trim(fmt.Sprint(lost), "[]"))
	}
	// With fewer examples than classes, the error mostly counts the classes that have not been seen.
	sizes := slices.DeleteFunc(slices.Clone(s.measured.Resolved()), func(p int) bool { return p < classes })
	whole := exponentText(s.measured, classes)
	if whole == "" {
		return
	}
	line := fmt.Sprintf("%s: error ∝ P^-β with slope %s over P = %d…%d", s.label, whole, sizes[0], sizes[len(sizes)-1])
	if len(sizes) > 2 {
		line += fmt.Sprintf(", and %s from P = %d", exponentText(s.measured, sizes[len(sizes)-2]), sizes[len(sizes)-2])
	}
	r.summaryf("slope", "%s", line)
}

// exponentText is empty if there is no exponent: for one resolved size, or an error of 0.
func exponentText(c *curve.Curve, from int) string {
	sizes := c.Resolved()
	if len(sizes) == 0 {
		return ""
	}
	law, err := c.Fit(from, sizes[len(sizes)-1])
	switch {
	case err != nil:
		return ""
	case c.StdErr == nil:
		return fmt.Sprintf("β = %.3f", law.Exponent)
	}
	return fmt.Sprintf("β = %.3f ± %.3f", law.Exponent, max(law.StdErr, 0.001))
}

func (c *curves) table() *result.Table {
	t := &result.Table{Columns: distinct(slices.Concat([]string{"P"},
		columns(!c.PredictOnly, "error", "stderr"), columns(c.predicts(), "predicted", "rough"), columns(c.bestRidge(), "ridge"), columns(len(c.Times) > 0, "time"),
		columns(len(c.Extrapolate) > 0 && c.Data.given(), "predicted", "low", "high"), columns(c.extrapolatesRoughly(), "rough"),
		columns(c.Goal != nil, "goal"), columns(c.Goal != nil && c.Data.given(), "fewest", "most"),
		columns(c.Paired, "difference", "difference_stderr"), columns(len(c.Students) > 1, "student")))}
	for _, s := range c.series {
		for j, size := range c.allSizes() {
			row := map[string]any{
				"P": size, "ridge": cellAt(s.ridges, j), "time": s.time, "student": s.student,
				"difference": cellAt(s.difference.Mean, j), "difference_stderr": cellAt(s.difference.StdErr, j),
			}
			if s.measured != nil {
				row["error"], row["stderr"] = cellAt(s.measured.Error, j), cellAt(s.measured.StdErr, j)
			}
			if s.isRough(size) {
				row["rough"] = cellAt(s.predicted, j)
			} else if c.predicts() {
				row["predicted"] = cellAt(s.predicted, j)
			}
			t.Add(row)
		}
		if c.Data.given() {
			c.addOutlook(t, s)
		} else if c.predictsGoal() {
			c.addGoal(t, s)
		}
	}
	return t
}
