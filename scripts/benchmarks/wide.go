package main

import (
	_ "embed"
	"fmt"
	"strconv"

	"github.com/convspectra/convspectra/pkg/kernel"
)

//go:embed wide.py
var wideSource string

// wideTable times Gram matrices of wide inputs: with a BLAS library, without one, and in scikit-learn or NumPy.
func wideTable(python string) {
	const n = 4000
	table(fmt.Sprintf("Gram matrices of wide inputs, P = %d, on one thread and on %d", n, cores),
		"kernel", "inputs", "seconds", "with no BLAS, times slower", "scikit-learn or NumPy, times slower")
	for _, c := range []struct{ spec, peer string }{{"fc:sigma=30,alpha=2", "gaussian"}, {"fc:sigma=30", "laplacian"}, {"ntk:depth=3", "ntk"}} {
		for _, inputs := range []int{784, 3072} {
			var seconds, own, peer []float64
			for _, threads := range []int{1, cores} {
				j := job{Kind: "gram", Spec: c.spec, Shape: kernel.Shape{Width: inputs, Channels: 1}, N: n, Repeats: 3, Threads: threads}
				ours := measure(j).Seconds
				if python != "" {
					theirs := j.run(python, "-c", wideSource, c.peer, strconv.Itoa(n), strconv.Itoa(inputs)).Seconds
					peer = append(peer, theirs/ours)
				}
				j.Gonum = true
				seconds, own = append(seconds, ours), append(own, measure(j).Seconds/ours)
			}
			row("`"+c.spec+"`", inputs, seconds, own, peer)
		}
	}
}
