package figure

import (
	"image"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// An inkMap is a low-resolution rendering of a plot's frame. Legends and labels use it
// to find empty space, which works for any plotter.
type inkMap struct {
	draw.Canvas
	image *image.RGBA
}

const inkCell = 2 // the side of a pixel, in points

// newInkMap draws g on area, and keeps what falls in the frame.
func newInkMap(g plot.Plot, area, frame vg.Rectangle) *inkMap {
	c := vgimg.NewWith(vgimg.UseWH(frame.Size().X, frame.Size().Y), vgimg.UseDPI(72/inkCell))
	c.Translate(frame.Min.Scale(-1))
	g.BackgroundColor = nil
	g.Draw(draw.Canvas{Canvas: c, Rectangle: area})
	return &inkMap{draw.Canvas{Canvas: c, Rectangle: frame}, c.Image().(*image.RGBA)}
}

// count returns how many pixels in r are darker than the grid lines.
func (m *inkMap) count(r vg.Rectangle) (n int) {
	lo, hi := r.Min.Sub(m.Min).Scale(1.0/inkCell), r.Max.Sub(m.Min).Scale(1.0/inkCell)
	for y := int(lo.Y); y <= int(hi.Y); y++ {
		for x := int(lo.X); x <= int(hi.X); x++ {
			if c := m.image.RGBAAt(x, m.image.Rect.Dy()-1-y); c.A > 0 && min(c.R, c.G, c.B) < 243 {
				n++
			}
		}
	}
	return n
}

// label returns a plotter that writes the label of a guide or annotation in the
// clearest place beside it, and marks that place as taken.
func (m *inkMap) label(s *Series, g *plot.Plot, style text.Style) *plotter.Labels {
	x, y := g.Transforms(&m.Canvas)
	first, last := point(g, s.x[0], s.y[0]), point(g, s.x[len(s.x)-1], s.y[len(s.y)-1])
	parts := m.ClipLinesXY([]vg.Point{{X: x(first.X), Y: y(first.Y)}, {X: x(last.X), Y: y(last.Y)}})
	if len(parts) == 0 {
		return &plotter.Labels{}
	}
	a, b := parts[0][0], parts[0][len(parts[0])-1]
	box := vg.Point{X: style.Width(s.label), Y: style.Height(s.label) - style.Font.Size/4}
	right, left, above, below := vg.Length(3), -box.X-3, vg.Length(3), -box.Y-3
	var best vg.Rectangle
	least := -1
	for _, offset := range []vg.Point{
		{X: right, Y: above}, {X: left, Y: above}, {X: -box.X / 2, Y: above + 1},
		{X: left, Y: below}, {X: right, Y: below}, {X: -box.X / 2, Y: below - 1},
	} {
		for _, along := range []vg.Length{0.5, 0.35, 0.65, 0.2, 0.8, 0, 1} {
			r := vg.Rectangle{Max: box}.Add(a.Add(b.Sub(a).Scale(along)).Add(offset))
			cost := m.count(r)
			if outer := grow(r, 2); !m.Contains(outer.Min) || !m.Contains(outer.Max) {
				cost += 1000
			}
			if least < 0 || cost < least {
				best, least = r, cost
			}
		}
	}
	m.SetColor(black)
	m.Fill(grow(best, 1).Path())
	style.Color, style.XAlign, style.YAlign = s.color(), text.XLeft, text.YCenter
	corner := plotter.XY{X: g.X.Min, Y: g.Y.Min}
	offset := vg.Point{X: best.Min.X - x(corner.X), Y: best.Min.Y + 0.45*box.Y - y(corner.Y)}
	return &plotter.Labels{XYs: plotter.XYs{corner}, Labels: []string{s.label}, TextStyle: []text.Style{style}, Offset: offset}
}

// grow moves each side of r outwards by a margin.
func grow(r vg.Rectangle, margin vg.Length) vg.Rectangle {
	return draw.Crop(draw.Canvas{Rectangle: r}, -margin, margin, -margin, margin).Rectangle
}
