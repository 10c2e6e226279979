package main

import (
	"fmt"

	"github.com/convspectra/convspectra/pkg/backend"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// wideTable sets the rate of the long sums beside that of a Cholesky factor, which is about
// the most that the machine can do.
func wideTable() {
	const n, order = 2048, 4096
	best := order * order * order / 6 / measure(job{Kind: "cholesky", Spec: "fc", Shape: signal, N: order, Repeats: 2, Threads: 1}).Seconds
	table(fmt.Sprintf("Gram matrices of wide inputs, P = %d, one thread", n), "kernel", "inputs", "seconds", "terms a nanosecond", "over the rate of "+backend.Name())
	grey := kernel.Shape{Height: 28, Width: 28, Channels: 1}
	for _, c := range []struct {
		spec  string
		shape kernel.Shape
		terms float64
	}{
		{"fc:sigma=30", grey, 784}, {"fc:sigma=30,alpha=2", grey, 784}, {"ntk:depth=3", grey, 784},
		{"fc:sigma=30", image, 3072}, {"ntk:depth=3", image, 3072}, {"local:s=16,stride=16,sigma=16", image, 3072},
	} {
		seconds := measure(job{Kind: "gram", Spec: c.spec, Shape: c.shape, N: n, Repeats: 2, Threads: 1}).Seconds
		rate := n * (n + 1) / 2 * c.terms / seconds
		row("`"+c.spec+"`", c.shape, seconds, rate/1e9, rate/best)
	}
}
