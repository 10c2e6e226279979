package main

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// interpolate are the flags of a fit of the Laplacian that leaves nothing to choose.
const interpolate = "--kernel fc:sigma=1 --ridge 0 --no-center"

// fitTables fits the Laplacian to one table, and predicts another. It has no ridge and no intercept, unless the flags give them.
func fitTables(t *testing.T, train, test string, flags ...string) outcome {
	t.Helper()
	args := []string{"fit", "--kernel", "fc:sigma=1", "--train", tempFile(t, "train.csv", train), "--test", tempFile(t, "test.csv", test)}
	if !slices.Contains(flags, "--ridge") {
		args = append(args, "--ridge", "0")
	}
	if !slices.Contains(flags, "--center") {
		args = append(args, "--no-center")
	}
	return invoke(t, append(args, flags...)...)
}

func wantColumn(t *testing.T, o outcome, name string, want ...float64) {
	t.Helper()
	if got := o.column(name); len(got) != len(want) || !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("%s is %v, want %v", name, got, want)
	}
}

func TestFitRegression(t *testing.T) {
	// Past its last point, the interpolant decays as the kernel does.
	o := fitTables(t, "0,1\n1,2\n", "0,1\n3,0\n").expect(exitOK, "mean squared error: 0.0732626")
	wantColumn(t, o, "prediction", 1, 2*math.Exp(-2))
	wantColumn(t, fitTables(t, "0,1\n1,2\n", "1\n").expect(exitOK, "no targets"), "prediction", 2)
}

func TestFitDuplicates(t *testing.T) {
	const table = "0,1\n0,3\n1,5\n"
	wantColumn(t, fitTables(t, table, table).expect(exitOK, "singular (rank 2 of 3)"), "prediction", 2, 2, 5)
	fitTables(t, table, table, "--ridge", "loo").expect(exitOK, "chosen by leave-one-out")
}

// Far points have the Gram matrix I, and the ridge 1/2 adds 1 to its diagonal.
func TestFitSeveralOutputs(t *testing.T) {
	const table = "a,x,b,c\n1,0,2,3\n4,1e6,5,6\n"
	o := fitTables(t, table, table, "--target", "a,b", "--target", "c", "--ridge", "0.5")
	wantColumn(t, o, "prediction_a", 0.5, 2)
	wantColumn(t, o, "prediction_c", 1.5, 3)
}

func TestFitStandardizesByTheTrainingSet(t *testing.T) {
	// The training inputs become ±1, and the test input 3.
	wantColumn(t, fitTables(t, "100,7,0\n300,7,1\n", "500,7\n", "--standardize"), "prediction", math.Exp(-2))
}

func TestFitTargetFiles(t *testing.T) {
	y := tempFile(t, "y.txt", "cat\ndog\n")
	fitTables(t, "0,0\n5,5\n", "4,5\n5,4\n", "--classify", "--train-targets", y, "--test-targets", y).expect(exitOK, "(1 of 2 right)")
}

func TestFitKeepsLabelsAsText(t *testing.T) {
	const table = "0,=1+1\n9,-2\n18,\"a,b\"\n27,@x\n36,+cmd\n"
	var got []string
	for _, record := range fitTables(t, table, table+"37,new\n", "--classify").expect(exitOK, "(0 of 1 right)", `"new"`).records() {
		got = append(got, record[0])
	}
	if want := []string{"prediction", "'=1+1", "-2", "a,b", "'@x", "'+cmd", "'+cmd"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	fitTables(t, table, table, "--classify", "-o", filepath.Join(t.TempDir(), "p.npy")).expect(exitUsage, "holds numbers")
	fitTables(t, table, table).expect(exitFailure, "--classify")
	fitTables(t, "0,a\n1,a\n", table, "--classify").expect(exitFailure, "two classes")
}

func TestFitCIFARTakesEachSplit(t *testing.T) {
	image := func(label, grey byte) string {
		return string([]byte{label}) + strings.Repeat(string([]byte{grey}), 3072)
	}
	dir := filepath.Dir(tempFile(t, "test_batch.bin", image(5, 90)+image(0, 0)+image(3, 10)))
	train := tempFile(t, "data_batch_1.bin", image(3, 0)+image(1, 10)+image(5, 100)+image(3, 90))
	o := invoke(t, "fit", "--kernel", "fc:sigma=50", "--ridge", "0", "--classify", "--train", filepath.Dir(train), "--test", dir, "--classes", "cat,dog", "--train-rows", "2")
	wantColumn(t, o.expect(exitOK, "(2 of 2 right)"), "prediction", 5, 3)
}
