package kernel_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/series"
)

func taylor(t testing.TB, k kernel.Kernel, orders ...int) series.Series {
	t.Helper()
	b, err := kernel.Taylor(k, orders...)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// sameCoefficient compares relatively, so that a zero must be exact.
func sameCoefficient(t *testing.T, k any, b series.Series, n []int, want, tol float64) {
	t.Helper()
	if got := b.At(n...); !(math.Abs(got-want) <= tol*math.Abs(want)) {
		t.Errorf("%v: coefficient %v = %v, want %v", k, n, got, want)
	}
}

func TestTaylorFullyConnected(t *testing.T) {
	var ref struct {
		N    []int
		Rows []struct {
			Kernel string
			A      []float64
		}
	}
	dotReference(t, "fc_taylor", &ref)
	for _, row := range ref.Rows {
		var k kernel.Kernel = kernel.Step{}
		if row.Kernel != "kappa0" {
			var err error
			if k, err = kernel.Parse(row.Kernel[:3]+":depth="+row.Kernel[3:], kernel.Shape{}); err != nil {
				t.Fatal(err)
			}
		}
		b := taylor(t, k, 1001)
		for i, n := range ref.N {
			sameCoefficient(t, k, b, []int{n}, row.A[i], 1e-12)
		}
	}
}

func TestTaylorEqNet(t *testing.T) {
	var ref struct {
		Rows []struct {
			Q, L       int
			N          [][]int
			CGPK, CNTK []float64
		}
	}
	dotReference(t, "eqnet_taylor", &ref)
	for _, row := range ref.Rows {
		gp, orders := kernel.CGPK{Depth: row.L, Filter: row.Q}, slices.Repeat(row.N[len(row.N)-1][:1], len(row.N[0]))
		for k, want := range map[kernel.Kernel][]float64{gp: row.CGPK, kernel.CNTK(gp): row.CNTK} {
			b := taylor(t, k, orders...)
			for i, n := range row.N {
				sameCoefficient(t, k, b, n, want[i], 1e-14)
			}
		}
	}
}

func TestTaylorFarOut(t *testing.T) {
	var ref struct {
		N          [][]int
		CGPK, CNTK []float64
		Digits     []int `json:"cgpk_digits"`
	}
	dotReference(t, "eqnet_taylor_far", &ref)
	gp := kernel.CGPK{Depth: 2, Filter: 2}
	for k, want := range map[kernel.Kernel][]float64{gp: ref.CGPK, kernel.CNTK(gp): ref.CNTK} {
		b := taylor(t, k, 256, 256)
		for i, n := range ref.N {
			sameCoefficient(t, k, b, n, want[i], 1e-12)
		}
	}
}

// The end pixels of this network meet only in its last layer, so its diagonal is
// in reach. Giving the middle pixel an order forces the general recurrence.
func TestTaylorOfDistantPixels(t *testing.T) {
	k := kernel.CNTK{Depth: 3, Filter: 2}
	far := taylor(t, k, 300, 0, 100)
	for n, want := range taylor(t, k, 30, 1, 30).Truncate(30, 0, 30).All {
		sameCoefficient(t, k, far, n, want, 1e-13)
	}
}

func TestTaylorShellsAreFullyConnected(t *testing.T) {
	for _, c := range []struct {
		k      kernel.CNTK
		orders []int
	}{
		{kernel.CNTK{Depth: 2, Filter: 2}, []int{200, 200}},
		{kernel.CNTK{Depth: 4, Filter: 3}, []int{20, 20}}, // wraps around
		{kernel.CNTK{Depth: 2, First: 2, Head: kernel.Trace}, []int{6, 6, 6}},
	} {
		shells := taylor(t, c.k, c.orders...).Shells()
		for n, want := range taylor(t, kernel.NTK{Depth: c.k.Depth}, c.orders[0]).All {
			sameCoefficient(t, c.k, shells, n, want, 1e-12)
		}
	}
}

func TestTaylorCompositionSums(t *testing.T) {
	var ref struct {
		N    []int
		Rows []struct {
			Nu, A0 float64
			M      int
			S      []float64
		}
	}
	dotReference(t, "composition_sums", &ref)
	for _, row := range ref.Rows {
		g := kernel.PowerLaw{Constant: row.A0, Nu: row.Nu}
		b := taylor(t, g, 200).Pow(float64(row.M))
		for i, n := range ref.N {
			sameCoefficient(t, g, b, []int{n}, row.S[i], 1e-14)
		}
	}
}

func TestTaylorSumsToTheKernel(t *testing.T) {
	v, g := series.Variables(2, 1), kernel.PowerLaw{Constant: 0.5, Nu: 1.5}
	node := kernel.Polynomial(v[0].Pow(2).Add(v[0].Mul(v[1]).Scale(3)))
	dots := []float64{0.02, -0.03, 0.01}
	for _, k := range []kernel.Kernel{
		kernel.CNTK{Depth: 3, First: 3, Pad: kernel.ZeroPad, Head: kernel.Trace},
		kernel.Factorizable{g, nil, kernel.Laplace{Sigma: 2, Alpha: 0.7}},
		kernel.Hierarchical{Depth: 3, Leaf: g, Node: node},
		kernel.Hierarchical{Depth: 2, Node: kernel.Factorizable{g, kernel.NTK{Depth: 2}}},
	} {
		if got, want := taylor(t, k, 9, 9, 9).Eval(dots...), asMultiDot(t, k, 3).At(dots); !scalar.EqualWithinRel(got, want, 1e-14) {
			t.Errorf("%T: the series sums to %v, want %v", k, got, want)
		}
	}
}

func TestExpandAtEndpoints(t *testing.T) {
	const s = 0.15
	for _, k := range []kernel.DotProduct{kernel.GPK{Depth: 1}, kernel.GPK{Depth: 10}, kernel.NTK{Depth: 1}, kernel.NTK{Depth: 10}, kernel.Laplace{Sigma: 3}} {
		for _, end := range []float64{1, -1} {
			arg := series.New(end, 0, -2*end)
			long, err := kernel.Expand(k, arg.Truncate(60))
			if err != nil {
				t.Fatal(err)
			}
			if got, want := long.Eval(s), k.At(arg.Eval(s)); !scalar.EqualWithinAbs(got, want, 1e-13) {
				t.Errorf("%v at %v: the series sums to %v, want %v", k, end, got, want)
			}
			for order := 2; order < 8; order++ {
				short, err := kernel.Expand(k, arg.Truncate(order))
				if err != nil || !floats.EqualApprox(short.Coefficients(), long.Truncate(order).Coefficients(), 1e-14) {
					t.Errorf("%v at %v, order %d: %v, %v; want %v", k, end, order, short, err, long.Truncate(order))
				}
			}
		}
	}
	// Six equal pixels must keep the mean at exactly 1, on the branch point.
	arg := series.New(1, 0, -2).Truncate(9)
	conv, err1 := kernel.Expand(kernel.CNTK{Depth: 3, Filter: 6}, arg, arg)
	full, err2 := kernel.Expand(kernel.NTK{Depth: 3}, arg)
	if err := errors.Join(err1, err2); err != nil || !floats.EqualApprox(conv.Coefficients(), full.Coefficients(), 1e-13) {
		t.Errorf("CNTK %v, NTK %v, error %v", conv, full, err)
	}
}

func TestExpandRefuses(t *testing.T) {
	edge := series.New(1, 0, -2)
	for _, c := range []struct {
		k kernel.Kernel
		t series.Series
	}{
		{kernel.DotFunc(math.Exp), series.New(0, 1)},
		{kernel.MultiDotFunc(1, floats.Sum), series.New(0, 1)},
		{kernel.Laplace{Alpha: 0.5}, edge},
		{kernel.PowerLaw{Nu: 2}, edge},
		{kernel.NTK{Depth: 1}, series.New(1, -1)},
		{kernel.NTK{Depth: 1}, series.New(2, 1)},
		{kernel.NTK{Depth: 1}, series.New(0, math.NaN())},
	} {
		if _, err := kernel.Expand(c.k, c.t); !errors.Is(err, kernel.ErrNoSeries) {
			t.Errorf("%T at %v: error %v, want ErrNoSeries", c.k, c.t, err)
		}
	}
	for want, orders := range map[string][]int{"multiplications": {300, 300, 300}, "nonnegative": {3, -1}, "each pixel": nil} {
		if _, err := kernel.Taylor(kernel.CNTK{Depth: 2}, orders...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("orders %v: error %v, want one with %q", orders, err, want)
		}
	}
}

func BenchmarkTaylor(b *testing.B) {
	for _, c := range []struct {
		k      kernel.Kernel
		orders []int
	}{
		{kernel.NTK{Depth: 5}, []int{1000}},
		{kernel.CNTK{Depth: 3, Filter: 2}, []int{12, 12, 12}},
		{kernel.CNTK{Depth: 3, Filter: 2}, []int{64, 64, 0}},
		{kernel.CNTK{Depth: 2, Filter: 2}, []int{1024, 1024}},
	} {
		b.Run(fmt.Sprint(c.k, c.orders), func(b *testing.B) {
			for b.Loop() {
				taylor(b, c.k, c.orders...)
			}
		})
	}
}

// A network of depth 3 with filters of size 2 sees three pixels, and the middle
// one along two paths. Its linear terms are in that proportion.
func ExampleTaylor() {
	k, err := kernel.AsMultiDot(kernel.CGPK{Depth: 3, Filter: 2}, 0)
	if err != nil {
		panic(err)
	}
	b, err := kernel.Taylor(k, 1, 1, 1)
	if err != nil {
		panic(err)
	}
	fmt.Println(kernel.Paths(k))
	fmt.Printf("%.4f %.4f %.4f\n", b.At(1, 0, 0), b.At(0, 1, 0), b.At(0, 0, 1))
	// Output:
	// [1 2 1]
	// 0.0501 0.1002 0.0501
}
