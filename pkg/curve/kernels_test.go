package curve

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/network"
	"github.com/convspectra/convspectra/pkg/regress"
	"github.com/convspectra/convspectra/pkg/series"
)

func predicted(t *testing.T, teacher, student kernel.Kernel, domain dataset.Sampler, o Options) []float64 {
	t.Helper()
	errs, err := Predict(t.Context(), teacher, student, domain, o)
	if err != nil {
		t.Fatal(err)
	}
	return errs
}

func TestPredictTakesPointers(t *testing.T) {
	k, o := kernel.Conv{Constituent: kernel.Chordal{}, Filter: 2}, Options{Sizes: []int{64}}
	if got, want := predicted(t, &k, &k, dataset.Torus{Dim: 5}, o), predicted(t, k, k, dataset.Torus{Dim: 5}, o); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Each teacher has fewer pixels than the domain, and must read the domain's.
func TestTheMultisphereFixesThePixels(t *testing.T) {
	domain, pixels := dataset.Multisphere{Pixels: 4, Zeta: 3}, kernel.Shape{Channels: 3}
	student := kernel.CNTK{Depth: 2, Filter: 2, Head: kernel.Trace, Shape: pixels}
	one := kernel.Factorizable{kernel.GPK{Depth: 1}}
	o := Options{Sizes: []int{256}, Trials: 4, Seed: 1}
	for _, teacher := range []kernel.Kernel{
		one,
		kernel.Hierarchical{Depth: 2, Leaf: kernel.GPK{Depth: 1}, Node: kernel.Factorizable{kernel.GPK{Depth: 1}, kernel.GPK{Depth: 1}}},
		kernel.MultiDotFunc(1, func(t []float64) float64 { return kernel.Kappa1(t[0]) }),
		kernel.Local{Constituent: one, Filter: 2, Shape: pixels},
	} {
		want, got := predicted(t, teacher, student, domain, o)[0], simulated(t, teacher, student, domain, o)
		if math.Abs(got.Error[0]-want) > 0.1*want {
			t.Errorf("%T: measured %v ± %v, predicted %v", teacher, got.Error, got.StdErr, want)
		}
	}
	if _, err := Simulate(t.Context(), make(kernel.Factorizable, 6), student, domain, o); err == nil || !strings.Contains(err.Error(), "4 pixels given to a kernel of 6") {
		t.Errorf("a teacher of six pixels gave the error %v", err)
	}
}

// Some of these Gram matrices have a Cholesky factor, and are singular all the same.
func TestSingularAsInRegress(t *testing.T) {
	student, domain := kernel.Laplace{Sigma: 3, Alpha: 2}, dataset.Cube{Dim: 2}
	verdicts := map[bool]int{}
	for size := 12; size <= 28; size += 2 {
		for seed := range uint64(6) {
			x, err := dataset.Sample(trial{seed: seed}.rand("train"), domain, size)
			if err != nil {
				t.Fatal(err)
			}
			model, err := regress.Fit(t.Context(), student, x, mat.NewVecDense(size, nil), 0)
			if err != nil {
				t.Fatal(err)
			}
			c := simulated(t, kernel.Laplace{}, student, domain, Options{Sizes: []int{size}, Trials: 1, Seed: seed})
			if verdicts[c.Singular]++; c.Singular != model.Singular() {
				t.Errorf("P = %d, seed %d: curve says singular = %t, and regress does not", size, seed, c.Singular)
			}
		}
	}
	if len(verdicts) != 2 {
		t.Errorf("the sizes do not span the threshold: %v", verdicts)
	}
}

func TestKernelsWithoutSpecsAreStored(t *testing.T) {
	o, pair := smallRun(kernel.Store(t.TempDir(), nil)), kernel.Factorizable{kernel.Step{}, kernel.GPK{Depth: 1}}
	for _, k := range []kernel.Kernel{kernel.Step{}, pair, kernel.Hierarchical{Depth: 2, Node: pair}, kernel.Polynomial(series.New(1, 1, 1))} {
		_, first := resumed(t, k, conv2, cube4, o)
		if _, second := resumed(t, k, conv2, cube4, o); first != o.Trials || second != 0 {
			t.Errorf("%T: computed %d trials and then %d", k, first, second)
		}
	}
}

// countedNetwork counts the times that its weights are drawn.
type countedNetwork struct {
	network.FC
	draws *atomic.Int64
}

func (n countedNetwork) Eval(x, y []float64) float64 {
	n.draws.Add(1)
	return n.FC.Eval(x, y)
}

func (n countedNetwork) Cross(ctx context.Context, x, y *mat.Dense) (*mat.Dense, error) {
	n.draws.Add(1)
	return n.FC.Cross(ctx, x, y)
}

func TestAStudentsDiagonalIsNotComputed(t *testing.T) {
	student := countedNetwork{network.FC{Width: 100}, new(atomic.Int64)}
	simulated(t, conv2, student, cube4, Options{Sizes: []int{8}, Trials: 1})
	if n := student.draws.Load(); n != 2 {
		t.Errorf("the weights were drawn %d times, for a Gram and a cross matrix", n)
	}
}

type brokenSampler struct{ dataset.Cube }

func (brokenSampler) Draw(*rand.Rand, []float64) { panic("my mistake") }

func TestAPanicInATrialIsAnError(t *testing.T) {
	if _, err := Simulate(t.Context(), conv2, conv2, brokenSampler{cube4}, smallRun(nil)); err == nil || !strings.Contains(err.Error(), "my mistake") {
		t.Errorf("got the error %v", err)
	}
}

func TestErrorsLostInRounding(t *testing.T) {
	smooth := kernel.Laplace{Alpha: 2}
	for _, estimator := range []Estimator{Averaged, Sampled} {
		c := simulated(t, smooth, smooth, dataset.Cube{Dim: 1}, Options{Sizes: []int{2, 3, 64}, Estimator: estimator, Seed: 1})
		if _, err := c.Fit(0, 0); !slices.Equal(c.Unresolved, []int{64}) || !strings.Contains(fmt.Sprint(err), "lost in rounding") {
			t.Errorf("%v: the errors %v are unresolved at %v, and the fit says %v", estimator, c.Error, c.Unresolved, err)
		}
		if _, err := c.Fit(0, 3); err != nil {
			t.Error(err)
		}
	}
	// A linear kernel learns a linear target from two points.
	x, err := dataset.Sample(rand.New(rand.NewPCG(1, 1)), dataset.Cube{Dim: 2}, 40)
	if err != nil {
		t.Fatal(err)
	}
	linear := kernel.Func(floats.Dot)
	c, err := Measure(t.Context(), linear, Data{X: x, Y: mat.DenseCopyOf(x.ColView(0))}, Options{Sizes: []int{1, 8}})
	if err != nil || !slices.Equal(c.Unresolved, []int{8}) {
		t.Errorf("on data: %+v, %v", c, err)
	}
}
