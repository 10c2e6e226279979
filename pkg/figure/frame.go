package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A frame is the rectangle between a plot's axes. It clips what is drawn in it
// and remembers where the ink went, so that labels can avoid it. With a nil
// canvas it only remembers.
type frame struct {
	draw.Canvas
	x, y *axis
	ink  map[[2]int]bool // cells of side inkCell
}

const inkCell vg.Length = 2

func newFrame(c vg.Canvas, r vg.Rectangle, x, y *axis) *frame {
	return &frame{Canvas: draw.Canvas{Canvas: c, Rectangle: r}, x: x, y: y, ink: map[[2]int]bool{}}
}

func (f *frame) atX(t float64) vg.Length { return f.Min.X + f.x.fraction(t)*f.Size().X }
func (f *frame) atY(t float64) vg.Length { return f.Min.Y + f.y.fraction(t)*f.Size().Y }

// at returns the position of a data point. A y that is too low for a logarithmic
// axis lands on the bottom edge, where bars and bands end.
func (f *frame) at(x, y float64) vg.Point {
	p := vg.Point{X: f.atX(f.x.scale(x)), Y: f.Min.Y}
	if f.y.shows(y) {
		p.Y = f.atY(f.y.scale(y))
	}
	return p
}

func cell(p vg.Point) [2]int { return [2]int{int(p.X / inkCell), int(p.Y / inkCell)} }

// trace calls visit with each cell along a line.
func trace(points []vg.Point, visit func([2]int)) {
	for i := 1; i < len(points); i++ {
		d := points[i].Sub(points[i-1])
		steps := vg.Length(math.Ceil(math.Hypot(float64(d.X), float64(d.Y)))) + 1
		for k := vg.Length(0); k <= steps; k++ {
			visit(cell(points[i-1].Add(d.Scale(k / steps))))
		}
	}
}

func (f *frame) line(style draw.LineStyle, points ...vg.Point) {
	for _, part := range f.ClipLinesXY(points) {
		trace(part, func(c [2]int) { f.ink[c] = true })
		if f.Canvas.Canvas != nil {
			f.StrokeLines(style, part)
		}
	}
}

// area fills a polygon that every vertical line cuts in one piece.
func (f *frame) area(c color.Color, outline []vg.Point) {
	outline = f.ClipPolygonXY(outline)
	if len(outline) < 3 {
		return
	}
	columns := map[int]*extent{}
	trace(append(outline, outline[0]), func(c [2]int) {
		if columns[c[0]] == nil {
			columns[c[0]] = &extent{}
		}
		columns[c[0]].add(float64(c[1]))
	})
	for i, e := range columns {
		for j := int(e.lo); j <= int(e.hi); j++ {
			f.ink[[2]int{i, j}] = true
		}
	}
	if f.Canvas.Canvas != nil {
		f.FillPolygon(c, outline)
	}
}

// mark draws the series' mark whole, if its centre is in the frame.
func (f *frame) mark(s *Series, at vg.Point) {
	if !near(f.Rectangle, 0.01, at) {
		return
	}
	radius := vg.Length(min(2.4, max(1.1, 15/math.Sqrt(float64(len(s.y))))))
	if s.open {
		radius *= 1.45
	}
	f.cover(vg.Rectangle{Min: at, Max: at}, radius)
	if f.Canvas.Canvas == nil {
		return
	}
	outline := s.shape(at, radius)
	if s.open {
		f.StrokeLines(draw.LineStyle{Color: s.color(), Width: 0.8}, append(outline, outline[:2]...))
	} else {
		f.FillPolygon(s.color(), outline)
	}
}

// near reports whether p is within a margin of r.
func near(r vg.Rectangle, margin vg.Length, p vg.Point) bool {
	return p.X >= r.Min.X-margin && p.X <= r.Max.X+margin && p.Y >= r.Min.Y-margin && p.Y <= r.Max.Y+margin
}

// cells calls visit with each cell within a margin of r.
func cells(r vg.Rectangle, margin vg.Length, visit func([2]int)) {
	m := vg.Point{X: margin, Y: margin}
	lo, hi := cell(r.Min.Sub(m)), cell(r.Max.Add(m))
	for i := lo[0]; i <= hi[0]; i++ {
		for j := lo[1]; j <= hi[1]; j++ {
			visit([2]int{i, j})
		}
	}
}

func (f *frame) cover(r vg.Rectangle, margin vg.Length) {
	cells(r, margin, func(c [2]int) { f.ink[c] = true })
}

// covered counts the inked cells within a margin of r.
func (f *frame) covered(r vg.Rectangle, margin vg.Length) (n int) {
	cells(r, margin, func(c [2]int) {
		if f.ink[c] {
			n++
		}
	})
	return n
}

// paint draws all the series: bands at the back, then pale series, then the
// rest, and last the labels, which dodge everything else.
func (f *frame) paint(all []*Series) {
	for _, s := range all {
		f.band(s)
	}
	for _, pale := range []bool{true, false} {
		for _, s := range all {
			if s.pale == pale {
				f.series(s)
			}
		}
	}
	for _, s := range all {
		if s.label != "" && !s.listed() && s.shows(0) && s.shows(len(s.y)-1) {
			f.caption(s)
		}
	}
}

func (s *Series) stroke() draw.LineStyle {
	style := draw.LineStyle{Color: s.color(), Width: lineWidth, Dashes: s.dashes}
	if s.kind != line {
		style.Width = guideWidth
	}
	if s.pale && s.kind == line && s.dashes == nil {
		style.Width = 2
	}
	return style
}

// stretches calls visit with each longest range [i, j) of n points that are all ok.
func stretches(n int, ok func(int) bool, visit func(i, j int)) {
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

func (s *Series) shaded() bool {
	return s.hi != nil && (s.kind == line || s.kind == region || s.joined)
}

func (f *frame) band(s *Series) {
	if !s.shaded() {
		return
	}
	stretches(len(s.y), s.banded, func(i, j int) {
		var lower, upper []vg.Point
		for ; i < j; i++ {
			lower, upper = append(lower, f.at(s.x[i], s.lo[i])), append(upper, f.at(s.x[i], s.hi[i]))
		}
		slices.Reverse(upper)
		f.area(s.wash(), append(lower, upper...))
	})
}

func (f *frame) series(s *Series) {
	thin := draw.LineStyle{Color: s.color(), Width: 0.7}
	stretches(len(s.y), s.shows, func(from, to int) {
		var points []vg.Point
		for i := from; i < to; i++ {
			p := f.at(s.x[i], s.y[i])
			switch s.kind {
			case hline:
				f.line(s.stroke(), vg.Point{X: f.Min.X, Y: p.Y}, vg.Point{X: f.Max.X, Y: p.Y})
			case vline:
				f.line(s.stroke(), p, vg.Point{X: p.X, Y: f.Max.Y})
			case stems:
				f.line(thin, f.at(s.x[i], 0), p)
			case bars:
				left, right := s.bar(i)
				r := vg.Rectangle{Min: vg.Point{X: f.atX(left), Y: f.at(s.x[i], 0).Y}, Max: vg.Point{X: f.atX(right), Y: p.Y}}
				f.area(s.color(), corners(r))
				p.X, thin.Color = (r.Min.X+r.Max.X)/2, black
			}
			if s.banded(i) && !s.shaded() {
				f.line(thin, vg.Point{X: p.X, Y: f.at(s.x[i], s.lo[i]).Y}, vg.Point{X: p.X, Y: f.at(s.x[i], s.hi[i]).Y})
			}
			points = append(points, p)
		}
		if s.kind == line || s.kind == slopeGuide || s.joined {
			f.line(s.stroke(), points...)
		}
		if s.kind == marks || s.kind == stems || s.kind == line && len(points) == 1 {
			for _, p := range points {
				f.mark(s, p)
			}
		}
	})
}

// bar returns the scaled edges of bar i, in its place among the plot's bars.
func (s *Series) bar(i int) (left, right float64) {
	a := s.plot.x
	var count, place float64
	spacing := math.Inf(1)
	for _, other := range s.plot.series {
		if other.kind != bars {
			continue
		}
		if other == s {
			place = count
		}
		count++
		for j := 1; j < len(other.x); j++ {
			if d := math.Abs(a.scale(other.x[j]) - a.scale(other.x[j-1])); d > 0 && d < spacing {
				spacing = d
			}
		}
	}
	if math.IsInf(spacing, 1) {
		spacing = 1
	}
	width := 0.8 * spacing / count
	left = a.scale(s.x[i]) + width*(place-count/2)
	return left, left + width
}

func corners(r vg.Rectangle) []vg.Point {
	return []vg.Point{r.Min, {X: r.Max.X, Y: r.Min.Y}, r.Max, {X: r.Min.X, Y: r.Max.Y}}
}

// caption writes the label of a guide or annotation in the clearest place beside it.
func (f *frame) caption(s *Series) {
	const size = tickSize + 1
	parts := f.ClipLinesXY([]vg.Point{f.at(s.x[0], s.y[0]), f.at(s.x[len(s.x)-1], s.y[len(s.y)-1])})
	if len(parts) == 0 {
		return
	}
	a, b := parts[0][0], parts[0][len(parts[0])-1]
	box := vg.Point{X: textWidth(s.label, size), Y: 1.1 * size}
	right, left, above, below := vg.Length(3), -box.X-3, vg.Length(3), -box.Y-3
	var best vg.Rectangle
	least := math.MaxInt
	for _, offset := range []vg.Point{
		{X: right, Y: above}, {X: left, Y: above}, {X: -box.X / 2, Y: above + 1},
		{X: left, Y: below}, {X: right, Y: below}, {X: -box.X / 2, Y: below - 1},
	} {
		for _, along := range []vg.Length{0.5, 0.35, 0.65, 0.2, 0.8, 0, 1} {
			corner := a.Add(b.Sub(a).Scale(along)).Add(offset)
			r := vg.Rectangle{Min: corner, Max: corner.Add(box)}
			cost := f.covered(r, 0)
			if !near(f.Rectangle, -2, r.Min) || !near(f.Rectangle, -2, r.Max) {
				cost += 1000
			}
			if cost < least {
				best, least = r, cost
			}
		}
	}
	f.cover(best, 1)
	if f.Canvas.Canvas != nil {
		pen{size: size, color: s.color()}.write(f, vg.Point{X: best.Min.X, Y: best.Min.Y + 0.45*box.Y}, s.label)
	}
}
