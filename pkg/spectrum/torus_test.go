package spectrum

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
)

type torusReference struct {
	Chordal []struct {
		Sigma, Alpha float64
		N            []int
		Values       []float64
	}
	Periodic []struct {
		S      int
		Values []float64
	}
	Grids []struct {
		Arch             string
		D, S, Nmax, Rank int
		Spectrum         [][2]float64
	}
}

func readTorusReference(t *testing.T) (ref torusReference) {
	t.Helper()
	data, err := os.ReadFile("testdata/torus.json")
	if err == nil {
		err = json.Unmarshal(data, &ref)
	}
	if err != nil {
		t.Fatal(err)
	}
	return ref
}

func torusOf(t *testing.T, k kernel.Kernel, waves ...[]int) []Eigenvalue {
	t.Helper()
	e, err := Torus(t.Context(), k, waves)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestChordalOnTheCircle(t *testing.T) {
	for _, r := range readTorusReference(t).Chordal {
		var waves [][]int
		for _, n := range r.N {
			waves = append(waves, []int{-n})
		}
		for i, e := range torusOf(t, kernel.Chordal{Sigma: r.Sigma, Alpha: r.Alpha}, waves...) {
			want := r.Values[i]
			if off := math.Abs(e.Value - want); !(off <= e.Error && off <= 1e-10*want && e.Error <= 1e-6*want) {
				t.Errorf("σ = %g, α = %g, n = %d: got %.15g ± %.2g, want %.15g", r.Sigma, r.Alpha, r.N[i], e.Value, e.Error, want)
			}
		}
	}
}

func TestPeriodicCoefficients(t *testing.T) {
	squares := map[int][]int{0: {0, 0, 0}, 1: {1, 0, 0}, 2: {1, -1, 0}, 4: {2, 0, 0}, 5: {1, 2, 0}}
	for _, r := range readTorusReference(t).Periodic {
		for square, n := range squares {
			if r.S == 1 && n[1] != 0 {
				continue
			}
			if e := torusOf(t, kernel.Periodic{Sigma: 0.25}, n[:r.S])[0]; !(math.Abs(e.Value-r.Values[square]) <= e.Error && e.Error < 1e-14) {
				t.Errorf("n = %v: got %.17g ± %g, want %.17g", n[:r.S], e.Value, e.Error, r.Values[square])
			}
		}
	}
}

// A user's function that equals the chordal kernel takes the other route, by
// sampling. Each route checks the other, and the sampled error must be honest.
func TestSampledAgainstChordal(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	for _, c := range []struct {
		alpha, tol float64
		waves      [][]int
	}{
		{0.5, 1e-6, [][]int{{0}, {3}, {-100}}},
		{2, 1e-9, [][]int{{0}, {3}}},
		{1.5, 1e-6, [][]int{{0, 0}, {1, -2}, {20, 7}}},
		{1, 1e-3, [][]int{{0, 0, 0, 0}, {1, 0, -1, 0}}},
	} {
		user := kernel.Func(func(x, y []float64) float64 {
			var r2 float64
			for a := range x {
				s := math.Sin(math.Pi*(x[a]-y[a])) / math.Pi
				r2 += s * s
			}
			return math.Exp(-math.Pow(r2, c.alpha/2))
		})
		want := torusOf(t, kernel.Chordal{Alpha: c.alpha}, c.waves...)
		for i, e := range torusOf(t, user, c.waves...) {
			if off := math.Abs(e.Value - want[i].Value); !(off <= e.Error && off <= c.tol*want[i].Value) {
				t.Errorf("α = %g, n = %v: sampled %.12g ± %.2g, want %.12g", c.alpha, c.waves[i], e.Value, e.Error, want[i].Value)
			}
		}
	}
}

func TestSampledKeepsSigns(t *testing.T) {
	k := kernel.Func(func(x, y []float64) float64 {
		return math.Cos(2*math.Pi*(x[0]-y[0]+2*(x[1]-y[1]))) - 0.25
	})
	want := []float64{-0.25, 0.5, 0.5, 0}
	for i, e := range torusOf(t, k, []int{0, 0}, []int{1, 2}, []int{-1, -2}, []int{1, -2}) {
		if !(math.Abs(e.Value-want[i]) <= e.Error && e.Error < 1e-13) {
			t.Errorf("wave %d: got %g ± %g, want %g", i, e.Value, e.Error, want[i])
		}
	}
}

func TestTorusCountsPatchesAndShifts(t *testing.T) {
	c := kernel.Periodic{Sigma: 0.25}
	for _, r := range []struct {
		k            kernel.Kernel
		n, seen      []int // the wave vector, and what one patch sees of it
		fraction     float64
		multiplicity int64
	}{
		{kernel.Local{Constituent: c, Filter: 2}, []int{1, 1}, []int{1, 1}, 1, 1},
		{kernel.Local{Constituent: c, Filter: 2}, []int{1, -1}, []int{1, 1}, 1, 2},
		{kernel.Local{Constituent: c, Filter: 2}, []int{0, 0, 0}, []int{0, 0}, 1, 1},
		{kernel.Local{Constituent: c, Filter: 3}, []int{2, 0, 0, 0, 0, 1}, []int{1, 2, 0}, 2. / 6, 6},
		{kernel.Conv{Constituent: c, Filter: 3}, []int{2, 0, 0, 0, 0, 1}, []int{1, 2, 0}, 2. / 6, 1},
		{kernel.Local{Constituent: c, Filter: 3}, []int{1, 0, 1, 0}, []int{1, 0, 1}, 2. / 4, 2},
		{kernel.Local{Constituent: c, Filter: 2}, []int{1, 0, 1, 0, 0}, []int{0, 0}, 0, 5},
		{kernel.Local{Constituent: c, Filter: 2, Stride: 2}, []int{0, 0, 3, 1, 0, 0}, []int{3, 1}, 1. / 3, 3},
		{kernel.Local{Constituent: c, Filter: 2, Stride: 2}, []int{0, 3, 1, 0, 0, 0}, []int{0, 0}, 0, 3},
		{kernel.Local{Constituent: c, Filter: 2, Pad: kernel.NoPad}, []int{1, 0, 0, 0}, []int{1, 0}, 1. / 3, 1},
		{kernel.Local{Constituent: c, Filter: 2, Stride: 2, Pad: kernel.NoPad}, []int{0, 0, 0, 0, 1}, []int{0, 0}, 0, 1},
	} {
		e, want := torusOf(t, r.k, r.n)[0], r.fraction*torusOf(t, c, r.seen)[0].Value
		if math.Abs(e.Value-want) > e.Error || e.Error > 1e-13*want || e.Multiplicity.Int64() != r.multiplicity {
			t.Errorf("%v at %v: got %g ± %g (×%v), want %g (×%d)", r.k, r.n, e.Value, e.Error, e.Multiplicity, want, r.multiplicity)
		}
	}
}

func TestTorusRefusals(t *testing.T) {
	chordal := kernel.Chordal{}
	user := kernel.Func(func(x, y []float64) float64 { return math.Cos(2 * math.Pi * (x[0] - y[0])) })
	for _, r := range []struct {
		k       kernel.Kernel
		waves   [][]int
		unknown bool
		phrase  string
	}{
		{kernel.Laplace{}, [][]int{{1}}, true, "period 1"},
		{kernel.Laplace{Sigma: 1e-3}, [][]int{{1, 1}}, true, "period 1"},
		{kernel.Conv{Constituent: kernel.BiasNTK{}, Filter: 2}, [][]int{{1, 0, 0}}, true, "period 1"},
		{kernel.CNTK{Depth: 2}, [][]int{{1, 0, 0, 0}}, true, "period 1"},
		{kernel.Conv{Constituent: chordal, Filter: 2, Pad: kernel.NoPad}, [][]int{{1, 0, 0}}, true, "circular padding"},
		{kernel.Conv{Constituent: chordal, Filter: 3, Stride: 2}, [][]int{{1, 0, 0, 0, 0}}, true, "divides"},
		{nil, [][]int{{1}}, false, "nil"},
		{chordal, nil, false, "no wave vector"},
		{chordal, [][]int{{}}, false, "empty"},
		{chordal, [][]int{{1}, {1, 2}}, false, "differ in length"},
		{chordal, [][]int{{math.MinInt}}, false, "limit"},
		{kernel.Chordal{Alpha: 1.99999}, [][]int{{1}}, false, "alpha"},
		{kernel.Periodic{Sigma: 1e100}, [][]int{make([]int, 9)}, false, "range"},
		{user, [][]int{make([]int, 9)}, false, "8^9"},
		{user, [][]int{{40000}}, false, "32767"},
		{kernel.Func(func(_, _ []float64) float64 { return math.NaN() }), [][]int{{1}}, false, "NaN"},
	} {
		_, err := Torus(t.Context(), r.k, r.waves)
		if err == nil || errors.Is(err, ErrUnknown) != r.unknown || !strings.Contains(err.Error(), r.phrase) {
			t.Errorf("%v at %v: got %v, want %q (unknown: %t)", r.k, r.waves, err, r.phrase, r.unknown)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Torus(ctx, chordal, [][]int{{1}}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: got %v", err)
	}
}
