package figure

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
)

// A Plot is one pair of axes and what is drawn in them. It is not safe for
// concurrent modification.
type Plot struct {
	base    *plot.Plot
	foreign bool // base came through From, and keeps its own style
	x, y    axis
	series  []*Series
	heat    *heat
	note    string
	size    size
	err     error
}

// Linear returns an empty plot with linear axes.
func Linear(title, xLabel, yLabel string) *Plot {
	p := new(Plot)
	g := p.Gonum()
	g.Title.Text, g.X.Label.Text, g.Y.Label.Text = title, xLabel, yLabel
	return p
}

// LogX returns an empty plot with a logarithmic x axis.
func LogX(title, xLabel, yLabel string) *Plot {
	p := Linear(title, xLabel, yLabel)
	p.x.setLog()
	return p
}

// LogY returns an empty plot with a logarithmic y axis.
func LogY(title, xLabel, yLabel string) *Plot {
	p := Linear(title, xLabel, yLabel)
	p.y.setLog()
	return p
}

// LogLog returns an empty plot with logarithmic axes.
func LogLog(title, xLabel, yLabel string) *Plot {
	p := LogX(title, xLabel, yLabel)
	p.y.setLog()
	return p
}

// Note sets a remark in small type below the plot.
func (p *Plot) Note(text string) *Plot { p.note = text; return p }

// Marks draws a mark at each point.
func (p *Plot) Marks(label string, x, y any) *Series { return p.add(marks, label, x, y) }

// Line joins the points in order. It breaks at a point that cannot be shown.
func (p *Plot) Line(label string, x, y any) *Series { return p.add(line, label, x, y) }

// Bars draws a bar from zero to each point. Several series stand side by side.
func (p *Plot) Bars(label string, x, y any) *Series { return p.add(bars, label, x, y) }

// Stems draws a mark at each point, on a thin line from zero.
func (p *Plot) Stems(label string, x, y any) *Series { return p.add(stems, label, x, y) }

// Func draws f from x0 to x1.
func (p *Plot) Func(label string, x0, x1 float64, f func(x float64) float64) *Series {
	const n = 400
	if !p.x.shows(x0) || !p.x.shows(x1) || f == nil {
		p.fail("series %q: need a function, and an interval on the x axis; have [%g, %g]", label, x0, x1)
		return &Series{plot: p}
	}
	x, y := make([]float64, n+1), make([]float64, n+1)
	a, b := p.x.scale(x0), p.x.scale(x1)
	for i := range x {
		x[i] = p.x.unscale(a + (b-a)*float64(i)/n)
	}
	x[0], x[n] = x0, x1 // rounding must not leave f's domain
	for i := range x {
		y[i] = f(x[i])
	}
	return p.Line(label, x, y)
}

// Between shades the region from lo up to hi.
func (p *Plot) Between(label string, x, lo, hi any) *Series {
	s := p.add(region, label, x, lo)
	s.lo, s.hi = s.y, s.column(hi)
	return s.refit()
}

// HLine draws a grey dashed line across the plot at height y.
func (p *Plot) HLine(label string, y float64) *Series {
	return p.guide(&Series{kind: hline, label: label, x: []float64{math.NaN()}, y: []float64{y}})
}

// VLine draws a grey dashed line up the plot at x.
func (p *Plot) VLine(label string, x float64) *Series {
	return p.guide(&Series{kind: vline, label: label, x: []float64{x}, y: []float64{math.NaN()}})
}

// Slope draws a straight guide from (x0, y0) to x1, with its label beside it.
// On log-log axes it is the power law y0·(x/x0)^slope; in general, the slope is
// in the coordinates of the axes, with natural logarithms. [Series.Slope] places
// a guide without coordinates.
func (p *Plot) Slope(label string, slope, x0, x1, y0 float64) *Series {
	run := x1 - x0
	if p.x.log() {
		run = math.Log(x1 / x0)
	}
	y1 := y0 + slope*run
	if p.y.log() {
		y1 = y0 * math.Exp(slope*run)
	}
	return p.guide(&Series{kind: slopeGuide, label: label, x: []float64{x0, x1}, y: []float64{y0, y1}})
}

// Text writes a label beside the point (x, y).
func (p *Plot) Text(label string, x, y float64) *Series {
	return p.guide(&Series{kind: annotation, label: label, x: []float64{x}, y: []float64{y}})
}

// XRange fixes the ends of the x axis. What lies outside is clipped.
func (p *Plot) XRange(lo, hi float64) *Plot { return p.fixRange(&p.x, lo, hi) }

// YRange fixes the ends of the y axis. What lies outside is clipped.
func (p *Plot) YRange(lo, hi float64) *Plot { return p.fixRange(&p.y, lo, hi) }

// XTicks puts the ticks of the x axis at the given values, or at 0, 1, 2, … if
// at is nil. Without labels they show their values.
func (p *Plot) XTicks(at any, labels ...string) *Plot { return p.setTicks(&p.x, at, labels) }

// YTicks is like [Plot.XTicks] for the y axis.
func (p *Plot) YTicks(at any, labels ...string) *Plot { return p.setTicks(&p.y, at, labels) }

// Size sets the size of a plot drawn alone, in inches, from 1.5 to 40.
func (p *Plot) Size(width, height float64) *Plot {
	p.size = inches(width, height)
	return p
}

func (p *Plot) fixRange(a *axis, lo, hi float64) *Plot {
	p.Gonum()
	if !a.shows(lo) || !a.shows(hi) || a.scale(lo) >= a.scale(hi) {
		p.fail("axis %q cannot run from %g to %g", a.Label.Text, lo, hi)
		return p
	}
	a.Min, a.Max, a.fixed = lo, hi, interval{lo, hi, true}
	return p
}

func (p *Plot) setTicks(a *axis, at any, labels []string) *Plot {
	p.Gonum()
	values := indices(len(labels))
	if at != nil {
		values = p.numbers(a.Label.Text, at)
	}
	if len(labels) > 0 && len(labels) != len(values) {
		p.fail("axis %q has %d ticks and %d labels", a.Label.Text, len(values), len(labels))
		return p
	}
	ticks := labelled(values)
	for i, label := range labels {
		ticks[i].Label = label
	}
	a.Tick.Marker = ticker{n: 5, log: a.log()}
	if len(ticks) > 0 {
		a.Tick.Marker = plot.ConstantTicks(slices.DeleteFunc(ticks, func(t plot.Tick) bool { return !a.shows(t.Value) }))
	}
	return p
}

func (p *Plot) add(k kind, label string, x, y any) *Series {
	s := &Series{plot: p, kind: k, label: label, y: p.numbers(label, y), chosen: autoStyle}
	s.x = indices(len(s.y))
	if x != nil {
		s.x = s.column(x)
	}
	return p.register(s)
}

func (p *Plot) guide(s *Series) *Series {
	s.plot, s.chosen, s.dashes = p, grayStyle, dashed
	return p.register(s)
}

func (p *Plot) register(s *Series) *Series {
	if g := p.Gonum(); p.foreign && p.series == nil {
		g.Add(seriesLayer{p})
	}
	p.series = append(p.series, s)
	return s.refit()
}

// fail keeps the first misuse, to be reported when the plot is written.
func (p *Plot) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("figure: plot %q: %s", p.Gonum().Title.Text, fmt.Sprintf(format, args...))
	}
}

// numbers copies a numeric slice, array or vector.
func (p *Plot) numbers(label string, values any) []float64 {
	if v, ok := values.(mat.Vector); ok {
		out := make([]float64, v.Len())
		for i := range out {
			out[i] = v.AtVec(i)
		}
		return out
	}
	v, float := reflect.ValueOf(values), reflect.TypeFor[float64]()
	if v.Kind() != reflect.Slice && v.Kind() != reflect.Array || !v.Type().Elem().ConvertibleTo(float) {
		p.fail("%q: have %T, need a slice of numbers or a mat.Vector", label, values)
		return nil
	}
	out := make([]float64, v.Len())
	for i := range out {
		out[i] = v.Index(i).Convert(float).Float()
	}
	return out
}

func indices(n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = float64(i)
	}
	return x
}
