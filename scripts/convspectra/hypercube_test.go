package main

import (
	"math"
	"strings"
	"testing"
)

func TestThreeWaysToNameTheHypercube(t *testing.T) {
	// The layer's covariance is the mean ρ of three products, and the kernel is (ρ·κ0(ρ) + κ1(ρ))/2. Its
	// odd part is ρ/2, and its even part is 1/2 at ρ = ±1. A pixel is in 3 of the 10 windows, and a pair in 2.
	even := (2*math.Asin(1.0/3)/3 + math.Sqrt(8)/3) / (2 * math.Pi)
	for _, domain := range []string{"--shape 10x1", "--dim 10 --zeta 1", "--domain hypercube --dim 10"} {
		args := append([]string{"spectrum", "--kernel", "ntk[conv(3,pad=circular) relu gap dense]", "--k", "1,1:1"}, strings.Fields(domain)...)
		wantColumn(t, invoke(t, args...).expect(exitOK), "eigenvalue", 0.3/6, 0.2*(0.5-even)/4)
	}
	const line = "curve --teacher fc --student fc --sizes 8 --predict "
	want := invokef(t, line+"--domain hypercube --dim 6").expect(exitOK).stdout
	for _, domain := range []string{"--domain multisphere --shape 6x1", "--dim 6 --zeta 1"} {
		if got := invokef(t, line+"%s", domain).expect(exitOK).stdout; got != want {
			t.Errorf("%s gives\n%sand the hypercube\n%s", domain, got, want)
		}
	}
}

func TestRepeatedPointsDrawNoWarning(t *testing.T) {
	o := invokef(t, "curve --teacher product:at=0:1 --student ntk:depth=2 --domain hypercube --dim 5 --sizes 32,640 --trials 4 --predict").expect(exitOK)
	if errs := o.column("error"); strings.Contains(o.stderr, "warning") || !(errs[0] > 0.01) || errs[1] != 0 {
		t.Errorf("%s%s", o.stderr, o.stdout)
	}
}

func TestBadValuesOnTheHypercube(t *testing.T) {
	const spectrum, curve = "spectrum --kernel fc --domain hypercube ", "curve --student fc --sizes 4 "
	for line, want := range map[string]string{
		spectrum + "--k 1:2":                                  "only the degrees 0 and 1",
		spectrum + "--k 1 --zeta 3":                           "--zeta is 3",
		spectrum + "--k 1 --shape 4x4":                        "4x4x1",
		"spectrum --kernel fc --domain sphere --zeta 1 --k 1": "--domain hypercube",
		curve + "--teacher harmonic:k=2 --zeta 1 --dim 4":     "only the degrees 0 and 1",
		curve + "--teacher product:at=1:1 --zeta 1 --dim 4":   "twice",
		curve + "--teacher harmonic:k=1 --shape 4":            "--domain hypercube",
	} {
		invokef(t, "%s", line).expect(exitUsage, want)
	}
}

// Under the trace head a single pixel has the eigenvalue 0.05·10/6. A window of 2 scales the wave of frequency f by cos²(πf/6).
func TestAPooledHeadHasARowForEachEigenvalue(t *testing.T) {
	line := func(pool string) []string {
		return []string{"spectrum", "--kernel", "ntk[conv(3,pad=circular) relu " + pool + " flatten dense]", "--shape", "6x1", "--k", "1,1:0:1:0:1"}
	}
	o := invoke(t, line("pool(2,stride=1,pad=circular)")...).expect(exitOK)
	wantColumn(t, o, "eigenvalue", 1.0/12, 0.75/12, 0.25/12, 0)
	wantColumn(t, o, "multiplicity", 1, 2, 2, 1)
	invoke(t, line("pool(4)")...).expect(exitFailure, "pool(4) does not go evenly round its 6 pixels")
}
