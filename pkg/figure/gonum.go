package figure

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
)

// From returns a Plot that draws g, so that g can be shown in a notebook, saved,
// or set among [Panels]. It keeps g's own style, ranges, ticks and legend, and
// later changes to g take effect. Series added to the Plot are added to g.
func From(g *plot.Plot) *Plot {
	p := new(Plot)
	if g == nil {
		p.fail("From needs a plot, and has nil")
		return p
	}
	p.foreign = true
	p.attach(g)
	return p
}

// Gonum returns the gonum plot beneath p. Changes to its text, fonts, scales and
// tickers take effect, and so do the plotters and legend entries added to it.
// Those plotters are drawn over the series.
//
// An axis follows the series until its Min or Max is changed, by hand or by
// adding a plotter. [Plot.XRange] and [Plot.YRange] override both, and a heat
// map always spans its cells. The legend finds its own place unless Top, Left or
// an offset is set.
//
// The legend of the series, the labels of guides and a colour bar appear only
// when the figure is written by this package.
func (p *Plot) Gonum() *plot.Plot {
	if p.base != nil {
		return p.base
	}
	g := plot.New()
	g.BackgroundColor, g.TextHandler = nil, typesetter{}
	g.Title.TextStyle, g.Title.Padding = textStyle(titleSize, black, text.XCenter, text.YTop), -1
	g.X.Tick.Label = textStyle(tickSize, black, text.XCenter, text.YTop-0.2) // clear of the ticks
	g.Y.Tick.Label = textStyle(tickSize, black, text.XRight, text.YCenter)
	for _, a := range []*plot.Axis{&g.X, &g.Y} {
		a.Label.TextStyle = textStyle(labelSize, black, text.XCenter, text.YBottom)
		a.LineStyle, a.Padding = frameLine, 0
		a.Tick.LineStyle, a.Tick.Length, a.Tick.Marker = frameLine, tickLength, ticker{n: 5}
	}
	g.X.Label.Padding, g.Y.Label.Padding = 0.75*gap, gap
	g.Legend.TextStyle = textStyle(tickSize, black, text.XLeft, text.YBottom)
	g.Legend.Padding, g.Legend.ThumbnailWidth = 0.9, 18.5
	g.Add(backdrop{p}, seriesLayer{p})
	p.attach(g)
	return g
}

func (p *Plot) attach(g *plot.Plot) { p.base, p.x.Axis, p.y.Axis = g, &g.X, &g.Y }
