package spectrum

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/layer"
)

const ring = "conv(3,pad=circular,b=0.3) relu conv(2,pad=circular) erf "

// pooledHeads are networks for a signal of 6 pixels, of 7, and for images.
var pooledHeads = map[kernel.Shape][]string{
	{Width: 6}: {
		ring + "pool(2,stride=1,pad=circular) flatten dense",
		ring + "pool(2) flatten dense(b=0.5)",
		ring + "pool(4,stride=3,pad=circular) dense(b=1) flatten dense",
		ring + "pool(1,stride=2) flatten dense",
		ring + "pool(3,stride=2,pad=circular) gap dense",
		ring + "pool(3,stride=1,pad=circular) pool(2) pixel dense",
		ring + "pool(6) flatten dense",
		"conv(6,pad=circular,b=1) relu pool(3) flatten dense",
		"conv(3,stride=2,pad=circular,b=1) relu pool(2,stride=1,pad=circular) flatten dense",
	},
	{Height: 2, Width: 4}: {
		"conv(2,pad=circular,b=0.3) relu pool(2) flatten dense",
		ring + "pool(3,stride=1,pad=circular) flatten dense",
	},
	{Height: 4, Width: 2}: {ring + "pool(3,stride=2,pad=circular) flatten dense"},
	{Width: 7}:            {"conv(2,stride=2,pad=none,b=1) relu pool(2,stride=1,pad=circular) flatten dense"},
}

// rows returns an index's positive eigenvalues, each as often as its multiplicity.
func rows(e Eigenvalue) (values []float64) {
	for _, e := range append([]Eigenvalue{e}, e.Smaller...) {
		if e.Value > 1e-11 {
			values = append(values, slices.Repeat([]float64{e.Value}, int(e.Multiplicity.Int64()))...)
		}
	}
	return values
}

// positive returns the eigenvalues of a that are not rounding.
func positive(a mat.Symmetric) []float64 {
	return slices.DeleteFunc(must(linalg.Eigenvalues(a)), func(v float64) bool { return v <= 1e-11 })
}

// The Gram matrix on all the points is written in the basis of products. It must fall into blocks that are the shifts of one.
func TestPooledHeadsAgainstTheFullGramMatrix(t *testing.T) {
	for shape, list := range pooledHeads {
		d := pixelsOf(shape)
		products := mat.NewDense(1<<d, 1<<d, nil)
		products.Apply(func(point, mask int, _ float64) float64 { return float64(1 - 2*(bits.OnesCount(uint(point&mask))%2)) }, products)
		for _, layers := range list {
			k := onShape("ntk["+layers+"]", shape)
			var inBasis mat.Dense
			inBasis.Product(products.T(), operator(t, k, d), products)
			m := must(newMultiKernel(k, 1, d))
			var all []float64
			seen := map[int]bool{}
			for mask := range 1 << d {
				shifts := []int{mask}
				if holders := m.holders(multi.Of(must(subsetIndex(mask, d).Entries(d)))); holders != nil {
					shifts = nil
					for g := range m.Count() {
						var moved int
						for _, p := range m.inWindow(g, holders[0].view).Pixels {
							moved |= 1 << p
						}
						shifts = append(shifts, moved)
					}
					shifts = slices.Compact(slices.Sorted(slices.Values(shifts)))
				}
				block := mat.NewSymDense(len(shifts), nil)
				for i, a := range shifts {
					for j, b := range shifts {
						block.SetSym(i, j, inBasis.At(a, b)/float64(int(1)<<d))
					}
				}
				e := must(Of(t.Context(), k, dataset.Hypercube(d), subsetIndex(mask, d)))[0]
				if got, want := rows(e), positive(block); !floats.EqualApprox(got, want, 1e-12) || len(slices.Compact(got)) > 1+len(e.Smaller) {
					t.Fatalf("%s at %s: got %v, want %v", layers, subsetIndex(mask, d), rows(e), want)
				}
				if !seen[shifts[0]] {
					all, seen[shifts[0]] = append(all, rows(e)...), true
				}
			}
			slices.Sort(all)
			if slices.Reverse(all); !floats.EqualApprox(all, positive(operator(t, k, d)), 1e-12) {
				t.Errorf("%s: the indices' eigenvalues are not those of the whole matrix", layers)
			}
		}
	}
}

func TestWholeSpectraOfPooledHeads(t *testing.T) {
	for shape, list := range pooledHeads {
		d := pixelsOf(shape)
		majority := kernel.Target{Pixels: []int{5, 0, 1}, Func: func(x []float64) float64 { return math.Copysign(1, floats.Sum(x)) + x[0]*x[1] + 2*x[1]*x[2] + 1 }}
		targets := []kernel.Kernel{majority, onShape("harmonic:k=0:1:0:0:1", shape), onShape("harmonic:k=0:1:1", shape), onShape("product:at=0:2,shifts=all", shape)}
		var plain []kernel.Kernel
		for _, spec := range []string{"ntk:depth=2", "ntk[2*[conv(2,b=0.3) relu] flatten dense]", "cntk:depth=3,q=2,head=trace", "cgpk:depth=2,head=gap"} {
			plain = append(plain, onShape(spec, shape))
		}
		for i, layers := range list {
			k := onShape("ntk["+layers+"]", shape)
			others := slices.Concat(plain, []kernel.Kernel{k, onShape("gpk["+list[(i+1)%len(list)]+"]", shape)})
			if strings.Contains(layers+list[(i+1)%len(list)], ",stride=2,pad=circular,b") || d == 7 { // their shifts are not all the others'
				others = slices.Concat(plain[:3], []kernel.Kernel{k})
			}
			for _, other := range others {
				wantModes(t, other, k, d)
				wantModes(t, k, other, d)
			}
			for _, target := range targets {
				wantModes(t, target, k, d)
			}
		}
	}
}

// These kernels have no degree above 2, so a grid of 5 angles on each circle makes their Gram matrices exact.
// Shifts fix some of their indices, and only some of the patterns of those.
func TestPooledHeadsOnCircles(t *testing.T) {
	const d, angles = 4, 5
	square := layer.Func("square", func(z float64) float64 { return z * z }, func(z float64) float64 { return 2 * z })
	x := mat.NewDense(int(math.Pow(angles, d)), 2*d, nil)
	row := 0
	for digits := range odometer(slices.Repeat([]int{angles}, d)) {
		for i, digit := range digits {
			sin, cos := math.Sincos(2 * math.Pi * float64(digit) / angles)
			x.Set(row, 2*i, cos)
			x.Set(row, 2*i+1, sin)
		}
		row++
	}
	network := func(filter int, head string) kernel.Kernel {
		body := layer.Stack{layer.Conv{Filter: filter, Pad: layer.Circular, B: 0.5}, square}
		return kernel.Network{Layers: slices.Concat(body, must(layer.Parse(head))), Shape: kernel.Shape{Channels: 2}}
	}
	matrix := func(k kernel.Kernel) *mat.SymDense {
		gram := must(kernel.Gram(t.Context(), must(kernel.OnPixels(k, d, 2)), x))
		gram.ScaleSym(1/float64(row), gram)
		return gram
	}
	fixed := kernel.Target{Func: func(x []float64) float64 { return x[0]*x[4] + 2*x[0]*x[5] - 3*x[1]*x[4] + x[2]*x[7] + x[3]*x[3] }}
	teachers := []kernel.Kernel{network(4, "pool(3,stride=2,pad=circular) flatten dense"), fixed, kernel.Harmonic{Degrees: []int{0, 1, 0, 1}}}
	for _, head := range []string{"pool(3,stride=1,pad=circular) flatten dense", "pool(2) flatten dense"} {
		student := network(3, head)
		for _, teacher := range teachers {
			modes := must(MultisphereModes(t.Context(), teacher, student, 2, d, 4))
			wantModesOf(t, fmt.Sprint(head, " for ", teacher), modes, matrix(teacher), matrix(student))
		}
	}
}

func TestAWaveIsAnEigenfunction(t *testing.T) {
	for shape, list := range pooledHeads {
		d := pixelsOf(shape)
		x := corners(d)
		for _, layers := range list {
			k := onShape("ntk["+layers+"]", shape)
			gram := operator(t, k, d)
			modes := must(ModesFor(t.Context(), k, k, dataset.Hypercube(d), Fit{Samples: 1})).List
			for _, mode := range modes[:min(12, len(modes))] {
				w := must(WaveOf(t.Context(), k, dataset.Hypercube(d), mode))
				if mode.Index == "0" {
					continue
				}
				f := mat.NewVecDense(1<<d, nil)
				for point := range f.Len() {
					for i, pixels := range w.Pixels {
						term := w.Weights[i]
						for _, p := range pixels {
							term *= x.At(point, p)
						}
						f.SetVec(point, f.AtVec(point)+term)
					}
				}
				var miss mat.VecDense
				miss.MulVec(gram, f)
				if miss.AddScaledVec(&miss, -mode.Eigenvalue, f); !(miss.Norm(2) < 1e-12*f.Norm(2)) || f.Norm(2) < 1 {
					t.Errorf("%s at %+v: the wave of length %.2g misses by %.2g", layers, mode, f.Norm(2), miss.Norm(2))
				}
			}
		}
	}
}

func TestAPoolMustGoRound(t *testing.T) {
	for _, pool := range []string{"pool(4)", "pool(3,stride=1)", "pool(3,stride=2,pad=zero)", "pool(2,stride=4,pad=circular)", "pool(2) pool(2)"} {
		_, err := Of(t.Context(), onShape("ntk["+ring+pool+" flatten dense]", kernel.Shape{}), dataset.Hypercube(10), "1")
		if !errors.Is(err, ErrUnknown) || !strings.Contains(err.Error(), "does not go evenly round") {
			t.Errorf("%s: %v", pool, err)
		}
	}
	if _, err := Of(t.Context(), onShape("ntk["+ring+"pool(2) flatten dense]", kernel.Shape{}), dataset.Hypercube(5000), "1"); !errors.Is(err, ErrTooCostly) {
		t.Errorf("5000 pixels: %v", err)
	}
}

// Mirror images share their eigenvalues, and the modes that hold a target must be named after its own index.
func TestATargetNamesItsModesUnderAPooledHead(t *testing.T) {
	student := onShape("ntk[conv(2,pad=circular) relu pool(2) flatten dense]", kernel.Shape{Channels: 3})
	for _, degrees := range [][]int{{1, 3}, {3, 1}} {
		modes := must(MultisphereModes(t.Context(), kernel.Harmonic{Degrees: degrees}, student, 3, 4, 4))
		held := slices.DeleteFunc(modes.List, func(m Mode) bool { return m.Power == 0 })
		if len(held) == 0 || slices.ContainsFunc(held, func(m Mode) bool { return m.Index != IndexOf(degrees...) }) {
			t.Errorf("the power of %v is in %+v", degrees, held)
		}
	}
}
