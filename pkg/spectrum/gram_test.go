package spectrum

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// On 16 points of the circle the shallow NTK is singular: it has no odd
// harmonic beyond the first, so cos 3φ is unlearnable.
func TestGramOfASingularKernel(t *testing.T) {
	const n = 16
	x, y := mat.NewDense(n, 2, nil), mat.NewDense(n, 2, nil)
	for i := range n {
		phi := 2 * math.Pi * float64(i) / n
		x.SetRow(i, []float64{math.Cos(phi), math.Sin(phi)})
		y.SetRow(i, []float64{3 + math.Cos(3*phi), 1})
	}
	k, err := kernel.Gram(t.Context(), kernel.NTK{Depth: 1}, x)
	if err != nil {
		t.Fatal(err)
	}
	values, err := Gram(k)
	if err != nil {
		t.Fatal(err)
	}
	m, _, err := GramModes(k, y)
	if err != nil {
		t.Fatal(err)
	}
	floats.Scale(n, values)
	if !floats.EqualApprox(values[:3], []float64{9.76903932, 8, 8}, 1e-7) || values[9] < 1e-7 || math.Abs(values[10]) > 1e-7 {
		t.Errorf("got the eigenvalues %v", values)
	}
	var unlearnt float64
	for _, mode := range m.List[10:] {
		unlearnt += mode.Power
	}
	got := []float64{m.Trace(), m.List[0].Power, m.Unlearnable + unlearnt, m.Power()}
	if want := []float64{k.At(0, 0), 10, 0.5, 10.5}; !floats.EqualApprox(got, want, 1e-7) {
		t.Errorf("trace, constant, unlearnable and total power: got %v, want %v", got, want)
	}
}

func TestGramScalesByTheNumberOfPoints(t *testing.T) {
	k := mat.NewSymDense(2, []float64{3, 1, 1, 3})
	values, err := Gram(k)
	if err != nil || !floats.EqualApprox(values, []float64{2, 1}, 1e-15) {
		t.Errorf("got %v, %v", values, err)
	}
	if m, _, err := GramModes(k, nil); err != nil || m.Count() != 2 || m.Power() != 0 {
		t.Errorf("without targets: got %+v, %v", m, err)
	}
	if m, _, err := GramModes(mat.NewSymDense(2, nil), mat.NewVecDense(2, []float64{1, 3})); err != nil || m.Count() != 0 || m.Unlearnable != 5 {
		t.Errorf("for the zero kernel: got %+v, %v", m, err)
	}
}

func TestGramRefusals(t *testing.T) {
	identity := mat.NewDiagDense(2, []float64{1, 1})
	for _, r := range []struct {
		k      mat.Symmetric
		y      mat.Matrix
		phrase string
	}{
		{nil, nil, "empty"},
		{mat.NewSymDense(2, []float64{1, math.NaN(), math.NaN(), 1}), nil, "row 1, column 2"},
		{mat.NewSymDense(2, []float64{1, 2, 2, 1}), nil, "not positive"},
		{identity, mat.NewDense(3, 1, nil), "3 rows for 2 points"},
		{identity, mat.NewVecDense(2, []float64{0, math.Inf(1)}), "row 2, column 1"},
		{mat.NewDiagDense(1<<21, nil), nil, "2097152 points"},
	} {
		if _, _, err := GramModes(r.k, r.y); err == nil || !strings.Contains(err.Error(), r.phrase) {
			t.Errorf("got %v, want %q", err, r.phrase)
		}
	}
}
