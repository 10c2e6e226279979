package curve_test

import (
	"context"
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/network"
)

// doubled is a user's kernel that embeds a built-in one, and inherits its String.
type doubled struct{ kernel.Local }

func (k doubled) Eval(x, y []float64) float64 { return 2 * k.Local.Eval(x, y) }

type releasedRun func(context.Context, curve.Options) (*curve.Curve, error)

// releasedRuns are the runs whose trials release a472dc8 wrote to
// testdata/store-a472dc8: every kind of trial, and every way to name a kernel.
func releasedRuns(t *testing.T) map[string]releasedRun {
	t.Helper()
	fourier, err := kernel.NewFourier(2, 3, func(n []int) float64 { return 1 / float64(1+n[0]+n[1]) })
	if err != nil {
		t.Fatal(err)
	}
	x, y := mat.NewDense(30, 4, nil), mat.NewDense(30, 1, nil)
	x.Apply(func(i, j int, _ float64) float64 { return float64((7*i+3*j*j+i*i*j)%31) / 32 }, x)
	y.Apply(func(i, _ int, _ float64) float64 { return x.At(i, 0) - x.At(i, 2) + 1.0/64 }, y)

	cube, conv := dataset.Cube{Dim: 4}, kernel.Conv{Filter: 2}
	simulate := func(student kernel.Kernel, domain dataset.Sampler) releasedRun {
		return func(ctx context.Context, o curve.Options) (*curve.Curve, error) {
			return curve.Simulate(ctx, conv, student, domain, o)
		}
	}
	measure := func(d curve.Data) releasedRun {
		return func(ctx context.Context, o curve.Options) (*curve.Curve, error) {
			return curve.Measure(ctx, conv, d, o)
		}
	}
	with := func(change func(*curve.Options)) releasedRun {
		return func(ctx context.Context, o curve.Options) (*curve.Curve, error) {
			change(&o)
			return curve.Simulate(ctx, conv, kernel.Local{Filter: 2}, cube, o)
		}
	}
	return map[string]releasedRun{
		"matched": simulate(conv, cube),
		"staged": with(func(o *curve.Options) {
			o.Trials, o.Stages = 0, []curve.Stage{{Trials: 2, MaxSize: 4}, {Trials: 1, TestPoints: 9}}
		}),
		"sampled":             with(func(o *curve.Options) { o.Estimator = curve.Sampled }),
		"ridge":               with(func(o *curve.Options) { o.Ridge = curve.Ridge{Lambda: 0.1, Decay: 0.5} }),
		"data":                measure(curve.Data{X: x, Y: y}),
		"data with test set":  measure(curve.Data{X: x, Y: y, TestX: x, TestY: y, InOrder: true, ErrorRate: true}),
		"shallow network":     simulate(network.Conv{Width: 64, Seed: 2, Filter: 2}, cube),
		"deep network":        simulate(network.Deep{Width: 16, Depth: 2, Head: kernel.GAP}, cube),
		"torus":               simulate(kernel.Chordal{Sigma: 0.5}, dataset.Torus{Dim: 4}),
		"sphere":              simulate(kernel.NTK{Depth: 2}, dataset.Sphere{Dim: 4}),
		"multisphere":         simulate(kernel.CNTK{Depth: 2, Head: kernel.Trace, Shape: kernel.Shape{Channels: 2}}, dataset.Multisphere{Pixels: 3, Zeta: 2}),
		"image":               simulate(kernel.Local{Constituent: kernel.BiasNTK{}, Filter: 1, Shape: kernel.Shape{Height: 2}}, cube),
		"power law":           simulate(kernel.PowerLaw{Constant: 1, Nu: 2}, cube),
		"Fourier constituent": simulate(kernel.Local{Constituent: fourier, Filter: 2}, cube),
		"deep constituent":    simulate(kernel.Conv{Constituent: kernel.GPK{Depth: 1}, Filter: 3}, cube),
		"user's type":         simulate(doubled{kernel.Local{Filter: 2}}, cube),
		"pointer":             simulate(&kernel.Laplace{}, cube),
		"pointer with shape":  simulate(&kernel.CGPK{Depth: 1, First: 3, Head: kernel.Trace}, cube),
		"pointer constituent": simulate(kernel.Local{Constituent: &kernel.Chordal{}, Filter: 2}, cube),
	}
}

func releasedOptions() curve.Options {
	return curve.Options{Sizes: []int{4, 12}, Trials: 1, TestPoints: 5, Seed: 3}
}

func TestReleasedTrialsAreReusedAndReproduced(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/store-a472dc8")); err != nil {
		t.Fatal(err)
	}
	for name, run := range releasedRuns(t) {
		t.Run(name, func(t *testing.T) {
			o := releasedOptions()
			fresh, err := run(t.Context(), o)
			if err != nil {
				t.Fatal(err)
			}
			o.Store = kernel.Store(dir, nil)
			o.Progress = func(int, int) { t.Error("a stored trial is computed again") }
			stored, err := run(t.Context(), o)
			if err != nil {
				t.Fatal(err)
			}
			near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(b) }
			if !floats.EqualFunc(fresh.Error, stored.Error, near) || fresh.Singular != stored.Singular {
				t.Errorf("got %+v, and the release stored %+v", fresh, stored)
			}
		})
	}
}
