package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/figure"
)

// A curveReport is the outcome of the curve command, with an entry for each
// student in every list.
type curveReport struct {
	title     string
	students  []string
	curves    []*curve.Curve
	predicted [][]float64 // nil without --predict; an entry is nil if unknown
}

func (r curveReport) prediction(i int) []float64 {
	if r.predicted == nil {
		return nil
	}
	return r.predicted[i]
}

// summarise prints the exponents, over all sizes and between the last two.
func (r curveReport) summarise(c *console) {
	for i, measured := range r.curves {
		c.warn(r.students[i], measured.Warnings)
		if measured.Singular {
			c.logf("warning: %s: a Gram matrix was singular, so that fit is by least squares; consider --ridge", r.students[i])
		}
		if lost := measured.Unresolved; lost != nil {
			c.logf("warning: %s: at P = %s the error is lost in rounding: it is too small to measure, and has no exponent",
				r.students[i], strings.Trim(fmt.Sprint(lost), "[]"))
		}
		sizes := resolvedSizes(measured)
		whole := exponentText(measured, 0)
		if whole == "" {
			continue
		}
		line := fmt.Sprintf("%s: error ∝ P^-β with slope %s over P = %d…%d", r.students[i], whole, sizes[0], sizes[len(sizes)-1])
		if len(sizes) > 2 {
			line += fmt.Sprintf(", and %s from P = %d", exponentText(measured, sizes[len(sizes)-2]), sizes[len(sizes)-2])
		}
		c.logf("%s", line)
	}
}

// resolvedSizes returns the sizes before the first whose error is lost in rounding.
func resolvedSizes(c *curve.Curve) []int {
	if c.Unresolved == nil {
		return c.Sizes
	}
	return c.Sizes[:slices.Index(c.Sizes, c.Unresolved[0])]
}

// predictionHolds holds a prediction against the measured curve, at the sizes from
// ≤ P ≤ to, and warns if they differ by more than 15% and two standard errors. After a
// single trial it allows a factor 2.
func (c *console) predictionHolds(student string, measured *curve.Curve, predicted []float64, from, to int) bool {
	for j, size := range resolvedSizes(measured) {
		got := measured.Error[j]
		allowed := min(got, predicted[j])
		if measured.StdErr != nil {
			allowed = 0.15*got + 2*measured.StdErr[j]
		}
		if from <= size && size <= to && math.Abs(predicted[j]-got) > allowed {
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
	header := []string{"P", "error", "stderr"}
	if r.predicted != nil {
		header = append(header, "predicted")
	}
	if len(r.students) > 1 {
		header = append(header, "student")
	}
	var rows [][]any
	for i, measured := range r.curves {
		for j, p := range measured.Sizes {
			cell := func(values []float64) any {
				if values == nil || math.IsNaN(values[j]) {
					return nil
				}
				return values[j]
			}
			row := []any{p, measured.Error[j], cell(measured.StdErr)}
			if r.predicted != nil {
				row = append(row, cell(r.predicted[i]))
			}
			if len(r.students) > 1 {
				row = append(row, r.students[i])
			}
			rows = append(rows, row)
		}
	}
	return result{header: header, rows: rows, plot: r.plot}
}

func (r curveReport) plot(w io.Writer, format string) error {
	axis := "test error ε"
	if slices.ContainsFunc(r.predicted, func(values []float64) bool { return values != nil }) {
		axis += " (dashed: predicted)"
	}
	p := figure.LogLog(r.title, "training points P", axis)
	for i, measured := range r.curves {
		label := r.students[i]
		if exponent := exponentText(measured, 0); exponent != "" {
			label += ",  " + exponent
		}
		marks := p.Marks(label, measured.Sizes, measured.Error)
		if measured.StdErr != nil {
			marks.Band(measured.StdErr)
		}
		if predicted := slices.DeleteFunc(slices.Clone(r.prediction(i)), math.IsNaN); len(predicted) > 0 {
			p.Line("", measured.Sizes[:len(predicted)], predicted).Dashed().Like(marks)
		} else {
			marks.Joined()
		}
	}
	return writeFigure(w, p, format)
}
