package main

import (
	"math"
	"path/filepath"
	"strings"
	"testing"
)

func invokeLine(t *testing.T, line string, paths ...string) outcome {
	t.Helper()
	words := strings.Fields(line)
	for i, word := range words {
		if word == "_" {
			words[i], paths = paths[0], paths[1:]
		}
	}
	return invoke(t, words...)
}

// testSummary returns the line that reports the test error or accuracy.
func (o outcome) testSummary() string {
	o.t.Helper()
	_, rest, _ := strings.Cut(o.expect(exitOK, "\ntest ").stderr, "\ntest ")
	line, _, _ := strings.Cut(rest, "\n")
	return line
}

func TestPredictEqualsFit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "m.npz")
	for flags, also := range map[string]string{
		"--kernel local:s=3,sigma=auto --classify --standardize":       "--variance",
		"--kernel cntk:depth=2,head=trace --center --ridge loo":        "--variance",
		"--kernel fc:sigma=auto --standardize --center --time 100":     "",
		"--kernel conv:s=3,stride=2,sigma=auto --center --ridge 0.001": "",
	} {
		fit := invokeLine(t, "fit --train digits --train-rows 60 --test digits --test-rows 1771- --save _ "+flags+" "+also, path).expect(exitOK, "saved the model")
		if got := invokeLine(t, "predict _ digits --rows 1771- "+also, path).expect(exitOK, fit.testSummary()); got.stdout != fit.stdout || len(got.records()) != 28 {
			t.Errorf("%s: fit printed\n%s\nand predict\n%s", flags, fit.stdout, got.stdout)
		}
	}
}

func TestPredictFindsItsColumns(t *testing.T) {
	path := filepath.Join(t.TempDir(), "m.npz")
	save := func(table, flags string) {
		if o := invokeLine(t, "fit "+interpolate+" --train _ --save _ "+flags, tempFile(t, "train.csv", table), path).expect(exitOK); o.stdout != "" {
			t.Errorf("fit printed %q", o.stdout)
		}
	}
	predict := func(table string) outcome { return invoke(t, "predict", path, tempFile(t, "x.csv", table)) }
	save("5,70,0,1\n6,90,2,0\n", "--target 1 --ignore 2")
	wantColumn(t, predict("6,80,2,0\n").expect(exitOK, "--ignore 2", "has the inputs of a training example"), "prediction", 6)
	wantColumn(t, predict("2,0\n").expect(exitOK, "lacks the columns"), "prediction", 6)
	predict("1,2,3,4,5,6\n").expect(exitFailure, "it has 4 inputs, and the training set has 2")

	save("a,b,u,v\n0,1,5,7\n2,0,6,8\n", "--target u,v")
	wantColumn(t, predict("b,a\n0,2\n"), "prediction_v", 8)
	predict("a,c\n0,2\n").expect(exitFailure, `column "b"`)

	save("0,1,2,3,4,6,5\n2,0,1,1,1,1,6\n", "--header no --time 1")
	invokeLine(t, "predict _ digits --variance", path).expect(exitUsage, "stopped at time 1")
	invokeLine(t, "fit --kernel local:s=1,sigma=1 --ridge 0 --shape 2x3 --train _ --save _", tempFile(t, "t.csv", "7,1,2,3,4,6,5\n2,0,1,1,1,1,6\n"), path).expect(exitOK)
	invokeLine(t, "predict _ _ --shape 3x2", path, tempFile(t, "x.csv", "7,1,2,3,4,6\n")).expect(exitFailure, "the model takes 2x3")
}

// One point at 0 leaves the variance 1 − exp(−2|x|).
// One point of height 3 has the residual 3 at a prior deviation of 1, so the amplitude is 9.
func TestFitVariance(t *testing.T) {
	o := fitTables(t, "0,3\n", "0\n1\n", "--variance")
	wantColumn(t, o, "prediction", 3, 3/math.E)
	wantColumn(t, o, "variance", 0, -9*math.Expm1(-2))
}

func TestSaveIsCheckedFirst(t *testing.T) {
	missing, data := filepath.Join(t.TempDir(), "missing", "m.npz"), tempFile(t, "data.npz", "examples")
	invokeLine(t, "fit --kernel fc --train absent.csv --save _", missing).expect(exitFailure, "cannot write "+missing)
	invokeLine(t, "fit --kernel fc --train _ --save _", data+":x", data).expect(exitUsage, "overwrite the input")
	invokeLine(t, "predict _ digits", data).expect(exitFailure, data, "not a model")
	for flags, phrase := range map[string]string{
		"--kernel fc":                              "--save=FILE",
		"--kernel fc --save m.csv":                 "an .npz file",
		"--kernel fc --save m.npz --variance":      "need --test",
		"--kernel fc --test b --variance --time 1": "stopped at time 1",
		"--kernel precomputed --save m.npz":        "a kernel with a spec",
		"--kernel precomputed --test b --variance": "--test-diagonal",
	} {
		invokeLine(t, "fit --train a "+flags).expect(exitUsage, phrase)
	}
}
