package network

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/convspectra/convspectra/pkg/kernel"
)

func gram(t *testing.T, k kernel.Kernel, x *mat.Dense) *mat.SymDense {
	t.Helper()
	m, err := kernel.Gram(t.Context(), k, x)
	if err != nil {
		t.Fatalf("%v: %v", k, err)
	}
	return m
}

// An estimate is the mean of independent draws of an entry, less its limit, and the standard
// error. Both are in units of the root of the product of the two diagonal entries.
type estimate struct{ difference, stderr float64 }

func estimates(limit mat.Symmetric, draws []*mat.Dense) (all []estimate) {
	values := make([]float64, len(draws))
	for i := range limit.SymmetricDim() {
		for j := range i + 1 {
			for d, draw := range draws {
				values[d] = (draw.At(i, j) - limit.At(i, j)) / math.Sqrt(limit.At(i, i)*limit.At(j, j))
			}
			mean, deviation := stat.MeanStdDev(values, nil)
			all = append(all, estimate{mean, deviation / math.Sqrt(float64(len(draws)))})
		}
	}
	return all
}

// tolerance is five standard errors and a relative bias.
func (e estimate) tolerance(bias float64) float64 { return 5*e.stderr + bias }

// checkMean compares the mean of independent draws with the Gram matrix of k. It
// insists that the tolerance is tight enough to expose a wrong constant.
func checkMean(t *testing.T, k kernel.Kernel, x *mat.Dense, draws []*mat.Dense, bias float64) {
	t.Helper()
	for _, e := range estimates(gram(t, k, x), draws) {
		if tol := e.tolerance(bias); !(math.Abs(e.difference) <= tol && tol < 0.25) {
			t.Errorf("%v: the networks are off by %.4f ± %.4f of an entry's scale", k, e.difference, tol)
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
