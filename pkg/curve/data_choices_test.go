package curve_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// The separate fits are never shown a test row's target, and those are far from the others.
func TestMeanAndRidgeComeFromTheTrainingRows(t *testing.T) {
	const n, tests = 60, 20
	d, k, rng := smooth(n), kernel.Laplace{Sigma: 2}, rand.New(rand.NewPCG(5, 6))
	d.Y.Apply(func(i, j int, v float64) float64 {
		return 50 + v + float64(j)*rng.NormFloat64() + 3*float64(i/(n-tests))
	}, d.Y)
	testX := d.X.Slice(n-tests, n, 0, 10)
	for name, c := range map[string]struct {
		center, leaveOneOut bool
		o                   curve.Options
	}{
		"the mean":          {true, false, curve.Options{}},
		"the mean, a ridge": {true, false, curve.Options{Ridge: curve.Ridge{Lambda: 0.01}}},
		"the mean, a time":  {true, false, curve.Options{Time: 20}},
		"the ridge":         {false, true, curve.Options{}},
		"both":              {true, true, curve.Options{}},
	} {
		d.InOrder, d.Center, d.LeaveOneOut, c.o.Sizes = true, c.center, c.leaveOneOut, []int{12, n - tests}
		got := sure(curve.Measure(t.Context(), k, d, c.o))
		for s, p := range c.o.Sizes {
			want := 0.0
			for j := range 2 {
				x, y, mean := d.X.Slice(0, p, 0, 10), mat.DenseCopyOf(d.Y.Slice(0, p, j, j+1)), 0.0
				if c.center {
					mean = stat.Mean(y.RawMatrix().Data, nil)
					y.Apply(func(_, _ int, v float64) float64 { return v - mean }, y)
				}
				model := sure(regress.Fit(t.Context(), k, x, y, c.o.Ridge.Lambda))
				if c.leaveOneOut {
					model = sure(regress.FitWith(t.Context(), k, x, y, regress.Settings{LeaveOneOut: true, SharedRidge: true}))
				} else if c.o.Time > 0 {
					model = sure(sure(regress.FitFlow(t.Context(), k, x, y, 0)).At(c.o.Time))
				}
				for i, f := range sure(model.Predict(t.Context(), testX)).RawMatrix().Data {
					want += math.Pow(f+mean-d.Y.At(n-tests+i, j), 2) / tests
				}
			}
			if math.Abs(got.Error[s]-want) > 1e-9*want {
				t.Errorf("%s, P = %d: got %v, want %v", name, p, got.Error[s], want)
			}
		}
	}
}

func TestChoicesShareNoStoredTrials(t *testing.T) {
	computed := false
	o := curve.Options{Sizes: []int{1, 8}, Trials: 1, Store: kernel.Store(t.TempDir(), nil), Progress: func(int, int) { computed = true }}
	for i, d := range []curve.Data{{}, {Center: true}, {LeaveOneOut: true}, {LeaveOneOut: true, OneHot: true}} {
		d.X, d.Y = smooth(12).X, smooth(12).Y
		for _, want := range []bool{true, false} {
			computed = false
			if sure(curve.Measure(t.Context(), kernel.Laplace{}, d, o)); computed != want {
				t.Errorf("choice %d: computed is %v", i, computed)
			}
		}
	}
}

func TestLeaveOneOutRefusesARidgeOrATime(t *testing.T) {
	d := smooth(12)
	d.LeaveOneOut = true
	for phrase, o := range map[string]curve.Options{"not both": {Ridge: curve.Ridge{Lambda: 1}}, "with a time": {Time: 1}} {
		o.Sizes = []int{4}
		if _, err := curve.Measure(t.Context(), kernel.Laplace{}, d, o); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got the error %v, want one with %q", err, phrase)
		}
	}
}
