package main

import (
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
)

// gramOf returns the matrix that the gram command prints.
func gramOf(t *testing.T, args ...string) *mat.Dense {
	t.Helper()
	records := invoke(t, append([]string{"gram", "--kernel"}, args...)...).records()
	m := mat.NewDense(len(records), len(records[0]), nil)
	for i, record := range records {
		for j, cell := range record {
			v, err := strconv.ParseFloat(cell, 64)
			if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
				t.Fatalf("%q: entry (%d, %d) is %s", args, i, j, cell)
			}
			m.Set(i, j, v)
		}
	}
	return m
}

func TestGramOfHardValues(t *testing.T) {
	for _, c := range []struct {
		spec, x, y string
		want, tol  float64
	}{
		{"fc:c=ntk", "0,0", "0,0", 1, 0},
		{"fc:c=ntk", "0,0", "1,0", 0.9091549430918953, 3e-16},
		{"fc:c=ntk", "1,1", "1,1", 3, 0},
		{"cntk:depth=2,q=2,head=trace", "0,0,0,1", "0,0,0,1", 0.75, 0},
		{"cntk:depth=2,q=2,head=gap", "0,0,0,0", "1,-2,3,4", 0, 0},
		{"fc", "50000", "50000.001", math.Exp(-0.001), 1e-10},
		{"fc:sigma=1", "0", "1e6", 0, 0},
		{"fc", "0,1,2,3,4,5", "0,1,2,3,4,6.500", math.Exp(-1.5), 1e-15},
	} {
		got := gramOf(t, c.spec, tempFile(t, "x.csv", c.x), tempFile(t, "y.csv", c.y)).At(0, 0)
		if math.Abs(got-c.want) > c.tol {
			t.Errorf("%s of (%s) and (%s) is %v, want %v", c.spec, c.x, c.y, got, c.want)
		}
	}
}

// A patch of zeros has no direction, and many of the digits have one.
func TestGramOfDigitsWithBlankPatches(t *testing.T) {
	const rows = 8
	digits, blank := dataset.Digits(), 0
	for i := range rows {
		image := mat.NewDense(8, 8, digits.X.RawRowView(i))
		for corner := range 36 {
			if r, c := corner/6, corner%6; mat.Sum(image.Slice(r, r+3, c, c+3)) == 0 {
				blank++
			}
		}
	}
	if blank == 0 {
		t.Fatal("these digits have no blank patch")
	}
	for _, spec := range []string{"cntk:depth=3,first=3,head=gap,pad=zero", "cntk:depth=3,head=trace", "cgpk:depth=2,first=3,head=gap", "conv:c=ntk,s=3,pad=none"} {
		args := []string{spec, "--rows", strconv.Itoa(rows), "digits"}
		gram, cross := gramOf(t, args...), gramOf(t, append(args, "digits")...)
		if !mat.EqualApprox(gram, cross, 1e-13) || !new(mat.Cholesky).Factorize(mat.NewSymDense(rows, gram.RawMatrix().Data)) {
			t.Errorf("%s: the Gram matrix differs from the cross matrix with a copy, or is not positive definite", spec)
		}
	}
}

func TestValuesThatAreNotFiniteAreLocated(t *testing.T) {
	good := tempFile(t, "good.csv", "1,2,3\n4,5,6\n")
	for _, cell := range []string{"NaN", "-Inf", "1e999"} {
		bad := tempFile(t, "bad.csv", "1,2,3\n4,"+cell+",6\n7,8,9\n")
		for _, args := range [][]string{
			{"gram", "--kernel", "fc", good, bad},
			{"fit", "--kernel", "fc", "--train", bad, "--test", good},
			{"fit", "--kernel", "fc", "--train", good, "--test", bad},
			{"curve", "--student", "fc", "--data", bad},
		} {
			invoke(t, args...).expect(exitFailure, "bad.csv, row 2, column 2")
		}
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	want := invoke(t, smallCurve("--threads 1")...).column("error")
	if got := invoke(t, smallCurve("--threads 4096 --sizes 8")...).column("error"); !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v on 4096 threads, and %v on one", got, want)
	}
}

func TestSpectrumRefusesWhatCannotBeDone(t *testing.T) {
	npy := filepath.Join(t.TempDir(), "a.npy")
	for line, phrase := range map[string]string{
		"cntk:depth=1000,q=1023,pad=zero --k 1 --dim 65536": "connections",
		"cntk:depth=2 --k 1,1:1":                            `"1:1"`,
		"gpk:depth=1 --k 300 --zeta 3072":                   "438 digits",
	} {
		invoke(t, append(strings.Fields("spectrum --kernel "+line), "-o", npy)...).expect(exitUsage, phrase)
	}
}
