package figure

import (
	"bytes"
	"image/color"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

var red = color.NRGBA{R: 255, A: 255}

func redLine(points ...plotter.XY) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: red, Width: 3}}
}

// gonumPlot returns a plot in gonum's style, with a red line in its legend.
func gonumPlot(points ...plotter.XY) *plot.Plot {
	g, line := plot.New(), redLine(points...)
	g.Title.Text, g.X.Label.Text, g.Y.Label.Text = "λₖ ∝ n⁻¹ <b>", "x", "y"
	g.Add(line)
	g.Legend.Add("line", line)
	return g
}

func TestFromDrawsInEachFormat(t *testing.T) {
	g := gonumPlot(plotter.XY{X: 0, Y: 0}, plotter.XY{X: 2, Y: 4})
	g.Add(&plotter.HeatMap{ // its image has 16 bits a channel
		GridXYZ: cells{1, 1, func(_, _ int) float64 { return 0 }}, Palette: sequential, Max: 1, Rasterized: true,
	})
	p := From(g)
	if at := picture(t, p); !alike(at(1, 2), red) || !alike(at(0, 0), rgb(sequential[0])) || !alike(at(1, 3), white) {
		t.Errorf("the line, the cell and the background have colours %v, %v and %v", at(1, 2), at(0, 0), at(1, 3))
	}
	if svg := encode(t, p.WriteSVG); bytes.Contains(svg, []byte("<text")) || !bytes.Contains(svg, []byte("#FF0000")) {
		t.Error("the SVG needs a font, or lacks the line")
	}
	if pdf := encode(t, p.WritePDF); !bytes.Contains(pdf, []byte("/Subtype /Image")) {
		t.Error("the PDF lacks the image")
	}
	if l := laidOut(t, p); p.Gonum() != g || l.x.Min != -0.5 || l.y.Max != 4 {
		t.Errorf("the plot or its ranges were replaced: x from %g, y up to %g", l.x.Min, l.y.Max)
	}
}

func TestFromDrawsRunesThatItsFontLacks(t *testing.T) {
	outline := func(s string) vg.Path {
		_, path := typeset([]run{{s, 1, 0}}, lookUp(plot.New().Title.TextStyle.Font), vg.Point{}.Add)
		return path
	}
	if a, b := outline("∝"), outline("⟨"); len(a) == 0 || len(b) == 0 || reflect.DeepEqual(a, b) {
		t.Errorf("outlines %v and %v", a, b)
	}
}

func TestFromAsPanel(t *testing.T) {
	p := From(gonumPlot(plotter.XY{X: 0, Y: 0}, plotter.XY{X: 2, Y: 4}))
	p.Marks("mark", []int{1}, []int{8})
	grid := Panels(2, Linear("", "x", "y"), p)
	pg, pixel := layOut(t, grid), pixels(t, grid)
	a, b := pg.panels[0], pg.panels[1]
	if !same(a.frame.Min.Y, b.frame.Min.Y) || !same(a.frame.Max.Y, b.frame.Max.Y) {
		t.Errorf("frames %v and %v", a.frame, b.frame)
	}
	if line, mark := pixel(b.at(1, 2)), pixel(b.at(1, 8)); !alike(line, red) || !alike(mark, rgb(palette[0])) || len(b.legend.blocks) != 2 {
		t.Errorf("the line has colour %v and the mark %v, with %d legends", line, mark, len(b.legend.blocks))
	}
}

type faultyPlotter struct{}

func (faultyPlotter) Plot(draw.Canvas, *plot.Plot) { panic("out of ink") }

func TestGonumPanicsAreErrors(t *testing.T) {
	logY := func(y ...float64) *Plot {
		g := gonumPlot(plotter.XY{X: 0, Y: y[0]}, plotter.XY{X: 1, Y: y[1]})
		g.Y.Scale, g.Y.Tick.Marker = plot.LogScale{}, plot.LogTicks{}
		return From(g)
	}
	changed := func(p *Plot, change func(*plot.Plot)) *Plot {
		change(p.Gonum())
		return p
	}
	styled := func(change func(*plot.Plot)) *Plot {
		p := LogY("styled", "", "")
		p.Line("line", nil, []int{1, 2})
		return changed(p, change)
	}
	for want, p := range map[string]*Plot{
		"logarithmic y axis runs from 0 to 1":  logY(0, 1),
		"logarithmic y axis runs from -2 to 1": logY(1, -2),
		"y axis holds only the value 0.5":      logY(0.5, 0.5),
		"x axis holds only the value 1e+20":    From(gonumPlot(plotter.XY{X: 1e20})),
		"y axis runs from NaN":                 From(gonumPlot(plotter.XY{Y: math.NaN()})),
		"greater than 0 for a log scale":       changed(logY(0, 1), func(g *plot.Plot) { g.Y.Min = 0.1 }),
		`<b>" cannot be drawn: out of ink`:     changed(logY(1, 2), func(g *plot.Plot) { g.Add(faultyPlotter{}) }),
		"From needs a plot":                    From(nil),
		"cannot be drawn: runtime error":       From(new(plot.Plot)),
		`"styled" cannot be drawn: out of ink`: styled(func(g *plot.Plot) { g.Add(faultyPlotter{}) }),
		"logarithmic y axis runs from -1":      styled(func(g *plot.Plot) { g.Add(redLine(plotter.XY{Y: -1})) }),
		"font NoneSans-Regular is not in":      styled(func(g *plot.Plot) { g.Title.TextStyle.Font.Typeface = "None" }),
	} {
		for _, write := range []func(io.Writer) error{p.WritePNG, p.WriteSVG, p.WritePDF, Panels(2, Linear("", "", ""), p).WritePNG} {
			var b bytes.Buffer
			if err := write(&b); err == nil || !strings.Contains(err.Error(), want) || b.Len() > 0 {
				t.Errorf("error %v after %d bytes, want one with %q", err, b.Len(), want)
			}
		}
	}
}

func TestGonumStylesTakeEffect(t *testing.T) {
	build := func(change func(*plot.Plot)) []byte {
		p := Linear("title", "x", "y")
		p.Marks("first", nil, []int{1, 2})
		change(p.Gonum())
		p.Line("second", nil, []int{2, 3, 4})
		return encode(t, Panels(2, p, Linear("", "", "")).WritePNG)
	}
	plain := build(func(*plot.Plot) {})
	for name, change := range map[string]func(*plot.Plot){
		"title":        func(g *plot.Plot) { g.Title.Text = "another" },
		"size":         func(g *plot.Plot) { g.Title.TextStyle.Font.Size = 14 },
		"bold":         func(g *plot.Plot) { g.X.Label.TextStyle.Font.Weight = xfont.WeightBold },
		"italic":       func(g *plot.Plot) { g.Y.Label.TextStyle.Font.Style = xfont.StyleItalic },
		"typeface":     func(g *plot.Plot) { g.Y.Tick.Label.Font = plot.New().Y.Tick.Label.Font },
		"ticker":       func(g *plot.Plot) { g.X.Tick.Marker = plot.DefaultTicks{} },
		"frame":        func(g *plot.Plot) { g.X.Width = 2 },
		"background":   func(g *plot.Plot) { g.BackgroundColor = faint },
		"legend size":  func(g *plot.Plot) { g.Legend.TextStyle.Font.Size = 11 },
		"legend place": func(g *plot.Plot) { g.Legend.Top = true },
		"legend entry": func(g *plot.Plot) { g.Legend.Add("third", redLine()) },
	} {
		if bytes.Equal(build(change), plain) {
			t.Errorf("changing the %s changed nothing", name)
		}
	}
}

func TestGonumRanges(t *testing.T) {
	extra := redLine(plotter.XY{X: 0, Y: 15}, plotter.XY{X: 1, Y: 50})
	for name, test := range map[string]struct {
		change func(*Plot, *plot.Plot)
		lo, hi float64
	}{
		"unchanged":      {func(*Plot, *plot.Plot) {}, 8.8, 31.2},
		"widened":        {func(_ *Plot, g *plot.Plot) { g.Y.Min = 0 }, 0, 31.2},
		"cut":            {func(_ *Plot, g *plot.Plot) { g.Y.Min, g.Y.Max = 12, 18 }, 12, 18},
		"outgrown":       {func(_ *Plot, g *plot.Plot) { g.Y.Max = 25 }, 8.8, 31.2},
		"plotter":        {func(_ *Plot, g *plot.Plot) { g.Add(extra) }, 8.8, 50},
		"fixed, plotter": {func(p *Plot, g *plot.Plot) { p.YRange(0, 25); g.Add(extra) }, 0, 25},
		"logarithmic":    {func(_ *Plot, g *plot.Plot) { g.Y.Scale = plot.LogScale{} }, 10 / math.Pow(3, 0.06), 30 * math.Pow(3, 0.06)},
	} {
		p := Linear("", "", "")
		p.Marks("", nil, []int{10, 20})
		test.change(p, p.Gonum())
		p.Marks("", nil, []int{30})
		if y := laidOut(t, p).y; math.Abs(y.Min-test.lo) > 1e-9 || math.Abs(y.Max-test.hi) > 1e-9 {
			t.Errorf("%s: y runs from %g to %g, want %g to %g", name, y.Min, y.Max, test.lo, test.hi)
		}
	}
}

func TestAddedPlottersAreDrawnAndAvoided(t *testing.T) {
	p := Linear("", "", "").XRange(0, 1).YRange(0, 1)
	p.Marks("marks", []float64{0.5}, []float64{0.5})
	corner := laidOut(t, p).legend.box
	p.Gonum().Add(redLine(plotter.XY{X: 0.5, Y: 0.95}, plotter.XY{X: 1, Y: 0.95}))
	l := laidOut(t, p)
	if on := l.at(0.9, 0.95); !near(corner, 0, on) || near(l.legend.box, 0, on) || !alike(picture(t, p)(0.9, 0.95), red) {
		t.Errorf("the line at %v is not drawn, or the legend stayed at %v", on, l.legend.box)
	}

	h := Heat("", "", "", mat.NewDense(2, 2, nil))
	h.Gonum().Add(redLine(plotter.XY{X: -5, Y: 1}, plotter.XY{X: 5, Y: 1}))
	if got, x := picture(t, h)(0, 1), laidOut(t, h).x; !alike(got, red) || x.Min != -0.5 {
		t.Errorf("over a heat map that starts at %g, the line has colour %v", x.Min, got)
	}
}

func TestGonumDrawsTheSeries(t *testing.T) {
	p := LogLog("", "", "")
	p.Marks("", []int{1, 10, 100}, []int{100, 10, 1})
	g, c := p.Gonum(), vgimg.NewWith(vgimg.UseWH(200, 200), vgimg.UseDPI(72))
	g.Draw(draw.New(c))
	x, y := g.Transforms(new(g.DataCanvas(draw.New(c))))
	if got := color.NRGBAModel.Convert(c.Image().At(int(x(10)), 199-int(y(10)))).(color.NRGBA); !alike(got, rgb(palette[0])) {
		t.Errorf("the mark has colour %v", got)
	}
}

func TestWritingChangesNothing(t *testing.T) {
	waves := LogX("A title long enough to be broken into two lines in a panel", "x", "y")
	for _, label := range []string{"one", "two", "three"} {
		waves.Func(label, 1, 100, math.Sin).Slope("guide", 0)
	}
	waves.Gonum().Legend.Add("extra", redLine())
	plots := []*Plot{waves, LogHeat("", "", "", mat.NewDense(1, 2, []float64{1, 2})), From(gonumPlot(plotter.XY{})), Linear("", "", "")}
	var before []plot.Plot
	for _, p := range plots {
		before = append(before, *p.Gonum())
	}
	grid := Panels(3, slices.Concat(plots, plots)...)
	first := encode(t, grid.WriteSVG)
	var wg sync.WaitGroup
	for range 2 {
		wg.Go(func() {
			var b bytes.Buffer
			if err := grid.WriteSVG(&b); err != nil || !bytes.Equal(b.Bytes(), first) {
				t.Errorf("a later picture differs from the first (%v)", err)
			}
		})
	}
	wg.Wait()
	for i, p := range plots {
		if !reflect.DeepEqual(*p.Gonum(), before[i]) {
			t.Errorf("gonum plot %d has changed", i)
		}
	}
}
