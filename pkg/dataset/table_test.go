package dataset

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const (
	cleanHeader = "width,mass,kind\n"
	cleanBody   = "0.5,1250.25,cat\n-1.75,2,café\n3,0.125,cat\n"
	clean       = cleanHeader + cleanBody
)

func encoded(e encoding.Encoding) string {
	text, _ := e.NewEncoder().String(clean)
	return text
}

func replaced(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

// variants are ways of saving the clean table, each with the note that it should give.
var variants = map[string]struct{ text, note string }{
	"clean":               {clean, ""},
	"no header":           {cleanBody, ""},
	"BOM":                 {"\ufeff" + clean, ""},
	"BOM, no header":      {"\ufeff" + cleanBody, ""},
	"UTF-16":              {encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)), ""},
	"UTF-16, big":         {encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)), ""},
	"UTF-16, no BOM":      {encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)), ""},
	"UTF-32":              {encoded(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)), ""},
	"Windows-1252":        {encoded(charmap.Windows1252), "Windows-1252"},
	"gzip":                {gzipped(clean), ""},
	"CRLF":                {replaced("\n", "\r\n"), ""},
	"CR":                  {replaced("\n", "\r"), ""},
	"CR CR LF":            {replaced("\n", "\r\r\n"), ""},
	"no last newline":     {strings.TrimSpace(clean), ""},
	"blank rows":          {replaced("café\n", "café\n\n  \n,,\n"), "3 blank rows"},
	"blank rows at end":   {"\n" + clean + ",,\n\n", ""},
	"tabs":                {replaced(",", "\t"), ""},
	"bars":                {replaced(",", " | "), ""},
	"aligned by spaces":   {replaced(",", "   ", "\n", " \n "), ""},
	"spaces":              {replaced(",", " , "), ""},
	"quotes":              {"\"width\", \"mass\" ,\"kind\"\n\"0.5\",\"1250.25\",\"cat\"\n-1.75,2,\"café\"\n3,.125,cat", ""},
	"semicolons":          {replaced(",", ";"), ""},
	"decimal commas":      {replaced(",", ";", ".", ","), "decimal marks"},
	"the same, no header": {strings.NewReplacer(",", ";", ".", ",").Replace(cleanBody), "decimal marks"},
	"the same, tabs":      {replaced(",", "\t", ".", ","), "decimal marks"},
	"the same, quoted":    {"\"0,5\",\"1250,25\",cat\n\"-1,75\",2,café\n3,\"0,125\",cat\n", "decimal marks"},
	"thousands, commas":   {replaced("1250.25", `"1,250.25"`), ""},
	"thousands, points":   {replaced("1250.25", "1.250,25", ",", ";", ".", ","), "decimal marks"},
	"thousands, spaces":   {replaced("1250.25", "1\u00a0250,25", ",", ";", ".", ","), "decimal marks"},
	"exponents":           {replaced("0.5", "5E-01", "-1.75", "−1.75e+0"), ""},
	"decomposed accent":   {replaced("é", "e\u0301"), ""},
	"trailing delimiter":  {replaced("\n", ",\n"), ""},
	"empty last column":   {strings.ReplaceAll(cleanBody, "\n", ",\n"), "column 4, which is empty"},
	"empty first column":  {",0.5,1250.25,cat\n,-1.75,2,café\n,3,0.125,cat\n", "column 1, which is empty"},
	"sep line":            {"sep=;\n" + replaced(",", ";"), ""},
	"title":               {"Results of 2024,,\n\n" + clean, "Results of 2024"},
	"title, no header":    {"My results\n" + cleanBody, "My results"},
	"metadata":            {"Run,42\nRows,3\nBy,\"A, B\"\nDate,2024-01-02\n" + clean, "1 more row"},
	"groups of columns":   {"Size,,Class\n" + clean, "Size"},
	"units":               {cleanHeader + "cm,kg,\n" + cleanBody, "row 2 below the header"},
	"dashes for units":    {cleanHeader + "-,-,-\n" + cleanBody, "row 2 below the header"},
	"comments":            {"# made by \"us\n" + replaced("café\n", "café\n# 1,2,dog\n#end\n"), "2 comments"},
	"numpy.savetxt":       {"# " + replaced(",", " "), ""},
	"footnote":            {clean + "\nSource: a survey\n", "1 comment"},
	"code fence":          {"```csv\n" + clean + "```\n", "1 comment"},
	"two files joined":    {replaced("café\n", "café\n"+cleanHeader), "1 repeated header"},
	"pandas index":        {",width,mass,kind\n0,0.5,1250.25,cat\n1,-1.75,2,café\n2,3,0.125,cat\n", "row index"},
	"pandas, no names":    {",0,1,2\n0,0.5,1250.25,cat\n1,-1.75,2,café\n2,3,0.125,cat\n", "row index"},
	"R's write.table":     {"\"w\" \"m\" \"k\"\n\"1\" 0.5 1250.25 \"cat\"\n\"2\" -1.75 2 \"café\"\n\"3\" 3 0.125 \"cat\"\n", "row index"},
}

func TestVariantsReadAsTheCleanTable(t *testing.T) {
	for name, v := range variants {
		t.Run(name, func(t *testing.T) {
			s := mustRead(t, tempFile(t, "t.csv", v.text), Options{Classify: true})
			wantMatrix(t, s.X, 2, 0.5, 1250.25, -1.75, 2, 3, 0.125)
			if want := []string{"cat", "café", "cat"}; !slices.Equal(s.Labels, want) || s.Y != nil {
				t.Errorf("got the labels %q and the targets %v, want %q alone", s.Labels, s.Y, want)
			}
			wantNote(t, s, v.note)
		})
	}
}

var refusals = map[string]struct{ text, phrase string }{
	"empty":                 {"\n\n", "no data"},
	"header alone":          {"a,b\n", "a header, and no data"},
	"words, then a comment": {"a\nb\n# c,d\n", "no column holds numbers"},
	"one column":            {"1\n2\n", "none is left for the inputs"},
	"NaN":                   {"a,b\n1,2\nNaN,3\n", `t.csv, row 3, column 1 ("a"): "NaN"`},
	"Inf in a target":       {"1,2\n3,-inf\n4,5\n", `row 2, column 2: "-inf"`},
	"overflow":              {"1,2\n1e999,3\n", "row 2, column 1: \"1e999\" is too large"},
	"hexadecimal":           {"1,2\n0x10,3\n", `"0x10" is not a number`},
	"percent":               {"1,2\n50%,3\n", `"50%" is not a number`},
	"superscript":           {"1,2\n10²,3\n", "not a number"},
	"empty cell":            {"1,2,3\n4,,6\n", "row 2, column 2: the value is missing"},
	"gap in the first row":  {"1,NA,3\n4,5,6\n", `row 1, column 2: "NA"`},
	"first row all gaps":    {"a,b\nNA,NA\n4,5\n", "row 2, column 1"},
	"typo in first row":     {"1,2x,3\n4,5,6\n7,8,9\n", "row 1, column 2: \"2x\" is not a number, and other cells are"},
	"typo under a header":   {"a,b,c\n1,2x,3\n4,5,6\n", `row 2, column 2 ("b")`},
	"short first row":       {"1,2\n4,5,6\n7,8,9\n", "row 1, column 3"},
	"cut short":             {"1,2,3\n4,5,6\n7", "row 3, column 2: the row has 1 cell"},
	"long row":              {"1,2\n3,4\n5,6,7\n8,9\n", "row 3, column 3: the row has 3 cells"},
	"word among numbers":    {"1,2\n3,4\nfive\n6,7\n", "row 3"},
	"lines after a quote":   {"\"a\nb\",c\n1,2\n3,x\n", "row 4, column 2"},
	"open quote":            {"1,2\n3,\"4\n5,6\n", "row 2, column 2: a quotation mark is never closed"},
	"words as targets":      {"1,cat\n2,dog\n", "Options.Classify"},
	"words as inputs":       {"cat,1\ndog,2\n", "Options.Ignore"},
	"total":                 {"n,a,b\nx,1,2\nTotal,1,2\n", "row 3, column 1"},
	"two decimal marks":     {"1.5;2\n2,5;3\n", `row 2, column 1: "2,5" has another decimal mark`},
	"1.234, semicolons":     {"1.234;2\n5;3\n", "Options.Decimal"},
	"1.234 beside 2,5":      {"1.234;2,5\n", "Options.Decimal"},
	"1.234, tabs":           {"1.234\t2\n5\t3\n", "Options.Decimal"},
	"1,234, tabs":           {"1,234\t2\n5\t3\n", "Options.Decimal"},
	"pandas header":         {"0,1,2,3,4\n5,1,4,2,3\n", "Options.Header"},
	"commas for both":       {"x,y\n1,5,2,5\n3,5,4,5\n", "row 1: the row has 2 cells and the data have 4"},
	"workbook":              {"\xd0\xcf\x11\xe0\xa1", "Excel"},
	"pickle":                {"\x80\x04\x95", "pickle"},
	"web page":              {"<!DOCTYPE html>\n1,2\n", "web page"},
	"binary":                {"\x01\x02\x03", "not a text table"},
	"gzip cut short":        {gzipped(strings.Repeat("1,2\n", 99))[:25], "cut short"},
}

func TestBrokenTablesAreRefused(t *testing.T) {
	for name, r := range refusals {
		t.Run(name, func(t *testing.T) { wantRefusal(t, tempFile(t, "t.csv", r.text), Options{}, r.phrase) })
	}
	wantRefusal(t, tempFile(t, "t.csv", "x\n1\n\"\"\n2\n"), Options{Unlabelled: true}, "row 3, column 1 (\"x\"): the value is missing")
	wantRefusal(t, tempFile(t, "t.csv", "x\n1,5\n2,5\n"), Options{Unlabelled: true}, "Options.Delimiter")
	wantRefusal(t, tempFile(t, "t.csv", strings.Repeat("1,,2\n", sampleRows)+"1,3,2\n"), Options{}, "column 2: \"3\" lies in a column that is empty")
	wantRefusal(t, "no such file", Options{}, "no such file: ")
}

func TestSmallAndAmbiguousTables(t *testing.T) {
	for _, c := range []struct {
		text    string
		o       Options
		columns int
		want    []float64
	}{
		{"7", Options{}, 1, []float64{7}},
		{"0,1\n0,3\n", Options{}, 2, []float64{0, 1, 0, 3}},
		{"1,234\n5,678\n", Options{}, 2, []float64{1, 234, 5, 678}},
		{"1 234\n5 678\n", Options{}, 2, []float64{1, 234, 5, 678}},
		{"1.250\t2.000\n", Options{}, 2, []float64{1.25, 2}},
		{"1,250;2\n", Options{}, 2, []float64{1.25, 2}},
		{"a,b\nTrue,FALSE\n", Options{}, 2, []float64{1, 0}},
		{"0,1,y\n5,6,7\n", Options{}, 3, []float64{5, 6, 7}},
		{"1.234;2", Options{Decimal: ','}, 2, []float64{1234, 2}},
		{"1.234;2", Options{Decimal: '.'}, 2, []float64{1.234, 2}},
		{"x\n1,5\n2,5", Options{Delimiter: ';'}, 1, []float64{1.5, 2.5}},
		{"400,410\n1,2", Options{Header: WithHeader}, 2, []float64{1, 2}},
		{"a,b\n1,2", Options{Header: WithHeader}, 2, []float64{1, 2}},
		{"0,1,2,3,4\n5,1,4,2,3", Options{Header: NoHeader}, 5, []float64{0, 1, 2, 3, 4, 5, 1, 4, 2, 3}},
		{"0,1,2,3,4", Options{}, 5, []float64{0, 1, 2, 3, 4}},
		{"0,1,2,3,4\n5,6,7,8,9", Options{}, 5, []float64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}},
		{"Run,42\n1,2\n", Options{Skip: 1}, 2, []float64{1, 2}},
		{"1,2,class 33\n", Options{Ignore: []string{"-1"}}, 2, []float64{1, 2}},
	} {
		t.Run(c.text, func(t *testing.T) {
			c.o.Unlabelled = true
			wantMatrix(t, mustRead(t, tempFile(t, "t", c.text), c.o).X, c.columns, c.want...)
		})
	}
}

func TestColumns(t *testing.T) {
	path := tempFile(t, "t.csv", "ID,a,B,c,c\nx,1,2,3,4\ny,5,6,7,8\n")
	s := mustRead(t, path, Options{Ignore: []string{"id"}, Target: []string{"b", "2"}})
	wantMatrix(t, s.X, 2, 3, 4, 7, 8)
	wantMatrix(t, s.Y, 2, 2, 1, 6, 5)
	if !slices.Equal(s.Targets, []string{"B", "a"}) || s.Labels != nil {
		t.Errorf("got the targets %q and the labels %q", s.Targets, s.Labels)
	}
	wantRefusal(t, path, Options{Target: []string{"z"}}, `the columns are "ID", "a"`)
	wantRefusal(t, path, Options{Target: []string{"0"}}, "no column")
	wantRefusal(t, path, Options{Target: []string{"c"}}, "both named")
	wantRefusal(t, path, Options{Target: []string{"a", "2"}}, "twice")
	wantNote(t, mustRead(t, tempFile(t, "t.csv", "id,a,y\n1,2,3\n"), Options{}), `"id" is read as an input`)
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
		{"4,5\n", "", false},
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
