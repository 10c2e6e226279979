package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A chart says how a report's points are drawn against one axis.
type chart struct {
	subject string // what the eigenvalues are of, for the title's second line
	xLabel  string
	x       func(point) float64
	series  func(point) string
	logX    bool // if the range is wide
	joined  bool // if x increases
}

// A heatChart says how they fill a rectangle of cells.
type heatChart struct {
	subject        string
	xLabel, yLabel string
	place          func(point) (x, y int)
	isImage        bool    // y runs down
	fixed          []entry // to be marked on the image
}

// words returns what the domain calls a pixel and its degree.
func (r spectrumReport) words() (pixel, degree string) {
	if r.torus {
		return "coordinate", "wave number"
	}
	return "pixel", "degree"
}

// varying returns the entries whose degree, and those whose pixel, differs between the points.
// There are none if the points have different numbers of entries.
func (r spectrumReport) varying() (degrees, pixels []int) {
	first := r.points[0].entries
	if slices.ContainsFunc(r.points, func(p point) bool { return len(p.entries) != len(first) }) {
		return nil, nil
	}
	for i, e := range first {
		if slices.ContainsFunc(r.points, func(p point) bool { return p.entries[i].degree != e.degree }) {
			degrees = append(degrees, i)
		}
		if slices.ContainsFunc(r.points, func(p point) bool { return p.entries[i].pixel != e.pixel }) {
			pixels = append(pixels, i)
		}
	}
	return degrees, pixels
}

// fixed returns the active entries other than the given ones. All points share them.
func (r spectrumReport) fixed(moving ...int) (entries []entry) {
	for i, e := range r.points[0].entries {
		if e.degree != 0 && !slices.Contains(moving, i) {
			entries = append(entries, e)
		}
	}
	return entries
}

// with describes fixed entries.
func (r spectrumReport) with(entries []entry) string {
	if entries == nil {
		return ""
	}
	pixel, degree := r.words()
	var parts []string
	for _, e := range entries {
		parts = append(parts, fmt.Sprintf("%d on %s %s", e.degree, pixel, r.name(e.pixel)))
	}
	return fmt.Sprintf("with %s %s", degree, strings.Join(parts, ", "))
}

// moving describes an entry that keeps its degree, and goes from pixel to pixel.
func (r spectrumReport) moving(i int) string {
	pixel, degree := r.words()
	return strings.TrimSuffix(fmt.Sprintf("%s %d on each %s in turn, %s", degree, r.points[0].entries[i].degree, pixel, r.with(r.fixed(i))), ", ")
}

// heatChart returns false unless two degrees run through ranges, or one pixel through an image.
func (r spectrumReport) heatChart() (heatChart, bool) {
	pixel, degree := r.words()
	switch degrees, pixels := r.varying(); {
	case r.hasPatterns() || r.hasDistances():
	case len(degrees) == 2 && pixels == nil:
		label := func(i int) string {
			return fmt.Sprintf("%s on %s %s", degree, pixel, r.name(r.points[0].entries[i].pixel))
		}
		return heatChart{
			subject: r.with(r.fixed(degrees...)), xLabel: label(degrees[0]), yLabel: label(degrees[1]),
			place: func(p point) (x, y int) { return p.entries[degrees[0]].degree, p.entries[degrees[1]].degree },
		}, true
	case degrees == nil && len(pixels) == 1 && r.isImage():
		return heatChart{
			subject: r.moving(pixels[0]), xLabel: "column", yLabel: "row", isImage: true, fixed: r.fixed(pixels[0]),
			place: func(p point) (x, y int) { y, x = r.place(p.entries[pixels[0]].pixel); return x, y },
		}, true
	}
	return heatChart{}, false
}

func (r spectrumReport) chart() chart {
	pixel, degree := r.words()
	first := r.points[0].entries
	switch degrees, pixels := r.varying(); {
	case r.hasDistances():
		c := chart{
			xLabel: fmt.Sprintf("distance between the two active %ss, from %[1]s %s", pixel, r.name(first[0].pixel)),
			x:      func(p point) float64 { return p.distance },
			series: func(p point) string {
				return fmt.Sprintf("%ss %d and %d", degree, p.entries[0].degree, p.entries[1].degree)
			},
			joined: true,
		}
		if r.isImage() {
			c.xLabel = "Euclidean " + c.xLabel
		}
		return c
	case r.hasPatterns():
		return chart{
			xLabel: "k in the pattern", logX: true,
			x:      func(p point) float64 { return float64(p.step) },
			series: func(p point) string { return "pattern " + p.pattern },
		}
	case degrees == nil && len(pixels) == 1 && !r.isImage():
		return chart{
			subject: r.moving(pixels[0]), xLabel: pixel, joined: true,
			x:      func(p point) float64 { return float64(p.entries[pixels[0]].pixel) },
			series: func(point) string { return "" },
		}
	case len(degrees) == 1 && pixels == nil && r.dim > 1:
		return chart{
			subject: r.with(r.fixed(degrees[0])), logX: true,
			xLabel: fmt.Sprintf("%s on %s %s", degree, pixel, r.name(first[degrees[0]].pixel)),
			x:      func(p point) float64 { return float64(p.entries[degrees[0]].degree) },
			series: func(point) string { return "" },
		}
	}
	return r.sizeChart()
}

// sizeChart draws any list against the size of the frequency, with a series for each number of active pixels.
func (r spectrumReport) sizeChart() chart {
	pixel, _ := r.words()
	c := chart{xLabel: "total degree Σk, over the pixels", logX: true}
	if r.torus {
		c.xLabel = "length of the wave vector"
	} else if r.dim == 1 {
		c.xLabel = "degree k"
	}
	c.x = func(p point) (size float64) {
		for _, e := range p.entries {
			if r.torus {
				size = math.Hypot(size, float64(e.degree))
			} else {
				size += float64(e.degree)
			}
		}
		return size
	}
	c.series = func(p point) string {
		active := 0
		for _, e := range p.entries {
			if e.degree != 0 {
				active++
			}
		}
		switch {
		case r.dim == 1:
			return ""
		case active <= 1:
			return "at most one active " + pixel
		case active == 2:
			return "two active " + pixel + "s"
		}
		return "three or more active " + pixel + "s"
	}
	return c
}
