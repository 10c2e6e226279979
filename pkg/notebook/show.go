package notebook

import (
	"bytes"
	"fmt"
	"image/png"
	"io"
)

// A Picture can write itself as a PNG image, as the figures of package figure do.
// figure.From makes one of any gonum plot.
type Picture interface {
	WritePNG(w io.Writer) error
}

// Show draws a picture in the cell's output. Outside a kernel it draws the
// picture all the same, and prints its size.
func Show(p Picture) {
	var buf bytes.Buffer
	MustOK(p.WritePNG(&buf))
	size := Must(png.DecodeConfig(bytes.NewReader(buf.Bytes())))
	current.show(display{
		text: fmt.Sprintf("[figure, %d×%d pixels]", size.Width, size.Height),
		png:  buf.Bytes(),
	})
}

// Markdown shows text as Markdown, with LaTeX between dollar signs.
func Markdown(text string) {
	current.show(display{text: text, markdown: text})
}

// Markdownf is [Markdown] of the formatted text.
func Markdownf(format string, args ...any) {
	Markdown(fmt.Sprintf(format, args...))
}

// Must returns v, or ends the cell if err is not nil.
func Must[T any](v T, err error) T {
	MustOK(err)
	return v
}

// Must2 is [Must] for a call with two results and an error.
func Must2[T, U any](v T, w U, err error) (T, U) {
	MustOK(err)
	return v, w
}

// Require ends the cell unless ok. It refuses a value of a parameter that the cell
// cannot use, or that would cost too much; the message says what is allowed.
func Require(ok bool, format string, args ...any) {
	if !ok {
		current.fatalf("out of range: "+format, args...)
	}
}

// MustOK ends the cell if err is not nil.
func MustOK(err error) {
	if err != nil {
		current.fatalf("error: %v", err)
	}
}
