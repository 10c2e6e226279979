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

func TestEveryTypeAndOrder(t *testing.T) {
	for code := range strings.FieldsSeq("i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 f16") {
		want := make([]float64, 24)
		for i := range want {
			want[i] = map[byte]float64{'i': float64(i - 12), 'u': float64(i + 200), 'f': float64(i-12) / 4}[code[0]]
		}
		for _, layout := range []string{"little C", "little F", "big C", "big F"} {
			t.Run(code+" "+layout, func(t *testing.T) {
				s := mustRead(t, "testdata/types.npz:"+code+" "+layout, unlabelled)
				wantMatrix(t, s.X, 12, want...)
				if s.Shape != (kernel.Shape{Height: 3, Width: 2, Channels: 2}) {
					t.Errorf("got the shape %v, want 3x2x2", s.Shape)
				}
			})
		}
	}
}

func TestSpecialArrays(t *testing.T) {
	const file = "testdata/special.npz:"
	wantMatrix(t, mustRead(t, file+"bool", unlabelled).X, 2, 1, 0)
	wantMatrix(t, mustRead(t, file+"half", unlabelled).X, 3, 65504, 0x1p-24, -0x1p-14)
	wantMatrix(t, mustRead(t, file+"extremes", unlabelled).X, 2, math.MinInt64, math.MaxInt64)
	wantMatrix(t, mustRead(t, file+"unsigned", unlabelled).X, 1, math.MaxUint64)
	wantMatrix(t, mustRead(t, file+"vector", unlabelled).X, 1, 1, 2)
	wantNote(t, mustRead(t, file+"grey", unlabelled), "8x8x1")
	wantNote(t, mustRead(t, file+"first", unlabelled), "transpose")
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

func npyFile(descr, shape, data string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }\n", descr, shape)
	return npyMagic + "\x01\x00" + string([]byte{byte(len(header)), 0}) + header + data
}

func TestFalseHeaders(t *testing.T) {
	eight := strings.Repeat("\x00", 8)
	quadOne := eight + "\x00\x00\x00\x00\x00\x00\xff\x3f"
	for content, phrase := range map[string]string{
		npyFile("<f8", "1000000000, 1000000", eight):     "and the file holds 8",
		npyFile("<f8", "4294967296, 4294967296", ""):     "and the file holds 0", // the product wraps round to 0
		npyFile("<f8", "99999999999999999999999", eight): "an axis of length",
		npyFile("<f8", "1,", eight+eight):                "and the file holds 16",
		npyFile("<f8", "-1,", eight):                     "damaged",
		npyFile("<f16", "1,", quadOne):                   "x86",
		npyMagic + "\x02\x00\xff\xff\xff\xff{":           "ends inside its header",
		npyMagic + "\x09\x00\x00\x00\x00\x00":            "version 9",
		"1,2\n":                                          "does not start",
		"PK\x03\x04":                                     "damaged",
	} {
		wantRefusal(t, tempFile(t, "a.npy", content), unlabelled, phrase)
	}
	whole, err := os.ReadFile("testdata/unnamed.npz")
	if err != nil {
		t.Fatal(err)
	}
	flipped := strings.Replace(string(whole), "\xf8\x3f", "\xf9\x3f", 1)
	wantRefusal(t, tempFile(t, "a.npz", flipped), Options{}, "checksum")
}
