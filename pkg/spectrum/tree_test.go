package spectrum

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
)

func TestTreeReference(t *testing.T) {
	type row struct {
		Zeta, Pixels int
		Layers       string
		Eigenvalues  []struct {
			K        Index
			GPK, NTK float64
			Relative float64 `json:"relative_error"`
		}
	}
	for _, r := range referenceRows[row](t, "tree.json") {
		var indices [][]int
		for _, e := range r.Eigenvalues {
			index, err := e.K.Entries(r.Pixels)
			if err != nil {
				t.Fatal(err)
			}
			indices = append(indices, index)
		}
		for _, kind := range []string{"gpk", "ntk"} {
			for i, got := range multisphereOf(t, fromSpec(t, kind+"["+r.Layers+"]"), r.Zeta, r.Pixels, indices...) {
				e := r.Eigenvalues[i]
				label, want := fmt.Sprint(kind, r.Pixels, " ", e.K), map[string]float64{"gpk": e.GPK, "ntk": e.NTK}[kind]
				t.Logf("%.20s: off by %.1e, with the error %.1e", label, got.Value/want-1, got.Error/want)
				if requireHonest(t, label, got, want, 2*e.Relative*want, 1e-6); math.Abs(got.Value/want-1) > 1e-8 {
					t.Errorf("%s: %v, want %v", label, got.Value, want)
				}
			}
		}
	}
}

// isTree reports whether the solver of k on these pixels has a tree.
func isTree(t *testing.T, k kernel.Kernel, zeta, pixels int) bool {
	t.Helper()
	m, err := newMultiKernel(k, zeta, pixels)
	if err != nil {
		t.Fatal(err)
	}
	return m.rough != nil
}

// valuesAlone hides all but the values of k on pixels of zeta channels, which leaves it to the cubature.
func valuesAlone(t *testing.T, k kernel.Kernel, zeta, pixels int) kernel.Kernel {
	t.Helper()
	k, err := kernel.OnPixels(k, pixels, zeta)
	if err != nil {
		t.Fatal(err)
	}
	return opaque(t, k, pixels)
}

func TestTreesAreRecognised(t *testing.T) {
	for _, c := range []struct {
		layers string
		shape  kernel.Shape
		tree   bool
	}{
		{"2*[conv(2,stride=2,b=0.2) gelu] flatten dense", kernel.Shape{Width: 4}, true},
		{"2*[conv(2,stride=2) relu] flatten dense", kernel.Shape{Width: 3}, true}, // it meets the padding
		{"dense relu local(2,stride=2) abs flatten dense erf dense", kernel.Shape{Width: 4}, true},
		{"conv(2,stride=2) res[relu dense] norm sin conv(2,stride=2) relu pixel dense", kernel.Shape{Width: 5}, true},
		{"dense relu sum[conv(3,stride=3) relu dense | conv(3,stride=3,b=1)] erf flatten dense", kernel.Shape{Width: 3}, true},
		{"dense erf conv(2,stride=2) leaky(0.3) flatten dense", kernel.Shape{Height: 2, Width: 2}, true},
		{"dense(b=0.5) relu dense", kernel.Shape{Width: 3}, true},
		{"2*[conv(2,pad=none) relu] flatten dense", kernel.Shape{Width: 3}, false},
		{"dense sum[relu conv(2,stride=2) relu dense | erf conv(2,stride=2)] relu flatten dense", kernel.Shape{Width: 2}, false},
	} {
		const zeta = 3
		c.shape.Channels = zeta
		pixels := c.shape.Width * max(1, c.shape.Height)
		k, err := kernel.Parse("ntk["+c.layers+"]", c.shape)
		if err != nil {
			t.Fatal(err)
		}
		if isTree(t, k, zeta, pixels) != c.tree {
			t.Errorf("%s: it is a tree: %v", c.layers, !c.tree)
		} else if c.tree {
			indices := [][]int{{}, {0, 0, 1}, {1, 1}, {2, 0, 1}}
			multi, err := kernel.AsMultiDot(k, pixels)
			if err != nil {
				t.Fatal(err)
			}
			requireOverlap(t, c.layers, multisphereOf(t, k, zeta, pixels, indices...), briefly(t, kernel.MultiDotFunc(pixels, multi.At), zeta, pixels, 0, indices))
		}
	}
}

func (d draw) oneOf(choices ...string) string { return choices[d.IntN(len(choices))] }

// tree returns a network with those filters and strides.
func (d draw) tree(t *testing.T, filters []int, activations ...string) kernel.Kernel {
	t.Helper()
	var layers string
	for _, q := range filters {
		layers += fmt.Sprintf("conv(%d,stride=%[1]d,w=%.3f,b=%.2f) %s ", q, d.between(0.7, 3), float64(d.IntN(2))*d.Float64(), d.oneOf(activations...))
	}
	return fromSpec(t, d.oneOf("gpk", "ntk")+"["+layers+"flatten dense(b=0.1)]")
}

func TestErrorOfTreesOnFewPixels(t *testing.T) {
	draws(t, 12, func(t *testing.T, d draw) {
		filters := [][]int{{1, 2}, {2, 1}, {1, 3}, {3}, {1, 1, 2, 1}}[d.IntN(5)]
		k := d.tree(t, filters, "relu", "relu", "abs", "leaky(0.2)", "erf", "gelu", "sin")
		zeta, pixels, indices := d.among(2, 2, 3, 5, 20), slices.Max(filters), d.indices(8)
		want := briefly(t, valuesAlone(t, k, zeta, pixels), zeta, pixels, 1e8, indices)
		for _, spare := range []float64{0, defaultRefineBudget} {
			requireOverlap(t, fmt.Sprint(k, zeta), briefly(t, k, zeta, pixels, spare, indices), want)
		}
	})
}

// A tree of products is a product over its pixels, of which the sphere's solvers know each factor.
func TestErrorOfTreesOnManyPixels(t *testing.T) {
	draws(t, 12, func(t *testing.T, d draw) {
		var leaf kernel.DotProduct = d.laplace(0.003, 10)
		if d.IntN(2) == 0 {
			leaf = kernel.NTK{Depth: 1 + d.IntN(4)}
		}
		q, identity := d.among(2, 2, 3), kernel.DotFunc(func(g float64) float64 { return g })
		k := kernel.Hierarchical{Depth: 2 + d.IntN(3-q+1), Stride: q, Leaf: leaf, Node: slices.Repeat(kernel.Factorizable{identity}, q)}
		if q == 2 && d.IntN(2) == 0 {
			k.Node = kernel.MultiDotFunc(2, func(g []float64) float64 { return g[0] * g[1] })
		}
		zeta, pixels, indices := d.among(2, 3, 4, 10), k.Pixels(), d.indices(40)
		want := multisphereOf(t, slices.Repeat(kernel.Factorizable{leaf}, pixels), zeta, pixels, indices...)
		for _, spare := range []float64{0, 1e8} {
			requireOverlap(t, fmt.Sprint(leaf, zeta, pixels), briefly(t, &k, zeta, pixels, spare, indices), want)
		}
	})
}

// The mixture of exponentials shares nothing with a tree, and takes any filter.
func TestErrorOfTreesWithWideFilters(t *testing.T) {
	draws(t, 4, func(t *testing.T, d draw) {
		zeta, pixels, tangent := d.among(2, 3, 8), int(d.between(2, 100)), d.IntN(2) == 0
		var k kernel.Kernel = kernel.CGPK{Depth: 2, Filter: pixels}
		if tangent {
			k = kernel.CNTK(k.(kernel.CGPK))
		}
		wired, err := kernel.AsMultiDot(k, pixels)
		if err != nil || !isTree(t, wired, zeta, pixels) {
			t.Fatal("no tree: ", err)
		}
		indices := d.indices(30)
		for _, spare := range []float64{0, 1e8} {
			requireOverlap(t, fmt.Sprint(k, zeta), briefly(t, wired, zeta, pixels, spare, indices), multisphereOf(t, k, zeta, pixels, indices...))
		}
	})
}

func TestHierarchiesOfAnyNode(t *testing.T) {
	// A network's layer as the node makes that network's GPK.
	const layers = "gpk[dense relu 2*[conv(8,stride=8,w=1.4142135623730951) relu] flatten dense(w=1.4142135623730951)]"
	node, err := kernel.AsMultiDot(fromSpec(t, "gpk[conv(8,stride=8) relu flatten dense(w=1.4142135623730951)]"), 8)
	if err != nil {
		t.Fatal(err)
	}
	indices := [][]int{{1}, {2, 0, 0, 0, 0, 0, 0, 0, 0, 1}}
	want := briefly(t, fromSpec(t, strings.Replace(layers, "dense relu", "dense(w=1.7320508075688772) relu", 1)), 3, 64, 0, indices)
	requireOverlap(t, "a wired node", briefly(t, kernel.Hierarchical{Depth: 3, Stride: 8, Leaf: kernel.GPK{Depth: 1}, Node: node}, 3, 64, 0, indices), want)

	// A polynomial that tells its arguments apart, with pixels to spare.
	k := kernel.Hierarchical{Depth: 3, Stride: 2, Node: kernel.MultiDotFunc(2, func(g []float64) float64 { return 0.5 + g[0] + 0.3*g[1]*g[1] + g[0]*g[1] })}
	indices = [][]int{{1}, {0, 1}, {0, 0, 2}, {1, 1, 0, 2}, {0, 0, 0, 0, 1}}
	if !isTree(t, k, 3, 5) {
		t.Error("a hierarchy on the first pixels is no tree")
	}
	requireOverlap(t, "a polynomial", multisphereOf(t, k, 3, 5, indices...), briefly(t, valuesAlone(t, k, 3, 5), 3, 5, 0, indices))

	k.Stride = 1
	if isTree(t, k, 3, 3) {
		t.Error("sliding windows make a tree")
	}
}

func TestTreeRefusals(t *testing.T) {
	k := kernel.Hierarchical{Depth: 3, Stride: 2, Node: kernel.MultiDotFunc(2, func(g []float64) float64 { return math.Log(g[0]) })}
	if _, err := Multisphere(t.Context(), k, 3, 4, [][]int{{1}}); err == nil || !strings.Contains(err.Error(), "NaN") {
		t.Errorf("a logarithm of a negative number: %v", err)
	}
	deep := binaryTree(t, 4)
	if _, err := Multisphere(t.Context(), deep, 3, 16, [][]int{{5000}}); !errors.Is(err, ErrTooCostly) {
		t.Errorf("a degree of 5000: %v", err)
	}
	if _, err := Multisphere(WithBudget(t.Context(), 1e5), deep, 3, 16, [][]int{{1}}); !errors.Is(err, ErrTooCostly) {
		t.Errorf("a budget of 0.1 ms: %v", err)
	}
}

// binaryTree returns the NTK of a ReLU on each pixel, and so many layers of filter and stride 2.
func binaryTree(t testing.TB, depth int) kernel.Kernel {
	t.Helper()
	return fromSpec(t, fmt.Sprintf("ntk[conv(1) relu %d*[conv(2,stride=2) relu] flatten dense]", depth))
}

func BenchmarkTree(b *testing.B) {
	k := fromSpec(b, "ntk[6*[conv(2,stride=2) relu] flatten dense]")
	for _, index := range []Index{"1", "2:2", "1:0:1:0:0:1:0:1", Index(strings.Repeat("1:2:0:3:0:0:1:", 9) + "1")} {
		entries, err := index.Entries(64)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprintf("%.15s", index), func(b *testing.B) {
			for b.Loop() {
				multisphereOf(b, k, 3, 64, entries)
			}
		})
	}
}
