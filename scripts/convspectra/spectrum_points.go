package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A point is a frequency that the spectrum command is asked for.
type point struct {
	index
	pattern  string  // with --pattern
	step     int     // the pattern's k
	distance float64 // with --distance
}

// points returns the frequencies that --k, --pattern and --distance name together.
func (s *spectrumCommand) points(l layout) (points []point, err error) {
	indices, err := l.parseIndices(s.K, false)
	if err != nil {
		return nil, usagef("--k: %w", err)
	}
	if len(s.Pattern) > 0 {
		if points, err = l.rays(strings.Join(distinct(s.Pattern), ","), indices); err != nil {
			return nil, usagef("--pattern: %w", err)
		}
	} else {
		for _, x := range indices {
			points = append(points, point{index: x})
		}
	}
	switch {
	case s.Distance == "" && s.From != "":
		return nil, usagef("--from is the pixel that --distance is measured from: give both")
	case s.Distance != "" && s.Dim == nil && s.Shape == "":
		return nil, usagef("--distance needs the input's size, since windows may wrap round it: give --dim or --shape")
	case s.Distance != "":
		from, err := l.parseOrigin(s.From)
		if err != nil {
			return nil, usagef("--from: %w", err)
		}
		if points, err = l.separate(points, from, s.Distance); err != nil {
			return nil, usagef("--distance: %w", err)
		}
	}
	var size float64
	for _, p := range points {
		size += float64(p.length())
	}
	if err := checkFrequencyValues(size); err != nil {
		return nil, usagef("--k: %w", err)
	}
	return points, nil
}

// distinct returns the first of each value.
func distinct[T comparable](values []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(slices.Clone(values), func(v T) bool {
		again := seen[v]
		seen[v] = true
		return again
	})
}

// rays returns each pattern at each of the steps.
func (l layout) rays(text string, steps []index) (points []point, err error) {
	patterns, err := l.parseIndices(text, true)
	if err != nil {
		return nil, err
	}
	var size float64
	for _, pattern := range patterns {
		size += float64(len(pattern.entries)) * float64(len(steps))
		if err := checkFrequencyValues(size); err != nil {
			return nil, err
		}
		name := l.text(pattern)
		for _, step := range steps {
			k, single := l.cell(step).(int)
			if !single {
				return nil, fmt.Errorf("--k must list the values of k, such as 1..32, and it has %s", l.text(step))
			}
			x, err := pattern.at(k)
			if err != nil {
				return nil, err
			}
			points = append(points, point{index: x, pattern: name, step: k})
		}
	}
	return points, nil
}

// parseOrigin reads the name of one pixel, which by default is the first.
func (l layout) parseOrigin(text string) (int, error) {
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

// separate puts the first degree of each pair on one pixel, and the second at each offset from it.
func (l layout) separate(pairs []point, from int, offsets string) (points []point, err error) {
	var seconds []int
	row, column := l.place(from)
	for item := range strings.SplitSeq(offsets, ",") {
		rows, columns, err := l.parsePlaces(item)
		if errors.Is(err, errUnreadable) {
			return nil, fmt.Errorf("cannot read %q: write whole numbers (1,2,4), ranges (1..7) or, on an image, rows and columns (r1c1, r0..3c0..3)", item)
		} else if err != nil {
			return nil, err
		}
		count := float64(len(seconds)) + float64(rows.count)*float64(columns.count)
		if err := checkFrequencyValues(2 * count * float64(len(pairs))); err != nil {
			return nil, err
		}
		for i := range rows.count * columns.count {
			second, err := l.pixel(row+rows.first+i/columns.count, column+columns.first+i%columns.count)
			if err != nil {
				return nil, fmt.Errorf("%w; the offsets count from the pixel %s, which --from moves", err, l.name(from))
			} else if second != from {
				seconds = append(seconds, second)
			}
		}
	}
	if seconds == nil {
		return nil, errors.New("two pixels cannot be at the distance 0")
	}
	for _, p := range pairs {
		e := p.entries
		if len(e) != 2 || p.style != inOrder || e[0].degree == 0 || e[1].degree == 0 {
			return nil, fmt.Errorf("it places two degrees other than 0, such as --k 1:1 or --k 1..3:2, and is given %s", l.text(p.index))
		}
		for _, second := range seconds {
			r, c := l.place(second)
			p.index = index{[]entry{{pixel: from, degree: e[0].degree}, {pixel: second, degree: e[1].degree}}, byName}
			p.distance = math.Hypot(float64(r-row), float64(c-column))
			points = append(points, p)
		}
	}
	return points, nil
}
