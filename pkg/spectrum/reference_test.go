package spectrum

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// referenceRows reads the rows of a file in testdata.
func referenceRows[T any](t *testing.T, name string) []T {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	var file struct{ Rows []T }
	if err := json.Unmarshal(text, &file); err != nil || len(file.Rows) == 0 {
		t.Fatalf("%s: no rows: %v", name, err)
	}
	return file.Rows
}

func fromSpec(t testing.TB, spec string) kernel.Kernel {
	t.Helper()
	k, err := kernel.Parse(spec, kernel.Shape{})
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func sphereOf(t testing.TB, k kernel.Kernel, zeta int, degrees ...int) []Eigenvalue {
	t.Helper()
	got, err := Sphere(t.Context(), k, zeta, degrees)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func multisphereOf(t testing.TB, k kernel.Kernel, zeta, pixels int, indices ...[]int) []Eigenvalue {
	t.Helper()
	got, err := Multisphere(t.Context(), k, zeta, pixels, indices)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

// requireHonest requires got to lie within its own error of want, which is known
// to within slack, and that error to be at most tol of want.
func requireHonest(t *testing.T, label any, got Eigenvalue, want, slack, tol float64) {
	t.Helper()
	miss := math.Abs(got.Value - want)
	if !(miss <= got.Error+slack) {
		t.Errorf("%v: %.16g ± %.1e, want %.16g: off by %.1e", label, got.Value, got.Error, want, miss)
	}
	if !math.IsInf(tol, 1) && !(got.Error <= tol*math.Abs(want)) {
		t.Errorf("%v: the relative error %.1e exceeds %.0e", label, got.Error/math.Abs(want), tol)
	}
}

var anyError = math.Inf(1)
