package vector

import (
	"fmt"
	"slices"
	"testing"
)

// BenchmarkElementwise times the long formulas on the path that the environment chooses.
func BenchmarkElementwise(b *testing.B) {
	const n = 1024
	src, g, t, pixels := make([]float64, n), make([]float64, n), make([]float64, n), slices.Repeat([]float64{1}, n)
	for i := range src {
		src[i] = float64(i) / n
	}
	time := func(name string, run func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				copy(g, src)
				run()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/n, "ns/value")
		})
	}
	time("ExpRoot", func() { ExpRoot(g, 1) })
	for _, f := range activations {
		time(fmt.Sprint(f), func() { f.Apply(Pairs{G: g, T: t, Old: g, X: pixels, Y: pixels}, Size{1, n}) })
	}
}
