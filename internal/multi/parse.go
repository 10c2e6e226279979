package multi

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/combin"
)

// A span is a range of whole numbers.
type span struct{ first, count int }

var (
	errUnreadable = errors.New("unreadable")
	errNoImage    = errors.New("rows and columns need an image: give `shape` HxWxC, such as 4x4x3 (on the torus, with one channel)")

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
func (l Layout) parsePlaces(text string) (rows, columns span, err error) {
	match := rowColumn.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		columns, err = parseSpan(text)
		return span{0, 1}, columns, err
	}
	if !l.IsImage() {
		return rows, columns, errNoImage
	}
	if rows, err = parseSpan(match[1]); err == nil {
		columns, err = parseSpan(match[2])
	}
	return rows, columns, err
}

// parsePixels is parsePlaces for the name of a pixel, which on an image must have its row.
func (l Layout) parsePixels(text string) (rows, columns span, err error) {
	rows, columns, err = l.parsePlaces(text)
	if err == nil && l.IsImage() && !strings.Contains(text, "r") {
		err = fmt.Errorf("name a pixel of an image by its row and column, such as r1c2, and not as %s", text)
	}
	return rows, columns, err
}

// A sweep is one entry as it was written, whose degree, row and column may each be a range.
type sweep struct {
	slope                  int
	degrees, rows, columns span
}

// parseSweeps reads the entries of one multi-index or pattern.
func (l Layout) parseSweeps(item string) (sweeps []sweep, style Style, err error) {
	if strings.Contains(item, "@") {
		style = ByName
	}
	if strings.Contains(item, "/") {
		if style == ByName {
			return nil, 0, errUnreadable
		} else if !l.IsImage() {
			return nil, 0, errNoImage
		}
		style = ByRows
	}
	for row, line := range strings.Split(item, "/") {
		for column, field := range strings.Split(line, ":") {
			t := sweep{rows: span{row, 1}, columns: span{column, 1}}
			degree, pixel, named := strings.Cut(field, "@")
			if named != (style == ByName) {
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

// Parse reads multi-indices or patterns between commas. Any number in them may be
// a range lo..hi, of which the last runs fastest:
//
//	0..20            the degrees 0 to 20
//	2:0:1, 0..4:0..4 multi-indices, from the first pixel on
//	2:0/0:1          the rows of an image
//	2@0:1@5          degrees at pixels, which on an image are named as in 2@r0c0:1@r1c2
func (l Layout) Parse(text string, patterns bool) (indices []Written, err error) {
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
			return nil, fmt.Errorf("%q is a pattern: give it as `pattern` %s, and the values of k as `k`", item, item)
		}
		count := float64(len(sweeps))
		for _, t := range sweeps {
			count *= float64(t.degrees.count) * float64(t.rows.count) * float64(t.columns.count)
		}
		size += count
		if err := CheckSize(size); err != nil {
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

// CheckSize refuses frequencies that come to more than [MaxValues] numbers.
func CheckSize(size float64) error {
	if size > MaxValues {
		return fmt.Errorf("the frequencies come to %.3g numbers or more, and the limit is %d", size, MaxValues)
	}
	return nil
}

// expand runs through the ranges of the sweeps, and skips the indices in which two meet on a pixel.
func (l Layout) expand(sweeps []sweep, style Style) (indices []Written, err error) {
	var counts []int
	for _, t := range sweeps {
		counts = append(counts, t.degrees.count, t.rows.count, t.columns.count)
	}
	at, taken := make([]int, len(counts)), map[int]bool{}
	for all := combin.NewCartesianGenerator(counts); all.Next(); {
		all.Product(at)
		x := Written{make([]Entry, len(sweeps)), style}
		clear(taken)
		for i, t := range sweeps {
			pixel := t.columns.first + at[3*i+2]
			if style != InOrder {
				if pixel, err = l.pixel(t.rows.first+at[3*i+1], pixel); err != nil {
					return nil, err
				}
			}
			x.Entries[i], taken[pixel] = Entry{pixel, t.degrees.first + at[3*i], t.slope}, true
		}
		if len(taken) == len(sweeps) {
			indices = append(indices, x)
		}
	}
	return indices, nil
}

// ParseRows reads one multi-index that is written out in order, such as 1:0:2, or by rows, such as 1:0/0:1.
func ParseRows(text string) (rows [][]int, err error) {
	sweeps, style, err := Layout{Height: 1}.parseSweeps(text)
	if err != nil || style == ByName {
		return nil, errUnreadable
	}
	for _, t := range sweeps {
		if t.slope != 0 || t.degrees.count > 1 {
			return nil, errUnreadable
		}
		if t.columns.first == 0 {
			rows = append(rows, nil)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], t.degrees.first)
	}
	return rows, nil
}
