package curve

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// must is for calls whose failure would leave nothing to test.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// On a flat spectrum the sample covariance follows the law of Marchenko and Pastur, so
// the error at any time is one real integral, with no contour and no threshold.
func TestFlowOnAFlatSpectrum(t *testing.T) {
	const n, noise = 1000, 0.3
	m := spectrum.Modes{List: []spectrum.Mode{{Eigenvalue: 1, Multiplicity: n, Power: 1.0 / n}}}
	for _, ratio := range []float64{0.1, 0.9, 1, 3} { // modes to a sample
		mean := func(f func(x float64) float64) float64 {
			return max(0, 1-1/ratio)*f(0) + quad.Fixed(func(u float64) float64 {
				x := 1 + ratio + 2*math.Sqrt(ratio)*math.Cos(u)
				return f(x) * 2 * math.Pow(math.Sin(u), 2) / (math.Pi * x)
			}, 0, math.Pi, 400, nil, 0)
		}
		for _, c := range []Conditions{{0, noise, 1e-6}, {0, noise, 1}, {0.2, noise, 3}, {0, noise, 300}} {
			weight := func(x float64) float64 {
				if x == 0 {
					return 0
				}
				return -math.Expm1(-c.Time*(x+c.Ridge)) / (x + c.Ridge)
			}
			want := mean(func(x float64) float64 { return math.Pow(1-x*weight(x), 2) + noise*ratio*x*weight(x)*weight(x) })
			if got := must(ReplicaUnder(m, n/ratio, c)).Error; !scalar.EqualWithinRel(got, want, 1e-8) {
				t.Errorf("N/P = %v, %+v: the error is %v, want %v", ratio, c, got, want)
			}
			want = mean(func(x float64) float64 { return x * weight(x) })
			if got := must(Learnt(m, n/ratio, c))[0]; !scalar.EqualWithinRel(got, want, 1e-8) {
				t.Errorf("N/P = %v, %+v: learnt %v, want %v", ratio, c, got, want)
			}
		}
	}
}

func randomModes(rng *rand.Rand) (m spectrum.Modes) {
	decades := func(lo, hi float64) float64 { return math.Pow(10, lo+(hi-lo)*rng.Float64()) }
	for range 1 + rng.IntN(8) {
		m.List = append(m.List, spectrum.Mode{Eigenvalue: decades(-10, 0), Multiplicity: math.Ceil(decades(0, 5)), Power: decades(-8, 0)})
	}
	if rng.IntN(2) == 0 {
		m.Tail, m.Unlearnable = decades(-10, 0), decades(-10, 0)
	}
	return m
}

// Spectra with wide gaps are the hardest for following the threshold round the contour.
func TestFlowConvergesBetweenItsLimits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		m := randomModes(rng)
		p, c := math.Ceil(math.Pow(10, 7*rng.Float64())), Conditions{Noise: float64(rng.IntN(2))}
		end := must(ReplicaUnder(m, p, c)).Error
		for _, c.Time = range []float64{minTime, 1e-3, 1, 1e3, 1e6, 1e9, 1e12, 1e15, 1e30, maxTime} {
			got, err := ReplicaUnder(m, p, c)
			switch {
			case err != nil:
				t.Errorf("%+v: %v", m, err)
			case c.Time == minTime && !scalar.EqualWithinRel(got.Error, m.Power(), 1e-8):
				t.Errorf("%+v, P = %v: the error starts at %v, want %v", m, p, got.Error, m.Power())
			case c.Time >= 1e30 && !math.IsInf(end, 1) && !scalar.EqualWithinAbsOrRel(got.Error, end, 1e-30, 1e-8):
				t.Errorf("%+v, P = %v: the error ends at %v, want %v", m, p, got.Error, end)
			}
		}
	}
}

func TestBestRidge(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 40 {
		m, p, noise := randomModes(rng), math.Ceil(math.Pow(10, 6*rng.Float64())), 0.1*float64(rng.IntN(2))
		errorAt := func(ridge float64) float64 {
			return must(ReplicaUnder(m, p, Conditions{Ridge: ridge, Noise: noise})).Error
		}
		best := must(BestRidge(m, p, noise))
		for ridge := 1e-20; ridge < 1e3*m.Trace(); ridge *= 1.3 {
			if errorAt(ridge) < errorAt(best)*(1-1e-9) {
				t.Fatalf("%+v, P = %v: the ridge %v beats the best, %v", m, p, ridge, best)
			}
		}
	}
	k, o := kernel.NTK{Depth: 2}, Options{Sizes: []int{100, 1000}}
	theory := must(NewTheory(t.Context(), k, k, dataset.Sphere{Dim: 5}, o))
	for _, o.Noise = range []float64{0, 0.3} {
		if got := must(theory.BestRidges(t.Context(), o)); !scalar.EqualWithinRel(got[0], o.Noise/100, 1e-12) || !scalar.EqualWithinRel(got[1], o.Noise/1000, 1e-12) {
			t.Errorf("with the noise %v, a matched student's best ridges are %v", o.Noise, got)
		}
	}
}

// The least-squares fit of N Gaussian features has the error σ²N/(P − N − 1).
func TestAStudentOfFiniteRankIsPredicted(t *testing.T) {
	linear := must(kernel.Parse("ntk[dense]", kernel.Shape{}))
	for n := 2; n < 12; n++ {
		o := Options{Sizes: []int{1e6, 1e9}, Noise: 0.5}
		got, err := Predict(t.Context(), linear, linear, dataset.Sphere{Dim: n}, o)
		if err != nil || !scalar.EqualWithinRel(got[1], 0.5*float64(n)/1e9, 1e-6) {
			t.Errorf("rank %d: predicted %v, %v", n, got, err)
		}
	}
}

func TestWarningsMarkThePoorPredictions(t *testing.T) {
	for _, c := range []struct {
		teacher, student string
		dim              int
		o                Options
		phrase           string
	}{
		{"fc", "fc", 2, Options{Sizes: []int{48}}, "dimension 1"},
		{"fc", "fc", 2, Options{Sizes: []int{48}, Noise: 0.3, Ridge: Ridge{0.3, 1}}, ""},
		{"fc", "fc:alpha=2", 4, Options{Sizes: []int{64}}, "dimension 3"},
		{"fc:alpha=2", "fc", 3, Options{Sizes: []int{64}}, "dimension 2"},
		{"fc", "fc", 6, Options{Sizes: []int{48}, Noise: 0.3}, ""},
		{"fc", "ntk[dense]", 24, Options{Sizes: []int{25}}, "interpolation peak at P = 24"},
		{"fc", "ntk[dense]", 24, Options{Sizes: []int{25}, Time: 30}, ""},
		{"fc:sigma=1e3", "fc:sigma=1e3", 6, Options{Sizes: []int{1}}, "a few modes"},
		{"fc", "fc:alpha=2", 2, Options{Sizes: []int{64}}, "lost in rounding"},
	} {
		teacher, student, domain := must(kernel.Parse(c.teacher, kernel.Shape{})), must(kernel.Parse(c.student, kernel.Shape{})), dataset.Sphere{Dim: c.dim}
		c.o.Trials, c.o.TestPoints, c.o.Seed = 24, 64, 1
		theory := must(NewTheory(t.Context(), teacher, student, domain, c.o))
		warnings, p := theory.Warnings(c.o), float64(c.o.Sizes[0])
		if c.phrase == "" && warnings != nil || c.phrase != "" && (len(warnings) != 1 || warnings[0].Cause != regress.Approximate || !strings.Contains(warnings[0].Text, c.phrase)) {
			t.Errorf("%+v: the warnings are %v", c, warnings)
		}
		ratio := must(ReplicaUnder(theory.Modes, p, c.o.Conditions(0))).Error / must(Simulate(t.Context(), teacher, student, domain, c.o)).Error[0]
		if poor := math.Abs(ratio-1) > 0.1; poor != (c.phrase != "") {
			t.Errorf("%+v: the prediction is %v times the measurement", c, ratio)
		}
	}
}
