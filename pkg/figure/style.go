package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Sizes, in points.
const (
	headingSize vg.Length = 11
	titleSize   vg.Length = 9.5
	labelSize   vg.Length = 9
	tickSize    vg.Length = 7.5
	noteSize    vg.Length = 7
	leading               = 1.35 // line spacing, in font sizes

	lineWidth  vg.Length = 1.2
	guideWidth vg.Length = 0.9
	thinWidth  vg.Length = 0.5
	barWidth   vg.Length = 8 // of a colour bar
	tickLength vg.Length = 3
	gap        vg.Length = 4
)

var (
	dashed = []vg.Length{4.5, 2.5}
	dotted = []vg.Length{1.2, 1.8}

	white, black = rgb(0xffffff), rgb(0x1a1a1a)
	gray, faint  = rgb(0x555555), rgb(0xebebeb)

	frameLine = draw.LineStyle{Color: gray, Width: thinWidth}
	gridLine  = draw.LineStyle{Color: faint, Width: thinWidth}

	headingStyle = textStyle(headingSize, black, text.XCenter, text.YTop)
	captionStyle = textStyle(tickSize, black, text.XLeft, text.YBottom)
	noteStyle    = textStyle(noteSize, gray, text.XRight, text.YTop)

	// palette is Okabe and Ito's without its yellow, then three of Paul Tol's muted colours.
	palette = []uint32{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x332288, 0x999933, 0x882255}

	// sequential samples viridis; diverging samples ColorBrewer's RdBu.
	sequential = colorMap{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}
	diverging  = colorMap{0x2166ac, 0x4393c3, 0x92c5de, 0xd1e5f0, 0xf7f7f7, 0xfddbc7, 0xf4a582, 0xd6604d, 0xb2182b}
)

// A style is an index into palette and shapes, or one of these.
const (
	grayStyle = -1 // of guides
	autoStyle = -2 // the next unused one
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

// mix returns the colour a fraction t of the way from a to b.
func mix(a, b color.NRGBA, t float64) color.NRGBA {
	at := func(u, v uint8) uint8 { return uint8(math.Round(float64(u) + t*(float64(v)-float64(u)))) }
	return color.NRGBA{R: at(a.R, b.R), G: at(a.G, b.G), B: at(a.B, b.B), A: 255}
}

// A colorMap is a palette.Palette that blends evenly spaced colours.
type colorMap []uint32

// Colors implements palette.Palette.
func (m colorMap) Colors() []color.Color {
	const steps = 32
	colors := []color.Color{rgb(m[0])}
	for i := range steps * (len(m) - 1) {
		colors = append(colors, mix(rgb(m[i/steps]), rgb(m[i/steps+1]), float64(i%steps+1)/steps))
	}
	return colors
}

func (s *Series) color() color.NRGBA {
	c := gray
	if style := s.style(); style != grayStyle {
		c = rgb(palette[style%len(palette)])
	}
	if s.pale {
		c = mix(c, white, 0.55)
	}
	return c
}

// bandColor returns the translucent colour of the series' band.
func (s *Series) bandColor() color.NRGBA {
	c := s.color()
	c.A = 48
	return c
}

func (s *Series) lineStyle() draw.LineStyle {
	style := draw.LineStyle{Color: s.color(), Width: lineWidth, Dashes: s.dashes}
	if s.kind != line {
		style.Width = guideWidth
	} else if s.pale && s.dashes == nil {
		style.Width = 2
	}
	return style
}

// glyphStyle makes the marks smaller as they grow in number.
func (s *Series) glyphStyle() draw.GlyphStyle {
	shape := shapes[max(s.style(), 0)%len(shapes)]
	radius := shape.size * min(2.4, max(1.1, 15/math.Sqrt(float64(len(s.y)))))
	if s.open {
		shape.open, radius = true, 1.45*radius
	}
	return draw.GlyphStyle{Color: s.color(), Radius: vg.Length(radius), Shape: shape}
}

// A shape is a draw.GlyphDrawer for regular polygons, of which gonum has only two.
type shape struct {
	sides      int
	turn, size float64 // in degrees; the radius that looks as large as a unit disc
	open       bool
}

var shapes = []shape{
	{sides: 20, size: 1}, {sides: 4, turn: 45, size: 1.25}, {sides: 3, turn: 90, size: 1.35}, {sides: 4, size: 1.25},
	{sides: 3, turn: 270, size: 1.35}, {sides: 5, turn: 90, size: 1.12}, {sides: 3, turn: 180, size: 1.35},
}

// DrawGlyph implements draw.GlyphDrawer.
func (s shape) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	outline := make([]vg.Point, s.sides)
	for i := range outline {
		sin, cos := math.Sincos(math.Pi * (s.turn/180 + 2*float64(i)/float64(s.sides)))
		outline[i] = at.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(style.Radius))
	}
	if s.open {
		c.StrokeLines(draw.LineStyle{Color: style.Color, Width: 0.8}, slices.Concat(outline, outline[:2]))
	} else {
		c.FillPolygon(style.Color, outline)
	}
}
