package network

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// jacobian differentiates f at each row of x by central differences. A ReLU
// network is linear in each parameter between kinks, so only rounding remains.
func jacobian(f func(theta, x []float64) float64, theta []float64, x *mat.Dense) *mat.Dense {
	rows, _ := x.Dims()
	j := mat.NewDense(rows, len(theta), nil)
	for i := range rows {
		fd.Gradient(j.RawRowView(i), func(theta []float64) float64 { return f(theta, x.RawRowView(i)) },
			theta, &fd.Settings{Formula: fd.Central, Step: 1e-6})
	}
	return j
}

func products(a, b mat.Matrix) *mat.Dense {
	var p mat.Dense
	p.Mul(a, b.T())
	return &p
}

func cube(seed uint64, rows, cols int) *mat.Dense {
	rng := rand.New(rand.NewPCG(seed, 0))
	x := mat.NewDense(rows, cols, nil)
	x.Apply(func(int, int, float64) float64 { return rng.Float64() }, x)
	return x
}

func normal(seed uint64, rows, cols int) *mat.Dense {
	return mat.NewDense(rows, cols, fillNormal(make([]float64, rows*cols), rand.New(rand.NewPCG(seed, 0))))
}

// shallowByHand returns the parameters and the output function of a network
// with one hidden layer. Each group of patches has its own units.
func shallowByHand(width int, seed uint64, groups [][][]int) ([]float64, func(theta, x []float64) float64) {
	s := len(groups[0][0])
	var theta []float64
	for part := range groups {
		theta = append(theta, fillNormal(make([]float64, width*(s+2)), stream(seed, part))...)
	}
	return theta, func(theta, x []float64) (f float64) {
		for _, patches := range groups {
			for range width {
				w, b, a := theta[:s], theta[s], theta[s+1]
				theta = theta[s+2:]
				for _, patch := range patches {
					z := b
					for j, place := range patch {
						z += w[j] * x[place]
					}
					f += a * max(z, 0) / float64(len(patches))
				}
			}
		}
		return f / math.Sqrt(float64(width*len(groups)))
	}
}

func TestShallowMatchesFiniteDifferences(t *testing.T) {
	const width, seed = 40, 7
	for _, c := range []struct {
		net    kernel.Batch
		dim    int
		groups [][][]int
	}{
		{FC{width, seed}, 3, [][][]int{{{0, 1, 2}}}},
		{Conv{Width: width, Seed: seed, Filter: 2}, 4, [][][]int{{{0, 1}, {1, 2}, {2, 3}, {3, 0}}}},
		{Conv{Width: width, Seed: seed, Filter: 3, Stride: 2}, 5, [][][]int{{{0, 1, 2}, {2, 3, 4}, {4, 0, 1}}}},
		{Conv{Width: width, Seed: seed, Filter: 2, Pad: kernel.NoPad}, 2, [][][]int{{{0, 1}}}},
		{Conv{Width: width, Seed: seed, Filter: 2, Pad: kernel.NoPad, Shape: kernel.Shape{Height: 2}}, 6, [][][]int{{{0, 1, 3, 4}, {1, 2, 4, 5}}}},
		{Local{Width: width, Seed: seed, Filter: 2}, 3, [][][]int{{{0, 1}}, {{1, 2}}, {{2, 0}}}},
		{Local{Width: width, Seed: seed, Filter: 2, Stride: 2, Shape: kernel.Shape{Channels: 2}}, 6, [][][]int{{{0, 1, 2, 3}}, {{4, 5, 0, 1}}}},
	} {
		theta, f := shallowByHand(width, seed, c.groups)
		// On the cube many units are linear or dead; on normal data few are.
		for _, sample := range []func(uint64, int, int) *mat.Dense{cube, normal} {
			x, y := sample(1, 7, c.dim), sample(2, 5, c.dim)
			jx, jy := jacobian(f, theta, x), jacobian(f, theta, y)
			if !mat.EqualApprox(cross(t, c.net, x, x), products(jx, jx), 1e-8) {
				t.Errorf("%v: the Gram matrix is not that of the gradients", c.net)
			}
			if !mat.EqualApprox(cross(t, c.net, x, y), products(jx, jy), 1e-8) {
				t.Errorf("%v: the cross matrix is not that of the gradients", c.net)
			}
		}
	}
}

func TestDeepMatchesFiniteDifferences(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	for _, head := range []kernel.Head{kernel.EqNet, kernel.Trace, kernel.GAP} {
		for _, net := range []Deep{
			{Depth: 1, Shape: kernel.Shape{Channels: 3}},
			{Depth: 3, Filter: 2, Shape: kernel.Shape{Channels: 3}},
			{Depth: 2, Filter: 5, First: 2, Shape: kernel.Shape{Channels: 4}}, // the filter wraps past itself
			{Depth: 2, First: 3, Pad: kernel.ZeroPad, Shape: kernel.Shape{Height: 2, Channels: 2}},
		} {
			net.Width, net.Seed, net.Head = 6, 3, head
			x := normal(1, 3, 12)
			in, _ := newInputs(t.Context(), net.Width, x, x)
			m, err := net.build(in)
			if err != nil {
				t.Fatal(err)
			}
			var blocks [][]float64
			var theta []float64
			for _, l := range m.layers {
				blocks = append(blocks, l.weights.RawMatrix().Data)
			}
			blocks = append(blocks, m.readout)
			for _, b := range blocks {
				theta = append(theta, b...)
			}
			// Backpropagation gives each gradient, parameter by parameter.
			var back []float64
			for _, point := range in.points {
				p := m.differentiate(point)
				for l := range p.delta {
					back = append(back, products(p.delta[l].T(), p.input[l].T()).RawMatrix().Data...)
				}
				back = append(back, p.feature...)
			}
			j := jacobian(func(theta, x []float64) float64 {
				for _, b := range blocks {
					theta = theta[copy(b, theta):]
				}
				return floats.Dot(m.readout, m.differentiate(x).feature)
			}, theta, x)
			if !floats.EqualApprox(back, j.RawMatrix().Data, 1e-8) || floats.Norm(back, 2) == 0 {
				t.Errorf("%v: backpropagation disagrees with finite differences", net)
			}

			covariance, ntk, err := net.Kernels(t.Context(), x, x)
			if err != nil {
				t.Fatal(err)
			}
			inHead := j.Slice(0, 3, len(theta)-len(m.readout), len(theta))
			if !mat.EqualApprox(ntk, products(j, j), 1e-7) || !mat.EqualApprox(covariance, products(inHead, inHead), 1e-7) {
				t.Errorf("%v: the kernels are not those of the gradients", net)
			}
		}
	}
}
