package multi

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// MaxValues bounds the frequencies of one run, times their length.
const MaxValues = 1 << 22

// A Written is a multi-index or a wave vector, or a pattern of them, as it was written.
type Written struct {
	Entries []Entry
	Style   Style
}

// A Style is a way to write an index.
type Style int

// The styles.
const (
	InOrder Style = iota // 2:0:1
	ByRows               // 2:0/0:1
	ByName               // 2@0:1@2, or 2@r0c0:1@r1c1
)

// An Entry gives a pixel the degree slope·k + degree. Only a pattern has slopes.
type Entry struct{ Pixel, Degree, slope int }

// Length returns the number of pixels up to the last that x names.
func (x Written) Length() (n int) {
	for _, e := range x.Entries {
		n = max(n, e.Pixel+1)
	}
	return n
}

// Index returns the multi-index that x names.
func (x Written) Index() Index {
	entries := make([]int, x.Length())
	for _, e := range x.Entries {
		entries[e.Pixel] = e.Degree
	}
	return Of(entries)
}

// at returns the member k of a pattern.
func (x Written) at(k int) (Written, error) {
	member := Written{make([]Entry, len(x.Entries)), x.Style}
	for i, e := range x.Entries {
		degree := int64(e.slope)*int64(k) + int64(e.Degree)
		if degree < math.MinInt32 || degree > math.MaxInt32 {
			return Written{}, fmt.Errorf("at k = %d a pattern has the entry %d, which is too large", k, degree)
		}
		member.Entries[i] = Entry{Pixel: e.Pixel, Degree: int(degree)}
	}
	return member, nil
}

// A Layout says where the pixels lie. The zero layout is a signal.
type Layout struct{ Height, Width int }

// IsImage reports whether the pixels lie in rows.
func (l Layout) IsImage() bool { return l.Height > 0 }

// Place returns a pixel's row and column.
func (l Layout) Place(pixel int) (row, column int) {
	if !l.IsImage() {
		return 0, pixel
	}
	return pixel / l.Width, pixel % l.Width
}

// pixel is the inverse of Place.
func (l Layout) pixel(row, column int) (int, error) {
	switch {
	case l.IsImage() && (row < 0 || row >= l.Height || column < 0 || column >= l.Width):
		return 0, fmt.Errorf("the pixel r%dc%d is outside the image, which runs from r0c0 to r%dc%d", row, column, l.Height-1, l.Width-1)
	case !l.IsImage() && (column < 0 || column >= MaxValues):
		return 0, fmt.Errorf("there is no pixel %d: they are counted from 0, to less than %d", column, MaxValues)
	}
	return row*l.Width + column, nil
}

// Name returns a pixel's name.
func (l Layout) Name(pixel int) string {
	if row, column := l.Place(pixel); l.IsImage() {
		return fmt.Sprintf("r%dc%d", row, column)
	}
	return strconv.Itoa(pixel)
}

// Text writes x as [Layout.Parse] reads it.
func (l Layout) Text(x Written) string {
	var text strings.Builder
	for i, e := range x.Entries {
		if _, column := l.Place(e.Pixel); i > 0 && x.Style == ByRows && column == 0 {
			text.WriteByte('/')
		} else if i > 0 {
			text.WriteByte(':')
		}
		text.WriteString(e.text())
		if x.Style == ByName {
			text.WriteString("@" + l.Name(e.Pixel))
		}
	}
	return text.String()
}

func (e Entry) text() string {
	if e.slope == 0 {
		return strconv.Itoa(e.Degree)
	}
	text := strconv.Itoa(e.slope)
	if e.slope == 1 || e.slope == -1 {
		text = strings.TrimSuffix(text, "1")
	}
	if e.Degree == 0 {
		return text + "k"
	}
	return fmt.Sprintf("%sk%+d", text, e.Degree)
}

// Cell is [Layout.Text], or a number for a single degree.
func (l Layout) Cell(x Written) any {
	if len(x.Entries) == 1 && x.Style == InOrder {
		return x.Entries[0].Degree
	}
	return l.Text(x)
}
