package network

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// checkMean compares the mean of independent draws with the Gram matrix of k.
// It allows five standard errors and a relative bias, and insists that this is
// tight enough to expose a wrong constant.
func checkMean(t *testing.T, k kernel.Kernel, x *mat.Dense, draws []*mat.Dense, bias float64) {
	t.Helper()
	want, err := kernel.Gram(t.Context(), k, x)
	if err != nil {
		t.Fatal(err)
	}
	values := make([]float64, len(draws))
	for i := range want.SymmetricDim() {
		for j := range i + 1 {
			for d, draw := range draws {
				values[d] = draw.At(i, j)
			}
			mean, deviation := stat.MeanStdDev(values, nil)
			scale := math.Sqrt(want.At(i, i) * want.At(j, j))
			tol := 5*deviation/math.Sqrt(float64(len(draws))) + bias*scale
			if !(math.Abs(mean-want.At(i, j)) <= tol && tol < 0.25*scale) {
				t.Errorf("%v, entry (%d,%d): the networks give %.4f ± %.4f, want %.4f", k, i, j, mean, tol, want.At(i, j))
			}
		}
	}
}

// With one hidden layer the NTK is a mean over independent units, so it is
// unbiased at any width.
func TestShallowLimits(t *testing.T) {
	const width = 1024
	image := kernel.Shape{Height: 3, Channels: 2}
	for k, net := range map[kernel.Kernel]func(seed uint64) kernel.Batch{
		kernel.BiasNTK{}: func(seed uint64) kernel.Batch { return FC{width, seed} },
		kernel.Conv{Constituent: kernel.BiasNTK{}, Filter: 3}: func(seed uint64) kernel.Batch {
			return Conv{Width: width, Seed: seed, Filter: 3}
		},
		kernel.Conv{Constituent: kernel.BiasNTK{}, Filter: 2, Stride: 2, Shape: image}: func(seed uint64) kernel.Batch {
			return Conv{Width: width, Seed: seed, Filter: 2, Stride: 2, Shape: image}
		},
		kernel.Local{Constituent: kernel.BiasNTK{}, Filter: 4, Stride: 5, Pad: kernel.NoPad}: func(seed uint64) kernel.Batch {
			return Local{Width: width, Seed: seed, Filter: 4, Stride: 5, Pad: kernel.NoPad}
		},
	} {
		x := normal(1, 3, 18)
		clear(x.RawRowView(2))
		draws := make([]*mat.Dense, 48)
		for seed := range draws {
			draws[seed] = cross(t, net(uint64(seed)), x, x)
		}
		checkMean(t, k, x, draws, 0)
	}
}

func TestDeepLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	const width = 64
	for _, k := range []kernel.CNTK{
		{Depth: 3, Filter: 2, Shape: kernel.Shape{Channels: 3}},
		{Depth: 2, First: 2, Head: kernel.Trace, Shape: kernel.Shape{Channels: 3}},
		{Depth: 2, Filter: 2, Head: kernel.GAP, Shape: kernel.Shape{Channels: 3}},
		{Depth: 2, First: 3, Head: kernel.GAP, Pad: kernel.ZeroPad, Shape: kernel.Shape{Height: 2, Channels: 2}},
	} {
		x := normal(1, 3, 12)
		var covariances, ntks []*mat.Dense
		for seed := range uint64(200) {
			net := Deep{Width: width, Seed: seed, Depth: k.Depth, Filter: k.Filter, First: k.First, Head: k.Head, Pad: k.Pad, Shape: k.Shape}
			covariance, ntk, err := net.Kernels(t.Context(), x, x)
			if err != nil {
				t.Fatal(err)
			}
			covariances, ntks = append(covariances, covariance), append(ntks, ntk)
		}
		// Deeper layers see noisy covariances, which biases them by O(1/width).
		checkMean(t, kernel.CGPK(k), x, covariances, 1.0/width)
		checkMean(t, k, x, ntks, 1.0/width)
	}
}
