package figure

import (
	"cmp"
	"fmt"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A panel is a Plot fitted to its place on a page. It works on a copy of the
// gonum plot, so that writing a figure changes nothing.
type panel struct {
	source    *Plot
	plot      plot.Plot
	x, y, bar *axis      // bar is nil without a heat map
	yRanges   []interval // still to be tried, in search of room for the legend
	note      string
	legend    legend
	labels    []*plotter.Labels

	row, col int
	tile     vg.Rectangle // the panel's equal share of the page
	outer    vg.Rectangle // the tile, aligned with the other panels
	area     vg.Rectangle // what a colour bar or legend leaves of outer
	frame    vg.Rectangle // between the axes
}

// catchPanic calls f, and turns a panic into an error that names the plot.
func (p *panel) catchPanic(f func()) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("figure: plot %q cannot be drawn: %v", p.source.base.Title.Text, r)
		}
	}()
	f()
	return nil
}

func newPanel(source *Plot, tile vg.Rectangle) (*panel, error) {
	p := &panel{source: source, plot: *source.Gonum(), tile: tile, outer: tile}
	p.x, p.y = source.x.copyOnto(&p.plot.X), source.y.copyOnto(&p.plot.Y)
	p.fitAxes()
	if err := cmp.Or(p.x.check("x"), p.y.check("y")); err != nil {
		return nil, fmt.Errorf("figure: plot %q: %w", p.plot.Title.Text, err)
	}
	return p, p.catchPanic(func() {
		g, width := &p.plot, tile.Size().X-2*gap
		p.note = wrap(strings.TrimSpace(source.note+" "+source.omitted()), noteStyle, width)
		for _, a := range []*axis{p.x, p.y} {
			// Gonum makes room for a label at the mean of Min and Max, which is far from
			// the middle of a logarithmic axis.
			if style := &a.Label.TextStyle; a.Label.Position == draw.PosCenter {
				style.Handler = zeroWidthText{Handler: style.Handler}
			}
		}
		if !source.foreign {
			g.Title.Text = wrap(g.Title.Text, g.Title.TextStyle, width)
			g.X.Width, g.Y.Width = 0, 0 // the backdrop draws the frame
			// Gonum measures the space after the tick labels in one font, and draws it in another.
			g.Y.Padding += g.Y.Tick.Label.Width(" ") - g.Y.Label.TextStyle.Width(" ")
		}
		if !source.foreign || source.series != nil {
			p.legend = newLegend(g.Legend, source.series)
			g.Legend = p.legend.blank()
		}
		p.listYRanges()
		p.place(0)
	})
}

// fitAxes fits the ranges afresh, since the scales may have been changed.
func (p *panel) fitAxes() {
	source := p.source
	for _, s := range source.series {
		s.addTo(p.x, p.y)
	}
	p.x.refit(source.x.data.interval, xMargin)
	p.y.refit(source.y.data.interval, yMargin)
	if h := source.heat; h != nil {
		h.fit(p.x, p.y)
		p.bar = h.colorAxis()
		p.bar.Tick.Label = p.y.Tick.Label
		p.bar.Tick.Label.XAlign = text.XLeft
	}
	for _, a := range []*axis{p.x, p.y} {
		if !source.foreign || a.data.used || a.fixed.used {
			a.finishRange()
		}
	}
}

// listYRanges lists the ranges of the y axis to try for the legend: the fitted one, and
// then longer and longer ones. An end that the user set is not moved.
func (p *panel) listYRanges() {
	y, tenths := p.y, 6
	if p.legend.box.Size().X > p.tile.Size().X/3 { // try harder, since a legend this wide would leave little room for the frame beside it
		tenths = 15
	}
	p.yRanges = []interval{{y.Min, y.Max, true}}
	for i := 1; i <= tenths && !y.fixed.used; i++ {
		if y.Max == y.fitted.hi {
			p.yRanges = append(p.yRanges, y.extend(p.yRanges[0], 0, float64(i)/10))
		}
		if y.Min == y.fitted.lo && y.log() {
			p.yRanges = append(p.yRanges, y.extend(p.yRanges[0], float64(i)/10, 0))
		}
	}
	p.yRanges = append(p.yRanges, p.yRanges[0]) // for a legend beside the frame
}

// arrange places the frame, the labels and the legend. The legend goes in a free
// part of the frame, else in room made by extending the y axis, else to the right.
func (p *panel) arrange() {
	l := &p.legend
	if l.blocks == nil || p.source.foreign || l.pinned() {
		p.place(0)
		p.placeLabels(nil)
		l.pin(p.frame)
		return
	}
	for ; len(p.yRanges) > 1 && p.bar == nil; p.yRanges = p.yRanges[1:] {
		p.y.Min, p.y.Max = p.yRanges[0].lo, p.yRanges[0].hi
		p.place(0)
		m := newInkMap(p.plot, p.area, p.frame)
		p.placeLabels(m)
		if l.fit(m) {
			return
		}
	}
	p.y.Min, p.y.Max = p.yRanges[0].lo, p.yRanges[0].hi
	l.setRows(int((p.frame.Max.Y - p.outer.Min.Y - gap) / (l.base.TextStyle.Height("0") + l.base.Padding)))
	width := min(l.box.Size().X, p.outer.Size().X/2)
	p.place(width)
	p.placeLabels(nil)
	l.moveTo(vg.Rectangle{Min: vg.Point{X: p.outer.Max.X - width}, Max: p.frame.Max}, vg.Point{})
}

// place sets the frame and its ticks, leaving the given room on the right.
func (p *panel) place(right vg.Length) {
	p.area = p.outer
	crop := func(left, right vg.Length) vg.Point {
		p.area.Min.X, p.area.Max.X = p.area.Min.X+left, p.area.Max.X-right
		p.frame = p.plot.DataCanvas(draw.Canvas{Rectangle: p.area}).Rectangle
		return p.frame.Size()
	}
	rows := min(int(crop(0, right).Y/26), 8)
	p.y.setTicks(rows)
	if h := p.source.heat; h != nil {
		p.bar.setTicks(rows)
		if size := crop(0, barWidth+2*tickLength+widest(p.bar.ticks(), p.bar.Tick.Label)); h.rows == h.cols && size.X > size.Y {
			crop((size.X-size.Y)/2, (size.X-size.Y)/2)
		}
	}
	width := crop(0, 0).X
	for n := min(int(width/32), 10); ; n-- {
		p.x.setTicks(n)
		if n <= 3 || vg.Length(n+1)*(widest(p.x.ticks(), p.x.Tick.Label)+2*gap) < width {
			break
		}
	}
	const least = 10 // text may overflow, but the frame must not turn inside out
	size := crop(0, 0)
	p.area.Max.Y += max(least-size.Y, 0)
	crop(0, -max(least-size.X, 0))
}

// placeLabels places the labels of guides and annotations. If m is nil, it renders one.
func (p *panel) placeLabels(m *inkMap) {
	style := p.plot.Legend.TextStyle
	style.Font.Size++
	p.labels = nil
	for _, s := range p.source.series {
		if s.label != "" && !s.listed() && s.shows(0) && s.shows(len(s.y)-1) {
			if m == nil {
				m = newInkMap(p.plot, p.area, p.frame)
			}
			p.labels = append(p.labels, m.label(s, &p.plot, style))
		}
	}
}

func (p *panel) draw(c vg.Canvas) {
	on := func(r vg.Rectangle) draw.Canvas { return draw.Canvas{Canvas: c, Rectangle: r} }
	g := p.plot
	if !p.source.foreign { // centre the title on the frame, within the tile
		half := g.Title.TextStyle.Width(g.Title.Text) / 2
		middle := max(p.tile.Min.X+half, min((p.frame.Min.X+p.frame.Max.X)/2, p.tile.Max.X-half))
		g.Title.TextStyle.Handler = zeroWidthText{g.Title.TextStyle.Handler, middle - (p.area.Min.X+p.area.Max.X)/2}
	}
	g.Draw(on(p.area))
	if p.bar != nil {
		p.source.heat.drawBar(on(p.frame), p.bar)
	}
	for _, l := range p.labels {
		l.Plot(on(p.frame), &g)
	}
	if p.legend.blocks != nil && g.BackgroundColor == nil {
		c.SetColor(white) // hides the grid
		c.Fill(p.legend.box.Path())
	}
	for _, b := range p.legend.blocks {
		b.Draw(on(p.legend.box))
	}
	noteStyle.Handler.Draw(c, p.note, noteStyle, vg.Point{X: p.tile.Max.X - 2*gap, Y: p.outer.Min.Y})
}
