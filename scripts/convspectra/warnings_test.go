package main

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// The tables in testdata/faults are uniform inputs, with a smooth target and noise.
const faults = "testdata/faults/"

func invokef(t *testing.T, format string, args ...any) outcome {
	t.Helper()
	return invoke(t, shellWords(fmt.Sprintf(format, args...))...)
}

// quiet requires success, with no warning.
func (o outcome) quiet() outcome {
	o.t.Helper()
	if o.expect(exitOK); strings.Contains(o.stderr, "warning") {
		o.t.Errorf("healthy input draws a warning:\n%s", o.stderr)
	}
	return o
}

func (o outcome) testError() float64 {
	o.t.Helper()
	v, err := strconv.ParseFloat(regexp.MustCompile(`squared error: (\S+)`).FindStringSubmatch(o.expect(exitOK, "squared error").stderr)[1], 64)
	if err != nil {
		o.t.Fatal(err)
	}
	return v
}

// A network is homogeneous, so it fits c·(1, 3) to the targets (1, 2): c = 0.7.
func TestFitOnParallelInputs(t *testing.T) {
	o := invoke(t, "fit", "--kernel", "ntk:depth=2", "--ridge=0", "--no-center", "--no-standardize", "--train", tempFile(t, "a.csv", "0.1,0.2,1\n0.3,0.6,2\n0.5,0.1,3\n"), "--test", tempFile(t, "b.csv", "0.2,0.4\n"))
	wantColumn(t, o.expect(exitOK, "singular (rank 2 of 3)"), "prediction", 1.4)
}

func TestLeaveOneOutIgnoresRepeats(t *testing.T) {
	const line = "fit --kernel fc:alpha=2 --ridge loo --test " + faults + "held-out.csv --train"
	twice := tempFile(t, "twice.csv", strings.Repeat(readText(t, faults+"once.csv"), 2))
	got, want := invoke(t, append(strings.Fields(line), twice)...).testError(), invokef(t, line+" "+faults+"once.csv").quiet().testError()
	if math.Abs(got-want) > 1e-5 {
		t.Errorf("the test error is %v with every row twice, and %v with it once", got, want)
	}
	invoke(t, "curve", "--data", twice, "--student", "fc", "--ridge", "0.001", "--sizes", "64").expect(exitOK, "100 examples repeat")
	if o := fitTables(t, "0,1\n0,1\n1,2\n1,2\n2,3\n2,3\n", "1\n", "--ridge", "loo"); strings.Contains(o.stderr, "--ridge loo") {
		t.Errorf("it advises what was done:\n%s", o.stderr)
	}
}

func TestUselessFitsNameTheirRemedies(t *testing.T) {
	const digits = "fit --classify --train digits --train-rows 200 --test digits --test-rows 1701- --kernel "
	for _, c := range []struct{ spec, phrase, remedy string }{
		{"cntk:depth=2,q=3,head=eqnet", "head=trace", "cntk:depth=2"},
		{"fc:sigma=0.02", "vanishes", "fc:sigma=auto"},
		{"local:s=3,sigma=0.1", "vanishes", "local:s=3,sigma=auto"},
		{"conv:s=6,sigma=1e+07,stride=2", "nearly the same", "conv:s=6,stride=2,sigma=auto"},
	} {
		if o := invokef(t, digits+"%s", c.spec).expect(exitOK, "warning: "+c.spec, c.phrase); strings.Contains(o.stderr, "repeated") {
			t.Errorf("%s is blamed on repeated examples", c.spec)
		}
		invokef(t, digits+"%s", c.remedy).quiet()
	}
	invokef(t, "curve --data digits --rows 200 --classify --student fc:sigma=0.02 --predict").expect(exitOK, "sigma=auto")
	invokef(t, "curve --teacher fc --student conv:s=2,sigma=1e-4 --dim 3 --sizes 32").expect(exitOK, "vanishes")
}

func TestAutoSigmaIsPrintedAndFollowsStandardizing(t *testing.T) {
	// The distances are 100, 200 and 300, and the deviation is 124.7.
	table := tempFile(t, "a.csv", "0,1\n100,2\n300,1\n")
	o := invoke(t, "fit", "--kernel", "fc:sigma=auto", "--train", table, "--test", table, "--ridge=0", "--no-standardize")
	wantColumn(t, o.expect(exitOK, "fitted fc:sigma=200 "), "prediction", 1, 2, 1)
	invoke(t, "fit", "--kernel", "fc:sigma=auto", "--train", table, "--test", table, "--standardize").expect(exitOK, "fitted fc:sigma=1.6 ")
	invoke(t, "gram", "--kernel", "fc:sigma=auto", "--ignore", "2", table).expect(exitOK, "is fc:sigma=200,")
	invokef(t, "curve --teacher fc:sigma=auto --student fc --dim 1 --sizes 8").expect(exitOK, "is fc:sigma=0.")
	invokef(t, "spectrum --kernel fc:sigma=auto --k 1").expect(exitUsage, "give a number")
	invokef(t, "gram --kernel fc:sigma=auto,alpha=3 absent.csv").expect(exitUsage, "alpha")
}

func TestCenter(t *testing.T) {
	const fit = "fit --kernel ntk:depth=3 --standardize --ridge loo --train %[1]s --train-rows 100 --test %[1]s --test-rows 101- %s"
	invokef(t, fit, faults+"offset.csv", "--no-center").expect(exitOK, "no intercept", "--center")
	// The targets vary by 0.41 about 1001.
	if got := invokef(t, fit, faults+"offset.csv", "").quiet().testError(); got > 0.41*0.41 {
		t.Errorf("with centring the test error is %v", got)
	}
	invokef(t, "curve --data %soffset.csv --student fc --no-center", faults).expect(exitOK, "no intercept")
	invokef(t, "curve --data %soffset.csv --student fc", faults).quiet()
	// Far from its points the fit returns to the training mean, and the test error is in the targets' own units.
	wantColumn(t, fitTables(t, "0,10\n1,30\n", "1000,23\n", "--center").expect(exitOK, "error: 9 "), "prediction", 20)
}

func TestSummaryNamesTheTarget(t *testing.T) {
	const table = "label,a,b\n1,0.5,0\n2,0.7,0\n"
	fitTables(t, table, table).expect(exitOK, `the target is column 3 ("b")`)
	fitTables(t, table, table, "--target", "label,a").expect(exitOK, `columns 1 ("label"), 2 ("a")`)
}

func TestCurveOfRoundingHasNoExponent(t *testing.T) {
	if o := invokef(t, "curve --teacher fc:alpha=2,sigma=1e6 --student fc:sigma=1e6 --dim 2 --sizes 32,128").expect(exitOK, "lost in rounding"); strings.Contains(o.stderr, "β") {
		t.Errorf("it fits an exponent:\n%s", o.stderr)
	}
	invokef(t, "curve --teacher fc:alpha=2 --student fc:alpha=2 --dim 1 --sizes 2,3,64").expect(exitOK, "at P = 64 the error is lost", "over P = 2…3")
}

func TestCurveMarksAFalsePredictionRough(t *testing.T) {
	invokef(t, "curve --teacher fc --student fc:alpha=2 --domain sphere --dim 4 --predict --sizes 128").expect(exitOK, "rough at P = 128")
	invokef(t, "curve --teacher fc:alpha=2 --student fc --domain sphere --dim 3 --predict --sizes 128").expect(exitOK, "rough at P = 128")
}
