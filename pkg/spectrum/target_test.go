package spectrum_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// powers returns the power that each index holds in all.
func powers(t *testing.T, m spectrum.Modes, err error) map[spectrum.Index]float64 {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	held := map[spectrum.Index]float64{}
	for _, mode := range m.List {
		held[mode.Index] += mode.Multiplicity * mode.Power
	}
	return held
}

// overlap sums the power under a filter, and so does not care how the modes are named.
func overlap(m spectrum.Modes, theta float64) (sum float64) {
	for _, mode := range m.List {
		sum += mode.Multiplicity * mode.Power * mode.Eigenvalue / (mode.Eigenvalue + theta)
	}
	return sum
}

// A bare function of the dot products is integrated, and listed with the student.
func TestHarmonicTeacherEqualsItsFormula(t *testing.T) {
	for _, degrees := range [][]int{{0, 0, 0, 0}, {0, 2, 1, 0}, {1, 0, 1, 0}} {
		formula := make(kernel.Factorizable, 4)
		for i, k := range degrees {
			formula[i] = kernel.DotFunc(func(t float64) float64 { return sphere.Gegenbauer(3, k, t) })
		}
		for _, head := range []kernel.Head{kernel.EqNet, kernel.Trace, kernel.GAP} {
			student := kernel.CNTK{Depth: 2, Filter: 3, Head: head}
			got, err := spectrum.MultisphereModes(t.Context(), kernel.Harmonic{Degrees: degrees}, student, 3, 4, 4)
			held := powers(t, got, err)[spectrum.IndexOf(degrees...)]
			want, err := spectrum.MultisphereModes(t.Context(), formula, student, 3, 4, 4)
			if err != nil {
				t.Fatal(err)
			}
			if math.Abs(overlap(got, 1e-3)-overlap(want, 1e-3))+math.Abs(got.Unlearnable-want.Unlearnable)+math.Abs(got.Trace()-want.Trace())+math.Abs(held+got.Unlearnable-1) > 1e-9 {
				t.Errorf("%v, %v: %g along the index and %g unlearnable, and the formula leaves %g", degrees, head, held, got.Unlearnable, want.Unlearnable)
			}
		}
	}
}

func TestPatternPastTheCutoffGetsItsMode(t *testing.T) {
	m, err := spectrum.SphereModes(t.Context(), kernel.Harmonic{Degrees: []int{9}}, kernel.Laplace{}, 3, 4)
	if held := powers(t, m, err); math.Abs(held["9"]-1) > 1e-12 || m.Count() != 25+19 || math.Abs(m.Trace()-1) > 1e-12 {
		t.Errorf("got %+v", m)
	}
	e, err := spectrum.Multisphere(t.Context(), kernel.Harmonic{Degrees: []int{1, 2}}, 3, 3, [][]int{{1, 2}, {2, 1}, {0}})
	if err != nil || e[0].Value != 1.0/15 || e[1].Value != 0 || e[2].Value != 0 {
		t.Errorf("got %v, %v", e, err)
	}
}

// Each product of heights below is one harmonic with the mean square 1/9.
func TestPoolingAddsShiftedTermsBeforeSquaring(t *testing.T) {
	student := kernel.CNTK{Depth: 2, Filter: 3, Head: kernel.GAP}
	for _, c := range []struct {
		pixels       int
		f            func(x []float64) float64
		power, along float64
	}{
		{6, func(x []float64) float64 { return x[2] * x[8] }, 1, 1.0 / 6},
		{4, func(x []float64) float64 { return x[2] * x[8] }, 1, 1.0 / 2}, // a shift by 2 leaves it alone
		{4, func(x []float64) float64 { return x[0] * x[8] }, 1, 1.0 / 4},
		{6, func(x []float64) float64 { return x[2]*x[5] + x[5]*x[8] }, 2, 4.0 / 6},
		{6, func(x []float64) float64 { return x[2]*x[5] - x[5]*x[8] }, 2, 0},
	} {
		m, err := spectrum.MultisphereModes(t.Context(), kernel.Target{Func: c.f, Pixels: []int{c.pixels - 1, 0, 1}}, student, 3, c.pixels, 3)
		if powers(t, m, err); math.Abs(9*m.Power()-c.power)+math.Abs(9*overlap(m, 0)-c.along) > 1e-12 || m.Unresolved != (spectrum.Unresolved{}) {
			t.Errorf("%d pixels: %g of %g along the modes, want %g of %g", c.pixels, 9*overlap(m, 0), 9*m.Power(), c.along, c.power)
		}
	}
}

func TestProjectionsMatchClosedForms(t *testing.T) {
	ctx := t.Context()
	near := func(what string, got, want, tolerance float64) {
		t.Helper()
		if !(math.Abs(got-want) <= tolerance*want) {
			t.Errorf("%s is %g, want %g", what, got, want)
		}
	}
	// On the sphere e^z has the power (2k+1)·i_k(1)² at degree k.
	m, err := spectrum.SphereModes(ctx, kernel.Target{Pixels: []int{0}, Func: func(x []float64) float64 { return math.Exp(x[0]) }}, kernel.Laplace{}, 3, 8)
	held := powers(t, m, err)
	near("degree 0", held["0"], math.Pow(math.Sinh(1), 2), 1e-12)
	near("degree 1", held["1"], 3/math.E/math.E, 1e-12)
	near("the power", m.Power(), math.Sinh(2)/2, 1e-12)

	// A sawtooth has the power 1/(2π²n²) along ±n, and about 1/(2π²L) beyond L.
	local := kernel.Local{Constituent: kernel.Chordal{}, Filter: 2}
	m, err = spectrum.TorusModes(ctx, kernel.Target{Pixels: []int{1, 2}, Func: func(x []float64) float64 { return x[0] }}, local, 4)
	held = powers(t, m, err)
	near("the constant", held["0"], 0.25, 1e-12)
	near("wave number 2", held["0:2"]+held["0:-2"], 1/(8*math.Pi*math.Pi), 1e-3)
	if tail := 1 / (2 * math.Pi * math.Pi * 90); m.Unresolved.Power < tail/3 || m.Unresolved.Power > 4*tail || m.Unresolved.Eigenvalue == 0 {
		t.Errorf("%+v, where the tail is %g", m.Unresolved, tail)
	}

	// A student may tell (1, 1) from (1, −1).
	skew := kernel.Func(func(x, y []float64) float64 {
		a, b := 2*math.Pi*(x[0]-y[0]), 2*math.Pi*(x[1]-y[1])
		return 1 + 0.5*math.Cos(a-b) + 0.2*math.Cos(a+b)
	})
	m, err = spectrum.TorusModes(ctx, kernel.Target{Func: func(x []float64) float64 { return math.Sin(2*math.Pi*(x[0]-x[1]) + 1) }}, skew, 2)
	powers(t, m, err)
	near("the filtered wave", overlap(m, 0.25), 0.25, 1e-9)
}

func TestTargetsThatCannotBeProjected(t *testing.T) {
	student := kernel.CNTK{Depth: 2, Filter: 2, Head: kernel.Trace}
	modes := func(f func(x []float64) float64, pixels ...int) error {
		_, err := spectrum.MultisphereModes(t.Context(), kernel.Target{Func: f, Pixels: pixels}, student, 3, 12, 3)
		return err
	}
	if err := modes(func(x []float64) float64 { return x[0] }); !errors.Is(err, spectrum.ErrTooCostly) {
		t.Errorf("a function of 12 pixels: %v", err)
	}
	if err := modes(func(x []float64) float64 { return sphere.Gegenbauer(3, 9, x[0]) }, 0, 1, 2, 3, 4, 5); !errors.Is(err, spectrum.ErrUnknown) {
		t.Errorf("a function beyond the grid: %v", err)
	}
	if err := modes(func(x []float64) float64 { return math.Log(x[0]) }, 0); err == nil || !strings.Contains(err.Error(), "not finite") {
		t.Errorf("a function with no value: %v", err)
	}
	if err := modes(func(x []float64) float64 { return x[3] }, 0); err == nil {
		t.Error("a panic is not reported")
	}
}
