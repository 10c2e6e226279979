package figure

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// heat is a matrix drawn as coloured cells.
type heat struct {
	rows, cols     int
	values         []float64 // row by row
	bar            axis      // of the colours
	signed         bool
	x0, x1, y0, y1 float64 // centres of the first and last columns and rows
}

// Heat returns a plot of m as coloured cells, with a colour bar. Columns run
// along x and rows down the y axis, both numbered from 0, as the matrix is
// printed; [Plot.Extent] changes that. Series may be drawn over it.
func Heat(title, xLabel, yLabel string, m mat.Matrix) *Plot {
	p := Linear(title, xLabel, yLabel)
	h := &heat{bar: axis{Axis: &Linear("", "", "").base.Y}}
	p.heat, p.y.Scale = h, plot.InvertedScale{Normalizer: plot.LinearScale{}}
	if m != nil {
		h.rows, h.cols = m.Dims()
	}
	if h.rows == 0 || h.cols == 0 {
		p.fail("the matrix is empty")
	}
	h.x1, h.y1 = float64(h.cols-1), float64(h.rows-1)
	for i := range h.rows {
		for j := range h.cols {
			h.values = append(h.values, m.At(i, j))
		}
	}
	h.fit(&p.x, &p.y)
	return p
}

// LogHeat is like [Heat] with a logarithmic colour scale. Entries that are not
// positive stay white.
func LogHeat(title, xLabel, yLabel string, m mat.Matrix) *Plot {
	p := Heat(title, xLabel, yLabel, m)
	p.heat.bar.setLog()
	return p
}

// SignedHeat is like [Heat] with a diverging scale: blue below zero, red above.
func SignedHeat(title, xLabel, yLabel string, m mat.Matrix) *Plot {
	p := Heat(title, xLabel, yLabel, m)
	p.heat.signed = true
	return p
}

// Extent centres a heat map's first and last columns on x0 and x1, and its first
// and last rows on y0 and y1, with the y axis pointing up.
func (p *Plot) Extent(x0, x1, y0, y1 float64) *Plot {
	h := p.heat
	ordered := func(a, b float64, n int) bool { return p.x.shows(a) && p.x.shows(b) && (a < b || a == b && n == 1) }
	if h == nil || !ordered(x0, x1, h.cols) || !ordered(y0, y1, h.rows) {
		p.fail("Extent needs a heat map, x0 < x1 and y0 < y1")
		return p
	}
	h.x0, h.x1, h.y0, h.y1, p.y.Scale = x0, x1, y0, y1, plot.LinearScale{}
	h.fit(&p.x, &p.y)
	return p
}

// ColorRange fixes the ends of a heat map's colour scale. Entries beyond them
// take the colour of the nearer end.
func (p *Plot) ColorRange(lo, hi float64) *Plot {
	if p.heat == nil {
		p.fail("ColorRange needs a heat map")
		return p
	}
	return p.fixRange(&p.heat.bar, lo, hi)
}

// fit makes the axes span the cells exactly.
func (h *heat) fit(x, y *axis) {
	span := func(a *axis, first, last float64, n int) {
		step := 1.0
		if n > 1 {
			step = (last - first) / float64(n-1)
		}
		a.Min, a.Max = first-step/2, last+step/2
		a.fixed = interval{a.Min, a.Max, true}
		a.data = axisData{interval: a.fixed, fractions: step != math.Round(step) || first != math.Round(first)}
		if t, ok := a.Tick.Marker.(ticker); ok {
			t.centre = n == 1
			a.Tick.Marker = t
		}
	}
	span(x, h.x0, h.x1, h.cols)
	span(y, h.y0, h.y1, h.rows)
}

// colorAxis returns the axis of the colours, fitted to the values.
func (h *heat) colorAxis() *axis {
	a := h.bar.copyOnto(new(*h.bar.Axis))
	for _, v := range h.values {
		a.include(v)
		if h.signed {
			a.include(-v)
		}
	}
	a.data.fractions, a.data.notPowersOfTwo = true, true
	a.refit(interval{}, 0)
	a.finishRange()
	return a
}

// cells is a plotter.GridXYZ of unit squares.
type cells struct {
	cols, rows int
	z          func(col, row int) float64
}

func (g cells) Dims() (cols, rows int) { return g.cols, g.rows }
func (g cells) Z(col, row int) float64 { return g.z(col, row) }
func (cells) X(col int) float64        { return float64(col) }
func (cells) Y(row int) float64        { return float64(row) }

// fill covers c with cells, whose values are in the scaled coordinates of a.
func (h *heat) fill(c draw.Canvas, a *axis, g cells) {
	m := &plotter.HeatMap{GridXYZ: g, Palette: sequential, Min: a.scale(a.Min), Max: a.scale(a.Max), NaN: white, Rasterized: true}
	if h.signed { // white would pass for zero
		m.Palette, m.NaN, m.Min, m.Max = diverging, gray, min(a.Min, -a.Max), max(-a.Min, a.Max)
	}
	colors := m.Palette.Colors()
	m.Underflow, m.Overflow = colors[0], colors[len(colors)-1]
	tight := plot.New()
	tight.Add(m)
	m.Plot(c, tight)
}

// Plot implements plot.Plotter.
func (h *heat) Plot(c draw.Canvas, g *plot.Plot) {
	a, downward := h.colorAxis(), g.Y.Norm(g.Y.Min) > 0.5
	h.fill(c, a, cells{h.cols, h.rows, func(col, row int) float64 {
		if downward {
			row = h.rows - 1 - row
		}
		if v := h.values[row*h.cols+col]; a.shows(v) {
			return a.scale(v)
		}
		return math.NaN()
	}})
}

// drawBar draws the colour bar on the right of the frame, with the ticks of a.
func (h *heat) drawBar(frame draw.Canvas, a *axis) {
	const levels = 128
	c := draw.Crop(frame, frame.Size().X+2*gap, 2*gap+barWidth, 0, 0)
	lo, hi := a.scale(a.Min), a.scale(a.Max)
	h.fill(c, a, cells{1, levels, func(_, row int) float64 { return lo + (hi-lo)*((float64(row)+0.5)/levels) }})
	outline(c, frameLine, frameLine)
	for _, t := range a.ticks() {
		end := vg.Point{X: c.Max.X + tickLength, Y: c.Y(a.Norm(t.Value))}
		if t.IsMinor() {
			end.X -= tickLength / 2
		}
		c.StrokeLine2(frameLine, c.Max.X, end.Y, end.X, end.Y)
		c.FillText(a.Tick.Label, end.Add(vg.Point{X: gap / 2}), t.Label)
	}
}
