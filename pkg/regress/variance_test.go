package regress

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
)

func TestPosteriorMatchesNeuralTangents(t *testing.T) {
	var ref struct {
		Layers    string
		X, Z      [][]float64
		Y         []float64
		Posterior struct{ Mean, Variance []float64 }
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/flow.json")), &ref); err != nil {
		t.Fatal(err)
	}
	x, z := mat.NewDense(len(ref.X), 3, slices.Concat(ref.X...)), mat.NewDense(len(ref.Z), 3, slices.Concat(ref.Z...))
	gpk := must(kernel.Parse("gpk["+ref.Layers+"]", kernel.Shape{}))
	p := must(FitWith(t.Context(), gpk, x, column(ref.Y...), Settings{KeepFactor: true}))
	near(t, "the mean", must(p.Predict(t.Context(), z)), column(ref.Posterior.Mean...), 1e-12)
	near(t, "the variance", column(must(p.Variance(t.Context(), z))...), column(ref.Posterior.Variance...), 1e-12)

	// A repeated point makes the matrix singular, and tells nothing new.
	var twice mat.Dense
	twice.Stack(x, x.Slice(0, 1, 0, 3))
	p = must(FitWith(t.Context(), gpk, &twice, column(append(ref.Y, ref.Y[0])...), Settings{KeepFactor: true}))
	near(t, "the variance with a repeat", column(must(p.Variance(t.Context(), z))...), column(ref.Posterior.Variance...), 1e-10)
}

// The Laplacian on a line is Markov, so between two neighbours the variance has a closed form.
// The sizes take the factor into strips, and the test points into two blocks.
func TestPosteriorInStripsAndBlocks(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs a fast back end")
	}
	const points, tests = 2100, 4100
	rng := rand.New(rand.NewPCG(1, 2))
	x, z, want := mat.NewDense(points, 1, nil), mat.NewDense(tests, 1, nil), mat.NewDense(tests, 1, nil)
	for i := range points {
		x.Set(i, 0, float64(i))
	}
	k := kernel.Laplace{Sigma: 1}
	left := func(d float64) float64 { return 1 - k.Eval([]float64{0}, []float64{2 * d}) }
	for i := range tests {
		d := rng.Float64()
		z.Set(i, 0, float64(rng.IntN(points-1))+d)
		want.Set(i, 0, left(d)*left(1-d)/left(1))
	}
	p := must(FitWith(t.Context(), k, x, x, Settings{KeepFactor: true}))
	near(t, "the variance", column(must(p.Variance(t.Context(), z))...), want, 1e-10)
	if !mat.Equal(p.Weights, must(Fit(t.Context(), k, x, x, 0)).Weights) {
		t.Error("the weights are not those of Fit")
	}
}

// One point with k = 1 and noise of variance λ leaves λ/(1 + λ) at itself.
func TestPosteriorOfAModel(t *testing.T) {
	m := must(Fit(t.Context(), kernel.Laplace{}, column(0), column(1), 3))
	near(t, "the variance", column(must(m.Variance(t.Context(), column(0)))...), column(0.75), 1e-15)
}

// A factor that a model could reach would double the memory of predicting with a large fit.
func TestModelHoldsNoFactorUnlessAsked(t *testing.T) {
	x := column(0, 1)
	for _, keep := range []bool{false, true} {
		m := must(FitWith(t.Context(), kernel.Laplace{}, x, x, Settings{KeepFactor: keep}))
		if must(m.Variance(t.Context(), x)); (m.factor != nil) != keep {
			t.Errorf("with KeepFactor %v, the factor is %v", keep, m.factor)
		}
	}
}
