package main

import (
	"math"
	"strings"
	"testing"
)

// Far points have the Gram matrix I, so each is learnt at the rate 1/P + λ.
func TestFitStopsAtATime(t *testing.T) {
	const table = "0,1\n1e6,5\n"
	learnt := 1 - math.Exp(-1.5)
	wantColumn(t, fitTables(t, table, table, "--time", "3").expect(exitOK, "stopped at time 3"), "prediction", learnt, 5*learnt)
	wantColumn(t, fitTables(t, table, table, "--time", "1.5", "--ridge", "0.5"), "prediction", learnt/2, 5*learnt/2)
	wantColumn(t, fitTables(t, table, table, "--time", "3", "--center"), "prediction", 3-2*learnt, 3+2*learnt)
	wantColumn(t, fitTables(t, table, table, "--time", "0"), "prediction", 0, 0)
	wantColumn(t, fitTables(t, table, table, "--time", "inf"), "prediction", 1, 5)
}

// Twins are learnt twice as fast, and a stopped fit is not that of least squares.
func TestFitStopsOnDuplicates(t *testing.T) {
	o := fitTables(t, "0,1\n0,3\n1e6,5\n", "0\n1e6\n", "--time", "3")
	wantColumn(t, o, "prediction", 2*(1-math.Exp(-2)), 5*(1-math.Exp(-1)))
	if strings.Contains(o.stderr, "least-squares") {
		t.Errorf("the summary is %q", o.stderr)
	}
}

func TestFitRefusesBadTimes(t *testing.T) {
	const table = "0,1\n1,2\n"
	for _, time := range []string{"-1", "nan", "-inf", "1,2", "5s", ""} {
		fitTables(t, table, table, "--time="+time).expect(exitUsage, "--time: ")
	}
	fitTables(t, table, table, "--time", "-1").expect(exitUsage, "--time")
	fitTables(t, table, table, "--time", "1", "--ridge", "loo").expect(exitUsage, "trained to the end")
}
