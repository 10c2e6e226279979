package spectrum

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
)

func TestNarrowLaplacian(t *testing.T) {
	// The mean over Lévy's law of a Gaussian's, as in TestErrorOfLaplaceOnManyPixels.
	const want, slack = 2.5674e-19, 0.5e-23
	l := kernel.Laplace{Sigma: 0.05, Alpha: 1}
	for _, k := range []kernel.Kernel{l, &l, kernel.Local{Constituent: l, Filter: 9}, kernel.Conv{Constituent: l, Filter: 9}} {
		requireHonest(t, k, multisphereOf(t, k, 3, 9, nil)[0], want, slack, 1e-10)
	}
	for _, k := range []kernel.Kernel{kernel.Func(l.Eval), kernel.MultiDotFunc(9, func(t []float64) float64 { return laplaceAt(l, t) })} {
		requireHonest(t, "a function", multisphereOf(t, k, 3, 9, nil)[0], want, slack, anyError)
	}
}

// At ζ = 3 the eigenvalue is e^−x √(π/2x) I_(k+½)(x), for x = 2/σ². Every term of
// the endpoint series vanishes.
func TestNarrowGaussianAtAHighDegree(t *testing.T) {
	got := sphereOf(t, kernel.Laplace{Sigma: 0.004322550789743904, Alpha: 2}, 3, 2703)[0]
	requireHonest(t, "degree 2703", got, 6.9663e-21, 0.5e-25, anyError)
}

// unsure is a kernel that does not know its eigenvalues.
type unsure struct{}

func (unsure) Eval(_, _ []float64) float64 { return 1 }

func (unsure) SphereEigenvalue(_, _ int) (value, bound float64) { return 1, math.Inf(1) }

func TestUnknownEigenvaluesAreNotUsed(t *testing.T) {
	narrow := kernel.Func(kernel.Laplace{Sigma: 0.05}.Eval)
	local := kernel.Local{Constituent: narrow, Filter: 6}
	got := multisphereOf(t, local, 3, 14, []int{1}, []int{1, 0, 0, 0, 0, 0, 0, 1})
	if !math.IsInf(got[0].Error, 1) || got[1].Error != 0 {
		t.Errorf("got %v, want an unknown eigenvalue and an exact zero", got)
	}
	_, student := MultisphereModes(t.Context(), kernel.Laplace{}, narrow, 3, 9, 0)
	_, teacher := MultisphereModes(t.Context(), narrow, kernel.Laplace{}, 3, 9, 0)
	_, cutoff := cutoffFor(t.Context(), unsure{}, 3, 1, 10)
	_, torus := TorusModes(t.Context(), kernel.Chordal{}, kernel.Func(kernel.Chordal{Sigma: 1e-7}.Eval), 1)
	for i, err := range []error{student, teacher, cutoff, torus} {
		if !errors.Is(err, ErrUnknown) {
			t.Errorf("call %d: got the error %v", i, err)
		}
	}
}

// calls returns what each function that takes a kernel makes of k.
func calls(ctx context.Context, k kernel.Kernel) []func() error {
	return []func() error{
		func() error { _, err := Sphere(ctx, k, 3, []int{1}); return err },
		func() error { _, err := Multisphere(ctx, k, 3, 3, [][]int{{1}}); return err },
		func() error { _, err := Multisphere(ctx, k, 3, 9, [][]int{{1}}); return err },
		func() error { _, err := Torus(ctx, k, [][]int{{1, 1}}); return err },
		func() error { _, err := SphereModes(ctx, k, k, 3, 3); return err },
		func() error { _, err := MultisphereModes(ctx, k, k, 3, 2, 3); return err },
		func() error { _, err := TorusModes(ctx, k, k, 2); return err },
		func() error { _, err := cutoffFor(ctx, k, 3, 2, 10); return err },
	}
}

func TestPanicInAKernelIsAnError(t *testing.T) {
	for i, call := range calls(t.Context(), kernel.Func(func(_, _ []float64) float64 { panic("mine") })) {
		if err := call(); err == nil || !strings.Contains(err.Error(), "panicked: mine") {
			t.Errorf("call %d: got the error %v", i, err)
		}
	}
}

func TestCancellingStopsTheCallsOfAKernel(t *testing.T) {
	const before, after = 200, 200
	for i := range calls(t.Context(), nil) {
		ctx, cancel := context.WithCancel(t.Context())
		count := 0
		err := calls(ctx, kernel.Func(func(_, _ []float64) float64 {
			if count++; count == before {
				cancel()
			}
			return 1
		}))[i]()
		if cancel(); !errors.Is(err, context.Canceled) || count > before+after {
			t.Errorf("call %d: got the error %v after %d calls of the kernel", i, err, count)
		}
	}
}

// In many dimensions the factors of the closed form leave the range of float64.
// The ratio of the coefficients at 0 in s+2 and s dimensions is 2π(s+1)σ².
func TestPeriodicOnWidePatches(t *testing.T) {
	k := kernel.Periodic{Sigma: 0.03}
	want := 2 * k.Sigma
	for dim := 1; dim < 1000; dim += 2 {
		got, err := Torus(t.Context(), k, [][]int{make([]int, dim)})
		if err != nil {
			t.Fatal(err)
		}
		requireHonest(t, dim, got[0], want, 2*epsilon*float64(dim)*want, 1e-10)
		want *= 2 * math.Pi * float64(dim+1) * k.Sigma * k.Sigma
	}
}

// The chordal kernel is the Laplacian on circles, and at α = 1 its law is Lévy's.
func TestChordalOnWidePatches(t *testing.T) {
	draws(t, 8, func(t *testing.T, d draw) {
		sigma, dim := d.between(0.01, 10), int(d.between(5, 2000))
		const step, points = 1.0 / 128, 256
		var want float64
		for v := -9.0; v < 30; v += step {
			s := math.Exp(v)
			x := s / (math.Pi * math.Pi * sigma * sigma)
			mean := (1 + (1+(9.0/8+75.0/32/x)/x)/(4*x)) / math.Sqrt(math.Pi*x) // of exp(−x sin² πz), for a large x
			if x < 2000 {
				mean = 0
				for i := range points {
					mean += math.Exp(-x*math.Pow(math.Sin(math.Pi*float64(i)/points), 2)) / points
				}
			}
			want += math.Pow(mean, float64(dim)) * math.Exp(-1/(4*s)) / math.Sqrt(4*math.Pi*s) * step
		}
		got, err := Torus(t.Context(), kernel.Chordal{Sigma: sigma}, [][]int{make([]int, dim)})
		if err != nil {
			t.Fatal(err)
		}
		requireHonest(t, []any{sigma, dim}, got[0], want, 1e-13*float64(dim)*want, 1e-8+2*underflow/want)
	})
}
