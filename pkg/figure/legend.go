package figure

import (
	"slices"

	"gonum.org/v1/plot/vg"
)

const (
	swatchWidth vg.Length = 17
	legendRow   vg.Length = 11
	legendInset vg.Length = 4
)

// A legend lists the labelled series, column by column. Series that share a
// label share an entry.
type legend struct {
	entries [][]*Series
	rows    int
	corner  vg.Point // top left
}

func newLegend(all []*Series) legend {
	var l legend
	for _, s := range all {
		if !s.listed() {
			continue
		}
		if i := slices.IndexFunc(l.entries, func(e []*Series) bool { return e[0].label == s.label }); i >= 0 {
			l.entries[i] = append(l.entries[i], s)
		} else {
			l.entries = append(l.entries, []*Series{s})
		}
	}
	l.rows = max(len(l.entries), 1)
	return l
}

func columnWidth(column [][]*Series) vg.Length {
	var w vg.Length
	for _, entry := range column {
		w = max(w, textWidth(entry[0].label, tickSize))
	}
	return swatchWidth + w + 3*gap
}

func (l legend) box() vg.Rectangle {
	var w vg.Length
	for column := range slices.Chunk(l.entries, l.rows) {
		w += columnWidth(column)
	}
	h := vg.Length(l.rows)*legendRow + gap
	return vg.Rectangle{Min: l.corner.Sub(vg.Point{Y: h}), Max: l.corner.Add(vg.Point{X: w})}
}

// fit looks for a place in the frame that holds no ink, in up to three columns.
func (l *legend) fit(f *frame) bool {
	for columns := 1; columns <= 3; columns++ {
		l.rows = (len(l.entries) + columns - 1) / columns
		size := l.box().Size()
		room := f.Size().Sub(size).Sub(vg.Point{X: 2 * legendInset, Y: 2 * legendInset})
		if room.X < 0 || room.Y < 0 {
			continue
		}
		for _, at := range []vg.Point{ // from the top left, in fractions of the room
			{X: 1}, {Y: 1}, {}, {X: 1, Y: 1}, {X: 0.5}, {X: 0.5, Y: 1},
			{X: 1, Y: 0.5}, {Y: 0.5}, {X: 1, Y: 0.25}, {X: 1, Y: 0.75}, {Y: 0.75}, {Y: 0.25},
		} {
			l.corner = vg.Point{X: f.Min.X + legendInset + at.X*room.X, Y: f.Max.Y - legendInset - at.Y*room.Y}
			if f.covered(l.box(), 1) == 0 {
				return true
			}
		}
	}
	return false
}

func (l legend) draw(c vg.Canvas) {
	if len(l.entries) == 0 {
		return
	}
	f := newFrame(c, l.box(), nil, nil)
	f.FillPolygon(white, corners(f.Rectangle))
	x := l.corner.X + gap
	for column := range slices.Chunk(l.entries, l.rows) {
		for i, entry := range column {
			y := l.corner.Y - gap/2 - (vg.Length(i)+0.5)*legendRow
			for _, s := range entry {
				f.swatch(s, vg.Point{X: x, Y: y})
			}
			pen{size: tickSize, color: black}.write(c, vg.Point{X: x + swatchWidth + gap, Y: y}, entry[0].label)
		}
		x += columnWidth(column)
	}
}

// swatch draws a sample of the series, starting at left.
func (f *frame) swatch(s *Series, left vg.Point) {
	right, half := left.Add(vg.Point{X: swatchWidth}), vg.Point{Y: 3.5}
	patch := corners(vg.Rectangle{Min: left.Sub(half), Max: right.Add(half)})
	switch s.kind {
	case bars:
		f.area(s.color(), patch)
	case region:
		f.area(s.wash(), patch)
	case marks, stems:
		if s.joined {
			f.line(s.stroke(), left, right)
		}
		f.mark(s, left.Add(right).Scale(0.5))
	default:
		f.line(s.stroke(), left, right)
	}
}
