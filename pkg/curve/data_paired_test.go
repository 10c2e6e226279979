package curve_test

import (
	"math"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// The standard error of one run must be the spread of the difference over many seeds.
func TestCompareKnowsItsNoise(t *testing.T) {
	s := firstDigits(40)
	x := mat.DenseCopyOf(s.X.Slice(0, 40, 18, 22)) // four pixels, for speed
	measure := func(sigma float64, seed uint64) *curve.Curve {
		o := curve.Options{Sizes: []int{8, 20}, Stages: []curve.Stage{{Trials: 1}, {Trials: 7, MaxSize: 8, TestPoints: 20}}, Seed: seed, Workers: 1}
		return sure(curve.Measure(t.Context(), kernel.Laplace{Sigma: sigma}, curve.Data{X: x, Y: s.Y}, o))
	}
	var means, variances, alone []float64
	for seed := range uint64(100) {
		a, b := measure(50, seed), measure(100, seed)
		d := sure(curve.Compare(a, b))
		if !floats.EqualApprox(d.Mean, floats.SubTo(make([]float64, 2), a.Error, b.Error), 1e-12) || !math.IsNaN(d.StdErr[1]) {
			t.Fatalf("%v less %v is %v", a.Error, b.Error, d)
		}
		means, variances, alone = append(means, d.Mean[0]), append(variances, d.StdErr[0]*d.StdErr[0]), append(alone, a.StdErr[0])
	}
	// 100 seeds tell the spread to 7%.
	claimed, spread := math.Sqrt(stat.Mean(variances, nil)), stat.StdDev(means, nil)
	if math.Abs(claimed/spread-1) > 0.3 || claimed > stat.Mean(alone, nil)/2 {
		t.Errorf("the standard error is %v, the spread %v, and one curve's standard error %v", claimed, spread, stat.Mean(alone, nil))
	}
	if _, err := curve.Compare(measure(50, 1), measure(50, 2)); err == nil {
		t.Error("curves of different seeds were paired")
	}
}

func TestTrialsShareTheTestMatrix(t *testing.T) {
	all := firstDigits(70)
	train, test := all.Slice(0, 20), all.Slice(20, 70)
	var calls atomic.Int64
	k := kernel.Func(func(x, y []float64) float64 { calls.Add(1); return kernel.Laplace{Sigma: 100}.Eval(x, y) })
	d := curve.Data{X: train.X, Y: train.Y, TestX: test.X, TestY: test.Y}
	// Every trial trains on all the examples, in its own order, so one in the file's order has their error.
	shared := sure(curve.Measure(t.Context(), k, d, curve.Options{Sizes: []int{20}, Trials: 16}))
	if n := calls.Load(); n >= 2*20*50 {
		t.Errorf("16 trials made %d calls, and the test matrix has %d entries", n, 20*50)
	}
	d.InOrder = true
	if single := sure(curve.Measure(t.Context(), k, d, curve.Options{Sizes: []int{20}})); !floats.EqualApprox(shared.Error, single.Error, 1e-10) {
		t.Errorf("the error is %v with a shared matrix, and %v without", shared.Error, single.Error)
	}
}
