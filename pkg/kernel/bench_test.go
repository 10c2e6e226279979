package kernel

import (
	"math/rand/v2"
	"testing"
)

// BenchmarkCross reports the time for each pair of patches, or each pair of
// pixels and layer. Choose the cores with -cpu.
func BenchmarkCross(b *testing.B) {
	signal, image := Shape{Width: 9, Channels: 1}, Shape{Height: 32, Width: 32, Channels: 3}
	for _, c := range []struct {
		spec  string
		shape Shape
		n     int
		terms float64
	}{
		{"conv:s=3,sigma=3", signal, 512, 81},
		{"conv:s=9,sigma=9", signal, 512, 81},
		{"conv:c=chordal,s=3", signal, 512, 81},
		{"conv:c=ntk,s=3", signal, 512, 81},
		{"local:s=3,sigma=3", signal, 1024, 9},
		{"fc", signal, 2048, 1},
		{"fc", image, 256, 1},
		{"fc:alpha=2", signal, 2048, 1},
		{"ntk:depth=3", image, 256, 1},
		{"local:s=8,stride=4,pad=none", image, 256, 49},
		{"local:s=3", image, 128, 1024},
		{"local:s=12", image, 128, 1024},
		{"cntk:depth=2,q=2,head=gap", Shape{Width: 4, Channels: 3}, 512, 16 * 2},
		{"cntk:depth=4,q=3,first=3,head=trace,pad=zero", image, 128, 1024 * 4},
		{"cntk:depth=4,q=3,first=3,head=gap,pad=zero", image, 4, 1024 * 1024 * 4},
		{"cntk:depth=4,q=3,head=trace", Shape{Width: 256, Channels: 3}, 256, 256 * 4},
		{"ntk:depth=3", signal, 1024, 3},
		{"ntk[4*[conv(3) relu] gap dense]", image, 4, 1024 * 1024 * 4},
		{"gpk[4*[conv(3) relu] gap dense]", image, 4, 1024 * 1024 * 4},
		{"ntk[4*[conv(3) erf] gap dense]", image, 4, 1024 * 1024 * 4},
		{"ntk[4*[conv(3) gelu] gap dense]", image, 4, 1024 * 1024 * 4},
		{"ntk[4*[conv(3) tanh] gap dense]", image, 4, 1024 * 1024 * 4},
		{"ntk[4*[conv(3) relu] flatten dense]", image, 128, 1024 * 4},
		{"ntk[4*[conv(3) tanh] flatten dense]", image, 64, 1024 * 4},
		{"ntk[2*[conv(3) relu] pool(2) conv(3) relu pool(2) conv(3) relu gap dense]", image, 4, 2*1024*1024 + 256*256 + 64*64},
	} {
		b.Run(c.spec+"/"+c.shape.String(), func(b *testing.B) {
			k, err := Parse(c.spec, c.shape)
			if err != nil {
				b.Fatal(err)
			}
			rng, dim := rand.New(rand.NewPCG(1, 1)), c.shape.pixels()*c.shape.Channels
			x, y := uniform(rng, c.n, dim), uniform(rng, c.n, dim)
			for b.Loop() {
				if _, err := Cross(b.Context(), k, x, y); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*c.n*c.n)/c.terms, "ns/term")
		})
	}
}
