package regress

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// Another program's matrix may give a repeated point the correlation 1 − 1e-7 with its copy.
func TestRoundedTwinsAreLeftOutTogether(t *testing.T) {
	const n = 30
	rng := rand.New(rand.NewPCG(8, 8))
	var x, y mat.Dense
	once, noise := normal(rng, n, 2), normal(rng, n, 1)
	x.Stack(once, once)
	y.Stack(noise, noise)
	gram := must(kernel.Gram(t.Context(), kernel.Laplace{}, &x))
	want, wantScore, _ := ChooseRidge(gram, &y)
	for i := range n {
		gram.SetSym(i, n+i, 1-1e-7)
	}
	got, score, err := ChooseRidge(gram, &y)
	if err != nil || want == 0 || math.Abs(got/want-1) > 1e-6 || math.Abs(score-wantScore) > 1e-6 {
		t.Errorf("the ridge is %v with the score %v (%v), want %v and %v", got, score, err, want, wantScore)
	}
}

// A smooth kernel with no ridge is the worst case for rounding, which must not be taken for a bad kernel.
func TestRoundingIsNotANegativeVariance(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	for _, dim := range []int{1, 2, 3} {
		for _, k := range []kernel.Kernel{kernel.Laplace{Alpha: 2}, kernel.Laplace{Alpha: 2, Sigma: 3}, kernel.Laplace{Alpha: 2, Sigma: 30}, kernel.NTK{Depth: 2}} {
			for _, n := range []int{4, 6, 8, 11, 15, 20, 30, 45, 70, 150} {
				x, wide := normal(rng, n, dim), normal(rng, 100, dim)
				wide.Scale(3, wide)
				var all mat.Dense
				all.Stack(x, wide)
				if _, err := must(FitWith(t.Context(), k, x, normal(rng, n, 1), Settings{KeepFactor: true})).Variance(t.Context(), &all); err != nil {
					t.Errorf("%v on %d points of %d inputs: %v", k, n, dim, err)
				}
			}
		}
	}
}
