package figure

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/convspectra/convspectra/internal/atomicfile"
)

// WritePNG writes the plot as a PNG image of 144 dots an inch.
func (p *Plot) WritePNG(w io.Writer) error { return p.asGrid().WritePNG(w) }

// WriteSVG writes the plot as an SVG image.
func (p *Plot) WriteSVG(w io.Writer) error { return p.asGrid().WriteSVG(w) }

// WritePDF writes the plot as a PDF document of one page.
func (p *Plot) WritePDF(w io.Writer) error { return p.asGrid().WritePDF(w) }

// Save writes the plot to a file whose name ends in .png, .svg or .pdf.
func (p *Plot) Save(path string) error { return p.asGrid().Save(path) }

// WritePNG writes the figure as a PNG image of 144 dots an inch.
func (g *Grid) WritePNG(w io.Writer) error { return g.write(w, newPNGCanvas) }

// WriteSVG writes the figure as an SVG image.
func (g *Grid) WriteSVG(w io.Writer) error { return g.write(w, newSVGCanvas) }

// WritePDF writes the figure as a PDF document of one page.
func (g *Grid) WritePDF(w io.Writer) error { return g.write(w, newPDFCanvas) }

func (g *Grid) write(w io.Writer, newCanvas func(size vg.Point) vg.CanvasWriterTo) error {
	pg, err := g.layOut()
	if err != nil {
		return err
	}
	c := newCanvas(pg.size)
	if err := pg.draw(c); err != nil {
		return err
	}
	_, err = c.WriteTo(w)
	return err
}

// Save writes the figure to a file whose name ends in .png, .svg or .pdf.
func (g *Grid) Save(path string) error {
	write, ok := map[string]func(io.Writer) error{
		".png": g.WritePNG, ".svg": g.WriteSVG, ".pdf": g.WritePDF,
	}[strings.ToLower(filepath.Ext(path))]
	if !ok {
		return fmt.Errorf("figure: %s: the name must end in .png, .svg or .pdf", path)
	}
	return atomicfile.Write(path, write)
}
