package curve

import (
	"os"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// Release a472dc8 wrote the store, with each case's kernels and sizes in
//
//	convspectra curve --teacher T --student S --sizes P,Q --dim 2 --trials 2 --test-points 32 --store DIR
func TestTrialsThatRoundingMayHaveSpoiltAreComputedAgain(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/store-a472dc8-rounding")); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		teacher, student string
		sizes            []int
		again, warnings  int
	}{
		"stored as singular":             {"fc:alpha=2,sigma=3", "fc:alpha=2,sigma=3", []int{16, 64}, 2, 0},
		"singular, and not stored as so": {"fc", "fc:alpha=2", []int{8, 44}, 2, 0},
		"an error lost in rounding":      {"fc:alpha=2,sigma=1e6", "fc:sigma=1e6", []int{8, 32}, 2, 1},
		"sound":                          {"fc", "fc:alpha=2", []int{8, 16}, 0, 0},
		"sound, with a warning":          {"fc", "fc:sigma=1e-4", []int{8, 16}, 0, 1},
	} {
		teacher, student := must(kernel.Parse(c.teacher, kernel.Shape{})), must(kernel.Parse(c.student, kernel.Shape{}))
		o, square := Options{Sizes: c.sizes, Trials: 2, TestPoints: 32, Seed: 1}, dataset.Cube{Dim: 2}
		want := simulated(t, teacher, student, square, o)
		o.Store = kernel.Store(dir, nil)
		for _, again := range []int{c.again, 0} {
			got, computed := resumed(t, teacher, student, square, o)
			if computed != again || !floats.EqualApprox(got.Error, want.Error, 1e-5) || !reflect.DeepEqual(got.Unresolved, want.Unresolved) {
				t.Errorf("%s: computed %d trials for %+v, want %d for %+v", name, computed, got, again, want)
			}
			if len(got.Warnings) != c.warnings || !reflect.DeepEqual(got.Warnings, want.Warnings) {
				t.Errorf("%s: the warnings are %v, and without a store %v", name, got.Warnings, want.Warnings)
			}
		}
	}
}

// The first stage's trials are stored by a run in which they are not the largest.
func TestStoredTrialsKeepTheirWarnings(t *testing.T) {
	narrow := kernel.Laplace{Sigma: 1e-4}
	for _, estimator := range []Estimator{Averaged, Sampled} {
		o := Options{Sizes: []int{8, 16}, Stages: []Stage{{Trials: 2, MaxSize: 8}, {Trials: 2}}, Estimator: estimator, Store: kernel.Store(t.TempDir(), nil)}
		simulated(t, conv2, narrow, cube4, o)
		o.Sizes, o.Stages = o.Sizes[:1], o.Stages[:1]
		got, computed := resumed(t, conv2, narrow, cube4, o)
		o.Store = nil
		if want := simulated(t, conv2, narrow, cube4, o); computed != 0 || len(want.Warnings) != 1 || !reflect.DeepEqual(got.Warnings, want.Warnings) {
			t.Errorf("%v: computed %d trials, and warned %v for %v", estimator, computed, got.Warnings, want.Warnings)
		}
	}
}

func TestStoredCausesKeepTheirNumbers(t *testing.T) {
	for i, cause := range []regress.Cause{regress.Narrow, regress.Flat, regress.Corner, regress.NoIntercept} {
		if int(cause) != i+1 {
			t.Errorf("stored trials have %d for a cause that is now %d", i+1, cause)
		}
	}
}
