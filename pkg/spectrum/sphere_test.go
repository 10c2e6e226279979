package spectrum

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/series"
	"github.com/convspectra/convspectra/pkg/sphere"
)

type sphereRow struct {
	Kernel string
	Zeta   int
	K      []int
	Mu     []float64
}

func TestSphereReference(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	for _, row := range referenceRows[sphereRow](t, "sphere.json") {
		if row.Kernel == "kappa0" {
			continue
		}
		t.Run(fmt.Sprint(row.Kernel, ",zeta=", row.Zeta), func(t *testing.T) {
			t.Parallel()
			tol := 1e-12
			switch {
			case strings.HasSuffix(row.Kernel, "depth=100"):
				tol = anyError
			case strings.Contains(row.Kernel, "sigma"), row.Zeta > 100:
				tol = 1e-11
			}
			for i, got := range sphereOf(t, fromSpec(t, row.Kernel), row.Zeta, row.K...) {
				if math.Abs(row.Mu[i]) < 1e-280 && row.Mu[i] != 0 {
					requireHonest(t, row.K[i], got, row.Mu[i], 0, anyError)
				} else {
					requireHonest(t, row.K[i], got, row.Mu[i], 0, tol) // which an exact zero must meet exactly
				}
			}
		})
	}
}

// A user's function has no expansions to lean on, and must own up to it.
func TestSphereFunctionIsHonest(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	for _, row := range referenceRows[sphereRow](t, "sphere.json") {
		var k kernel.Kernel
		switch row.Kernel {
		case "kappa0":
			k = kernel.Step{}
		case "ntk:depth=3", "fc:c=laplace,sigma=0.01,alpha=0.5", "fc:c=laplace,alpha=2":
			k = kernel.DotFunc(fromSpec(t, row.Kernel).(kernel.DotProduct).At)
		case "fc:c=ntk":
			k = kernel.Func(kernel.BiasNTK{}.Eval)
		default:
			continue
		}
		t.Run(fmt.Sprint(row.Kernel, ",zeta=", row.Zeta), func(t *testing.T) {
			t.Parallel()
			for i, got := range sphereOf(t, k, row.Zeta, row.K...) {
				tol := anyError
				if row.K[i] <= 3 && row.Mu[i] != 0 && row.Zeta > 2 {
					tol = 1e-9
				}
				requireHonest(t, row.K[i], got, row.Mu[i], 0, tol)
				if row.Mu[i] == 0 && got.Value != 0 {
					t.Errorf("degree %d: rounding noise %g is given as a value", row.K[i], got.Value)
				}
			}
		})
	}
}

func TestSphereKinkAndJump(t *testing.T) {
	// On the ordinary sphere t is uniform, so these means are integrals of polynomials.
	const a = 0.3
	ramp := sphereOf(t, kernel.DotFunc(func(t float64) float64 { return max(0, t-a) }), 3, 0, 1)
	requireHonest(t, "ramp 0", ramp[0], (1-a)*(1-a)/4, 0, 1e-12)
	requireHonest(t, "ramp 1", ramp[1], (2-3*a+a*a*a)/12, 0, 1e-12)
	step := sphereOf(t, kernel.DotFunc(func(t float64) float64 { return math.Floor(t - a + 1) }), 3, 0)
	requireHonest(t, "steps", step[0], (1-a)/2-a/2, 0, 1e-12)
}

// Every degree meets the accuracy that the package promises, on both sides of the
// change of method, and the eigenvalues of each parity decrease.
func TestSphereEveryDegree(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	for _, k := range []kernel.Kernel{kernel.Laplace{}, kernel.GPK{Depth: 2}, kernel.NTK{Depth: 10}} {
		for _, zeta := range []int{2, 37, 100} {
			got := sphereOf(t, k, zeta, Degrees(0, 1000)...)
			for degree, e := range got {
				if !(e.Error <= 1e-12*e.Value) || degree >= 2 && e.Value >= got[degree-2].Value {
					t.Fatalf("%v, zeta %d, degree %d: %g ± %g", k, zeta, degree, e.Value, e.Error)
				}
			}
		}
	}
}

func TestSphereSumsToTrace(t *testing.T) {
	for _, zeta := range []int{2, 3, 12} {
		var sum float64
		for degree, e := range sphereOf(t, kernel.Laplace{Sigma: 0.7, Alpha: 2}, zeta, Degrees(0, 80)...) {
			count, _ := e.Multiplicity.Float64()
			if sum += count * e.Value; math.Abs(count/sphere.Count(zeta, degree)-1) > 1e-14 {
				t.Errorf("zeta %d, degree %d: multiplicity %v", zeta, degree, e.Multiplicity)
			}
		}
		if math.Abs(sum-1) > 1e-13 {
			t.Errorf("zeta %d: the eigenvalues sum to %.16g", zeta, sum)
		}
	}
}

func TestSphereHighDimension(t *testing.T) {
	for _, zeta := range []int{3072, maxZeta} {
		got := sphereOf(t, kernel.GPK{Depth: 1}, zeta, 1, 3, 300, 2000)
		requireHonest(t, zeta, got[0], 0.5/float64(zeta), 0, 1e-12)
		requireHonest(t, zeta, got[1], 0, 0, 1)
		for _, e := range got[2:] {
			if e.Value != 0 || !(e.Error > 0 && e.Error < 1e-290) {
				t.Errorf("zeta %d: an eigenvalue that underflows is %g ± %g", zeta, e.Value, e.Error)
			}
		}
		requireHonest(t, zeta, sphereOf(t, kernel.DotFunc(kernel.Kappa1), zeta, 1)[0], 0.5/float64(zeta), 0, 1e-10)
	}
	if got := sphereOf(t, kernel.Laplace{}, 100, 20)[0].Multiplicity.String(); got != "23887441796755875064155" {
		t.Errorf("N(100, 20) = %s", got)
	}
}

// In high dimension the Taylor series converges fast, and is a separate route.
func TestSphereAgainstSeries(t *testing.T) {
	degrees := []int{0, 1, 2, 30, 63, 64, 90}
	for _, k := range []kernel.Kernel{kernel.NTK{Depth: 6}, kernel.Laplace{Sigma: 0.4, Alpha: 0.6}} {
		b, err := kernel.Taylor(k, 400)
		if err != nil {
			t.Fatal(err)
		}
		for i, got := range sphereOf(t, k, 3072, degrees...) {
			want := FromSeries(b, 3072, degrees[i])
			requireHonest(t, fmt.Sprint(k, degrees[i]), got, want, 1e-12*want, 1e-12)
		}
	}
}

func TestPowerLaw(t *testing.T) {
	for _, nu := range []float64{1.5, 2, 2.5} {
		g := kernel.PowerLaw{Constant: 0.25, Nu: nu}
		for _, zeta := range []int{2, 3, 10} {
			direct := sphereOf(t, kernel.DotFunc(g.At), zeta, 0, 1, 6)
			for i, got := range sphereOf(t, g, zeta, 0, 1, 6) {
				requireHonest(t, fmt.Sprint(nu, zeta, i), got, direct[i].Value, direct[i].Error, 1e-11)
			}
			// Lemma B.1, with its constant.
			z := float64(zeta)
			want := math.Pow(2, z+nu-3) * math.Gamma(z/2) * math.Gamma(nu+(z-3)/2) / math.SqrtPi * math.Pow(5000+z/2-1, 3-z-2*nu)
			requireHonest(t, fmt.Sprint(nu, zeta), sphereOf(t, g, zeta, 5000)[0], want, 1e-5*want, 1e-9)
		}
	}
}

func TestMonomial(t *testing.T) {
	type row struct {
		Zeta, K, N int
		Mu         float64
	}
	for _, r := range referenceRows[row](t, "monomial.json") {
		if got := Monomial(r.Zeta, r.K, r.N); !(math.Abs(got-r.Mu) <= 4*epsilon*float64(r.K+r.Zeta+8)*math.Log(float64(r.N+r.Zeta))*r.Mu) {
			t.Errorf("Monomial(%d, %d, %d) = %.16g, want %.16g", r.Zeta, r.K, r.N, got, r.Mu)
		}
	}
	if got := Monomial(3, 0, 1e9); math.Abs(got*(1e9+1)-1) > 1e-13 {
		t.Errorf("the mean of t^1e9 is %.16g", got)
	}
}

func TestFromSeriesInTwoVariables(t *testing.T) {
	v := series.Variables(6, 6)
	b := v[0].Scale(2).Add(v[1]).AddConst(1).Pow(6)
	indices := [][]int{{0, 0}, {1, 2}, {4, 2}, {4, 3}}
	for i, got := range multisphereOf(t, kernel.Polynomial(b), 4, 2, indices...) {
		want := FromSeries(b, 4, indices[i]...)
		requireHonest(t, indices[i], got, want, 1e-14*want, anyError)
	}
}

func TestSphereRefusals(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Sphere(cancelled, kernel.NTK{Depth: 2}, 3, []int{1}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
	for _, c := range []struct {
		k       kernel.Kernel
		zeta    int
		degrees []int
		phrase  string
		is      error
	}{
		{kernel.Laplace{}, 1, []int{0}, "zeta is 1", nil},
		{kernel.Laplace{}, 3, []int{-1}, "degree -1", nil},
		{kernel.Laplace{}, 3, []int{maxDegree + 1}, "100000", nil},
		{kernel.Laplace{Alpha: 3}, 3, []int{0}, "alpha", nil},
		{kernel.PowerLaw{Nu: 1}, 3, []int{0}, "Nu > 1", nil},
		{nil, 3, []int{0}, "nil", nil},
		{kernel.Laplace{}, maxZeta, Degrees(0, maxDegree), "multiplicities", ErrTooCostly},
		{kernel.DotFunc(math.Exp), 3, []int{5000}, "4096", ErrTooCostly},
		{kernel.DotFunc(math.Log), 3, []int{0}, "NaN", nil},
		{kernel.Chordal{}, 3, []int{0}, "rotated", ErrUnknown},
		{kernel.Conv{Filter: 2}, 5, []int{0}, "spectrum.Multisphere", ErrUnknown},
	} {
		_, err := Sphere(t.Context(), c.k, c.zeta, c.degrees)
		if err == nil || !strings.Contains(err.Error(), c.phrase) || c.is != nil && !errors.Is(err, c.is) {
			t.Errorf("%v, zeta %d: got the error %v, want one with %q", c.k, c.zeta, err, c.phrase)
		}
	}
}

func BenchmarkSphere(b *testing.B) {
	for _, spec := range []string{"fc:c=laplace", "ntk:depth=2", "ntk:depth=10", "ntk:depth=100"} {
		for _, zeta := range []int{3, 100} {
			b.Run(fmt.Sprint(spec, ",zeta=", zeta), func(b *testing.B) {
				for b.Loop() {
					sphereOf(b, fromSpec(b, spec), zeta, Degrees(0, 1000)...)
				}
			})
		}
	}
}
