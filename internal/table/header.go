package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/convspectra/convspectra/internal/datafile"
)

// findHeader sets the names. Given the first row that may be data, it returns
// the number of rows above the table, and the first row that is data.
func (t *Table) findHeader(rows []sampleRow, start int, o Options) (titles, data int, err error) {
	if o.NoHeader {
		return start, start, nil
	}
	first := rows[start]
	// A header has a word above most numeric columns. If two rows do, as with a
	// row of units, the upper one has the names unless it has fewer of them.
	isHeader := func(i int) bool {
		_, words := t.countCells(rows[i])
		n := len(rows[i].cells)
		return words > 0 && (n == t.Width || n > t.Width && !rows[i].comment && rows[i].from.delimiter != ' ')
	}
	switch above := start - 1; {
	case above >= 1 && t.Width > 1 && isHeader(above-1) && rows[above-1].line+1 == rows[above].line && !rows[above].comment && !rows[above-1].comment &&
		len(rows[above].cells) <= len(rows[above-1].cells) && t.namesAll(rows[above-1], rows[above]) && !slices.ContainsFunc(rows[above-1].cells, IsNumber):
		t.setNames(rows[above-1].cells)
		t.notef("skipped row %d below the header: %s", rows[above].line, datafile.Quote(strings.Join(rows[above].cells, " ")))
		return above - 1, start, nil
	case above >= 0 && isHeader(above):
		t.setNames(rows[above].cells)
		return above, start, nil
	case above >= 0 && !rows[above].comment && rows[above].line+1 == first.line:
		if ok, err := t.shortHeader(rows[above], rows[start:], o); ok || err != nil {
			return above, start, err
		}
	}

	// The remaining case is a header with numbers in it. pandas writes 0,1,2,… for
	// columns that have no names.
	cells := first.cells
	if cells[0] == "" {
		cells = cells[1:]
	}
	counting := countFrom(cells, 0)
	numbers, words := t.countCells(first)
	indexed := first.cells[0] == "" && len(rows) > start+1 && rows[start+1].cells[0] != ""
	counted := (counting >= 2 || counting == 1 && indexed) && counting == countFunc(cells, IsNumber) && len(first.cells) == t.Width
	const ambiguousRun = 5 // a shorter run of 0, 1, 2, … is taken for data
	switch {
	case o.WithHeader, counted && (words > 0 || indexed):
		t.setNames(first.cells)
		return start, start + 1, nil
	// It can be a header only if there is a row below it that does not continue the count.
	case counted && counting >= ambiguousRun && len(rows) > start+1 && countFrom(rows[start+1].cells, counting) < len(rows[start+1].cells):
		return 0, 0, datafile.Errorf("the row counts 0, 1, 2, …, so it may be data or the header that pandas writes").At(first.line, 0).See("Header")
	case counted:
		t.notef("read row %d as data, although it counts from 0, as the header that pandas writes does", first.line)
	case numbers > 0 && words > 0 && len(first.cells) == t.Width:
		j := 0
		for !t.numeric[j] || !isWord(first.cells[j]) {
			j++
		}
		return 0, 0, datafile.Errorf("%s is not a number, and other cells are: the row may be a header or broken data", datafile.Quote(first.cells[j])).At(first.line, j+1).See("Header", "Skip")
	}
	return start, start, nil
}

// namesAll reports whether upper names every column, and has no fewer names than
// lower. A row index has neither a name nor a unit.
func (t *Table) namesAll(upper, lower sampleRow) bool {
	columns := t.Width
	if upper.cell(0) == "" && isMissing(lower.cell(0)) {
		columns--
	}
	return countNames(upper.cells) >= max(countNames(lower.cells), columns)
}

// countNames returns the number of different names among the cells.
func countNames(cells []string) int {
	return len(slices.Compact(slices.DeleteFunc(slices.Sorted(slices.Values(cells)), isMissing)))
}

// countFrom returns how many of the first cells are from, from+1, and so on.
func countFrom(cells []string, from int) (n int) {
	for n < len(cells) && cells[n] == strconv.Itoa(from+n) {
		n++
	}
	return n
}

// shortHeader reports whether a row of words, right above the data and narrower than
// they are, is the header, and sets the names if so. Such a row is a title, unless it is
// R's header, which has no cell above the row names, or the header of numbers that
// were split at their decimal commas.
func (t *Table) shortHeader(r sampleRow, data []sampleRow, o Options) (ok bool, err error) {
	n, delimiter := len(r.cells), r.from.delimiter
	whole := !slices.ContainsFunc(data[0].cells, func(cell string) bool { return strings.Contains(cell, ".") })
	maybeDecimalCommas := delimiter == ',' && whole
	ambiguous := datafile.Errorf("the row has %s and the data have %d: it may be a title, or a header that does not fit", datafile.Count(n, "cell"), t.Width).At(r.line, 0)
	quoted := strings.HasPrefix(data[0].from.rest, `"`)
	if possible, likely := hasRowNames(data, quoted); possible && n == t.Width-1 && (quoted || !maybeDecimalCommas) {
		// A single word is more often a title, unless the rows are as write.table quotes them.
		if o.WithHeader || likely && (n > 1 || quoted && delimiter != ',') {
			t.setNames(append([]string{""}, r.cells...))
			return true, nil
		}
		if n > 1 {
			ambiguous.Err = fmt.Errorf("%w, as R writes above a first column of row names", ambiguous.Err)
			return false, ambiguous.See("Header", "Skip")
		}
	}
	split := t.Width == 2*n && maybeDecimalCommas && !strings.Contains(r.cells[0], " ")
	if split {
		ambiguous = ambiguous.See("Decimal")
	}
	if n < t.Width && (split || n > 1 && delimiter != ' ' && 2*n >= t.Width) {
		return false, ambiguous.See("Skip", "Delimiter")
	}
	return false, nil
}

func (t *Table) setNames(cells []string) {
	t.Width = max(t.Width, len(cells))
	t.Names = make([]string, t.Width)
	copy(t.Names, cells)
	t.numeric = append(t.numeric, make([]bool, t.Width-len(t.numeric))...)
}
