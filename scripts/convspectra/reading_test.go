package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
)

func TestColumnsThatHoldNoSignal(t *testing.T) {
	fit := func(path, flags string) outcome {
		return invoke(t, append([]string{"fit", "--train", path, "--train-rows", "40", "--test", path, "--test-rows", "41-"}, strings.Fields(flags)...)...)
	}
	// The third column is 0.3 or 0.1+0.2. After scikit-learn's StandardScaler the error is 0.001384.
	fit("testdata/near-constant.csv", "--kernel fc:sigma=3 --standardize --ridge 0 --no-center").expect(exitOK, "error: 0.0013839 ")
	// The first two columns are pandas' indexes, and the error is that of the fit without them.
	for _, flags := range []string{interpolate, interpolate + " --ignore 1,2"} {
		fit("testdata/saved-twice.csv", flags).expect(exitOK, "error: 0.00129891 ", `"Unnamed: 0"`)
	}
}

func TestFitClassifiesOneHotTargets(t *testing.T) {
	path := tempFile(t, "t.csv", "x,cat,dog\n0.1,1,0\n0.2,1,0\n2.1,0,1\n")
	o := invoke(t, "fit", "--kernel", "fc:sigma=1", "--ridge", "0", "--classify", "--target", "cat,dog", "--train", path, "--test", path).expect(exitOK)
	if want := "prediction\ncat\ncat\ndog\n"; o.stdout != want {
		t.Errorf("got %q, want %q", o.stdout, want)
	}
}

func TestRowNumbersDoNotGiveAwayASortedLabel(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	text := "id,a,b,y\n"
	for i := range 300 {
		text += fmt.Sprintf("%d,%.4f,%.4f,%d\n", i+1, rng.NormFloat64(), rng.NormFloat64(), i/150)
	}
	args := []string{"curve", "--data", tempFile(t, "t.csv", text), "--classify", "--error-rate", "--student", "fc", "--sizes", "64"}
	// The inputs are noise. An error rate on over 200 rows has a standard deviation below 0.04.
	if got := invoke(t, args...).expect(exitOK, `left out column 1 ("id")`, "(see --keep)").column("error")[0]; math.Abs(got-0.5) > 0.15 {
		t.Errorf("the error rate is %v, want about 0.5", got)
	}
	if got := invoke(t, append(args, "--keep", "id")...).column("error")[0]; got > 0.1 {
		t.Errorf("with the row numbers the error rate is %v, want about 0", got)
	}
}

func TestLabelsArePrintedAsTyped(t *testing.T) {
	train, test := tempFile(t, "train.csv", "a,b,code\n0,0,1.1\n5,5,1.10\n9,0,V2\n"), tempFile(t, "test.csv", "a,b,code\n5,4,1.10\n0,1,1.10\n")
	saved := filepath.Join(t.TempDir(), "model.npz")
	for _, args := range [][]string{
		{"fit", "--kernel", "fc:sigma=1", "--ridge", "0", "--classify", "--train", train, "--test", test, "--save", saved},
		{"predict", saved, test},
		{"fit", "--kernel", "fc:sigma=1", "--ridge", "0", "--classify", "--train", train, "--test", test, "--classes", "1.10,1.1"},
	} {
		if got, want := invoke(t, args...).expect(exitOK, "1 of 2 right").stdout, "prediction\n1.10\n1.1\n"; got != want {
			t.Errorf("%s: got %q, want %q", args[0], got, want)
		}
	}
}

func TestOneClassNamesTheTargetsColumn(t *testing.T) {
	path := tempFile(t, "t.csv", "label,pixel0,pixel1\n3,7,0\n5,2,0\n")
	args := []string{"fit", "--kernel", "fc:sigma=1", "--ridge", "0", "--classify", "--train", path, "--test", tempFile(t, "test.csv", "label,pixel0,pixel1\n3,6,0\n")}
	invoke(t, args...).expect(exitFailure, `column 3 ("pixel1")`, "--target")
	invoke(t, append(args, "--classes", "3,5")...).expect(exitFailure, `column 3 ("pixel1")`, "--target")
	invoke(t, append(args, "--target", "label")...).expect(exitOK, "1 of 1 right")
}

func TestDoubtfulAxesMatterOnlyToPixels(t *testing.T) {
	const grey, channelsFirst = "../../pkg/dataset/testdata/special.npz:grey", "../../pkg/dataset/testdata/special.npz:first"
	for _, spec := range []string{"ntk[conv(3) relu gap dense]", "local:s=3", "local:s=5", "cntk:depth=2"} {
		invoke(t, "gram", "--kernel", spec, grey).expect(exitFailure, "8x8x1", "--shape")
		invoke(t, "gram", "--kernel", spec, channelsFirst).expect(exitFailure, "numpy.moveaxis")
		invoke(t, "gram", "--kernel", spec, grey, "--shape", "8x8x1").expect(exitOK)
		invoke(t, "gram", "--kernel", spec, grey, "--shape", "8x8").expect(exitOK)
	}
	invoke(t, "gram", "--kernel", "local:s=3", channelsFirst, "--shape", "8x8x3").expect(exitFailure, "numpy.moveaxis")
	for _, spec := range []string{"fc", "ntk:depth=2", "ntk[dense relu dense]"} {
		if o := invoke(t, "gram", "--kernel", spec, grey).expect(exitOK); strings.Contains(o.stderr, "channels") {
			t.Errorf("%s ignores the shape, and got %s", spec, o.stderr)
		}
	}
}

func TestListsKeepTheirBytesAndEscapedCommas(t *testing.T) {
	path := tempFile(t, "t.csv", "d\xe9,d\xe8,\"a,b\",y\n1.5,2.5,3.5,-1\n4.5,5.5,6.5,1\n7.5,8.5,9.5,2\n")
	invoke(t, "gram", "--kernel", "fc", path, "--ignore", "d\xe8,a\\,b", "--target", "-1", "--classes", "-1,1").expect(exitOK, "2×2 matrix of fc:sigma=1 on 1 inputs")
}

func TestAModelRemembersWhichColumnNumberedTheRows(t *testing.T) {
	var numbered, bare string
	for i := range 8 {
		row := fmt.Sprintf("%v,%v,%v\n", math.Sin(float64(i)), math.Cos(float64(3*i)), i/4)
		numbered, bare = numbered+fmt.Sprint(i+1, ",", row), bare+row
	}
	inputs, saved := tempFile(t, "x.csv", "0.5,0.25\n"), filepath.Join(t.TempDir(), "model.npz")
	want := invoke(t, "fit", "--kernel", "fc", "--train", tempFile(t, "bare.csv", bare), "--test", inputs).expect(exitOK).stdout
	invoke(t, "fit", "--kernel", "fc", "--train", tempFile(t, "numbered.csv", numbered), "--save", saved).expect(exitOK)
	for _, text := range []string{"0.5,0.25\n", "9,0.5,0.25\n", "9,0.5,0.25,1\n"} {
		if got := invoke(t, "predict", saved, tempFile(t, "test.csv", text)).expect(exitOK).stdout; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
