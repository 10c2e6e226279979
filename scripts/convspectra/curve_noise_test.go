package main

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

const noisyCurve = "curve --teacher gpk:depth=2 --student ntk:depth=2 --domain sphere --dim 8 --noise 0.5 "

func wantHeader(t *testing.T, o outcome, header string) {
	t.Helper()
	if got := strings.Join(o.records()[0], ","); got != header || strings.Contains(o.stderr, "warning") {
		t.Errorf("the header is %s, want %s and no warning:\n%s", got, header, o.stderr)
	}
}

func TestCurveOverTime(t *testing.T) {
	plot := filepath.Join(t.TempDir(), "time.svg")
	o := invoke(t, append(strings.Fields(noisyCurve+"--student gpk:depth=2 --sizes 32,64 --time inf,30 --time 3 --predict -o - -o"), plot)...)
	wantHeader(t, o, "P,error,stderr,predicted,rough,time,student")
	inf := math.Inf(1)
	if got := o.column("time")[:7]; !slices.Equal(got, []float64{3, 3, 30, 30, inf, inf, 3}) {
		t.Errorf("the times are %v", got)
	}
	k, options := kernel.GPK{Depth: 2}, curve.Options{Sizes: []int{32, 64}, Seed: 1, Noise: 0.5, Time: 30}
	want, err := curve.Simulate(t.Context(), k, k, dataset.Sphere{Dim: 8}, options)
	if err != nil || !floats.EqualApprox(o.column("error")[8:10], want.Error, 1e-10) {
		t.Errorf("the errors are %v, want %v among them (%v)", o.column("error"), want, err)
	}
	if got := o.column("predicted")[8:10]; !floats.EqualApprox(got, want.Error, 0.02) {
		t.Errorf("predicted %v, measured %v", got, want.Error)
	}
}

func TestBestRidgeIsEachStudentsOwn(t *testing.T) {
	const flags = noisyCurve + "--student gpk:depth=2 --sizes 32,64 "
	o := invokef(t, flags+"--ridge best")
	wantHeader(t, o, "P,error,stderr,ridge,student")
	ridges := o.column("ridge")
	if !floats.EqualApprox(ridges[2:], []float64{0.5 / 32, 0.5 / 64}, 1e-5) || ridges[0] == ridges[2] {
		t.Errorf("the ridges are %v", ridges)
	}
	if got, want := o.column("error")[1], invokef(t, flags+"--ridge %v", ridges[1]).column("error")[1]; math.Abs(got/want-1) > 1e-10 {
		t.Errorf("the error is %v, and %v with that ridge given", got, want)
	}
}

func TestPredictOnly(t *testing.T) {
	const line = "curve --teacher %[1]s --student %[1]s --domain torus --dim 9 --noise 0.1 --ridge best --predict-only --sizes 1e11,1e12"
	o := invokef(t, line, "local:c=chordal,s=2").expect(exitOK, "β = 0.33")
	wantHeader(t, o, "P,predicted,rough,ridge")
	if got := o.records()[2][0]; got != "1000000000000" {
		t.Errorf("the last size is %s", got)
	}
	invokef(t, line, "local:s=2").expect(exitFailure, "needs the spectrum", "not known")
	invokef(t, noisyCurve+"--predict-only --sizes 1e12 --budget 1ns").expect(exitFailure, "too costly", "smaller sizes")

	plot := filepath.Join(t.TempDir(), "peak.svg")
	o = invoke(t, append(strings.Fields("curve --teacher fc --student ntk[dense] --domain sphere --dim 20 --predict-only --sizes 10,20,80 -o - -o"), plot)...)
	if got, rough := o.expect(exitOK, "at P = 20: it is near the interpolation peak").predictions(); !math.IsInf(got[1], 1) || !rough[1] || rough[2] {
		t.Errorf("predicted %v", got)
	}
}

func TestNoiseAndTimeOnData(t *testing.T) {
	o := digitsCurve(t, "--classify", "--predict", "--sizes", "32", "--noise", "0.1", "--time", "30,inf").expect(exitOK, "from the spectrum of 160 examples")
	wantHeader(t, o, "P,error,stderr,predicted,rough,time")
	wantHeader(t, digitsCurve(t, "--classify", "--predict-only", "--sizes", "32", "--ridge", "loo").expect(exitOK), "P,predicted,rough")
	digitsCurve(t, "--predict-only", "--sizes", "64", "--spectrum-rows", "40").expect(exitUsage, "raise --spectrum-rows")
}

func TestBadNoiseAndTime(t *testing.T) {
	for flags, phrase := range map[string]string{
		"--noise -1":                   "not negative",
		"--noise NaN":                  "finite",
		"--time -2":                    "above 0",
		"--time 0":                     "above 0",
		"--time NaN":                   "above 0",
		"--time 1e200":                 "or infinite",
		"--ridge bset":                 "best or loo",
		"--ridge best --time 1":        "--time",
		"--ridge best --ridge-decay 1": "--ridge-decay",
		"--predict-only --trials 3":    "simulates nothing",
		"--sizes 1.5":                  "whole number",
		"--sizes 1e30":                 "at most",
	} {
		invoke(t, smallCurve(flags)...).expect(exitUsage, phrase)
	}
	invoke(t, smallCurve("--sizes 1e12")...).expect(exitFailure, "memory")
}
