package curve

import (
	"math"
	"testing"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// The identity kernel fits each point by itself: c samples, with the step 1/p each and the ridge λ, move its value by
// c/(c+pλ)·(1 − e^(−t(c/p+λ))) of the way to their mean. The formula has no approximation here but Poisson's law.
func TestRepeatsWithAFlatSpectrum(t *testing.T) {
	const points = 1000
	flat := spectrum.Modes{List: []spectrum.Mode{{Eigenvalue: 1.0 / points, Multiplicity: points, Power: 1.0 / points}}, Points: points}
	for _, p := range []float64{1, 500, 1000, 8000, 200_000} {
		for _, c := range []Conditions{{}, {Noise: 0.5}, {Ridge: 1e-3, Noise: 0.5}, {Time: 700}, {Ridge: 1e-3, Noise: 0.5, Time: 3000}} {
			alpha := p / points
			want, wantLearnt := math.Exp(-alpha), 0.0
			for count := 1.0; count < 500; count++ {
				logFactorial, _ := math.Lgamma(count + 1)
				probability, learnt := math.Exp(count*math.Log(alpha)-alpha-logFactorial), count/(count+p*c.Ridge)
				if c.Time > 0 {
					learnt *= -math.Expm1(-c.Time * (count/p + c.Ridge))
				}
				want, wantLearnt = want+probability*((1-learnt)*(1-learnt)+c.Noise*learnt*learnt/count), wantLearnt+probability*learnt
			}
			got, err := ReplicaUnder(flat, p, c)
			if err != nil || !(math.Abs(got.Error-want) <= 1e-7*want+1e-30) {
				t.Errorf("P = %v, %+v: got %v, want %v: %v", p, c, got.Error, want, err)
			}
			if learnt, err := Learnt(flat, p, c); err != nil || len(learnt) != 1 || !(math.Abs(learnt[0]/wantLearnt-1) <= 1e-7) {
				t.Errorf("P = %v, %+v: the fraction is %v, want %v: %v", p, c, learnt, wantLearnt, err)
			}
		}
	}
}

func TestRareRepeatsLeaveTheUsualFormula(t *testing.T) {
	usual := spectrum.Modes{Tail: 0.01, Unlearnable: 0.02, List: []spectrum.Mode{
		{Eigenvalue: 0.05, Multiplicity: 10, Power: 0.04}, {Eigenvalue: 1e-3, Multiplicity: 300, Power: 1e-3},
	}}
	finite := usual
	finite.Points = 100 / (2 * minRepeatRate)
	for _, c := range []Conditions{{}, {Ridge: 0.01, Noise: 0.3}, {Time: 200, Noise: 0.3}} {
		want, _ := ReplicaUnder(usual, 100, c)
		if got, err := ReplicaUnder(finite, 100, c); err != nil || got == want || !(math.Abs(got.Error/want.Error-1) <= 10*minRepeatRate) {
			t.Errorf("%+v: got %+v, want nearly %+v: %v", c, got, want, err)
		}
	}
}

// At P = 2ᵈ the usual formula gives 0 without noise, and has a peak with it.
func TestPredictionsOnASmallHypercube(t *testing.T) {
	domain, teacher := dataset.Hypercube(7), kernel.Laplace{Sigma: 4}
	for name, c := range map[string]struct {
		student kernel.Kernel
		Options
	}{
		"interpolation": {kernel.NTK{Depth: 3}, Options{}},
		"noise":         {kernel.NTK{Depth: 3}, Options{Noise: 0.5}},
		"time":          {kernel.NTK{Depth: 3}, Options{Noise: 0.3, Time: 30}},
		"few pixels":    {kernel.CNTK{Depth: 3}, Options{Noise: 0.1}},
		"low rank":      {kernel.Local{Filter: 3, Constituent: kernel.Laplace{Sigma: 2}}, Options{Ridge: Ridge{Lambda: 1e-3}}},
	} {
		o := c.Options
		o.Sizes, o.Trials, o.TestPoints = []int{64, 128, 256}, 12, 128
		theory, err := NewTheory(t.Context(), teacher, c.student, domain, o)
		if err != nil {
			t.Fatal(err)
		}
		predicted, err := theory.Predict(t.Context(), o)
		if err != nil || theory.Warnings(o) != nil {
			t.Fatal(name, err, theory.Warnings(o))
		}
		measured := simulated(t, teacher, c.student, domain, o)
		for i, want := range predicted {
			if !(math.Abs(measured.Error[i]-want) <= 0.03*want+min(4*measured.StdErr[i], 0.25*want)) {
				t.Errorf("%s at P = %d: measured %.4g ± %.2g, predicted %.4g", name, o.Sizes[i], measured.Error[i], measured.StdErr[i], want)
			}
		}
	}
}

// This network's spectrum is so steep that it learns from the few pixels in the middle. The formula is too low by a factor of 4.
func TestASteepSpectrumOnFewPointsIsRough(t *testing.T) {
	student, _ := kernel.Parse("ntk[dense 4*[res[relu conv(3,pad=circular,w=1.414)]] pixel dense]", kernel.Shape{})
	teacher, domain, o := kernel.Product{At: []int{0, 1}}, dataset.Hypercube(9), Options{Sizes: []int{48, 96}, Trials: 16, TestPoints: 64}
	theory, err := NewTheory(t.Context(), teacher, student, domain, o)
	if err != nil {
		t.Fatal(err)
	}
	predicted, _ := theory.Predict(t.Context(), o)
	rough, _ := theory.Rough(t.Context(), o)
	if measured := simulated(t, teacher, student, domain, o); len(rough) != 1 || len(rough[0].Sizes) != 2 || predicted[1] > measured.Error[1]/2 {
		t.Errorf("predicted %v, measured %v, rough %v", predicted, measured.Error, rough)
	}
}

// The sum of a product's shifts is 0 at many corners, where rounding gives a squared error of either sign.
func TestATargetMayVanishAtAPoint(t *testing.T) {
	teacher := kernel.Product{At: []int{1, 2}, AllShifts: true}
	if c := simulated(t, teacher, kernel.Local{Filter: 3}, dataset.Hypercube(12), Options{Sizes: []int{128}, Trials: 2}); c.Error[0] > 1e-9 {
		t.Errorf("the error is %v", c.Error)
	}
}
