package figure

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A layout is a plot fitted to a rectangle of the page.
type layout struct {
	plot           *Plot
	page, frame    vg.Rectangle
	x, y           axis
	xTicks, yTicks []tick
	title, note    []string
	legend         legend
}

// newLayout fits the axes to the data and breaks the text into lines.
func newLayout(p *Plot, page vg.Rectangle) *layout {
	l := &layout{plot: p, page: page, x: axis{axisSpec: p.x}, y: axis{axisSpec: p.y}}
	width := page.Size().X - 4*gap
	l.title, l.note = wrap(p.title, titleSize, width), wrap(p.omitted(), noteSize, width)
	if p.heat != nil {
		p.heat.fit(&l.x, &l.y)
		return l
	}
	grounded := false
	for _, s := range p.series {
		for i := range s.y {
			if s.banded(i) {
				l.x.include(s.x[i])
				l.y.include(s.lo[i])
				l.y.include(s.hi[i])
			}
			if !s.shows(i) {
				continue
			}
			irregular := l.x.irregular
			l.x.include(s.x[i])
			l.y.include(s.y[i])
			switch s.kind {
			case slopeGuide, annotation:
				l.x.irregular = irregular // guides have no say in the ticks
			case line:
				if i > 0 && i < len(s.y)-1 {
					l.x.irregular = irregular // nor do a line's inner points
				}
			case bars:
				left, right := s.bar(i)
				l.x.add(left)
				l.x.add(right)
				fallthrough
			case stems:
				l.y.include(0)
				grounded = !p.y.log
			}
		}
	}
	grounded = grounded && l.y.lo == 0 && !p.y.fixed
	l.x.settle(0.04)
	l.y.settle(0.06)
	if grounded {
		l.y.lo = 0
	}
	return l
}

// omitted says what the axes cannot show.
func (p *Plot) omitted() string {
	var nonPositive, nonFinite, bands int
	count := func(values ...float64) {
		for _, v := range values {
			if !(axisSpec{}).shows(v) {
				nonFinite++
				return
			}
		}
		nonPositive++
	}
	for _, s := range p.series {
		for i := range s.y {
			switch {
			case s.banded(i) && !p.y.shows(s.lo[i]) && (s.shows(i) || s.kind == region):
				bands++
			case s.shows(i):
			case s.kind == hline:
				count(s.y[i])
			case s.kind == vline:
				count(s.x[i])
			default:
				count(s.x[i], s.y[i])
			}
		}
	}
	if p.heat != nil {
		for _, v := range p.heat.values {
			if !p.heat.bar.shows(v) {
				count(v)
			}
		}
	}
	var parts []string
	for _, part := range []struct {
		n      int
		format string
	}{{nonPositive, "%d value%s ≤ 0"}, {nonFinite, "%d non-finite value%s"}, {bands, "the band's lower end at %d point%s"}} {
		if part.n > 0 {
			parts = append(parts, fmt.Sprintf(part.format, part.n, "s"[:min(part.n-1, 1)]))
		}
	}
	if parts == nil {
		return ""
	}
	return "Not shown: " + strings.Join(parts, "; ") + "."
}

func labelRoom(label string) vg.Length {
	if label == "" {
		return 0
	}
	return leading*labelSize + gap/2
}

// margins returns the room needed above and below the frame.
func (l *layout) margins() (top, bottom vg.Length) {
	top = 2*gap + textHeight(l.title, titleSize)
	bottom = 2*gap + tickLength + leading*tickSize + labelRoom(l.x.label) + textHeight(l.note, noteSize)
	return top, bottom
}

// arrange places the frame and the legend. The legend goes in a free part of the
// frame, else in room made by extending the y axis, else to the right.
func (l *layout) arrange(top, bottom vg.Length) {
	l.legend = newLegend(l.plot.series)
	if len(l.legend.entries) == 0 {
		l.place(top, bottom, 0)
		return
	}
	y, most := l.y, 6 // tenths of the range by which the axis may grow
	switch {
	case y.fixed:
		most = 0
	case l.legend.box().Size().X > l.page.Size().X/3: // it would squeeze the frame
		most = 15
	}
	for extra := 0; extra <= most && l.plot.heat == nil; extra++ {
		room := float64(extra) / 10 * (y.hi - y.lo)
		ranges := []extent{{y.lo, y.hi + room, true}}
		if extra > 0 && y.log {
			ranges = append(ranges, extent{y.lo - room, y.hi, true})
		}
		for _, l.y.extent = range ranges {
			l.place(top, bottom, 0)
			trial := newFrame(nil, l.frame, &l.x, &l.y)
			trial.paint(l.plot.series)
			if l.legend.fit(trial) {
				return
			}
		}
	}
	l.y = y
	l.legend.rows = min(len(l.legend.entries), max(1, int((l.page.Size().Y-top-2*gap)/legendRow)))
	width := min(l.legend.box().Size().X, l.page.Size().X/2)
	l.place(top, bottom, width)
	l.legend.corner = vg.Point{X: l.page.Max.X - width, Y: l.frame.Max.Y}
}

// place sets the frame and its ticks, leaving the given room on the right.
func (l *layout) place(top, bottom, right vg.Length) {
	r := l.page
	r.Min.Y += bottom
	r.Max.Y = max(r.Max.Y-top, r.Min.Y+10)
	l.yTicks = l.y.ticks(min(int(r.Size().Y/26), 8))
	r.Min.X += 2*gap + labelRoom(l.y.label) + widest(l.yTicks) + tickLength
	r.Max.X -= right + 3*gap
	if h := l.plot.heat; h != nil {
		r.Max.X -= h.barRoom(r.Size().Y)
	}
	r.Max.X = max(r.Max.X, r.Min.X+10)
	if h := l.plot.heat; h != nil && h.rows == h.cols {
		spare := max(r.Size().X-r.Size().Y, 0)
		r.Min.X, r.Max.X = r.Min.X+spare/2, r.Max.X-spare/2
	}
	l.frame = r
	for n := min(int(r.Size().X/32), 10); ; n-- {
		l.xTicks = l.x.ticks(n)
		if n <= 3 || vg.Length(n+1)*(widest(l.xTicks)+2*gap) < r.Size().X {
			break
		}
	}
}

func (l *layout) draw(c vg.Canvas) {
	f := newFrame(c, l.frame, &l.x, &l.y)
	if h := l.plot.heat; h != nil {
		h.draw(f)
	} else {
		l.drawGrid(f)
	}
	l.drawAxes(f)
	f.paint(l.plot.series)
	l.legend.draw(c)

	var width vg.Length
	for _, line := range l.title {
		width = max(width, textWidth(line, titleSize))
	}
	middle := max(l.page.Min.X+gap+width/2, min(f.Center().X, l.page.Max.X-gap-width/2))
	above := vg.Point{X: middle, Y: f.Max.Y + gap + textHeight(l.title, titleSize)}
	pen{size: titleSize, color: black, align: 0.5}.writeLines(c, above, l.title)
	below := vg.Point{X: l.page.Max.X - 3*gap, Y: l.page.Min.Y + gap + textHeight(l.note, noteSize)}
	pen{size: noteSize, color: gray, align: 1}.writeLines(c, below, l.note)
}

var frameLine = draw.LineStyle{Color: gray, Width: frameWidth}

// snap moves a coordinate to the middle of a PNG pixel, which keeps thin lines sharp.
func snap(v vg.Length) vg.Length {
	return vg.Length(math.Floor(float64(v)*pixelsPerPoint)+0.5) / pixelsPerPoint
}

// rule draws a horizontal or vertical line.
func (f *frame) rule(style draw.LineStyle, x0, y0, x1, y1 vg.Length) {
	f.StrokeLine2(style, snap(x0), snap(y0), snap(x1), snap(y1))
}

func (f *frame) outline(r vg.Rectangle) {
	c := corners(r)
	for i, a := range c {
		f.rule(frameLine, a.X, a.Y, c[(i+1)%4].X, c[(i+1)%4].Y)
	}
}

func (l *layout) drawGrid(f *frame) {
	style := draw.LineStyle{Color: faint, Width: frameWidth}
	for _, t := range l.xTicks {
		if t.label != "" {
			f.rule(style, f.atX(t.at), f.Min.Y, f.atX(t.at), f.Max.Y)
		}
	}
	for _, t := range l.yTicks {
		if t.label != "" {
			f.rule(style, f.Min.X, f.atY(t.at), f.Max.X, f.atY(t.at))
		}
	}
}

func (t tick) length() vg.Length {
	if t.label == "" {
		return tickLength / 2
	}
	return tickLength
}

func (l *layout) drawAxes(f *frame) {
	f.outline(f.Rectangle)
	y := f.Min.Y - tickLength - gap/2 - leading*tickSize/2
	for _, t := range l.xTicks {
		x := f.atX(t.at)
		f.rule(frameLine, x, f.Min.Y, x, f.Min.Y-t.length())
		pen{size: tickSize, color: black, align: 0.5}.write(f, vg.Point{X: x, Y: y}, t.label)
	}
	y -= leading*(tickSize+labelSize)/2 + gap/4
	pen{size: labelSize, color: black, align: 0.5}.write(f, vg.Point{X: f.Center().X, Y: y}, l.x.label)

	x := f.Min.X - tickLength - gap/2
	for _, t := range l.yTicks {
		y := f.atY(t.at)
		f.rule(frameLine, f.Min.X, y, f.Min.X-t.length(), y)
		pen{size: tickSize, color: black, align: 1}.write(f, vg.Point{X: x, Y: y}, t.label)
	}
	x -= widest(l.yTicks) + gap + leading*labelSize/2
	pen{size: labelSize, color: black, align: 0.5, upwards: true}.write(f, vg.Point{X: x, Y: f.Center().Y}, l.y.label)
}
