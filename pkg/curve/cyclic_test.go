package curve

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

func TestCyclicCurvesMeetTheReference(t *testing.T) {
	var reference struct {
		Dim       int
		Harmonics []int64 `json:"invariant_harmonics"`
		Rows      []struct {
			Teacher, Student         string
			P                        int
			Error, Stderr, Predicted float64
		}
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/cyclic.json")), &reference); err != nil {
		t.Fatal(err)
	}
	for k, e := range must(spectrum.Sphere(t.Context(), kernel.Cyclic{Kernel: kernel.NTK{Depth: 5}}, reference.Dim, spectrum.Degrees(0, 5))) {
		if e.Multiplicity.Int64() != reference.Harmonics[k] {
			t.Errorf("degree %d has %v invariant harmonics, want %d", k, e.Multiplicity, reference.Harmonics[k])
		}
	}
	for _, row := range reference.Rows {
		teacher, student := must(kernel.Parse(row.Teacher, kernel.Shape{})), must(kernel.Parse(row.Student, kernel.Shape{}))
		domain, o := dataset.Sphere{Dim: reference.Dim}, Options{Sizes: []int{row.P}, Trials: 4 + 400/row.P, Seed: 1}
		predicted, c := must(Predict(t.Context(), teacher, student, domain, o))[0], must(Simulate(t.Context(), teacher, student, domain, o))
		gap := (c.Error[0] - row.Error) / math.Hypot(c.StdErr[0], row.Stderr)
		t.Logf("%+v: predicted %.5f, and measured %.1f standard errors away", row, predicted, gap)
		if !(math.Abs(predicted-row.Predicted) <= 0.01*row.Predicted && math.Abs(gap) <= 4) {
			t.Errorf("%+v: predicted %v, measured %v ± %v", row, predicted, c.Error[0], c.StdErr[0])
		}
	}
}

// The spectrum's trace and power come from counts of harmonics and from moments. Here they come from points.
func TestTracesOfCyclicKernelsAndProducts(t *testing.T) {
	for _, c := range []struct {
		teacher, student, shape string
		domain                  dataset.Sampler
	}{
		{"product:at=0:2,shifts=all", "cyclic[ntk:depth=2]", "4", dataset.Sphere{Dim: 4}},
		{"cyclic[harmonic:k=9]", "cyclic[fc]", "1x4", dataset.Sphere{Dim: 4}},
		{"cyclic[gpk:depth=2]", "cyclic[fc]", "2x3x1", dataset.Sphere{Dim: 6}},
		{"cyclic[gpk:depth=1]", "fc", "3x2", dataset.Sphere{Dim: 6}},
		{"product:at=0:1:4,shifts=all", "cyclic[cntk:depth=2,q=2]", "4x3", dataset.Multisphere{Pixels: 4, Zeta: 3}},
		{"product:at=0:1,shifts=all", "cyclic[fc:c=chordal]", "3", dataset.Torus{Dim: 3}},
	} {
		const n = 20_000
		shape, x := must(kernel.ParseShape(c.shape)), must(dataset.Sample(rand.New(rand.NewPCG(1, 1)), c.domain, n))
		teacher, student := must(kernel.Parse(c.teacher, shape)), must(kernel.Parse(c.student, shape))
		modes := must(spectrum.ModesFor(t.Context(), teacher, student, c.domain, spectrum.Fit{Samples: 30}))
		for i, k := range []kernel.Kernel{teacher, student} {
			mean, deviation := stat.MeanStdDev(must(kernel.Diagonal(t.Context(), must(dataset.KernelOn(k, c.domain)), x)), nil)
			if got := []float64{modes.Power(), modes.Trace()}[i]; !(math.Abs(got-mean) <= 1e-3*mean+4*deviation/math.Sqrt(n)) {
				t.Errorf("%v on %v: the trace is %v, and the mean diagonal %v ± %v", k, c.domain, got, mean, deviation/math.Sqrt(n))
			}
		}
	}
}

func TestProductsHaveVarianceOne(t *testing.T) {
	for _, domain := range []dataset.Sampler{dataset.Cube{Dim: 6}, dataset.Sphere{Dim: 6}, dataset.Gaussian{Dim: 6}, dataset.Multisphere{Pixels: 3, Zeta: 2}, dataset.Multisphere{Pixels: 6, Zeta: 1}} {
		x := must(dataset.Sample(rand.New(rand.NewPCG(2, 2)), domain, 100_000))
		for _, spec := range []string{"product:at=0:1:2", "product:at=0:1,shifts=all", "product:at=0:3,shifts=all"} {
			k, one := must(dataset.KernelOn(must(kernel.Parse(spec, kernel.Shape{})), domain)), x.Slice(1, 2, 0, 6)
			values, square := must(kernel.Cross(t.Context(), k, one, x)).RawRowView(0), must(kernel.Diagonal(t.Context(), k, one))[0]
			// The fourth moment is at most 27, so the variance has a standard error of at most 0.016.
			if variance := stat.Variance(values, nil) / square; square > 0 && !(math.Abs(variance-1) <= 0.065) {
				t.Errorf("%s on %v has the variance %v", spec, domain, variance)
			}
		}
	}
}

func TestInvariantPartsAreLearnt(t *testing.T) {
	for _, c := range []struct {
		teacher, student string
		domain           dataset.Sampler
		o                Options
	}{
		{"product:at=0:4", "cyclic[ntk:depth=2]", dataset.Sphere{Dim: 8}, Options{Ridge: Ridge{Lambda: 0.01}}},
		{"harmonic:k=2", "cyclic[ntk:depth=2]", dataset.Sphere{Dim: 8}, Options{Time: 100}},
		{"cyclic[gpk:depth=2]", "cyclic[ntk:depth=2]", dataset.Sphere{Dim: 12}, Options{Noise: 0.1}},
		{"cyclic[gpk:depth=2]", "ntk:depth=2", dataset.Sphere{Dim: 12}, Options{}},
		{"product:at=0:4,shifts=all", "ntk[conv(1) relu conv(2,pad=circular) relu gap dense]", dataset.Multisphere{Pixels: 6, Zeta: 3}, Options{}},
		{"product:at=0:1", "ntk[conv(1) relu conv(2,pad=circular) relu flatten dense]", dataset.Multisphere{Pixels: 6, Zeta: 3}, Options{}},
	} {
		teacher, student := must(kernel.Parse(c.teacher, kernel.Shape{})), must(kernel.Parse(c.student, kernel.Shape{}))
		c.o.Sizes, c.o.Trials = []int{100}, 16
		predicted, measured := must(Predict(t.Context(), teacher, student, c.domain, c.o))[0], must(Simulate(t.Context(), teacher, student, c.domain, c.o))
		if !(math.Abs(predicted-measured.Error[0]) <= 0.05*predicted+4*measured.StdErr[0]) {
			t.Errorf("%s, %s: predicted %v, measured %v ± %v", c.teacher, c.student, predicted, measured.Error[0], measured.StdErr[0])
		}
	}
}

func TestModesOfACyclicStudent(t *testing.T) {
	student, domain, o := kernel.Cyclic{Kernel: kernel.NTK{Depth: 2}}, dataset.Sphere{Dim: 10}, Options{Sizes: []int{40}, Trials: 24}
	theory := must(NewTheory(t.Context(), student, student, domain, o))
	for i, predicted := range must(theory.Learnt(t.Context(), o))[:4] {
		index := theory.Modes.List[i].Index
		if f := must(SimulateLearnt(t.Context(), student, domain, []spectrum.Index{index}, o))[0]; !(math.Abs(f.Mean[0]-predicted[0]) <= 0.015+4*f.StdErr[0]) {
			t.Errorf("degree %s: predicted %v, measured %v ± %v", index, predicted[0], f.Mean[0], f.StdErr[0])
		}
	}
}
