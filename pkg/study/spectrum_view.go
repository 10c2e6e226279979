package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/internal/multi"
)

// A chart says how a report's points are drawn against one axis.
type chart struct {
	subject string // what the eigenvalues are of, for the title's second line
	xLabel  string
	x       func(multi.Point) float64
	series  func(multi.Point) string
	logX    bool // if the range is wide
	joined  bool // if x increases
}

// A heatChart says how they fill a rectangle of cells.
type heatChart struct {
	subject        string
	xLabel, yLabel string
	place          func(multi.Point) (x, y int)
	isImage        bool          // y runs down
	fixed          []multi.Entry // to be marked on the image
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
	first := r.points[0].Entries
	if slices.ContainsFunc(r.points, func(p multi.Point) bool { return len(p.Entries) != len(first) }) {
		return nil, nil
	}
	for i, e := range first {
		if slices.ContainsFunc(r.points, func(p multi.Point) bool { return p.Entries[i].Degree != e.Degree }) {
			degrees = append(degrees, i)
		}
		if slices.ContainsFunc(r.points, func(p multi.Point) bool { return p.Entries[i].Pixel != e.Pixel }) {
			pixels = append(pixels, i)
		}
	}
	return degrees, pixels
}

// fixed returns the active entries other than the given ones. All points share them.
func (r spectrumReport) fixed(moving ...int) (entries []multi.Entry) {
	for i, e := range r.points[0].Entries {
		if e.Degree != 0 && !slices.Contains(moving, i) {
			entries = append(entries, e)
		}
	}
	return entries
}

// with describes fixed entries.
func (r spectrumReport) with(entries []multi.Entry) string {
	if entries == nil {
		return ""
	}
	pixel, degree := r.words()
	var parts []string
	for _, e := range entries {
		parts = append(parts, fmt.Sprintf("%d on %s %s", e.Degree, pixel, r.Name(e.Pixel)))
	}
	return fmt.Sprintf("with %s %s", degree, strings.Join(parts, ", "))
}

// moving describes an entry that keeps its degree, and goes from pixel to pixel.
func (r spectrumReport) moving(i int) string {
	pixel, degree := r.words()
	return strings.TrimSuffix(fmt.Sprintf("%s %d on each %s in turn, %s", degree, r.points[0].Entries[i].Degree, pixel, r.with(r.fixed(i))), ", ")
}

// heatChart returns false unless two degrees run through ranges, or one pixel through an image.
func (r spectrumReport) heatChart() (heatChart, bool) {
	pixel, degree := r.words()
	switch degrees, pixels := r.varying(); {
	case r.hasPatterns() || r.hasDistances():
	case len(degrees) == 2 && pixels == nil:
		label := func(i int) string {
			return fmt.Sprintf("%s on %s %s", degree, pixel, r.Name(r.points[0].Entries[i].Pixel))
		}
		return heatChart{
			subject: r.with(r.fixed(degrees...)), xLabel: label(degrees[0]), yLabel: label(degrees[1]),
			place: func(p multi.Point) (x, y int) { return p.Entries[degrees[0]].Degree, p.Entries[degrees[1]].Degree },
		}, true
	case degrees == nil && len(pixels) == 1 && r.IsImage():
		return heatChart{
			subject: r.moving(pixels[0]), xLabel: "column", yLabel: "row", isImage: true, fixed: r.fixed(pixels[0]),
			place: func(p multi.Point) (x, y int) { y, x = r.Place(p.Entries[pixels[0]].Pixel); return x, y },
		}, true
	}
	return heatChart{}, false
}

func (r spectrumReport) chart() chart {
	pixel, degree := r.words()
	first := r.points[0].Entries
	switch degrees, pixels := r.varying(); {
	case r.hasDistances():
		c := chart{
			xLabel: fmt.Sprintf("distance between the two active %ss, from %[1]s %s", pixel, r.Name(first[0].Pixel)),
			x:      func(p multi.Point) float64 { return p.Distance },
			series: func(p multi.Point) string {
				return fmt.Sprintf("%ss %d and %d", degree, p.Entries[0].Degree, p.Entries[1].Degree)
			},
			joined: true,
		}
		if r.IsImage() {
			c.xLabel = "Euclidean " + c.xLabel
		}
		return c
	case r.hasPatterns():
		return chart{
			xLabel: "k in the pattern", logX: true,
			x:      func(p multi.Point) float64 { return float64(p.Step) },
			series: func(p multi.Point) string { return "pattern " + p.Pattern },
		}
	case degrees == nil && len(pixels) == 1 && !r.IsImage():
		return chart{
			subject: r.moving(pixels[0]), xLabel: pixel, joined: true,
			x:      func(p multi.Point) float64 { return float64(p.Entries[pixels[0]].Pixel) },
			series: func(multi.Point) string { return "" },
		}
	case len(degrees) == 1 && pixels == nil && r.dim > 1:
		return chart{
			subject: r.with(r.fixed(degrees[0])), logX: true,
			xLabel: fmt.Sprintf("%s on %s %s", degree, pixel, r.Name(first[degrees[0]].Pixel)),
			x:      func(p multi.Point) float64 { return float64(p.Entries[degrees[0]].Degree) },
			series: func(multi.Point) string { return "" },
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
	c.x = func(p multi.Point) (size float64) {
		for _, e := range p.Entries {
			if r.torus {
				size = math.Hypot(size, float64(e.Degree))
			} else {
				size += float64(e.Degree)
			}
		}
		return size
	}
	c.series = func(p multi.Point) string {
		active := 0
		for _, e := range p.Entries {
			if e.Degree != 0 {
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
