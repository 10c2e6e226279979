package regress

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
)

func TestFlowMatchesNeuralTangents(t *testing.T) {
	var ref struct {
		Layers string
		X, Z   [][]float64
		Y      []float64
		Flow   []struct {
			Time           *float64
			Mean, Variance []float64
		}
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/flow.json")), &ref); err != nil || len(ref.Flow) != 4 {
		t.Fatal(len(ref.Flow), err)
	}
	x, z := mat.NewDense(len(ref.X), 3, slices.Concat(ref.X...)), mat.NewDense(len(ref.Z), 3, slices.Concat(ref.Z...))
	ntk, gpk := must(kernel.Parse("ntk["+ref.Layers+"]", kernel.Shape{})), must(kernel.Parse("gpk["+ref.Layers+"]", kernel.Shape{}))
	flow := must(FitFlow(t.Context(), ntk, x, column(ref.Y...), 0))
	for _, c := range ref.Flow {
		time := math.Inf(1)
		if c.Time != nil {
			time = *c.Time
		}
		near(t, fmt.Sprint("the mean at ", time), must(must(flow.At(time)).Predict(t.Context(), z)), column(c.Mean...), 1e-12)
		near(t, fmt.Sprint("the variance at ", time), must(flow.Variance(t.Context(), gpk, z, []float64{time})), column(c.Variance...), 1e-12)
	}
}

// integrate solves dw/dt = (y − K·w)/P − λ·w from zero, by the exponential of the augmented
// matrix. It takes no inverse and no eigenvector.
func integrate(gram mat.Symmetric, y mat.Matrix, ridge, time float64) mat.Matrix {
	points, outputs := y.Dims()
	generator := mat.NewDense(points+outputs, points+outputs, nil)
	for i := range points {
		for j := range points {
			generator.Set(i, j, -time*gram.At(i, j)/float64(points))
		}
		generator.Set(i, i, generator.At(i, i)-time*ridge)
		for j := range outputs {
			generator.Set(i, points+j, time*y.At(i, j)/float64(points))
		}
	}
	generator.Exp(mat.DenseCopyOf(generator))
	return generator.Slice(0, points, points, points+outputs)
}

// With a ridge, several outputs and repeated points, the fit solves its differential equation.
// The variance is that of the same equation's solutions, started from the columns of a root
// of the covariance.
func TestFlowSolvesItsEquation(t *testing.T) {
	const points, tests = 9, 4
	rng := rand.New(rand.NewPCG(1, 14))
	k, initial, times := kernel.Laplace{Sigma: 2}, kernel.Laplace{Alpha: 1.5}, []float64{0, 0.7, 40}
	for _, c := range []struct {
		ridge float64
		twins bool
	}{{0, false}, {0.05, false}, {0, true}, {0.05, true}} {
		all, y := normal(rng, points+tests, 2), normal(rng, points, 3)
		if c.twins {
			all.SetRow(1, all.RawRowView(0))
		}
		x, z := all.Slice(0, points, 0, 2), all.Slice(points, points+tests, 0, 2)
		gram, cross := must(kernel.Gram(t.Context(), k, x)), must(kernel.Cross(t.Context(), k, z, x))
		identity := mat.NewDiagDense(points+tests, slices.Repeat([]float64{1}, points+tests))
		starts := must(must(Factorize(must(kernel.Gram(t.Context(), initial, all)), 0)).Root(identity))

		flow := must(FitFlow(t.Context(), k, x, y, c.ridge))
		variance := must(flow.Variance(t.Context(), initial, z, times))
		for j, time := range times {
			what := fmt.Sprintf("%+v at time %v", c, time)
			var mean, left mat.Dense
			mean.Mul(cross, integrate(gram, y, c.ridge, time))
			near(t, what+": the mean", must(must(flow.At(time)).Predict(t.Context(), z)), &mean, 1e-10)

			left.Mul(cross, integrate(gram, starts.Slice(0, points, 0, points+tests), c.ridge, time))
			left.Sub(starts.Slice(points, points+tests, 0, points+tests), &left)
			for i := range tests {
				if want := mat.Dot(left.RowView(i), left.RowView(i)); math.Abs(variance.At(i, j)-want) > 1e-10 {
					t.Errorf("%s: the variance is %v, want %v", what, variance.At(i, j), want)
				}
			}
		}
		end := must(Fit(t.Context(), k, x, y, c.ridge))
		for _, time := range []float64{1e9, math.MaxFloat64, math.Inf(1)} {
			m := must(flow.At(time))
			if near(t, "the last weights", m.Weights, end.Weights, 1e-9); m.Rank != end.Rank || m.Ridge != end.Ridge {
				t.Errorf("%+v: the rank is %d and the ridge %v", c, m.Rank, m.Ridge)
			}
		}
	}
}

// Far points have the Gram matrix I, so by the time P each has forgotten all but 1/e of its initial value.
func TestVarianceOfManyRows(t *testing.T) {
	const points, rows = 128, 2<<20/128 + 3 // more than one block
	x, z := mat.NewDense(points, 1, nil), mat.NewDense(rows, 1, nil)
	x.Apply(func(i, _ int, _ float64) float64 { return 1e3 * float64(i) }, x)
	z.Apply(func(i, _ int, _ float64) float64 { return float64(i) / rows }, z)
	flow := must(FitFlow(t.Context(), kernel.Laplace{}, x, x, 0))
	got := must(flow.Variance(t.Context(), kernel.Laplace{}, z, []float64{points}))
	for i := range rows {
		if want := 1 - math.Exp(-2*z.At(i, 0))*(1-math.Exp(-2)); math.Abs(got.At(i, 0)-want) > 1e-12 {
			t.Fatalf("row %d has the variance %v, want %v", i, got.At(i, 0), want)
		}
	}
}

func TestFlowRefusals(t *testing.T) {
	k, x := kernel.Laplace{}, column(0, 1, 2)
	flow := must(FitFlow(t.Context(), k, x, x, 0))
	failure := func(_ any, err error) error { return err }
	for _, c := range []struct {
		err  error
		want string
	}{
		{failure(flow.At(-1)), "time must be at least 0"},
		{failure(flow.At(math.NaN())), "time must be at least 0"},
		{failure(flow.Variance(t.Context(), k, x, []float64{1, -1})), "time must be at least 0"},
		{failure(flow.Variance(t.Context(), k, x, nil)), "no times"},
		{failure(flow.Variance(t.Context(), nil, x, []float64{1})), "kernel"},
		{failure(flow.Variance(t.Context(), k, nil, []float64{1})), "inputs are nil"},
		{failure(flow.Variance(t.Context(), k, x.T(), []float64{1})), "values"},
		{failure(FitFlow(t.Context(), k, x, column(1, 2), 0)), "2 rows of targets"},
		{failure(FitFlow(t.Context(), k, x, x, -1)), "ridge"},
		{failure(FitFlow(t.Context(), k, mat.NewDense(1<<20, 1, nil), mat.NewDense(1<<20, 1, nil), 0)), "of memory"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("got the error %v, want one with %q", c.err, c.want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, err := range []error{failure(FitFlow(ctx, k, x, x, 0)), failure(flow.Variance(ctx, k, x, []float64{1}))} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v after a cancellation", err)
		}
	}
}

func TestFlowWarnsAsFitDoes(t *testing.T) {
	x := column(0, 100, 200, 300)
	got := must(must(FitFlow(t.Context(), kernel.Laplace{}, x, x, 0)).At(1)).Warnings()
	if len(got) != 1 || got[0].Cause != Narrow {
		t.Errorf("the warnings are %v", got)
	}
}
