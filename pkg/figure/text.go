package figure

import (
	"image/color"
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/vg"
)

// Text is filled as outlines because gonum/plot's PDF canvas encodes strings in
// an 8-bit code page, and its SVG canvas relies on the reader's fonts.

var typeface = sync.OnceValue(func() *sfnt.Font {
	f, err := sfnt.Parse(dejavusans.TTF)
	if err != nil {
		panic("figure: embedded font: " + err.Error())
	}
	return f
})

// A run is text of one size on one baseline, both in units of the font size.
type run struct {
	text        string
	scale, rise vg.Length
}

// parse splits a label into runs at its subscripts and superscripts.
func parse(label []rune, scale, rise vg.Length) []run {
	var runs []run
	var plain []rune
	flush := func() {
		if len(plain) > 0 {
			runs = append(runs, run{string(plain), scale, rise})
		}
		plain = nil
	}
	for i := 0; i < len(label); i++ {
		r := label[i]
		if r == '\\' && i+1 < len(label) && (label[i+1] == '^' || label[i+1] == '_') {
			i++
			plain = append(plain, label[i])
			continue
		}
		body, n := script(label, i)
		if n == 0 {
			plain = append(plain, r)
			continue
		}
		flush()
		shift := vg.Length(0.38)
		if r == '_' {
			shift = -0.2
		}
		body = []rune(strings.ReplaceAll(string(body), "-", "−"))
		runs = append(runs, parse(body, 0.75*scale, rise+shift*scale)...)
		i += n
	}
	flush()
	return runs
}

// script returns the body of the script that label[i] opens and the number of
// runes that it takes up after label[i], which is 0 if there is none.
func script(label []rune, i int) (body []rune, n int) {
	mark, rest := label[i], label[i+1:]
	if mark != '^' && mark != '_' || len(rest) == 0 {
		return nil, 0
	}
	if rest[0] == '{' {
		return group(rest, '}')
	}
	if rest[0] == '(' && mark == '^' {
		return group(rest, ')')
	}
	if mark == '_' && (i == 0 || i >= 2 && unicode.IsLower(label[i-1]) && label[i-1] < unicode.MaxASCII && unicode.IsLetter(label[i-2])) {
		return nil, 0
	}
	if mark == '^' && strings.ContainsRune("-−+", rest[0]) {
		n++
	}
	for ; n < len(rest); n++ {
		point := rest[n] == '.' && n > 0 && unicode.IsDigit(rest[n-1]) && n+1 < len(rest) && unicode.IsDigit(rest[n+1])
		if !point && !unicode.IsLetter(rest[n]) && !unicode.IsDigit(rest[n]) && rest[n] != '∞' {
			break
		}
	}
	return rest[:n], n
}

// group returns what lies between s[0] and its matching bracket.
func group(s []rune, closing rune) (body []rune, n int) {
	depth := 0
	for i, r := range s {
		switch r {
		case s[0]:
			depth++
		case closing:
			if depth--; depth == 0 {
				return s[1:i], i + 1
			}
		}
	}
	return nil, 0
}

// typeset returns the width of a label, and calls visit, if not nil, with the
// outline of each glyph and the map from its coordinates to the label's.
func typeset(label string, size vg.Length, visit func(sfnt.Segments, func(fixed.Point26_6) vg.Point)) vg.Length {
	const em = 2048 << 6
	var buf sfnt.Buffer
	var pen vg.Length
	f := typeface()
	for _, run := range parse([]rune(label), 1, 0) {
		unit := size * run.scale / em
		for _, r := range run.text {
			if unicode.IsSpace(r) {
				r = ' '
			}
			// A rune that the font lacks has index 0, which is drawn as a box.
			glyph, _ := f.GlyphIndex(&buf, r)
			if visit != nil {
				segments, _ := f.LoadGlyph(&buf, glyph, em, nil)
				visit(segments, func(p fixed.Point26_6) vg.Point {
					return vg.Point{X: pen + vg.Length(p.X)*unit, Y: size*run.rise - vg.Length(p.Y)*unit}
				})
			}
			advance, _ := f.GlyphAdvance(&buf, glyph, em, font.HintingNone)
			pen += vg.Length(advance) * unit
		}
	}
	return pen
}

func textWidth(label string, size vg.Length) vg.Length { return typeset(label, size, nil) }

// A pen writes text in one size and colour.
type pen struct {
	size    vg.Length
	color   color.Color
	align   vg.Length // 0 starts the text at the given point, 0.5 centres it, 1 ends it
	upwards bool
}

// write draws a label with the middle of its digits' height at the given point.
func (p pen) write(c vg.Canvas, at vg.Point, label string) {
	origin := vg.Point{X: -p.align * textWidth(label, p.size), Y: -0.36 * p.size}
	var path vg.Path
	typeset(label, p.size, func(segments sfnt.Segments, local func(fixed.Point26_6) vg.Point) {
		var last vg.Point
		for _, s := range segments {
			var v [3]vg.Point
			for i := range v {
				if v[i] = local(s.Args[i]).Add(origin); p.upwards {
					v[i] = vg.Point{X: -v[i].Y, Y: v[i].X}
				}
				v[i] = v[i].Add(at)
			}
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(v[0])
			case sfnt.SegmentOpLineTo:
				path.Line(v[0])
			case sfnt.SegmentOpQuadTo: // PDF has only cubic curves
				path.CubeTo(last.Add(v[0].Scale(2)).Scale(1.0/3), v[1].Add(v[0].Scale(2)).Scale(1.0/3), v[1])
			case sfnt.SegmentOpCubeTo:
				path.CubeTo(v[0], v[1], v[2])
			}
			last = path[len(path)-1].Pos
		}
	})
	if len(path) > 0 {
		c.SetColor(p.color)
		c.Fill(path)
	}
}

// writeLines draws lines downwards from the top edge at.
func (p pen) writeLines(c vg.Canvas, at vg.Point, lines []string) {
	for i, line := range lines {
		p.write(c, vg.Point{X: at.X, Y: at.Y - (vg.Length(i)+0.5)*leading*p.size}, line)
	}
}

// wrap breaks text at newlines, and at spaces outside scripts, to fit a width.
func wrap(text string, size, width vg.Length) []string {
	var lines []string
	for paragraph := range strings.Lines(text) {
		line := ""
		for _, word := range words([]rune(strings.TrimSpace(paragraph))) {
			if line != "" && textWidth(line+word, size) > width {
				lines, line = append(lines, line), ""
				word = strings.TrimLeft(word, " ")
			}
			line += word
		}
		lines = append(lines, line)
	}
	return lines
}

// words splits text before each space that is outside a script, and not beside an equals sign.
func words(text []rune) []string {
	var out []string
	start := 0
	for i := 0; i < len(text); i++ {
		if text[i] == ' ' && !slices.Contains(text[max(i-1, 0):min(i+2, len(text))], '=') {
			out, start = append(out, string(text[start:i])), i
		}
		_, n := script(text, i)
		i += n
	}
	return append(out, string(text[start:]))
}

func textHeight(lines []string, size vg.Length) vg.Length {
	return vg.Length(len(lines)) * leading * size
}
