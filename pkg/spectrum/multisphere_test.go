package spectrum

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/sphere"
)

type multisphereRow struct {
	Kernel string
	Zeta   int
	K      [][]int
	Mu     []float64
	Digits []float64
}

func TestMultisphereReference(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	for _, row := range referenceRows[multisphereRow](t, "multisphere.json") {
		t.Run(row.Kernel, func(t *testing.T) {
			t.Parallel()
			pixels := len(row.K[0])
			for i, got := range multisphereOf(t, fromSpec(t, row.Kernel), row.Zeta, pixels, row.K...) {
				tol := 1e-7
				switch {
				case strings.Contains(row.Kernel, "depth=2"):
					tol = 1e-8
				case pixels > 3:
					tol = 1e-3
				case slices.Max(row.K[i]) > 4:
					tol = 1e-5
				}
				requireHonest(t, row.K[i], got, row.Mu[i], row.Mu[i]*math.Pow(10, -row.Digits[i]), tol)
			}
		})
	}
}

// opaque hides a network from every method but cubature.
func opaque(t *testing.T, k kernel.Kernel, pixels int) kernel.Kernel {
	t.Helper()
	multi, err := kernel.AsMultiDot(k, pixels)
	if err != nil {
		t.Fatal(err)
	}
	return kernel.MultiDotFunc(pixels, multi.At)
}

// The mixture and cubature share nothing, so each tests the other's error.
func TestMixtureAgainstCubature(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	for _, c := range []struct {
		filter  int
		zetas   []int
		indices [][]int
		tol     float64
	}{
		{2, []int{2, 4, 20}, [][]int{{0}, {1}, {3}, {2, 1}, {3, 3}}, 1e-7},
		{3, []int{2, 10}, [][]int{{0}, {0, 2}, {1, 0, 2}, {1, 1, 1}}, 1e-7},
		{2, []int{100, 3072}, [][]int{{0}, {1}, {1, 1}}, 1e-7},
		{9, []int{3}, [][]int{{0}, {0, 0, 0, 0, 1}, {0, 5}, {2, 0, 0, 1}}, 0.05},
	} {
		for _, zeta := range c.zetas {
			for _, k := range []kernel.Kernel{kernel.CGPK{Depth: 2, Filter: c.filter}, kernel.CNTK{Depth: 2, Filter: c.filter}} {
				t.Run(fmt.Sprint(k, ",zeta=", zeta), func(t *testing.T) {
					t.Parallel()
					want := multisphereOf(t, k, zeta, c.filter, c.indices...)
					for i, got := range multisphereOf(t, opaque(t, k, c.filter), zeta, c.filter, c.indices...) {
						requireHonest(t, c.indices[i], got, want[i].Value, want[i].Error, c.tol)
						if !(want[i].Error < 1e-8*want[i].Value) {
							t.Errorf("%v: the mixture gives %g ± %g", c.indices[i], want[i].Value, want[i].Error)
						}
					}
				})
			}
		}
	}
}

// In high dimension cubature loses its digits, and the Taylor series converges fast.
func TestMixtureAgainstSeries(t *testing.T) {
	k := kernel.CNTK{Depth: 2, Filter: 2}
	b, err := kernel.Taylor(k, 60, 60)
	if err != nil {
		t.Fatal(err)
	}
	indices := [][]int{{12, 0}, {7, 9}, {12, 12}}
	for i, got := range multisphereOf(t, k, 200, 2, indices...) {
		want := FromSeries(b, 200, indices[i]...)
		requireHonest(t, indices[i], got, want, 1e-12*want, 1e-8)
	}
}

func TestWideFilters(t *testing.T) {
	// A wide filter averages the first layer to its mean m, so a pixel's
	// eigenvalues tend to those of κ1 times the slope κ0(m) over the width.
	layer := Values(sphereOf(t, kernel.GPK{Depth: 1}, 3, 0, 2))
	got := multisphereOf(t, kernel.CGPK{Depth: 2, Filter: 1000}, 3, 1000, []int{0}, []int{0, 2}, slices.Repeat([]int{1}, 30))
	requireHonest(t, "constant", got[0], kernel.Kappa1(layer[0]), 1e-4, 1e-7)
	want := kernel.Kappa0(layer[0]) * layer[1] / 1000
	requireHonest(t, "one pixel", got[1], want, 1e-3*want, 1e-7)
	if !(got[2].Value > 0 && got[2].Error < 1e-7*got[2].Value) {
		t.Errorf("30 active pixels: %g ± %g", got[2].Value, got[2].Error)
	}
}

func TestDeepNetworksAtPlotAccuracy(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	for _, k := range []kernel.Kernel{kernel.CNTK{Depth: 5, Filter: 3}, kernel.CGPK{Depth: 9, Filter: 2}} {
		got := multisphereOf(t, k, 3, 9, []int{6}, []int{0, 0, 6}, []int{0, 0, 0, 0, 6})
		for i, e := range got {
			if !(e.Error < 0.02*e.Value) || i > 0 && e.Value < 1.5*got[i-1].Value {
				t.Errorf("%v: pixel %d has %g ± %g", k, 2*i, e.Value, e.Error)
			}
		}
	}
}

func TestExactZerosOnTheMultisphere(t *testing.T) {
	for _, c := range []struct {
		k     kernel.Kernel
		index []int
	}{
		{kernel.CNTK{Depth: 3, Filter: 2}, []int{1, 0, 0, 1}},
		{kernel.CNTK{Depth: 2, Filter: 2, Head: kernel.Trace}, []int{1, 0, 1}},
		{kernel.CGPK{Depth: 2, Filter: 3, Head: kernel.GAP}, []int{1, 0, 0, 1}},
		{kernel.CGPK{Depth: 1, Head: kernel.GAP}, []int{0, 3}},
		{kernel.CGPK{Depth: 2, Pad: kernel.ZeroPad}, []int{0, 0, 1}},
		{kernel.Factorizable{kernel.Laplace{}, nil, kernel.Laplace{}}, []int{1, 1}},
		{kernel.Factorizable{kernel.Laplace{}, kernel.NTK{Depth: 1}}, []int{1, 5}},
		{kernel.Conv{Filter: 2, Stride: 2}, []int{0, 1, 1}},
	} {
		if got := multisphereOf(t, c.k, 3, 6, c.index)[0]; got.Value != 0 || got.Error != 0 {
			t.Errorf("%v at %v: %g ± %g", c.k, c.index, got.Value, got.Error)
		}
	}
}

// Each kernel's own Eval, between a point and a product grid, reproduces an
// eigenfunction: windows, heads, wrapping and padding are all as package kernel has them.
func TestEigenfunctionsOfEval(t *testing.T) {
	smooth := kernel.Func(func(x, y []float64) float64 { // tells its two pixels apart
		return math.Exp(x[0]*y[0] + x[1]*y[1] + (x[2]*y[2]+x[3]*y[3])/2)
	})
	line, image := kernel.Shape{Channels: 2}, kernel.Shape{Height: 2, Width: 2, Channels: 2}
	for _, c := range []struct {
		k      kernel.Kernel
		index  []int
		shifts int // the stride of the shifts that the kernel pools over
	}{
		{kernel.CNTK{Depth: 2, Filter: 2, Head: kernel.Trace, Shape: line}, []int{1, 0, 2}, 0},
		{kernel.CGPK{Depth: 2, Filter: 2, Head: kernel.GAP, Shape: line}, []int{1, 0, 2}, 1},
		{kernel.CGPK{Depth: 3, Filter: 2, Shape: line}, []int{0, 2}, 0},
		{kernel.CGPK{Depth: 2, Filter: 3, Shape: line}, []int{2, 1}, 0},
		{kernel.CNTK{Depth: 3, Filter: 3, Head: kernel.GAP, Shape: line}, []int{2, 1}, 1},
		{kernel.CGPK{Depth: 2, Filter: 2, First: 2, Shape: line}, []int{0, 1, 1}, 0},
		{kernel.CNTK{Depth: 2, Pad: kernel.ZeroPad, Head: kernel.Trace, Shape: line}, []int{1, 0, 0}, 0},
		{kernel.CNTK{Depth: 2, Filter: 1, Head: kernel.Trace, Shape: line}, []int{0, 2}, 0},
		{kernel.CGPK{Depth: 2, Filter: 2, Head: kernel.Trace, Shape: image}, []int{1, 0, 0, 1}, 0},
		{kernel.Local{Constituent: smooth, Filter: 2, Pad: kernel.NoPad, Shape: line}, []int{0, 1, 2}, 0},
		{kernel.Conv{Constituent: smooth, Filter: 2, Shape: line}, []int{1, 0, 2}, 1},
		{kernel.Conv{Constituent: kernel.Laplace{Alpha: 2}, Filter: 2, Stride: 2, Shape: line}, []int{0, 0, 1, 2}, 2},
		{kernel.NTK{Depth: 2}, []int{1, 1}, 0},
	} {
		pixels := len(c.index)
		eigenfunction := func(angles []float64) (sum float64) {
			for shift := 0; shift < pixels; shift += c.shifts {
				var phase float64
				for i, k := range c.index {
					phase += float64(k) * angles[(i+shift)%pixels]
				}
				if sum += math.Cos(phase); c.shifts == 0 {
					break
				}
			}
			return sum
		}
		side := map[int]int{2: 100, 3: 24, 4: 10}[pixels]
		size := int(math.Pow(float64(side), float64(pixels)))
		grid, values, angles := mat.NewDense(size, 2*pixels, nil), mat.NewVecDense(size, nil), make([]float64, pixels)
		for row := range size {
			for i, rest := 0, row; i < pixels; i, rest = i+1, rest/side {
				angles[i] = 2 * math.Pi * (float64(rest%side) + 0.5) / float64(side)
				grid.Set(row, 2*i, math.Cos(angles[i]))
				grid.Set(row, 2*i+1, math.Sin(angles[i]))
			}
			values.SetVec(row, eigenfunction(angles))
		}
		origin := mat.NewDense(1, 2*pixels, slices.Repeat([]float64{1, 0}, pixels))
		cross, err := kernel.Cross(t.Context(), c.k, origin, grid)
		if err != nil {
			t.Fatal(err)
		}
		want := mat.Dot(cross.RowView(0), values) / float64(size) / eigenfunction(make([]float64, pixels))
		requireHonest(t, c.k, multisphereOf(t, c.k, 2, pixels, c.index)[0], want, 4*want/float64(side*side), 1e-2)
	}
}

// Counting the orbits of labelled pixels one by one gives the multiplicities.
func TestOrbitCounts(t *testing.T) {
	const zeta = 3
	for _, c := range []struct {
		height, width int
		index         []int
	}{
		{0, 4, []int{0, 0, 0, 0}}, {0, 4, []int{2, 1, 0, 0}}, {0, 4, []int{1, 0, 1, 0}}, {0, 4, []int{1, 1, 1, 1}},
		{0, 4, []int{2, 1, 2, 1}}, {0, 6, []int{1, 0, 1, 0, 1, 0}}, {2, 2, []int{1, 1, 1, 1}}, {2, 3, []int{1, 2, 0, 1, 2, 0}},
	} {
		rows, pixels := max(c.height, 1), len(c.index)
		orbits := map[string]bool{}
		for n := range int(sphere.Count(zeta, c.index...)) {
			labels := make([]int, pixels)
			for i, k := range c.index {
				labels[i], n = k*k+n%(2*k+1), n/(2*k+1)
			}
			var shifts []string
			for shift := range pixels {
				moved := make([]int, pixels)
				for i := range moved {
					moved[i] = labels[(i/c.width+shift/c.width)%rows*c.width+(i+shift)%c.width]
				}
				shifts = append(shifts, fmt.Sprint(moved))
			}
			orbits[slices.Min(shifts)] = true
		}
		k := kernel.CGPK{Depth: 1, Head: kernel.GAP, Shape: kernel.Shape{Height: c.height, Width: c.width}}
		if got := multisphereOf(t, k, zeta, pixels, c.index)[0].Multiplicity; got.Int64() != int64(len(orbits)) {
			t.Errorf("%v: GAP multiplicity %v, want %d", c.index, got, len(orbits))
		}
		k.Head = kernel.Trace
		if got := multisphereOf(t, k, zeta, pixels, c.index)[0].Multiplicity; got.Cmp(sphere.ExactCount(zeta, c.index...)) != 0 {
			t.Errorf("%v: trace multiplicity %v", c.index, got)
		}
	}
}

func TestMultisphereRefusals(t *testing.T) {
	for _, c := range []struct {
		k      kernel.Kernel
		pixels int
		index  []int
		phrase string
		is     error
	}{
		{kernel.CNTK{Depth: 5}, 9, slices.Repeat([]int{4}, 9), "9 of them", ErrTooCostly},
		{kernel.CNTK{Depth: 3, Filter: 2}, 3, []int{5000, 1, 1}, "lower degrees", ErrTooCostly},
		{kernel.CNTK{Depth: 2}, 3, []int{5000}, "lower degrees", ErrTooCostly},
		{kernel.CNTK{Depth: 200}, 500, []int{1, 1, 9}, "399 pixels", ErrTooCostly},
		{kernel.CNTK{Depth: 80, Head: kernel.Trace, Pad: kernel.ZeroPad}, maxPixels, []int{1}, "fewer layers", nil},
		{kernel.NTK{Depth: 2}, maxPixels, []int{1}, "65536 pixels", ErrTooCostly},
		{kernel.CNTK{Depth: 2, Head: kernel.GAP, Pad: kernel.ZeroPad}, 4, []int{1}, "circular padding", ErrUnknown},
		{kernel.Local{Constituent: kernel.Chordal{}, Filter: 2}, 4, []int{1}, "rotated", ErrUnknown},
		{kernel.CNTK{Depth: 2}, 2, []int{1, 1, 1}, "longer", nil},
		{kernel.CNTK{Depth: 2}, 3, []int{1, -1}, "degree -1", nil},
		{kernel.CNTK{Depth: 2}, 0, nil, "0 pixels", nil},
		{kernel.CNTK{}, 3, nil, "depth", nil},
		{kernel.CNTK{Depth: 2, Shape: kernel.Shape{Channels: 2}}, 3, nil, "channels", nil},
		{kernel.MultiDotFunc(2, func(t []float64) float64 { return math.Log(t[0]) }), 2, nil, "NaN", nil},
		{nil, 2, nil, "nil", nil},
	} {
		_, err := Multisphere(t.Context(), c.k, 3, c.pixels, [][]int{c.index})
		if err == nil || !strings.Contains(err.Error(), c.phrase) || c.is != nil && !errors.Is(err, c.is) {
			t.Errorf("%v at %v: got the error %v, want one with %q", c.k, c.index, err, c.phrase)
		}
	}
}

func BenchmarkMultisphere(b *testing.B) {
	for _, c := range []struct {
		spec   string
		pixels int
		index  []int
	}{
		{"cntk:depth=2,q=2", 2, []int{64, 64}},
		{"cntk:depth=2,q=9", 9, slices.Repeat([]int{2}, 9)},
		{"cntk:depth=3,q=2", 3, []int{4, 4, 4}},
		{"cntk:depth=3,q=2", 3, []int{24, 24, 24}},
		{"cntk:depth=5,q=3", 9, []int{0, 0, 0, 0, 10}},
		{"cntk:depth=5,q=3", 9, []int{0, 0, 0, 0, 6, 6}},
	} {
		b.Run(fmt.Sprint(c.spec, c.index), func(b *testing.B) {
			var e Eigenvalue
			for b.Loop() {
				e = multisphereOf(b, fromSpec(b, c.spec), 3, c.pixels, c.index)[0]
			}
			b.ReportMetric(1e9*e.Error/e.Value, "ppb-error")
		})
	}
}
