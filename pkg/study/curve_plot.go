package study

import (
	"fmt"
	"math"
	"slices"

	"github.com/convspectra/convspectra/pkg/figure"
)

// plot draws the errors against the size or, if there are more times than sizes, against the time.
func (c *curves) plot() Figure {
	axis := "test error ε"
	if c.PredictOnly {
		axis = "predicted " + axis
	} else if c.predicts() && slices.ContainsFunc(c.series, func(s curveSeries) bool { return s.predicted != nil }) {
		axis += " (dashed: predicted)"
	}
	if len(c.times) > len(c.Sizes) {
		return c.againstTime(axis)
	}
	p := figure.LogLog(c.title(), "training points P", axis)
	for _, s := range c.series {
		t := trace{label: s.label}
		if s.measured != nil {
			if exponent := exponentText(s.measured, 0); exponent != "" {
				t.label += ",  " + exponent
			}
		}
		for j, size := range c.Sizes {
			t.add(float64(size), s, j, c.predicts())
		}
		if marks := t.draw(p); s.extrapolation != nil {
			c.drawOutlook(p, s.extrapolation, marks)
		}
	}
	if c.Goal != nil {
		p.HLine("goal", *c.Goal)
	}
	return p
}

func (c *curves) title() string {
	if c.Noise > 0 {
		return fmt.Sprintf("%s, noise %g", c.problem.title(), c.Noise)
	}
	return c.problem.title()
}

// againstTime has a trace for each student and size, whose end of training is a level line.
func (c *curves) againstTime(axis string) *figure.Plot {
	p := figure.LogLog(c.title(), "training time t", axis)
	for series := range slices.Chunk(c.series, len(c.times)) {
		for j, size := range c.Sizes {
			t := trace{label: fmt.Sprintf("%s, P = %d", series[0].student, size)}
			var end trace
			for _, s := range series {
				if math.IsInf(s.time, 1) {
					end.add(s.time, s, j, c.predicts())
				} else {
					t.add(s.time, s, j, c.predicts())
				}
			}
			drawn := t.draw(p)
			if level := slices.Concat(end.measured, end.predicted); len(level) > 0 && level[0] > 0 {
				p.HLine(fmt.Sprintf("P = %d, t = ∞", size), level[0]).Like(drawn).Dotted()
			}
		}
	}
	return p
}

// A trace is one curve of a plot, measured or predicted or both.
type trace struct {
	label                 string
	x, measured, stderr   []float64
	predictedX, predicted []float64
}

// add puts size j of a series at x. It leaves out a prediction that is not finite.
func (t *trace) add(x float64, s curveSeries, j int, predicts bool) {
	if s.measured != nil {
		t.x, t.measured = append(t.x, x), append(t.measured, s.measured.Error[j])
		if s.measured.StdErr != nil {
			t.stderr = append(t.stderr, s.measured.StdErr[j])
		}
	}
	if predicts && s.predicted != nil && s.predicted[j] <= math.MaxFloat64 {
		t.predictedX, t.predicted = append(t.predictedX, x), append(t.predicted, s.predicted[j])
	}
}

func (t *trace) draw(p *figure.Plot) *figure.Series {
	if t.measured == nil {
		return p.Marks(t.label, t.predictedX, t.predicted).Joined()
	}
	marks := p.Marks(t.label, t.x, t.measured)
	if t.stderr != nil {
		marks.Band(t.stderr)
	}
	if t.predicted == nil {
		return marks.Joined()
	}
	p.Line("", t.predictedX, t.predicted).Dashed().Like(marks)
	return marks
}
