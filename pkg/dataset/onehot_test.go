package dataset

import (
	"archive/zip"
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/npy"
)

func npyOf(t *testing.T, columns int, values ...float64) string {
	t.Helper()
	m := mat.NewDense(len(values)/columns, columns, values)
	var b strings.Builder
	if err := npy.Write(&b, m); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func npzOf(t *testing.T, x, y string) string {
	t.Helper()
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	for name, array := range map[string]string{"x.npy": x, "y.npy": y} {
		w, err := z.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = w.Write([]byte(array))
	}
	if err := z.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func wantLabels(t *testing.T, s *Set, want string) {
	t.Helper()
	if !slices.Equal(s.Labels, strings.Fields(want)) {
		t.Errorf("got the labels %q, want %s", s.Labels, want)
	}
}

func TestOneHotTargetsAreLabels(t *testing.T) {
	const inputs = "0.5\n1.5\n2.5\n"
	hot := npyOf(t, 3, 0, 0, 1, 1, 0, 0, 0, 1, 0)
	for name, c := range map[string]struct{ data, columns, targets, want string }{
		"named columns":       {"x,a,b\n0.5,0,1\n1.5,1,0\n2.5,0,1\n", "a b", "", "b a b"},
		"columns, no header":  {"0,1,0.5\n1,0,1.5\n0,1,2.5\n", "1 2", "", "1 0 1"},
		"equal names":         {"x,a,a\n0.5,0,1\n1.5,1,0\n2.5,0,1\n", "2 3", "", "1 0 1"},
		"columns of an array": {npyOf(t, 3, 0.5, 0, 1, 1.5, 1, 0, 2.5, 0, 1), "2 3", "", "1 0 1"},
		"archive":             {npzOf(t, npyOf(t, 1, 0.5, 1.5, 2.5), hot), "", "", "2 0 1"},
		"array of targets":    {inputs, "", hot, "2 0 1"},
		"table of targets":    {inputs, "", "0 0 1\n1 0 0\n0 1 0\n", "2 0 1"},
		"pandas' dummies":     {inputs, "", ",a,b\n0,False,True\n1,True,False\n2,False,True\n", "b a b"},
		"numbers for names":   {inputs, "", "3,7\n0,1\n1,0\n0,1\n", "7 3 7"},
		"names that count":    {inputs, "", "0,1,2,3,4\n0,0,0,0,1\n1,0,0,0,0\n0,1,0,0,0\n", "4 0 1"},
	} {
		t.Run(name, func(t *testing.T) {
			o := Options{Classify: true, Target: strings.Fields(c.columns)}
			if c.targets != "" {
				o.TargetFile = tempFile(t, "y", c.targets)
			}
			path := tempFile(t, "x", c.data)
			s := mustRead(t, path, o)
			wantMatrix(t, s.X, 1, 0.5, 1.5, 2.5)
			wantLabels(t, s, c.want)
			wantNote(t, s, "one-hot")
			o.Classes = s.Labels[1:2]
			wantMatrix(t, mustRead(t, path, o).X, 1, 1.5)
		})
	}
}

func TestOneHotTestSetTakesTheTrainingLabels(t *testing.T) {
	x := tempFile(t, "x.csv", "0.5\n1.5\n")
	options := func(targets string, like *Set) Options {
		return Options{Classify: true, TargetFile: tempFile(t, "y.csv", targets), Like: like}
	}
	train := mustRead(t, x, options("a,b,c\n1,0,0\n0,1,0\n", nil))
	for targets, want := range map[string]string{
		"C,a\n1,0\n0,1\n":       "c a",
		"B\n1\n1\n":             "b b",
		"0,0,1\n1,0,0\n":        "c a",
		"u,v,w\n0,0,1\n1,0,0\n": "c a",
		"c\na\n":                "c a",
	} {
		wantLabels(t, mustRead(t, x, options(targets, train)), want)
	}
	wantRefusal(t, x, options("1,0\n0,1\n", train), "y.csv: it has 2 targets, and the training set has 3")

	unnamed := mustRead(t, x, options("1,0,0\n0,1,0\n", nil))
	wantLabels(t, mustRead(t, x, options("a,b,c\n0,0,1\n1,0,0\n", unnamed)), "2 0")
	wantLabels(t, mustRead(t, x, options("2\n0\n", unnamed)), "2 0")
}

func TestTargetsThatAreNotOneHot(t *testing.T) {
	x := tempFile(t, "x.csv", "0.5\n1.5\n")
	for targets, phrase := range map[string]string{
		"1,0\n0.9,0.1\n":         "the value 0.9 in example 2",
		"1,0\n0,0\n":             "no 1 in example 2",
		"1,1\n0,1\n":             "more than one 1 in example 1",
		"1,cat\n2,dog\n":         `the word "cat"`,
		npyOf(t, 2, 1, -1, 0, 1): "the value -1 in example 1",
	} {
		y := tempFile(t, "y", targets)
		_, err := Read(x, Options{Classify: true, TargetFile: y})
		if e, ok := errors.AsType[*ReadError](err); !ok || e.Path != y || !strings.Contains(e.Error(), phrase) {
			t.Errorf("got the error %v, want one about %s with %q", err, y, phrase)
		}
	}
}
