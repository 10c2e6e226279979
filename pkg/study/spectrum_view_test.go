package study

import (
	"testing"

	"github.com/convspectra/convspectra/internal/multi"
)

func TestLabelsSayWhatIsDrawn(t *testing.T) {
	image := multi.Layout{Height: 4, Width: 4}
	for _, c := range []struct {
		request SpectrumRequest
		report  spectrumReport
		label   string
		lastX   float64
	}{
		{SpectrumRequest{K: "0..5"}, spectrumReport{dim: 1}, "degree k", 5},
		{SpectrumRequest{K: "1,2:3"}, spectrumReport{dim: 2}, "total degree Σk, over the pixels", 5},
		{SpectrumRequest{K: "1,3:-4"}, spectrumReport{dim: 2, torus: true}, "length of the wave vector", 5},
		{SpectrumRequest{K: "2:0:1..3"}, spectrumReport{dim: 3}, "degree on pixel 2", 3},
		{SpectrumRequest{K: "2@0..3"}, spectrumReport{dim: 4}, "pixel", 3},
		{SpectrumRequest{K: "1..4", Patterns: []string{"2k:k"}}, spectrumReport{dim: 2}, "k in the pattern", 4},
		{SpectrumRequest{K: "1:1", Distance: "1..2", From: "1", Dim: 4}, spectrumReport{dim: 4}, "distance between the two active pixels, from pixel 1", 2},
		{SpectrumRequest{K: "1@r0c0:2@r1c0..3"}, spectrumReport{dim: 16, Layout: image}, "column", 3},
		{SpectrumRequest{K: "0..2@r1c2:0..4@r0c0"}, spectrumReport{dim: 16, Layout: image}, "degree on pixel r1c2", 2},
	} {
		r := c.report
		var err error
		if r.points, err = c.request.points(r.Layout); err != nil {
			t.Fatal(err)
		}
		last := r.points[len(r.points)-1]
		label, x := r.chart().xLabel, r.chart().x(last)
		if heat, ok := r.heatChart(); ok {
			column, _ := heat.place(last)
			label, x = heat.xLabel, float64(column)
		}
		if label != c.label || x != c.lastX {
			t.Errorf("k = %s ends at %g on the axis %q", c.request.K, x, label)
		}
	}
}
