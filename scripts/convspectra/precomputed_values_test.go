package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
)

// A kernelFiles is a kernel's matrices on n training and m test examples, in files and as they hold them.
type kernelFiles struct {
	t                    *testing.T
	gram, cross          *mat.Dense
	y                    *mat.VecDense
	train, targets, test string
	diagonal             string
}

func writeKernel(t *testing.T, n, m int, k func(i, j int) float64, y func(i int) float64) kernelFiles {
	t.Helper()
	all := mat.NewDense(n+m, n, nil)
	all.Apply(func(i, j int, _ float64) float64 { return k(i, j) }, all)
	f := kernelFiles{t: t, gram: all.Slice(0, n, 0, n).(*mat.Dense), cross: all.Slice(n, n+m, 0, n).(*mat.Dense), y: mat.NewVecDense(n, nil)}
	for i := range n {
		f.y.SetVec(i, y(i))
	}
	f.train = tabulate(t, n, n, "%v", func(i, j int) any { return all.At(i, j) })
	f.test = tabulate(t, m, n, "%v", func(i, j int) any { return all.At(n+i, j) })
	f.targets = tabulate(t, n, 1, "%v", func(i, _ int) any { return y(i) })
	f.diagonal = tabulate(t, m, 1, "%v", func(i, _ int) any { return k(n+i, n+i) })
	return f
}

func (f kernelFiles) fit(flags string) outcome {
	f.t.Helper()
	return invokeLine(f.t, "fit --kernel precomputed --no-center --train _ --train-targets _ --test _ "+flags, f.train, f.targets, f.test, f.diagonal)
}

// wantSolution compares a fit with gonum's LU solution for the matrices as they were written.
func (f kernelFiles) wantSolution(o outcome, ridge float64) {
	f.t.Helper()
	a, n := mat.DenseCopyOf(f.gram), f.y.Len()
	for i := range n {
		a.Set(i, i, a.At(i, i)+float64(n)*ridge)
	}
	var weights, want mat.VecDense
	if err := weights.SolveVec(a, f.y); err != nil {
		f.t.Fatal(err)
	}
	want.MulVec(f.cross, &weights)
	if got := o.column("prediction"); !floats.EqualApprox(got, want.RawVector().Data, 1e-6) {
		f.t.Errorf("with the ridge %v the predictions are %v, want %v", ridge, got, want.RawVector().Data)
	}
}

// ridgeIn returns the number that follows a phrase on standard error.
func (o outcome) ridgeIn(phrase string) (ridge float64) {
	o.t.Helper()
	if _, err := fmt.Sscan(strings.TrimPrefix(regexp.MustCompile(phrase+`[-+.e\d]+`).FindString(o.stderr), phrase), &ridge); err != nil {
		o.t.Fatalf("no number follows %q in:\n%s", phrase, o.stderr)
	}
	return ridge
}

func normalPoints(n, dim int) [][]float64 {
	rng, x := rand.New(rand.NewPCG(5, 6)), make([][]float64, n)
	for i := range x {
		for range dim {
			x[i] = append(x[i], rng.NormFloat64())
		}
	}
	return x
}

// These matrices are exact in float64, although their entries have few digits.
func TestPrecomputedWithShortEntriesIsExact(t *testing.T) {
	// The cubic kernel on a grid has rank 10, and learns a cubic exactly.
	x := normalPoints(40, 2)
	for _, point := range x {
		point[0], point[1] = math.Round(8*point[0])/2, math.Round(8*point[1])/2
	}
	cubic := func(i int) float64 { return x[i][0]*x[i][0]*x[i][1] - x[i][1] + 3 }
	f := writeKernel(t, 30, 10, func(i, j int) float64 { return math.Pow(floats.Dot(x[i], x[j])+1, 3) }, cubic)
	for i, got := range f.fit("--ridge 0").expect(exitOK, "rank 10 of 30").column("prediction") {
		if want := cubic(30 + i); math.Abs(got-want) > 1e-6 {
			t.Errorf("prediction %d is %v, want %v", i, got, want)
		}
	}
	if rows := invokeLine(t, "spectrum --kernel precomputed --data _ --targets _", f.train, f.targets).column("eigenvalue"); len(rows) != 10 {
		t.Errorf("the spectrum is %v, want 10 eigenvalues", rows)
	}

	if testing.Short() {
		return
	}
	digits := dataset.Digits()
	parity := func(i int) float64 { return 1 - 2*math.Mod(digits.Y.At(i, 0), 2) }
	f = writeKernel(t, 1400, 397, func(i, j int) float64 {
		return math.Pow(floats.Dot(digits.X.RawRowView(i), digits.X.RawRowView(j))+1, 2)
	}, parity)
	// NumPy's solve gives 2.595884843.
	f.fit("--ridge 1e-3 --test-targets "+tabulate(t, 397, 1, "%v", func(i, _ int) any { return parity(1400 + i) })).expect(exitOK, "error: 2.59588 ")
}

func TestPrecomputedWithFiveDecimals(t *testing.T) {
	x := normalPoints(110, 2)
	gaussian := func(i, j int) float64 { return math.Exp(-math.Pow(floats.Distance(x[i], x[j], 2), 2) / 8) }
	y := func(i int) float64 { return math.Copysign(1, x[i][0]) }
	exact := writeKernel(t, 100, 10, gaussian, y)
	f := writeKernel(t, 100, 10, func(i, j int) float64 { return math.Round(1e5*gaussian(i, j)) / 1e5 }, y)

	f.wantSolution(f.fit("--ridge 0.01"), 0.01)
	remedy := f.fit("--ridge 0").expect(exitFailure, "not positive semi-definite").ridgeIn("a ridge of ")
	f.wantSolution(f.fit(fmt.Sprint("--ridge ", remedy)), remedy)
	chosen := f.fit("--ridge loo")
	f.wantSolution(chosen, chosen.ridgeIn("with ridge "))

	const variance = "--ridge 0.01 --variance --test-diagonal _"
	if got, want := f.fit(variance).column("variance"), exact.fit(variance).column("variance"); !floats.EqualApprox(got, want, 1e-4) {
		t.Errorf("the variances are %v, want %v", got, want)
	}
	for line, column := range map[string]string{
		"curve --student precomputed --sizes 20,40 --ridge 0.01":         "error",
		"curve --student precomputed --sizes 4,8 --ridge 0.01 --predict": "rough",
		"spectrum --kernel precomputed":                                  "eigenvalue",
	} {
		line += " --data _ --targets _"
		got, want := invokeLine(t, line, f.train, f.targets).column(column), invokeLine(t, line, exact.train, exact.targets).column(column)
		if !floats.EqualApprox(got[:2], want[:2], 1e-4) {
			t.Errorf("%s: got %v, want %v", line, got, want)
		}
	}
}

func TestVarianceNeedsACovariance(t *testing.T) {
	x := normalPoints(40, 3)
	y := func(i int) float64 { return x[i][0] }
	f := writeKernel(t, 30, 10, func(i, j int) float64 { return math.Tanh(floats.Dot(x[i], x[j]) + 1) }, y)
	f.wantSolution(f.fit("--ridge 1"), 1)
	for _, ridge := range []string{"0.1", "100", "loo"} {
		f.fit("--variance --test-diagonal _ --ridge "+ridge).expect(exitFailure, "no covariance")
	}

	// The training matrix is sound, and the diagonal is too small for the test matrix.
	f = writeKernel(t, 30, 10, func(i, j int) float64 { return floats.Dot(x[i], x[j]) }, y)
	f.fit("--variance --test-diagonal _ --ridge 0.01").expect(exitOK)
	f.diagonal = tabulate(t, 10, 1, "%v", func(int, int) any { return 0.1 })
	f.fit("--variance --test-diagonal _ --ridge 0.01").expect(exitFailure, "no covariance", "diagonal")
}

func TestPrecomputedColumnsAreMatchedByName(t *testing.T) {
	// The kernel is min(s, t), whose last column counts the rows, and the test example lies at 1.5.
	gram, y := tempFile(t, "K.csv", "a,b,c,d\n1,1,1,1\n1,2,2,2\n1,2,3,3\n1,2,3,4\n"), tempFile(t, "y.csv", "y\n10\n20\n50\n40\n")
	fit := func(cross string) outcome {
		return invokeLine(t, "fit --kernel precomputed --train _ --train-targets _ --test _", gram, y, tempFile(t, "C.csv", cross))
	}
	for _, cross := range []string{"d,c,b,a\n1.5,1.5,1.5,1\n", ",b,a,d,c\nnew,1.5,1,1.5,1.5\n", "1,1.5,1.5,1.5\n"} {
		wantColumn(t, fit(cross), "prediction", 15)
	}
	fit("a,b,c,e\n1,1.5,1.5,1.5\n").expect(exitFailure, `column "d"`)
}
