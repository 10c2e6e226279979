package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A backdrop is a plot.Plotter for what lies behind the series: the grid or the
// heat map, and the frame.
type backdrop struct{ source *Plot }

func (b backdrop) Plot(c draw.Canvas, g *plot.Plot) {
	if b.source.heat != nil {
		b.source.heat.Plot(c, g)
	} else {
		(&plotter.Grid{Vertical: gridLine, Horizontal: gridLine}).Plot(c, g)
	}
	outline(c, b.source.x.LineStyle, b.source.y.LineStyle)
}

// GlyphBoxes keeps a margin for tick labels at the ends of the axes, so that the
// frame does not move with the ticks.
func (backdrop) GlyphBoxes(g *plot.Plot) []plot.GlyphBox {
	margin := vg.Point{X: 2 * gap, Y: 0.51 * g.Y.Tick.Label.Height("0")}
	return []plot.GlyphBox{{X: 1, Y: 1, Rectangle: vg.Rectangle{Max: margin}}}
}

func outline(c draw.Canvas, horizontal, vertical draw.LineStyle) {
	for _, t := range []float64{0, 1} {
		c.StrokeLine2(horizontal, c.Min.X, c.Y(t), c.Max.X, c.Y(t))
		c.StrokeLine2(vertical, c.X(t), c.Min.Y, c.X(t), c.Max.Y)
	}
}

// A seriesLayer is a plot.Plotter for the series of a plot. It makes their
// plotters as it draws, since a series can be restyled until then.
type seriesLayer struct{ source *Plot }

// Plot draws the bands at the back, then the pale series, then the rest.
func (l seriesLayer) Plot(c draw.Canvas, g *plot.Plot) {
	var bands, pale, rest []plot.Plotter
	for _, s := range l.source.series {
		bands = append(bands, s.bands(g)...)
		if s.pale {
			pale = append(pale, s.plotters(g)...)
		} else {
			rest = append(rest, s.plotters(g)...)
		}
	}
	for _, p := range slices.Concat(bands, pale, rest) {
		p.Plot(c, g)
	}
}

// point returns (x, y) as gonum can draw and clip it. A coordinate that the axis
// cannot show goes to the axis' lower end, where bars and bands then stop.
func point(g *plot.Plot, x, y float64) plotter.XY {
	bound := func(a axis, v float64) float64 {
		if !a.shows(v) {
			return a.Min
		}
		if far := 1e6 * (a.Max - a.Min); !a.log() {
			return min(max(v, a.Min-far), a.Max+far)
		}
		return v
	}
	return plotter.XY{X: bound(axis{Axis: &g.X}, x), Y: bound(axis{Axis: &g.Y}, y)}
}

// eachRange calls visit with each maximal range [i, j), out of n points, in which all are ok.
func eachRange(n int, ok func(int) bool, visit func(i, j int)) {
	for i := 0; i < n; i++ {
		j := i
		for j < n && ok(j) {
			j++
		}
		if j > i {
			visit(i, j)
		}
		i = j
	}
}

func (s *Series) bands(g *plot.Plot) (all []plot.Plotter) {
	eachRange(len(s.y), func(i int) bool { return s.shaded() && s.banded(i) }, func(i, j int) {
		var lower, upper plotter.XYs
		for ; i < j; i++ {
			lower, upper = append(lower, point(g, s.x[i], s.lo[i])), append(upper, point(g, s.x[i], s.hi[i]))
		}
		slices.Reverse(upper)
		all = append(all, &plotter.Polygon{XYs: []plotter.XYs{append(lower, upper...)}, Color: s.bandColor()})
	})
	return all
}

// plotters returns all of the series but its band. Bars are polygons and error
// bars are lines, because plotter.BarChart stands only at 0, 1, 2, …, and both it
// and plotter.YErrorBars panic where they reach zero on a logarithmic axis.
func (s *Series) plotters(g *plot.Plot) (all []plot.Plotter) {
	addLine := func(style draw.LineStyle, points ...plotter.XY) {
		all = append(all, &plotter.Line{XYs: points, LineStyle: style})
	}
	thin, bar := draw.LineStyle{Color: s.color(), Width: 0.7}, s.barPositions()
	eachRange(len(s.y), s.shows, func(from, to int) {
		var points plotter.XYs
		for i := from; i < to; i++ {
			x, y := s.x[i], s.y[i]
			switch s.kind {
			case hline:
				addLine(s.lineStyle(), point(g, g.X.Min, y), point(g, g.X.Max, y))
			case vline:
				addLine(s.lineStyle(), point(g, x, g.Y.Min), point(g, x, g.Y.Max))
			case stems:
				addLine(thin, point(g, x, 0), point(g, x, y))
			case bars:
				left, right := bar(x, 0), bar(x, 1)
				corners := plotter.XYs{point(g, left, 0), point(g, right, 0), point(g, right, y), point(g, left, y)}
				all = append(all, &plotter.Polygon{XYs: []plotter.XYs{corners}, Color: s.color()})
				x, thin.Color = bar(x, 0.5), black
			}
			if s.banded(i) && !s.shaded() {
				addLine(thin, point(g, x, s.lo[i]), point(g, x, s.hi[i]))
			}
			points = append(points, point(g, x, y))
		}
		if s.kind == line || s.kind == slopeGuide || s.joined {
			addLine(s.lineStyle(), points...)
		}
		if s.kind == marks || s.kind == stems || s.kind == line && len(points) == 1 {
			all = append(all, &plotter.Scatter{XYs: points, GlyphStyle: s.glyphStyle()})
		}
	})
	return all
}

// barPositions returns a function that gives the point a fraction t across the
// series' bar at x, in its place among the plot's bars.
func (s *Series) barPositions() func(x, t float64) float64 {
	if s.kind != bars {
		return nil
	}
	a := &s.plot.x
	all := slices.DeleteFunc(slices.Clone(s.plot.series), func(s *Series) bool { return s.kind != bars })
	spacing := math.Inf(1)
	for _, other := range all {
		for j := 1; j < len(other.x); j++ {
			if d := math.Abs(a.scale(other.x[j]) - a.scale(other.x[j-1])); d > 0 && d < spacing {
				spacing = d
			}
		}
	}
	if math.IsInf(spacing, 1) {
		spacing = 1
	}
	place, count := float64(slices.Index(all, s)), float64(len(all))
	return func(x, t float64) float64 { return a.unscale(a.scale(x) + 0.8*spacing*((place+t)/count-0.5)) }
}

// The margins around the data, as fractions of its range.
const xMargin, yMargin = 0.04, 0.06

// refit extends the plot's axes to cover the series.
func (s *Series) refit() *Series {
	x, y := &s.plot.x, &s.plot.y
	oldX, oldY := x.data.interval, y.data.interval
	s.addTo(x, y)
	x.refit(oldX, xMargin)
	y.refit(oldY, yMargin)
	return s
}

// addTo adds the series to the data of two axes.
func (s *Series) addTo(x, y *axis) {
	bar := s.barPositions()
	for i := range s.y {
		if s.banded(i) {
			x.include(s.x[i])
			y.include(s.lo[i])
			y.include(s.hi[i])
		}
		if !s.shows(i) {
			continue
		}
		notPowersOfTwo := x.data.notPowersOfTwo
		x.include(s.x[i])
		y.include(s.y[i])
		switch {
		case s.kind == slopeGuide || s.kind == annotation || s.kind == line && i > 0 && i < len(s.y)-1:
			x.data.notPowersOfTwo = notPowersOfTwo // these do not affect the choice of ticks
		case s.kind == bars:
			x.data.add(bar(s.x[i], 0))
			x.data.add(bar(s.x[i], 1))
			fallthrough
		case s.kind == stems:
			y.include(0)
			y.data.fromZero = true
		}
	}
}
