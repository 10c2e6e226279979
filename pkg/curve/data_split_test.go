package curve_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// withCopies returns d with example i as many times as copies says, each copy far from the last.
func withCopies(d curve.Data, copies func(i int) int) curve.Data {
	var x, y []float64
	rows, inputs := d.X.Dims()
	for round, more := 0, true; more; round++ {
		more = false
		for i := range rows {
			if copies(i) > round {
				x, y, more = append(x, d.X.RawRowView(i)...), append(y, d.Y.RawRowView(i)...), true
			}
		}
	}
	n := len(x) / inputs
	return curve.Data{X: mat.NewDense(n, inputs, x), Y: mat.NewDense(n, len(y)/n, y)}
}

// orthogonal returns examples that a Laplacian kernel cannot carry over to one another, with the target 2.
func orthogonal(n int) curve.Data {
	return curve.Data{X: mat.NewDense(n, 1, floats.Span(make([]float64, n), 0, 1e6*float64(n))), Y: mat.NewDense(n, 1, slices.Repeat([]float64{2}, n))}
}

// smooth returns points of a sphere, with two smooth targets.
func smooth(n int) curve.Data {
	x, y := sure(dataset.Sample(rand.New(rand.NewPCG(1, 2)), dataset.Sphere{Dim: 10}, n)), mat.NewDense(n, 2, nil)
	y.Apply(func(i, j int, _ float64) float64 { return math.Sin(3*x.At(i, j)) + x.At(i, 2)*x.At(i, 3) }, y)
	return curve.Data{X: x, Y: y}
}

// A copy of a test example in the training set would bring the error below 4.
func TestRepeatsStayOnOneSide(t *testing.T) {
	for name, copies := range map[string]func(i int) int{
		"all":       func(int) int { return 4 },
		"one":       func(i int) int { return 1 + 1/(i+1) },
		"uneven":    func(i int) int { return 1 + i%5 },
		"one, most": func(i int) int { return 1 + 100*(1/(i+1)) },
	} {
		d := withCopies(orthogonal(20), copies)
		n := d.X.RawMatrix().Rows
		gram := sure(kernel.Gram(t.Context(), kernel.Laplace{}, d.X))
		matrix := sure(kernel.NewPrecomputed(gram))
		for student, x := range map[kernel.Kernel]*mat.Dense{kernel.Laplace{}: d.X, matrix: matrix.Inputs()} {
			data := curve.Data{X: x, Y: d.Y}
			for _, largest := range []int{n / 2, n - 5} {
				o := curve.Options{Sizes: []int{3, largest}, Trials: 12}
				if c := sure(curve.Measure(t.Context(), student, data, o)); !floats.EqualApprox(c.Error, []float64{4, 4}, 1e-12) || c.Repeats != n-20 {
					t.Errorf("%s, %v: got %v with %d repeats, want 4 at each size with %d", name, student, c.Error, c.Repeats, n-20)
				}
			}
			for _, f := range []*curve.Forecast{sure(curve.NewForecast(gram, d.Y)), sure(data.Forecast(t.Context(), student, n-2, curve.Options{}))} {
				if got := sure(f.At(10, 0)); math.Abs(got-4) > 1e-9 {
					t.Errorf("%s, %v: the forecast is %v, want 4", name, student, got)
				}
			}
		}
	}
}

func TestCopiesOfEveryExampleTeachNothingMore(t *testing.T) {
	once, k := smooth(64), kernel.NTK{Depth: 2}
	thrice := withCopies(once, func(int) int { return 3 })
	for _, o := range []curve.Options{{}, {Ridge: curve.Ridge{Lambda: 0.01}, Time: 30}} {
		o.Sizes = []int{8, 32}
		want := sure(curve.Measure(t.Context(), k, once, o))
		o.Sizes = []int{24, 96}
		if got := sure(curve.Measure(t.Context(), k, thrice, o)); !floats.EqualApprox(got.Error, want.Error, 1e-9) {
			t.Errorf("got %v, and without the copies %v", got.Error, want.Error)
		}
	}
}

func TestForecastWithRepeatsWhoseTargetsDiffer(t *testing.T) {
	d, k, rng := withCopies(smooth(96), func(i int) int { return 2 + i%3 }), kernel.NTK{Depth: 2}, rand.New(rand.NewPCG(3, 4))
	d.Y.Apply(func(_, _ int, v float64) float64 { return v + 0.3*rng.NormFloat64() }, d.Y)
	f := sure(d.Forecast(t.Context(), k, 288, curve.Options{}))
	o := curve.Options{Sizes: []int{48, 72}, Trials: 48, Noise: 0.3, Ridge: curve.Ridge{Lambda: 1e-3}}
	c := sure(curve.Measure(t.Context(), k, d, o))
	for j, got := range sure(f.Predict(t.Context(), o)) {
		if math.Abs(got-c.Error[j]) > 0.15*c.Error[j] {
			t.Errorf("P = %d: predicted %v, measured %v ± %v", o.Sizes[j], got, c.Error[j], c.StdErr[j])
		}
	}
	if o.Sizes = []int{47}; !strings.Contains(fmt.Sprint(sure(f.Rough(t.Context(), o))), "needs 48 training examples") {
		t.Error("16 inputs with three copies each are not the least")
	}
}

func TestTooFewDifferentInputs(t *testing.T) {
	d := withCopies(orthogonal(3), func(i int) int { return 4 + i })
	sure(curve.Measure(t.Context(), kernel.Laplace{}, d, curve.Options{Sizes: []int{11}}))
	if _, err := curve.Measure(t.Context(), kernel.Laplace{}, d, curve.Options{Sizes: []int{12}}); err == nil || !strings.Contains(err.Error(), "sizes up to 11") {
		t.Errorf("got the error %v", err)
	}
	d.X.Zero()
	if _, err := curve.Measure(t.Context(), kernel.Laplace{}, d, curve.Options{Sizes: []int{2}}); err == nil || !strings.Contains(err.Error(), "same inputs") {
		t.Errorf("got the error %v", err)
	}
}
