package npy

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// NumPy wrote the archive: see testdata/alltypes.py.
func TestEveryTypeAndOrder(t *testing.T) {
	data, err := os.ReadFile("testdata/types.npz")
	if err != nil {
		t.Fatal(err)
	}
	z, err := OpenArchive(data)
	if err != nil {
		t.Fatal(err)
	}
	for code := range strings.FieldsSeq("i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 f16") {
		want := make([]float64, 24)
		for i := range want {
			want[i] = map[byte]float64{'i': float64(i - 12), 'u': float64(i + 200), 'f': float64(i-12) / 4}[code[0]]
		}
		for _, layout := range []string{"little C", "little F", "big C", "big F"} {
			t.Run(code+" "+layout, func(t *testing.T) {
				a, err := z.Array(code + " " + layout)
				if err != nil {
					t.Fatal(err)
				}
				if !slices.Equal(a.Shape, []int{2, 3, 2, 2}) {
					t.Errorf("got the shape %v, want [2 3 2 2]", a.Shape)
				}
				got, err := a.Matrix([]int{0, 1}, []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
				if err != nil || !mat.Equal(got, mat.NewDense(2, 12, want)) {
					t.Errorf("got %v and the error %v, want %v", got, err, want)
				}
			})
		}
	}
}

func npyFile(descr, shape, data string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }\n", descr, shape)
	return magic + "\x01\x00" + string([]byte{byte(len(header)), 0}) + header + data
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
		magic + "\x02\x00\xff\xff\xff\xff{":              "ends inside its header",
		magic + "\x09\x00\x00\x00\x00\x00":               "version 9",
		"1,2\n":                                          "does not start",
	} {
		if _, err := Parse([]byte(content)); !strings.Contains(fmt.Sprint(err), phrase) {
			t.Errorf("got the error %v, want one with %q", err, phrase)
		}
	}
}

func TestWrite(t *testing.T) {
	want := mat.NewDense(2, 3, []float64{1, -2.5, 1e-300, 0, math.Pi, math.MaxFloat64})
	var file bytes.Buffer
	if err := Write(&file, want); err != nil {
		t.Fatal(err)
	}
	if header := file.Len() - 6*8; header%64 != 0 {
		t.Errorf("the data start at byte %d, which is not a multiple of 64", header)
	}
	a, err := Parse(file.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if got, err := a.Matrix([]int{0, 1}, []int{0, 1, 2}); err != nil || !mat.Equal(got, want) {
		t.Errorf("read back %v and the error %v, want %v", got, err, want)
	}
}

func TestWriteFillsBothTriangles(t *testing.T) {
	values := make([]float64, 50*50)
	floats.Span(values, 1, 2)
	for _, n := range []int{1, 16, 17, 45} {
		sym := mat.NewSymDense(50, values).SliceSym(3, 3+n)
		var got, want bytes.Buffer
		if err := errors.Join(Write(&got, sym), Write(&want, mat.DenseCopyOf(sym))); err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(got.Bytes(), want.Bytes()) {
			t.Errorf("order %d: the file differs from that of the dense matrix", n)
		}
	}
}
