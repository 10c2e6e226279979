package regress

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/pkg/kernel"
)

func column(values ...float64) *mat.Dense { return mat.NewDense(len(values), 1, values) }

func normal(rng *rand.Rand, rows, columns int) *mat.Dense {
	x := mat.NewDense(rows, columns, nil)
	x.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, x)
	return x
}

// must stops a test that cannot go on.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func near(t *testing.T, what string, got, want mat.Matrix, tolerance float64) {
	t.Helper()
	if !mat.EqualApprox(got, want, tolerance) {
		t.Errorf("%s: got\n%v\nwant\n%v", what, mat.Formatted(got), mat.Formatted(want))
	}
}

func TestFitMatchesReference(t *testing.T) {
	var ref struct {
		X, Test [][]float64
		Y       []float64
		Cases   []struct {
			Kernel              string
			Ridge               float64
			Weights, Prediction []float64
		}
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/regression.json")), &ref); err != nil {
		t.Fatal(err)
	}
	dense := func(rows [][]float64) *mat.Dense {
		return mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...))
	}
	for _, c := range ref.Cases {
		m := must(Fit(t.Context(), must(kernel.Parse(c.Kernel, kernel.Shape{})), dense(ref.X), mat.NewVecDense(len(ref.Y), ref.Y), c.Ridge))
		near(t, c.Kernel+" weights", m.Weights, column(c.Weights...), 1e-10)
		near(t, c.Kernel+" predictions", must(m.Predict(t.Context(), dense(ref.Test))), column(c.Prediction...), 1e-10)
		if m.Singular() {
			t.Errorf("%s was called singular", c.Kernel)
		}
	}
}

func TestDuplicatesGiveLeastSquares(t *testing.T) {
	x := column(0, 0, 1)
	for _, ridge := range []float64{0, 1e-300} {
		m := must(Fit(t.Context(), kernel.Laplace{}, x, column(1, 3, 5), ridge))
		near(t, "the fit", must(m.Predict(t.Context(), x)), column(2, 2, 5), 1e-12)
		if !m.Singular() || m.Rank != 2 {
			t.Errorf("the fallback is not reported: rank %d", m.Rank)
		}
	}
}

func TestManyOutputsFewPoints(t *testing.T) {
	gram := mat.NewSymDense(2, []float64{1, 0, 0, 1})
	s := must(Solve(gram, mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6}), 0.5))
	near(t, "the weights", s.Weights, mat.NewDense(2, 3, []float64{0.5, 1, 1.5, 2, 2.5, 3}), 1e-15)
	near(t, "the Gram matrix afterwards", gram, mat.NewDiagDense(2, []float64{1, 1}), 0)
}

func TestNoHiddenJitter(t *testing.T) {
	// The smaller eigenvalue is 1e-9, so a jitter of 1e-13 would show.
	x, y := column(0, 1e-9), column(0, 1)
	m := must(Fit(t.Context(), kernel.Laplace{}, x, y, 0))
	near(t, "the interpolant", must(m.Predict(t.Context(), x)), y, 1e-6)
}

// One point more than the rank is the case that Cholesky's pivots can miss.
func TestFiniteRankIsLinearLeastSquares(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 1))
		x, y := normal(rng, 7, 6), normal(rng, 7, 1)
		var gram mat.SymDense
		gram.SymOuterK(1, x)
		var want mat.Dense
		if err := want.Solve(x, y); err != nil {
			t.Fatal(err)
		}
		s := must(Solve(&gram, y, 0))
		near(t, "the coefficients", linalg.Product(x.T(), s.Weights), &want, 1e-8)
	}
}

func TestLeaveOneOutEqualsRefitting(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 2))
		n := rapid.IntRange(3, 9).Draw(r, "points")
		ridge := rapid.SampledFrom([]float64{0, 1e-3, 1}).Draw(r, "ridge")
		x, y := normal(rng, n, 3), normal(rng, n, 2)
		if rapid.Bool().Draw(r, "duplicate") {
			x.SetRow(0, x.RawRowView(1))
		}
		gram := must(kernel.Gram(t.Context(), kernel.Laplace{}, x))
		want := mat.DenseCopyOf(y)
		for i := range n {
			without := func(a *mat.Dense) *mat.Dense {
				_, c := a.Dims()
				return mat.NewDense(n-1, c, slices.Delete(slices.Clone(a.RawMatrix().Data), i*c, (i+1)*c))
			}
			m := must(Fit(t.Context(), kernel.Laplace{}, without(x), without(y), ridge*float64(n)/float64(n-1)))
			row := want.Slice(i, i+1, 0, 2).(*mat.Dense)
			row.Sub(row, must(m.Predict(t.Context(), x.Slice(i, i+1, 0, 3))))
		}
		byEigenvalues := mat.NewDense(n, 2, nil)
		for j, residuals := range newRidgePath(must(linalg.NewRange(gram)), y).residuals([]float64{1, float64(n) * ridge}) {
			byEigenvalues.SetCol(j, mat.Col(nil, 1, residuals))
		}
		if !mat.EqualApprox(byEigenvalues, want, 1e-9) {
			r.Fatalf("got %v, want %v", byEigenvalues, want)
		}
	})
}

// For a Gaussian field with noise of variance v, the best Pλ is v.
func TestChooseRidgeFindsTheNoise(t *testing.T) {
	const n, noise = 100, 0.25
	rng := rand.New(rand.NewPCG(1, 3))
	x := normal(rng, n, 2)
	gram := must(kernel.Gram(t.Context(), kernel.Laplace{Alpha: 2}, x))
	y := normal(rng, n, 200)
	y.Scale(math.Sqrt(noise), y)
	y.Add(y, must(Field(rng, gram, 200)))
	ridge, meanSquare, err := ChooseRidge(gram, y)
	if err != nil || !(noise/2 < n*ridge && n*ridge < 2*noise) {
		t.Fatalf("Pλ = %v, error %v", n*ridge, err)
	}
	// With A = (K + PλI)⁻¹, the residuals of point i are (A·y)ᵢ/Aᵢᵢ.
	identity := mat.NewDiagDense(n, slices.Repeat([]float64{1}, n))
	inverse, residuals := must(Solve(gram, identity, ridge)).Weights, must(Solve(gram, y, ridge)).Weights
	residuals.Apply(func(i, _ int, w float64) float64 { return w / inverse.At(i, i) }, residuals)
	if want := math.Pow(residuals.Norm(2), 2) / (n * 200); !(math.Abs(meanSquare-want) < 1e-9) {
		t.Errorf("mean square %v, want %v", meanSquare, want)
	}
	m := must(FitWith(t.Context(), kernel.Laplace{Alpha: 2}, x, y, Settings{LeaveOneOut: true, SharedRidge: true}))
	near(t, "the weights", m.Weights, must(Solve(gram, y, ridge)).Weights, 1e-10)
}

func TestEachOutputIsSolvedWithItsRidge(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 5))
	gram, y := must(kernel.Gram(t.Context(), kernel.Laplace{}, normal(rng, 9, 2))), normal(rng, 9, 3)
	ridges := []float64{0.1, 0, 0.1}
	s := must(SolveEach(gram, y, ridges))
	for j, ridge := range ridges {
		near(t, "the weights", s.Weights.ColView(j), must(Solve(gram, y.ColView(j), ridge)).Weights, 1e-12)
	}
	if s.Ridge != 0 || !slices.Equal(s.Ridges, ridges) {
		t.Errorf("the ridge is %v, and the ridges are %v", s.Ridge, s.Ridges)
	}
	for _, bad := range [][]float64{nil, {1, 1}, {1, -1, 1}, {1, math.NaN(), 1}} {
		if _, err := SolveEach(gram, y, bad); err == nil {
			t.Errorf("the ridges %v are not refused", bad)
		}
	}
}

func TestFieldHasItsCovariance(t *testing.T) {
	const n, draws = 16, 20000
	circle := mat.NewDense(n, 2, nil)
	for i := range n {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / n)
		circle.SetRow(i, []float64{cos, sin})
	}
	for k, rank := range map[kernel.Kernel]int{kernel.Laplace{}: 16, kernel.NTK{Depth: 1}: 10} {
		gram := must(kernel.Gram(t.Context(), k, circle))
		f := must(Field(rand.New(rand.NewPCG(1, 4)), gram, draws))
		var covariance mat.SymDense
		covariance.SymOuterK(1.0/draws, f)
		near(t, "the covariance", &covariance, gram, 5.5*gram.At(0, 0)*math.Sqrt(2.0/draws))
		if values := must(linalg.Eigenvalues(&covariance)); slices.IndexFunc(append(values, 0), func(v float64) bool { return v < 1e-7 }) != rank {
			t.Errorf("%v: the draws have the eigenvalues %v, want %d above 0", k, values, rank)
		}
		near(t, "the first draw", must(Field(rand.New(rand.NewPCG(1, 4)), gram, 1)), f.ColView(0), 1e-12)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	x, y, rng := column(0, 1), column(1, 2), rand.New(rand.NewPCG(1, 5))
	indefinite := mat.NewSymDense(2, []float64{1, 2, 2, 1})
	fit := func(x, y mat.Matrix, ridge float64) error {
		_, err := Fit(t.Context(), kernel.Laplace{}, x, y, ridge)
		return err
	}
	second := func(_ any, err error) error { return err }
	for i, c := range []struct {
		err  error
		want string
	}{
		{fit(x, column(1, math.NaN()), 0), "row 2, column 1"},
		{fit(column(math.Inf(1), 1), y, 0), "row 1, column 1"},
		{fit(x, column(1), 0), "2 points but 1"},
		{fit(nil, y, 0), "no points"},
		{fit(new(mat.Dense), y, 0), "no points"},
		{fit(x, y, -1), "ridge"},
		{fit(x, y, math.NaN()), "ridge"},
		{fit(column(0, 1e-9), column(1e308, -1e308), 0), "too large"},
		{fit(mat.NewDense(1<<20, 1, nil), mat.NewDense(1<<20, 1, nil), 0), "TB of memory"},
		{second(Solve(indefinite, y, 0)), "not positive semi-definite"},
		{second(Solve(mat.NewSymDense(2, []float64{1, math.NaN(), 0, 1}), y, 0)), "row 1, column 2"},
		{second(Field(rng, indefinite, 1)), "not positive semi-definite"},
		{second(Field(rng, indefinite, 0)), "0 fields"},
		{second(FitWith(t.Context(), kernel.Laplace{}, column(1), column(1), Settings{LeaveOneOut: true, SharedRidge: true})), "two points"},
		{second(must(Fit(t.Context(), kernel.Laplace{}, x, y, 0)).Predict(t.Context(), mat.NewDense(1, 2, nil))), "2"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("case %d: the error %v does not say %q", i, c.err, c.want)
		}
	}
}
