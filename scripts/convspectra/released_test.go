package main

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/convspectra/convspectra/pkg/paper"
)

// These folders hold files that the release of that name wrote.
const (
	release       = "testdata/a472dc8/"
	secondRelease = "testdata/2994a38/"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// withoutRough takes the changelog's step for the column "rough": it moves its values, in place, to "predicted". It returns the columns that are left.
func withoutRough[T comparable](columns []string, rows [][]T, empty T) []string {
	j := slices.Index(columns, "rough")
	if j < 0 {
		return columns
	}
	for i, row := range rows {
		if row[j] != empty {
			row[j-1] = row[j]
		}
		rows[i] = slices.Delete(row, j, j+1)
	}
	return slices.Delete(columns, j, j+1)
}

// sameTable requires the same text, and numbers that differ by rounding alone.
func sameTable(t *testing.T, gotText, wantText string) {
	t.Helper()
	got, errGot := csv.NewReader(strings.NewReader(gotText)).ReadAll()
	want, errWant := csv.NewReader(strings.NewReader(wantText)).ReadAll()
	if len(got) > 0 && len(want) > 0 && !slices.Contains(want[0], "rough") {
		got[0] = withoutRough(got[0], got[1:], "")
	}
	if errGot != nil || errWant != nil || len(want) == 0 || len(got) != len(want) || len(got[0]) != len(want[0]) {
		t.Fatalf("got\n%s\nand the release wrote\n%s", gotText, wantText)
	}
	eigenvalue := slices.Index(want[0], "eigenvalue")
	bound := slices.Index(want[0], "error")
	if variance := slices.Index(want[0], "variance"); variance >= 0 {
		relativeToLast(got, variance)
		relativeToLast(want, variance)
	}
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

// relativeToLast divides a column by its last value. A variance was once in the kernel's units, and is now in the target's.
func relativeToLast(records [][]string, column int) {
	last, _ := strconv.ParseFloat(records[len(records)-1][column], 64)
	for _, record := range records[1:] {
		v, _ := strconv.ParseFloat(record[column], 64)
		record[column] = strconv.FormatFloat(v/last, 'g', -1, 64)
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

// A recorded command is a line of a release's commands.txt: a name, and the arguments that wrote
// NAME.csv. They give every flag and key that the numbers depend on, so that a default may change.
type recorded struct{ name, arguments string }

// enterRelease moves to a copy of what a release wrote, and returns its commands.
func enterRelease(t *testing.T, folder string) (commands []recorded) {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	for line := range strings.Lines(readText(t, "commands.txt")) {
		name, arguments, _ := strings.Cut(strings.TrimSpace(line), " ")
		commands = append(commands, recorded{name, arguments})
	}
	return commands
}

func (c recorded) check(t *testing.T) {
	t.Helper()
	sameTable(t, invokef(t, "%s", c.arguments).expect(exitOK).stdout, readText(t, c.name+".csv"))
}

// The commands include predict on the release's models.
func TestReleasedCommandsPrintTheSame(t *testing.T) {
	for _, folder := range []string{release, secondRelease} {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			commands := enterRelease(t, folder)
			if err := os.RemoveAll("store"); err != nil {
				t.Fatal(err)
			}
			for _, c := range commands {
				t.Run(c.name, c.check)
			}
		})
	}
}

func TestReleasedTrialsAndTilesAreReused(t *testing.T) {
	commands := enterRelease(t, secondRelease)
	stored, _ := filepath.Glob("store/*")
	if len(stored) == 0 {
		t.Fatal("the store is empty")
	}
	longAgo := time.Unix(1e9, 0)
	for _, path := range stored {
		if err := os.Chtimes(path, longAgo, longAgo); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range commands {
		if strings.Contains(c.arguments, "--store") {
			t.Run(c.name, c.check)
		}
	}
	stored, _ = filepath.Glob("store/*")
	for _, path := range stored {
		if info, err := os.Stat(path); err != nil || !info.ModTime().Equal(longAgo) {
			t.Errorf("%s was computed, and not taken from the release's store:\n%.400q", path, readText(t, path))
		}
	}
}

// A program that reads the release's JSON table finds all the same in today's.
func TestReleasedJSONTableKeepsItsFields(t *testing.T) {
	enterRelease(t, secondRelease)
	want := decodeTable(t, readText(t, "table.json"))
	invoke(t, want.Command[1:]...).expect(exitOK) // writes table.json again
	got := decodeTable(t, readText(t, "table.json"))
	got.Columns = withoutRough(got.Columns, got.Rows, nil)
	if !slices.Equal(got.Command, want.Command) || got.Seed != want.Seed || !slices.Equal(got.Columns, want.Columns) || len(got.Rows) != len(want.Rows) {
		t.Fatalf("got %+v, and the release wrote %+v", got, want)
	}
	sameCell := func(got, want any) bool {
		g, gotNumber := got.(float64)
		w, wantNumber := want.(float64)
		return got == want || gotNumber && wantNumber && math.Abs(g-w) <= 1e-9*math.Abs(w)
	}
	for i, row := range want.Rows {
		if !slices.EqualFunc(got.Rows[i], row, sameCell) {
			t.Errorf("row %d is %v, and the release wrote %v", i+1, got.Rows[i], row)
		}
	}
}

// TestFiguresWritesEveryFormat measures this table again.
func TestReleasedFigureTableOpensWhole(t *testing.T) {
	f, err := paper.Load(release + "fig-S6-digits.csv")
	if err != nil {
		t.Fatal(err)
	}
	table, err := f.Table()
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := table.WriteCSV(&text); err != nil {
		t.Fatal(err)
	}
	sameTable(t, text.String(), readText(t, release+"fig-S6-digits.csv"))
}
