package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
)

// lacks requires that a phrase is not on standard error.
func (o outcome) lacks(phrase string) outcome {
	o.t.Helper()
	if strings.Contains(o.stderr, phrase) {
		o.t.Errorf("standard error has %q:\n%s", phrase, o.stderr)
	}
	return o
}

func TestTrainedRowsAreNotScored(t *testing.T) {
	const n = 40
	rng, x, coins := rand.New(rand.NewPCG(1, 2)), make([]float64, n), make([]int, n)
	for i := range x {
		x[i], coins[i] = rng.NormFloat64(), rng.IntN(2)
	}
	examples := func(at func(i int) int) string {
		return tabulate(t, n, 2, "%v", func(i, j int) any { return []any{x[at(i)], coins[at(i)]}[j] })
	}
	table, reversed := examples(func(i int) int { return i }), examples(func(i int) int { return n - 1 - i })
	laplace := func(i, j int) float64 { return math.Exp(-math.Abs(x[i] - x[j])) }
	gram := tabulate(t, n, n, "%v", func(i, j int) any { return laplace(i, j) })
	single := tabulate(t, n, n, "%v", func(i, j int) any { return float32(laplace(i, j)) })
	y, saved := tabulate(t, n, 1, "%v", func(i, _ int) any { return coins[i] }), filepath.Join(t.TempDir(), "m.npz")

	for _, task := range []string{" --classify", ""} {
		fit, matrix := "fit --kernel fc --standardize --train _ --test _"+task, "fit --kernel precomputed --train _ --train-targets _ --test _ --test-targets _"+task
		for _, o := range []outcome{
			invokeLine(t, fit+" --save _", table, table, saved),
			invokeLine(t, fit, table, reversed),
			invokeLine(t, "predict _ _", saved, reversed),
			invokeLine(t, matrix, gram, y, gram, y),
			invokeLine(t, matrix, gram, y, single, y),
		} {
			if rows := len(o.expect(exitOK, "no test error").lacks("\ntest ").records()); rows != 1+n {
				t.Errorf("%d rows were printed", rows)
			}
		}
		// Rows 11 to 25 are in both sets, and the score is that of the others.
		for line, paths := range map[string][]string{fit: {table, table}, matrix: {gram, y, gram, y}} {
			want := invokeLine(t, line+" --train-rows 25 --test-rows 26-", paths...).lacks("left out").testSummary()
			invokeLine(t, line+" --train-rows 25 --test-rows 11-", paths...).expect(exitOK, "15 of its 30 examples", want)
		}
	}
}

func TestEachTargetHasItsOwnRidge(t *testing.T) {
	// The third and fifth columns are smooth, and the fourth is loud noise.
	rng, x := rand.New(rand.NewPCG(3, 4)), make([][]float64, 80)
	for i := range x {
		a, b := rng.Float64(), rng.Float64()
		x[i] = []float64{a, b, a * b, 1000 * rng.NormFloat64(), a + b}
	}
	table, saved := tabulate(t, len(x), 5, "%v", func(i, j int) any { return x[i][j] }), filepath.Join(t.TempDir(), "m.npz")
	const line = "fit --kernel fc:sigma=1 --train _ --train-rows 60 --test _ --test-rows 61- --ridge loo --center --variance --save _ "
	all := invokeLine(t, line+"--target 3,4,5", table, table, saved).expect(exitOK, "a ridge for each target")
	if again := invokeLine(t, "predict _ _ --rows 61- --variance", saved, table).expect(exitOK); again.stdout != all.stdout {
		t.Errorf("fit printed\n%s\nand predict\n%s", all.stdout, again.stdout)
	}
	for j, flags := range []string{"--target 3 --ignore 4,5", "--target 4 --ignore 3,5", "--target 5 --ignore 3,4"} {
		alone := invokeLine(t, line+flags, table, table, saved)
		wantColumn(t, all, fmt.Sprint("prediction_", j+1), alone.column("prediction")...)
		wantColumn(t, all, fmt.Sprint("variance_", j+1), alone.column("variance")...)
	}
	if smooth, noisy := all.column("variance_1")[0], all.column("variance_2")[0]; !(smooth < noisy) {
		t.Errorf("the variances are %v and %v, so the ridges do not differ", smooth, noisy)
	}
}

func TestModelRemembersItsClasses(t *testing.T) {
	saved := filepath.Join(t.TempDir(), "m.npz")
	for _, task := range []string{"--classify", ""} {
		fit := invokeLine(t, "fit --kernel fc:sigma=50 --classes 3,5 --train digits --train-rows 100 --test digits --test-rows 101-200 --save _ "+task, saved)
		if got := invokeLine(t, "predict _ digits --rows 101-200", saved).expect(exitOK, fit.testSummary()); got.stdout != fit.stdout {
			t.Errorf("fit printed\n%s\nand predict\n%s", fit.stdout, got.stdout)
		}
	}
	invokeLine(t, "fit "+interpolate+" --classify --classes 3,5 --train _ --save _", tempFile(t, "train.csv", "0.5,3\n4.5,4\n9.5,5\n"), saved).expect(exitOK)
	predict := func(table, flags string) outcome {
		return invokeLine(t, "predict _ _ "+flags, saved, tempFile(t, "test.csv", table))
	}
	wantColumn(t, predict("1.5\n4.5\n8.5\n", ""), "prediction", 3, 3, 5)
	wantColumn(t, predict("1.5,3\n8.5,4\n", "").expect(exitOK, "1 of 1 right"), "prediction", 3)
	wantColumn(t, predict("1.5,3\n8.5,4\n", "--classes 3,4").expect(exitOK, "1 of 2 right"), "prediction", 3, 5)
}

func TestLabelsStayDistinctInEveryOutput(t *testing.T) {
	dir := t.TempDir()
	saved := filepath.Join(dir, "m.npz")
	train := tempFile(t, "train.csv", "0.5,1.1\n9.5,1.10\n")
	invokeLine(t, "fit "+interpolate+" --classify --train _ --save _", train, saved).expect(exitOK)
	invokeLine(t, "predict _ _ -o _", saved, train, filepath.Join(dir, "p.npy")).expect(exitUsage, `"1.1" and "1.10"`)
}
