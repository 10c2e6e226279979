package kernel_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/series"
)

// dotReference decodes one group of testdata/multidot.json into dst.
func dotReference(t *testing.T, group string, dst any) {
	t.Helper()
	raw, err := os.ReadFile("testdata/multidot.json")
	if err != nil {
		t.Fatal(err)
	}
	var groups map[string]json.RawMessage
	if err := json.Unmarshal(raw, &groups); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(groups[group], dst); err != nil {
		t.Fatal(err)
	}
}

func asMultiDot(t testing.TB, k kernel.Kernel, pixels int) kernel.MultiDotProduct {
	t.Helper()
	m, err := kernel.AsMultiDot(k, pixels)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// randomUnitPixels returns a row of unit pixels with three channels.
func randomUnitPixels(r *rand.Rand, pixels int) (x []float64) {
	for range pixels {
		p := []float64{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}
		floats.Scale(1/floats.Norm(p, 2), p)
		x = append(x, p...)
	}
	return x
}

func TestMultiDotReferenceValues(t *testing.T) {
	var ref struct {
		X, Z [][]float64
		Rows []struct {
			D, Q, L      int
			Kernel       string
			EqNet, Trace float64
		}
	}
	dotReference(t, "kernel_values", &ref)
	for _, row := range ref.Rows {
		for head, want := range map[kernel.Head]float64{kernel.EqNet: row.EqNet, kernel.Trace: row.Trace} {
			gp := kernel.CGPK{Depth: row.L, Filter: row.Q, Head: head}
			k := map[string]kernel.Kernel{"cgpk": gp, "cntk": kernel.CNTK(gp)}[row.Kernel]
			got := asMultiDot(t, k, row.D).Eval(slices.Concat(ref.X[:row.D]...), slices.Concat(ref.Z[:row.D]...))
			if !scalar.EqualWithinRel(got, want, 1e-14) {
				t.Errorf("%v on %d pixels = %v, want %v", k, row.D, got, want)
			}
		}
	}
}

func TestMultiDotAgreesWithImageEngine(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		gp := kernel.CGPK{
			Depth: 1 + r.IntN(4), Filter: 1 + r.IntN(5), First: 1 + r.IntN(3), Head: kernel.Head(r.IntN(2)),
			Shape: kernel.Shape{Height: r.IntN(7), Width: 1 + r.IntN(7), Channels: 3},
		}
		if r.IntN(2) == 0 {
			gp.Pad, gp.Filter, gp.First = kernel.ZeroPad, gp.Filter|1, gp.First|1
		}
		for _, k := range []kernel.Kernel{gp, kernel.CNTK(gp)} {
			m := asMultiDot(t, k, 0)
			x, z := randomUnitPixels(r, m.Pixels()), randomUnitPixels(r, m.Pixels())
			for _, z := range [][]float64{z, x} {
				if got, want := m.Eval(x, z), k.Eval(x, z); !scalar.EqualWithinAbs(got, want, 1e-12) {
					t.Fatalf("%v, shape %v: %v from the dot products, %v from the images", k, gp.Shape, got, want)
				}
			}
		}
	}
}

func TestDotProductsAgreeWithEval(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, k := range []kernel.DotProduct{
		kernel.GPK{Depth: 3}, kernel.NTK{Depth: 7}, kernel.Laplace{}, kernel.Laplace{Sigma: 2, Alpha: 1.5},
		kernel.PowerLaw{Constant: 1, Nu: 2.5}, kernel.DotFunc(math.Exp),
	} {
		x, z := randomUnitPixels(r, 1), randomUnitPixels(r, 1)
		if got, want := k.At(floats.Dot(x, z)), k.Eval(x, z); !scalar.EqualWithinAbs(got, want, 1e-13) {
			t.Errorf("%T: At gives %v, Eval %v", k, got, want)
		}
	}
	cosine := kernel.DotFunc(func(t float64) float64 { return t })
	for _, c := range []struct{ x, y, want float64 }{{1, 1, 1}, {0.1, -3, -1}, {0, 1, 0}, {1e200, 1e-200, 1}} {
		if got := cosine.Eval([]float64{c.x, c.x}, []float64{c.y, c.y}); got != c.want {
			t.Errorf("cosine of multiples %v and %v of (1,1) = %v", c.x, c.y, got)
		}
	}
}

func TestPowerLaw(t *testing.T) {
	for _, nu := range []float64{1.01, 1.5, 2, 2.5, 7.9, 12} {
		g := kernel.PowerLaw{Constant: 0.25, Nu: nu}
		for _, x := range []float64{-0.99, -0.6, -0.2, 0, 0.49, 0.51, 0.99} {
			want := 0.0
			for n := 5000.0; n > 0; n-- {
				want = x * (want + math.Pow(n, -nu))
			}
			if got := g.At(x) - 0.25; !scalar.EqualWithinAbsOrRel(got, want, 1e-16, 5e-15) {
				t.Errorf("ν = %v: sum at %v is %v, want %v", nu, x, got, want)
			}
		}
	}
	// Euler's values of the dilogarithm, and his reflection formula next to 1.
	g, x := kernel.PowerLaw{Nu: 2}, 1-0x1p-40
	got := []float64{g.At(1), -2 * g.At(-1), g.At(x) + g.At(1-x) + math.Log(x)*math.Log(1-x)}
	if !floats.EqualApprox(got, slices.Repeat([]float64{math.Pi * math.Pi / 6}, 3), 5e-15) {
		t.Errorf("got %v, want π²/6 three times", got)
	}
}

func TestHierarchical(t *testing.T) {
	node := kernel.MultiDotFunc(2, func(t []float64) float64 { return t[0] + 10*t[1] })
	tree := kernel.Hierarchical{Depth: 3, Stride: 2, Node: node}
	if got := tree.At([]float64{1, 2, 3, 4}); got != 21+10*43 {
		t.Errorf("tree = %v", got)
	}
	// The CGPK is hierarchical, with κ1 at the leaves and κ1 of the mean above.
	h := kernel.Hierarchical{Depth: 4, Leaf: kernel.GPK{Depth: 1}, Node: asMultiDot(t, kernel.CGPK{Depth: 1, First: 3}, 0)}
	k, dots := asMultiDot(t, kernel.CGPK{Depth: 4}, 0), []float64{0.9, -0.3, 0.5, 1, -1, 0, 0.7}
	if got, want := h.At(dots), k.At(dots); !scalar.EqualWithinRel(got, want, 1e-15) || dots[0] != 0.9 {
		t.Errorf("hierarchical %v, CGPK %v, argument %v", got, want, dots)
	}
}

func TestPaths(t *testing.T) {
	var ref struct {
		Rows []struct {
			Q, L   int
			Paths  []float64
			Cyclic []float64 `json:"paths_cyclic_d4"`
		}
	}
	dotReference(t, "path_counts", &ref)
	for _, row := range ref.Rows {
		k := kernel.CNTK{Depth: row.L, Filter: row.Q}
		node := kernel.MultiDotFunc(row.Q, floats.Prod)
		got := [][]float64{kernel.Paths(asMultiDot(t, k, 0)), kernel.Paths(kernel.Hierarchical{Depth: row.L, Node: node}), kernel.Paths(asMultiDot(t, k, 4))}
		if !slices.EqualFunc(got, [][]float64{row.Paths, row.Paths, row.Cyclic}, slices.Equal) {
			t.Errorf("%v: paths %v, want %v twice and %v", k, got, row.Paths, row.Cyclic)
		}
	}
	g := kernel.NTK{Depth: 1}
	for _, c := range []struct {
		k      kernel.Kernel
		pixels int
		want   []int
	}{
		{kernel.Factorizable{g, nil, g}, 5, []int{0, 2}},
		{kernel.CGPK{Depth: 2, Filter: 2, Shape: kernel.Shape{Height: 3}}, 9, []int{0, 1, 3, 4}},
		{kernel.CGPK{Depth: 3, Pad: kernel.ZeroPad}, 9, []int{0, 1, 2}},
		{kernel.CGPK{Depth: 1, Head: kernel.Trace}, 3, []int{0, 1, 2}},
	} {
		if got := pixelsWithPaths(kernel.Paths(asMultiDot(t, c.k, c.pixels))); !slices.Equal(got, c.want) {
			t.Errorf("%v: receptive field %v, want %v", c.k, got, c.want)
		}
	}
}

func TestMultiDotGram(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	x, g := mat.NewDense(12, 9, randomUnitPixels(r, 36)), kernel.PowerLaw{Constant: 1, Nu: 2}
	v := series.Variables(1, 1)
	for _, k := range []kernel.Kernel{
		kernel.Factorizable{g, nil, kernel.DotFunc(math.Exp)},
		kernel.Hierarchical{Depth: 3, Leaf: g, Node: kernel.Polynomial(v[0].Mul(v[1]))},
		kernel.MultiDotFunc(3, func(t []float64) float64 { return math.Exp(floats.Sum(t)) }),
		asMultiDot(t, kernel.CNTK{Depth: 3}, 3),
		asMultiDot(t, kernel.Factorizable{g}, 3),
	} {
		gram, err := kernel.Gram(t.Context(), k, x)
		if err != nil {
			t.Fatal(err)
		}
		if !new(mat.Cholesky).Factorize(gram) {
			t.Errorf("%T: the Gram matrix is not positive definite", k)
		}
		if _, err := kernel.Gram(t.Context(), k, x.Slice(0, 12, 0, 8)); err == nil {
			t.Errorf("%T: 8 values were taken for 3 pixels", k)
		}
	}
}

func TestAsMultiDotRefuses(t *testing.T) {
	pair := kernel.MultiDotFunc(2, floats.Prod)
	for _, c := range []struct {
		k      kernel.Kernel
		pixels int
		want   string
	}{
		{nil, 1, "nil"},
		{kernel.DotFunc(nil), 1, "nil"},
		{kernel.MultiDotFunc(2, nil), 2, "nil"},
		{kernel.CNTK{Depth: 2, Head: kernel.GAP}, 3, "different pixels"},
		{kernel.CNTK{}, 3, "depth"},
		{kernel.CNTK{Depth: 2}, -1, "-1 pixels"},
		{kernel.CNTK{Depth: 2, Shape: kernel.Shape{Height: 2}}, 5, "5 pixels"},
		{kernel.CNTK{Depth: 1000, Filter: 1000}, 0, "connections"},
		{kernel.NTK{Depth: 2}, 2, "one dot product"},
		{kernel.BiasNTK{}, 1, "not known"},
		{kernel.Factorizable{}, 0, "number of pixels"},
		{kernel.Factorizable{kernel.PowerLaw{Nu: 1}}, 1, "Nu > 1"},
		{kernel.Hierarchical{Depth: 2}, 0, "Node"},
		{kernel.Hierarchical{Depth: 2, Stride: 3, Node: pair}, 0, "stride"},
		{kernel.Hierarchical{Depth: 100, Stride: 2, Node: pair}, 0, "more than"},
		{pair, 1, "kernel of 2"},
	} {
		if _, err := kernel.AsMultiDot(c.k, c.pixels); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%#v on %d pixels: error %v, want one with %q", c.k, c.pixels, err, c.want)
		}
	}
}

func TestAtDoesNotAllocate(t *testing.T) {
	k, dots := asMultiDot(t, kernel.CNTK{Depth: 5}, 0), make([]float64, 9)
	f := kernel.Factorizable{kernel.NTK{Depth: 3}, kernel.Laplace{}}
	if n := testing.AllocsPerRun(10, func() { k.At(dots); f.At(dots[:2]) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkMultiDotAt(b *testing.B) {
	k, dots := asMultiDot(b, kernel.CNTK{Depth: 3, Filter: 2}, 0), []float64{0.3, -0.5, 0.9}
	for b.Loop() {
		k.At(dots)
	}
}

func pixelsWithPaths(paths []float64) (pixels []int) {
	for i, n := range paths {
		if n > 0 {
			pixels = append(pixels, i)
		}
	}
	return pixels
}
