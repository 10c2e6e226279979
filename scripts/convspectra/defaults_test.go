package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
)

// unlikeScales writes n noisy examples whose inputs differ in scale by 10⁶, and whose target is far from 0.
// The noise has the variance 4, and the target 168.
func unlikeScales(t *testing.T, seed uint64, n int, unit float64) (path string, targets []float64) {
	t.Helper()
	rng, rows := rand.New(rand.NewPCG(seed, 20)), make([][]float64, n)
	for i := range rows {
		a, b, c := rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()
		rows[i] = []float64{a, 1000 + 100*b, c / 1e4, unit * (200 + 10*a + 5*b + 3*b*b + 5*c + 2*rng.NormFloat64())}
		targets = append(targets, rows[i][3])
	}
	return tabulate(t, n, 4, "%v", func(i, j int) any { return rows[i][j] }), targets
}

func TestFitWithNoFlags(t *testing.T) {
	train, _ := unlikeScales(t, 1, 150, 1)
	test, targets := unlikeScales(t, 2, 1000, 1)
	saved := filepath.Join(t.TempDir(), "m.npz")
	o := invokeLine(t, "fit --train _ --test _ --interval 0.9 --variance --save _", train, test, saved).quiet()
	if got := o.expect(exitOK, "standardized", "the training mean would give 1").testError(); !(got < 2*4) {
		t.Errorf("the test error is %v, and the noise alone gives 4", got)
	}
	held, low, high := 0, o.column("low"), o.column("high")
	for i, y := range targets {
		if low[i] <= y && y <= high[i] {
			held++
		}
	}
	// The quantile of 150 residuals errs by 2.4 points, and the count of 1000 by 1.
	if held < 820 || held > 980 {
		t.Errorf("the 90%% intervals hold %d of 1000", held)
	}
	if again := invokeLine(t, "predict _ _ --interval 0.9 --variance", saved, test).expect(exitOK, o.testSummary()); again.stdout != o.stdout {
		t.Error("predict and fit print different tables")
	}

	chosen := regexp.MustCompile(`fitted (\S+) .* with ridge (\S+),`).FindStringSubmatch(o.stderr)
	if again := invokeLine(t, "fit --train _ --test _ --interval 0.9 --variance --standardize --kernel "+chosen[1]+" --ridge "+chosen[2], train, test); again.stdout != o.stdout {
		t.Errorf("the printed choice %q gives another table", chosen[1:])
	}

	inThousandths, _ := unlikeScales(t, 1, 150, 1000)
	scaled := invokeLine(t, "fit --train _ --test _ --interval 0.9 --variance", inThousandths, test)
	for column, factor := range map[string]float64{"prediction": 1e3, "high": 1e3, "variance": 1e6} {
		if got, want := scaled.column(column)[0], factor*o.column(column)[0]; !scalar.EqualWithinRel(got, want, 1e-5) {
			t.Errorf("in other units %s is %v, want %v", column, got, want)
		}
	}
}

func TestTestTargetsChangeNoPrediction(t *testing.T) {
	train, _ := unlikeScales(t, 3, 40, 1)
	test, _ := unlikeScales(t, 4, 10, 1)
	other, _ := unlikeScales(t, 4, 10, -50)
	const line = "fit --train _ --test _ --interval 0.8"
	if a, b := invokeLine(t, line, train, test).quiet(), invokeLine(t, line, train, other); a.stdout != b.stdout {
		t.Errorf("got\n%s\nand with other test targets\n%s", a.stdout, b.stdout)
	}
}

// A sine of 6 periods needs a σ far below the median distance.
func TestWidthsGoBeyondTheFirstFew(t *testing.T) {
	table := tabulate(t, 120, 2, "%v", func(i, j int) any {
		x := math.Mod(float64(i)*math.Phi, 1)
		return []float64{x, math.Sin(12 * math.Pi * x)}[j]
	})
	if got := invokeLine(t, "fit --kernel fc:alpha=2 --train _ --train-rows 80 --test _ --test-rows 81-", table, table).testError(); !(got < 1e-4) {
		t.Errorf("the test error is %v", got)
	}
}

// The wide kernel that is best at the end of training has learnt little at an early time.
func TestChoiceKnowsTheTime(t *testing.T) {
	train, _ := unlikeScales(t, 1, 100, 1)
	test, _ := unlikeScales(t, 2, 100, 1)
	const line = "fit --train _ --test _ "
	atTheEnd := regexp.MustCompile(`fitted (\S+)`).FindStringSubmatch(invokeLine(t, line, train, test).stderr)[1]
	chosen, other := invokeLine(t, line+"--time 30", train, test), invokeLine(t, line+"--time 30 --standardize --kernel "+atTheEnd, train, test)
	if !(chosen.testError() < other.testError()/2) {
		t.Errorf("the error is %v, and %v with %s", chosen.testError(), other.testError(), atTheEnd)
	}
}

func TestRanking(t *testing.T) {
	const line = "fit --classify --train digits --train-rows 120 --kernel cntk:depth=2 --kernel local:s=9 --kernel fc:sigma=0.5 --kernel fc "
	records := invokeLine(t, line+"--ranking -").expect(exitOK, "warning: local:s=9 is left out").records()
	if len(records) != 5 || strings.Join(records[0], ",") != "kernel,ridge,loo,stderr,evidence" || strings.Join(records[4], "") != "local:s=9" ||
		!strings.HasPrefix(records[1][0], "fc:sigma=") || records[2][0] != "cntk:depth=2,q=3,head=trace" || records[3][0] != "fc:sigma=0.5" {
		t.Fatalf("got %q", records)
	}
	const test = "--test digits --test-rows 1701- --scores"
	best := invokeLine(t, line+test).expect(exitOK, "the commonest class")
	if alone := invokeLine(t, "fit --classify --train digits --train-rows 120 --kernel "+records[1][0]+" "+test).quiet(); alone.stdout != best.stdout {
		t.Error("the best of the ranking is not what was fitted")
	}
	for i, record := range best.records()[1:] {
		scores := make([]float64, 10)
		for class := range scores {
			scores[class] = best.column(fmt.Sprint("score_", class))[i]
		}
		if fmt.Sprint(floats.MaxIdx(scores)) != record[0] || math.Abs(floats.Sum(scores)-1) > 1e-9 {
			t.Fatalf("row %d is %q", i+1, record)
		}
	}
}

func TestShardsMakeTheSameChoice(t *testing.T) {
	train, _ := unlikeScales(t, 5, 60, 1)
	test, _ := unlikeScales(t, 6, 9, 1)
	store := t.TempDir()
	for i, threads := range []int{1, 2} {
		invokeLine(t, fmt.Sprintf("fit --train _ --test _ --store _ --shard %d/2 --threads %d", i, threads), train, test, store).expect(exitOK)
	}
	tiles := tilesIn(store)
	got, want := invokeLine(t, "fit --train _ --test _ --store _", train, test, store), invokeLine(t, "fit --train _ --test _", train, test)
	if len(tiles) != 2 || len(tilesIn(store)) != 2 || got.quiet().stdout != want.stdout {
		t.Errorf("the shards left %d tiles, and the last run %d", len(tiles), len(tilesIn(store)))
	}
}

func TestDefaultsRefuseBadInput(t *testing.T) {
	good, _ := unlikeScales(t, 7, 12, 1)
	for _, c := range []struct {
		table, flags string
		code         int
		phrase       string
	}{
		{"a,y\n0.5,7\n1.5,7\n2.5,7\n", "", exitFailure, "the target is 7 in every example"},
		{"a,y\n0.5,1\n1.5,7\n", "", exitFailure, "3 training examples or more"},
		{"a,y\n0.5,cat\n1.5,cat\n2.5,dog\n", "--classify", exitFailure, `"dog" has one training example`},
		{"a,y\n0.5,1\n0.5,2\n0.5,4\n", "--kernel fc", exitFailure, "inputs that differ"},
		{"", "--interval 0", exitUsage, "above 0 and below 1"},
		{"", "--interval 90", exitUsage, "such as 0.9"},
		{"", "--interval nan", exitUsage, "above 0 and below 1"},
		{"", "--interval 0.99999", exitUsage, "the limit"},
		{"", "--interval 0.95", exitFailure, "needs 19 training examples"},
		{"", "--interval 0.5 --time 1", exitUsage, "trained to the end"},
		{"", "--interval 0.5 --classify", exitUsage, "--scores"},
		{"", "--scores", exitUsage, "classes"},
		{"", "--ranking -", exitUsage, "a file of its own"},
		{"", "--ranking r.png", exitUsage, ".csv"},
		{"", "--kernel local:s=9 --kernel conv:s=9", exitFailure, "conv:s=9: "},
		{"", "--kernel fc --kernel nonesuch", exitUsage, "nonesuch"},
		{"a,y\n0.5,1\n0.5,2\n2.5,4\n", "--interval 0.5 " + interpolate, exitFailure, "singular"},
	} {
		table := good
		if c.table != "" {
			table = tempFile(t, "t.csv", c.table)
		}
		invokeLine(t, "fit --train _ --test _ "+c.flags, table, table).expect(c.code, c.phrase)
	}
	invokeLine(t, "fit --train _ --ranking _", good, good).expect(exitUsage, "overwrite")
}

func TestGramChoosesNoWidth(t *testing.T) {
	invokeLine(t, "gram --kernel fc --rows 50 digits").expect(exitFailure, "identity", "sigma=auto")
	tiny := tempFile(t, "x.csv", "a\n1e-7\n3e-7\n4e-7\n")
	invokeLine(t, "gram --kernel fc _", tiny).expect(exitFailure, "all ones", "sigma=auto")
	invokeLine(t, "gram --kernel fc:sigma=1 _", tiny).expect(exitOK)
	if got, want := invokeLine(t, "gram --kernel cntk:depth=2 --rows 3 digits"), invokeLine(t, "gram --kernel cntk:depth=2,head=trace --rows 3 digits"); got.quiet().stdout != want.stdout {
		t.Errorf("with no head the matrix is\n%s", got.stdout)
	}
}

func TestCurvesOnDataWithNoFlags(t *testing.T) {
	data, _ := unlikeScales(t, 8, 160, 1)
	o := invokeLine(t, "curve --data _ --sizes 32,128 --trials 3", data).quiet()
	if errs := o.column("error"); len(errs) != 6 || !(errs[1] < errs[0] && errs[3] < 3*4) {
		t.Errorf("got\n%s", o.stdout)
	}
	// Three times the noise is within reach of this pilot.
	if needed := invokeLine(t, "curve --data _ --student fc:alpha=2 --goal 12", data).column("P")[5]; !(needed <= 2*160) {
		t.Errorf("an error of 12 needs %v examples", needed)
	}
	if o := invokeLine(t, "curve --data digits --rows 100 --classify --student fc --sizes 2,4,8,16,32").quiet(); !strings.Contains(o.stderr, "over P = 16…32") {
		t.Errorf("the exponent is fitted to fewer examples than there are classes:\n%s", o.stderr)
	}
}

func TestVectors(t *testing.T) {
	t.Chdir(t.TempDir())
	const kernel = "--kernel fc:sigma=40 --rows 11-40 "
	values := invokeLine(t, "spectrum --classify --data digits --vectors v.csv "+kernel).column("eigenvalue")
	gram := invokeLine(t, "gram digits "+kernel).records()
	vectors := outcome{t: t, stdout: readText(t, "v.csv")}
	for k := range 8 {
		v := vectors.column(fmt.Sprint("vector_", k+1))
		for i, record := range gram {
			var product float64
			for j, cell := range record {
				entry, _ := strconv.ParseFloat(cell, 64)
				product += entry * v[j] / 30
			}
			if math.Abs(product-values[k]*v[i]) > 1e-12 || math.Abs(floats.Norm(v, 2)-1) > 1e-12 {
				t.Fatalf("vector %d is not a unit eigenvector", k+1)
			}
		}
	}
	if examples := vectors.column("example"); examples[0] != 11 || examples[29] != 40 {
		t.Errorf("the examples are %v", examples)
	}
	table, _ := unlikeScales(t, 9, 30, 1)
	for _, data := range []string{"digits --classify --rows 40", table} {
		if invokeLine(t, "spectrum --vectors v.svg --data "+data).quiet(); !strings.Contains(readText(t, "v.svg"), "<svg") {
			t.Errorf("%s: there is no plot", data)
		}
	}
	invokeLine(t, "spectrum --kernel fc --k 1 --vectors v.csv").expect(exitUsage, "--data")
}
