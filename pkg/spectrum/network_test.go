package spectrum

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/layer"
)

// On circles, a wave is an eigenfunction, and so is its sum over the shifts that a gap head pools.
// A regular grid integrates a smooth kernel's matrix against it, with no wiring and no windows.
func TestNetworksAgainstTheirMatrices(t *testing.T) {
	const pixels, steps = 4, 14
	point := func(angles []float64) (x []float64) {
		for _, a := range angles {
			x = append(x, math.Cos(a), math.Sin(a))
		}
		return x
	}
	at := []float64{0.1, -0.2, 0.3, 0.05}
	var grid [][]float64
	var rows []float64
	for _, cell := range combin.Cartesian(slices.Repeat([]int{steps}, pixels)) {
		angles := make([]float64, pixels)
		for i, n := range cell {
			angles[i] = 2 * math.Pi * float64(n) / steps
		}
		grid, rows = append(grid, angles), append(rows, point(angles)...)
	}
	for spec, shift := range map[string]int{
		"ntk[dense(b=0.3) gelu dense sin dense]":                                           pixels,
		"ntk[2*[conv(3,b=0.2) erf] flatten dense]":                                         pixels,
		"gpk[conv(2,pad=none) gelu local(2,pad=none) tanh flatten dense(b=1)]":             pixels,
		"ntk[dense res[sin conv(3,pad=circular)] norm gelu pixel dense]":                   pixels,
		"ntk[conv(2,pad=circular) gelu flatten dense softplus dense]":                      pixels,
		"ntk[dense gelu conv(3,pad=circular,b=0.1) sin gap dense]":                         1,
		"ntk[conv(3,pad=circular) gelu conv(1,stride=2) sin gap dense]":                    2,
		"gpk[conv(2,stride=2,pad=none) sum[gelu dense | sin dense(b=0.5)] silu gap dense]": 2,
	} {
		k := fromSpec(t, spec)
		onCircles, err := kernel.OnPixels(k, pixels, 2)
		if err != nil {
			t.Fatal(err)
		}
		values, err := kernel.Cross(t.Context(), onCircles, mat.NewDense(1, 2*pixels, point(at)), mat.NewDense(len(grid), 2*pixels, rows))
		if err != nil {
			t.Fatal(err)
		}
		indices := [][]int{{}, {1}, {0, 1}, {0, 0, 0, 2}, {0, 0, 1}, {1, 1}, {0, 2, 1}, {1, 0, 1}, {1, 0, 0, 2}, {1, 1, 0, 1}}
		for i, got := range multisphereOf(t, k, 2, pixels, indices...) {
			wave := func(angles []float64) (sum float64) {
				for by := 0; by < pixels; by += shift {
					var phase float64
					for pixel, n := range indices[i] {
						phase += float64(n) * angles[(pixel+by)%pixels]
					}
					sum += math.Cos(phase)
				}
				return sum
			}
			var want float64
			for j, angles := range grid {
				want += values.At(0, j) * wave(angles) / wave(at) / float64(len(grid))
			}
			requireHonest(t, fmt.Sprint(spec, indices[i]), got, want, 1e-9, anyError)
			if got.Error > 1e-3*want+1e-8 {
				t.Errorf("%s at %v: %v ± %v", spec, indices[i], got.Value, got.Error)
			}
		}
	}
}

func TestMultiplesOfReleasedKernelsAreRecognised(t *testing.T) {
	degrees := []int{0, 1, 2, 63, 1000, 20000}
	for _, c := range []struct {
		spec     string
		released kernel.Kernel
		factor   float64
	}{
		{"ntk[3*[dense(w=2) relu] dense]", kernel.NTK{Depth: 3}, 8.0 / 5},
		{"ntk[dense relu dense]", kernel.NTK{Depth: 1}, 1.0 / 10},
		{"gpk[dense dense relu dense leaky(0)]", kernel.GPK{Depth: 2}, 1.0 / 20},
	} {
		k := fromSpec(t, c.spec).(kernel.Network)
		want := sphereOf(t, c.released, 5, degrees...)
		for i, got := range sphereOf(t, &k, 5, degrees...) {
			requireHonest(t, fmt.Sprint(c.spec, degrees[i]), got, c.factor*want[i].Value, c.factor*want[i].Error, 1e-10)
		}
	}
	indices := [][]int{{}, {16, 0, 12}, {1, 0, 0, 0, 0, 0, 2}, {0, 0, 3, 1, 1}, {1, 0, 0, 0, 1}}
	for spec, released := range map[string]kernel.Kernel{
		"ntk[dense relu conv(3,pad=circular) relu flatten dense]": kernel.CNTK{Depth: 2, Head: kernel.Trace},
		"gpk[dense relu conv(3,pad=circular) relu gap dense]":     kernel.CGPK{Depth: 2, Head: kernel.GAP},
		"ntk[2*[conv(1) relu] gap dense]":                         kernel.CNTK{Depth: 2, Filter: 1, Head: kernel.GAP},
	} {
		want := multisphereOf(t, released, 3, 8, indices...)
		for i, got := range multisphereOf(t, fromSpec(t, spec), 3, 8, indices...) {
			requireHonest(t, fmt.Sprint(spec, indices[i]), got, want[i].Value/12, want[i].Error/12, 1e-8)
			if got.Multiplicity.Cmp(want[i].Multiplicity) != 0 {
				t.Errorf("%s at %v: multiplicity %v, want %v", spec, indices[i], got.Multiplicity, want[i].Multiplicity)
			}
		}
	}
}

// Each of these is one step from a released kernel, and must get its own eigenvalues.
func TestNearMultiplesAreNotMistaken(t *testing.T) {
	degrees := []int{0, 1, 2, 5}
	for _, layers := range []string{
		"dense(b=0.1) relu dense", "dense dense relu dense", "dense relu", "dense leaky(0.1) dense", "dense res[relu dense] relu dense", "dense",
	} {
		k := fromSpec(t, "ntk["+layers+"]")
		want := sphereOf(t, kernel.Func(k.Eval), 3, degrees...)
		for i, got := range sphereOf(t, k, 3, degrees...) {
			requireHonest(t, fmt.Sprint(layers, degrees[i]), got, want[i].Value, want[i].Error, anyError)
		}
	}
	for _, top := range []string{"conv(2,b=0.1) relu pixel dense", "conv(2) abs pixel dense", "conv(2) relu pixel", "conv(3,pad=circular) relu pixel dense"} {
		k, err := kernel.OnPixels(fromSpec(t, "ntk[dense relu "+top+"]"), 2, 3)
		if err != nil {
			t.Fatal(err)
		}
		want := multisphereOf(t, opaque(t, k, 2), 3, 2, []int{2, 1})[0]
		requireHonest(t, top, multisphereOf(t, k, 3, 2, []int{2, 1})[0], want.Value, want.Error, 1e-6)
	}
}

func TestErrorsCoverHermiteSeries(t *testing.T) {
	degrees := []int{0, 1, 2, 3, 4, 9, 30, 200}
	for _, c := range []struct {
		f   layer.Activation
		tol float64 // at the degree 1
	}{{layer.Erf{}, 1e-9}, {layer.GELU{}, 1e-9}, {layer.Sin{}, 1e-9}, {layer.ReLU{}, 0.1}, {layer.Abs{}, anyError}} {
		for _, tangent := range []bool{false, true} {
			net := func(f layer.Layer) kernel.Network {
				return kernel.Network{Tangent: tangent, Layers: layer.Stack{layer.Dense{W: 3}, f, layer.Dense{W: 1.4, B: 0.2}, f, layer.Dense{}}}
			}
			for _, zeta := range []int{2, 10} {
				got, want := sphereOf(t, net(layer.Func("f", c.f.At, c.f.Slope)), zeta, degrees...), sphereOf(t, net(c.f), zeta, degrees...)
				for i, k := range degrees {
					tol := anyError
					if k == 1 {
						tol = c.tol
					}
					requireHonest(t, fmt.Sprint(net(c.f), zeta, k), got[i], want[i].Value, want[i].Error, tol)
				}
			}
			got, want := multisphereOf(t, net(layer.Func("f", c.f.At, c.f.Slope)), 3, 2, []int{1, 2})[0], multisphereOf(t, net(c.f), 3, 2, []int{1, 2})[0]
			requireHonest(t, fmt.Sprint(net(c.f), " on two pixels"), got, want.Value, want.Error, anyError)
		}
	}
}

func TestSymmetriesOfWirings(t *testing.T) {
	for layers, want := range map[string]lowered.Symmetry{
		"dense erf dense": lowered.Exchangeable,
		"dense gelu conv(4,pad=circular,b=1) gelu gap dense":     lowered.Exchangeable,
		"2*[conv(2,pad=circular) erf] flatten dense":             lowered.Reversible,
		"2*[conv(2,stride=2) erf] flatten dense":                 lowered.Reversible,
		"conv(3) erf flatten dense":                              lowered.Reversible,
		"conv(2) erf flatten dense":                              lowered.Asymmetric,
		"dense res[erf conv(2,pad=circular)] relu flatten dense": lowered.Asymmetric,
	} {
		m, err := newMultiKernel(fromSpec(t, "ntk["+layers+"]"), 3, 8)
		if err != nil || m.Symmetry != want {
			t.Errorf("%s: symmetry %v, error %v; want %v", layers, m.Symmetry, err, want)
		}
	}
}

func TestPooledNetworksWithNoKnownSpectrum(t *testing.T) {
	for _, layers := range []string{
		"conv(2,pad=circular) relu pool(2) dense relu flatten dense",
		"conv(3) relu pool(2) flatten dense",
		"local(2,pad=circular) relu pool(2) flatten dense",
		"conv(3) relu gap dense",
		"conv(3,pad=none) relu gap dense",
		"conv(2,stride=3,pad=circular) relu conv(2,pad=circular) gap dense",
		"local(2,pad=circular) relu gap dense",
		"conv(2,pad=circular) relu gap dense relu dense",
	} {
		_, err := Multisphere(t.Context(), fromSpec(t, "ntk["+layers+"]"), 3, 8, [][]int{{1}})
		if !errors.Is(err, ErrUnknown) || !strings.Contains(err.Error(), "circular padding") {
			t.Errorf("%s: error %v", layers, err)
		}
	}
}
