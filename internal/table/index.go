package table

import (
	"regexp"
	"slices"
	"strconv"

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
func (t *Table) findIndexes(rows []sampleRow) (columns []int) {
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
			baseRIndex.MatchString(name) && !coordinates && j > 0 && holdsRowNumbers(rows, 0))
		if j == 0 && name == "" || pandasIndex.MatchString(name) || ofR && holdsRowNumbers(rows, j) {
			columns = append(columns, j)
		} else {
			leading = false
		}
	}
	return columns
}

// holdsRowNumbers reports whether column j holds different whole numbers from 1 up.
// Only the rows with a number there count, so that a repeated header does not.
func holdsRowNumbers(rows []sampleRow, j int) bool {
	seen := map[string]bool{}
	for _, r := range rows {
		if !IsNumber(r.cell(j)) {
			continue
		}
		cell := canonical(r.cell(j), '.')
		if digitRun(cell) < len(cell) || cell[0] == '0' || seen[cell] {
			return false
		}
		seen[cell] = true
	}
	return len(seen) > 0
}

// hasRowNames reports whether the first column may hold R's row names, which are different
// whole numbers or words, and whether that is likely: they are quoted, count up, or are too
// many to differ by chance.
func hasRowNames(rows []sampleRow, quoted bool) (possible, likely bool) {
	const tooManyForChance = 6
	var names []string
	for _, r := range rows {
		if r.comment {
			continue
		}
		// R names a row that was drawn twice 7 and 7.1.
		name := r.cell(0)
		if digitRun(name) < len(name) && !isWord(name) && (!quoted || r.from.delimiter != ' ') {
			return false, false
		}
		names = append(names, name)
	}
	if countNames(names) < len(names) {
		return false, false
	}
	from, _ := strconv.Atoi(names[0])
	counts := countFrom(names, from) == len(names) && (from == 1 || len(names) > 1)
	return true, quoted || counts || len(names) >= tooManyForChance
}

// indexNotes returns a note for each column of row names that is not among those read.
func (t *Table) indexNotes(read []int) (notes []string) {
	used := make([]bool, t.Width)
	for _, j := range read {
		used[j] = true
	}
	for _, j := range t.indexes {
		switch {
		case used[j], t.empty[j]:
		case t.Names[j] == "":
			notes = append(notes, "left out column 1, which has no name, as the row index")
		default:
			notes = append(notes, "left out "+datafile.Column(j, t.Names[j])+" as a row index that pandas or R saved (see Options.Keep)")
		}
	}
	return notes
}
