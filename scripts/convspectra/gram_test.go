package main

import (
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
)

func TestGram(t *testing.T) {
	x, y := tempFile(t, "x.csv", "a,b,name\n0,0,p\n3,4,q\n"), tempFile(t, "y.tsv", "b\ta\n4\t0\n")
	for want, args := range map[*mat.Dense][]string{
		mat.NewDense(2, 2, []float64{0, 5, 5, 0}): {x},
		mat.NewDense(2, 1, []float64{4, 3}):       {x, y},
	} {
		records := invoke(t, append([]string{"gram", "--kernel", "fc", "--target", "name"}, args...)...).records()
		if rows, columns := want.Dims(); len(records) != rows || len(records[0]) != columns {
			t.Fatalf("got %q, want %d×%d", records, rows, columns)
		}
		for i, record := range records {
			for j, cell := range record {
				if v, _ := strconv.ParseFloat(cell, 64); math.Abs(v/math.Exp(-want.At(i, j))-1) > 1e-14 {
					t.Errorf("entry (%d, %d) is %s, want exp(−%v)", i, j, cell, want.At(i, j))
				}
			}
		}
	}
	invoke(t, "gram", "--kernel", "fc", x).expect(exitFailure, `row 2, column 3 ("name")`, "--ignore")
	invoke(t, "gram", "--kernel", "conv:s=3", "--ignore", "name", x).expect(exitFailure, "x.csv")
}

func TestOutputFormatsAgreeExactly(t *testing.T) {
	args := []string{"gram", "--kernel", "cntk:depth=2,head=gap", "--rows", "3-7", "digits"}
	paths := []string{tempFile(t, "stdout.csv", invoke(t, args...).expect(exitOK).stdout)}
	for _, name := range []string{"K.csv", "K.TSV", "K.npy"} {
		paths = append(paths, filepath.Join(t.TempDir(), name))
		if o := invoke(t, append(args, "-o", paths[len(paths)-1])...).expect(exitOK); o.stdout != "" {
			t.Errorf("-o %s printed %q", name, o.stdout)
		}
	}
	var first *mat.Dense
	for _, path := range paths {
		s, err := dataset.Read(path, dataset.Options{Unlabelled: true})
		if err != nil {
			t.Fatal(err)
		}
		if first == nil {
			first = s.X
		}
		if s.Len() != 5 || !mat.Equal(s.X, first) {
			t.Errorf("%s holds %v, want %v", path, s.X, first)
		}
	}
}

func TestShapeFlag(t *testing.T) {
	var table strings.Builder
	for i := range 2 {
		table.WriteString(strings.Trim(fmt.Sprint(dataset.Digits().X.RawRowView(i)), "[]") + " 7\n")
	}
	path := tempFile(t, "x.txt", table.String())
	gram := func(args ...string) outcome {
		return invoke(t, append([]string{"gram", "--kernel", "local:s=3,sigma=48", "--rows", "2"}, args...)...)
	}
	if got, want := gram("--shape", "8x8x1", "--ignore", "-1", path).expect(exitOK), gram("digits").expect(exitOK); got.stdout != want.stdout {
		t.Errorf("got %q with --shape, and %q with the file's own", got.stdout, want.stdout)
	}
	gram("--shape", "8x8x1", path).expect(exitFailure, "64 values, and a row has 65", "--ignore")
	gram("--shape", "4x16x1", "digits").expect(exitFailure, "the shape 8x8x1, not 4x16x1")
}

func TestDownloadRefusesAnotherFile(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") }))
	defer server.Close()
	dir := filepath.Join(t.TempDir(), "new")
	invoke(t, "download", "cifar10", dir, "--url", server.URL).expect(exitFailure, "6 bytes, and should have 170052171")
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left %v behind (%v)", left, err)
	}
}
