package main

import (
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/figure"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// plotSpectrum draws a box of frequencies in two pixels as a heat map. It draws any
// other list against the size of the frequency, with a series for each number of
// active pixels.
func plotSpectrum(title string, frequencies [][]int, eigenvalues []spectrum.Eigenvalue, torus bool) *figure.Plot {
	if p := spectrumHeatMap(title, frequencies, eigenvalues); p != nil {
		return p
	}
	xLabel := "total degree"
	if torus {
		xLabel = "length of the wave vector"
	} else if len(frequencies[0]) == 1 {
		xLabel = "degree k"
	}
	labels := []string{"at most one active pixel", "two active pixels", "more active pixels"}
	var x, y, bars [3][]float64
	var largest float64
	for i, f := range frequencies {
		if math.IsInf(eigenvalues[i].Error, 1) {
			continue
		}
		var size float64
		active := 0
		for _, k := range f {
			if torus {
				size = math.Hypot(size, float64(k))
			} else {
				size += float64(k)
			}
			if k != 0 {
				active++
			}
		}
		j := min(max(active, 1), len(labels)) - 1
		x[j], y[j], bars[j] = append(x[j], size), append(y[j], eigenvalues[i].Value), append(bars[j], eigenvalues[i].Error)
		largest = max(largest, size)
	}
	p := figure.LogY(title, xLabel, "eigenvalue")
	if largest > 20 {
		p = figure.LogLog(title, xLabel, "eigenvalue")
	}
	// Error bars that no eye could see would only thicken the marks.
	uncertain := slices.ContainsFunc(eigenvalues, func(e spectrum.Eigenvalue) bool { return e.Value > 0 && e.Error > e.Value/100 })
	for j, label := range labels {
		if len(x[j]) == len(frequencies) {
			label = ""
		}
		if len(x[j]) > 0 {
			if marks := p.Marks(label, x[j], y[j]); uncertain {
				marks.Band(bars[j])
			}
		}
	}
	return p
}

// spectrumHeatMap returns nil unless the frequencies are those of a..b:c..d.
func spectrumHeatMap(title string, frequencies [][]int, eigenvalues []spectrum.Eigenvalue) *figure.Plot {
	first, last := frequencies[0], frequencies[len(frequencies)-1]
	if len(first) != 2 || len(last) != 2 {
		return nil
	}
	width, height := last[0]-first[0]+1, last[1]-first[1]+1
	if width < 3 || height < 3 || width*height != len(frequencies) {
		return nil
	}
	m := mat.NewDense(height, width, nil)
	for i, f := range frequencies {
		if !slices.Equal(f, []int{first[0] + i/height, first[1] + i%height}) {
			return nil
		}
		m.Set(i%height, i/height, eigenvalues[i].Value)
	}
	return figure.LogHeat(title, "k_0", "k_1", m).Extent(float64(first[0]), float64(last[0]), float64(first[1]), float64(last[1]))
}

// writeFigure writes p as "png", "svg" or "pdf".
func writeFigure(w io.Writer, p *figure.Plot, format string) error {
	switch format {
	case "svg":
		return p.WriteSVG(w)
	case "pdf":
		return p.WritePDF(w)
	}
	return p.WritePNG(w)
}
