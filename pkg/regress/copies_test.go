package regress

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/repeats"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

func TestRepeatedPointsNeedNoEigenvectors(t *testing.T) {
	const points = 60
	rng := rand.New(rand.NewPCG(1, 1))
	x, y := must(dataset.Sample(rng, dataset.Hypercube(6), points)), must(dataset.Sample(rng, dataset.Cube{Dim: 2}, points))
	for k, fullRank := range map[kernel.Kernel]bool{kernel.NTK{Depth: 3}: true, kernel.Laplace{}: true, kernel.Local{Filter: 2}: false} {
		gram := must(kernel.Gram(t.Context(), k, x))
		whole := must(Factorize(gram, 0))
		if (whole.copies != nil) != fullRank || fullRank && whole.Rank() != len(repeats.InRows(x)) {
			t.Errorf("%v: the rank is %d, and the copies are %v", k, whole.Rank(), whole.copies)
		}
		for _, p := range []int{1, 25, points} {
			f, r, targets := must(whole.Leading(p)), must(linalg.NewRange(gram.SliceSym(0, p))), linalg.FirstRows(y, p)
			want := r.Apply(func(v float64) float64 { return 1 / v }, targets)
			if got := must(f.Solve(targets)); !mat.EqualApprox(got, want, 1e-10) || f.Rank() != len(r.Values) {
				t.Errorf("%v on %d points: the weights or the rank %d are not the pseudo-inverse's", k, p, f.Rank())
			}
			if got := must(f.apply(targets, func(v float64) float64 { return 1 / v }, nil)); !mat.EqualApprox(got, want, 1e-10) {
				t.Errorf("%v on %d points: a filter misses the pseudo-inverse", k, p)
			}
		}
	}
}
