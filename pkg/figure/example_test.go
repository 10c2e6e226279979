package figure_test

import (
	"bytes"
	"fmt"
	"image/png"
	"io"
	"log"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/convspectra/convspectra/pkg/figure"
)

func Example() {
	sizes := []int{128, 256, 512, 1024}
	errs := []float64{0.0040, 0.0032, 0.0025, 0.0020}
	stderrs := []float64{2e-4, 1e-4, 5e-5, 3e-5}

	p := figure.LogLog("The error falls as P^(−1/3)", "training points P", "error ε")
	p.Marks("simulated", sizes, errs).Joined().Band(stderrs).Slope("P^(−1/3)", -1.0/3)

	var b bytes.Buffer
	if err := p.WritePNG(&b); err != nil {
		log.Fatal(err)
	}
	config, err := png.DecodeConfig(&b)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(config.Width, "×", config.Height, "pixels")
	// Output: 760 × 480 pixels
}

func ExampleFrom() {
	g := plot.New()
	g.Title.Text = "A histogram"
	h, err := plotter.NewHist(plotter.Values{1, 2, 2, 3, 3, 3, 4, 4, 5}, 5)
	if err != nil {
		log.Fatal(err)
	}
	g.Add(h)

	// A gonum plot can be written alone, or as a panel beside any other plot.
	counts := figure.Linear("Its counts", "value", "count")
	counts.Stems("", []int{1, 2, 3, 4, 5}, []int{1, 2, 3, 2, 1})
	fmt.Println(figure.Panels(2, figure.From(g), counts).WritePDF(io.Discard))

	// Where gonum would panic, there is an error.
	g.Y.Scale = plot.LogScale{}
	fmt.Println(figure.From(g).WritePDF(io.Discard))
	// Output:
	// <nil>
	// figure: plot "A histogram": the logarithmic y axis runs from 0 to 3, and needs positive values
}

func ExamplePlot_Gonum() {
	p := figure.Linear("A square root", "x", "y")
	p.Marks("measured", []int{1, 4, 9}, []float64{1.1, 1.9, 3})

	g := p.Gonum()
	g.Title.TextStyle.Font.Size = 14
	g.X.Min, g.Y.Min = 0, 0
	root := plotter.NewFunction(math.Sqrt)
	g.Add(root)
	g.Legend.Add("x^(1/2)", root)

	// The ends that were not set go on following the series.
	p.Marks("later", []int{16}, []float64{4.1})
	fmt.Printf("x runs from %g to %.1f\n", g.X.Min, g.X.Max)
	if err := p.WriteSVG(io.Discard); err != nil {
		log.Fatal(err)
	}
	// Output: x runs from 0 to 16.6
}
