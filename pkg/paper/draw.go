package paper

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/pkg/figure"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// Draw plots the series of f that have been measured. The legends give the fitted
// exponent and, in brackets, the predicted one, whose slope is the dashed line.
// If recorded is not nil, its series with the same panels and labels are drawn
// behind, in pale colours.
func (f *Figure) Draw(recorded *Figure) *figure.Grid {
	plots := make([]*figure.Plot, len(f.Panels))
	for i, p := range f.Panels {
		var behind *Panel
		if recorded != nil {
			behind = recorded.Panel(p.Letter)
		}
		plots[i] = p.plot(behind)
	}
	g := figure.Panels(f.Columns, plots...).Size(3.9, 3.2)
	if min(f.Columns, len(plots)) > 2 {
		g.Size(3.2, 3)
	}
	if f.Name == hierarchies && f.Title != "" {
		g.Title(f.Title)
	} else if f.Title != "" {
		g.Title(fmt.Sprintf("Fig. %s. %s", strings.TrimSuffix(f.Name, "-digits"), f.Title))
	}
	return g.Caption(strings.TrimSpace(f.Caption + " " + f.legendKey(recorded)))
}

// legendKey returns the part of the caption that explains the marks and lines.
func (f *Figure) legendKey(recorded *Figure) string {
	all := f.Series()
	key := "Legends give the fitted exponent β."
	if slices.ContainsFunc(all, func(s *Series) bool { return !math.IsNaN(s.Predicted) }) {
		key += " Brackets and dashed lines give its predicted limit."
	}
	if slices.ContainsFunc(all, func(s *Series) bool { return s.Curve != nil && s.Curve.StdErr != nil }) {
		key += " Bands and bars, often too small to see, are ± one standard error."
	}
	if recorded != nil {
		key += fmt.Sprintf(" Pale lines were recorded at %v scale; the fits are to the marks alone.", recorded.Scale)
	}
	return key
}

func (p *Panel) plot(recorded *Panel) *figure.Plot {
	xLabel := "training points P"
	if p.PerPatch {
		xLabel = "P (convolutional), P/d (local)"
	}
	plot := figure.LogLog(p.Letter+".  "+p.Title, xLabel, "test error ε")
	color, flat := -1, true
	var levels []float64
	for i, s := range p.Series {
		// A series that is compared with the one before it shares that one's colour.
		paired := i > 0 && (p.PerPatch && p.divisor(s) > 1 || s.inFigureS5 && !s.isNetwork() && p.Series[i-1].isNetwork())
		if !paired {
			color++
		}
		if s.Curve == nil {
			continue
		}
		label := fmt.Sprintf("%s:  β = %s", s.Label, strings.ReplaceAll(fmt.Sprintf("%.3f", s.Fit.Exponent), "-", "−"))
		if !math.IsNaN(s.Predicted) {
			label += " (" + fraction(s.Predicted) + ")"
		}
		x, y := p.abscissae(s), s.Curve.Error
		marks := plot.Marks(label, x, y).Band(s.Curve.StdErr).Color(color)
		if paired {
			marks.Open()
		}
		old := recorded.find(s.Label)
		if old == nil || old.Curve.Sizes[0] > s.Curve.Sizes[0] {
			marks.Joined()
		}
		if old != nil {
			x, y = p.abscissae(old), old.Curve.Error
			plot.Line("", x, y).Like(marks).Pale()
		}
		if last := len(x) - 1; !math.IsNaN(s.Predicted) && !s.isNetwork() && p.divisor(s) == 1 {
			plot.Slope("", -s.Predicted, x[last], x[0], y[last]).Like(marks)
		}
		levels, flat = append(levels, y...), flat && s.Predicted == 0
	}
	if flat && len(levels) > 0 { // a range fitted to plateaus would magnify their noise into a trend
		plot.YRange(slices.Min(levels)/1.5, slices.Max(levels)*1.5)
	}
	return plot
}

// divisor is the number by which the panel divides the series' sizes.
func (p *Panel) divisor(s *Series) float64 {
	if _, local := s.Student.(kernel.Local); local && p.PerPatch && s.Domain != nil {
		return float64(s.Domain.Dims())
	}
	return 1
}

func (p *Panel) abscissae(s *Series) []float64 {
	x := s.Curve.X()
	for i := range x {
		x[i] /= p.divisor(s)
	}
	return x
}
