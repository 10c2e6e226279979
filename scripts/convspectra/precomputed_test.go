package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/pkg/dataset"
)

// tabulate writes a table with the given format for its numbers.
func tabulate(t *testing.T, rows, columns int, format string, at func(i, j int) any) string {
	t.Helper()
	var text strings.Builder
	for i := range rows {
		cells := make([]string, columns)
		for j := range cells {
			cells[j] = fmt.Sprintf(format, at(i, j))
		}
		text.WriteString(strings.Join(cells, ",") + "\n")
	}
	return tempFile(t, "table.csv", text.String())
}

func TestPrecomputedEqualsItsSpec(t *testing.T) {
	const n, m, spec = 120, 20, "fc:sigma=40"
	digits, err := dataset.Read("digits", dataset.Options{Rows: n + m})
	if err != nil {
		t.Fatal(err)
	}
	k := func(i, j int) any {
		return math.Exp(-floats.Distance(digits.X.RawRowView(i), digits.X.RawRowView(j), 2) / 40)
	}
	gram, cross := tabulate(t, n, n, "%v", k), tabulate(t, m, n, "%v", func(i, j int) any { return k(n+i, j) })
	y, testY := tabulate(t, n, 1, "%v", func(i, _ int) any { return digits.Labels[i] }), tabulate(t, m, 1, "%v", func(i, _ int) any { return digits.Labels[n+i] })
	ones := tabulate(t, m, 1, "%v", func(int, int) any { return 1 })

	for _, flags := range []string{"--variance --center --ridge 0.001", "--variance --classify --ridge loo", "--time 50"} {
		want := invokeLine(t, "fit --kernel "+spec+" --train digits --train-rows 11-100 --test digits --test-rows 123-140 "+flags).expect(exitOK)
		if strings.Contains(flags, "variance") {
			flags += " --test-diagonal _"
		}
		got := invokeLine(t, "fit --kernel precomputed --train _ --train-targets _ --train-rows 11-100 --test _ --test-targets _ --test-rows 3- "+flags, gram, y, cross, testY, ones)
		sameTable(t, got.expect(exitOK, want.testSummary()).stdout, want.stdout)
	}
	store := filepath.Join(t.TempDir(), "store")
	for _, line := range []string{"curve --classify --sizes 8,16 --predict --store _ --student ", "spectrum --classify --classes 1,7,3 --rows 3-30 --kernel "} {
		rows := " --rows 120"
		if strings.Contains(line, "--rows") {
			rows = ""
		}
		paths := []string{store, gram, y}[1-strings.Count(line, "_"):]
		got := invokeLine(t, line+"precomputed --data _ --targets _", paths...).expect(exitOK)
		sameTable(t, got.stdout, invokeLine(t, line+spec+" --data digits"+rows, store).expect(exitOK).stdout)
	}
}

// In float32 a linear kernel of rank 3 has 57 eigenvalues of noise, half of them negative.
func TestPrecomputedInSinglePrecision(t *testing.T) {
	const n, m = 60, 5
	rng, x := rand.New(rand.NewPCG(1, 1)), make([][]float64, n+m)
	for i := range x {
		x[i] = []float64{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}
	}
	y := tabulate(t, n, 1, "%v", func(i, _ int) any { return x[i][0] - x[i][2] })
	for _, format := range []string{"%v", "%.18e"} {
		gram := tabulate(t, n, n, format, func(i, j int) any { return float32(floats.Dot(x[i], x[j]) * (1 + 1e-7*rng.Float64())) })
		cross := tabulate(t, m, n, format, func(i, j int) any { return float32(floats.Dot(x[n+i], x[j])) })
		o := invokeLine(t, "fit --kernel precomputed --ridge 0 --no-center --train _ --train-targets _ --test _", gram, y, cross).expect(exitOK, "rank 3 of 60")
		for i, got := range o.column("prediction") {
			if want := x[n+i][0] - x[n+i][2]; math.Abs(got-want) > 1e-6 {
				t.Errorf("prediction %d is %v, want %v", i, got, want)
			}
		}
	}
}

func TestPrecomputedRefusals(t *testing.T) {
	y, good := tempFile(t, "y.csv", "1\n2\n"), tempFile(t, "K.csv", "2,1\n1,2\n")
	for _, line := range []string{"fit --kernel precomputed --train _ --train-targets _ --test _", "curve --student precomputed --sizes 1 --data _ --targets _", "spectrum --kernel precomputed --data _ --targets _"} {
		for matrix, phrase := range map[string]string{
			"2,1,7\n1,2,7\n":                 "square, and this one is 2×3",
			"2,0.5\n0.501,2\n":               "row 1, column 2 holds 0.5, and row 2, column 1 holds 0.501",
			"2,1\n1,-2\n":                    "row 2, column 2 holds -2",
			"2,1,0.5\n1,2,0.5\n0.5,0.5,2.\n": "2 rows of targets for 3 examples",
		} {
			invokeLine(t, line, tempFile(t, "K.csv", matrix), y, good).expect(exitFailure, phrase)
		}
		invokeLine(t, line+" --standardize", good, y, good).expect(exitUsage, "do not apply")
	}
	invokeLine(t, "fit --kernel precomputed --train _ --train-targets _ --test _", good, y, tempFile(t, "C.csv", "1\n2\n")).expect(exitFailure, "C.csv", "a column for each")
	indefinite := tempFile(t, "K.csv", "1,1.5\n1.5,1\n")
	invokeLine(t, "fit --kernel precomputed --ridge 0 --train _ --train-targets _ --test _", indefinite, y, good).expect(exitFailure, "from -0.5 to 2.5")
	invokeLine(t, "spectrum --kernel precomputed --data _ --targets _", indefinite, y).expect(exitFailure, "from -0.5 to 2.5")
	invokeLine(t, "fit --kernel precomputed --train _ --test _", good, good).expect(exitUsage, "--train-targets")
	invokeLine(t, "curve --student precomputed --student fc --data _", good).expect(exitUsage, "cannot go with another")
	invokeLine(t, "spectrum --kernel precomputed --k 1").expect(exitUsage, "--data")
	invokeLine(t, "gram --kernel precomputed _", good).expect(exitUsage, "is for fit")
}
