package figure

import (
	"math"

	"gonum.org/v1/plot/vg"
)

type kind int

const (
	marks kind = iota
	line
	bars
	stems
	region
	hline
	vline
	slopeGuide
	annotation
)

// A Series is one set of points, or one guide, in a plot. Its methods return
// the series, so that calls can be chained.
type Series struct {
	plot         *Plot
	kind         kind
	label        string
	x, y         []float64
	lo, hi       []float64 // the band, if any
	chosen       int       // a style, or autoStyle
	model        *Series   // set by Like: the series of the same plot whose style this one takes
	dashes       []vg.Length
	joined, open bool
	pale         bool
}

// Band shades y ± halfWidth; marks that are not joined get error bars instead.
// A nil halfWidth, or a NaN in it, stands for an unknown error and draws nothing.
func (s *Series) Band(halfWidth []float64) *Series {
	if halfWidth == nil {
		return s
	}
	s.lo, s.hi = s.column(halfWidth), s.column(halfWidth)
	for i, y := range s.y {
		w := math.Abs(s.lo[i])
		s.lo[i], s.hi[i] = y-w, y+w
	}
	return s.refit()
}

// Joined draws a line through the marks.
func (s *Series) Joined() *Series { s.joined = true; return s }

// Open draws the marks hollow and larger, so that filled marks show inside them.
func (s *Series) Open() *Series { s.open = true; return s }

// Dashed draws the line dashed, which is the convention for a prediction.
func (s *Series) Dashed() *Series { s.dashes = dashed; return s }

// Dotted draws the line dotted.
func (s *Series) Dotted() *Series { s.dashes = dotted; return s }

// Pale draws the series in a tint of its colour, behind the others.
func (s *Series) Pale() *Series { s.pale = true; return s }

// Like gives the series the colour and mark of another, from any plot.
func (s *Series) Like(other *Series) *Series {
	for other.model != nil {
		other = other.model
	}
	switch {
	case other.plot != s.plot:
		s.restyle(other.style())
	case other != s:
		s.model = other
	}
	return s
}

// Color gives the series the colour and mark that the i-th series of a plot gets,
// counting from 0.
func (s *Series) Color(i int) *Series { return s.restyle(max(i, 0)) }

// Gray draws the series in dark grey.
func (s *Series) Gray() *Series { return s.restyle(grayStyle) }

// Slope draws a labelled guide of the given slope (see [Plot.Slope]) along the
// right half of the series, just above it, and returns the guide.
func (s *Series) Slope(label string, slope float64) *Series {
	p := s.plot
	var x, y interval
	for i := range s.y {
		if s.shows(i) {
			x.add(p.x.scale(s.x[i]))
			y.add(p.y.scale(s.y[i]))
		}
	}
	if x.lo == x.hi { // the series has no extent along x
		return &Series{plot: p}
	}
	rise := slope // per unit of the scaled axes, whose logarithms are decimal
	if p.x.log() {
		rise *= math.Ln10
	}
	if p.y.log() {
		rise /= math.Ln10
	}
	start, height := (x.lo+x.hi)/2, math.Inf(-1)
	for i := range s.y {
		if u := p.x.scale(s.x[i]); s.shows(i) && u >= start-0.2*(x.hi-x.lo) {
			height = max(height, p.y.scale(s.y[i])-rise*(u-start))
		}
	}
	height += 0.08 * max(y.hi-y.lo, math.Abs(rise)*(x.hi-x.lo))
	return p.Slope(label, slope, p.x.unscale(start), p.x.unscale(x.hi), p.y.unscale(height)).Like(s)
}

func (s *Series) restyle(style int) *Series {
	s.chosen, s.model = style, nil
	return s
}

// style returns the index of the series' colour and mark. Series that were given
// none take the next unused one, in the order in which they were added.
func (s *Series) style() int {
	for s.model != nil {
		s = s.model
	}
	if s.chosen != autoStyle {
		return s.chosen
	}
	next := 0
	for _, earlier := range s.plot.series {
		switch {
		case earlier == s:
			return next
		case earlier.model != nil:
		case earlier.chosen == autoStyle:
			next++
		default:
			next = max(next, earlier.chosen+1)
		}
	}
	return next
}

// column converts values that must be as many as the series' points.
func (s *Series) column(values any) []float64 {
	v := s.plot.numbers(s.label, values)
	if len(v) != len(s.y) {
		s.plot.fail("series %q has slices of lengths %d and %d", s.label, len(v), len(s.y))
		return make([]float64, len(s.y))
	}
	return v
}

// shows reports whether the axes can show point i.
func (s *Series) shows(i int) bool {
	return (s.kind == hline || s.plot.x.shows(s.x[i])) && (s.kind == vline || s.plot.y.shows(s.y[i]))
}

// banded reports whether some of the band at point i can be shown.
func (s *Series) banded(i int) bool {
	return s.hi != nil && s.plot.x.shows(s.x[i]) && s.plot.y.shows(s.hi[i]) && !math.IsNaN(s.lo[i])
}

// shaded reports whether the band is drawn as an area, and not as error bars.
func (s *Series) shaded() bool { return s.kind == line || s.kind == region || s.joined }

// listed reports whether the series has an entry in the legend.
func (s *Series) listed() bool { return s.label != "" && s.kind != slopeGuide && s.kind != annotation }
