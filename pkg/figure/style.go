package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
)

// Sizes, in points.
const (
	titleSize vg.Length = 9.5
	labelSize vg.Length = 9
	tickSize  vg.Length = 7.5
	noteSize  vg.Length = 7
	leading             = 1.35 // line spacing, in font sizes

	lineWidth  vg.Length = 1.2
	guideWidth vg.Length = 0.9
	frameWidth vg.Length = 0.5
	tickLength vg.Length = 3
	gap        vg.Length = 4
)

var (
	dashed = []vg.Length{4.5, 2.5}
	dotted = []vg.Length{1.2, 1.8}

	white, black = rgb(0xffffff), rgb(0x1a1a1a)
	gray, faint  = rgb(0x555555), rgb(0xebebeb)

	// palette is Okabe and Ito's without its yellow, then three of Paul Tol's muted colours.
	palette = []uint32{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x332288, 0x999933, 0x882255}

	// sequential samples viridis; diverging samples ColorBrewer's RdBu.
	sequential = []uint32{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}
	diverging  = []uint32{0x2166ac, 0x4393c3, 0x92c5de, 0xd1e5f0, 0xf7f7f7, 0xfddbc7, 0xf4a582, 0xd6604d, 0xb2182b}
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

// shade returns the colour at t in [0, 1] of a colour map.
func shade(colors []uint32, t float64) color.NRGBA {
	t = min(max(t, 0), 1) * float64(len(colors)-1)
	i := min(int(t), len(colors)-2)
	return mix(rgb(colors[i]), rgb(colors[i+1]), t-float64(i))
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

// wash is the translucent colour of the series' band.
func (s *Series) wash() color.NRGBA {
	c := s.color()
	c.A = 48
	return c
}

// shapes are regular polygons, scaled to look equally large. The first is a disc.
var shapes = []struct {
	sides        int
	turn, radius float64
}{{20, 0, 1}, {4, 45, 1.25}, {3, 90, 1.35}, {4, 0, 1.25}, {3, 270, 1.35}, {5, 90, 1.12}, {3, 180, 1.35}}

// shape returns the outline of the series' mark at a point.
func (s *Series) shape(at vg.Point, radius vg.Length) []vg.Point {
	shape := shapes[max(s.style(), 0)%len(shapes)]
	radius *= vg.Length(shape.radius)
	outline := make([]vg.Point, shape.sides)
	for i := range outline {
		sin, cos := math.Sincos(math.Pi * (shape.turn/180 + 2*float64(i)/float64(shape.sides)))
		outline[i] = at.Add(vg.Point{X: radius * vg.Length(cos), Y: radius * vg.Length(sin)})
	}
	return outline
}
