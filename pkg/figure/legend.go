package figure

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// An entry is a plot.Thumbnailer for the series that share a label.
type entry []*Series

func (e entry) Thumbnail(c *draw.Canvas) {
	c = new(draw.Crop(*c, 0, -1.5, 1.5, -1.5))
	for _, s := range e {
		marked := s.kind == marks || s.kind == stems
		switch {
		case s.kind == bars:
			(&plotter.Polygon{Color: s.color()}).Thumbnail(c)
		case s.kind == region:
			(&plotter.Polygon{Color: s.bandColor()}).Thumbnail(c)
		case !marked || s.joined:
			(&plotter.Line{LineStyle: s.lineStyle()}).Thumbnail(c)
		}
		if marked {
			(&plotter.Scatter{GlyphStyle: s.glyphStyle()}).Thumbnail(c)
		}
	}
}

// A legend is a box of gonum legends: the series in columns, and below the first
// column the entries that were added to the gonum plot.
type legend struct {
	base    plot.Legend // the style, and those entries
	entries []entry
	blocks  []plot.Legend // offset from the top left corner of the box
	box     vg.Rectangle
}

func newLegend(base plot.Legend, all []*Series) legend {
	l := legend{base: base}
	for _, s := range all {
		if !s.listed() {
			continue
		}
		if i := slices.IndexFunc(l.entries, func(e entry) bool { return e[0].label == s.label }); i >= 0 {
			l.entries[i] = append(l.entries[i], s)
		} else {
			l.entries = append(l.entries, entry{s})
		}
	}
	l.setRows(len(l.entries))
	return l
}

// blank returns a legend in the same style, with no entries.
func (l *legend) blank() plot.Legend {
	b := l.base
	return plot.Legend{TextStyle: b.TextStyle, Padding: b.Padding, YPosition: b.YPosition, ThumbnailWidth: b.ThumbnailWidth}
}

// setRows arranges the entries in columns of the given length, and sizes the box.
func (l *legend) setRows(rows int) {
	l.blocks, l.box = nil, vg.Rectangle{}
	add := func(b plot.Legend, x, y vg.Length) {
		if size := b.Rectangle(draw.Canvas{}).Size(); size.Y > 0 {
			b.Top, b.Left, b.XOffs, b.YOffs = true, true, x+gap, -y-gap/2
			l.blocks = append(l.blocks, b)
			l.box.Max = vg.Point{X: max(l.box.Max.X, x+size.X+2*gap), Y: max(l.box.Max.Y, y+size.Y+gap)}
		}
	}
	for column := range slices.Chunk(l.entries, max(rows, 1)) {
		b := l.blank()
		for _, e := range column {
			b.Add(e[0].label, e)
		}
		add(b, l.box.Max.X, 0)
	}
	add(l.base, 0, max(l.box.Max.Y-gap+l.base.Padding, 0))
}

// moveTo puts the box in r, and reports whether it fits. The position at runs from
// (0, 0) for r's top left corner to (1, 1) for its bottom right.
func (l *legend) moveTo(r vg.Rectangle, at vg.Point) bool {
	size := l.box.Size()
	room := r.Size().Sub(size)
	corner := vg.Point{X: r.Min.X + at.X*room.X, Y: r.Min.Y + (1-at.Y)*room.Y}
	l.box = vg.Rectangle{Min: corner, Max: corner.Add(size)}
	return room.X >= 0 && room.Y >= 0
}

// pinned reports whether the user has set the position of the gonum legend.
func (l *legend) pinned() bool {
	return l.base.Top || l.base.Left || l.base.XOffs != 0 || l.base.YOffs != 0
}

// pin puts the box in the corner of the frame that the gonum legend asks for.
func (l *legend) pin(frame vg.Rectangle) {
	at := vg.Point{X: 1, Y: 1}
	if l.base.Left {
		at.X = 0
	}
	if l.base.Top {
		at.Y = 0
	}
	l.moveTo(grow(frame, -gap).Add(vg.Point{X: l.base.XOffs, Y: l.base.YOffs}), at)
}

// fit moves the legend, in up to three columns, to an empty part of the frame.
// It reports whether there is one.
func (l *legend) fit(m *inkMap) bool {
	for columns := 1; columns <= 3; columns++ {
		l.setRows((len(l.entries) + columns - 1) / columns)
		for _, at := range []vg.Point{
			{X: 1}, {Y: 1}, {}, {X: 1, Y: 1}, {X: 0.5}, {X: 0.5, Y: 1},
			{X: 1, Y: 0.5}, {Y: 0.5}, {X: 1, Y: 0.25}, {X: 1, Y: 0.75}, {Y: 0.75}, {Y: 0.25},
		} {
			if l.moveTo(grow(m.Rectangle, -gap), at) && m.count(grow(l.box, 1)) == 0 {
				return true
			}
		}
	}
	return false
}
