package curve_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// sure returns a value that the test cannot do without.
func sure[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// firstDigits returns n digits, with one-hot targets.
func firstDigits(n int) *dataset.Set {
	s := dataset.Digits().Slice(0, n)
	s.Y = s.OneHot(s.Classes())
	return s
}

func TestMeasureInOrderEqualsSeparateFits(t *testing.T) {
	all, k := firstDigits(70), kernel.Laplace{Sigma: 100}
	train, test := all.Slice(0, 40), all.Slice(40, 70)
	for _, ridge := range []curve.Ridge{{}, {Lambda: 0.1, Decay: 0.5}} {
		o := curve.Options{Sizes: []int{7, 40}, Ridge: ridge}
		var squared, mistakes []float64
		for _, p := range o.Sizes {
			first := train.Slice(0, p)
			predicted := sure(sure(regress.Fit(t.Context(), k, first.X, first.Y, ridge.At(float64(p)))).Predict(t.Context(), test.X))
			wrong := 0.0
			for i := range test.Len() {
				wrong += 1 - test.Y.At(i, floats.MaxIdx(predicted.RawRowView(i)))
			}
			predicted.Sub(predicted, test.Y)
			squared, mistakes = append(squared, math.Pow(mat.Norm(predicted, 2), 2)/30), append(mistakes, wrong/30)
		}
		for name, d := range map[string]curve.Data{
			"held out":           {X: all.X, Y: all.Y},
			"held out, its Gram": {X: all.X, Y: all.Y, Gram: sure(kernel.Gram(t.Context(), k, all.X))},
			"test set":           {X: train.X, Y: train.Y, TestX: test.X, TestY: test.Y},
			"test set, its Gram": {X: train.X, Y: train.Y, TestX: test.X, TestY: test.Y, Gram: sure(kernel.Gram(t.Context(), k, train.X))},
		} {
			d.InOrder = true
			for _, want := range [][]float64{squared, mistakes} {
				if c := sure(curve.Measure(t.Context(), k, d, o)); !floats.EqualApprox(c.Error, want, 1e-10) || c.StdErr != nil {
					t.Errorf("%s, ridge %v: got %v ± %v, want %v", name, ridge, c.Error, c.StdErr, want)
				}
				d.ErrorRate = true
			}
		}
	}
}

// With orthogonal examples nothing carries over to a new one, so any overlap of
// the training and test sets would bring the error below the targets' square.
func TestMeasureNeverTestsOnTrainingExamples(t *testing.T) {
	x, y := mat.NewDense(20, 1, nil), mat.NewDense(20, 1, nil)
	for i := range 20 {
		x.Set(i, 0, 1e6*float64(i))
		y.Set(i, 0, 2)
	}
	c := sure(curve.Measure(t.Context(), kernel.Laplace{}, curve.Data{X: x, Y: y}, curve.Options{Sizes: []int{5, 15}}))
	if !slices.Equal(c.Error, []float64{4, 4}) {
		t.Errorf("got %v, want 4 at each size", c.Error)
	}
}

func TestMeasureWithShardsAndStore(t *testing.T) {
	s, k := firstDigits(60), kernel.Laplace{Sigma: 100}
	d, o := curve.Data{X: s.X, Y: s.Y}, curve.Options{Sizes: []int{8, 32}, Trials: 7, Seed: 3}
	done, total := 0, 0
	o.Progress = func(i, n int) {
		if i < done {
			t.Errorf("progress fell from %d to %d", done, i)
		}
		done, total = i, n
	}
	want := sure(curve.Measure(t.Context(), k, d, o))
	if done != total || total == 0 {
		t.Errorf("progress ended at %d of %d", done, total)
	}

	o.Store, o.Progress, o.Workers = kernel.Store(t.TempDir(), nil), nil, 1
	for i := range 3 {
		o.Shard = kernel.Shard(i, 3)
		if c, err := curve.Measure(t.Context(), k, d, o); c != nil || !errors.Is(err, kernel.ErrShardDone) {
			t.Error("a shard returned a curve")
		}
	}
	worked := false
	o.Shard, o.Progress = nil, func(int, int) { worked = true }
	if got := sure(curve.Measure(t.Context(), k, d, o)); worked || !floats.EqualApprox(got.Error, want.Error, 1e-9) {
		t.Errorf("got %v, want %v, all from the store", got.Error, want.Error)
	}
	s.Y.Set(59, 0, 0.5)
	if sure(curve.Measure(t.Context(), k, d, o)); !worked {
		t.Error("other targets reused the stored trials")
	}
}

func TestMeasureRefuses(t *testing.T) {
	s := firstDigits(20)
	d, broken := curve.Data{X: s.X, Y: s.Y}, mat.DenseCopyOf(s.Y)
	broken.Set(4, 1, math.Inf(1))
	for phrase, c := range map[string]struct {
		d curve.Data
		o curve.Options
	}{
		"both inputs and targets": {curve.Data{X: s.X}, curve.Options{Sizes: []int{4}}},
		"a row for each":          {curve.Data{X: s.X, Y: s.Slice(0, 3).Y}, curve.Options{Sizes: []int{2}}},
		"row 5":                   {curve.Data{X: s.X, Y: broken}, curve.Options{Sizes: []int{4}}},
		"too few":                 {d, curve.Options{Sizes: []int{20}}},
		"cannot test on 5":        {d, curve.Options{Sizes: []int{16}, TestPoints: 5}},
		"only one trial":          {curve.Data{X: s.X, Y: s.Y, InOrder: true}, curve.Options{Sizes: []int{4}, Trials: 2}},
	} {
		if _, err := curve.Measure(t.Context(), kernel.Laplace{}, c.d, c.o); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got the error %v, want one with %q", err, phrase)
		}
	}
}

// checkForecast compares forecast and measurement from 16 to a quarter of the examples,
// allowing the tolerance and 4.5 standard errors.
func checkForecast(t *testing.T, k kernel.Kernel, x, y *mat.Dense, ridge, tolerance float64) {
	t.Helper()
	gram := sure(kernel.Gram(t.Context(), k, x))
	f := sure(curve.NewForecast(gram, y))
	from, to := 16, f.Examples/4
	o := curve.Options{Sizes: []int{from, int(math.Sqrt(float64(from * to))), to}, Trials: 48, Ridge: curve.Ridge{Lambda: ridge}}
	c := sure(curve.Measure(t.Context(), k, curve.Data{X: x, Y: y, Gram: gram}, o))
	for i, p := range c.X() {
		predicted := sure(f.At(p, ridge))
		t.Logf("%v, ridge %g, P = %g: forecast/measured = %.3f ± %.3f", k, ridge, p, predicted/c.Error[i], c.StdErr[i]/c.Error[i])
		if !(math.Abs(predicted-c.Error[i]) <= tolerance*c.Error[i]+4.5*c.StdErr[i]) {
			t.Errorf("the forecast is %g, and the measurement %g ± %g", predicted, c.Error[i], c.StdErr[i])
		}
	}
}

func TestForecastOnDigits(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	s := firstDigits(320)
	for _, spec := range []string{"fc:sigma=128", "local:s=3,sigma=48", "conv:s=4,stride=2,sigma=64", "cntk:depth=2,first=3,head=trace,pad=zero"} {
		checkForecast(t, sure(kernel.Parse(spec, s.Shape)), s.X, s.Y, 0, 0.15)
	}
}

func TestForecastOnCIFAR(t *testing.T) {
	dir := os.Getenv("CONVSPECTRA_CIFAR")
	if dir == "" {
		t.Skip("CONVSPECTRA_CIFAR does not name a folder of CIFAR-10")
	}
	for _, classes := range [][]string{{"airplane", "automobile"}, {"cat", "dog"}} {
		s := sure(dataset.Read(dir, dataset.Options{Classes: classes, Rows: 400}))
		x := sure(dataset.NewScaler(s.X, 3)).Apply(s.X)
		for _, spec := range []string{"fc:sigma=200", "local:s=8,stride=4,pad=none,sigma=50", "conv:s=8,stride=8,sigma=50", "cntk:depth=2,first=3,head=trace,pad=zero"} {
			checkForecast(t, sure(kernel.Parse(spec, s.Shape)), x, s.OneHot(s.Classes()), 0, 0.05)
		}
	}
}

// Gaussian features meet the formula's assumption, so it must hold up to nearly
// all the examples: with a ridge, and on both sides of a singular matrix's rank.
func TestForecastOnGaussianFeatures(t *testing.T) {
	const n, features = 160, 64
	rng := rand.New(rand.NewPCG(1, 2))
	x, y := mat.NewDense(n, features, nil), mat.NewDense(n, 32, nil)
	x.Apply(func(_, j int, _ float64) float64 { return rng.NormFloat64() / math.Sqrt(float64(j+1)) }, x)
	y.Apply(func(i, j int, _ float64) float64 { return x.At(i, j) + 0.1*rng.NormFloat64() }, y)
	k := kernel.Func(floats.Dot)
	gram := sure(kernel.Gram(t.Context(), k, x))
	f := sure(curve.NewForecast(gram, y))
	if rough := sure(f.Rough(t.Context(), curve.Options{Sizes: []int{17}})); len(rough) != 1 || !strings.Contains(rough[0].String(), "P = 17: the Gram matrix has rank 64") {
		t.Errorf("the rough sizes are %v", rough)
	}
	for _, ridge := range []float64{0, 0.05} {
		o := curve.Options{Sizes: []int{20, 120}, Trials: 12, Ridge: curve.Ridge{Lambda: ridge}}
		c := sure(curve.Measure(t.Context(), k, curve.Data{X: x, Y: y, Gram: gram}, o))
		for i, p := range c.X() {
			// The formula neglects terms of relative order 1/P.
			if predicted := sure(f.At(p, ridge)); !(math.Abs(predicted-c.Error[i]) <= 0.05*c.Error[i]+4.5*c.StdErr[i]) {
				t.Errorf("ridge %g, P = %g: the forecast is %g, and the measurement %g ± %g", ridge, p, predicted, c.Error[i], c.StdErr[i])
			}
		}
	}
	for _, p := range []float64{0, n, math.NaN()} {
		if _, err := f.At(p, 0); err == nil {
			t.Errorf("a forecast for P = %g from %d examples", p, n)
		}
	}
}
