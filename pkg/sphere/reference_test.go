package sphere_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

type reference struct {
	Gegenbauer []struct {
		Zeta, K int
		T, Q    []float64
	}
	Counts []struct {
		Zeta int
		K    []int
		N    []string
	}
	Areas []struct {
		Zeta int
		Area float64
	}
	Laplace []struct {
		Zeta int
		K    []int
		Mu   []float64
	}
	Monomials []struct {
		Zeta, K, N int
		Mu         float64
	}
}

func loadReference(t *testing.T) reference {
	t.Helper()
	data, err := os.ReadFile("testdata/reference.json")
	if err != nil {
		t.Fatal(err)
	}
	var ref reference
	if err := json.Unmarshal(data, &ref); err != nil {
		t.Fatal(err)
	}
	if min(len(ref.Gegenbauer), len(ref.Counts), len(ref.Areas), len(ref.Laplace), len(ref.Monomials)) == 0 {
		t.Fatal("a group of reference values is empty")
	}
	return ref
}

// within reports whether got is within tol of want. NaN never is.
func within(got, want, tol float64) bool { return math.Abs(got-want) <= tol }

// uniform returns n uniform points of the multisphere.
func uniform(rng *rand.Rand, n, zeta, pixels int) *mat.Dense {
	data := make([]float64, n*pixels*zeta)
	for i := range data {
		data[i] = rng.NormFloat64()
	}
	for i := 0; i < len(data); i += zeta {
		floats.Scale(1/floats.Norm(data[i:i+zeta], 2), data[i:i+zeta])
	}
	return mat.NewDense(n, pixels*zeta, data)
}
