package kernel

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// maxValues bounds the length of one input, so that no index overflows.
const maxValues = 1 << 28

// A Shape says how a flat input divides into pixels. Channel c of the pixel in
// row i and column j is at index (i·Width+j)·Channels+c.
//
// The zero Shape is a one-dimensional signal with one channel, of any length.
type Shape struct {
	Height   int // 0 for a one-dimensional signal
	Width    int // 0 to take it from the input's length
	Channels int // 0 means 1
}

// ParseShape reads a shape written as D, DxC or HxWxC.
func ParseShape(text string) (Shape, error) {
	fields := strings.Split(strings.NewReplacer("X", "x", "×", "x").Replace(text), "x")
	n := make([]int, len(fields))
	for i, f := range fields {
		var err error
		if n[i], err = strconv.Atoi(strings.TrimSpace(f)); err != nil || n[i] < 1 || i > 2 {
			return Shape{}, fmt.Errorf("shape %q: write D, DxC or HxWxC in positive whole numbers, such as 8x8x1", text)
		}
	}
	var s Shape
	switch len(n) {
	case 1:
		s = Shape{Width: n[0], Channels: 1}
	case 2:
		s = Shape{Width: n[0], Channels: n[1]}
	default:
		s = Shape{Height: n[0], Width: n[1], Channels: n[2]}
	}
	return s.resolve(anyDim)
}

// String writes s as [ParseShape] reads it, with ? for a width not yet known.
func (s Shape) String() string {
	text := "?"
	if s.Width != 0 {
		text = strconv.Itoa(s.Width)
	}
	if s.Height != 0 {
		return fmt.Sprintf("%dx%sx%d", s.Height, text, cmp.Or(s.Channels, 1))
	}
	if s.Channels > 1 {
		return fmt.Sprintf("%sx%d", text, s.Channels)
	}
	return text
}

// rows counts a signal as one row.
func (s Shape) rows() int { return cmp.Or(s.Height, 1) }

func (s Shape) pixels() int { return s.rows() * s.Width }

func (s Shape) values() int { return s.pixels() * s.Channels }

// resolve fills in s for inputs of dim values.
func (s Shape) resolve(dim int) (Shape, error) {
	s.Channels = cmp.Or(s.Channels, 1)
	if s.Height < 0 || s.Width < 0 || s.Channels < 0 {
		return s, fmt.Errorf("shape %v has a negative size", s)
	}
	if float64(s.rows())*float64(max(s.Width, 1))*float64(s.Channels) > maxValues {
		return s, fmt.Errorf("shape %v has more than %d values", s, maxValues)
	}
	if dim == anyDim {
		return s, nil
	}
	if s.Width == 0 {
		column := s.rows() * s.Channels
		if dim%column != 0 {
			return s, fmt.Errorf("shape %v needs a multiple of %d values, and the inputs have %d", s, column, dim)
		}
		s.Width = dim / column
		if dim > maxValues {
			return s, fmt.Errorf("the inputs have %d values, more than %d", dim, maxValues)
		}
	}
	if n := s.values(); n != dim {
		return s, fmt.Errorf("shape %v has %d values, and the inputs have %d", s, n, dim)
	}
	return s, nil
}

// Padding says what a window sees past the edge of the input.
type Padding int

const (
	// Circular windows start at their own pixel, run forward and wrap around.
	Circular Padding = iota
	// NoPad keeps only the windows that fit. It is for [Local] and [Conv].
	NoPad
	// ZeroPad centres an odd window on its pixel and sees zeros outside. It is
	// for [CGPK] and [CNTK].
	ZeroPad
)

// String returns the padding's name in a spec.
func (p Padding) String() string { return enumName(p, "circular", "none", "zero") }

func enumName[T ~int](v T, names ...string) string {
	if v < 0 || int(v) >= len(names) {
		return strconv.Itoa(int(v))
	}
	return names[v]
}
