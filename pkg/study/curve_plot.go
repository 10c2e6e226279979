package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/pkg/figure"
)

// plot draws the errors against the size or, if there are more times than sizes, against the time.
func (c *curves) plot() Figure {
	axis := "test error ε"
	if c.ErrorRate {
		axis = "share of mistakes"
	} else if c.PredictOnly {
		axis = "predicted " + axis
	}
	labels, note := legendLabels(c.Students)
	note = strings.Join(append(c.key(), note), " ")
	if len(c.times) > len(c.allSizes()) {
		return c.againstTime(axis, labels).Note(note)
	}
	p := figure.LogLog(c.title(), "training points P", axis).Note(note)
	for i, s := range c.series {
		t := trace{label: labels[i/len(c.times)] + c.atTime(s.time)}
		if s.measured != nil {
			if exponent := exponentText(s.measured, c.classes); exponent != "" {
				t.label += ",  " + exponent
			}
		}
		for j, size := range c.allSizes() {
			t.add(float64(size), s, j, size, c.predicts())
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

// key returns the sentences that explain the kinds of lines, marks and bands in the plot.
func (c *curves) key() (key []string) {
	if !c.PredictOnly && c.predicts() && slices.ContainsFunc(c.series, func(s curveSeries) bool { return s.predicted != nil }) {
		key = append(key, "Full marks are measured, and lines predicted.")
	}
	if c.predicts() && slices.ContainsFunc(c.series, func(s curveSeries) bool { return s.rough != nil }) {
		key = append(key, "Hollow marks are rough predictions.")
	}
	if slices.ContainsFunc(c.series, func(s curveSeries) bool { return s.extrapolation != nil }) {
		key = append(key, "The band is one standard error at the marks, and the 90% range beyond them.")
	}
	return key
}

func (c *curves) title() string {
	title := escapeMarkup(c.problem.title())
	if c.Noise > 0 {
		title += fmt.Sprintf(", noise %g", c.Noise)
	}
	return title
}

// againstTime has a trace for each student and size, whose end of training is a level line.
func (c *curves) againstTime(axis string, labels []string) *figure.Plot {
	p := figure.LogLog(c.title(), "training time t", axis)
	for i, label := range labels {
		for j, size := range c.allSizes() {
			t := trace{label: fmt.Sprintf("%s, P = %d", label, size)}
			var end trace
			for _, s := range c.of(i) {
				if math.IsInf(s.time, 1) {
					end.add(s.time, s, j, size, c.predicts())
				} else {
					t.add(s.time, s, j, size, c.predicts())
				}
			}
			drawn := t.draw(p)
			if level := slices.Concat(end.measured, end.predicted); len(level) > 0 && level[0] > 0 {
				label := fmt.Sprintf("P = %d, t = ∞", size)
				if end.measured == nil && end.rough[0] {
					label += " (rough)"
				}
				p.HLine(label, level[0]).Like(drawn).Dotted()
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
	rough                 []bool // for each predicted value
}

// add puts size j of a series at x. It leaves out a prediction that is not finite.
func (t *trace) add(x float64, s curveSeries, j, size int, predicts bool) {
	if s.measured != nil && j < len(s.measured.Error) {
		t.x, t.measured = append(t.x, x), append(t.measured, s.measured.Error[j])
		if s.measured.StdErr != nil {
			t.stderr = append(t.stderr, s.measured.StdErr[j])
		}
	}
	if predicts && s.predicted != nil && s.predicted[j] <= math.MaxFloat64 {
		t.predictedX, t.predicted = append(t.predictedX, x), append(t.predicted, s.predicted[j])
		t.rough = append(t.rough, s.isRough(size))
	}
}

// draw gives a rough prediction a hollow mark, and dotted lines to its neighbours.
func (t *trace) draw(p *figure.Plot) (marks *figure.Series) {
	x, y := t.pick(false)
	switch {
	case t.measured == nil && x == nil:
		return p.Marks(t.label, t.predictedX, t.predicted).Open().Joined().Dotted()
	case t.measured == nil:
		marks = p.Marks(t.label, x, y)
	default:
		if marks = p.Marks(t.label, t.x, t.measured).Band(t.stderr); t.predicted == nil {
			return marks.Joined()
		}
	}
	if x, y := t.pick(true); x != nil {
		p.Marks("", x, y).Open().Like(marks)
	}
	dotted := func(i int) bool { return t.rough[i] || t.rough[i+1] }
	for from, to := 0, 1; to < len(t.predicted); to++ {
		if to+1 < len(t.predicted) && dotted(to) == dotted(from) {
			continue
		}
		line := p.Line("", t.predictedX[from:to+1], t.predicted[from:to+1]).Like(marks)
		if dotted(from) {
			line.Dotted()
		} else if t.measured != nil {
			line.Dashed()
		}
		from = to
	}
	return marks
}

// pick returns the predictions that are rough, or those that are not.
func (t *trace) pick(rough bool) (x, y []float64) {
	for i, is := range t.rough {
		if is == rough {
			x, y = append(x, t.predictedX[i]), append(y, t.predicted[i])
		}
	}
	return x, y
}
