package curve

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"pgregory.net/rapid"

	"github.com/convspectra/convspectra/pkg/spectrum"
)

type replicaReference struct {
	Modes              []spectrum.Mode
	Explicit, PowerLaw []struct{ A, B, P, Ridge, Theta, Derivative, Error float64 }
	Torus              []struct {
		D                int
		Teacher, Student string
		Replica, TailSum []float64
	}
}

func readReplicaReference(t *testing.T) (ref replicaReference) {
	t.Helper()
	data, err := os.ReadFile("testdata/replica.json")
	if err == nil {
		err = json.Unmarshal(data, &ref)
	}
	if err != nil {
		t.Fatal(err)
	}
	return ref
}

func nearPrediction(got, want Prediction, tol float64) bool {
	return scalar.EqualWithinRel(got.Error, want.Error, tol) &&
		scalar.EqualWithinRel(got.Threshold, want.Threshold, tol) &&
		scalar.EqualWithinRel(got.Derivative, want.Derivative, tol)
}

func TestReplicaAgainstReference(t *testing.T) {
	ref := readReplicaReference(t)
	for _, r := range slices.Concat(ref.Explicit, ref.PowerLaw) {
		m := spectrum.Modes{List: ref.Modes}
		if r.A > 0 {
			m.List = make([]spectrum.Mode, 100000)
			for i := range m.List {
				rho := float64(i + 1)
				m.List[i] = spectrum.Mode{Eigenvalue: math.Pow(rho, -r.A), Multiplicity: 1, Power: math.Pow(rho, -r.B)}
			}
		}
		got, err := Replica(m, r.P, r.Ridge)
		if err != nil || !nearPrediction(got, Prediction{r.Error, r.Theta, r.Derivative}, 1e-10) {
			t.Errorf("got %+v, %v; want %+v", got, err, r)
		}
	}
}

// Ten equal eigenvalues are linear regression on isotropic features, whose
// double descent is known in closed form.
func TestReplicaOnAFlatSpectrum(t *testing.T) {
	flat := []spectrum.Mode{{Eigenvalue: 2, Multiplicity: 10, Power: 0.1}}
	inf := math.Inf(1)
	for _, r := range []struct {
		m    spectrum.Modes
		p    float64
		want Prediction
	}{
		{spectrum.Modes{List: flat}, 5, Prediction{0.5, 2, 2}},
		{spectrum.Modes{List: flat, Unlearnable: 1}, 5, Prediction{2.5, 2, 2}},
		{spectrum.Modes{List: flat}, 10, Prediction{0, 0, inf}},
		{spectrum.Modes{List: flat, Unlearnable: 1}, 10, Prediction{inf, 0, inf}},
		{spectrum.Modes{List: flat, Unlearnable: 1}, 20, Prediction{2, 0, 2}},
		{spectrum.Modes{List: append([]spectrum.Mode{{Multiplicity: 4, Power: 0.25}}, flat...)}, 20, Prediction{2, 0, 2}},
		{spectrum.Modes{Tail: 6, Unlearnable: 1}, 3, Prediction{1, 2, 1}},
		{spectrum.Modes{}, 3, Prediction{0, 0, 1}},
	} {
		if got, err := Replica(r.m, r.p, 0); err != nil || !nearPrediction(got, r.want, 1e-13) {
			t.Errorf("%+v at P = %g: got %+v, %v; want %+v", r.m, r.p, got, err, r.want)
		}
	}
}

func TestReplicaProperties(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		logUniform := func(lo, hi float64) float64 { return math.Pow(10, rapid.Float64Range(lo, hi).Draw(t, "log")) }
		var m spectrum.Modes
		for range rapid.IntRange(1, 8).Draw(t, "modes") {
			v := logUniform(-40, 5)
			m.List = append(m.List, spectrum.Mode{Eigenvalue: v, Multiplicity: logUniform(0, 12), Power: v})
		}
		p, ridge := logUniform(0, 12), logUniform(-50, 3)
		got, err := Replica(m, p, ridge)
		if err != nil {
			t.Fatal(err)
		}
		rhs := ridge
		for _, mode := range m.List {
			rhs += mode.Multiplicity * mode.Eigenvalue * got.Threshold / (mode.Eigenvalue + got.Threshold) / p
		}
		if !scalar.EqualWithinRel(got.Threshold, rhs, 1e-11) || got.Derivative < 1-1e-11 {
			t.Fatalf("%+v does not solve S7, whose right side is %g", got, rhs)
		}
		// A target that matches the student has ε = P(θ − λ ∂θ/∂λ).
		if want := p * (got.Threshold - ridge*got.Derivative); math.Abs(got.Error-want) > 1e-10*p*got.Threshold {
			t.Fatalf("the error is %g, want %g", got.Error, want)
		}
		m.Tail = p * ridge
		if tail, err := Replica(m, p, 0); err != nil || !scalar.EqualWithinRel(tail.Error, got.Error, 1e-6) && got.Derivative < 1e4 {
			t.Fatalf("a tail gives %+v, %v, and the same ridge %+v", tail, err, got)
		}
	})
}

func TestTailSum(t *testing.T) {
	m := spectrum.Modes{Unlearnable: 1, List: []spectrum.Mode{
		{Eigenvalue: 0, Multiplicity: 1, Power: 2},
		{Eigenvalue: 1, Multiplicity: 4, Power: 10},
		{Eigenvalue: 3, Multiplicity: 1, Power: 100},
	}}
	before := slices.Clone(m.List)
	for p, want := range map[float64]float64{0: 143, 1: 43, 2.5: 28, 5: 3, 50: 3} {
		if got, err := TailSum(m, p); err != nil || got != want {
			t.Errorf("B(%g) = %g, %v; want %g", p, got, err, want)
		}
	}
	if !slices.Equal(m.List, before) {
		t.Error("TailSum changed its argument")
	}
}

func TestReplicaRefusals(t *testing.T) {
	one := func(eigenvalue, multiplicity float64) spectrum.Modes {
		return spectrum.Modes{List: []spectrum.Mode{{Eigenvalue: eigenvalue, Multiplicity: multiplicity, Power: 1}}}
	}
	nan := math.NaN()
	for _, r := range []struct {
		m        spectrum.Modes
		p, ridge float64
		phrase   string
	}{
		{one(-1, 1), 1, 0, "List[0]"},
		{one(1, nan), 1, 0, "List[0]"},
		{spectrum.Modes{Tail: math.Inf(1)}, 1, 0, "Tail"},
		{spectrum.Modes{Unlearnable: -1}, 1, 0, "Unlearnable"},
		{one(1, 1), 0, 0, "samples"},
		{one(1, 1), nan, 0, "samples"},
		{one(1, 1), 1, -1, "ridge"},
		{one(1e300, 1e300), 1, 0, "range"},
	} {
		if _, err := Replica(r.m, r.p, r.ridge); err == nil || !strings.Contains(err.Error(), r.phrase) {
			t.Errorf("%+v: got %v", r, err)
		}
	}
	if _, err := TailSum(one(1, 1), nan); err == nil {
		t.Error("TailSum took a NaN")
	}
}
