package figure_test

import (
	"bytes"
	"fmt"
	"image/png"
	"log"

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
