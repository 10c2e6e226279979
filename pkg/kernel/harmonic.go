package kernel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// maxHarmonicDegree is the highest degree that package spectrum takes.
const maxHarmonicDegree = 100_000

// Harmonic is the kernel ∏ Q_k(tᵢ), with a degree k and a cosine tᵢ for each pixel.
// As a teacher it is one pattern: a random spherical harmonic of those degrees, with
// variance 1. Pixels beyond Degrees have degree 0. On the hypercube the degrees are 0 or 1, and the
// pattern is the product of the pixels that have 1.
//
// With the zero Shape the whole input is one pixel, unless [OnPixels] says otherwise.
type Harmonic struct {
	Degrees []int
	// Columns, if not 0, cuts Degrees into rows of that length, which lie in the top
	// left corner of an image. Otherwise they run through the pixels in order.
	Columns int
	Shape   Shape
}

// pixelDegrees returns the degrees in the order of the pixels.
func (k Harmonic) pixelDegrees() []int {
	if k.Columns == 0 {
		return slices.Clone(k.Degrees)
	}
	var degrees []int
	for i, row := range slices.Collect(slices.Chunk(k.Degrees, k.Columns)) {
		degrees = append(append(degrees, make([]int, max(0, i*k.Shape.Width-len(degrees)))...), row...)
	}
	return degrees
}

// String returns the kernel's spec.
func (k Harmonic) String() string { return "harmonic:k=" + k.index() }

func (k Harmonic) name() (string, error) { return fmt.Sprintf("%v on %v", k, k.Shape), nil }

func (k Harmonic) index() string {
	var text []byte
	for i, degree := range k.Degrees {
		if i > 0 && k.Columns > 0 && i%k.Columns == 0 {
			text = append(text, '/')
		} else if i > 0 {
			text = append(text, ':')
		}
		text = strconv.AppendInt(text, int64(degree), 10)
	}
	return string(text)
}

// harmonic parses the key k, which holds degrees with colons between them, and slashes between rows.
func (f *fields) harmonic(shape Shape) Harmonic {
	text, ok := f.values["k"]
	if !ok {
		f.fail(errors.New("k is missing; add k=1:0:1, for example"))
	}
	rows, err := multi.ParseRows(text)
	if err != nil {
		f.fail(fmt.Errorf("k is %q, and must be a degree for each pixel, such as 1:0:1, or 1:0/0:1 for the rows of an image", text))
	}
	if len(rows) == 1 {
		return Harmonic{Degrees: rows[0], Shape: shape}
	}
	k := Harmonic{Shape: shape}
	for _, row := range rows {
		k.Columns = max(k.Columns, len(row))
	}
	for _, row := range rows {
		k.Degrees = append(append(k.Degrees, row...), make([]int, k.Columns-len(row))...)
	}
	return k
}

func (k Harmonic) resolve(dim int) (_ Harmonic, err error) {
	switch n := len(k.Degrees); {
	case n == 0:
		return k, errors.New("a harmonic needs a degree")
	case slices.Min(k.Degrees) < 0 || slices.Max(k.Degrees) > maxHarmonicDegree:
		return k, fmt.Errorf("the degrees %s must be from 0 to %d", k.index(), maxHarmonicDegree)
	case k.Columns < 0 || k.Columns > 0 && n%k.Columns != 0:
		return k, fmt.Errorf("%d degrees do not make rows of %d", n, k.Columns)
	}
	if k.Shape == (Shape{}) {
		if dim == anyDim {
			return k, nil
		}
		if len(k.Degrees) > 1 {
			return k, fmt.Errorf("the index %s has %d entries, and the input is one pixel; use a multisphere, or a shape with channels", k.index(), len(k.Degrees))
		}
		k.Shape = Shape{Width: 1, Channels: dim}
	}
	if k.Shape, err = k.Shape.resolve(dim); err != nil {
		return k, err
	}
	switch s := k.Shape; {
	case s.Width == 0:
	case k.Columns > s.Width || k.Columns > 0 && len(k.Degrees)/k.Columns > s.rows():
		return k, fmt.Errorf("the index %s has %d rows of %d, and does not fit the shape %v", k.index(), len(k.Degrees)/k.Columns, k.Columns, s)
	case len(k.Degrees) > s.pixels():
		return k, fmt.Errorf("the index %s is longer than the input: it has %d entries, for %d pixels", k.index(), len(k.Degrees), s.pixels())
	case dim != anyDim && s.Channels == 1 && slices.Max(k.Degrees) > 1:
		return k, fmt.Errorf("the index %s has a degree above 1, and a pixel of one channel, as on the hypercube, has only the degrees 0 and 1; "+
			"1:1 is the product of two pixels", k.index())
	}
	return k, nil
}

// Eval returns the kernel at the cosines between the pixels of x and y. The cosine of a
// zero pixel is taken to be 0.
func (k Harmonic) Eval(x, y []float64) float64 {
	k = mustResolve(k, x, y)
	zeta, product := k.Shape.Channels, 1.0
	for i, degree := range k.pixelDegrees() {
		if degree > 0 {
			product *= sphere.Gegenbauer(zeta, degree, pixelCosine(x[i*zeta:(i+1)*zeta], y[i*zeta:(i+1)*zeta]))
		}
	}
	return product
}

// Cross returns the kernel between the rows of x and y, and scales each pixel only once.
func (k Harmonic) Cross(ctx context.Context, x, y *mat.Dense) (*mat.Dense, error) {
	k, err := resolveFor(k, x, y)
	if err != nil {
		return nil, err
	}
	rows, cols, zeta := x.RawMatrix().Rows, y.RawMatrix().Rows, k.Shape.Channels
	m := mat.NewDense(rows, cols, slices.Repeat([]float64{1}, rows*cols))
	for pixel, degree := range k.pixelDegrees() {
		if degree == 0 {
			continue
		}
		right := directions(y, pixel, zeta)
		for i, u := range directions(x, pixel, zeta) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			row := m.RawRowView(i)
			for j, v := range right {
				row[j] *= sphere.Gegenbauer(zeta, degree, max(-1, min(1, floats.Dot(u, v))))
			}
		}
	}
	return m, nil
}

// directions returns one pixel of each row of x, scaled to unit length unless it is zero.
func directions(x *mat.Dense, pixel, channels int) [][]float64 {
	all := make([][]float64, x.RawMatrix().Rows)
	for i := range all {
		all[i] = slices.Clone(x.RawRowView(i)[pixel*channels : (pixel+1)*channels])
		if norm := floats.Norm(all[i], 2); norm > 0 {
			for c := range all[i] {
				all[i][c] /= norm
			}
		}
	}
	return all
}
