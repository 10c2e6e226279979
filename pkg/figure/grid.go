package figure

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// A Grid is a figure of several plots.
type Grid struct {
	columns        int
	plots          []*Plot
	title, caption string
	size           size
}

// Panels arranges plots in rows of the given number of columns. A nil plot
// leaves its place empty.
func Panels(columns int, plots ...*Plot) *Grid {
	return &Grid{columns: columns, plots: slices.Clone(plots)}
}

// Title sets a heading above the panels.
func (g *Grid) Title(title string) *Grid { g.title = title; return g }

// Caption sets a paragraph below the panels.
func (g *Grid) Caption(caption string) *Grid { g.caption = caption; return g }

// Size sets the size of each panel, in inches, from 1.5 to 40.
func (g *Grid) Size(width, height float64) *Grid { g.size = inches(width, height); return g }

// size is a width and height in whole points. The zero value asks for the default.
type size struct {
	vg.Point
	err error
}

func inches(width, height float64) size {
	if !(min(width, height) >= 1.5 && max(width, height) <= 40) {
		return size{err: fmt.Errorf("figure: size %g × %g is not within 1.5 to 40 inches", width, height)}
	}
	return size{Point: vg.Point{X: vg.Length(math.Round(72 * width)), Y: vg.Length(math.Round(72 * height))}}
}

// asGrid returns a grid whose only panel is p.
func (p *Plot) asGrid() *Grid { return &Grid{columns: 1, plots: []*Plot{p}, size: p.size} }

func (g *Grid) check() error {
	if g.columns < 1 || len(g.plots) == 0 {
		return fmt.Errorf("figure: cannot arrange %d plots in %d columns", len(g.plots), g.columns)
	}
	errs := []error{g.size.err}
	for _, p := range g.plots {
		if p != nil {
			errs = append(errs, p.err)
		}
	}
	return errors.Join(errs...)
}

// panelSize shrinks the default as columns are added, to keep the figure within a page.
func (g *Grid) panelSize() vg.Point {
	if g.size.X > 0 {
		return g.size.Point
	}
	switch min(g.columns, len(g.plots)) {
	case 1:
		if p := g.plots[0]; p != nil && p.heat != nil && p.heat.rows == p.heat.cols {
			return vg.Point{X: 310, Y: 250}
		}
		return vg.Point{X: 380, Y: 240}
	case 2:
		return vg.Point{X: 270, Y: 215}
	default:
		return vg.Point{X: 220, Y: 190}
	}
}
