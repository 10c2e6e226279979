package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// Two points have the eigenvectors (1, 1) and (1, -1), whatever the kernel.
func TestSpectrumOfTwoExamples(t *testing.T) {
	o := invoke(t, "spectrum", "--kernel", "fc:sigma=2", "--no-center", "--data", tempFile(t, "two.csv", "x,y\n0.5,3\n2.5,1\n"))
	for name, want := range map[string][]float64{
		"rank": {1, 2}, "eigenvalue": {(1 + 1/math.E) / 2, (1 - 1/math.E) / 2}, "power": {4, 1}, "cumulative": {0.8, 1},
	} {
		if got := o.column(name); !floats.EqualApprox(got, want, 1e-12) {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
}

func TestSpectrumWithoutTargets(t *testing.T) {
	points := tempFile(t, "two.csv", "x,y\n0.5,0.5\n3.5,4.5\n") // 5 apart, if both columns are inputs
	o := invokeLine(t, "spectrum --kernel fc:sigma=5 --no-targets --data _", points)
	if got, want := o.column("eigenvalue"), []float64{(1 + 1/math.E) / 2, (1 - 1/math.E) / 2}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("the eigenvalues are %v, want %v", got, want)
	}
	invokeLine(t, "spectrum --no-targets --data _", points).expect(exitUsage, "--kernel")
	invokeLine(t, "spectrum --kernel fc --no-targets --classify --data _", points).expect(exitUsage, "cannot go with")
}

func TestSpectrumOnData(t *testing.T) {
	digits := func(flags ...string) outcome {
		return invoke(t, append(strings.Fields("spectrum --data digits --rows 60 --classify --kernel fc:sigma=128"), flags...)...)
	}
	if records := digits("--kernel", "local:s=3,sigma=48").records(); len(records) != 121 || records[120][4] != "local:s=3,sigma=48" {
		t.Errorf("got %d records, the last %q", len(records), records[len(records)-1])
	}
	if got := digits("--spectrum-rows", "20").expect(exitOK, "20 of the 60").column("eigenvalue"); len(got) != 20 || math.Abs(floats.Sum(got)-1) > 1e-12 {
		t.Errorf("the eigenvalues of 20 examples are %v", got)
	}
	path := filepath.Join(t.TempDir(), "s.svg")
	digits("-o", path).expect(exitOK)
	if content, _ := os.ReadFile(path); !strings.Contains(string(content), "<svg") {
		t.Errorf("the plot starts with %.40q", content)
	}
	repeated := tempFile(t, "same.csv", "x,y\n0.5,3\n0.5,1\n")
	if got := invoke(t, "spectrum", "--kernel", "fc:sigma=1", "--no-center", "--data", repeated).expect(exitOK, "rank 1 of 2").column("cumulative"); !floats.EqualApprox(got, []float64{0.8}, 1e-12) {
		t.Errorf("with a repeated input the shares are %v", got)
	}
	digits("--k", "1").expect(exitUsage, "takes the place")
	invoke(t, strings.Fields("spectrum --kernel ntk --k 1 --classify")...).expect(exitUsage, "need --data")
	invoke(t, strings.Fields("spectrum --kernel ntk")...).expect(exitUsage, "--k", "--data")
}
