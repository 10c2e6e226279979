package kerneltest

import (
	"context"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// affine is 1 + x·y. Each of its other methods is wrong by the factor that it is given.
type affine struct{ at, eigenvalue, cross float64 }

func (affine) Eval(x, y []float64) float64 { return 1 + floats.Dot(x, y) }
func (k affine) At(t float64) float64      { return 1 + k.at*t }

func (k affine) SphereEigenvalue(zeta, degree int) (value, bound float64) {
	return map[int]float64{0: 1, 1: k.eigenvalue / float64(zeta)}[degree], 0
}

func (k affine) Cross(_ context.Context, x, y *mat.Dense) (*mat.Dense, error) {
	var m mat.Dense
	m.Mul(x, y.T())
	m.Apply(func(_, _ int, v float64) float64 { return 1 + k.cross*v }, &m)
	return &m, nil
}

// cosine is cos 2π(x − y), whose coefficients at ±1 are 1/2.
type cosine struct{ coefficient float64 }

func (cosine) Eval(x, y []float64) float64 { return 1 + math.Cos(2*math.Pi*(x[0]-y[0])) }
func (cosine) Dims() (dim, cutoff int)     { return 1, 1 }
func (k cosine) Coefficient(n []int) float64 {
	return map[int]float64{0: 1, 1: k.coefficient}[n[0]*n[0]]
}

type firstPixel struct{ kernel.MultiDotProduct }

func (firstPixel) At(t []float64) float64 { return t[0] }

func TestCheck(t *testing.T) {
	sphere, pixels, circle := dataset.Sphere{Dim: 3}, dataset.Multisphere{Pixels: 2, Zeta: 3}, dataset.Torus{Dim: 1}
	product := kernel.Factorizable{kernel.NTK{Depth: 2}, kernel.Laplace{}}
	for _, c := range []struct {
		k      kernel.Kernel
		domain dataset.Sampler
		fault  string
	}{
		{affine{1, 1, 1}, sphere, ""},
		{kernel.NTK{Depth: 3}, sphere, ""},
		{kernel.PowerLaw{Nu: 3}, sphere, ""},
		{product, pixels, ""},
		{cosine{0.5}, circle, ""},
		{affine{1.001, 1, 1}, sphere, "At gives"},
		{affine{1, 1.001, 1}, sphere, "SphereEigenvalue gives"},
		{affine{1, 1, 1.001}, sphere, "kernel.Gram gives"},
		{firstPixel{product}, pixels, "At gives"},
		{cosine{1}, circle, "Coefficient gives"},
		{kernel.Func(func(x, y []float64) float64 { return 1 + x[0]*y[1] }), sphere, "exchanged"},
		{kernel.Func(func(x, y []float64) float64 { return floats.Distance(x, y, 2) }), sphere, "not positive"},
		{kernel.Func(func(x, _ []float64) float64 { x[0] = 0; return 1 }), sphere, "changes its arguments"},
		{kernel.Func(func(x, _ []float64) float64 { return x[3] }), sphere, "out of range"},
	} {
		if err := Check(t.Context(), c.k, c.domain); (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%T: got %v, want %q", c.k, err, c.fault)
		}
	}
}
