package main

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/convspectra/convspectra/pkg/backend"
	"github.com/convspectra/convspectra/pkg/kernel"
)

//go:embed cdist.py
var cdistSource string

const (
	conv  = "conv:s=3,sigma=3"
	cores = 2
)

var (
	signal = kernel.Shape{Width: 9, Channels: 1}
	image  = kernel.Shape{Height: 32, Width: 32, Channels: 3}
)

// table starts a Markdown table.
func table(title string, header ...any) {
	fmt.Printf("\n%s\n\n", title)
	row(header...)
	fmt.Println(strings.Repeat("|---", len(header)) + "|")
}

// row prints a table's row, with three digits of each float.
func row(cells ...any) {
	for _, c := range cells {
		switch v := c.(type) {
		case float64:
			c = threeDigits(v)
		case []float64:
			c = threeDigits(v...)
		}
		fmt.Printf("| %v ", c)
	}
	fmt.Println("|")
}

func threeDigits(values ...float64) string {
	var texts []string
	for _, v := range values {
		rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", v), 64) // It is a number.
		texts = append(texts, strconv.FormatFloat(rounded, 'f', -1, 64))
	}
	return strings.Join(texts, ", ")
}

func gramTable(python string) {
	const n = 2048
	table(fmt.Sprintf("Gram matrix of %s, d = 9, P = %d", conv, n), "code", "threads", "seconds", "times the vector code")
	for _, threads := range []int{1, cores} {
		j := job{Kind: "gram", Spec: conv, Shape: signal, N: n, Repeats: 5, Threads: threads}
		ours := measure(j).Seconds
		row(kernel.VectorPath(), threads, ours, 1)
		if python != "" {
			torch := j.run(python, "-c", cdistSource, strconv.Itoa(n), strconv.Itoa(threads)).Seconds
			row("PyTorch cdist", threads, torch, torch/ours)
		}
	}
	if python == "" {
		fmt.Println("\nNo PyTorch: pass --python FILE, or put a conda client on the PATH.")
	}
}

func choleskyTable() {
	const n = 4096
	table(fmt.Sprintf("Cholesky factor, P = %d: GFLOP/s", n), "threads", backend.Name(), "gonum", "ratio")
	for _, threads := range []int{1, cores} {
		j := job{Kind: "cholesky", Spec: "fc", Shape: signal, N: n, Repeats: 3, Threads: threads}
		native := measure(j).Seconds
		j.Gonum, j.Repeats = true, 1
		gonum := measure(j).Seconds
		row(threads, n*n*n/3e9/native, n*n*n/3e9/gonum, gonum/native)
	}
}

// curveTable separates the speed-up of the averaged estimator from that of the vector code.
// A standard error falls as the root of the number of trials, which gives the time to reach the target.
func curveTable() {
	const target = 0.005
	table(fmt.Sprintf("Learning curve of %s against itself, P = 128 to 1024, %d threads", conv, cores),
		"estimator", "code", "trials", "seconds", "largest standard error, %", "seconds to 0.5%", "ratio")
	var best float64
	for _, c := range []struct {
		name               string
		trials, testPoints int
	}{{"averaged", 32, 256}, {"sampled", 64, 1024}} {
		j := job{Kind: "curve", Spec: conv, Shape: signal, N: 1024, Threads: cores}
		j.Curve.Trials, j.Curve.TestPoints, j.Curve.Sampled = c.trials, c.testPoints, c.name == "sampled"
		r := measure(j)
		needed := float64(c.trials) * r.StdErr * r.StdErr / (target * target)
		seconds := needed * r.Seconds / float64(c.trials)
		if best == 0 {
			best = seconds
		}
		row(c.name, kernel.VectorPath()+", "+backend.Name(), c.trials, r.Seconds, 100*r.StdErr, seconds, seconds/best)

		// The noise of a trial does not depend on the code, so a few trials will do.
		j.Path, j.Gonum, j.Curve.Trials = plain, true, 4
		r = measure(j)
		seconds = needed * r.Seconds / float64(j.Curve.Trials)
		row(c.name, "plain Go, gonum", j.Curve.Trials, r.Seconds, "", seconds, seconds/best)
	}
}

func growthTable() {
	table(fmt.Sprintf("One trial of that curve with 256 test points, %d threads", cores), "largest P", "seconds", "peak MB")
	for _, n := range []int{1024, 2048, 4096, 8192, 10240} {
		j := job{Kind: "curve", Spec: conv, Shape: signal, N: n, Threads: cores}
		j.Curve.Trials = 1
		r := measure(j)
		row(n, r.Seconds, r.Bytes/1e6)
	}
	table(fmt.Sprintf("Gram matrix of %s on 32×32×3, %d threads", myrtle, cores), "images", "seconds", "peak MB")
	for _, n := range []int{4, 16, 40} {
		r := measure(job{Kind: "gram", Spec: myrtle, Shape: image, N: n, Threads: cores})
		row(n, r.Seconds, r.Bytes/1e6)
	}
}
