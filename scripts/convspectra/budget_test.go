package main

import (
	"strings"
	"testing"
)

func TestBudget(t *testing.T) {
	const flags = "--kernel cntk:depth=2,q=2 --k 1:1"
	if got, want := invokeSpectrum(t, flags+" --budget 20m").expect(exitOK).stdout, invokeSpectrum(t, flags).stdout; got != want {
		t.Errorf("with a budget\n%s\nand without\n%s", got, want)
	}
	invokeSpectrum(t, flags+" --budget 1us").expect(exitFailure, "the limit is 1e-06 s", "--budget")
	invokeSpectrum(t, "--kernel cntk:depth=5 --k 9:9:9:9:9:9:9:9:9 --budget 20m").expect(exitFailure, "the limit is 20 min")
	for _, bad := range []string{"20", "0s", "-1m", "soon", "1e9h"} {
		invokeSpectrum(t, flags, "--budget", bad).expect(exitUsage, "--budget", "with its unit")
	}
	curve := "curve --teacher ntk:depth=1 --student ntk:depth=1 --domain sphere --dim 3 --sizes 8 --trials 1 --predict --budget 1ns"
	invoke(t, strings.Fields(curve)...).expect(exitOK, "no prediction", "--budget")
}
