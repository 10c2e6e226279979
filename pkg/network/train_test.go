package network

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// must stops a test that cannot go on.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func advance(t *testing.T, training *Training, time float64, x *mat.Dense) []float64 {
	t.Helper()
	if err := training.Advance(t.Context(), time); err != nil {
		t.Fatal(err)
	}
	return must(training.Predict(t.Context(), x))
}

// examples returns points of three values, with a smooth function of them.
func examples(seed uint64, points int) (x *mat.Dense, y []float64) {
	x = normal(seed, points, 3)
	for v := range slices.Chunk(x.RawMatrix().Data, 3) {
		y = append(y, math.Sin(v[0])+v[1]*v[2]/2)
	}
	return x, y
}

// flowMean returns the prediction of gradient flow with the kernel k.
func flowMean(t *testing.T, k kernel.Kernel, x *mat.Dense, y []float64, ridge, time float64, z *mat.Dense) []float64 {
	t.Helper()
	flow := must(regress.FitFlow(t.Context(), k, x, mat.NewVecDense(len(y), y), ridge))
	return mat.Col(nil, 0, must(must(flow.At(time)).Predict(t.Context(), z)))
}

// A network that is linear in its parameters follows its kernel at any width, but for the
// error of its steps, which is in proportion to them.
func TestLinearTrainingFollowsTheFlow(t *testing.T) {
	net := Finite{Width: 1, Seed: 3, Layers: parse(t, "dense(w=2,b=0.5)"), Tangent: true}
	x, y := examples(1, 7)
	z, _ := examples(2, 5)
	for _, ridge := range []float64{0, 0.4} {
		want := flowMean(t, net.Limit(), x, y, ridge, 1.5, z)
		var errs []float64
		for _, step := range []float64{1e-2, 1e-3} {
			training := must(net.Train(t.Context(), x, y, Descent{Step: step, Ridge: ridge, FromZero: true}))
			advance(t, training, 0.4321, z)
			errs = append(errs, floats.Distance(advance(t, training, 1.5, z), want, 2)/floats.Norm(want, 2))
		}
		if errs[1] > 1e-3 || math.Abs(errs[0]/errs[1]-10) > 1 {
			t.Errorf("with the ridge %v, the two steps err by %v", ridge, errs)
		}
	}
}

func TestOneStepByHand(t *testing.T) {
	x, y := mat.NewDense(2, 1, []float64{1, 3}), []float64{2, 4}
	calls := 0
	d := Descent{Step: 0.1, Ridge: 2, FromZero: true, Progress: func(_, _ int) { calls++ }}
	training := must(Finite{Width: 1, Layers: parse(t, "dense")}.Train(t.Context(), x, y, d))
	// The gradient is −(2·1 + 4·3)/2, and the loss then (1.3² + 1.9²)/4 + 0.7².
	got := append(advance(t, training, 0.1, x), training.Loss(), training.Time())
	if want := []float64{0.7, 2.1, 1.815, 0.1}; !floats.EqualApprox(got, want, 1e-14) {
		t.Errorf("got %v, want %v", got, want)
	}
	if advance(t, training, 0.4, x); calls != 4 {
		t.Errorf("time 0.4 took %d steps of 0.1", calls)
	}
}

// The kernel of width H errs by about 1/√H, so 64 times the width should leave an eighth of
// the distance. The bound is a third.
func TestTestErrorApproachesTheKernels(t *testing.T) {
	x, y := examples(1, 12)
	z, truth := examples(2, 32)
	times := []float64{1, 4, 16}
	testError := func(f []float64) float64 { return math.Pow(floats.Distance(f, truth, 2), 2) / float64(len(f)) }
	for _, c := range []struct {
		spec          string
		narrow, seeds int
	}{
		{"dense(w=1.4,b=0.3) relu dense", 16, 8},
		{"conv(2,b=0.3) erf flatten dense", 4, 8},
	} {
		net := Finite{Layers: parse(t, c.spec), Tangent: true}
		var limit, distances []float64
		for _, time := range times {
			limit = append(limit, testError(flowMean(t, net.Limit(), x, y, 0, time, z)))
		}
		for _, net.Width = range []int{c.narrow, 64 * c.narrow} {
			var squares float64
			for net.Seed = range uint64(c.seeds) {
				training := must(net.Train(t.Context(), x, y, Descent{Step: 0.25, FromZero: true}))
				for i, time := range times {
					squares += math.Pow(testError(advance(t, training, time, z))/limit[i]-1, 2)
				}
			}
			distances = append(distances, math.Sqrt(squares/float64(c.seeds*len(times))))
		}
		t.Logf("%s: the kernel's errors are %.3f, and the networks' differ by %.3f", c.spec, limit, distances)
		if distances[1] > distances[0]/3 || distances[1] > 0.05 {
			t.Errorf("%s: the test errors differ from the kernel's by %.3f", c.spec, distances)
		}
	}
}

// Networks that keep their initial function scatter as regress says, to five standard errors.
func TestEnsembleHasTheFlowsMeanAndVariance(t *testing.T) {
	const seeds, time = 400, 3.0
	x, y := examples(1, 4)
	z, _ := examples(2, 3)
	net := Finite{Width: 128, Layers: parse(t, "dense(w=1.5,b=0.3) erf dense"), Tangent: true}
	outputs := mat.NewDense(seeds, 3, nil)
	for net.Seed = range uint64(seeds) {
		outputs.SetRow(int(net.Seed), advance(t, must(net.Train(t.Context(), x, y, Descent{Step: 0.1})), time, z))
	}
	flow := must(regress.FitFlow(t.Context(), net.Limit(), x, mat.NewVecDense(len(y), y), 0))
	variances := must(flow.Variance(t.Context(), kernel.Network{Layers: net.Layers}, z, []float64{time}))
	for i, want := range flowMean(t, net.Limit(), x, y, 0, time, z) {
		mean, variance := stat.MeanVariance(mat.Col(nil, i, outputs), nil)
		if v := variances.At(i, 0); math.Abs(mean-want) > 5*math.Sqrt(v/seeds) || math.Abs(variance/v-1) > 5*math.Sqrt(2.0/seeds) {
			t.Errorf("point %d has the mean %.3f and the variance %.3f, want %.3f and %.3f", i, mean, variance, want, v)
		}
	}
}

func TestStepIsChosenFromTheKernel(t *testing.T) {
	x, y := examples(1, 20)
	x.Set(7, 0, 30) // One point can decide what is stable.
	for _, spec := range []string{"dense relu dense", "dense(w=30) erf dense(w=0.01)", "conv(2) norm gelu gap"} {
		net := Finite{Width: 32, Seed: 1, Layers: parse(t, spec), Tangent: true}
		var eigen mat.EigenSym
		eigen.Factorize(gram(t, net, x), false)
		training := must(net.Train(t.Context(), x, y, Descent{Ridge: 1e-4}))
		if ratio := training.Step() * (slices.Max(eigen.Values(nil))/20 + 1e-4); ratio < 1-1e-9 || ratio > 1.2 {
			t.Errorf("%s: the step is %v times 1/(Λ + λ)", spec, ratio)
		}
		if !slices.Equal(training.model.theta, build(t, net, 3).theta) {
			t.Errorf("%s: choosing the step moved the parameters", spec)
		}
	}
	// No parameter moves the output at the origin.
	origin := mat.NewDense(1, 3, nil)
	training := must(Finite{Width: 4, Layers: parse(t, "dense relu dense")}.Train(t.Context(), origin, []float64{1}, Descent{}))
	if f := advance(t, training, 5, origin); f[0] != 0 || training.Time() != 5 {
		t.Errorf("the output is %v at time %v", f, training.Time())
	}
}

func TestDivergenceIsReported(t *testing.T) {
	x, y := examples(1, 10)
	for _, c := range []struct {
		spec   string
		factor float64 // of the chosen step
		want   string
	}{
		{"dense", 1.9, ""},
		{"dense", 2.2, "the loss rose"},
		{"dense relu dense", 100, "the loss rose"},
		{"dense relu dense", 1e200, "overflowed"},
	} {
		net := Finite{Width: 16, Seed: 1, Layers: parse(t, c.spec)}
		step := c.factor * must(net.Train(t.Context(), x, y, Descent{})).Step()
		training := must(net.Train(t.Context(), x, y, Descent{Step: step}))
		err := training.Advance(t.Context(), 300*step)
		if errors.Is(err, ErrDiverged) != (c.want != "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got the error %v", c, err)
		}
		f := must(training.Predict(t.Context(), x))
		if loss := math.Pow(floats.Distance(f, y, 2), 2) / 20; math.Abs(loss/training.Loss()-1) > 1e-12 {
			t.Errorf("%+v: the network is left with the loss %v, and reports %v", c, loss, training.Loss())
		}
	}
}

func TestTrainingResumesAfterCancellation(t *testing.T) {
	x, y := examples(1, 10)
	net := Finite{Width: 16, Seed: 1, Layers: parse(t, "dense tanh dense")}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	training := must(net.Train(ctx, x, y, Descent{Step: 0.25, Progress: func(_, _ int) { cancel() }}))
	if err := training.Advance(ctx, 2); !errors.Is(err, context.Canceled) || training.Time() != 0.25 {
		t.Fatalf("got %v at time %v", err, training.Time())
	}
	want := advance(t, must(net.Train(t.Context(), x, y, Descent{Step: 0.25})), 2, x)
	if got := advance(t, training, 2, x); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTrainingRefusals(t *testing.T) {
	x, y := examples(1, 2)
	net := Finite{Width: 4, Layers: parse(t, "dense relu dense")}
	start := func(net Finite, x *mat.Dense, y []float64, d Descent) error {
		_, err := net.Train(t.Context(), x, y, d)
		return err
	}
	training := must(net.Train(t.Context(), x, y, Descent{Step: 0.1}))
	advance(t, training, 1, x)
	for _, c := range []struct {
		err  error
		want string
	}{
		{start(net, nil, y, Descent{}), "no points"},
		{start(net, x, y[:1], Descent{}), "2 points but 1 targets"},
		{start(net, x, []float64{1, math.NaN()}, Descent{}), "target 2 is NaN"},
		{start(net, x, []float64{1, 1e200}, Descent{}), "too large"},
		{start(net, x, y, Descent{Step: -1}), "step"},
		{start(net, x, y, Descent{Step: math.Inf(1)}), "step"},
		{start(net, x, y, Descent{Ridge: math.NaN()}), "ridge"},
		{start(Finite{Layers: net.Layers}, x, y, Descent{}), "width"},
		{start(Finite{Width: 4}, x, y, Descent{}), "no weights"},
		{start(Finite{Width: 1 << 24, Layers: parse(t, "3*[dense relu] dense")}, x, y, Descent{}), "of memory"},
		{training.Advance(t.Context(), 0.5), "cannot advance to 0.5"},
		{training.Advance(t.Context(), math.NaN()), "cannot advance"},
		{training.Advance(t.Context(), math.Inf(1)), "cannot advance"},
		{training.Advance(t.Context(), 1e12), "the limit is"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("got the error %v, want one with %q", c.err, c.want)
		}
	}
}

func BenchmarkStep(b *testing.B) {
	x, y := examples(1, 128)
	training := must(Finite{Width: 512, Layers: parse(b, "dense(b=1) relu dense")}.Train(b.Context(), x, y, Descent{}))
	for b.Loop() {
		if err := training.Advance(b.Context(), training.Time()+training.Step()); err != nil {
			b.Fatal(err)
		}
	}
}
