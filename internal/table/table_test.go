package table

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/datafile"
)

const (
	cleanHeader = "width,mass,kind\n"
	cleanBody   = "0.5,1250.25,cat\n-1.75,2,café\n3,0.125,cat\n"
	clean       = cleanHeader + cleanBody
)

// read takes the last few usable columns as targets, and gathers all the notes.
func read(text string, o Options, targets int, classify bool) (*Values, error) {
	t, err := Open([]byte(text), o)
	if err != nil {
		return nil, err
	}
	if err := t.CheckNumeric(); err != nil {
		return nil, err
	}
	inputs := max(len(t.Usable)-targets, 0)
	v, err := t.Read(t.Usable[:inputs], t.Usable[inputs:], classify)
	if err != nil {
		return nil, err
	}
	v.Notes = append(t.Notes, v.Notes...)
	return v, nil
}

func wantMatrix(t *testing.T, got *mat.Dense, columns int, want ...float64) {
	t.Helper()
	if got == nil || !mat.Equal(got, mat.NewDense(len(want)/columns, columns, want)) {
		t.Errorf("got %v, want %d columns of %v", got, columns, want)
	}
}

func wantError(t *testing.T, err error, phrase string) {
	t.Helper()
	if e, ok := errors.AsType[*datafile.Error](err); !ok || !strings.Contains(e.Error(), phrase) {
		t.Errorf("got the error %v, want one with %q", err, phrase)
	}
}

func encoded(e encoding.Encoding) string {
	text, _ := e.NewEncoder().String(clean)
	return text
}

func replaced(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

// variants are ways of saving the clean table, each with the note that it should give.
var variants = map[string]struct{ text, note string }{
	"clean":                         {clean, ""},
	"no header":                     {cleanBody, ""},
	"BOM":                           {"\ufeff" + clean, ""},
	"BOM, no header":                {"\ufeff" + cleanBody, ""},
	"UTF-16":                        {encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)), ""},
	"UTF-16, big":                   {encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)), ""},
	"header in Windows-1252":        {replaced("mass", "ma\xdfe"), ""},
	"padded in Windows-1252":        {replaced("0.5,", "\xa00.5\xa0,", "3,", "3\xa0,"), ""},
	"French, Windows-1252":          {replaced("1250.25", "1\xa0250,25", ",", ";", ".", ","), "decimal marks"},
	"Swiss, Windows-1252":           {replaced("1250.25", "1\x92250.25"), ""},
	"padded with zeros":             {clean + strings.Repeat("\x00", 500), ""},
	"CRLF":                          {replaced("\n", "\r\n"), ""},
	"CR":                            {replaced("\n", "\r"), ""},
	"CR CR LF":                      {replaced("\n", "\r\r\n"), ""},
	"no last newline":               {strings.TrimSpace(clean), ""},
	"blank rows":                    {replaced("café\n", "café\n\n  \n,,\n"), "3 blank rows"},
	"blank rows at end":             {"\n" + clean + ",,\n\n", ""},
	"tabs":                          {replaced(",", "\t"), ""},
	"bars":                          {replaced(",", " | "), ""},
	"aligned by spaces":             {replaced(",", "   ", "\n", " \n "), ""},
	"spaces":                        {replaced(",", " , "), ""},
	"quotes":                        {"\"width\", \"mass\" ,\"kind\"\n\"0.5\",\"1250.25\",\"cat\"\n-1.75,2,\"café\"\n3,.125,cat", ""},
	"semicolons":                    {replaced(",", ";"), ""},
	"decimal commas":                {replaced(",", ";", ".", ","), "decimal marks"},
	"the same, no header":           {strings.NewReplacer(",", ";", ".", ",").Replace(cleanBody), "decimal marks"},
	"the same, tabs":                {replaced(",", "\t", ".", ","), "decimal marks"},
	"the same, quoted":              {"\"0,5\",\"1250,25\",cat\n\"-1,75\",2,café\n3,\"0,125\",cat\n", "decimal marks"},
	"thousands, commas":             {replaced("1250.25", `"1,250.25"`), ""},
	"thousands, points":             {replaced("1250.25", "1.250,25", ",", ";", ".", ","), "decimal marks"},
	"thousands, spaces":             {replaced("1250.25", "1\u00a0250,25", ",", ";", ".", ","), "decimal marks"},
	"exponents":                     {replaced("0.5", "5E-01", "-1.75", "−1.75e+0"), ""},
	"decomposed accent":             {replaced("é", "e\u0301"), ""},
	"trailing delimiter":            {replaced("\n", ",\n"), ""},
	"empty last column":             {strings.ReplaceAll(cleanBody, "\n", ",\n"), "column 4, which is empty"},
	"empty first column":            {",0.5,1250.25,cat\n,-1.75,2,café\n,3,0.125,cat\n", "column 1, which is empty"},
	"sep line":                      {"sep=;\n" + replaced(",", ";"), ""},
	"title":                         {"Results of 2024,,\n\n" + clean, "Results of 2024"},
	"title, no header":              {"My results\n" + cleanBody, "My results"},
	"metadata":                      {"Run,42\nRows,3\nBy,\"A, B\"\nDate,2024-01-02\n" + clean, "1 more row"},
	"groups of columns":             {"Size,,Class\n" + clean, "Size"},
	"units":                         {cleanHeader + "cm,kg,\n" + cleanBody, "row 2 below the header"},
	"dashes for units":              {cleanHeader + "-,-,-\n" + cleanBody, "row 2 below the header"},
	"comments":                      {"# made by \"us\n" + replaced("café\n", "café\n# 1,2,dog\n#end\n"), "2 comments"},
	"numpy.savetxt":                 {"# " + replaced(",", " "), ""},
	"footnote":                      {clean + "\nSource: a survey\n", "1 comment"},
	"code fence":                    {"```csv\n" + clean + "```\n", "1 comment"},
	"two files joined":              {replaced("café\n", "café\n"+cleanHeader), "1 repeated header"},
	"pandas index":                  {",width,mass,kind\n0,0.5,1250.25,cat\n1,-1.75,2,café\n2,3,0.125,cat\n", "row index"},
	"pandas, no names":              {",0,1,2\n0,0.5,1250.25,cat\n1,-1.75,2,café\n2,3,0.125,cat\n", "row index"},
	"R's write.table":               {"\"w\" \"m\" \"k\"\n\"1\" 0.5 1250.25 \"cat\"\n\"2\" -1.75 2 \"café\"\n\"3\" 3 0.125 \"cat\"\n", "row index"},
	"the same, no quotes":           {"w m k\n1 0.5 1250.25 cat\n2 -1.75 2 café\n3 3 0.125 cat\n", "row index"},
	"the same, a later part":        {"w\tm\tk\n9\t0.5\t1250.25\tcat\n10\t-1.75\t2\tcafé\n11\t3\t0.125\tcat\n", "row index"},
	"the same, resampled":           {"\"w\" \"m\" \"k\"\n\"7\" 0.5 1250.25 cat\n\"2\" -1.75 2 café\n\"7.1\" 3 0.125 cat\n", "row index"},
	"the same, named rows":          {"\"w\",\"m\",\"k\"\n\"Fiat 128\",0.5,1250.25,cat\n\"Valiant\",-1.75,2,café\n\"Merc 230\",3,0.125,cat\n", "row index"},
	"a title as wide as R's header": {"My results\n" + strings.ReplaceAll(cleanBody, ",", " "), "My results"},
}

func TestVariantsReadAsTheCleanTable(t *testing.T) {
	for name, v := range variants {
		t.Run(name, func(t *testing.T) {
			s, err := read(v.text, Options{}, 1, true)
			if err != nil {
				t.Fatal(err)
			}
			wantMatrix(t, s.X, 2, 0.5, 1250.25, -1.75, 2, 3, 0.125)
			if want := []string{"cat", "café", "cat"}; !slices.Equal(s.Labels, want) || s.Y != nil {
				t.Errorf("got the labels %q and the targets %v, want %q alone", s.Labels, s.Y, want)
			}
			if notes := strings.Join(s.Notes, "\n"); !strings.Contains(notes, v.note) || v.note == "" && notes != "" {
				t.Errorf("got the notes %q, want %q", s.Notes, v.note)
			}
		})
	}
}

var refusals = map[string]struct{ text, phrase string }{
	"empty":                      {"\n\n", "no data"},
	"header alone":               {"a,b\n", "a header, and no data"},
	"words, then a comment":      {"a\nb\n# c,d\n", "no column holds numbers"},
	"Inf in a target":            {"1,2\n3,-inf\n4,5\n", `row 2, column 2: "-inf"`},
	"overflow":                   {"1,2\n1e999,3\n", "row 2, column 1: \"1e999\" is too large"},
	"hexadecimal":                {"1,2\n0x10,3\n", `"0x10" is not a number`},
	"percent":                    {"1,2\n50%,3\n", `"50%" is not a number`},
	"superscript":                {"1,2\n10²,3\n", "not a number"},
	"empty cell":                 {"1,2,3\n4,,6\n", "row 2, column 2: the value is missing"},
	"gap in the first row":       {"1,NA,3\n4,5,6\n", `row 1, column 2: "NA"`},
	"first row all gaps":         {"a,b\nNA,NA\n4,5\n", "row 2, column 1"},
	"typo in first row":          {"1,2x,3\n4,5,6\n7,8,9\n", "row 1, column 2: \"2x\" is not a number, and other cells are"},
	"short first row":            {"1,2\n4,5,6\n7,8,9\n", "row 1, column 3"},
	"cut short":                  {"1,2,3\n4,5,6\n7", "row 3, column 2: the row has 1 cell"},
	"long row":                   {"1,2\n3,4\n5,6,7\n8,9\n", "row 3, column 3: the row has 3 cells"},
	"word among numbers":         {"1,2\n3,4\nfive\n6,7\n", "row 3"},
	"lines after a quote":        {"\"a\nb\",c\n1,2\n3,x\n", "row 4, column 2"},
	"open quote":                 {"1,2\n3,\"4\n5,6\n", "row 2, column 2: a quotation mark is never closed"},
	"words as targets":           {"1,cat\n2,dog\n", "Options.Classify"},
	"words as inputs":            {"cat,1\ndog,2\n", "Options.Ignore"},
	"total":                      {"n,a,b\nx,1,2\nTotal,1,2\n", "row 3, column 1"},
	"two decimal marks":          {"1.5;2\n2,5;3\n", `row 2, column 1: "2,5" has another decimal mark`},
	"1.234, semicolons":          {"1.234;2\n5;3\n", "Options.Decimal"},
	"1.234 beside 2,5":           {"1.234;2,5\n", "Options.Decimal"},
	"1.234, tabs":                {"1.234\t2\n5\t3\n", "Options.Decimal"},
	"1,234, tabs":                {"1,234\t2\n5\t3\n", "Options.Decimal"},
	"pandas header":              {"0,1,2,3,4\n5,1,4,2,3\n", "Options.Header"},
	"commas for both":            {"x,y\n1,5,2,5\n3,5,4,5\n", "row 1: the row has 2 cells and the data have 4"},
	"libsvm":                     {"+1 1:0.7 2:1\n-1 1:0.5 2:-1\n", `row 1: "1:0.7" is an index:value pair of libsvm`},
	"libsvm, ragged":             {"# by us\n0\n1 3:1e-3\n2 1:4 2:5 9:1\n", `row 3: "3:1e-3" is an index:value pair`},
	"times of day":               {"1 12:30 9:05\n2 13:45 9:10\n", `"12:30" is not a number`},
	"ARFF":                       {"@relation r\n@data\n1.5,2,3\n4,5,6\n%\n%\n", "row 5: the row starts with %"},
	"a long % comment":           {"1,2\n3,4\n% a, b, c\n5,6\n", "row 3: the row starts with %"},
	"counts and classes":         {"2,5,class_0,class_1\n1,2,3,4,5,0\n6,7,8,9,1,1\n", "scikit-learn's files; skip the row (see Options.Skip)"},
	"the same, as wide":          {"2,3,cat,dog\n1,2,3,0\n6,7,8,1\n", "scikit-learn"},
	"the same, wider":            {"2,1,cat,dog\n1.5,0\n6.5,1\n2.5,1\n", "scikit-learn"},
	"a title with numbers":       {"2024,5,run\n1,2,3,4\n6,7,8,9\n", "it may be a title (see Options.Skip)"},
	"a title, or R's header":     {"a b\n7 0.5 1\n2 0.7 3\n", "row names (see Options.Header, Options.Skip)"},
	"one of two decimal commas":  {"x,y\n1,5,2\n2,5,4\n", "the row has 2 cells and the data have 3"},
	"a column of decimal commas": {"1,5\n2,05\n", `row 2: "2,05" may be one number with a decimal comma, or a row of two columns (see Options.Decimal)`},
	"the same, negative":         {"1,5\n-0,5\n", "Options.Decimal"},
	"web page":                   {"<!DOCTYPE html>\n<html>\n<p>404</p>\n</html>\n", "<!DOCTYPE html>"},
	"pickle":                     {"\x80\x04\x95", "numpy.savez"},
	"UTF-16, no BOM":             {encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)), "CSV in UTF-8"},
	"UTF-32":                     {encoded(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)), "CSV in UTF-8"},
	"UTF-32, big":                {encoded(utf32.UTF32(utf32.BigEndian, utf32.UseBOM)), "CSV in UTF-8"},
}

func TestBrokenTablesAreRefused(t *testing.T) {
	for name, r := range refusals {
		t.Run(name, func(t *testing.T) {
			_, err := read(r.text, Options{}, 1, false)
			wantError(t, err, r.phrase)
		})
	}
	_, err := read("x\n1,5\n2,5\n", Options{}, 0, false)
	wantError(t, err, "Options.Delimiter")
	_, err = read(strings.Repeat("1,,2\n", maxSampleRows)+"1,3,2\n", Options{}, 1, false)
	wantError(t, err, `column 2: "3" lies in a column that is empty`)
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
		{"400,410\n1,2", Options{WithHeader: true}, 2, []float64{1, 2}},
		{"a,b\n1,2", Options{WithHeader: true}, 2, []float64{1, 2}},
		{"0,1,2,3,4\n5,1,4,2,3", Options{NoHeader: true}, 5, []float64{0, 1, 2, 3, 4, 5, 1, 4, 2, 3}},
		{"0,1,2,3,4", Options{}, 5, []float64{0, 1, 2, 3, 4}},
		{"0,1,2,3,4\n5,6,7,8,9", Options{}, 5, []float64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}},
		{"1,5\n2\n-0,05\n", Options{Decimal: ','}, 1, []float64{1.5, 2, -0.05}},
		{"x\n1,5\n2,5", Options{Decimal: ','}, 1, []float64{1.5, 2.5}},
		{"x,y\n1,5\n2,5", Options{Decimal: ','}, 2, []float64{1, 5, 2, 5}},
		{"2020,01\n", Options{Decimal: '.'}, 2, []float64{2020, 1}},
		{"a b\n7 0.5 1\n2 0.7 3\n", Options{WithHeader: true}, 2, []float64{0.5, 1, 0.7, 3}},
		{"a b\n7 0.5 1\n2 0.7 3\n", Options{Skip: 1}, 3, []float64{7, 0.5, 1, 2, 0.7, 3}},
		{"a b\n7 1 1\n2 1 2\n9 1 3\n4 1 4\n1 1 5\n12 1 6\n", Options{}, 2, []float64{1, 1, 1, 2, 1, 3, 1, 4, 1, 5, 1, 6}},
		{"\"x\"\n\"4\" 0.5\n\"2\" 0.7\n", Options{}, 1, []float64{0.5, 0.7}},
		{",0\n4,0.5\n2,0.7\n", Options{}, 1, []float64{0.5, 0.7}},
		{"Run,42\n1,2\n", Options{Skip: 1}, 2, []float64{1, 2}},
	} {
		t.Run(c.text, func(t *testing.T) {
			s, err := read(c.text, c.o, 0, false)
			if err != nil {
				t.Fatal(err)
			}
			wantMatrix(t, s.X, c.columns, c.want...)
		})
	}
}
