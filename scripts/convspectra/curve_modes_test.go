package main

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// leadingModes is the number of modes that the manual promises.
const leadingModes = 32

// modesOf runs a command line with --modes, and returns the file as if it had been printed.
func modesOf(t *testing.T, line string) outcome {
	t.Helper()
	path := filepath.Join(t.TempDir(), "modes.csv")
	o := invoke(t, append(strings.Fields(line), "--modes", path)...).expect(exitOK)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	o.stdout = string(text)
	return o
}

func TestModesOfAPatternOnAnImage(t *testing.T) {
	o := modesOf(t, "curve --teacher harmonic:k=0:1/1 --student local:s=2 --domain multisphere --shape 3x3x3 --sizes 64,128 --ridge 1e-4 --test-points 128")
	records := o.records()
	if got := strings.Join(records[0], ","); got != "index,eigenvalue,multiplicity,power,P,learnt,measured,stderr" || len(records) < 20 {
		t.Fatalf("%d rows under %s", len(records)-1, got)
	}
	power, learnt, measured, stderr := o.column("power"), o.column("learnt"), o.column("measured"), o.column("stderr")
	for i, record := range records[1:] {
		if want := map[bool]float64{true: 1}[record[0] == "0:1/1"]; math.Abs(power[i]-want) > 1e-12 {
			t.Errorf("%v: want the power %g", record, want)
		}
		if math.Abs(measured[i]-learnt[i]) > 0.02+4*stderr[i] || stderr[i] > 0.03 {
			t.Errorf("%v: the measurement is off", record)
		}
	}
	if slices.Max(power) == 0 {
		t.Error("the teacher's mode is not listed")
	}
}

func TestModesUnderEachCondition(t *testing.T) {
	const line = "curve --teacher harmonic:k=40 --student fc --domain sphere --dim 3 --predict-only --sizes 1e2,1e5"
	o := modesOf(t, line+" --student fc:sigma=2 --time 1e3,inf")
	records, learnt := o.records(), o.column("learnt")
	rows := 2 * (leadingModes + 1)
	if got := strings.Join(records[0], ","); got != "index,eigenvalue,multiplicity,power,P,learnt,time,student" || len(learnt) != 4*rows || records[rows][0] != "40" {
		t.Fatalf("%d rows under %s", len(learnt), got)
	}
	// On so many samples, gradient flow learns 1 − exp(−Λt) of a mode.
	if want := -math.Expm1(-1e3 * o.column("eigenvalue")[rows-1]); math.Abs(learnt[rows-1]-want) > 0.01*want || learnt[2*rows-1] < 0.9 {
		t.Errorf("degree 40 is learnt to %g, want %g, and in the end to %g", learnt[rows-1], want, learnt[2*rows-1])
	}
	if noisy := modesOf(t, line+" --noise 1e3 --ridge best").column("learnt"); noisy[rows-1] > 0.5 {
		t.Errorf("under heavy noise the best ridge learns %g of it", noisy[rows-1])
	}
}

func TestShardsMeasureModes(t *testing.T) {
	const line = "curve --teacher conv:c=chordal,s=2 --student conv:c=chordal,s=2 --domain torus --dim 5 --sizes 16 --trials 2 --test-points 16"
	stored := line + " --store " + t.TempDir()
	for _, shard := range []string{"0/2", "1/2"} {
		invoke(t, append(strings.Fields(stored), "--shard", shard, "--modes", filepath.Join(t.TempDir(), "unused.csv"))...).expect(exitOK)
	}
	if files, _ := os.ReadDir(strings.TrimPrefix(stored, line+" --store ")); len(files) != 2*(1+leadingModes) {
		t.Errorf("the shards stored %d trials", len(files))
	}
	if got, want := modesOf(t, stored).stdout, modesOf(t, line).stdout; got != want {
		t.Errorf("from the shards:\n%s\nin one run:\n%s", got, want)
	}
}

func TestBadModesAreRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	const teacher = "--teacher fc --dim 3 --domain sphere "
	for flags, want := range map[string]string{
		teacher + "--modes m.png":                                 "must be one of .csv",
		teacher + "--modes m.csv -o ./m.csv":                      "a file of its own",
		teacher + "--modes -":                                     "a file of its own",
		"--data digits --modes m.csv":                             "needs a teacher",
		"--teacher harmonic:k=1:0:1 --dim 2 --domain multisphere": "longer than the input",
		"--teacher harmonic:k=1:1 --dim 6 --domain sphere":        "the input is one pixel",
	} {
		invoke(t, strings.Fields("curve --student fc "+flags)...).expect(exitUsage, want)
	}
	invoke(t, strings.Fields("curve --student fc --teacher fc --dim 3 --modes m.csv")...).expect(exitFailure, "--modes needs the exact spectrum")
}
