package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"github.com/convspectra/convspectra/pkg/figure"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// plot draws a rectangle of frequencies as a heat map for each kernel, and any other list in one plot.
func (r spectrumReport) plot() Figure {
	if c, ok := r.heatChart(); ok {
		switch maps := r.heatMaps(c); {
		case maps == nil:
		case !r.several:
			return maps[0]
		default:
			return figure.Panels(min(len(maps), 3), maps...).Title(r.title(c.subject))
		}
	}
	return r.draw(r.chart())
}

func (r spectrumReport) title(subject string) string {
	title := "Eigenvalues"
	if !r.several {
		title += " of " + escapeMarkup(fmt.Sprint(r.spectra[0].kernel))
	}
	return strings.TrimSpace(fmt.Sprintf("%s (%s)\n%s", title, r.where(), subject))
}

func (r spectrumReport) specs() (specs []string) {
	for _, s := range r.spectra {
		specs = append(specs, s.spec)
	}
	return specs
}

// drawn is NaN for an eigenvalue that is not known.
func drawn(e spectrum.Eigenvalue) float64 {
	if isUnknown(e) {
		return math.NaN()
	}
	return e.Value
}

// draw gives each kernel a set of marks for each of the chart's series. A label that all share goes in the title.
func (r spectrumReport) draw(c chart) *figure.Plot {
	groups := r.groups(c.series)
	if len(groups) == 1 && groups[0].label != "" {
		c.subject, groups[0].label = groups[0].label, ""
	}
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, p := range r.points {
		lo, hi = min(lo, c.x(p)), max(hi, c.x(p))
	}
	axes := figure.LogY
	if c.logX && lo >= 0 && (hi > 20 || r.hasPatterns() && hi >= 8) {
		axes = figure.LogLog
	}
	p, kernels := axes(r.title(c.subject), c.xLabel, "eigenvalue"), []string(nil)
	if r.several {
		var note string
		kernels, note = legendLabels(r.specs())
		p.Note(note)
	}
	for k, s := range r.spectra {
		for _, g := range groups {
			var x, y, bars, smallerX, smallerY []float64
			uncertain, increasing := false, true
			for j, i := range g.members {
				e := s.eigenvalues[i]
				x, y, bars = append(x, c.x(r.points[i])), append(y, drawn(e)), append(bars, e.Error)
				// Error bars that no eye could see would only thicken the marks.
				uncertain = uncertain || y[j] > 0 && e.Error > e.Value/100
				increasing = increasing && (j == 0 || x[j] > x[j-1])
				for _, smaller := range e.Smaller {
					smallerX, smallerY = append(smallerX, x[j]), append(smallerY, smaller.Value)
				}
			}
			label := g.label
			if r.several {
				label = strings.TrimSuffix(kernels[k]+",  "+label, ",  ")
			}
			marks := p.Marks(label, x, y)
			if smallerX != nil {
				p.Marks("", smallerX, smallerY).Like(marks).Pale()
			}
			if uncertain {
				marks.Band(bars)
			}
			if c.joined && increasing {
				marks.Joined()
			}
		}
	}
	if c.joined && hi > lo { // the axis is to show where the eigenvalues vanish
		p.XRange(lo-(hi-lo)/20, hi+(hi-lo)/20)
	}
	return p
}

// heatMaps returns a map for each kernel, on one scale of colours. It returns nil
// unless the points fill most of a rectangle, which for degrees must be 3×3 or more.
func (r spectrumReport) heatMaps(c heatChart) (maps []*figure.Plot) {
	xs, ys := make([]int, len(r.points)), make([]int, len(r.points))
	for i, p := range r.points {
		xs[i], ys[i] = c.place(p)
	}
	x0, x1, y0, y1 := slices.Min(xs), slices.Max(xs), slices.Min(ys), slices.Max(ys)
	width, height := x1-x0+1, y1-y0+1
	if !c.isImage && (min(width, height) < 3 || float64(width)*float64(height) > 1.25*float64(len(r.points))) {
		return nil
	}
	lo, hi := math.Inf(1), 0.0
	for _, s := range r.spectra {
		m := mat.NewDense(height, width, slices.Repeat([]float64{math.NaN()}, width*height))
		for i, e := range s.eigenvalues {
			m.Set(ys[i]-y0, xs[i]-x0, drawn(e))
			if drawn(e) > 0 {
				lo, hi = min(lo, e.Value), max(hi, e.Value)
			}
		}
		title := r.title(c.subject)
		if r.several {
			title = escapeMarkup(s.spec)
		}
		p := figure.LogHeat(title, c.xLabel, c.yLabel, m).Extent(float64(x0), float64(x1), float64(y0), float64(y1))
		if c.isImage {
			p.Gonum().Y.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
		}
		for _, e := range c.fixed {
			row, column := r.Place(e.Pixel)
			p.Marks("", []int{column}, []int{row}).Gray()
		}
		maps = append(maps, p)
	}
	if r.several && hi > lo {
		for _, p := range maps {
			p.ColorRange(lo, hi)
		}
	}
	return maps
}
