package table

import (
	"regexp"
	"slices"

	"github.com/convspectra/convspectra/internal/datafile"
)

// pandas and R write their row names first, under an empty name. A table that
// was read back and saved again has the old ones too, under a made-up name.
var (
	pandasIndex = regexp.MustCompile(`(?i)^Unnamed: 0(\.\d+)*(_[xy])?$`)
	readrIndex  = regexp.MustCompile(`^\.\.\.\d+$`)
	baseRIndex  = regexp.MustCompile(`^X(\.\d+)?$`)
)

// findIndexes returns the columns that hold row names, given the first rows of data.
func (t *Table) findIndexes(rows []sampled) (columns []int) {
	if t.Names == nil || t.Width == 1 {
		return nil
	}
	// R's names may be those of real columns: X beside Y, or ...1, ...2 and so
	// on for a sheet that has no header. They count only at the left of a table,
	// above row numbers as R gives them.
	coordinates, headless := slices.Contains(t.Names, "Y"), readrIndex.MatchString(t.Names[t.Width-1])
	leading := true
	for j, name := range t.Names {
		ofR := leading && j < t.Width-2 && (readrIndex.MatchString(name) && !headless ||
			baseRIndex.MatchString(name) && !coordinates && j > 0 && numbersRows(rows, 0))
		if j == 0 && name == "" || pandasIndex.MatchString(name) || ofR && numbersRows(rows, j) {
			columns = append(columns, j)
		} else {
			leading = false
		}
	}
	return columns
}

// numbersRows reports whether column j holds different whole numbers from 1 up.
// Only the rows with a number there count, so that a repeated header does not.
func numbersRows(rows []sampled, j int) bool {
	seen := map[string]bool{}
	for _, r := range rows {
		if !IsNumber(r.cell(j)) {
			continue
		}
		cell := Label(r.cell(j))
		if digitRun(cell) < len(cell) || cell[0] == '0' || seen[cell] {
			return false
		}
		seen[cell] = true
	}
	return len(seen) > 0
}

// indexNotes tells of the columns of row names that are not among those read.
func (t *Table) indexNotes(read []int) (notes []string) {
	used := make([]bool, t.Width)
	for _, j := range read {
		used[j] = true
	}
	for _, j := range t.indexes {
		switch {
		case used[j], t.unused[j]:
		case t.Names[j] == "":
			notes = append(notes, "left out column 1, which has no name, as the row index")
		default:
			notes = append(notes, "left out "+datafile.Column(j, t.Names[j])+" as a row index that pandas or R saved; rename it if it is an input")
		}
	}
	return notes
}
