package dataset

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// The files in testdata were written by NumPy: see arrays.py there.

var unlabelled = Options{Unlabelled: true}

func TestSpecialArrays(t *testing.T) {
	const file = "testdata/special.npz:"
	wantMatrix(t, mustRead(t, file+"bool", unlabelled).X, 2, 1, 0)
	wantMatrix(t, mustRead(t, file+"half", unlabelled).X, 3, 65504, 0x1p-24, -0x1p-14)
	wantMatrix(t, mustRead(t, file+"extremes", unlabelled).X, 2, math.MinInt64, math.MaxInt64)
	wantMatrix(t, mustRead(t, file+"unsigned", unlabelled).X, 1, math.MaxUint64)
	wantMatrix(t, mustRead(t, file+"vector", unlabelled).X, 1, 1, 2)
	wantNote(t, mustRead(t, file+"grey", unlabelled), "8x8x1")
	first := mustRead(t, file+"first", unlabelled)
	wantNote(t, first, "moveaxis")
	if first.Shape != (kernel.Shape{Height: 3, Width: 8, Channels: 8}) {
		t.Errorf("got the shape %v, want 3x8x8", first.Shape)
	}
	for name, want := range map[string][]string{"words": {"café", "dog"}, "bigwords": {"café", "dog"}, "bytes": {"cat", "ox"}, "vector": {"1", "2"}} {
		if s := mustRead(t, file+"grey", Options{Classify: true, TargetFile: file + name}); !slices.Equal(s.Labels, want) {
			t.Errorf("%s: got the labels %q, want %q", name, s.Labels, want)
		}
	}
	for name, phrase := range map[string]string{
		"nan": "row 2, column 2", "inf": "row 1, column 2", "complex": "complex", "object": "pickled", "structured": "structured",
		"dates": "not a float", "scalar": "single value", "empty": "empty", "video": "5 axes", "words": "text", "other": `"bool", "half"`,
	} {
		wantRefusal(t, file+name, unlabelled, phrase)
	}
	wantRefusal(t, file+"grey", Options{}, "no targets")
	wantRefusal(t, "testdata/special.npz", Options{}, "which are the inputs")
}

func TestTargetsOfArrays(t *testing.T) {
	for version := 1; version <= 3; version++ {
		s := mustRead(t, fmt.Sprintf("testdata/version%d.npy", version), Options{})
		wantMatrix(t, s.X, 2, 1.5, 2, 3, 4)
		wantMatrix(t, s.Y, 1, 0, 1)
	}
	wantMatrix(t, mustRead(t, "testdata/version1.npy", Options{Target: []string{"1"}, Classes: []string{"3"}}).X, 2, 4, 1)
	wantMatrix(t, mustRead(t, "testdata/unnamed.npz", Options{}).Y, 3, 1.5, 2, 0, 3, 4, 1)
	wantRefusal(t, "testdata/unnamed.npz", Options{Classify: true}, "the targets fill 3")

	train := mustRead(t, "testdata/split.npz", Options{Classify: true})
	test := mustRead(t, "testdata/split.npz", Options{Classify: true, Split: Test, Like: train})
	wantMatrix(t, train.X, 2, 1.5, 2, 3, 4)
	wantMatrix(t, test.X, 2, 3, 4)
	wantNote(t, test, `read "x_test", "y_test"`)
	if !slices.Equal(test.Labels, []string{"b"}) {
		t.Errorf("got the test labels %q", test.Labels)
	}
	wantRefusal(t, "testdata/split.npz", Options{}, "Options.Classify")
}

func TestDamagedArrays(t *testing.T) {
	wantRefusal(t, tempFile(t, "a.npy", "1,2\n"), unlabelled, "does not start")
	wantRefusal(t, tempFile(t, "a.npy", "PK\x03\x04"), unlabelled, "damaged")
	wantRefusal(t, tempFile(t, "a.npy", "\x93NUMPY\x09\x00\x00\x00\x00\x00"), unlabelled, "version 9")
	whole, err := os.ReadFile("testdata/unnamed.npz")
	if err != nil {
		t.Fatal(err)
	}
	flipped := strings.Replace(string(whole), "\xf8\x3f", "\xf9\x3f", 1)
	wantRefusal(t, tempFile(t, "a.npz", flipped), Options{}, "checksum")
}

func TestLabelsOfArrays(t *testing.T) {
	for name, want := range map[string]string{"extremes": "-9223372036854775808", "half": "65504", "bool": "1"} {
		if s := mustRead(t, "testdata/special.npz:"+name, Options{Target: []string{"1"}}); s.Labels[0] != want {
			t.Errorf("%s: got the label %q, want %q", name, s.Labels[0], want)
		}
	}
}
