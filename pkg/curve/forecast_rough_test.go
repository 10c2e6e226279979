package curve

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

var calibrate = flag.Bool("calibrate", false, "score the rules for rough forecasts, in a few minutes")

// A score holds forecast over measured error, for the forecasts that are not rough and those that are.
type score struct{ trusted, rough []float64 }

func (s *score) add(t *testing.T, name string, f *Forecast, c *Curve, o Options) {
	t.Helper()
	rough, line := must(f.Rough(t.Context(), o)), ""
	for j, predicted := range must(f.Predict(t.Context(), o))[:len(c.Resolved())] {
		ratio := predicted / c.Error[j]
		if slices.ContainsFunc(rough, func(r Rough) bool { return slices.Contains(r.Sizes, o.Sizes[j]) }) {
			s.rough, line = append(s.rough, ratio), line+fmt.Sprintf(" (%.2f)", ratio)
		} else {
			s.trusted, line = append(s.trusted, ratio), line+fmt.Sprintf("  %.2f ", ratio)
		}
	}
	t.Log(line, name)
}

// check requires nine in ten of the trusted forecasts to be within 15%.
func (s *score) check(t *testing.T) {
	t.Helper()
	within := func(name string, ratios []float64) float64 {
		var gaps []float64
		for _, r := range ratios {
			gaps = append(gaps, math.Abs(r-1))
		}
		slices.Sort(gaps)
		n, _ := slices.BinarySearch(gaps, 0.15)
		t.Logf("%s: %d of %d within 15%%; the median gap is %.3f, and the worst %.2f", name, n, len(gaps), gaps[len(gaps)/2], gaps[len(gaps)-1])
		return float64(n) / float64(len(gaps))
	}
	if within("rough", s.rough); within("predicted", s.trusted) < 0.9 {
		t.Error("too few predictions are within 15%")
	}
}

func calibrationOptions(t *testing.T) Options {
	t.Helper()
	if !*calibrate {
		t.Skip("needs -calibrate")
	}
	return Options{Sizes: []int{8, 16, 32, 64, 128, 256, 512}, Seed: 1, Stages: []Stage{{Trials: 6}, {Trials: 16, MaxSize: 256}, {Trials: 160, MaxSize: 64, TestPoints: 64}}}
}

// None of these problems was among those on which the rules were set.
func TestCalibrationOfSampledForecasts(t *testing.T) {
	const pooled = "[conv(2) relu pool(3) conv(3) relu gap dense]"
	base, s := calibrationOptions(t), new(score)
	for _, c := range []struct {
		teacher, student string
		domain           dataset.Sampler
	}{
		{"fc:sigma=2", "fc:sigma=2", dataset.Cube{Dim: 6}},
		{"fc:alpha=1.5", "fc:c=ntk", dataset.Cube{Dim: 2}},
		{"local:s=3", "fc:alpha=2,sigma=2", dataset.Cube{Dim: 7}},
		{"conv:s=4,sigma=4", "conv:s=3,pad=none,sigma=3", dataset.Cube{Dim: 12}},
		{"product:at=0:2,shifts=all", "cyclic[fc:sigma=2]", dataset.Cube{Dim: 10}},
		{"gpk:depth=3", "ntk:depth=1", dataset.Gaussian{Dim: 3}},
		{"gpk:depth=2", "ntk:depth=4", dataset.Gaussian{Dim: 24}},
		{"product:at=0:3", "fc:sigma=5", dataset.Gaussian{Dim: 14}},
		{"product:at=0:1,shifts=all", "ntk:depth=3", dataset.Gaussian{Dim: 20}},
		{"product:at=0:1:3,shifts=all", "cyclic[ntk:depth=3]", dataset.Gaussian{Dim: 20}},
		{"local:s=2,sigma=2", "local:s=4,sigma=4", dataset.Gaussian{Dim: 10}},
		{"fc:sigma=3", "fc:alpha=2,sigma=3", dataset.Gaussian{Dim: 5}},
		{"gpk[dense(b=0.5) erf dense]", "ntk[dense(b=0.5) abs dense]", dataset.Gaussian{Dim: 12}},
		{"gpk" + pooled, "ntk" + pooled, dataset.Gaussian{Dim: 12}},
		{"gpk" + pooled, "ntk" + pooled, dataset.Multisphere{Pixels: 8, Zeta: 3}},
		{"product:at=0:2,shifts=all", "ntk" + pooled, dataset.Multisphere{Pixels: 8, Zeta: 2}},
		{"harmonic:k=1:1", "ntk[conv(2) relu pool(2,stride=2) conv(2) relu flatten dense]", dataset.Multisphere{Pixels: 6, Zeta: 3}},
		{"product:at=0:1,shifts=all", "ntk" + pooled, dataset.Hypercube(20)},
		{"conv:s=3", "cntk:depth=2,first=2,head=gap", dataset.Sphere{Dim: 10}},
		{"product:at=0:1:2,shifts=all", "local:s=4", dataset.Sphere{Dim: 12}},
	} {
		teacher, student := must(kernel.Parse(c.teacher, kernel.Shape{})), must(kernel.Parse(c.student, kernel.Shape{}))
		f := must(SampleForecast(t.Context(), teacher, student, c.domain, 1024, base))
		ridged, stopped := base, base
		ridged.Noise, ridged.Ridge = 0.05*f.Modes.Power(), Ridge{Lambda: 3e-4 * f.Modes.Trace()}
		stopped.Time, stopped.Sizes = 300/f.Modes.Trace(), base.Sizes[:6]
		for i, o := range []Options{base, ridged, stopped} {
			name := fmt.Sprint(c.teacher, " by ", c.student, " on ", c.domain, []string{"", ", ridge and noise", ", stopped"}[i])
			s.add(t, name, f, must(Simulate(t.Context(), teacher, student, c.domain, o)), o)
		}
	}
	s.check(t)
}

// synthetic returns n examples of a function, with noise of that deviation.
func synthetic(domain dataset.Sampler, n int, noise float64, f func(x []float64) float64) Data {
	rng := rand.New(rand.NewPCG(5, 5))
	d := Data{X: must(dataset.Sample(rng, domain, n)), Y: mat.NewDense(n, 1, nil)}
	for i := range n {
		d.Y.Set(i, 0, f(d.X.RawRowView(i))+noise*rng.NormFloat64())
	}
	return d
}

// Nor was any of these pairs of a data set and a kernel.
func TestCalibrationOfForecastsOnData(t *testing.T) {
	base, s, digits := calibrationOptions(t), new(score), dataset.Digits()
	images := Data{X: digits.X, Y: digits.OneHot(digits.Classes()), OneHot: true}
	friedman := func(x []float64) float64 {
		return 10*math.Sin(math.Pi*x[0]*x[1]) + 20*(x[2]-0.5)*(x[2]-0.5) + 10*x[3] + 5*x[4] - 14
	}
	for name, d := range map[string]Data{
		"cntk:depth=2,first=3,head=trace; digits": images,
		"local:s=4,stride=2,sigma=64; digits":     images,
		"fc:sigma=3; Friedman's":                  synthetic(dataset.Cube{Dim: 8}, 2000, 1, friedman),
		"fc:alpha=2,sigma=2; Friedman's":          synthetic(dataset.Cube{Dim: 8}, 2000, 1, friedman),
		"fc:sigma=2; a step":                      synthetic(dataset.Cube{Dim: 2}, 2000, 0, func(x []float64) float64 { return math.Copysign(1, x[0]-x[1]) }),
		"fc:sigma=4; a bump":                      synthetic(dataset.Gaussian{Dim: 4}, 2000, 0.05, func(x []float64) float64 { return math.Exp(-x[0]*x[0] - x[1]*x[1]) }),
		"ntk:depth=2; an exponential":             synthetic(dataset.Gaussian{Dim: 10}, 2000, 0.1, func(x []float64) float64 { return math.Exp(x[0]) }),
		"ntk:depth=2; a ramp":                     synthetic(dataset.Sphere{Dim: 16}, 2000, 0.02, func(x []float64) float64 { return max(x[0], x[1]) }),
		"cyclic[ntk:depth=2]; a maximum":          synthetic(dataset.Sphere{Dim: 12}, 2000, 0.02, slices.Max[[]float64]),
	} {
		spec, data, _ := strings.Cut(name, "; ")
		k := must(kernel.Parse(spec, map[string]kernel.Shape{"digits": digits.Shape}[data]))
		d.Gram = must(kernel.Gram(t.Context(), k, d.X))
		for _, chosen := range []bool{false, true} {
			o := base
			if d.Center, d.LeaveOneOut = chosen, chosen; chosen {
				o.Sizes = o.Sizes[:6]
			}
			s.add(t, fmt.Sprint(name, ", leave-one-out ", chosen), must(d.Forecast(t.Context(), k, 1024, o)), must(Measure(t.Context(), k, d, o)), o)
		}
	}
	s.check(t)
}

// Where both exist, a sampled forecast is the exact prediction, within the noise of its sample.
func TestSampledForecastAgainstTheExactSpectrum(t *testing.T) {
	teacher, student, domain := kernel.Harmonic{Degrees: []int{2}}, kernel.Cyclic{Kernel: kernel.NTK{Depth: 2}}, dataset.Sphere{Dim: 12}
	f := must(SampleForecast(t.Context(), teacher, student, domain, 400, Options{}))
	for _, o := range []Options{{}, {Noise: 0.3, Ridge: Ridge{Lambda: 1e-3}}, {Time: 300}} {
		o.Sizes = []int{25, 100, 400}
		got, want := must(f.Predict(t.Context(), o)), must(Predict(t.Context(), teacher, student, domain, o))
		if !(math.Abs(got[0]/want[0]-1) < 0.05 && math.Abs(got[1]/want[1]-1) < 0.05 && math.IsNaN(got[2])) {
			t.Errorf("%+v: sampled %v, exact %v", o, got, want)
		}
	}
}

func TestEachReasonForARoughForecast(t *testing.T) {
	for phrase, c := range map[string]struct {
		teacher, student string
		domain           dataset.Sampler
		size             int
	}{
		"":                 {"fc", "fc", dataset.Cube{Dim: 8}, 64},
		"16 training":      {"fc", "fc", dataset.Cube{Dim: 8}, 15},
		"a quarter":        {"fc", "fc", dataset.Cube{Dim: 8}, 65},
		"has rank 64":      {"fc", "gpk[dense]", dataset.Sphere{Dim: 64}, 32},
		"luck":             {"fc", "fc:alpha=2", dataset.Cube{Dim: 5}, 48},
		"so fast":          {"fc:alpha=2", "fc", dataset.Sphere{Dim: 3}, 64},
		"outlying":         {"gpk:depth=2", "ntk:depth=2", dataset.Gaussian{Dim: 4}, 32},
		"is uncertain by ": {"product:at=0:1:2", "fc", dataset.Sphere{Dim: 20}, 32},
	} {
		f := must(SampleForecast(t.Context(), must(kernel.Parse(c.teacher, kernel.Shape{})), must(kernel.Parse(c.student, kernel.Shape{})), c.domain, 256, Options{}))
		if rough := must(f.Rough(t.Context(), Options{Sizes: []int{c.size}})); !strings.Contains(fmt.Sprint(rough), phrase) || (rough == nil) != (phrase == "") {
			t.Errorf("%+v: got %v, want %q", c, rough, phrase)
		}
	}
}

func TestJudge(t *testing.T) {
	c := Curve{Sizes: []int{1, 2, 3, 4}, Error: []float64{1, 1, 1, 1}, StdErr: []float64{0.01, 0.08, 0.11, 0.01}}
	if rough := c.Judge([]float64{1.14, 1.29, 1.29, math.NaN(), 7}); len(rough) != 1 || !slices.Equal(rough[0].Sizes, []int{2}) {
		t.Errorf("got %v", rough)
	}
}
