package figure

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg"
)

// heat is a matrix drawn as coloured cells.
type heat struct {
	rows, cols     int
	values         []float64 // row by row
	bar            axisSpec
	signed         bool
	x0, x1, y0, y1 float64 // centres of the first and last columns and rows
	upward         bool
}

// Heat returns a plot of m as coloured cells, with a colour bar. Columns run
// along x and rows down the y axis, both numbered from 0, as the matrix is
// printed; [Plot.Extent] changes that. Series may be drawn over it.
func Heat(title, xLabel, yLabel string, m mat.Matrix) *Plot {
	p := Linear(title, xLabel, yLabel)
	h := &heat{}
	p.heat = h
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
	return p
}

// LogHeat is like [Heat] with a logarithmic colour scale. Entries that are not
// positive stay white.
func LogHeat(title, xLabel, yLabel string, m mat.Matrix) *Plot {
	p := Heat(title, xLabel, yLabel, m)
	p.heat.bar.log = true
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
	h.x0, h.x1, h.y0, h.y1, h.upward = x0, x1, y0, y1, true
	return p
}

// ColorRange fixes the ends of a heat map's colour scale. Entries beyond them
// take the colour of the nearer end.
func (p *Plot) ColorRange(lo, hi float64) *Plot {
	if p.heat == nil {
		p.fail("ColorRange needs a heat map")
		return p
	}
	return p.fix(&p.heat.bar, lo, hi)
}

// fit makes the axes span the cells exactly.
func (h *heat) fit(x, y *axis) {
	span := func(a *axis, first, last float64, n int) {
		step := 1.0
		if n > 1 {
			step = (last - first) / float64(n-1)
		}
		a.extent = extent{first - step/2, last + step/2, true}
		a.fractions = step != math.Round(step) || first != math.Round(first)
		if n == 1 && a.chosen == nil {
			a.chosen = []tick{{first, formatAll([]float64{first})[0]}}
		}
	}
	span(x, h.x0, h.x1, h.cols)
	span(y, h.y0, h.y1, h.rows)
	y.reversed = !h.upward
}

// scale returns the axis of the colour bar.
func (h *heat) scale() *axis {
	a := &axis{axisSpec: h.bar, fractions: true, irregular: true}
	for _, v := range h.values {
		a.include(v)
		if h.signed {
			a.include(-v)
		}
	}
	a.settle(0)
	return a
}

func (h *heat) color(a *axis, t float64) color.NRGBA {
	if h.signed {
		return shade(diverging, 0.5+0.5*t/max(-a.lo, a.hi))
	}
	return shade(sequential, float64(a.fraction(t)))
}

const barWidth vg.Length = 8

func barTicks(a *axis, height vg.Length) []tick { return a.ticks(min(int(height/26), 8)) }

// barRoom returns the width of the colour bar with its labels.
func (h *heat) barRoom(height vg.Length) vg.Length {
	return gap + barWidth + tickLength + widest(barTicks(h.scale(), height))
}

func (h *heat) draw(f *frame) {
	a := h.scale()
	colors := make([]color.NRGBA, len(h.values))
	for i, v := range h.values {
		switch {
		case a.shows(v):
			colors[i] = h.color(a, a.scale(v))
		case h.signed: // white would pass for zero
			colors[i] = gray
		default:
			colors[i] = white
		}
	}
	f.cellsImage(f.Rectangle, h.rows, h.cols, func(i, j int) color.NRGBA {
		if h.upward {
			i = h.rows - 1 - i
		}
		return colors[i*h.cols+j]
	})

	const levels = 128
	bar := newFrame(f.Canvas.Canvas, f.Rectangle, nil, a)
	bar.Min.X = f.Max.X + 2*gap
	bar.Max.X = bar.Min.X + barWidth
	f.cellsImage(bar.Rectangle, levels, 1, func(i, _ int) color.NRGBA {
		return h.color(a, a.hi-(a.hi-a.lo)*((float64(i)+0.5)/levels))
	})
	f.outline(bar.Rectangle)
	for _, t := range barTicks(a, f.Size().Y) {
		y := bar.atY(t.at)
		f.rule(frameLine, bar.Max.X, y, bar.Max.X+t.length(), y)
		pen{size: tickSize, color: black}.write(f, vg.Point{X: bar.Max.X + tickLength + gap/2, Y: y}, t.label)
	}
}

// cellsImage fills r with a grid of colours, row 0 on top. The image is aligned
// with the PNG's pixels and has at least as many, so no canvas blurs the cells.
func (f *frame) cellsImage(r vg.Rectangle, rows, cols int, at func(i, j int) color.NRGBA) {
	half := vg.Length(0.5 / pixelsPerPoint)
	r.Min = vg.Point{X: snap(r.Min.X) - half, Y: snap(r.Min.Y) - half}
	r.Max = vg.Point{X: snap(r.Max.X) - half, Y: snap(r.Max.Y) - half}
	w, h := max(cols, int(r.Size().X*pixelsPerPoint)), max(rows, int(r.Size().Y*pixelsPerPoint))
	img := image.NewNRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		for x := range w {
			img.SetNRGBA(x, y, at(y*rows/h, x*cols/w))
		}
	}
	f.DrawImage(r, img)
}
