package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func digitsCurve(t *testing.T, flags ...string) outcome {
	t.Helper()
	return invoke(t, append(strings.Fields("curve --data digits --rows 160 --student fc:sigma=128"), flags...)...)
}

func TestCurveOnData(t *testing.T) {
	o := digitsCurve(t, "--classify", "--predict", "--ridge", "0", "--no-center", "--sizes", "16,40", "--trials", "32").expect(exitOK, "from the spectrum of 160 examples")
	measured, stderr := o.column("error"), o.column("stderr")
	for i, predicted := range o.column("predicted") {
		if !(math.Abs(predicted-measured[i]) <= 0.15*measured[i]+4.5*stderr[i]) {
			t.Errorf("predicted %v, and measured %v ± %v", predicted, measured[i], stderr[i])
		}
	}
	if got := digitsCurve(t).column("P"); !slices.Equal(got, []float64{2, 4, 8, 16, 32, 64, 128}) {
		t.Errorf("the default sizes are %v", got)
	}
	// One example teaches one class out of ten.
	if got := digitsCurve(t, "--classify", "--error-rate", "--sizes", "1,128").column("error"); got[0] < 0.85 || got[0] > 0.95 || got[1] > 0.2 {
		t.Errorf("the error rates are %v", got)
	}
}

func TestCurveOnDataPastTheSpectrum(t *testing.T) {
	flags := strings.Fields("--student local:s=3,sigma=48 --predict --spectrum-rows 40 --sizes 8,64")
	records := digitsCurve(t, flags...).records()
	if len(records) != 5 || records[1][4] == "" || records[2][3]+records[2][4] != "" || records[4][5] != "local:s=3,sigma=48" {
		t.Errorf("got %q", records)
	}
	path := filepath.Join(t.TempDir(), "c.svg")
	digitsCurve(t, append(flags, "-o", path)...).expect(exitOK)
	if content, _ := os.ReadFile(path); !strings.Contains(string(content), "<svg") {
		t.Errorf("the plot starts with %.40q", content)
	}
}

func TestCurveOnDataMarksAFalsePredictionRough(t *testing.T) {
	var table strings.Builder
	for i := range 256 {
		fmt.Fprintf(&table, "%d,%v\n", i, math.Sin(float64(i)/40))
	}
	path := tempFile(t, "line.csv", table.String())
	invoke(t, "curve", "--data", path, "--student", "fc:sigma=256", "--predict", "--sizes", "32", "--trials", "256").expect(exitOK, "rough at P = 32")
}

func TestCurveOnDataRefuses(t *testing.T) {
	digitsCurve(t, "--sizes", "160").expect(exitFailure, "too few")
	digitsCurve(t, "--teacher", "fc").expect(exitUsage, "takes the place")
	digitsCurve(t, "--error-rate").expect(exitUsage, "--classify")
	invoke(t, strings.Fields("curve --teacher fc --student fc --dim 2 --classify")...).expect(exitUsage, "need --data")
}
