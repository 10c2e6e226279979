package dataset_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
)

func drawPoints(t *testing.T, s dataset.Sampler, n int) *mat.Dense {
	t.Helper()
	x, err := dataset.Sample(rand.New(rand.NewPCG(1, 2)), s, n)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func TestSamplersHaveTheirMoments(t *testing.T) {
	const n = 20000
	for _, c := range []struct {
		sampler dataset.Sampler
		// E x, E x², E x⁴ for the first coordinate, and E x²y² with the last.
		want [4]float64
	}{
		{dataset.Cube{Dim: 3}, [4]float64{1. / 2, 1. / 3, 1. / 5, 1. / 9}},
		{dataset.Torus{Dim: 2}, [4]float64{1. / 2, 1. / 3, 1. / 5, 1. / 9}},
		{dataset.Sphere{Dim: 3}, [4]float64{0, 1. / 3, 1. / 5, 1. / 15}},
		{dataset.Multisphere{Pixels: 2, Zeta: 2}, [4]float64{0, 1. / 2, 3. / 8, 1. / 4}},
	} {
		points := drawPoints(t, c.sampler, n)
		var got [4]float64
		for i := range n {
			x, y := points.At(i, 0), points.At(i, c.sampler.Dims()-1)
			floats.AddScaled(got[:], 1./n, []float64{x, x * x, x * x * x * x, x * x * y * y})
		}
		// No term has a variance above 1/2.
		if !floats.EqualApprox(got[:], c.want[:], 5*math.Sqrt(0.5/n)) {
			t.Errorf("%v: moments %v, want %v", c.sampler, got, c.want)
		}
		if !mat.Equal(drawPoints(t, c.sampler, 5), points.Slice(0, 5, 0, c.sampler.Dims())) {
			t.Errorf("%v: a small sample does not begin the large one", c.sampler)
		}
	}
}

func TestMultispherePixelsAreUnitVectors(t *testing.T) {
	for _, zeta := range []int{1, 3, 100} {
		row := drawPoints(t, dataset.Multisphere{Pixels: 4, Zeta: zeta}, 1).RawRowView(0)
		for i := range 4 {
			if norm := floats.Norm(row[i*zeta:(i+1)*zeta], 2); !(math.Abs(norm-1) <= 1e-15) {
				t.Errorf("ζ = %d: pixel %d has norm %v", zeta, i, norm)
			}
		}
	}
}

type brokenSampler struct{ dataset.Cube }

func (brokenSampler) Draw(_ *rand.Rand, x []float64) { x[1] = math.NaN() }

func TestSampleRefusesBadRequests(t *testing.T) {
	for _, c := range []struct {
		sampler dataset.Sampler
		n       int
		want    string
	}{
		{nil, 1, "needs a sampler"},
		{dataset.Sphere{}, 1, "dimension"},
		{dataset.Multisphere{Pixels: -2, Zeta: -2}, 1, "dimension"},
		{dataset.Multisphere{Pixels: math.MaxInt, Zeta: 3}, 1, "dimension"},
		{dataset.Cube{Dim: 2}, 0, "0 points"},
		{dataset.Cube{Dim: 1 << 30}, 1 << 30, "of memory"},
		{brokenSampler{dataset.Cube{Dim: 2}}, 1, "row 1, column 2"},
	} {
		if _, err := dataset.Sample(rand.New(rand.NewPCG(1, 2)), c.sampler, c.n); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: the error %v does not say %q", c.sampler, err, c.want)
		}
	}
}
