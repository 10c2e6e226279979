package planes

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/vector"
	"github.com/convspectra/convspectra/pkg/layer"
)

// The scalar route must give what the vector code does, at angles where both are sound.
func TestRecomputedPlanesMatchTheVectorCode(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, spec := range []string{
		"conv(3) relu conv(2,pad=circular,b=0.3) abs gap",
		"conv(4,stride=3,pad=circular) leaky(0.2) dense(w=2,b=1) dense relu gap",
		"local(2,b=0.5) norm relu local(3,stride=2) relu gap",
		"conv(2,pad=none) res[relu conv(3)] relu sum[conv(3,stride=2) | conv(1,stride=2)] relu pool(2,pad=zero) flatten",
		"2*[conv(3,b=0.1) relu] flatten dense relu dense",
		"conv(3) relu conv(3) relu pixel",
	} {
		for _, height := range []int{0, 4} {
			layers, _ := layer.Parse(spec)
			g, err := graph.New(layers, height, 5, 3)
			if err != nil {
				t.Fatal(err)
			}
			p, _ := Compile(g, true)
			m := p.NewMachine(vector.Lanes)
			var panels [2][]float64
			for i := range panels {
				input := make([]float64, max(height, 1)*15)
				for j := 3; j < len(input); j++ { // The first pixel is zero.
					input[j] = rng.NormFloat64()
				}
				panels[i] = make([]float64, p.Panel*vector.Lanes)
				if err := m.Pack(panels[i], [][]float64{input}); err != nil {
					t.Fatal(err)
				}
			}
			m.x, m.y, m.recording = panels[0], panels[1], false
			seg := p.kernel.segments[0]
			out := &m.buffers[seg.stages[len(seg.stages)-1].slot]
			for _, r := range seg.groups[down] {
				for _, c := range seg.groups[across] {
					for k := range seg.stages {
						m.stage(p.kernel, seg, k, &r, &c, alignmentTest{})
					}
					want := slices.Clone(out.t[:m.rows.len*m.cols.len*m.lanes])
					clear(out.t)
					m.aligned.lanes = []int{0}
					m.recompute(seg, &r, &c, out)
					for i := 0; i < len(want); i += vector.Lanes {
						if got := out.t[i]; !(math.Abs(got-want[i]) <= 1e-12*(1+math.Abs(want[i]))) {
							t.Fatalf("%s, height %d: value %d is %v, want %v", spec, height, i, got, want[i])
						}
					}
				}
			}
		}
	}
}
