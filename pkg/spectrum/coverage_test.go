package spectrum

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// The tests in this file draw kernels from narrow to wide, and require each
// solver's error to cover its distance from an independent route.

var sweep = flag.Int("sweep", 1, "draw this many times more kernels in the tests of error estimates")

type draw struct{ *rand.Rand }

// draws runs test n times, each with a stream of its own.
func draws(t *testing.T, n int, test func(t *testing.T, d draw)) {
	t.Helper()
	if n *= *sweep; testing.Short() {
		n = (n + 3) / 4
	}
	for i := range n {
		t.Run(fmt.Sprint(i), func(t *testing.T) { test(t, draw{rand.New(rand.NewPCG(uint64(i), 1))}) })
	}
}

func (d draw) between(lo, hi float64) float64 { return lo * math.Pow(hi/lo, d.Float64()) }

func (d draw) among(choices ...int) int { return choices[d.IntN(len(choices))] }

func (d draw) laplace(narrowest, widest float64) kernel.Laplace {
	alphas := []float64{1, 2, d.between(0.02, 1), 2 - d.between(0.001, 1)}
	return kernel.Laplace{Sigma: d.between(narrowest, widest), Alpha: alphas[d.IntN(len(alphas))]}
}

// indices returns the constant, and multi-indices with one and two active pixels.
func (d draw) indices(top int) [][]int {
	return [][]int{{0}, {1 + d.IntN(top)}, {1 + d.IntN(2), 1 + d.IntN(2)}}
}

func requireOverlap(t *testing.T, label any, got, want []Eigenvalue) {
	t.Helper()
	for i := range got {
		if math.IsInf(want[i].Error, 1) {
			t.Fatalf("%v: the reference is unknown", label)
		}
		requireHonest(t, fmt.Sprint(label, " #", i), got[i], want[i].Value, want[i].Error, anyError)
	}
}

// briefly is Multisphere with little time to improve its first answers, which are the least safe.
func briefly(t *testing.T, k kernel.Kernel, zeta, pixels int, spare float64, indices [][]int) (found []Eigenvalue) {
	t.Helper()
	m, err := newMultiKernel(k, zeta, pixels)
	if err != nil {
		t.Fatal(err)
	}
	m.refineBudget = spare
	var frequencies []multi.Index
	for _, index := range indices {
		frequencies = append(frequencies, multi.Of(index))
	}
	estimates, err := m.eigenvalues(t.Context(), frequencies)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range estimates {
		found = append(found, Eigenvalue{Value: e.value, Error: e.err})
	}
	t.Log(k, found)
	return found
}

// combined returns a + c·b.
func combined(a []Eigenvalue, c float64, b []Eigenvalue) []Eigenvalue {
	sum := slices.Clone(a)
	for i := range sum {
		sum[i].Value += c * b[i].Value
		sum[i].Error += math.Abs(c)*b[i].Error + epsilon*math.Abs(sum[i].Value)
	}
	return sum
}

func laplaceAt(l kernel.Laplace, t []float64) float64 {
	var r2 float64
	for _, dot := range t {
		r2 += 2 * (1 - dot)
	}
	return math.Exp(-math.Pow(r2/(l.Sigma*l.Sigma), l.Alpha/2))
}

// Endpoint series and Rodrigues' formula against the mixture of Gaussians.
func TestErrorOfLaplaceOnASphere(t *testing.T) {
	draws(t, 16, func(t *testing.T, d draw) {
		l, zeta := d.laplace(1e-4, 1e4), d.among(2, 3, 4, 9, 30, 200, 3072, 100000)
		degrees := []int{0, 1 + d.IntN(10), 10 + d.IntN(60), 64 + d.IntN(100), int(d.between(100, 3000))}
		if edge := d.between(4, 20) / l.Sigma; edge < maxDegree { // where the endpoint series begins to serve
			degrees = append(degrees, int(edge))
		}
		got := sphereOf(t, l, zeta, degrees...)
		for i, k := range degrees {
			want, err := problem{Constituent: &lowered.Constituent{Decay: &lowered.Decay{Sigma: l.Sigma, Alpha: l.Alpha}}, zeta: zeta, pixels: 1}.
				fromGaussians(t.Context(), []multi.Index{multi.Of([]int{k})}, 0)
			if err != nil || !want[0].within(1e-7) {
				t.Fatalf("%v, zeta %d, degree %d: the mixture gives %v (%v)", l, zeta, k, want, err)
			}
			requireHonest(t, fmt.Sprint(l, zeta, k), got[i], want[0].value, want[0].err, anyError)
		}
	})
}

// A user's function has a wide part, and peaks at either end.
func TestErrorOfAFunctionOnASphere(t *testing.T) {
	draws(t, 24, func(t *testing.T, d draw) {
		wide, narrow, zeta := d.laplace(0.3, 100), d.laplace(1e-9, 0.3), d.among(2, 2, 3, 4, 9, 30, 200, 3072)
		height, mirrored := d.between(1e-4, 1e4), float64(d.IntN(2))
		degrees := []int{0, 2 * d.IntN(5), 2 * d.IntN(60)}
		f := kernel.DotFunc(func(t float64) float64 { return wide.At(t) + height*(narrow.At(t)+mirrored*narrow.At(-t)) })
		want := combined(sphereOf(t, wide, zeta, degrees...), height*(1+mirrored), sphereOf(t, narrow, zeta, degrees...))
		requireOverlap(t, fmt.Sprint(wide, narrow, height, mirrored, zeta, degrees), sphereOf(t, f, zeta, degrees...), want)
	})
}

// Power laws and networks against quadrature.
func TestErrorOfSeriesOnASphere(t *testing.T) {
	draws(t, 4, func(t *testing.T, d draw) {
		zeta, degrees := d.among(2, 3, 4, 9, 30, 200), []int{0, d.IntN(10), 64 + d.IntN(40)}
		depth := int(d.between(1, 200))
		for _, k := range []kernel.DotProduct{
			kernel.PowerLaw{Constant: d.Float64(), Nu: 1 + d.between(0.01, 50)},
			[]kernel.DotProduct{kernel.GPK{Depth: depth}, kernel.NTK{Depth: depth}}[d.IntN(2)],
		} {
			requireOverlap(t, fmt.Sprint(k, zeta, degrees), sphereOf(t, k, zeta, degrees...), sphereOf(t, kernel.DotFunc(k.At), zeta, degrees...))
		}
	})
}

// Gauss and lattice rules against the mixture of Gaussians, on a kernel with a peak
// on all its pixels or on some, with or without a wide part.
func TestErrorOfAFunctionOnAMultisphere(t *testing.T) {
	draws(t, 24, func(t *testing.T, d draw) {
		wide, narrow := d.laplace(1, 30), d.laplace(0.02, 10)
		zeta, pixels := d.among(2, 3, 3, 5, 20, 300), d.among(2, 2, 3, 4, 6, 9, 20)
		part, base, indices := d.among(pixels, 2+d.IntN(pixels-1)), float64(d.IntN(2))*d.between(1e-3, 10), d.indices(6)
		f := kernel.MultiDotFunc(pixels, func(t []float64) float64 { return laplaceAt(narrow, t[:part]) + base*laplaceAt(wide, t) })
		want := combined(multisphereOf(t, narrow, zeta, part, indices...), base, multisphereOf(t, wide, zeta, pixels, indices...))
		got := briefly(t, f, zeta, pixels, d.between(1e6, 1e8), indices)
		requireOverlap(t, fmt.Sprint(narrow, part, wide, base, zeta, pixels, indices), got, want)
	})
}

// The same rules against products of eigenvalues on one sphere, with kinks and cusps.
func TestErrorOfAProductOnAMultisphere(t *testing.T) {
	draws(t, 24, func(t *testing.T, d draw) {
		zeta, pixels, indices := d.among(2, 3, 5, 20), d.among(2, 3, 5, 8), d.indices(6)
		product := make(kernel.Factorizable, pixels)
		for i := range product {
			reach, power := d.between(0.3, 4), float64(d.among(1, 2, 4))
			product[i] = []kernel.DotProduct{
				d.laplace(0.1, 30), kernel.NTK{Depth: 1 + d.IntN(10)},
				kernel.DotFunc(func(t float64) float64 { return math.Pow(max(0, 1-math.Acos(t)/reach), power) }),
			}[d.IntN(3)]
		}
		got := briefly(t, kernel.MultiDotFunc(pixels, product.At), zeta, pixels, d.between(1e6, 1e8), indices)
		requireOverlap(t, fmt.Sprint(product, zeta, indices), got, multisphereOf(t, product, zeta, pixels, indices...))
	})
}

// The rules as networks take them, against the mixture of depth 2.
func TestErrorOfNetworks(t *testing.T) {
	draws(t, 6, func(t *testing.T, d draw) {
		zeta, filter, indices := d.among(2, 3, 5, 20, 300), d.among(2, 3, 5, 9, 16), d.indices(12)
		k := kernel.CNTK{Depth: 2, Filter: filter}
		l, err := kernel.Lower(k, lowered.Multisphere(zeta, filter))
		if err != nil {
			t.Fatal(err)
		}
		c, err := byCubature(problem{Constituent: l.Constituent, zeta: zeta, pixels: filter})
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range multisphereOf(t, k, zeta, filter, indices...) {
			got, err := c.solve(t.Context(), []multi.Index{multi.Of(indices[i])}, d.between(1e6, 1e8))
			if err != nil {
				t.Fatal(err)
			}
			requireHonest(t, fmt.Sprint(k, zeta, indices[i]), Eigenvalue{Value: got[0].value, Error: got[0].err}, want.Value, want.Error, anyError)
		}
	})
}

// A deep network is a narrow kernel. The reference is a much finer product rule.
func TestErrorOfDeepNetworks(t *testing.T) {
	check := func(t *testing.T, depth, zeta int, indices [][]int) {
		k := kernel.CNTK{Depth: depth, Filter: 2}
		multi, err := kernel.AsMultiDot(k, 2)
		if err != nil {
			t.Fatal(err)
		}
		mean := func(nodes int, index []int) float64 {
			return sphere.AngleRule(zeta, nodes).MultiMean(2, func(t []float64) float64 {
				return multi.At(t) * sphere.MultiGegenbauer(zeta, index, t[:len(index)])
			})
		}
		for i, got := range briefly(t, k, zeta, 2, 0, indices) {
			want := mean(90, indices[i])
			requireHonest(t, fmt.Sprint(k, zeta, indices[i]), got, want, math.Abs(want-mean(60, indices[i]))+1e-14*multi.At([]float64{1, 1}), anyError)
		}
	}
	check(t, 67, 2, [][]int{{0}}) // its first three rules agree by accident
	draws(t, 4, func(t *testing.T, d draw) { check(t, int(d.between(3, 200)), d.among(2, 2, 3, 5, 20), d.indices(12)) })
}

// At α = 1 the stable law is Lévy's, and at ζ = 3 a Gaussian's mean is elementary.
func TestErrorOfLaplaceOnManyPixels(t *testing.T) {
	draws(t, 16, func(t *testing.T, d draw) {
		sigma, pixels := d.between(0.005, 1000), int(d.between(2, 20000))
		const step = 1.0 / 256
		var terms []float64
		for v := -9.0; v < 90; v += step {
			s := math.Exp(v)
			x := 4 * s / (sigma * sigma)
			terms = append(terms, math.Exp(float64(pixels)*math.Log(-math.Expm1(-x)/x)-1/(4*s))/math.Sqrt(4*math.Pi*s)*step)
		}
		want := floats.SumCompensated(terms)
		got := multisphereOf(t, kernel.Laplace{Sigma: sigma}, 3, pixels, nil)[0]
		requireHonest(t, fmt.Sprint(sigma, pixels), got, want, 1e-14*float64(pixels)*want, anyError)
		if got.Error > 1e-7*want+4*underflow {
			t.Errorf("sigma %g on %d pixels: %g ± %g", sigma, pixels, got.Value, got.Error)
		}
	})
}

// Sampling against the chordal and periodic kernels' own methods, which tests both.
// The sampled kernel may have a ripple too fine for the grid.
func TestErrorOnTheTorus(t *testing.T) {
	draws(t, 8, func(t *testing.T, d draw) {
		dim := d.among(1, 1, 2, 4, 6)
		var k kernel.Kernel = kernel.Chordal(d.laplace(1e-6, 100))
		if dim == 1 && d.IntN(2) == 0 {
			k = kernel.Periodic{Sigma: d.between(1e-6, 10)}
		}
		ripple, frequency := float64(d.IntN(2)), float64(d.IntN(2)+d.among(1, 2, 3)<<17)
		f := kernel.Func(func(x, y []float64) float64 {
			return k.Eval(x, y) + ripple*math.Cos(2*math.Pi*frequency*(x[0]-y[0]))
		})
		waves := [][]int{make([]int, dim), make([]int, dim), slices.Repeat([]int{1}, dim)}
		waves[1][0] = 1 + d.IntN(map[int]int{1: 32767, 2: 255, 4: 7, 6: 1}[dim])
		got, err := Torus(t.Context(), f, waves)
		want, wantErr := Torus(t.Context(), k, waves)
		if err := cmp.Or(err, wantErr); err != nil {
			t.Fatal(err)
		}
		requireOverlap(t, fmt.Sprint(k, ripple, frequency, waves), got, want)
	})
}
