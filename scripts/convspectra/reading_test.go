package main

import (
	"strings"
	"testing"
)

func TestColumnsThatHoldNoSignal(t *testing.T) {
	fit := func(path, flags string) outcome {
		return invoke(t, append([]string{"fit", "--train", path, "--train-rows", "40", "--test", path, "--test-rows", "41-"}, strings.Fields(flags)...)...)
	}
	// The third column is 0.3 or 0.1+0.2. After scikit-learn's StandardScaler the error is 0.001384.
	fit("testdata/near-constant.csv", "--kernel fc:sigma=3 --standardize").expect(exitOK, "error: 0.0013839 ")
	// The first two columns are pandas' indexes, and the error is that of the fit without them.
	for _, flags := range []string{"--kernel fc", "--kernel fc --ignore 1,2"} {
		fit("testdata/saved-twice.csv", flags).expect(exitOK, "error: 0.00129891 ", `"Unnamed: 0"`)
	}
}

func TestNoteOnACounterNamesTheFlag(t *testing.T) {
	invoke(t, "gram", "--kernel", "fc", tempFile(t, "t.csv", "id,a\n1,0.5\n2,0.7\n")).expect(exitOK, `"id" is read as an input`, "(see --ignore)")
}

func TestFitClassifiesOneHotTargets(t *testing.T) {
	path := tempFile(t, "t.csv", "x,cat,dog\n0.1,1,0\n0.2,1,0\n2.1,0,1\n")
	o := invoke(t, "fit", "--kernel", "fc", "--classify", "--target", "cat,dog", "--train", path, "--test", path).expect(exitOK, "3 of 3 right")
	if want := "prediction\ncat\ncat\ndog\n"; o.stdout != want {
		t.Errorf("got %q, want %q", o.stdout, want)
	}
}
