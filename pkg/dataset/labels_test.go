package dataset

import (
	"fmt"
	"strings"
	"testing"
)

// labelled writes a table with one input and the given labels.
func labelled(t *testing.T, labels string) string {
	t.Helper()
	text := "x,code\n"
	for label := range strings.FieldsSeq(labels) {
		text += "0.5," + label + "\n"
	}
	return tempFile(t, "t.csv", text)
}

// textArray returns an .npy file of byte strings, which are all as long as the first.
func textArray(labels ...string) string {
	header := fmt.Sprintf("{'descr': '|S%d', 'fortran_order': False, 'shape': (%d,), }\n", len(labels[0]), len(labels))
	return "\x93NUMPY\x01\x00" + string(rune(len(header))) + "\x00" + header + strings.Join(labels, "")
}

func TestDistinctLabelsStayDistinct(t *testing.T) {
	for typed, want := range map[string]string{
		"1.1 1.10 V2":                            "1.1 1.10 V2",
		"1 1.0 1E5 other":                        "1 1.0 1E5 other",
		"1 1.0 1e0 2.00":                         "1 1 1 2",
		"250.1 250.10 5e-1":                      "250.1 250.10 0.5",
		"-9007199254740993 -9007199254740992":    "-9007199254740993 -9007199254740992",
		"9007199254740993.0 9007199254740992.00": "9007199254740993 9007199254740992",
	} {
		wantLabels(t, mustRead(t, labelled(t, typed), Options{Classify: true}), want)
	}
	x := tempFile(t, "x.csv", "0.5\n1.5\n")
	for targets, want := range map[string]string{
		textArray("\xe9", "\xe8"):     "\xe9 \xe8",
		textArray("a\xa0", "a\x00"):   "a\xa0 a",
		textArray("1.0", "1\x00\x00"): "1.0 1",
		"1.1,1.10\n0,1\n1,0\n":        "1.10 1.1",
	} {
		wantLabels(t, mustRead(t, x, Options{Classify: true, TargetFile: tempFile(t, "y", targets)}), want)
	}
}

func TestTestLabelsAreSpeltAsTheTrainingSets(t *testing.T) {
	for _, c := range []struct{ train, test, want string }{
		{"1.1 1.10 V2", "1.10 1.10", "1.10 1.10"},
		{"1.1 V2", "1.10 1.1", "1.10 1.1"},
		{"1.1 V2", "1.10", "1.10"},
		{"1.1 2", "1.10 V2", "1.10 V2"},
		{"1 1.0 other", "1.0 1", "1.0 1"},
		{"1 2", "1.0 other", "1 other"},
		{"1.0 other", "1", "1.0"},
		{"0.5 1.5", "0.50 1.500", "0.5 1.5"},
	} {
		train := mustRead(t, labelled(t, c.train), Options{Classify: true})
		wantLabels(t, mustRead(t, labelled(t, c.test), Options{Classify: true, Like: train}), c.want)
	}
}

func TestChoosingClassesByLabel(t *testing.T) {
	choose := func(like *Set, classes ...string) Options {
		return Options{Classify: true, Classes: classes, Like: like}
	}
	codes := labelled(t, "1.1 1.10 V2")
	wantLabels(t, mustRead(t, codes, choose(nil, "1.10", "V2")), "1.10 V2")
	wantLabels(t, mustRead(t, labelled(t, "1.0 0.50 3"), choose(nil, "1.0", "0.5")), "1 0.50")
	wantRefusal(t, codes, choose(nil, "1.100"), `column 2 ("code"): no example has the label "1.100"`)

	// Test data may lack a class, or all labels.
	train := mustRead(t, codes, choose(nil, "1.1", "V2"))
	wantLabels(t, mustRead(t, labelled(t, "1.10 V2"), choose(train, "1.1", "V2")), "V2")
	wantRefusal(t, labelled(t, "1.10"), choose(train, "1.1", "V2"), "no example has the label")
	wantMatrix(t, mustRead(t, tempFile(t, "t.csv", "x\n4\n5\n"), choose(train, "1.1", "V2")).X, 1, 4, 5)
}

func TestTextThatIsNotUTF8(t *testing.T) {
	const remedy = "CSV in UTF-8"
	windows, utf8 := tempFile(t, "t.csv", "d\xe9,d\xe8,\xb5\n1.5,2.5,3.5\n"), tempFile(t, "t.csv", "dè,dé,µ\n2.5,1.5,3.5\n")
	train := mustRead(t, windows, Options{})
	wantMatrix(t, train.X, 2, 1.5, 2.5)
	wantMatrix(t, mustRead(t, tempFile(t, "t.csv", "d\xe8,d\xe9\n2.5,1.5\n"), Options{Like: train}).X, 2, 1.5, 2.5)
	wantRefusal(t, tempFile(t, "t.csv", "d\xe9,d\xea\n2.5,1.5\n"), Options{Like: train}, remedy)
	wantRefusal(t, windows, Options{Target: []string{"µ"}}, remedy)
	wantRefusal(t, utf8, Options{Like: train}, remedy)
	wantRefusal(t, windows, Options{Like: mustRead(t, utf8, Options{})}, remedy)
	wantRefusal(t, tempFile(t, "t.csv", "x,\xb5\n1,2\n"), Options{Like: mustRead(t, tempFile(t, "t.csv", "x,µ\n1,2\n"), Options{})}, remedy)

	// Names in ASCII are found, or not, in any encoding.
	plain := mustRead(t, tempFile(t, "t.csv", "a,b,y\n1.5,2.5,3.5\n"), Options{})
	wantMatrix(t, mustRead(t, windows, Options{Like: plain}).X, 2, 1.5, 2.5)
	wantMatrix(t, mustRead(t, tempFile(t, "t.csv", "n\xb0,b,a\n9,2.5,1.5\n"), Options{Like: plain}).X, 2, 1.5, 2.5)
	wantRefusal(t, windows, Options{Target: []string{"y"}}, "the columns are")

	labels := labelled(t, strings.Repeat("cat ", 1000)+"caf\xe9")
	wantRefusal(t, labels, Options{Classify: true}, `row 1002, column 2 ("code"): "caf\xe9" is not UTF-8 text; save the table as CSV in UTF-8`)
	mustRead(t, labels, Options{Classify: true, Unlabelled: true, Target: []string{"code"}})
	x := tempFile(t, "x.csv", "0.5\n1.5\n")
	for _, targets := range []string{"caf\xe9\ntea\n", "caf\xe9,tea\n1,0\n0,1\n"} {
		wantRefusal(t, x, Options{Classify: true, TargetFile: tempFile(t, "y.csv", targets)}, remedy)
	}
}
