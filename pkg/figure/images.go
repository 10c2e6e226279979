package figure

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	vgdraw "gonum.org/v1/plot/vg/draw"

	"github.com/convspectra/convspectra/internal/finite"
)

// Images returns a plot that shows each row of x as a picture of height×width pixels,
// with perLine pictures in a line. A row has its channels last. Three channels are red,
// green and blue; any other number are averaged into a grey that is darker for larger
// values. All the pictures share one scale, so every value must be finite.
func Images(title string, x mat.Matrix, height, width, perLine int) *Plot {
	p := Linear(title, "", "")
	var count, values int
	if x != nil {
		count, values = x.Dims()
	}
	if min(count, height, width, perLine) < 1 || values/height < width || values%(height*width) != 0 {
		p.fail("Images needs rows of height×width pixels, and at least one to a line")
		return p
	}
	if err := finite.Check("the images", x); err != nil {
		p.fail("%v", err)
		return p
	}
	channels, least, most := values/(height*width), mat.Min(x), mat.Max(x)
	level := func(v float64) uint8 { return uint8(math.Round(255 * (v - least) / cmp.Or(most-least, 1))) }
	zoom, border := max(1, 128/max(height, width)), max(1, width/8) // whole blocks keep the pixels sharp
	lines := (count + perLine - 1) / perLine
	sheet := image.NewRGBA(image.Rect(0, 0, zoom*perLine*(width+border), zoom*lines*(height+border)))
	draw.Draw(sheet, sheet.Bounds(), image.White, image.Point{}, draw.Src)
	for i := range count {
		row := mat.Row(nil, i, x)
		for at := range height * width {
			pixel := row[at*channels:][:channels]
			var c color.Color = color.Gray{Y: 255 - level(stat.Mean(pixel, nil))}
			if channels == 3 {
				c = color.RGBA{R: level(pixel[0]), G: level(pixel[1]), B: level(pixel[2]), A: 255}
			}
			left, top := i%perLine*(width+border)+at%width, i/perLine*(height+border)+at/width
			draw.Draw(sheet, image.Rect(zoom*left, zoom*top, zoom*(left+1), zoom*(top+1)), image.NewUniform(c), image.Point{}, draw.Src)
		}
	}
	g := plot.New()
	g.BackgroundColor, g.TextHandler, g.Title = nil, typesetter{}, p.Gonum().Title
	g.Add(fittedImage{sheet})
	g.HideAxes()
	return From(g)
}

// A fittedImage is drawn as large as fits, with square pixels.
type fittedImage struct{ image.Image }

func (f fittedImage) Plot(c vgdraw.Canvas, _ *plot.Plot) {
	size, room := f.Bounds().Size(), c.Size()
	half := vg.Point{X: vg.Length(size.X), Y: vg.Length(size.Y)}.Scale(min(room.X/vg.Length(size.X), room.Y/vg.Length(size.Y)) / 2)
	c.DrawImage(vg.Rectangle{Min: c.Center().Sub(half), Max: c.Center().Add(half)}, f.Image)
}
