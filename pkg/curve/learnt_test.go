package curve

import (
	"cmp"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/layer"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// The formula is an approximation, so these tests allow 3% beside four standard errors.

func TestLearntFractionsAgainstSimulation(t *testing.T) {
	signal, image := kernel.Shape{Channels: 3}, kernel.Shape{Height: 3, Channels: 3}
	pooledHead := layer.Stack{layer.Conv{Filter: 2, Pad: layer.Circular, W: 2}, layer.ReLU{}, layer.Pool{Filter: 3, Stride: 2, Pad: layer.Circular}, layer.Flatten{}, layer.Dense{}}
	for name, c := range map[string]struct {
		student kernel.Kernel
		domain  dataset.Sampler
		o       Options
	}{
		"sphere":       {kernel.Laplace{}, dataset.Sphere{Dim: 6}, Options{}},
		"pooled":       {kernel.CNTK{Depth: 2, Filter: 3, Head: kernel.GAP, Shape: signal}, dataset.Multisphere{Pixels: 4, Zeta: 3}, Options{Ridge: Ridge{Lambda: 0.002}}},
		"image":        {kernel.CGPK{Depth: 2, Filter: 2, Head: kernel.Trace, Shape: image}, dataset.Multisphere{Pixels: 9, Zeta: 3}, Options{Noise: 1}},
		"hypercube":    {kernel.CNTK{Depth: 3, Filter: 3, Head: kernel.Trace}, dataset.Hypercube(7), Options{Trials: 32}},
		"pooled head":  {kernel.Network{Layers: pooledHead}, dataset.Multisphere{Pixels: 8, Zeta: 3}, Options{Ridge: Ridge{Lambda: 0.002}}},
		"pooled torus": {kernel.Conv{Constituent: kernel.Chordal{}, Filter: 3}, dataset.Torus{Dim: 4}, Options{}},
		"time":         {kernel.Local{Constituent: kernel.Chordal{Sigma: 0.5}, Filter: 2}, dataset.Torus{Dim: 5}, Options{Time: 200}},
	} {
		o := c.o
		o.Sizes, o.Trials, o.TestPoints, o.Seed = []int{40, 80}, cmp.Or(o.Trials, 12), 128, 1
		theory, err := NewTheory(t.Context(), c.student, c.student, c.domain, o)
		if err != nil {
			t.Fatal(err)
		}
		want, err := theory.Learnt(t.Context(), o)
		if err != nil {
			t.Fatal(err)
		}
		modes := theory.Modes.List[:min(8, len(want))]
		got, err := SimulateModes(t.Context(), c.student, c.domain, modes, o)
		if err != nil {
			t.Fatal(err)
		}
		for i, f := range got {
			for j, size := range o.Sizes {
				if math.Abs(f.Mean[j]-want[i][j]) > 0.03*want[i][j]+4*f.StdErr[j] || f.StdErr[j] > 0.03 {
					t.Errorf("%s, mode %s at P = %d: measured %.4f ± %.4f, predicted %.4f", name, modes[i].Index, size, f.Mean[j], f.StdErr[j], want[i][j])
				}
			}
		}
	}
}

func TestTargetsAgainstSimulation(t *testing.T) {
	signal, pixels := kernel.Shape{Channels: 3}, dataset.Multisphere{Pixels: 6, Zeta: 3}
	local, conv := kernel.Local{Filter: 3, Shape: signal}, kernel.Conv{Filter: 2, Shape: signal}
	larger := kernel.Target{Pixels: []int{1, 2}, Func: func(x []float64) float64 { return max(x[0], x[len(x)/2]) }}
	cubic := kernel.Target{Pixels: []int{5, 0}, Func: func(x []float64) float64 { return x[0] + x[3] + 4*x[1]*x[3]*x[4] }}
	pair := kernel.Harmonic{Degrees: []int{1, 1}}
	for name, c := range map[string]struct {
		teacher, student kernel.Kernel
		domain           dataset.Sampler
		estimator        Estimator
	}{
		"pattern":               {kernel.Harmonic{Degrees: []int{0, 1, 0, 1}}, local, pixels, Averaged},
		"pattern, sampled":      {pair, local, pixels, Sampled},
		"pattern, pooled":       {pair, conv, pixels, Averaged},
		"pattern at each shift": {kernel.Conv{Constituent: pair, Filter: 2, Stride: 3, Shape: signal}, local, pixels, Averaged},
		"pattern on a sphere":   {kernel.Harmonic{Degrees: []int{2}}, kernel.Laplace{}, dataset.Sphere{Dim: 12}, Averaged},
		"function":              {&larger, local, pixels, Sampled},
		"function, pooled":      {cubic, conv, pixels, Averaged},
		"function on the torus": {larger, kernel.Conv{Constituent: kernel.Chordal{}, Filter: 2}, dataset.Torus{Dim: 5}, Averaged},
	} {
		o := Options{Sizes: []int{100}, Trials: 16, TestPoints: 64, Seed: 1, Ridge: Ridge{Lambda: 0.001}, Estimator: c.estimator}
		want, err := Predict(t.Context(), c.teacher, c.student, c.domain, o)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got := simulated(t, c.teacher, c.student, c.domain, o)
		t.Logf("%s: measured %.4f ± %.4f, predicted %.4f", name, got.Error[0], got.StdErr[0], want[0])
		if math.Abs(got.Error[0]-want[0]) > 0.03*want[0]+4*got.StdErr[0] || got.StdErr[0] > 0.2*want[0] {
			t.Fail()
		}
	}
}

func TestBothEstimatorsFitAFixedTargetItself(t *testing.T) {
	target := kernel.Target{Pixels: []int{2}, Func: func(x []float64) float64 { return math.Exp(x[0]) }}
	o := Options{Sizes: []int{10, 20}, Trials: 3, TestPoints: 20}
	averaged := simulated(t, target, kernel.Laplace{}, dataset.Cube{Dim: 4}, o)
	o.Estimator = Sampled
	sameCurve(t, "a fixed target", simulated(t, target, kernel.Laplace{}, dataset.Cube{Dim: 4}, o), averaged)
}

func TestUnresolvedPowerLimitsThePrediction(t *testing.T) {
	target := kernel.Target{Func: func(x []float64) float64 { return math.Abs(x[0] + x[1] + x[2] + x[3] - 2) }}
	student := kernel.Local{Constituent: kernel.Chordal{}, Filter: 4, Stride: 4}
	theory, err := NewTheory(t.Context(), target, student, dataset.Torus{Dim: 4}, Options{Sizes: []int{100}})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := theory.Predict(t.Context(), Options{Sizes: []int{100}}); err != nil {
		t.Error(err)
	}
	if _, err := theory.Predict(t.Context(), Options{Sizes: []int{1e6}}); !errors.Is(err, spectrum.ErrTooCostly) || !strings.Contains(err.Error(), "unresolved") {
		t.Errorf("with %+v, a million samples give %v", theory.Modes.Unresolved, err)
	}
}

// The pattern 1:0:0:1 fits no window, so that trials measure fractions of either sign.
func TestFractionsAreStoredByMode(t *testing.T) {
	student, domain := kernel.CNTK{Depth: 2, Filter: 2, Head: kernel.Trace, Shape: kernel.Shape{Channels: 3}}, dataset.Multisphere{Pixels: 6, Zeta: 3}
	var work int
	measure := func(store kernel.Option, indices ...spectrum.Index) []Fraction {
		work = 0
		o := Options{Sizes: []int{8, 16}, Trials: 6, TestPoints: 16, Store: store, Progress: func(_, total int) { work = total }}
		f, err := SimulateLearnt(t.Context(), student, domain, indices, o)
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	store := kernel.Store(t.TempDir(), nil)
	first := measure(store, "1:1", "1:0:0:1")
	if again := measure(store, "1:0:0:1:0", "1:1"); work != 0 || !reflect.DeepEqual(first, []Fraction{again[1], again[0]}) {
		t.Errorf("the store gives %v after %d units of work, and had %v", again, work, first)
	}
	if alone := measure(nil, "1:0:0:1"); !slices.EqualFunc(alone[0].Mean, first[1].Mean, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
		t.Errorf("alone %v, and in company %v", alone[0], first[1])
	}
	for want, index := range map[string]spectrum.Index{"room for 6": "1:0:0:0:0:0:1", "from 0 to": "-1", "whole numbers": ""} {
		if _, err := SimulateLearnt(t.Context(), student, domain, []spectrum.Index{index}, Options{Sizes: []int{8}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", index, err)
		}
	}
}
