package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/combin"
)

// maxFrequencyValues bounds the frequencies of one run, times their length.
const maxFrequencyValues = 1 << 22

// An index is a multi-index or a wave vector, or a pattern of them, as it was written.
type index struct {
	entries []entry
	style   indexStyle
}

type indexStyle int

const (
	inOrder indexStyle = iota // 2:0:1
	byRows                    // 2:0/0:1
	byName                    // 2@0:1@2, or 2@r0c0:1@r1c1
)

// An entry gives a pixel the degree slope·k + degree. Only a pattern has slopes.
type entry struct{ pixel, degree, slope int }

// length returns the number of pixels up to the last that x names.
func (x index) length() (n int) {
	for _, e := range x.entries {
		n = max(n, e.pixel+1)
	}
	return n
}

// degrees returns the degree on each of the first n pixels.
func (x index) degrees(n int) []int {
	degrees := make([]int, n)
	for _, e := range x.entries {
		degrees[e.pixel] = e.degree
	}
	return degrees
}

// at returns the member k of a pattern.
func (x index) at(k int) (index, error) {
	member := index{make([]entry, len(x.entries)), x.style}
	for i, e := range x.entries {
		degree := int64(e.slope)*int64(k) + int64(e.degree)
		if degree < math.MinInt32 || degree > math.MaxInt32 {
			return index{}, fmt.Errorf("at k = %d a pattern has the entry %d, which is too large", k, degree)
		}
		member.entries[i] = entry{pixel: e.pixel, degree: int(degree)}
	}
	return member, nil
}

// A layout says where the pixels lie. The zero layout is a signal.
type layout struct{ height, width int }

func (l layout) isImage() bool { return l.height > 0 }

// place returns a pixel's row and column.
func (l layout) place(pixel int) (row, column int) {
	if !l.isImage() {
		return 0, pixel
	}
	return pixel / l.width, pixel % l.width
}

// pixel is the inverse of place.
func (l layout) pixel(row, column int) (int, error) {
	switch {
	case l.isImage() && (row < 0 || row >= l.height || column < 0 || column >= l.width):
		return 0, fmt.Errorf("the pixel r%dc%d is outside the image, which runs from r0c0 to r%dc%d", row, column, l.height-1, l.width-1)
	case !l.isImage() && (column < 0 || column >= maxFrequencyValues):
		return 0, fmt.Errorf("there is no pixel %d: they are counted from 0, to less than %d", column, maxFrequencyValues)
	}
	return row*l.width + column, nil
}

func (l layout) name(pixel int) string {
	if row, column := l.place(pixel); l.isImage() {
		return fmt.Sprintf("r%dc%d", row, column)
	}
	return strconv.Itoa(pixel)
}

// text writes x as parseIndices reads it.
func (l layout) text(x index) string {
	var text strings.Builder
	for i, e := range x.entries {
		if _, column := l.place(e.pixel); i > 0 && x.style == byRows && column == 0 {
			text.WriteByte('/')
		} else if i > 0 {
			text.WriteByte(':')
		}
		text.WriteString(e.text())
		if x.style == byName {
			text.WriteString("@" + l.name(e.pixel))
		}
	}
	return text.String()
}

func (e entry) text() string {
	if e.slope == 0 {
		return strconv.Itoa(e.degree)
	}
	text := strconv.Itoa(e.slope)
	if e.slope == 1 || e.slope == -1 {
		text = strings.TrimSuffix(text, "1")
	}
	if e.degree == 0 {
		return text + "k"
	}
	return fmt.Sprintf("%sk%+d", text, e.degree)
}

// cell is text, or a number for a single degree.
func (l layout) cell(x index) any {
	if len(x.entries) == 1 && x.style == inOrder {
		return x.entries[0].degree
	}
	return l.text(x)
}

// A span is a range of whole numbers.
type span struct{ first, count int }

var (
	errUnreadable = errors.New("unreadable")
	errNoImage    = errors.New("rows and columns need an image: give --shape HxWxC, such as 4x4x3 (on the torus, with one channel)")

	linearForm = regexp.MustCompile(`^([-+]?)(\d{0,9})k([-+]\d{1,9})?$`)
	rowColumn  = regexp.MustCompile(`^r([^c]+)c(.+)$`)
)

// parseSpan reads a number, or lo..hi.
func parseSpan(text string) (span, error) {
	loText, hiText, isRange := strings.Cut(text, "..")
	if !isRange {
		hiText = loText
	}
	lo, loErr := strconv.ParseInt(strings.TrimSpace(loText), 10, 32)
	hi, hiErr := strconv.ParseInt(strings.TrimSpace(hiText), 10, 32)
	switch {
	case loErr != nil || hiErr != nil:
		return span{}, errUnreadable
	case hi < lo:
		return span{}, fmt.Errorf("the range %s is empty: put the lower end first", text)
	}
	return span{int(lo), int(hi - lo + 1)}, nil
}

// parsePlaces reads rROWScCOLUMNS, or columns alone.
func (l layout) parsePlaces(text string) (rows, columns span, err error) {
	match := rowColumn.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		columns, err = parseSpan(text)
		return span{0, 1}, columns, err
	}
	if !l.isImage() {
		return rows, columns, errNoImage
	}
	if rows, err = parseSpan(match[1]); err == nil {
		columns, err = parseSpan(match[2])
	}
	return rows, columns, err
}

// parsePixels is parsePlaces for the name of a pixel, which on an image must have its row.
func (l layout) parsePixels(text string) (rows, columns span, err error) {
	rows, columns, err = l.parsePlaces(text)
	if err == nil && l.isImage() && !strings.Contains(text, "r") {
		err = fmt.Errorf("name a pixel of an image by its row and column, such as r1c2, and not as %s", text)
	}
	return rows, columns, err
}

// A sweep is an entry with its ranges.
type sweep struct {
	slope                  int
	degrees, rows, columns span
}

// parseSweeps reads the entries of one multi-index or pattern.
func (l layout) parseSweeps(item string) (sweeps []sweep, style indexStyle, err error) {
	if strings.Contains(item, "@") {
		style = byName
	}
	if strings.Contains(item, "/") {
		if style == byName {
			return nil, 0, errUnreadable
		} else if !l.isImage() {
			return nil, 0, errNoImage
		}
		style = byRows
	}
	for row, line := range strings.Split(item, "/") {
		for column, field := range strings.Split(line, ":") {
			t := sweep{rows: span{row, 1}, columns: span{column, 1}}
			degree, pixel, named := strings.Cut(field, "@")
			if named != (style == byName) {
				return nil, 0, fmt.Errorf("%q names the pixels of some entries: name all with @, or none", item)
			} else if named {
				if t.rows, t.columns, err = l.parsePixels(pixel); err != nil {
					return nil, 0, err
				}
			}
			if match := linearForm.FindStringSubmatch(strings.TrimSpace(degree)); match != nil {
				if match[2] == "" {
					match[2] = "1"
				}
				t.slope, _ = strconv.Atoi(match[1] + match[2])
				degree = match[3]
				if degree == "" {
					degree = "0"
				}
			}
			if t.degrees, err = parseSpan(degree); err != nil {
				return nil, 0, err
			}
			sweeps = append(sweeps, t)
		}
	}
	return sweeps, style, nil
}

// parseIndices reads multi-indices or patterns between commas. Any number in them may be
// a range lo..hi, of which the last runs fastest.
func (l layout) parseIndices(text string, patterns bool) (indices []index, err error) {
	advice := "write whole numbers (0,1,2), multi-indices (2:0:1), ranges (0..1000, 0..4:0..4) or degrees at pixels (2@0:1@5, 2@r0c0:1@r1c2)"
	if patterns {
		advice = "write a multi-index in which some degrees depend on k, such as k:0:k, 2k+1:1 or k@r0c0:k@r1c2"
	}
	var size float64
	for item := range strings.SplitSeq(text, ",") {
		sweeps, style, err := l.parseSweeps(item)
		switch sloped := slices.ContainsFunc(sweeps, func(t sweep) bool { return t.slope != 0 }); {
		case errors.Is(err, errUnreadable), err == nil && patterns && !sloped:
			return nil, fmt.Errorf("cannot read %q: %s", item, advice)
		case err != nil:
			return nil, err
		case sloped && !patterns:
			return nil, fmt.Errorf("%q is a pattern: write --pattern %[1]s, with the values of k in --k", item)
		}
		count := float64(len(sweeps))
		for _, t := range sweeps {
			count *= float64(t.degrees.count) * float64(t.rows.count) * float64(t.columns.count)
		}
		size += count
		if err := checkFrequencyValues(size); err != nil {
			return nil, err
		}
		expanded, err := l.expand(sweeps, style)
		if err != nil {
			return nil, err
		} else if expanded == nil {
			return nil, fmt.Errorf("%q names a pixel twice", item)
		}
		indices = append(indices, expanded...)
	}
	return indices, nil
}

func checkFrequencyValues(size float64) error {
	if size > maxFrequencyValues {
		return fmt.Errorf("the frequencies come to %.3g numbers or more, and the limit is %d", size, maxFrequencyValues)
	}
	return nil
}

// expand runs through the ranges of the sweeps, and skips the indices in which two meet on a pixel.
func (l layout) expand(sweeps []sweep, style indexStyle) (indices []index, err error) {
	var counts []int
	for _, t := range sweeps {
		counts = append(counts, t.degrees.count, t.rows.count, t.columns.count)
	}
	at, taken := make([]int, len(counts)), map[int]bool{}
	for all := combin.NewCartesianGenerator(counts); all.Next(); {
		all.Product(at)
		x := index{make([]entry, len(sweeps)), style}
		clear(taken)
		for i, t := range sweeps {
			pixel := t.columns.first + at[3*i+2]
			if style != inOrder {
				if pixel, err = l.pixel(t.rows.first+at[3*i+1], pixel); err != nil {
					return nil, err
				}
			}
			x.entries[i], taken[pixel] = entry{pixel, t.degrees.first + at[3*i], t.slope}, true
		}
		if len(taken) == len(sweeps) {
			indices = append(indices, x)
		}
	}
	return indices, nil
}
