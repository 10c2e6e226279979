package repeats

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestInRows(t *testing.T) {
	x := mat.NewDense(5, 2, []float64{3, 0, 1, 2, 3, math.Copysign(0, -1), 1, math.Nextafter(2, 3), 1, 2})
	if got, want := InRows(x), (Groups{{0, 2}, {1, 4}, {3}}); !reflect.DeepEqual(got, want) || got.Examples() != 5 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestInGramFindsTheEqualRowsOfTheInputs(t *testing.T) {
	const n = 60
	rng := rand.New(rand.NewPCG(1, 2))
	x := mat.NewDense(n, 3, nil)
	x.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, x)
	floats.Scale(1e7, x.RawRowView(7))
	for _, i := range []int{20, 31, 45, 59} {
		x.SetRow(i, x.RawRowView(i%3))
	}
	distance := func(i, j int) float64 { return floats.Distance(x.RawRowView(i), x.RawRowView(j), 2) }
	for name, at := range map[string]func(i, j int) float64{
		"Laplacian":           func(i, j int) float64 { return math.Exp(-distance(i, j)) },
		"narrow":              func(i, j int) float64 { return math.Exp(-1e4 * distance(i, j)) },
		"with a large offset": func(i, j int) float64 { return 1e7 + math.Exp(-distance(i, j)) },
		"with a huge example": func(i, j int) float64 { return floats.Dot(x.RawRowView(i), x.RawRowView(j)) },
		"in single precision": func(i, j int) float64 { return math.Exp(-distance(i, j)) * (1 + 3e-7*math.Sin(float64(i*j))) },
	} {
		if got, want := InGram(n, at), InRows(x); !reflect.DeepEqual(got, want) || len(got) != n-4 {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
