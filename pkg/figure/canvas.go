package figure

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"

	xdraw "golang.org/x/image/draw"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// pixelsPerPoint makes PNGs 144 dots an inch.
const pixelsPerPoint = 2

// snap moves a point to the middle of a PNG pixel.
func snap(p vg.Point) vg.Point {
	middle := func(v vg.Length) vg.Length { return vg.Length(math.Floor(float64(v)*pixelsPerPoint+1e-6) + 0.5) }
	return vg.Point{X: middle(p.X), Y: middle(p.Y)}.Scale(1.0 / pixelsPerPoint)
}

// A portableCanvas makes text and images look alike in all formats.
type portableCanvas struct{ vg.Canvas }

// FillString fills outlines, because vgpdf encodes strings in an 8-bit code page
// and vgsvg relies on the reader's fonts.
func (c portableCanvas) FillString(face font.Face, at vg.Point, s string) {
	if _, path := typeset([]run{{s, 1, 0}}, face, at.Add); len(path) > 0 {
		c.Fill(path)
	}
}

// DrawImage enlarges the image to whole PNG pixels, so that no canvas blurs its
// cells. It also reduces it to 8 bits a channel, which vgpdf needs.
func (c portableCanvas) DrawImage(r vg.Rectangle, src image.Image) {
	r = vg.Rectangle{Min: snap(r.Min), Max: snap(r.Max)}.Add(vg.Point{X: -0.5, Y: -0.5}.Scale(1.0 / pixelsPerPoint))
	size, bounds := r.Size().Scale(pixelsPerPoint), src.Bounds()
	dst := image.NewRGBA(image.Rect(0, 0, max(bounds.Dx(), int(size.X)), max(bounds.Dy(), int(size.Y))))
	xdraw.NearestNeighbor.Scale(dst, dst.Rect, src, bounds, xdraw.Src, nil)
	c.Canvas.DrawImage(r, dst)
}

// A pngCanvas keeps thin horizontal and vertical lines sharp, and writes 256 colours.
type pngCanvas struct {
	*vgimg.Canvas
	thin bool
}

func newPNGCanvas(size vg.Point) vg.CanvasWriterTo {
	return &pngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(size.X, size.Y), vgimg.UseDPI(72*pixelsPerPoint))}
}

func (c *pngCanvas) WriteTo(w io.Writer) (int64, error) {
	var b bytes.Buffer
	if err := png.Encode(&b, indexed(c.Image().(*image.RGBA))); err != nil {
		return 0, err
	}
	return b.WriteTo(w)
}

func (c *pngCanvas) SetLineWidth(w vg.Length) {
	c.thin = w <= thinWidth
	c.Canvas.SetLineWidth(w)
}

func (c *pngCanvas) Stroke(p vg.Path) {
	if c.thin && len(p) == 2 && p[1].Type == vg.LineComp && (p[0].Pos.X == p[1].Pos.X || p[0].Pos.Y == p[1].Pos.Y) {
		p = vg.Path{{Type: vg.MoveComp, Pos: snap(p[0].Pos)}, {Type: vg.LineComp, Pos: snap(p[1].Pos)}}
	}
	c.Canvas.Stroke(p)
}

// An svgCanvas corrects the media type under which vgsvg embeds PNG data.
type svgCanvas struct{ *vgsvg.Canvas }

func newSVGCanvas(size vg.Point) vg.CanvasWriterTo { return svgCanvas{vgsvg.New(size.X, size.Y)} }

func (c svgCanvas) WriteTo(w io.Writer) (int64, error) {
	var b bytes.Buffer
	if _, err := c.Canvas.WriteTo(&b); err != nil {
		return 0, err
	}
	n, err := w.Write(bytes.ReplaceAll(b.Bytes(), []byte("data:image/jpg;"), []byte("data:image/png;")))
	return int64(n), err
}

// A pdfCanvas mends two faults of vgpdf.
type pdfCanvas struct{ *vgpdf.Canvas }

func newPDFCanvas(size vg.Point) vg.CanvasWriterTo { return pdfCanvas{vgpdf.New(size.X, size.Y)} }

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
	if clr != nil {
		clr = color.RGBA(color.NRGBAModel.Convert(clr).(color.NRGBA))
	}
	c.Canvas.SetColor(clr)
}
