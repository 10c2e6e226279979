package multi

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

// A Point is a requested frequency, with the pattern and step, or the distance, that it was made from.
type Point struct {
	Written
	Pattern  string  // of a ray
	Step     int     // the pattern's k
	Distance float64 // between two separated degrees
}

// Rays returns each pattern at each of the steps.
func (l Layout) Rays(text string, steps []Written) (points []Point, err error) {
	patterns, err := l.Parse(text, true)
	if err != nil {
		return nil, err
	}
	var size float64
	for _, pattern := range patterns {
		size += float64(len(pattern.Entries)) * float64(len(steps))
		if err := CheckSize(size); err != nil {
			return nil, err
		}
		name := l.Text(pattern)
		for _, step := range steps {
			k, single := l.Cell(step).(int)
			if !single {
				return nil, fmt.Errorf("the frequencies must be the values of k, such as 1..32, and they include %s", l.Text(step))
			}
			x, err := pattern.at(k)
			if err != nil {
				return nil, err
			}
			points = append(points, Point{Written: x, Pattern: name, Step: k})
		}
	}
	return points, nil
}

// ParsePixel reads the name of one pixel, which by default is the first.
func (l Layout) ParsePixel(text string) (int, error) {
	if text == "" {
		return 0, nil
	}
	rows, columns, err := l.parsePixels(text)
	if errors.Is(err, errUnreadable) || err == nil && (rows.count > 1 || columns.count > 1) {
		return 0, fmt.Errorf("cannot read %q: name one pixel, such as 3, or r1c2 on an image", text)
	} else if err != nil {
		return 0, err
	}
	return l.pixel(rows.first, columns.first)
}

// Separate puts the first degree of each pair on one pixel, and the second at each offset from it.
func (l Layout) Separate(pairs []Point, from int, offsets string) (points []Point, err error) {
	var seconds []int
	row, column := l.Place(from)
	for item := range strings.SplitSeq(offsets, ",") {
		rows, columns, err := l.parsePlaces(item)
		if errors.Is(err, errUnreadable) {
			return nil, fmt.Errorf("cannot read %q: write whole numbers (1,2,4), ranges (1..7) or, on an image, rows and columns (r1c1, r0..3c0..3)", item)
		} else if err != nil {
			return nil, err
		}
		count := float64(len(seconds)) + float64(rows.count)*float64(columns.count)
		if err := CheckSize(2 * count * float64(len(pairs))); err != nil {
			return nil, err
		}
		for i := range rows.count * columns.count {
			second, err := l.pixel(row+rows.first+i/columns.count, column+columns.first+i%columns.count)
			if err != nil {
				return nil, fmt.Errorf("%w; the offsets count from the pixel %s, which `from` sets", err, l.Name(from))
			} else if second != from {
				seconds = append(seconds, second)
			}
		}
	}
	if seconds == nil {
		return nil, errors.New("two pixels cannot be at the distance 0")
	}
	for _, p := range pairs {
		e := p.Entries
		if len(e) != 2 || p.Style != InOrder || e[0].Degree == 0 || e[1].Degree == 0 {
			return nil, fmt.Errorf("it places two degrees other than 0, such as 1:1 or 1..3:2, and is given %s", l.Text(p.Written))
		}
		for _, second := range seconds {
			r, c := l.Place(second)
			p.Written = Written{[]Entry{{Pixel: from, Degree: e[0].Degree}, {Pixel: second, Degree: e[1].Degree}}, ByName}
			p.Distance = math.Hypot(float64(r-row), float64(c-column))
			points = append(points, p)
		}
	}
	return points, nil
}
