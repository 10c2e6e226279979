package curve

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// The reference was simulated with NumPy on 100 training sets, and predicted there
// from the same formula on a fixed contour.
func TestNoiseAndTimeMeetTheReference(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	var cases []struct {
		Teacher, Student string
		Dim, P           int
		Noise            float64
		Rows             []struct{ Ridge, Time, Error, Stderr, Predicted float64 }
	}
	data, err := os.ReadFile("testdata/noise.json")
	if err == nil {
		err = json.Unmarshal(data, &cases)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		teacher, errTeacher := kernel.Parse(c.Teacher, kernel.Shape{})
		student, err := kernel.Parse(c.Student, kernel.Shape{})
		if errTeacher != nil || err != nil {
			t.Fatal(errTeacher, err)
		}
		domain, o := dataset.Sphere{Dim: c.Dim}, Options{Sizes: []int{c.P}, Noise: c.Noise, Seed: 1, Trials: 4}
		theory, err := NewTheory(t.Context(), teacher, student, domain, o)
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range c.Rows {
			o.Ridge.Lambda, o.Time = row.Ridge, row.Time
			predicted, err := theory.Predict(t.Context(), o)
			if err != nil {
				t.Fatal(err)
			}
			if math.Abs(predicted[0]/row.Predicted-1) > 1e-3 {
				t.Errorf("%s, %+v: predicted %v", c.Student, row, predicted[0])
			}
			measured, err := Simulate(t.Context(), teacher, student, domain, o)
			if err != nil {
				t.Fatal(err)
			}
			if math.Abs(measured.Error[0]-row.Error) > min(0.05*row.Error, 4*math.Hypot(measured.StdErr[0], row.Stderr)) {
				t.Errorf("%s, %+v: measured %v ± %v", c.Student, row, measured.Error[0], measured.StdErr[0])
			}
		}
	}
}

func TestEstimatorsAgreeUnderNoiseAndTime(t *testing.T) {
	pairs := []Pair{{kernel.NTK{Depth: 2}, kernel.NTK{Depth: 2}}, {kernel.GPK{Depth: 2}, kernel.NTK{Depth: 2}}}
	times, domain := []float64{5, math.Inf(1)}, dataset.Sphere{Dim: 5}
	for _, ridges := range [][]float64{nil, {0.05, 0}} {
		o := Options{Sizes: []int{8, 24}, Ridges: ridges, Noise: 1, Trials: 60, TestPoints: 16, Seed: 1}
		averaged := must(SimulateOverTime(t.Context(), pairs, domain, times, o))
		for i, pair := range pairs {
			for k, time := range times {
				alone := o
				alone.Time = time
				if want := must(Simulate(t.Context(), pair.Teacher, pair.Student, domain, alone)); !floats.EqualApprox(averaged[i][k].Error, want.Error, 1e-12) {
					t.Errorf("pair %d at time %v: %v in company, and %v alone", i, time, averaged[i][k].Error, want.Error)
				}
			}
		}
		o.Estimator, o.Trials = Sampled, 500
		for i, curves := range must(SimulateOverTime(t.Context(), pairs, domain, times, o)) {
			for k, sampled := range curves {
				for j, want := range averaged[i][k].Error {
					if got := sampled.Error[j]; math.Abs(got-want) > min(0.15*want, 4.5*math.Hypot(sampled.StdErr[j], averaged[i][k].StdErr[j])) {
						t.Errorf("ridges %v, pair %d, time %v, P = %d: sampled %v, averaged %v", ridges, i, times[k], o.Sizes[j], got, want)
					}
				}
			}
		}
	}
}

func TestNoiseAndTimeEnterTheStoreOnlyWhenSet(t *testing.T) {
	dir, k, domain := t.TempDir(), kernel.NTK{Depth: 2}, dataset.Sphere{Dim: 4}
	for _, c := range []struct {
		o     Options
		files int
	}{
		{Options{}, 1},
		{Options{Time: math.Inf(1)}, 1},
		{Options{Noise: 0.1}, 2},
		{Options{Noise: 0.2}, 3},
		{Options{Time: 1}, 4},
		{Options{Time: 2}, 5},
		{Options{Ridges: []float64{0.1}}, 6},
		{Options{Ridges: []float64{0.2}}, 7},
		{Options{Time: 1}, 7},
	} {
		c.o.Sizes, c.o.Trials = []int{8}, 1
		want := must(Simulate(t.Context(), k, k, domain, c.o))
		c.o.Store = kernel.Store(dir, nil)
		got, files := must(Simulate(t.Context(), k, k, domain, c.o)), must(filepath.Glob(filepath.Join(dir, "*.json")))
		if got.Error[0] != want.Error[0] || len(files) != c.files {
			t.Errorf("%+v: the error is %v, want %v; there are %d files", c, got.Error, want.Error, len(files))
		}
	}
}

func TestForecastUnderNoiseAndTime(t *testing.T) {
	const n, size = 160, 40
	x := must(dataset.Sample(trial{}.rand("data"), dataset.Sphere{Dim: 10}, n))
	y := mat.NewDense(n, 2, nil)
	y.Apply(func(i, j int, _ float64) float64 { return math.Sin(3*x.At(i, j)) + x.At(i, 2)*x.At(i, 3) }, y)
	times := []float64{10, 100, math.Inf(1)}
	for _, student := range []kernel.Kernel{kernel.NTK{Depth: 2}, kernel.DotFunc(func(t float64) float64 { return t })} {
		forecast := must(NewForecast(must(kernel.Gram(t.Context(), student, x)), y))
		o := Options{Sizes: []int{size}, Noise: 0.3, Ridge: Ridge{Lambda: 1e-3}, Trials: 100, Seed: 1}
		for k, measured := range must(MeasureOverTime(t.Context(), student, Data{X: x, Y: y}, times, o)) {
			got := must(forecast.errorUnder(size, Conditions{Ridge: 1e-3, Noise: o.Noise, Time: times[k]}))
			if want := measured.Error[0]; math.Abs(got-want) > 0.05*want+min(3*measured.StdErr[0], 0.1*want) {
				t.Errorf("%T at time %v: predicted %v, measured %v ± %v", student, times[k], got, want, measured.StdErr[0])
			}
		}
		best := must(forecast.BestRidges(t.Context(), o))[0]
		at := func(ridge float64) float64 {
			return must(forecast.errorUnder(size, Conditions{Ridge: ridge, Noise: o.Noise}))
		}
		if at(best) >= min(at(1.05*best), at(best/1.05)) {
			t.Errorf("%T: %v is not the best ridge", student, best)
		}
	}
}

func TestBadConditions(t *testing.T) {
	k, domain := kernel.NTK{Depth: 1}, dataset.Sphere{Dim: 3}
	for phrase, o := range map[string]Options{
		"noise is -1":          {Noise: -1},
		"noise is +Inf":        {Noise: math.Inf(1)},
		"time is -1":           {Time: -1},
		"time is NaN":          {Time: math.NaN()},
		"ridge is -1":          {Ridges: []float64{-1}},
		"2 ridges for 1 sizes": {Ridges: []float64{1, 2}},
		"not both":             {Ridges: []float64{1}, Ridge: Ridge{Lambda: 1}},
	} {
		o.Sizes = []int{4}
		_, errSimulate := Simulate(t.Context(), k, k, domain, o)
		_, errPredict := Predict(t.Context(), k, k, domain, o)
		for _, err := range []error{errSimulate, errPredict} {
			if err == nil || !strings.Contains(err.Error(), phrase) {
				t.Errorf("got %v, want %q", err, phrase)
			}
		}
	}
	for _, times := range [][]float64{nil, {0}, {1, -1}} {
		if _, err := SimulateOverTime(t.Context(), []Pair{{k, k}}, domain, times, Options{Sizes: []int{4}}); err == nil {
			t.Errorf("the times %v are accepted", times)
		}
	}
}
