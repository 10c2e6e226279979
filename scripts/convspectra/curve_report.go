package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/regress"
)

// A curveReport is the outcome of the curve command.
type curveReport struct {
	title  string
	sizes  []int
	times  []float64
	series []curveSeries // by student, and then by time

	// The optional columns.
	measures, predicts, bestRidge, timed, compares bool

	outlook outlook
}

// A curveSeries is one student's curve at one time. What is not known is nil.
type curveSeries struct {
	student   string
	time      float64
	label     string // the student, with the time if one was asked for
	measured  *curve.Curve
	predicted []float64
	ridges    []float64
	modes     []modeSeries      // for --modes
	doubts    []regress.Warning // about the prediction
}

func (f *curveCommand) newReport(title string, sizes []int) curveReport {
	r := curveReport{
		title: title, sizes: sizes, times: f.times(),
		measures: !f.PredictOnly, predicts: f.Predict || f.PredictOnly, bestRidge: f.bestRidge(), timed: len(f.Time) > 0, compares: len(f.Student) > 1,
	}
	if f.Noise > 0 {
		r.title += fmt.Sprintf(", noise %g", f.Noise)
	}
	for _, student := range f.Student {
		for _, time := range r.times {
			s := curveSeries{student: student, time: time, label: student}
			if r.timed {
				s.label += " at t = " + strings.Replace(formatFloat(time), "+Inf", "∞", 1)
			}
			r.series = append(r.series, s)
		}
	}
	return r
}

// of returns the series of student i.
func (r curveReport) of(i int) []curveSeries { return r.series[i*len(r.times):][:len(r.times)] }

// summarise prints the warnings, and the exponents over all sizes and between the last two.
func (r curveReport) summarise(c *console) {
	if m := r.series[0].measured; m != nil && m.Repeats > 0 {
		c.logf("note: %d examples repeat the inputs of another; copies stay on one side of each split, so the error is that on new inputs", m.Repeats)
	}
	for i, s := range r.series {
		c.warn(s.label, s.doubts)
		if s.measured == nil {
			s.summarisePrediction(c, r.sizes)
			continue
		}
		if i%len(r.times) == 0 {
			c.warn(s.student, s.measured.Warnings)
		}
		s.summariseMeasurement(c)
	}
}

func (s curveSeries) summarisePrediction(c *console, sizes []int) {
	n := len(sizes)
	if n < 2 {
		return
	}
	if law, err := curve.FitPowerLaw([]float64{float64(sizes[n-2]), float64(sizes[n-1])}, s.predicted[n-2:]); err == nil {
		c.logf("%s: the predicted error ∝ P^-β with slope β = %.3f over P = %d…%d", s.label, law.Exponent, sizes[n-2], sizes[n-1])
	}
}

func (s curveSeries) summariseMeasurement(c *console) {
	if s.measured.Singular {
		c.logf("warning: %s: a Gram matrix was singular, so that fit is by least squares; a --ridge above 0 avoids that", s.label)
	}
	if lost := s.measured.Unresolved; lost != nil {
		c.logf("warning: %s: at P = %s the error is lost in rounding: it is too small to measure, and has no exponent",
			s.label, strings.Trim(fmt.Sprint(lost), "[]"))
	}
	sizes := resolvedSizes(s.measured)
	whole := exponentText(s.measured, 0)
	if whole == "" {
		return
	}
	line := fmt.Sprintf("%s: error ∝ P^-β with slope %s over P = %d…%d", s.label, whole, sizes[0], sizes[len(sizes)-1])
	if len(sizes) > 2 {
		line += fmt.Sprintf(", and %s from P = %d", exponentText(s.measured, sizes[len(sizes)-2]), sizes[len(sizes)-2])
	}
	c.logf("%s", line)
}

// resolvedSizes returns the sizes before the first whose error is lost in rounding.
func resolvedSizes(c *curve.Curve) []int {
	if c.Unresolved == nil {
		return c.Sizes
	}
	return c.Sizes[:slices.Index(c.Sizes, c.Unresolved[0])]
}

// predictionsHold is predictionHolds for each series that has both curves.
func (c *console) predictionsHold(series []curveSeries, from, to int) bool {
	all := true
	for _, s := range series {
		if s.measured != nil && s.predicted != nil && !c.predictionHolds(s.label, s.measured, s.predicted, from, to) {
			all = false
		}
	}
	return all
}

// predictionHolds holds a prediction against the measured curve, at the sizes from
// ≤ P ≤ to, and warns if they differ by more than 15% and two standard errors. After a
// single trial it allows a factor 2. An infinite prediction has had its own warning.
func (c *console) predictionHolds(student string, measured *curve.Curve, predicted []float64, from, to int) bool {
	for j, size := range resolvedSizes(measured) {
		got := measured.Error[j]
		allowed := min(got, predicted[j])
		if measured.StdErr != nil {
			allowed = 0.15*got + 2*measured.StdErr[j]
		}
		if from <= size && size <= to && !math.IsInf(predicted[j], 1) && math.Abs(predicted[j]-got) > allowed {
			c.logf("warning: %s: do not trust the prediction: at P = %d it is %.2g times the measured error; "+
				"the formula fails for smooth kernels, in few dimensions and without a ridge", student, size, predicted[j]/got)
			return false
		}
	}
	return true
}

// exponentText is empty if there is no exponent: for one resolved size, or an error of 0.
func exponentText(c *curve.Curve, from int) string {
	sizes := resolvedSizes(c)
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

func (r curveReport) result() result {
	cell := func(values []float64, j int) any {
		if values == nil || math.IsNaN(values[j]) {
			return nil
		}
		return values[j]
	}
	table := result{rows: make([][]any, len(r.series)*len(r.sizes)), plot: r.plot}
	column := func(wanted bool, name string, value func(s curveSeries, j int) any) {
		if !wanted {
			return
		}
		table.header = append(table.header, name)
		for i := range table.rows {
			table.rows[i] = append(table.rows[i], value(r.series[i/len(r.sizes)], i%len(r.sizes)))
		}
	}
	column(true, "P", func(_ curveSeries, j int) any { return r.sizes[j] })
	column(r.measures, "error", func(s curveSeries, j int) any { return s.measured.Error[j] })
	column(r.measures, "stderr", func(s curveSeries, j int) any { return cell(s.measured.StdErr, j) })
	column(r.predicts, "predicted", func(s curveSeries, j int) any { return cell(s.predicted, j) })
	column(r.bestRidge, "ridge", func(s curveSeries, j int) any { return s.ridges[j] })
	column(r.timed, "time", func(s curveSeries, _ int) any { return s.time })
	column(r.compares, "student", func(s curveSeries, _ int) any { return s.student })
	return r.outlook.extend(table, len(r.sizes))
}
