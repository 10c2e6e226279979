package stable

import (
	"encoding/json"
	"math"
	"os"
	"testing"
)

func TestScaledBessel(t *testing.T) {
	var ref struct{ Bessel [][3]float64 }
	data, err := os.ReadFile("../../pkg/spectrum/testdata/torus.json")
	if err == nil {
		err = json.Unmarshal(data, &ref)
	}
	if err != nil || len(ref.Bessel) == 0 {
		t.Fatal("no reference values: ", err)
	}
	for _, r := range ref.Bessel {
		if got := math.Exp(logGaussian(0, r[0], r[1])); !(math.Abs(got-r[2]) <= 1e-12*r[2]) {
			t.Errorf("n = %g, x = %g: got %g, want %g", r[0], r[1], got, r[2])
		}
	}
}

func TestStableRuleHasTheRightLaplaceTransform(t *testing.T) {
	for _, beta := range []float64{MinAlpha / 2, 0.01, 0.25, 0.5, 0.75, 0.99, MaxAlpha / 2, 1} {
		logs, weights := newStableDensity(beta).rule(roughStep/2, 20)
		for _, a := range []float64{1e-4, 0.3, 1, 5} {
			var got float64
			for i, l := range logs {
				got += weights[i] * math.Exp(-a*math.Exp(l))
			}
			if want := math.Exp(-math.Pow(a, beta)); !(math.Abs(got-want) < 1e-12) {
				t.Errorf("β = %g, a = %g: got %.15g, want %.15g", beta, a, got, want)
			}
		}
	}
}
