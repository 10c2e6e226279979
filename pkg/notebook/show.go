package notebook

import (
	"bytes"
	"fmt"
	"image/png"
	"io"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"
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

// maxMatrixSide is the most rows or columns that Matrix typesets.
const maxMatrixSide = 12

// Matrix typesets the equation name = m, to four digits. The name is LaTeX.
// Rows and columns past the twelfth are left out, and dots stand for them.
func Matrix(name string, m mat.Matrix) {
	rows, cols := m.Dims()
	var lines []string
	for i := range min(rows, maxMatrixSide) {
		var entries []string
		for j := range min(cols, maxMatrixSide) {
			entries = append(entries, texNumber(m.At(i, j)))
		}
		if cols > maxMatrixSide {
			entries = append(entries, `\cdots`)
		}
		lines = append(lines, strings.Join(entries, " & "))
	}
	if rows > maxMatrixSide {
		lines = append(lines, `\vdots`)
	}
	current.show(display{
		text:     fmt.Sprintf("%s =\n%.4g", name, mat.Formatted(m, mat.Excerpt(maxMatrixSide/2), mat.Squeeze())),
		markdown: fmt.Sprintf(`$$%s = \begin{pmatrix} %s \end{pmatrix}$$`, name, strings.Join(lines, ` \\ `)),
	})
}

func texNumber(x float64) string {
	s := strconv.FormatFloat(x, 'g', 4, 64)
	mantissa, exponent, ok := strings.Cut(s, "e")
	if !ok {
		return s
	}
	power, _ := strconv.Atoi(exponent)
	return fmt.Sprintf(`%s \times 10^{%d}`, mantissa, power)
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
