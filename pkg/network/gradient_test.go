package network

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/layer"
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

// checkGradients holds a network's gradients and both its kernels against finite
// differences of its output, on rows of dim values.
func checkGradients(t *testing.T, net design, width, dim int) {
	t.Helper()
	l, err := net.layout(dim)
	if err != nil {
		t.Fatalf("%v: %v", net, err)
	}
	m, x := l.draw(), normal(1, 3, dim)
	// The parameters are followed by the readout, if there is one.
	all, count := m.theta[:int(l.parameters)], len(m.theta)
	start := slices.Clone(all)
	j := mat.NewDense(3, len(all), nil)
	fd.Jacobian(j, func(f, theta []float64) {
		copy(all, theta)
		copy(f, forward(t, m, x))
	}, start, &fd.JacobianSettings{Formula: fd.Central, Step: 1e-6})
	copy(all, start)

	c, inParameters := []float64{0.7, -1.3, 2}, j.Slice(0, 3, 0, count)
	want := products(mat.NewDense(1, 3, c), inParameters.T()).RawMatrix().Data
	if got, err := gradientOf(t, m, x, c); err != nil || !floats.EqualApprox(got, want, 1e-7) || floats.Norm(want, 2) < 1e-3 {
		t.Errorf("%v: the gradient disagrees with finite differences, or fails with %v", net, err)
	}

	inLast := j.Slice(0, 3, len(all)-len(m.nodes[len(m.nodes)-1].operation.(*affine).weights), len(all))
	for _, rows := range []int{3, 2} {
		y := x
		if rows < 3 {
			y = x.Slice(0, rows, 0, dim).(*mat.Dense)
		}
		gpk, ntk, err := kernels(t.Context(), net, width, x, y, true)
		if err != nil {
			t.Fatal(err)
		}
		if !mat.EqualApprox(ntk, products(inParameters, inParameters).Slice(0, 3, 0, rows), 1e-7) ||
			!mat.EqualApprox(gpk, products(inLast, inLast).Slice(0, 3, 0, rows), 1e-7) {
			t.Errorf("%v: the 3×%d kernels are not those of the gradients", net, rows)
		}
	}
}

func TestDeepMatchesFiniteDifferences(t *testing.T) {
	for _, head := range []kernel.Head{kernel.EqNet, kernel.Trace, kernel.GAP} {
		for _, net := range []Deep{
			{Depth: 1, Shape: kernel.Shape{Channels: 3}},
			{Depth: 3, Filter: 2, Shape: kernel.Shape{Channels: 3}},
			{Depth: 2, Filter: 5, First: 2, Shape: kernel.Shape{Channels: 4}}, // the filter wraps past itself
			{Depth: 2, First: 3, Pad: kernel.ZeroPad, Shape: kernel.Shape{Height: 2, Channels: 2}},
		} {
			net.Width, net.Seed, net.Head = 6, 3, head
			checkGradients(t, net, net.Width, 12)
		}
	}
}

func TestFiniteMatchesFiniteDifferences(t *testing.T) {
	for _, spec := range []string{
		"dense(b=0.3)",
		"dense relu dense leaky(0.2) dense(b=0.4) abs dense erf dense gelu dense",
		"dense sin dense(w=1.5) tanh dense sigmoid dense softplus dense silu",
		"dense(b=0.2) norm erf dense norm",
		"2*[dense res[tanh dense(b=0.1)] dense]",
		"conv(3,b=0.2) tanh conv(2,stride=2,pad=circular,w=1.3) norm gelu flatten dense(b=0.5)",
		"conv(5,pad=circular) erf conv(2,pad=none) flatten",
		"local(2,b=0.3) sin local(3,stride=2,pad=circular) gap tanh dense",
		"pool(2,stride=1) conv(2) erf pool(3,stride=2,pad=zero) dense pool(2,pad=circular) pixel",
		"sum[conv(2,stride=2) | pool(2,pad=zero) dense tanh dense] res[erf res[dense] conv(2)] gap dense",
		"dense sum[gap | tanh flatten dense | sin pixel dense(b=1)] silu dense",
	} {
		for _, shape := range []kernel.Shape{{Channels: 4}, {Height: 3, Channels: 2}} {
			net := Finite{Width: 4, Seed: 2, Layers: parse(t, spec), Shape: shape}
			checkGradients(t, net, net.Width, 24)
		}
	}
	cubic := layer.Func("cube", func(z float64) float64 { return z * z * z }, func(z float64) float64 { return 3 * z * z })
	checkGradients(t, Finite{Width: 4, Layers: layer.Stack{layer.Dense{}, layer.Stack{cubic, layer.Dense{}}}}, 4, 3)
}

// A layer has two routes to its share of the NTK, and at this width one takes several blocks.
func TestRoutesToTheTangentKernelAgree(t *testing.T) {
	x := normal(1, 3, 5*60)
	in, err := newInputs(t.Context(), 1, x, normal(2, 2, 5*60))
	if err != nil {
		t.Fatal(err)
	}
	a := &affine{grid: grid{each(1), padded(5, 3, 1, layer.ZeroPad)}, in: 60, out: 37, bias: 1, groups: 1}
	dy, patches := normal(3, 25, a.out).RawMatrix().Data, normal(4, 25, a.size()).RawMatrix().Data
	formed, factored := mat.NewDense(3, 2, nil), mat.NewDense(3, 2, nil)
	err = errors.Join(a.addFormed(t.Context(), in, formed, dy, patches), a.addFactored(t.Context(), in, factored, dy, patches))
	if err != nil || !mat.EqualApprox(formed, factored, 1e-10) || formed.At(0, 0) == 0 {
		t.Errorf("got %v and %v, and the error %v", formed, factored, err)
	}
}
