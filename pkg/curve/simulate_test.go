package curve

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

var (
	conv2  = kernel.Conv{Filter: 2}
	local2 = kernel.Local{Filter: 2}
	local3 = kernel.Local{Filter: 3}
	cube4  = dataset.Cube{Dim: 4}
)

func readFixture(t *testing.T, name string, into any) {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func parseSpec(t *testing.T, spec string) kernel.Kernel {
	t.Helper()
	k, err := kernel.Parse(spec, kernel.Shape{})
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func simulated(t *testing.T, teacher, student kernel.Kernel, domain dataset.Sampler, o Options) *Curve {
	t.Helper()
	c, err := Simulate(t.Context(), teacher, student, domain, o)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func sameCurve(t *testing.T, what string, got, want *Curve) {
	t.Helper()
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(b) }
	if !floats.EqualFunc(got.Error, want.Error, near) || !floats.EqualFunc(got.StdErr, want.StdErr, near) {
		t.Errorf("%s: got %v ± %v, want %v ± %v", what, got.Error, got.StdErr, want.Error, want.StdErr)
	}
}

// script is a sampler that deals out given points.
type script struct{ points [][]float64 }

func (s *script) Dims() int { return 6 }

func (s *script) Draw(_ *rand.Rand, x []float64) {
	copy(x, s.points[0])
	s.points = s.points[1:]
}

func TestAveragedErrorMatchesReference(t *testing.T) {
	var ref struct {
		Teacher string
		X, Test [][]float64
		Cases   []struct {
			Kernel   string
			Ridge    float64
			Averaged []float64
		}
	}
	readFixture(t, "averaged.json", &ref)
	for _, c := range ref.Cases {
		o := Options{Sizes: []int{3, len(ref.X)}, Trials: 1, TestPoints: len(ref.Test), Ridge: Ridge{Lambda: c.Ridge}}
		got := simulated(t, parseSpec(t, ref.Teacher), parseSpec(t, c.Kernel), &script{append(ref.X, ref.Test...)}, o)
		if want := stat.Mean(c.Averaged, nil); !(math.Abs(got.Error[1]-want) <= 1e-12) || got.StdErr != nil {
			t.Errorf("%s, ridge %g: %v ± %v, want %v and no standard error", c.Kernel, c.Ridge, got.Error[1], got.StdErr, want)
		}
	}
}

func TestCurvesMatchReference(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	var ref struct {
		Sizes []int
		Cases []struct {
			Domain, Teacher, Student string
			Dim                      int
			Error, Stderr            []float64
		}
	}
	readFixture(t, "curves.json", &ref)
	for _, c := range ref.Cases {
		domain := map[string]dataset.Sampler{
			"cube": dataset.Cube{Dim: c.Dim}, "sphere": dataset.Sphere{Dim: c.Dim}, "torus": dataset.Torus{Dim: c.Dim},
		}[c.Domain]
		got := simulated(t, parseSpec(t, c.Teacher), parseSpec(t, c.Student), domain, Options{Sizes: ref.Sizes, Trials: 6, TestPoints: 64})
		for i, want := range c.Error {
			if z := (got.Error[i] - want) / math.Hypot(got.StdErr[i], c.Stderr[i]); !(math.Abs(z) <= 5) {
				t.Errorf("%s on %v by %s, P = %d: %v is %.1f standard errors from %v", c.Teacher, domain, c.Student, ref.Sizes[i], got.Error[i], z, want)
			}
		}
	}
}

// A change here changes the meaning of stored trials: raise storeVersion.
func TestSeededOutputIsFrozen(t *testing.T) {
	for _, c := range []struct {
		domain    dataset.Sampler
		estimator Estimator
		want      Curve
	}{
		{cube4, Averaged, Curve{
			Error:  []float64{0.07968026590002301, 0.042209743031389815},
			StdErr: []float64{0.009405267999892707, 0.003562738670241515},
		}},
		{dataset.Sphere{Dim: 4}, Sampled, Curve{
			Error:  []float64{0.10425707962368752, 0.07387810309523604},
			StdErr: []float64{0.01913725124512962, 0.0130100831582032},
		}},
	} {
		o := Options{Sizes: []int{8, 32}, Trials: 3, TestPoints: 16, Seed: 1, Estimator: c.estimator}
		sameCurve(t, c.estimator.String(), simulated(t, conv2, local2, c.domain, o), &c.want)
	}
}

func TestSampledAgreesWithAveraged(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	for _, ridge := range []Ridge{{}, {Lambda: 0.1, Decay: 0.5}} {
		o := Options{Sizes: []int{4, 16}, Trials: 600, TestPoints: 8, Ridge: ridge}
		averaged := simulated(t, conv2, local3, cube4, o)
		o.Estimator, o.Seed = Sampled, 1
		sampled := simulated(t, conv2, local3, cube4, o)
		for i := range o.Sizes {
			if noise := math.Hypot(averaged.StdErr[i], sampled.StdErr[i]); !(math.Abs(averaged.Error[i]-sampled.Error[i]) <= 5*noise) {
				t.Errorf("ridge %v: averaged %v, sampled %v, noise %v", ridge, averaged.Error[i], sampled.Error[i], noise)
			}
		}
	}
}

// Wrapped in a function, a teacher is not recognised as its student.
func TestMatchedShortcutEqualsGeneralFormula(t *testing.T) {
	for _, ridge := range []Ridge{{}, {Lambda: 0.01, Decay: 0.3}} {
		o := Options{Sizes: []int{1, 7, 20}, Trials: 2, TestPoints: 5, Ridge: ridge}
		sameCurve(t, "matched", simulated(t, conv2, conv2, cube4, o), simulated(t, kernel.Func(conv2.Eval), conv2, cube4, o))
	}
}

func TestNestedSizesEqualSeparateRuns(t *testing.T) {
	o := Options{Sizes: []int{5, 11, 40}, Trials: 2, TestPoints: 9}
	whole := simulated(t, conv2, local3, cube4, o)
	for i, p := range whole.Sizes {
		o.Sizes = []int{p}
		sameCurve(t, "one size", simulated(t, conv2, local3, cube4, o), &Curve{Error: whole.Error[i : i+1], StdErr: whole.StdErr[i : i+1]})
	}
}

func TestDecayingRidgeEqualsItsConstantAtEachSize(t *testing.T) {
	o := Options{Sizes: []int{4, 16}, Trials: 2, TestPoints: 9, Ridge: Ridge{Lambda: 0.2, Decay: 0.5}}
	decaying := simulated(t, conv2, local3, cube4, o)
	for i, lambda := range []float64{0.1, 0.05} {
		o.Ridge = Ridge{Lambda: lambda}
		if got := simulated(t, conv2, local3, cube4, o).Error[i]; !(math.Abs(got-decaying.Error[i]) <= 1e-14) {
			t.Errorf("constant ridge %v gives %v, the decaying one %v", lambda, got, decaying.Error[i])
		}
	}
}

// counted is a kernel that forms whole matrices, and counts its Gram matrices.
type counted struct {
	kernel.Kernel
	grams *atomic.Int64
}

func (c counted) Cross(ctx context.Context, x, y *mat.Dense) (*mat.Dense, error) {
	if rows, _ := x.Dims(); x == y && rows == 24 {
		c.grams.Add(1)
	}
	return kernel.Cross(ctx, c.Kernel, x, y)
}

func TestPairsShareWorkAndKeepTheirCurves(t *testing.T) {
	var grams atomic.Int64
	a, b, c := counted{conv2, &grams}, counted{local2, &grams}, counted{local3, &grams}
	pairs := []Pair{{a, a}, {a, b}, {b, c}, {b, b}, {a, c}, {a, a}, {c, a}}
	for _, o := range []Options{{}, {Ridge: Ridge{Lambda: 0.01}}, {Estimator: Sampled}} {
		o.Sizes, o.Trials, o.TestPoints = []int{6, 24}, 2, 7
		curves, err := SimulateAll(t.Context(), pairs, cube4, o)
		if err != nil {
			t.Fatal(err)
		}
		if n := grams.Swap(0); n != 3*2 {
			t.Errorf("%+v: three kernels in two trials took %d Gram matrices", o, n)
		}
		for i, pair := range pairs {
			sameCurve(t, "in company", curves[i], simulated(t, pair.Teacher.(counted).Kernel, pair.Student.(counted).Kernel, cube4, o))
		}
	}
}

func TestMatricesThatDoNotFitAreFormedAgain(t *testing.T) {
	var grams atomic.Int64
	a, b, c := counted{conv2, &grams}, counted{local2, &grams}, counted{local3, &grams}
	pairs := []Pair{{b, a}, {c, a}, {a, b}, {c, b}, {b, c}, {c, c}}
	o := Options{Sizes: []int{6, 24}, Trials: 2, TestPoints: 7}
	want, err := SimulateAll(t.Context(), pairs, cube4, o)
	if err != nil {
		t.Fatal(err)
	}
	roomy := grams.Swap(0)
	e, err := newExperiment(pairs, cube4, []float64{o.endTime()}, o)
	if err != nil {
		t.Fatal(err)
	}
	e.cacheBytes = 1
	got, err := run(t.Context(), o, measurement{count: len(pairs), bytes: e.averagedBytes, measure: e.averaged})
	if err != nil || grams.Load() <= roomy {
		t.Fatalf("%d Gram matrices without room and %d with; error %v", grams.Load(), roomy, err)
	}
	for i := range pairs {
		sameCurve(t, "without room", got[i], want[i])
	}
}

// A linear student has rank 4. Below that it misses the share (4−P)/4 of a
// linear teacher, whose variance on the sphere is 1, and from there on nothing.
func TestSingularStudent(t *testing.T) {
	linear := kernel.Func(floats.Dot)
	batch := counted{linear, new(atomic.Int64)}
	for _, pair := range []Pair{{linear, linear}, {&batch, &batch}} {
		for _, estimator := range []Estimator{Averaged, Sampled} {
			o := Options{Sizes: []int{2, 5, 30}, Trials: 200, TestPoints: 8, Estimator: estimator}
			c := simulated(t, pair.Teacher, pair.Student, dataset.Sphere{Dim: 4}, o)
			if !c.Singular || !(math.Abs(c.Error[0]-0.5) <= 6*c.StdErr[0]) || !(c.Error[1]+c.Error[2] <= 1e-9) {
				t.Errorf("%v: %+v", estimator, c)
			}
		}
	}
	if simulated(t, conv2, conv2, cube4, Options{Sizes: []int{30}}).Singular {
		t.Error("a Laplacian student was called singular")
	}
}

func TestBadExperimentsAreRefused(t *testing.T) {
	negative := kernel.Func(func(x, y []float64) float64 { return -conv2.Eval(x, y) })
	notANumber := kernel.Func(func(_, _ []float64) float64 { return math.NaN() })
	sizes := []int{4, 8}
	for _, c := range []struct {
		pair   Pair
		domain dataset.Sampler
		o      Options
		want   string
	}{
		{Pair{conv2, conv2}, cube4, Options{}, "no sizes"},
		{Pair{conv2, conv2}, cube4, Options{Sizes: []int{0}}, "at least 1"},
		{Pair{conv2, conv2}, cube4, Options{Sizes: []int{8, 8}}, "must increase"},
		{Pair{conv2, conv2}, cube4, Options{Sizes: sizes, Trials: -1}, "trials"},
		{Pair{conv2, conv2}, cube4, Options{Sizes: sizes, TestPoints: -1}, "cannot test"},
		{Pair{conv2, conv2}, cube4, Options{Sizes: sizes, Trials: 1, Stages: []Stage{{Trials: 1}}}, "not both"},
		{Pair{conv2, conv2}, cube4, Options{Sizes: sizes, Stages: []Stage{{Trials: 1, MaxSize: 4}}}, "no stage reaches"},
		{Pair{conv2, conv2}, cube4, Options{Sizes: sizes, Ridge: Ridge{Lambda: math.NaN()}}, "ridge"},
		{Pair{conv2, conv2}, cube4, Options{Sizes: sizes, Ridge: Ridge{Decay: 0.3}}, "needs a ridge"},
		{Pair{conv2, conv2}, cube4, Options{Sizes: sizes, Shard: kernel.Shard(0, 2)}, "needs a store"},
		{Pair{conv2, conv2}, cube4, Options{Sizes: sizes, Estimator: 7}, "estimator"},
		{Pair{conv2, conv2}, cube4, Options{Sizes: []int{10_000_000}}, "TB of memory"},
		{Pair{conv2, conv2}, cube4, Options{Sizes: []int{math.MaxInt}, Estimator: Sampled}, "of memory"},
		{Pair{conv2, conv2}, nil, Options{Sizes: sizes}, "no domain"},
		{Pair{conv2, conv2}, dataset.Cube{}, Options{Sizes: sizes}, "dimension"},
		{Pair{nil, conv2}, cube4, Options{Sizes: sizes}, "the teacher"},
		{Pair{conv2, kernel.Conv{Filter: 5}}, cube4, Options{Sizes: sizes}, "the student"},
		{Pair{conv2, notANumber}, cube4, Options{Sizes: sizes}, "NaN"},
		{Pair{conv2, negative}, cube4, Options{Sizes: sizes}, "not positive semi-definite"},
		{Pair{negative, conv2}, cube4, Options{Sizes: sizes}, "not positive semi-definite"},
		{Pair{negative, conv2}, cube4, Options{Sizes: sizes, Estimator: Sampled}, "not positive semi-definite"},
	} {
		if _, err := Simulate(t.Context(), c.pair.Teacher, c.pair.Student, c.domain, c.o); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: the error %v does not say %q", c.o, err, c.want)
		}
	}
}

func TestProgressIsWeightedByWork(t *testing.T) {
	var steps []int
	last, end := 0, 0
	o := Options{Sizes: []int{16, 256}, Stages: []Stage{{Trials: 3, MaxSize: 16}, {Trials: 1}}, TestPoints: 16}
	o.Progress = func(done, total int) { steps, last, end = append(steps, done-last), done, total }
	c := simulated(t, local2, local2, cube4, o)
	if len(steps) != 5 || last != end || steps[4] < 10*steps[1] || c.Trials[0] != 4 || c.Trials[1] != 1 {
		t.Errorf("steps %v of %d, trials %v", steps, end, c.Trials)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	o := Options{Sizes: []int{16}, Trials: 100, Progress: func(done, _ int) {
		if done > 0 {
			cancel()
		}
	}}
	if c, err := Simulate(ctx, conv2, conv2, cube4, o); c != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", c, err)
	}
}

func BenchmarkConvTrial8192(b *testing.B) {
	k := kernel.Conv{Constituent: kernel.Laplace{Sigma: 3}, Filter: 3}
	o := Options{Sizes: []int{128, 256, 512, 1024, 2048, 4096, 8192}, Trials: 1}
	for b.Loop() {
		if _, err := Simulate(b.Context(), k, k, dataset.Cube{Dim: 9}, o); err != nil {
			b.Fatal(err)
		}
	}
}
