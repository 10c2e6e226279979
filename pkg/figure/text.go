package figure

import (
	"fmt"
	"image/color"
	"math"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/dejavu/dejavusansbold"
	"codeberg.org/go-fonts/dejavu/dejavusansoblique"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

var sans = font.Font{Typeface: "DejaVu", Variant: "Sans"}

// fonts holds the regular, bold and italic faces of sans.
var fonts = sync.OnceValue(func() *font.Cache {
	bold, italic := sans, sans
	bold.Weight, italic.Style = xfont.WeightBold, xfont.StyleItalic
	cache := font.NewCache(nil)
	for f, data := range map[font.Font][]byte{sans: dejavusans.TTF, bold: dejavusansbold.TTF, italic: dejavusansoblique.TTF} {
		face, err := sfnt.Parse(data)
		if err != nil {
			panic("figure: embedded font: " + err.Error())
		}
		cache.Add(font.Collection{{Font: f, Face: face}})
	}
	return cache
})

// lookUp finds a font in gonum's default cache, or else among the faces of sans.
func lookUp(f font.Font) font.Face {
	for _, cache := range []*font.Cache{font.DefaultCache, fonts()} {
		if cache.Has(f) {
			return cache.Lookup(f, f.Size)
		}
	}
	panic(fmt.Sprintf("font %s is not in font.DefaultCache", f.Name()))
}

func textStyle(size vg.Length, c color.Color, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{Color: c, Font: font.From(sans, size), XAlign: x, YAlign: y, Handler: typesetter{}}
}

// A typesetter is a text.Handler that sets subscripts and superscripts. A line is
// a box with no descent, and with the digits midway up it.
type typesetter struct{}

func (typesetter) Cache() *font.Cache { return fonts() }

func (typesetter) Extents(f font.Font) font.Extents {
	return font.Extents{Ascent: leading * f.Size, Height: leading * f.Size}
}

func (typesetter) Lines(s string) []string { return strings.Split(strings.TrimRight(s, "\n"), "\n") }

func (typesetter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	width, _ = typeset(parse([]rune(line), 1, 0), lookUp(f), nil)
	return width, leading * f.Size, 0
}

func (t typesetter) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	sin, cos := math.Sincos(style.Rotation)
	along, up := vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}, vg.Point{X: vg.Length(-sin), Y: vg.Length(cos)}
	lines := t.Lines(s)
	for i, line := range lines {
		width, height, _ := t.Box(line, style.Font)
		x := vg.Length(style.XAlign) * width
		y := height*vg.Length(float64(len(lines))*float64(1+style.YAlign)-float64(i)-0.5) - 0.36*style.Font.Size
		_, path := typeset(parse([]rune(line), 1, 0), lookUp(style.Font), func(p vg.Point) vg.Point {
			return at.Add(along.Scale(x + p.X)).Add(up.Scale(y + p.Y))
		})
		if len(path) > 0 {
			c.SetColor(style.Color)
			c.Fill(path)
		}
	}
}

// zeroWidthText is a text.Handler that reports a width of 0, so that gonum reserves no room
// for the text, and that draws it further to the right by shift.
type zeroWidthText struct {
	text.Handler
	shift vg.Length
}

func (f zeroWidthText) Box(line string, fnt font.Font) (width, height, depth vg.Length) {
	_, height, depth = f.Handler.Box(line, fnt)
	return 0, height, depth
}

func (f zeroWidthText) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	style.Handler = f.Handler
	f.Handler.Draw(c, s, style, at.Add(vg.Point{X: f.shift}))
}

// typeset returns the width of a line of text. If place is not nil, it also
// returns the outline, mapped by place from a baseline that starts at the origin.
// A rune that the face lacks is taken from sans, or else drawn as a box.
func typeset(runs []run, face font.Face, place func(vg.Point) vg.Point) (width vg.Length, path vg.Path) {
	const em = 2048 << 6
	var buf sfnt.Buffer
	for _, run := range runs {
		unit, rise := face.Font.Size*run.scale/em, face.Font.Size*run.rise
		for _, r := range run.text {
			if unicode.IsSpace(r) {
				r = ' '
			}
			f := face.Face
			glyph, _ := f.GlyphIndex(&buf, r)
			if glyph == 0 {
				f = lookUp(sans).Face
				glyph, _ = f.GlyphIndex(&buf, r)
			}
			var segments sfnt.Segments
			if place != nil {
				segments, _ = f.LoadGlyph(&buf, glyph, em, nil)
			}
			for _, s := range segments {
				var v [3]vg.Point
				for i, p := range s.Args {
					v[i] = place(vg.Point{X: width + vg.Length(p.X)*unit, Y: rise - vg.Length(p.Y)*unit})
				}
				switch s.Op {
				case sfnt.SegmentOpMoveTo:
					path.Move(v[0])
				case sfnt.SegmentOpLineTo:
					path.Line(v[0])
				case sfnt.SegmentOpQuadTo: // PDF has only cubic curves
					path.CubeTo(path[len(path)-1].Pos.Add(v[0].Scale(2)).Scale(1.0/3), v[1].Add(v[0].Scale(2)).Scale(1.0/3), v[1])
				case sfnt.SegmentOpCubeTo:
					path.CubeTo(v[0], v[1], v[2])
				}
			}
			advance, _ := f.GlyphAdvance(&buf, glyph, em, xfont.HintingNone)
			width += vg.Length(advance) * unit
		}
	}
	return width, path
}
