package kernel

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestDirectSumsFollowEval(t *testing.T) {
	rng := rand.New(rand.NewPCG(31, 0))
	for shape, specs := range map[Shape][]string{
		{Width: 7, Channels: 1}:            {"conv:s=3", "conv:s=7", "local:s=7", "conv:s=7,c=ntk", "conv:s=7,c=chordal", "conv:s=7,stride=2", "conv:s=2,alpha=2,pad=none"},
		{Height: 3, Width: 4, Channels: 3}: {"conv:s=2,c=ntk", "local:s=2,stride=2", "conv:s=1,c=chordal"},
	} {
		for _, spec := range specs {
			s := specimen{ok(Parse(spec, shape)), shape}
			x := s.inputs(rng, 21)
			k := ok(Resolve(s.k, x.RawMatrix().Cols))
			if d := gap(ok(Gram(t.Context(), k, x)), entrywise(k.Eval, x, x)); !(d <= 1e-13) {
				t.Errorf("%v: off by %.1e", s, d)
			}
		}
	}
}

func TestGatheredPairsHaveTheBitsOfWholePanels(t *testing.T) {
	shape := Shape{Height: 8, Width: 8, Channels: 2}
	s := specimen{ok(Parse("ntk[conv(3) relu pool(2) conv(3) erf gap dense]", shape)), shape}
	x := s.inputs(rand.New(rand.NewPCG(32, 0)), 16)
	whole := ok(Cross(t.Context(), s.k, x, x))
	for _, n := range []int{1, 3, 11, 16} {
		for _, workers := range []int{1, 3} {
			few := x.Slice(0, n, 0, 128)
			gram, cross := ok(Gram(t.Context(), s.k, few, Workers(workers))), ok(Cross(t.Context(), s.k, x, few, Workers(workers)))
			if !mat.Equal(cross, whole.Slice(0, 16, 0, n)) {
				t.Errorf("%d columns on %d workers differ", n, workers)
			}
			for i := range n {
				for j := i; j < n; j++ {
					if gram.At(i, j) != whole.At(i, j) {
						t.Fatalf("%d inputs on %d workers: entry %d, %d differs", n, workers, i, j)
					}
				}
			}
		}
	}
}
