package spectrum

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/pkg/kernel"
)

func torusModesOf(t *testing.T, teacher, student kernel.Kernel, dim int) Modes {
	t.Helper()
	m, err := TorusModes(t.Context(), teacher, student, dim)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// overPatches returns the kernel of a spec, with the constituent c.
func overPatches(t *testing.T, spec string, shape kernel.Shape, c func(patch int) kernel.Kernel, dim int) kernel.Kernel {
	t.Helper()
	k, err := kernel.Parse(spec, shape)
	if err != nil {
		t.Fatal(err)
	}
	w, err := lower(k, lowered.Values(dim))
	if err != nil {
		t.Fatal(err)
	}
	switch k := k.(type) {
	case kernel.Local:
		k.Constituent = c(w.Size())
		return k
	case kernel.Conv:
		k.Constituent = c(w.Size())
		return k
	}
	return c(dim)
}

func TestTorusModesAgainstReference(t *testing.T) {
	for _, r := range readTorusReference(t).Grids {
		k := overPatches(t, fmt.Sprintf("%s:s=%d", r.Arch, r.S), kernel.Shape{}, func(s int) kernel.Kernel {
			c, _ := kernel.NewFourier(s, r.Nmax, func(n []int) float64 { return torusOf(t, kernel.Periodic{Sigma: 0.25}, n)[0].Value })
			return c
		}, r.D)
		m := torusModesOf(t, k, k, r.D)
		if m.Count() != float64(r.Rank) || m.Tail != 0 || m.Unlearnable != 0 {
			t.Errorf("%v, d = %d: rank %g, tail %g, unlearnable %g; want rank %d", k, r.D, m.Count(), m.Tail, m.Unlearnable, r.Rank)
		}
		for _, mode := range m.List {
			var want float64
			for _, row := range r.Spectrum {
				if scalar.EqualWithinRel(row[0], mode.Eigenvalue, 1e-12) {
					want += row[1]
				}
			}
			if mode.Multiplicity != want || !scalar.EqualWithinRel(mode.Power, mode.Eigenvalue, 1e-13) {
				t.Errorf("%v, d = %d: got %+v, want multiplicity %g", k, r.D, mode, want)
			}
		}
	}
}

// torusCases pairs teachers and students of every kind of geometry.
var torusCases = []struct {
	teacher, student string
	shape            kernel.Shape
	dim              int
}{
	{"conv:s=2", "conv:s=2", kernel.Shape{}, 2},
	{"conv:s=2", "local:s=3", kernel.Shape{}, 4},
	{"conv:s=4", "local:s=4", kernel.Shape{}, 4},
	{"local:s=3", "conv:s=3", kernel.Shape{}, 4},
	{"conv:s=3", "conv:s=2", kernel.Shape{}, 4},
	{"conv:s=3", "fc", kernel.Shape{}, 3},
	{"fc", "conv:s=2", kernel.Shape{}, 3},
	{"conv:s=1", "conv:s=2,stride=2", kernel.Shape{}, 4},
	{"conv:s=3,stride=2", "conv:s=3", kernel.Shape{}, 4},
	{"conv:s=2", "local:s=2,pad=none", kernel.Shape{}, 4},
	{"local:s=3,stride=2", "conv:s=2,stride=2,pad=none", kernel.Shape{}, 5},
	{"conv:s=1,stride=2", "local:s=2", kernel.Shape{}, 3},
	{"local:s=1", "conv:s=2", kernel.Shape{Channels: 2}, 4},
	{"conv:s=1", "conv:s=2", kernel.Shape{Height: 2, Width: 2}, 4},
	{"conv:s=2", "local:s=2", kernel.Shape{Height: 2, Width: 2}, 4},
}

// With wave numbers up to 1, a grid of 3 points an axis integrates exactly. The
// coefficients are random, so no symmetry can hide a misplaced index.
func TestTorusModesAgainstExactGrids(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(patch int) kernel.Kernel {
		c, _ := kernel.NewFourier(patch, 1, func([]int) float64 { return 0.1 + rng.Float64() })
		return c
	}
	for _, c := range torusCases {
		name := fmt.Sprint(c)
		teacher, student := overPatches(t, c.teacher, c.shape, random, c.dim), overPatches(t, c.student, c.shape, random, c.dim)
		n := int(math.Pow(3, float64(c.dim)))
		x := mat.NewDense(n, c.dim, nil)
		x.Apply(func(i, a int, _ float64) float64 { return float64(i/int(math.Pow(3, float64(a)))%3) / 3 }, x)
		kt, errT := kernel.Gram(t.Context(), teacher, x)
		ks, errS := kernel.Gram(t.Context(), student, x)
		var eig mat.EigenSym
		if errT != nil || errS != nil || !eig.Factorize(ks, true) {
			t.Fatal(name, errT, errS)
		}
		var vectors mat.Dense
		eig.VectorsTo(&vectors)
		values := eig.Values(nil)

		m := torusModesOf(t, teacher, student, c.dim)
		i := n
		take := func(count int, eigenvalue float64) (power float64) {
			for range count {
				i--
				if got := values[i] / float64(n); math.Abs(got-eigenvalue) > 1e-12 {
					t.Fatalf("%s: eigenvalue %d is %g on the grid, and listed as %g", name, n-i, got, eigenvalue)
				}
				power += mat.Inner(vectors.ColView(i), kt, vectors.ColView(i)) / float64(n)
			}
			return power
		}
		for _, mode := range m.List {
			if got := take(int(mode.Multiplicity), mode.Eigenvalue); math.Abs(got-mode.Multiplicity*mode.Power) > 1e-9 {
				t.Errorf("%s: %+v holds the power %g on the grid", name, mode, got)
			}
		}
		if got := take(i, 0); math.Abs(got-m.Unlearnable) > 1e-9 || m.Tail != 0 {
			t.Errorf("%s: unlearnable power %g on the grid, and listed as %g; tail %g", name, got, m.Unlearnable, m.Tail)
		}
	}
}

// The box, which exact grids vouch for, must give the same leading modes and
// the same totals as the sum over shells.
func TestTorusShellsAgainstBox(t *testing.T) {
	for _, c := range torusCases {
		whole := func(int) kernel.Kernel { return kernel.Periodic{Sigma: 0.3} }
		cut := func(s int) kernel.Kernel {
			c, _ := kernel.NewFourier(s, 4, func(n []int) float64 { return torusOf(t, kernel.Periodic{Sigma: 0.3}, n)[0].Value })
			return c
		}
		modes := func(constituent func(int) kernel.Kernel) Modes {
			return torusModesOf(t, overPatches(t, c.teacher, c.shape, constituent, c.dim), overPatches(t, c.student, c.shape, constituent, c.dim), c.dim)
		}
		shells, box := modes(whole), modes(cut)
		for i, want := range box.List[:5] {
			got := shells.List[i]
			if !scalar.EqualWithinRel(got.Eigenvalue, want.Eigenvalue, 1e-12) || got.Multiplicity != want.Multiplicity || math.Abs(got.Power-want.Power) > 1e-13 {
				t.Errorf("%v, mode %d: got %+v, want %+v", c, i, got, want)
			}
		}
		if (shells.Unlearnable > 1e-6) != (box.Unlearnable > 0) {
			t.Errorf("%v: unlearnable power %g by shells and %g in the box", c, shells.Unlearnable, box.Unlearnable)
		}
	}
}

// For 2s ≤ d+1 the constant is the only wave that a shift fixes, so the trace
// is C(0) for a local kernel and λ₀ + (C(0) − λ₀)/d for a convolutional one.
func TestTorusModesSumToTheTrace(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	user := kernel.Func(func(x, y []float64) float64 { return math.Exp(-math.Abs(math.Sin(math.Pi * (x[0] - y[0])))) })
	for _, r := range []struct {
		c kernel.Kernel
		s int
	}{
		{kernel.Chordal{}, 1},
		{kernel.Chordal{Alpha: 0.3}, 2},
		{kernel.Chordal{Sigma: 0.2, Alpha: 1.7}, 3},
		{kernel.Chordal{Sigma: 0.02, Alpha: 2}, 3},
		{kernel.Chordal{Sigma: 0.3}, 7},
		{kernel.Periodic{Sigma: 0.1}, 9},
		{user, 1},
	} {
		const d = 17
		local, conv := kernel.Local{Constituent: r.c, Filter: r.s}, kernel.Conv{Constituent: r.c, Filter: r.s}
		m := torusModesOf(t, local, conv, d)
		origin, constant := r.c.Eval(make([]float64, r.s), make([]float64, r.s)), torusOf(t, r.c, make([]int, r.s))[0].Value
		for i, pair := range [][2]float64{{m.Power(), origin}, {m.Trace(), constant + (origin-constant)/d}} {
			if !scalar.EqualWithinRel(pair[0], pair[1], 1e-4) {
				t.Errorf("%v, s = %d, sum %d: got %.9g, want %.9g", r.c, r.s, i, pair[0], pair[1])
			}
		}
	}
}

func TestTorusModesRefusals(t *testing.T) {
	c := kernel.Chordal{}
	wide, _ := kernel.NewFourier(13, 1, func([]int) float64 { return 1 })
	indefinite := kernel.Func(func(x, y []float64) float64 { return 2 - math.Cos(2*math.Pi*(x[0]-y[0])) })
	for _, r := range []struct {
		teacher, student kernel.Kernel
		dim              int
		unknown          bool
		phrase           string
	}{
		{kernel.Laplace{}, c, 2, true, "teacher"},
		{kernel.Conv{Constituent: c, Filter: 1}, kernel.Conv{Constituent: c, Filter: 2, Stride: 2, Pad: kernel.NoPad}, 5, true, "different parts"},
		{c, c, 0, false, "empty"},
		{c, c, 100, false, "2^100"},
		{kernel.Local{Constituent: c, Filter: 12}, c, 4096, false, "4096 patches"},
		{wide, wide, 13, false, "wave vectors"},
		{c, kernel.Periodic{Sigma: 1e-100}, 2, false, "too narrow"},
		{c, indefinite, 1, false, "student is not positive definite"},
	} {
		_, err := TorusModes(t.Context(), r.teacher, r.student, r.dim)
		if err == nil || errors.Is(err, ErrUnknown) != r.unknown || !strings.Contains(err.Error(), r.phrase) {
			t.Errorf("%v → %v: got %v, want %q (unknown: %t)", r.teacher, r.student, err, r.phrase, r.unknown)
		}
	}
}

func BenchmarkTorusModes(b *testing.B) {
	for _, c := range []kernel.Kernel{kernel.Periodic{}, kernel.Chordal{}} {
		for _, s := range []int{3, 9} {
			b.Run(fmt.Sprintf("%v/s=%d", c, s), func(b *testing.B) {
				for b.Loop() {
					if _, err := TorusModes(b.Context(), kernel.Conv{Constituent: c, Filter: 3}, kernel.Conv{Constituent: c, Filter: s}, 9); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
