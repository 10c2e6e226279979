package curve

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

func TestFitPowerLaw(t *testing.T) {
	// The logarithms are (0,0), (1,−1), (2,−4): slope −2, residuals (−1,2,−1)/3.
	x, y := []float64{1, math.E, math.Exp(2)}, []float64{1, math.Exp(-1), math.Exp(-4)}
	law, err := FitPowerLaw(x, y)
	got := []float64{law.Exponent, law.Prefactor, law.StdErr, law.At(math.E)}
	if want := []float64{2, math.Exp(1.0 / 3), 1 / math.Sqrt(3), math.Exp(-5.0 / 3)}; err != nil || !floats.EqualApprox(got, want, 1e-14) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	mid, exponents, err := LocalExponents(x, y)
	if err != nil || !floats.EqualApprox(append(mid, exponents...), []float64{math.Exp(0.5), math.Exp(1.5), 1, 3}, 1e-14) {
		t.Errorf("local exponents %v at %v, error %v", exponents, mid, err)
	}
}

func TestPowerLawsRefuseBadPoints(t *testing.T) {
	for _, c := range [][2][]float64{
		{nil, nil}, {{1}, {1}}, {{1, 2}, {1}}, {{2, 2}, {1, 3}}, {{0, 1}, {1, 1}},
		{{1, 2}, {1, -1}}, {{1, 2}, {math.NaN(), 1}}, {{1, math.Inf(1)}, {1, 1}},
	} {
		_, errFit := FitPowerLaw(c[0], c[1])
		if _, _, errLocal := LocalExponents(c[0], c[1]); errFit == nil || errLocal == nil {
			t.Errorf("%v gave the errors %v and %v", c, errFit, errLocal)
		}
	}
}

func TestFitOfARecordedCurve(t *testing.T) {
	c := Curve{Sizes: []int{1, 4, 16, 64}, Error: []float64{9, 2, 1, 9}, StdErr: []float64{1, 0.06, 0.04, 1}}
	law, err := c.Fit(2, 16)
	if want := []float64{0.5, 0.05 / math.Log(4)}; err != nil || !floats.EqualApprox([]float64{law.Exponent, law.StdErr}, want, 1e-14) {
		t.Errorf("got %+v, %v; want %v", law, err, want)
	}
	if _, err := c.Fit(20, 0); err == nil {
		t.Error("one size gave an exponent")
	}
}

// syntheticTasks are trials whose true error is 1 at both sizes.
func syntheticTasks(rng *rand.Rand, between float64, stages []Stage) []trialResults {
	var tasks []trialResults
	for _, stage := range stages {
		for range stage.Trials {
			var r result
			errs := make([]float64, stage.TestPoints)
			for range stage.MaxSize {
				level := 1 + between*rng.NormFloat64()
				for z := range errs {
					errs[z] = level + 0.1*rng.NormFloat64()
				}
				r.add(errs, 0)
			}
			tasks = append(tasks, trialResults{testPoints: stage.TestPoints, results: []result{r}})
		}
	}
	return tasks
}

// By their spread alone, two trials would be four standard errors out 16% of
// the time.
func TestStandardErrorsHoldWithFewTrials(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		between float64
		stages  []Stage
	}{
		{0.005, []Stage{{2, 2, 64}}},
		{0.005, []Stage{{20, 1, 16}, {2, 2, 64}}},
		{0.05, []Stage{{20, 1, 32}, {1, 2, 64}}},
		{0.05, []Stage{{20, 2, 8}, {10, 2, 32}}},
	} {
		const repeats = 2000
		var squares, far float64
		for range repeats {
			curve := summarise([]int{1, 2}, syntheticTasks(rng, c.between, c.stages), 0)
			z := (curve.Error[1] - 1) / curve.StdErr[1]
			squares += z * z
			if math.Abs(z) > 4 {
				far++
			}
		}
		if rms := math.Sqrt(squares / repeats); !(0.8 < rms && rms < 1.2) || far > 0.01*repeats {
			t.Errorf("%+v: errors are %.2f standard errors, and %v are beyond four", c, rms, far)
		}
	}
}

func TestStandardErrorsMatchTheScatterBetweenSeeds(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	var levels, levelErrs, exponents, exponentErrs []float64
	for seed := range uint64(200) {
		o := Options{Sizes: []int{8, 16, 32}, Stages: []Stage{{8, 16, 16}, {4, 0, 32}}, Seed: seed}
		c := simulated(t, kernel.Laplace{}, kernel.Laplace{}, dataset.Cube{Dim: 4}, o)
		law, err := c.Fit(0, 0)
		if err != nil {
			t.Fatal(err)
		}
		levels, levelErrs = append(levels, c.Error[2]), append(levelErrs, c.StdErr[2])
		exponents, exponentErrs = append(exponents, law.Exponent), append(exponentErrs, law.StdErr)
	}
	// The scatter of 200 values is itself known to 5%.
	for name, ratio := range map[string]float64{
		"error":    stat.Mean(levelErrs, nil) / stat.StdDev(levels, nil),
		"exponent": stat.Mean(exponentErrs, nil) / stat.StdDev(exponents, nil),
	} {
		if !(0.75 < ratio && ratio < 1.4) {
			t.Errorf("the standard error of the %s is %.2f times its scatter", name, ratio)
		}
	}
}
