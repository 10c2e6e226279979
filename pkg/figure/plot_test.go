package figure

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"pgregory.net/rapid"
)

func layOut(t *testing.T, g *Grid) *page {
	t.Helper()
	pg, err := g.layOut()
	if err != nil {
		t.Fatal(err)
	}
	return pg
}

func laidOut(t *testing.T, p *Plot) *panel {
	t.Helper()
	return layOut(t, p.asGrid()).panels[0]
}

// at returns the position of a data point on the page.
func (p *panel) at(x, y float64) vg.Point {
	toX, toY := p.plot.Transforms(&draw.Canvas{Rectangle: p.frame})
	return vg.Point{X: toX(x), Y: toY(y)}
}

func near(r vg.Rectangle, margin vg.Length, p vg.Point) bool {
	return (&draw.Canvas{Rectangle: grow(r, margin)}).Contains(p)
}

func encode(t *testing.T, write func(io.Writer) error) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := write(&b); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

// pixels returns the colour of g's PNG at each position on the page.
func pixels(t *testing.T, g *Grid) func(vg.Point) color.NRGBA {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(encode(t, g.WritePNG)))
	if err != nil {
		t.Fatal(err)
	}
	return func(at vg.Point) color.NRGBA {
		at = at.Scale(pixelsPerPoint)
		return color.NRGBAModel.Convert(img.At(int(at.X), img.Bounds().Dy()-1-int(at.Y))).(color.NRGBA)
	}
}

// picture returns the colour of p's PNG at each data point.
func picture(t *testing.T, p *Plot) func(x, y float64) color.NRGBA {
	t.Helper()
	pixel, l := pixels(t, p.asGrid()), laidOut(t, p)
	return func(x, y float64) color.NRGBA { return pixel(l.at(x, y)) }
}

func alike(a, b color.NRGBA) bool {
	_, d := nearest([]color.NRGBA{a}, b)
	return d < 100
}

func TestHardValuesOnLogAxes(t *testing.T) {
	for _, test := range []struct {
		y, band []float64
		note    string
	}{
		{y: []float64{1}},
		{y: []float64{0.5, 0.5}},
		{y: []float64{1, 0}, note: "Not shown: 1 value ≤ 0."},
		{y: []float64{1, -1e-17}, note: "Not shown: 1 value ≤ 0."},
		{y: []float64{0.45, 0.30}},
		{y: []float64{1, 1e-30}},
		{y: []float64{1e300, 5e-324}},
		{y: []float64{1, 0.1}, band: []float64{0.1, 0.2}, note: "Not shown: the band's lower end at 1 point."},
		{y: []float64{1, 0.1}, band: []float64{math.NaN(), math.NaN()}},
		{y: []float64{0, -1, math.NaN(), math.Inf(1)}, note: "Not shown: 2 values ≤ 0; 2 non-finite values."},
		{y: []float64{}},
	} {
		t.Run(fmt.Sprint(test.y), func(t *testing.T) {
			p := LogY("title", "x", "y")
			p.Marks("data", nil, test.y).Joined().Band(test.band).Slope("guide", 0)
			l := laidOut(t, p)
			if len(labels(l.x.ticks())) < 2 || len(labels(l.y.ticks())) < 2 {
				t.Errorf("tick labels %q and %q", labels(l.x.ticks()), labels(l.y.ticks()))
			}
			if got := l.note; got != test.note {
				t.Errorf("note %q, want %q", got, test.note)
			}
			if at := picture(t, p); len(test.y) > 0 && test.y[0] > 0 && !alike(at(0, test.y[0]), rgb(palette[0])) {
				t.Errorf("the first mark has colour %v", at(0, test.y[0]))
			}
		})
	}
}

func TestLegendCoversNoData(t *testing.T) {
	for _, fixed := range []bool{false, true} {
		p := Linear("", "", "")
		for k := range 8 {
			p.Func(fmt.Sprint("wave ", k), 0, 1, func(x float64) float64 { return math.Cos(float64(5*k+3) * x) })
		}
		if fixed {
			p.YRange(-1, 1)
		}
		l := laidOut(t, p)
		box := l.legend.box
		for _, s := range p.series {
			for i := range s.x {
				if near(box, 0, l.at(s.x[i], s.y[i])) {
					t.Fatalf("fixed range %t: the legend covers (%g, %g)", fixed, s.x[i], s.y[i])
				}
			}
		}
		if !near(l.tile, 1e-9, box.Min) || !near(l.tile, 1e-9, box.Max) || near(l.frame, 0, box.Min) == fixed {
			t.Errorf("fixed range %t: legend %v, frame %v, page %v", fixed, box, l.frame, l.tile)
		}
	}
}

func TestSlopeGuides(t *testing.T) {
	x := []int{1, 2, 4, 8, 16}
	for name, test := range map[string]struct {
		plot *Plot
		f    func(x float64) float64
	}{
		"linear":  {Linear("", "", ""), func(x float64) float64 { return -2 * x }},
		"log x":   {LogX("", "", ""), func(x float64) float64 { return -2 * math.Log(x) }},
		"log y":   {LogY("", "", ""), func(x float64) float64 { return math.Exp(-2 * x) }},
		"log-log": {LogLog("", "", ""), func(x float64) float64 { return 1 / (x * x) }},
	} {
		var y []float64
		for _, v := range x {
			y = append(y, test.f(float64(v)))
		}
		g := test.plot.Marks("", x, y).Slope("", -2)
		above := func(i int) float64 { return test.plot.y.scale(g.y[i]) - test.plot.y.scale(test.f(g.x[i])) }
		if !(above(0) > 0 && math.Abs(above(0)-above(1)) < 1e-12) {
			t.Errorf("%s: the guide starts %g and ends %g above the data", name, above(0), above(1))
		}
	}
}

func TestColorsAreNotSkipped(t *testing.T) {
	p := Linear("", "", "")
	for i := range 3 {
		s, line := p.Marks("", nil, []int{1}), p.Line("", nil, []int{1})
		if i == 1 {
			s, line = line, s
		}
		s.Like(line.Like(s)) // a circle changes nothing
		p.HLine("", 0)
		if s.style() != i || line.style() != i {
			t.Errorf("pair %d has styles %d and %d", i, s.style(), line.style())
		}
	}
}

func TestBarsAndBands(t *testing.T) {
	p := Linear("", "", "")
	p.Bars("", []uint8{1, 2}, mat.NewVecDense(2, []float64{3, 1}))
	p.Bars("", []float32{1, 2}, [2]int{1, -2})
	band := p.Between("", []int{3, 4}, []int{1, 1}, []int{2, 2})
	at := picture(t, p)
	for _, test := range []struct {
		x, y float64
		want color.NRGBA
	}{
		{0.8, 2.5, rgb(palette[0])}, {1.2, 2.5, white}, {2.2, -1.5, rgb(palette[1])},
		{3.5, 1.5, mix(white, band.color(), float64(band.bandColor().A)/255)}, {3.5, 0.5, white},
	} {
		if got := at(test.x, test.y); !alike(got, test.want) {
			t.Errorf("(%g, %g) has colour %v, want %v", test.x, test.y, got, test.want)
		}
	}
}

func TestHeat(t *testing.T) {
	m := mat.NewDense(2, 2, []float64{1, 100, 10, 0})
	low, middle, high := rgb(sequential[0]), rgb(sequential[4]), rgb(sequential[8])
	for name, test := range map[string]struct {
		plot   *Plot
		offset float64
		want   [4]color.NRGBA
	}{
		"log":    {LogHeat("", "", "", m), 0, [4]color.NRGBA{low, high, middle, white}},
		"extent": {LogHeat("", "", "", m).Extent(5, 6, 5, 6), 5, [4]color.NRGBA{low, high, middle, white}},
		"range":  {Heat("", "", "", m).ColorRange(1, 19), 0, [4]color.NRGBA{low, high, middle, low}},
		"signed": {
			SignedHeat("", "", "", mat.NewDense(2, 2, []float64{0, 2, -1, math.NaN()})), 0,
			[4]color.NRGBA{rgb(diverging[4]), rgb(diverging[8]), rgb(diverging[2]), gray},
		},
	} {
		at := picture(t, test.plot)
		for i, want := range test.want {
			if got := at(test.offset+float64(i%2), test.offset+float64(i/2)); !alike(got, want) {
				t.Errorf("%s: entry %d has colour %v, want %v", name, i, got, want)
			}
		}
	}
}

func TestMisuseIsReported(t *testing.T) {
	for want, misuse := range map[string]func(*Plot){
		"lengths 3 and 2":  func(p *Plot) { p.Line("", []int{1, 2, 3}, []int{1, 2}).Slope("", 1) },
		"lengths 1 and 2":  func(p *Plot) { p.Line("", nil, []int{1, 2}).Band([]float64{1}) },
		"have []string":    func(p *Plot) { p.Marks("", nil, []string{"a"}) },
		"have <nil>":       func(p *Plot) { p.Marks("", nil, nil) },
		"from 0 to 1":      func(p *Plot) { p.YRange(0, 1) },
		"have [0, 1]":      func(p *Plot) { p.Func("", 0, 1, math.Sqrt).Dashed() },
		"2 ticks and 1":    func(p *Plot) { p.XTicks([]int{1, 2}, "a") },
		"1.5 to 40 inches": func(p *Plot) { p.Size(800, 600) },
		"needs a heat map": func(p *Plot) { p.Extent(0, 1, 0, 1) },
		"matrix is empty":  func(p *Plot) { *p = *Heat("", "", "", &mat.Dense{}) },
		"Images needs":     func(p *Plot) { *p = *Images("", &mat.Dense{}, 2, 2, 1) },
		"rows of height":   func(p *Plot) { *p = *Images("", nil, 2, 2, 1) },
		"NaN":              func(p *Plot) { *p = *Images("", mat.NewDense(1, 2, []float64{1, math.NaN()}), 1, 2, 1) },
	} {
		p := LogLog("", "", "")
		misuse(p)
		if err := p.WritePNG(io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
	if err := Panels(0).WriteSVG(io.Discard); err == nil {
		t.Error("a grid with no column was drawn")
	}
}

func TestFormats(t *testing.T) {
	p := LogLog("10⁻⁹, λₖ, P^(−1/3), 50%, <b>", "P", "ε")
	p.Line("a & b", []int{1, 10}, []float64{1, 0.1}).Band([]float64{0.1, 0.2})
	g := Panels(2, p, nil, Heat("", "", "", mat.NewDense(1, 1, nil))).Title("<title>").Caption("A caption.")
	dir := t.TempDir()
	for name, magic := range map[string]string{"f.png": "\x89PNG", "f.SVG": "<?xml", "f.pdf": "%PDF"} {
		path := filepath.Join(dir, name)
		if err := g.Save(path); err != nil {
			t.Fatal(err)
		}
		data, err := os.ReadFile(path)
		if err != nil || !bytes.HasPrefix(data, []byte(magic)) {
			t.Fatalf("%s starts with %.8q (%v)", name, data, err)
		}
		if magic == "<?xml" {
			if err := xml.Unmarshal(data, new(struct{})); err != nil || bytes.Contains(data, []byte("<text")) {
				t.Errorf("the SVG is malformed or needs a font (%v)", err)
			}
		}
		if magic == "\x89PNG" && len(data) > 40e3 {
			t.Errorf("the PNG takes %d bytes", len(data))
		}
	}
	if err := g.Save(filepath.Join(dir, "f.jpg")); err == nil {
		t.Error("an unknown format was accepted")
	}
}

// same allows for the rounding in plot.Align.
func same(a, b vg.Length) bool { return math.Abs(float64(a-b)) < 1e-9 }

func TestColumnsLineUp(t *testing.T) {
	pg := layOut(t, Panels(1, Linear("", "", "y").YRange(0, 1e5), LogX("", "a label as long as half the axis", "").XRange(1, 1e6)))
	if a, b := pg.panels[0].frame, pg.panels[1].frame; !same(a.Min.X, b.Min.X) || !same(a.Max.X, b.Max.X) || a.Size().X < 300 {
		t.Errorf("frames %v and %v", a, b)
	}
}

func TestZeroPlot(t *testing.T) {
	var p Plot
	p.XRange(0, 2).Marks("", []int{1}, []int{5})
	if got := picture(t, &p)(1, 5); !alike(got, rgb(palette[0])) {
		t.Errorf("the mark has colour %v", got)
	}
}

func TestTextLargerThanThePlot(t *testing.T) {
	long := strings.Repeat("word ", 60)
	p := Linear(long, long, long).YTicks([]int{0}, long).Size(1.5, 1.5)
	p.Line(long, nil, []int{0, 1}).Slope(long, 1)
	if size := laidOut(t, p).frame.Size(); size.X < 1 || size.Y < 1 || len(encode(t, p.WritePNG)) == 0 {
		t.Errorf("the frame has size %v", size)
	}
}

func TestRowsLineUp(t *testing.T) {
	pg := layOut(t, Panels(2, Linear("two\nlines", "x", ""), LogY("", "", "a label as long as half the axis").YRange(1, 1e6)))
	a, b := pg.panels[0].frame, pg.panels[1].frame
	if !same(a.Min.Y, b.Min.Y) || !same(a.Max.Y, b.Max.Y) || a.Max.X > b.Min.X || pg.size != (vg.Point{X: 540, Y: 215}) {
		t.Errorf("frames %v and %v on a page of %v", a, b, pg.size)
	}
}

func BenchmarkWritePNG(b *testing.B) {
	p := LogLog("A title", "P", "ε")
	p.Func("k^-3", 1, 1000, func(k float64) float64 { return math.Pow(k, -3) }).Slope("k^-3", -3)
	for b.Loop() {
		if err := p.WritePNG(io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}

// No values make gonum panic, whatever the kind of series.
func TestAnyValuesCanBeDrawn(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-3, 3), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), maxMagnitude, 5e-324}))
	rapid.Check(t, func(t *rapid.T) {
		column := func() []float64 { return rapid.SliceOfN(value, 2, 2).Draw(t, "values") }
		matrix := func(f func(_, _, _ string, m mat.Matrix) *Plot) *Plot {
			return f("", "", "", mat.NewDense(1, 2, column()))
		}
		p := rapid.SampledFrom([]*Plot{
			Linear("", "", ""), LogX("", "", ""), LogY("", "", ""), LogLog("", "", ""), matrix(Heat), matrix(LogHeat), matrix(SignedHeat),
		}).Draw(t, "plot")
		add := rapid.SampledFrom([]func(string, any, any) *Series{p.Marks, p.Line, p.Bars, p.Stems}).Draw(t, "kind")
		add("", column(), column()).Band(column()).Slope("guide", -1)
		p.HLine("", value.Draw(t, "y"))
		if rapid.Bool().Draw(t, "fixed") {
			p.XRange(1, 2).YRange(1e-9, 2e-9)
		}
		if svg := new(bytes.Buffer); p.WriteSVG(svg) != nil || bytes.Contains(svg.Bytes(), []byte("NaN,")) {
			t.Fatalf("error %v, or a coordinate is NaN", p.WriteSVG(io.Discard))
		}
	})
}

func TestTicksMeetTheFrame(t *testing.T) {
	for _, size := range []vg.Length{labelSize, 20} {
		p := Linear("", "x", "y").XRange(0, 2).YRange(0, 2).XTicks([]int{1}).YTicks([]int{1})
		p.Gonum().Y.Label.TextStyle.Font.Size = size
		pixel, l := pixels(t, p.asGrid()), laidOut(t, p)
		for _, out := range []vg.Length{0.6, tickLength - 0.6} {
			x, y := pixel(snap(l.at(1, 0).Sub(vg.Point{Y: out}))), pixel(snap(l.at(0, 1).Sub(vg.Point{X: out})))
			if !alike(x, gray) || !alike(y, gray) {
				t.Errorf("label size %v: %v from the frame, the ticks have colours %v and %v", size, out, x, y)
			}
		}
	}
}
