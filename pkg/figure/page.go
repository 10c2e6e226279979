package figure

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A page is a [Grid] whose panels have been positioned.
type page struct {
	size           vg.Point
	panels         []*panel
	title, caption string
}

// textHeight returns the height of a text with margins, in whole points, or 0 if it is empty.
func textHeight(s string, style text.Style, margins vg.Length) vg.Length {
	if s == "" {
		return 0
	}
	return vg.Length(math.Ceil(float64(style.Height(s) + margins)))
}

func (g *Grid) layOut() (*page, error) {
	if err := g.check(); err != nil {
		return nil, err
	}
	tiles := draw.Tiles{PadLeft: gap, PadRight: gap, PadTop: gap, PadBottom: gap, PadX: 2 * gap, PadY: 2 * gap}
	tiles.Cols = min(g.columns, len(g.plots))
	tiles.Rows = (len(g.plots) + tiles.Cols - 1) / tiles.Cols
	size := vg.Point{X: vg.Length(tiles.Cols) * g.panelSize().X, Y: vg.Length(tiles.Rows) * g.panelSize().Y}
	pg := &page{title: wrap(g.title, headingStyle, size.X-6*gap), caption: wrap(g.caption, captionStyle, size.X-6*gap)}
	body := draw.Canvas{Rectangle: vg.Rectangle{Max: size}.Add(vg.Point{Y: textHeight(pg.caption, captionStyle, 2*gap)})}
	pg.size = body.Max.Add(vg.Point{Y: textHeight(pg.title, headingStyle, 2*gap)})

	plots, notes := make([][]*plot.Plot, tiles.Rows), make([]vg.Length, tiles.Rows)
	for row := range plots {
		plots[row] = make([]*plot.Plot, tiles.Cols)
	}
	for i, source := range g.plots {
		if source == nil {
			continue
		}
		row, col := i/tiles.Cols, i%tiles.Cols
		p, err := newPanel(source, tiles.At(body, col, row).Rectangle)
		if err != nil {
			return nil, err
		}
		p.row, p.col = row, col
		pg.panels, plots[row][col] = append(pg.panels, p), &p.plot
		notes[row] = max(notes[row], textHeight(p.note, noteStyle, 0))
	}
	// Room for a legend can change a panel's tick labels, and so move the others.
	for pass := range min(len(pg.panels), 2) {
		aligned := plot.Align(plots, tiles, body)
		for _, p := range pg.panels {
			outer := draw.Crop(aligned[p.row][p.col], 0, 0, notes[p.row], 0).Rectangle
			if pass > 0 && outer == p.outer {
				continue
			}
			p.outer = outer
			if err := p.catchPanic(p.arrange); err != nil {
				return nil, err
			}
		}
	}
	return pg, nil
}

func (pg *page) draw(dst vg.Canvas) error {
	c := draw.NewCanvas(portableCanvas{dst}, pg.size.X, pg.size.Y)
	if _, ok := dst.(*pngCanvas); !ok { // a PNG canvas is white already
		c.SetColor(white)
		c.Fill(c.Path())
	}
	for _, p := range pg.panels {
		if err := p.catchPanic(func() { p.draw(c) }); err != nil {
			return err
		}
	}
	c.FillText(headingStyle, vg.Point{X: c.Center().X, Y: c.Max.Y - gap}, pg.title)
	c.FillText(captionStyle, vg.Point{X: 3 * gap, Y: gap}, pg.caption)
	return nil
}
