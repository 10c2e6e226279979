package main

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestOneCommandMeasuresAndPredictsFurther(t *testing.T) {
	const line = "curve --domain sphere --dim 30 --teacher product:at=0:1,shifts=all --student ntk:depth=5 --student cyclic[ntk:depth=5] "
	plot, modes := filepath.Join(t.TempDir(), "panel.svg"), filepath.Join(t.TempDir(), "modes.csv")
	o := invokef(t, line+"--sizes 30,100 --trials 2 --extrapolate 1e6 -o - -o %s --modes %s", plot, modes)
	wantHeader(t, o, "P,error,stderr,predicted,rough,student")
	only := invokef(t, line+"--sizes 30,100,1e6 --predict-only").column("predicted")
	if records := o.records(); !slices.Equal(o.column("predicted"), only) || records[2][1] == "" || records[3][0]+records[3][1] != "1000000" {
		t.Errorf("the table is %q, and the predictions alone %v", records, only)
	}
	invokef(t, line+"--sizes 30 --trials 2 --extrapolate 1e3 --noise 0.1 --ridge best").expect(exitOK)
	invokef(t, line+"--sizes 30,100 --extrapolate 100").expect(exitUsage, "give larger sizes")
	invokef(t, "curve --teacher fc --student fc --dim 5 --sizes 8 --extrapolate 1e6").expect(exitFailure, "4096 sampled points", "P = 1000000")
	invokef(t, "curve --teacher product:at=1:1 --student fc --dim 5").expect(exitUsage, "--teacher", "coordinate 1 twice")
}

func TestPredictionFromSampledPoints(t *testing.T) {
	args := func(flags string) []string {
		const line = "curve --domain gaussian --dim 24 --teacher gpk:depth=1 --spectrum-rows 256 --sizes 8,48,128 "
		return append(strings.Fields(line+flags), "--student", "ntk[conv(3) relu pool(2,stride=2) conv(2) relu flatten dense]")
	}
	plot := filepath.Join(t.TempDir(), "rough.svg")
	for _, flags := range []string{"--predict -o - -o " + plot, "--predict --noise 0.1 --time 100", "--predict --noise 0.1 --ridge best"} {
		o := invoke(t, args(flags)...).expect(exitOK, "256 sampled points", "rough at P = 8", "rough at P = 128")
		predicted, rough := o.predictions()
		if measured := o.column("error")[1]; !slices.Equal(rough, []bool{true, false, true}) || math.Abs(predicted[1]-measured) > 0.15*measured {
			t.Errorf("%s:\n%s", flags, o.stdout)
		}
	}
	if content, _ := os.ReadFile(plot); !strings.Contains(string(content), "<svg") {
		t.Errorf("the plot starts with %.40q", content)
	}
	if last := invoke(t, args("--predict --sizes 256 --trials 1")...).expect(exitOK, "no prediction from P = 256").records()[4]; last[3]+last[4] != "" {
		t.Errorf("the last row is %q", last)
	}
	invoke(t, args("--predict-only --sizes 256")...).expect(exitFailure, "--spectrum-rows")
	invoke(t, args("--predict-only --budget 1ms")...).expect(exitFailure, "too costly", "--budget")
}

func TestSpectrumOfASample(t *testing.T) {
	// The linear kernel x·y/4 has four eigenvalues 1/4, and holds all of a linear target.
	o := invokef(t, "spectrum --kernel gpk[dense] --domain gaussian --dim 4 --sample 600 --teacher product:at=0,shifts=all").expect(exitOK, "rank 4 of 600")
	// Marchenko–Pastur puts their edges 16% away.
	if !floats.EqualApprox(o.column("eigenvalue"), []float64{0.25, 0.25, 0.25, 0.25}, 0.06) || math.Abs(o.column("cumulative")[3]-1) > 1e-9 {
		t.Errorf("got\n%s", o.stdout)
	}
	const cyclic = "spectrum --kernel cyclic[ntk:depth=2] --zeta 6 "
	exact := invokef(t, cyclic+"--k 0..2")
	wantColumn(t, exact, "multiplicity", 1, 1, 3)
	sampled := invokef(t, cyclic+"--domain sphere --sample 600").column("eigenvalue")
	for rank, degree := range []int{0, 1, 2, 2, 2} {
		if ratio := sampled[rank] / exact.column("eigenvalue")[degree]; math.Abs(ratio-1) > 0.25 {
			t.Errorf("eigenvalue %d is %v of that of degree %d", rank+1, ratio, degree)
		}
	}
	invokef(t, "spectrum --kernel cntk:depth=2,head=gap,pad=zero --dim 6 --k 1").expect(exitFailure, "not known", "--sample N")
	invokef(t, "spectrum --kernel fc --dim 3 --sample 100000").expect(exitFailure, "too costly")
	for flags, phrase := range map[string]string{
		"--domain gaussian --k 1": "--sample N", "--sample 9": "--sample needs --dim", "--sample 9 --k 1 --dim 2": "takes the place",
		"--sample 0 --dim 2": "at least 1", "--k 1 --teacher fc": "--teacher needs --sample",
	} {
		invokef(t, "spectrum --kernel fc %s", flags).expect(exitUsage, phrase)
	}
}

func TestACyclicModelIsSavedAndIgnoresShifts(t *testing.T) {
	train, saved := tempFile(t, "train.csv", "3,1,4,1\n5,9,2,6\n5,3,5,8\n9,7,9,3\n"), filepath.Join(t.TempDir(), "model.npz")
	invokef(t, "fit --kernel cyclic[fc:sigma=auto] --ridge 0 --train %s --save %s", train, saved).expect(exitOK)
	got := invokef(t, "predict %s %s", saved, tempFile(t, "shifted.csv", "4,3,1\n9,2,5\n")).column("prediction")
	if !floats.EqualApprox(got, []float64{1, 6}, 1e-9) {
		t.Errorf("the shifted rows get %v", got)
	}
}
