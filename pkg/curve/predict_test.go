package curve

import (
	"errors"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

func TestReplicaOnTheTorusAgainstReference(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	for _, r := range readReplicaReference(t).Torus {
		teacher, errT := kernel.Parse(r.Teacher, kernel.Shape{})
		student, errS := kernel.Parse(r.Student, kernel.Shape{})
		modes, errM := spectrum.TorusModes(t.Context(), teacher, student, r.D)
		if err := errors.Join(errT, errS, errM); err != nil {
			t.Fatal(err)
		}
		// The reference samples the teacher on the student's grid, which is coarse
		// for a teacher of one variable: its aliasing grows with P, to 0.7%.
		tol := 5e-4
		if strings.HasSuffix(r.Teacher, "s=1") && !strings.HasSuffix(r.Student, "s=1") {
			tol = 0.01
		}
		for i, p := range []int{128, 256, 512, 1024} {
			got, _ := Replica(modes, float64(p), 0)
			tail, _ := TailSum(modes, float64(p))
			if !scalar.EqualWithinRel(got.Error, r.Replica[i], tol) || !scalar.EqualWithinRel(tail, r.TailSum[i], tol) {
				t.Errorf("%s → %s, P = %d: error %g and tail sum %g, want %g and %g", r.Teacher, r.Student, p, got.Error, tail, r.Replica[i], r.TailSum[i])
			}
		}
	}
}

func TestPredictAgainstSimulation(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	user := kernel.Func(func(x, y []float64) float64 { return math.Exp(-math.Abs(math.Sin(math.Pi * (x[0] - y[0])))) })
	chordal, pixels := kernel.Chordal{Alpha: 1.5}, kernel.Shape{Channels: 3}
	net := func(spec string) kernel.Kernel {
		k, err := kernel.Parse(spec, kernel.Shape{})
		if err != nil {
			t.Fatal(err)
		}
		return k
	}
	for _, r := range []struct {
		teacher, student kernel.Kernel
		domain           dataset.Sampler
		ridge            Ridge
	}{
		{kernel.Conv{Constituent: chordal, Filter: 2}, kernel.Local{Constituent: kernel.Chordal{}, Filter: 5}, dataset.Torus{Dim: 6}, Ridge{}},
		{kernel.Conv{Constituent: chordal, Filter: 1}, kernel.Local{Constituent: user, Filter: 1}, dataset.Cube{Dim: 6}, Ridge{0.01, 0.25}},
		{kernel.GPK{Depth: 2}, kernel.NTK{Depth: 3}, dataset.Sphere{Dim: 8}, Ridge{}},
		{kernel.CGPK{Depth: 2, Filter: 2, Head: kernel.GAP, Shape: pixels}, kernel.CNTK{Depth: 2, Filter: 2, Head: kernel.Trace, Shape: pixels}, dataset.Multisphere{Pixels: 4, Zeta: 3}, Ridge{}},
		{net("gpk[dense(w=4) tanh dense]"), net("ntk[dense(w=3,b=0.2) res[relu dense] gelu dense]"), dataset.Sphere{Dim: 8}, Ridge{}},
		{net("gpk[conv(2,pad=circular) abs gap dense]"), net("ntk[2*[conv(2,pad=circular,b=0.1) relu] flatten dense]"), dataset.Multisphere{Pixels: 5, Zeta: 3}, Ridge{}},
		{net("gpk[dense(w=2) gelu conv(2) relu pixel]"), net("ntk[dense(b=0.2) relu dense]"), dataset.Multisphere{Pixels: 2, Zeta: 4}, Ridge{}},
	} {
		o := Options{Sizes: []int{64, 128}, Trials: 12, TestPoints: 128, Seed: 1, Ridge: r.ridge}
		want, errS := Simulate(t.Context(), r.teacher, r.student, r.domain, o)
		got, errP := Predict(t.Context(), r.teacher, r.student, r.domain, o)
		if err := errors.Join(errS, errP); err != nil {
			t.Fatal(err)
		}
		for i := range got {
			if !(math.Abs(got[i]-want.Error[i]) <= 0.02*got[i]+4.5*want.StdErr[i]) {
				t.Errorf("%v on %v, P = %d: predicted %g, simulated %g ± %.2g", r.student, r.domain, o.Sizes[i], got[i], want.Error[i], want.StdErr[i])
			}
		}
	}
}

// A matched convolutional student has ε → K_s P^(−1/s)/(σd), where K_s follows
// from the constituent's cusp alone.
func TestReplicaReachesTheAsymptote(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	const d, p = 17, 1e30
	for _, c := range []kernel.Kernel{kernel.Periodic{}, kernel.Chordal{}} {
		for s, constant := range map[int]float64{1: 0.5, 2: 0.53047, 3: 0.54193, 5: 0.54923} {
			k := kernel.Conv{Constituent: c, Filter: s}
			modes, errM := spectrum.TorusModes(t.Context(), k, k, d)
			got, errR := Replica(modes, p, 0)
			want := constant * math.Pow(p, -1/float64(s)) / d
			if err := errors.Join(errM, errR); err != nil || !scalar.EqualWithinRel(got.Error, want, 2e-5) {
				t.Errorf("%v: got %g, %v; want %g", k, got.Error, err, want)
			}
		}
	}
}

// A teacher of one variable puts all its power on the axes of the student's
// lattice, where the power beyond the radius r is 1/(π²dr).
func TestTailSumIsSmoothInTheBands(t *testing.T) {
	const d = 9
	c := kernel.Periodic{}
	modes, err := spectrum.TorusModes(t.Context(), kernel.Conv{Constituent: c, Filter: 1}, kernel.Conv{Constituent: c, Filter: 2}, d)
	if err != nil {
		t.Fatal(err)
	}
	for p := 1e20; p < 2e20; p *= 1.03 {
		// The disc holds p modes. Two patches hold a wave on an axis, which
		// doubles its eigenvalue and so lengthens its reach by ∛2.
		r := math.Sqrt(p/math.Pi) * math.Cbrt(2)
		if got, err := TailSum(modes, p); err != nil || !scalar.EqualWithinRel(got, 1/(math.Pi*math.Pi*d*r), 0.01) {
			t.Errorf("B(%g) = %g, %v; want %g", p, got, err, 1/(math.Pi*math.Pi*d*r))
		}
	}
}

func TestPredictRefusals(t *testing.T) {
	conv, chordal := kernel.Conv{Filter: 3}, kernel.Conv{Constituent: kernel.Chordal{}, Filter: 3}
	gaussian := kernel.Chordal{Sigma: 0.001, Alpha: 2}
	sizes := Options{Sizes: []int{10000}}
	for _, r := range []struct {
		k       kernel.Kernel
		domain  dataset.Sampler
		o       Options
		unknown bool
		phrase  string
	}{
		{conv, dataset.Cube{Dim: 9}, sizes, true, "period"},
		{conv, dataset.Sphere{Dim: 9}, sizes, true, "not known"},
		{chordal, nil, sizes, false, "domain"},
		{chordal, &dataset.Torus{Dim: 9}, sizes, true, "domain"},
		{kernel.CNTK{Depth: 2}, dataset.Multisphere{Pixels: 4, Zeta: 3}, sizes, true, "channels"},
		{chordal, dataset.Torus{Dim: 2}, sizes, false, "filter"},
		{chordal, dataset.Torus{Dim: 9}, Options{}, false, "sizes"},
		{chordal, dataset.Torus{Dim: 9}, Options{Sizes: []int{1}, Ridge: Ridge{Lambda: -1}}, false, "ridge"},
		{gaussian, dataset.Torus{Dim: 2}, Options{Sizes: []int{1000000}}, false, "within reach"},
	} {
		_, err := Predict(t.Context(), r.k, r.k, r.domain, r.o)
		if err == nil || errors.Is(err, spectrum.ErrUnknown) != r.unknown || !strings.Contains(err.Error(), r.phrase) {
			t.Errorf("%v on %v: got %v, want %q (unknown: %t)", r.k, r.domain, err, r.phrase, r.unknown)
		}
	}
}

// On the circle the eigenvalues are far below the threshold while their sum is not yet.
func TestPredictOnTheCircle(t *testing.T) {
	k := kernel.GPK{Depth: 2}
	errs, err := Predict(t.Context(), k, k, dataset.Sphere{Dim: 2}, Options{Sizes: []int{64, 128}})
	if err != nil || math.Abs(math.Log2(errs[0]/errs[1])-3) > 0.1 {
		t.Errorf("%v, %v; want errors that fall as P^-3", errs, err)
	}
}
