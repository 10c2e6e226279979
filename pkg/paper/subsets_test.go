package paper

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
	"github.com/convspectra/convspectra/pkg/result"
)

func noProgress(int, int) {}

// smallTask has 64 training and 50 test examples.
func smallTask() (d curve.Data, sizes []int) {
	rng := rand.New(rand.NewPCG(1, 1))
	draw := func(n int) (x, y *mat.Dense) {
		x, y = mat.NewDense(n, 2, nil), mat.NewDense(n, 1, nil)
		for i := range n {
			x.SetRow(i, []float64{rng.Float64(), rng.Float64()})
			y.Set(i, 0, math.Copysign(1, x.At(i, 0)-x.At(i, 1)))
		}
		return x, y
	}
	d.X, d.Y = draw(64)
	d.TestX, d.TestY = draw(50)
	return d, octaves(4, 64)
}

func smallFigure(t *testing.T, students ...kernel.Kernel) *Figure {
	t.Helper()
	d, sizes := smallTask()
	p := panel("X", "", nil)
	for i, k := range students {
		s := &Series{Label: string(rune('a' + i)), Student: k, Task: "small"}
		if err := s.measureSubsets(t.Context(), Options{Seed: 3, Subsets: 5}, d, sizes, noProgress); err != nil {
			t.Fatal(err)
		}
		p.Series = append(p.Series, s)
	}
	return &Figure{Name: "S6", Panels: []*Panel{p}}
}

func differencesText(t *testing.T, f *Figure) string { return csvText(t, f.Differences) }

func TestSubsetLossesAreThoseOfSeparateFits(t *testing.T) {
	d, sizes := smallTask()
	losses, _, err := subsetLosses(t.Context(), Options{Seed: 3, Subsets: 3}, kernel.Laplace{}, d, sizes, noProgress)
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(3, subsetStream))
	for trial, loss := range losses {
		order := rng.Perm(64)
		for j, p := range sizes {
			x, y := mat.NewDense(p, 2, nil), mat.NewDense(p, 1, nil)
			for i, row := range order[:p] {
				x.SetRow(i, d.X.RawRowView(row))
				y.SetRow(i, d.Y.RawRowView(row))
			}
			model, err := regress.Fit(t.Context(), kernel.Laplace{}, x, y, 0)
			if err != nil {
				t.Fatal(err)
			}
			miss, err := model.Predict(t.Context(), d.TestX)
			if err != nil {
				t.Fatal(err)
			}
			miss.Sub(miss, d.TestY)
			miss.MulElem(miss, miss)
			if !floats.EqualApprox(mat.Col(nil, 0, miss), loss.RawRowView(j), 1e-9) {
				t.Errorf("subset %d, P = %d: the losses differ from a separate fit's", trial, p)
			}
		}
	}
}

// The first size varies with the image alone, and the second with the subset alone.
func TestBootstrapHasTheVarianceOfAMean(t *testing.T) {
	const subsets, images = 10, 40
	var losses []*mat.Dense
	for trial := range subsets {
		loss := mat.NewDense(2, images, nil)
		loss.Apply(func(size, image int, _ float64) float64 { return float64([]int{image, trial}[size] % 2) }, loss)
		losses = append(losses, loss)
	}
	r := resample(losses, 1)
	for j, n := range []float64{images, subsets} {
		if got, want := stat.StdDev(column(r.bootstrap, j), nil), 0.5/math.Sqrt(n); !(math.Abs(got/want-1) < 0.07) {
			t.Errorf("size %d: the standard error is %v, want %v", j, got, want)
		}
	}
}

func TestDifferencesArePaired(t *testing.T) {
	f := smallFigure(t, kernel.Laplace{}, kernel.Laplace{}, kernel.Laplace{Sigma: 0.1})
	all, err := readDifferences(strings.NewReader(differencesText(t, f)))
	if err != nil || len(all) != 6 {
		t.Fatalf("got %d differences, and the error %v", len(all), err)
	}
	a, c := f.Series()[0], f.Series()[2]
	if want := (Difference{Panel: "X", Series: "a", Minus: "b", From: 8, To: 64}); all[0] != want || !(a.Fit.StdErr > 0) {
		t.Errorf("a student minus itself is %+v, and its own exponent is %+v", all[0], a.Fit)
	}
	if d := all[2]; d.Minus != "c" || d.Value != a.Fit.Exponent-c.Fit.Exponent || !(d.Low < d.Value && d.Value < d.High) ||
		!(math.Abs((d.High-d.Low)/d.StdErr-3.92) < 0.4) || !(d.SubsetSD > 0) {
		t.Errorf("got %+v, for the exponents %v and %v", d, a.Fit.Exponent, c.Fit.Exponent)
	}
	lastOctave := math.Log2(a.Curve.Error[3]/a.Curve.Error[4]) - math.Log2(c.Curve.Error[3]/c.Curve.Error[4])
	if d := all[3]; d.From != 32 || !(math.Abs(d.Value-lastOctave) < 1e-12) {
		t.Errorf("got %+v, want the value %v", d, lastOctave)
	}
	if !slices.Equal(a.Curve.Trials, []int{5, 5, 5, 5, 1}) {
		t.Errorf("the trials are %v", a.Curve.Trials)
	}
}

func TestDamagedDifferencesAreRefused(t *testing.T) {
	good := differencesText(t, smallFigure(t, kernel.Laplace{}, kernel.Laplace{}))
	for phrase, text := range map[string]string{
		"no rows":           strings.Join(differencesHeader, ","),
		"differences/2":     strings.Replace(good, "differences/1", "differences/2", 1),
		"header":            strings.Replace(good, "low,high", "high,low", 1),
		"column from":       strings.Replace(good, ",8,64,", ",0,64,", 1),
		"column difference": strings.Replace(good, ",64,0,", ",64,NaN,", 1),
	} {
		if _, err := readDifferences(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%s: got the error %v", phrase, err)
		}
	}
}

func errorOf(_ *result.Table, err error) error { return err }

func TestSubsetsRefusals(t *testing.T) {
	d, sizes := smallTask()
	s := &Series{Student: kernel.Laplace{}}
	unlike := smallFigure(t, kernel.Laplace{}, kernel.Laplace{})
	unlike.Series()[1].Task = "other"
	for phrase, err := range map[string]error{
		"from 2 to 1000":    Measure(t.Context(), Options{Subsets: 1}),
		"cannot be sharded": Measure(t.Context(), Options{Subsets: 2, Shard: kernel.Shard(0, 2)}),
		"needs 128":         s.measureSubsets(t.Context(), Options{Subsets: 2}, d, octaves(4, 128), noProgress),
		"on random subsets": errorOf(loadRecorded(t, "S6").Differences()),
		"do not share":      errorOf(unlike.Differences()),
	} {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%s: got the error %v", phrase, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := s.measureSubsets(ctx, Options{Subsets: 2}, d, sizes, noProgress); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got the error %v", err)
	}
}

func TestReleasedFigureS6OpensWhole(t *testing.T) {
	const path = "testdata/a472dc8/fig-S6.csv"
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	f, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if got := table(t, f); got != strings.ReplaceAll(string(want), "\r\n", "\n") {
		t.Errorf("written again, the table is\n%s", got)
	}
	if !strings.Contains(f.Caption, firstImages) || !strings.Contains(loadRecorded(t, "S6").Caption, randomImages) {
		t.Error("a caption does not tell how its curves were measured")
	}
}
