package main

import (
	"encoding/csv"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/pkg/paper"
)

// release is a folder of files that the release of that name wrote.
const release = "testdata/a472dc8/"

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// sameTable requires the same text, and numbers that differ by rounding alone.
func sameTable(t *testing.T, gotText, wantText string) {
	t.Helper()
	got, errGot := csv.NewReader(strings.NewReader(gotText)).ReadAll()
	want, errWant := csv.NewReader(strings.NewReader(wantText)).ReadAll()
	if errGot != nil || errWant != nil || len(want) == 0 || len(got) != len(want) || len(got[0]) != len(want[0]) {
		t.Fatalf("got\n%s\nand the release wrote\n%s", gotText, wantText)
	}
	eigenvalue := slices.Index(want[0], "eigenvalue")
	bound := slices.Index(want[0], "error")
	for i, row := range want {
		for j, cell := range row {
			if eigenvalue >= 0 && bound >= 0 && (j == eigenvalue || j == bound) && improves(got[i], row, eigenvalue, bound) {
				continue
			}
			g, errGot := strconv.ParseFloat(got[i][j], 64)
			w, errWant := strconv.ParseFloat(cell, 64)
			scale := w
			if eigenvalue >= 0 && want[0][j] == "error" { // it is a difference of eigenvalues
				scale, _ = strconv.ParseFloat(row[eigenvalue], 64)
			}
			if got[i][j] != cell && (errGot != nil || errWant != nil || !(math.Abs(g-w) <= 1e-9*math.Abs(scale))) {
				t.Errorf("row %d, column %d is %s, and the release wrote %s", i+1, j+1, got[i][j], cell)
			}
		}
	}
}

// improves reports whether a row's value is within the released error, and its error no larger.
func improves(got, released []string, value, bound int) bool {
	number := func(cell string) float64 {
		if v, err := strconv.ParseFloat(cell, 64); err == nil {
			return v
		}
		return math.NaN()
	}
	limit := number(released[bound])
	return math.Abs(number(got[value])-number(released[value])) <= limit && number(got[bound]) <= limit
}

// Each line of commands.txt is a name and a command, whose output is NAME.csv.
func TestReleasedCommandsPrintTheSame(t *testing.T) {
	t.Chdir(release)
	for line := range strings.Lines(readText(t, "commands.txt")) {
		words := strings.Fields(line)
		t.Run(words[0], func(t *testing.T) {
			sameTable(t, invoke(t, words[1:]...).expect(exitOK).stdout, readText(t, words[0]+".csv"))
		})
	}
}

// Each line of flags.txt is a subcommand and its flags, with the defaults that its help shows.
func TestReleasedFlagsRemain(t *testing.T) {
	for line := range strings.Lines(readText(t, release+"flags.txt")) {
		words := strings.Fields(line)
		help := invoke(t, words[0], "--help").expect(exitOK).stdout
		for _, flag := range words[1:] {
			if !regexp.MustCompile(`(?m)^ {2,6}(-\w, )?` + regexp.QuoteMeta(flag) + `[=, ]`).MatchString(help) {
				t.Errorf("%s has lost %s", words[0], flag)
			}
		}
	}
}

// TestFiguresWritesEveryFormat measures this table again.
func TestReleasedFigureTableOpensWhole(t *testing.T) {
	f, err := paper.Load(release + "fig-S6-digits.csv")
	if err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	if err := f.WriteCSV(&table); err != nil {
		t.Fatal(err)
	}
	sameTable(t, table.String(), readText(t, release+"fig-S6-digits.csv"))
}
