package figure

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/convspectra/convspectra/internal/atomicfile"
)

// pixelsPerPoint makes PNGs 144 dots an inch.
const pixelsPerPoint = 2

// WritePNG writes the plot as a PNG image of 144 dots an inch.
func (p *Plot) WritePNG(w io.Writer) error { return p.alone().WritePNG(w) }

// WriteSVG writes the plot as an SVG image.
func (p *Plot) WriteSVG(w io.Writer) error { return p.alone().WriteSVG(w) }

// WritePDF writes the plot as a PDF document of one page.
func (p *Plot) WritePDF(w io.Writer) error { return p.alone().WritePDF(w) }

// Save writes the plot to a file whose name ends in .png, .svg or .pdf.
func (p *Plot) Save(path string) error { return p.alone().Save(path) }

// WritePNG writes the figure as a PNG image of 144 dots an inch.
func (g *Grid) WritePNG(w io.Writer) error {
	if err := g.check(); err != nil {
		return err
	}
	pg := g.layOut()
	c := vgimg.NewWith(vgimg.UseWH(pg.size.X, pg.size.Y), vgimg.UseDPI(72*pixelsPerPoint))
	pg.draw(c)
	return png.Encode(w, indexed(c.Image().(*image.RGBA)))
}

// WriteSVG writes the figure as an SVG image.
func (g *Grid) WriteSVG(w io.Writer) error {
	if err := g.check(); err != nil {
		return err
	}
	pg := g.layOut()
	c := vgsvg.New(pg.size.X, pg.size.Y)
	pg.draw(c)
	var b strings.Builder
	if _, err := c.WriteTo(&b); err != nil {
		return err
	}
	// The canvas embeds PNG data under the wrong media type.
	_, err := io.WriteString(w, strings.ReplaceAll(b.String(), "data:image/jpg;", "data:image/png;"))
	return err
}

// WritePDF writes the figure as a PDF document of one page.
func (g *Grid) WritePDF(w io.Writer) error {
	if err := g.check(); err != nil {
		return err
	}
	pg := g.layOut()
	c := pdfCanvas{vgpdf.New(pg.size.X, pg.size.Y)}
	pg.draw(c)
	_, err := c.WriteTo(w)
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

// pdfCanvas mends two faults of vgpdf.
type pdfCanvas struct{ *vgpdf.Canvas }

// DrawImage mirrors the image, which would be upside down.
func (c pdfCanvas) DrawImage(r vg.Rectangle, img image.Image) {
	c.Push()
	defer c.Pop()
	c.Translate(vg.Point{Y: r.Min.Y + r.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(r, img)
}

// SetColor passes straight components as if premultiplied. Otherwise translucent
// colours would be too dark.
func (c pdfCanvas) SetColor(clr color.Color) {
	c.Canvas.SetColor(color.RGBA(color.NRGBAModel.Convert(clr).(color.NRGBA)))
}
