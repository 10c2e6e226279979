package dataset

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// The dialects of tables are tested in internal/table.

func TestGzippedTable(t *testing.T) {
	s := mustRead(t, tempFile(t, "t.csv", gzipped("width,mass,kind\n0.5,1250.25,cat\n-1.75,2,café\n")), Options{Classify: true})
	wantMatrix(t, s.X, 2, 0.5, 1250.25, -1.75, 2)
	if want := []string{"cat", "café"}; !slices.Equal(s.Labels, want) || s.Y != nil {
		t.Errorf("got the labels %q and the targets %v, want %q alone", s.Labels, s.Y, want)
	}
	wantNote(t, s, "")
}

func TestRefusalsNameTheFileAndTheColumn(t *testing.T) {
	for name, r := range map[string]struct{ text, phrase string }{
		"one column":          {"1\n2\n", "none is left for the inputs"},
		"NaN":                 {"a,b\n1,2\nNaN,3\n", `t.csv, row 3, column 1 ("a"): "NaN"`},
		"typo under a header": {"a,b,c\n1,2x,3\n4,5,6\n", `row 2, column 2 ("b")`},
		"gzip cut short":      {gzipped(strings.Repeat("1,2\n", 99))[:25], "cut short"},
	} {
		t.Run(name, func(t *testing.T) { wantRefusal(t, tempFile(t, "t.csv", r.text), Options{}, r.phrase) })
	}
	wantRefusal(t, tempFile(t, "t.csv", "x\n1\n\"\"\n2\n"), Options{Unlabelled: true}, "row 3, column 1 (\"x\"): the value is missing")
	wantRefusal(t, "no such file", Options{}, "no such file: ")
}

func TestColumns(t *testing.T) {
	path := tempFile(t, "t.csv", "ID,a,B,c,c\nx,1,2,3,4\ny,5,6,7,8\n")
	s := mustRead(t, path, Options{Ignore: []string{"id"}, Target: []string{"b", "2"}})
	wantMatrix(t, s.X, 2, 3, 4, 7, 8)
	wantMatrix(t, s.Y, 2, 2, 1, 6, 5)
	if !slices.Equal(s.Targets, []string{"B", "a"}) || s.Labels != nil {
		t.Errorf("got the targets %q and the labels %q", s.Targets, s.Labels)
	}
	if !slices.Equal(s.TargetColumns, []int{3, 2}) {
		t.Errorf("got the target columns %v, want 3 and 2", s.TargetColumns)
	}
	wantRefusal(t, path, Options{Target: []string{"z"}}, `the columns are "ID", "a"`)
	wantRefusal(t, path, Options{Target: []string{"0"}}, "no column")
	wantRefusal(t, path, Options{Target: []string{"c"}}, "both named")
	wantRefusal(t, path, Options{Target: []string{"a", "2"}}, "twice")
	wantMatrix(t, mustRead(t, tempFile(t, "t", "1,2,class 33\n"), Options{Ignore: []string{"-1"}, Unlabelled: true}).X, 2, 1, 2)
}

func TestTestSetFollowsTheTrainingSet(t *testing.T) {
	train := mustRead(t, tempFile(t, "train.csv", "a,b,y\n1,2,3\n"), Options{})
	for _, c := range []struct {
		text, note string
		labelled   bool
	}{
		{"y,B,a,extra\n6,5,4,x\n", `"extra"`, true},
		{"b,a\n5,4\n", "", false},
		{"4,5,6\n", "", true},
		{"4.0,5\n", "", false},
		{"u,v,w\n4,5,6\n", "by position", true},
	} {
		s := mustRead(t, tempFile(t, "test.csv", c.text), Options{Like: train})
		wantMatrix(t, s.X, 2, 4, 5)
		wantNote(t, s, c.note)
		if (s.Y != nil) != c.labelled || c.labelled && s.Y.At(0, 0) != 6 {
			t.Errorf("%q: got the targets %v", c.text, s.Y)
		}
	}
	wantRefusal(t, tempFile(t, "test.csv", "a,y\n4,6\n"), Options{Like: train}, `has the column "b"`)
	wantRefusal(t, tempFile(t, "test.csv", "4,5,6,7\n"), Options{Like: train}, "3 inputs, and the training set has 2")
}

func TestLabels(t *testing.T) {
	classify := Options{Classify: true}
	s := mustRead(t, tempFile(t, "t.csv", "1,10\n2,1.0e1\n3,+2\n4,007\n5,-0.0\n6,12345678901234567891\n"), classify)
	if want := []string{"0", "2", "007", "10", "12345678901234567891"}; !slices.Equal(s.Classes(), want) {
		t.Errorf("got the classes %q, want %q", s.Classes(), want)
	}
	for text, note := range map[string]string{
		"1,cat\n2,Cat.\n":   "spelt alike",
		"1,None\n2,some\n":  "may mark a missing value",
		"1,0\n2,1\n3,l\n":   `kept as classes too: "l"`,
		"1,\"a,b\"\n2,=1\n": "",
	} {
		wantNote(t, mustRead(t, tempFile(t, "t.csv", text), classify), note)
	}
	wantRefusal(t, tempFile(t, "t.csv", "1,cat\n2,\n3,dog\n"), classify, "row 2, column 2: the value is missing")
	wantRefusal(t, tempFile(t, "t.csv", "1,0\n2,NA\n3,1\n"), classify, "row 2, column 2")
	wantRefusal(t, tempFile(t, "t.csv", "1,\"cat\n2,dog\"\n3,ox\n"), classify, "runs over several rows")
}

func TestTargetFile(t *testing.T) {
	x := tempFile(t, "x.csv", "1,2\n3,4\n")
	for _, text := range []string{"big cat\ndog\n", "kind\nbig cat\ndog\n"} {
		s := mustRead(t, x, Options{Classify: true, TargetFile: tempFile(t, "y.csv", text)})
		wantMatrix(t, s.X, 2, 1, 2, 3, 4)
		if !slices.Equal(s.Labels, []string{"big cat", "dog"}) {
			t.Errorf("%q: got the labels %q", text, s.Labels)
		}
	}
	wantMatrix(t, mustRead(t, x, Options{TargetFile: tempFile(t, "y.csv", "u,v\n5,6\n7,8\n"), Offset: 1}).Y, 2, 7, 8)
	wantRefusal(t, x, Options{TargetFile: tempFile(t, "y.csv", "5\n6\n7\n")}, "y.csv: there are 3 rows of targets for 2 examples")
}

func TestRowsAndClasses(t *testing.T) {
	path := tempFile(t, "t.csv", "1,a\n2,b\n3,c\n4,a\n5,c\n")
	wantMatrix(t, mustRead(t, path, Options{Classify: true, Classes: []string{"c", "a"}, Offset: 1, Rows: 2}).X, 1, 3, 4)
	wantRefusal(t, path, Options{Classify: true, Rows: 6}, "5 examples, and row 6")
	wantRefusal(t, path, Options{Classify: true, Classes: []string{"d"}}, `the labels are "a", "b", "c"`)
	wantRefusal(t, path, Options{Rows: -1}, "negative")
}

func TestSavedIndexesAreNoInputs(t *testing.T) {
	for text, want := range map[string]string{
		",Unnamed: 0,a,b,y\n0,5,1,2,3\n":                   "a b",
		",Unnamed: 0.1,Unnamed: 0,a,b,y\n0,0,5,1,2,3\n":    "a b",
		"Unnamed: 0.1,Unnamed: 0,a,b,y\n0,5,1,2,3\n":       "a b",
		"a,Unnamed: 0_y,b,y,Unnamed: 0\n1,5,2,3,5\n":       "a b",
		",Unnamed: 0,a,b,y\n-,-,-,-,-\n0,5,1,2,3\n":        "a b",
		",Unnamed: 0,a,b,y\n,,cm,kg,s\n0,5,1,2,3\n":        "a b",
		`"","X.1","X","a","b","y"` + "\n\"1\",4,9,1,2,3\n": "a b",
		",UNNAMED: 0,a,b,y\n0,5,1,2,3\n":                   "a b",
		",X,a,b,y\n1.0,9.0,1,2,3\n":                        "a b",
		"...1,...2,a,b,y\n1,7,1,2,3\n":                     "a b",
		",Size,Class\na,b,y\n1,2,3\n":                      "a b",
		"X,b,y\n1,2,3\n":                                   "X b",
		",X,Y,z\n1,1,2,3\n":                                "X Y",
		",X,b,y\n0,1,2,3\n":                                "X b",
		",X,b,y\n1,1,2,3\n2,1,4,5\n":                       "X b",
		",X,b,y\n1,1,2,3\n2,2.5,4,5\n":                     "X b",
		",a,X,y\n1,1,2,3\n":                                "a X",
		"...1,...2,...3\n1,2,3\n":                          "...1 ...2",
	} {
		s := mustRead(t, tempFile(t, "t.csv", text), Options{Rows: 1})
		if !slices.Equal(s.Inputs, strings.Fields(want)) || !slices.Equal(s.X.RawRowView(0), []float64{1, 2}) || s.Y.At(0, 0) != 3 {
			t.Errorf("%q: got the inputs %q, want %s", text, s.Inputs, want)
		}
	}

	path := tempFile(t, "t.csv", "a,Unnamed: 0,y\n1,5,3\n")
	wantNote(t, mustRead(t, path, Options{}), `left out column 2 ("Unnamed: 0")`)
	named := mustRead(t, path, Options{Target: []string{"Unnamed: 0"}})
	wantMatrix(t, named.Y, 1, 5)
	wantNote(t, named, "")
	headless := mustRead(t, tempFile(t, "t.csv", "7,8\n"), Options{})
	wantMatrix(t, mustRead(t, path, Options{Like: headless}).X, 1, 1)
}

// Matching these names in quadratic time would take minutes.
func TestWideTable(t *testing.T) {
	const n = 30000
	names, cells := make([]string, n), make([]string, n)
	for j := range n {
		names[j], cells[j] = fmt.Sprint("gene", j), fmt.Sprint(j+1)
	}
	o := Options{Target: slices.Clone(names[:n/3]), Ignore: slices.Clone(names[2*n/3:])}
	o.Like = mustRead(t, tempFile(t, "train.csv", strings.Join(names, ",")+"\n"+strings.Join(cells, ",")), o)
	slices.Reverse(names)
	slices.Reverse(cells)
	test := mustRead(t, tempFile(t, "test.csv", strings.ToUpper(strings.Join(names, ","))+"\n"+strings.Join(cells, ",")), o)
	if !mat.Equal(test.X, o.Like.X) || !mat.Equal(test.Y, o.Like.Y) || test.X.At(0, 0) != n/3+1 {
		t.Error("the test set's columns differ from the training set's")
	}
	wantNote(t, test, "")
}
