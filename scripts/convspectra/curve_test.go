package main

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// smallCurve returns a quick command line, with more flags.
func smallCurve(flags string, more ...string) []string {
	return append(strings.Fields("curve --teacher conv:s=2 --student local:s=2 --dim 4 --sizes 8,32 "+flags), more...)
}

func trialFiles(t *testing.T, store string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(store, "*.json"))
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func sameCurveOutput(t *testing.T, got, want outcome) {
	t.Helper()
	for _, name := range []string{"P", "error", "stderr"} {
		if !floats.EqualApprox(got.column(name), want.column(name), 1e-12) {
			t.Errorf("got\n%swant\n%s", got.stdout, want.stdout)
		}
	}
}

func TestCurveFlagsReachTheLibrary(t *testing.T) {
	for _, c := range []struct {
		flags    string
		domain   dataset.Sampler
		channels int
		o        curve.Options
	}{
		{"", dataset.Cube{Dim: 4}, 1, curve.Options{Seed: 1}},
		{"--domain sphere --trials 3 --seed 0 --test-points 9 --estimator sampled", dataset.Sphere{Dim: 4}, 1,
			curve.Options{Trials: 3, TestPoints: 9, Estimator: curve.Sampled}},
		{"--domain torus --ridge 0.01 --ridge-decay 0.3 --stage 4:8 --stage 2:32:50", dataset.Torus{Dim: 4}, 1,
			curve.Options{Seed: 1, Ridge: curve.Ridge{Lambda: 0.01, Decay: 0.3}, Stages: []curve.Stage{{Trials: 4, MaxSize: 8}, {Trials: 2, TestPoints: 50}}}},
		{"--domain multisphere --zeta 2 --ridge-decay 0.4", dataset.Multisphere{Pixels: 4, Zeta: 2}, 2,
			curve.Options{Seed: 1, Ridge: curve.Ridge{Lambda: 1, Decay: 0.4}}},
	} {
		shape := kernel.Shape{Channels: c.channels}
		c.o.Sizes = []int{8, 32}
		want, err := curve.Simulate(t.Context(), kernel.Conv{Filter: 2, Shape: shape}, kernel.Local{Filter: 2, Shape: shape}, c.domain, c.o)
		if err != nil {
			t.Fatal(err)
		}
		got := invoke(t, smallCurve(c.flags)...).expect(exitOK, "β = ")
		if !strings.HasPrefix(got.stdout, "P,error,stderr\n8,") ||
			!floats.EqualApprox(got.column("error"), want.Error, 1e-12) || !floats.EqualApprox(got.column("stderr"), want.StdErr, 1e-12) {
			t.Errorf("%s: got\n%swant %+v", c.flags, got.stdout, want)
		}
	}
}

func TestCurveOfOneTrialHasNoStandardError(t *testing.T) {
	if row := invoke(t, smallCurve("--trials 1")...).records()[1]; len(row) != 3 || row[2] != "" {
		t.Errorf("the row is %q", row)
	}
}

func TestCurvePrediction(t *testing.T) {
	const spec = "conv:c=chordal,s=1"
	got := invoke(t, "curve", "--teacher", spec, "--student", spec, "--domain", "torus", "--dim", "9", "--sizes", "128", "--predict")
	measured, stderr, predicted := got.column("error")[0], got.column("stderr")[0], got.column("predicted")[0]
	if !(math.Abs(predicted-measured) <= 0.01*measured+5*stderr) {
		t.Errorf("predicted %v, measured %v ± %v", predicted, measured, stderr)
	}
}

func TestCurveOfSeveralStudents(t *testing.T) {
	both := smallCurve("--student conv:s=2,sigma=2")
	records := invoke(t, both...).records()
	if len(records) != 5 || records[0][3] != "student" || records[1][3] != "local:s=2" || records[4][3] != "conv:s=2,sigma=2" {
		t.Errorf("the table is %q", records)
	}
	for name, mark := range map[string]string{"a.png": "PNG", "a.svg": "<svg", "a.pdf": "%PDF"} {
		path := filepath.Join(t.TempDir(), name)
		invoke(t, append(both, "-o", path)...).expect(exitOK)
		if content, err := os.ReadFile(path); err != nil || !bytes.Contains(content, []byte(mark)) {
			t.Errorf("%s lacks %q, error %v", name, mark, err)
		}
	}
}

func TestCurveReportsASingularStudent(t *testing.T) {
	invoke(t, strings.Fields("curve --teacher fc --student fc --domain sphere --dim 1 --sizes 4,8")...).expect(exitOK, "singular")
}

func TestCurveRefusals(t *testing.T) {
	for flags, phrase := range map[string]string{
		"--domain ball":                  "cube, sphere, torus, multisphere",
		"--estimator exact":              "sampled",
		"--zeta 3":                       "--domain multisphere",
		"--domain multisphere --zeta -1": "at least 1",
		"--domain multisphere --zeta 0":  "at least 1",
		"--dim 1000000000":               "more than",
		"--dim 0":                        "--dim",
		"--dim 1":                        "--teacher",
		"--student cnn":                  "conv",
		"--sizes 0":                      "at least 1",
		"--trials 0":                     "--trials",
		"--test-points 0":                "--test-points",
		"--stage 4":                      "TRIALS:SIZE",
		"--stage 1:2:3:4":                "TRIALS:SIZE",
		"--stage 4:8":                    "no stage reaches",
		"--stage 4:32 --trials 2":        "not both",
		"--ridge -1":                     "ridge",
		"--ridge NaN":                    "ridge",
		"--shard 0/2":                    "--store",
		"--shard 2/2":                    "0 ≤ I < N",
		"--student fc -o curves.npy":     ".csv",
	} {
		invoke(t, smallCurve(flags)...).expect(exitUsage, phrase)
	}
	invoke(t, "curve", "--student", "fc").expect(exitUsage, "--teacher")
	invoke(t, smallCurve("--sizes 5000000")...).expect(exitFailure, "TB of memory")
	invoke(t, smallCurve("--store", tempFile(t, "file", ""))...).expect(exitFailure, "store")
}

func TestCurveInSevenTrialsOverThreeShards(t *testing.T) {
	store := t.TempDir()
	for _, shard := range []string{"2/3", "0/3", "1/3"} {
		before := len(trialFiles(t, store))
		got := invoke(t, smallCurve("--trials 7 --threads 1 --shard "+shard, "--store", store)...).expect(exitOK)
		if share := len(trialFiles(t, store)) - before; got.stdout != "" || share < 2 || share > 3 {
			t.Errorf("shard %s did %d trials, and printed %q", shard, share, got.stdout)
		}
	}
	files := trialFiles(t, store)
	if len(files) != 7 {
		t.Fatalf("the store holds %q", files)
	}
	if err := os.Truncate(files[3], 100); err != nil {
		t.Fatal(err)
	}
	got := invoke(t, smallCurve("--trials 7", "--store", store)...).expect(exitOK, files[3], "truncated")
	sameCurveOutput(t, got, invoke(t, smallCurve("--trials 7 --threads 8")...))
}

func TestCurveResumesAfterAKill(t *testing.T) {
	const variable = "CONVSPECTRA_TEST_STORE"
	if store := os.Getenv(variable); store != "" {
		invoke(t, smallCurve("--trials 50000", "--store", store)...) // until it is killed
		return
	}
	skipUnderEmulator(t)
	store := t.TempDir()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"="+store)
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(2 * time.Minute); len(trialFiles(t, store)) < 5; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("no trials appeared")
		}
	}
	if err := child.Process.Kill(); err != nil || child.Wait() == nil {
		t.Fatalf("the run was not killed: %v", err)
	}

	// The run is cut down to a little more than was done.
	files := trialFiles(t, store)
	before, err := os.Stat(files[0])
	if err != nil {
		t.Fatal(err)
	}
	args := smallCurve("--trials", strconv.Itoa(len(files)+5))
	got := invoke(t, append(slices.Clone(args), "--store", store)...)
	sameCurveOutput(t, got, invoke(t, args...))
	if after, err := os.Stat(files[0]); err != nil || !os.SameFile(before, after) || strings.Contains(got.stderr, "warning") {
		t.Errorf("a finished trial was lost (%v): %s", err, got.stderr)
	}
}
