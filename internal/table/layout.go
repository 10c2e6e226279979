package table

import (
	"slices"
	"strings"

	"github.com/convspectra/convspectra/internal/datafile"
)

// Delimiters are in order of preference. The space stands for any run of blanks.
const Delimiters = "\t;|, "

// maxSampleRows is the number of rows from which the layout is inferred.
const maxSampleRows = 200

// A sampleRow is one of the rows from which the layout is inferred, with a scanner at its start.
type sampleRow struct {
	record
	from scanner
}

// sample returns the first rows that are not blank.
func sample(s scanner) ([]sampleRow, error) {
	var rows []sampleRow
	for data := 0; !s.done() && data < maxSampleRows; {
		from := s
		r, err := s.next(nil)
		if err != nil {
			return rows, err
		}
		if len(r.cells) > 0 {
			rows = append(rows, sampleRow{r, from})
			if !r.comment {
				data++
			}
		}
	}
	return rows, nil
}

// inferDelimiter returns the delimiter under which the most digits lie in cells
// that are numbers. In a tie, it prefers one that splits the rows.
func inferDelimiter(s scanner) byte {
	best, bestScore := byte(','), 0
	for _, s.delimiter = range []byte(Delimiters) {
		rows, _ := sample(s)
		rows = slices.DeleteFunc(rows, func(r sampleRow) bool { return r.comment })
		digits, splits, spurious := 0, 0, false
		for _, r := range rows[len(rows)/2:] { // the first half may be titles
			if len(r.cells) > 1 {
				splits = 1
			}
			for _, cell := range r.cells {
				if IsNumber(cell) {
					digits += countFunc([]byte(cell), func(b byte) bool { return b-'0' <= 9 || b|0x20 == 'e' })
				} else if s.delimiter == ' ' && strings.ContainsAny(cell, ",;|") {
					spurious = true // the blanks lie inside a cell, as in "1,class 33"
				}
			}
		}
		if score := 2*digits + splits; digits > 0 && !spurious && score > bestScore {
			best, bestScore = s.delimiter, score
		}
	}
	return best
}

func countFunc[T any](items []T, is func(T) bool) int {
	n := 0
	for _, item := range items {
		if is(item) {
			n++
		}
	}
	return n
}

// inferLayout finds the delimiter, the titles, the header and the first row of data.
func (t *Table) inferLayout(o Options) error {
	s := scanner{rest: t.text, delimiter: o.Delimiter}
	for s.line < o.Skip && !s.done() {
		s.skipLine()
	}
	// Excel reads a first line such as "sep=;" as the delimiter.
	if len(s.rest) > 5 && strings.EqualFold(s.rest[:4], "sep=") && s.rest[5] == '\n' && strings.Contains(Delimiters, s.rest[4:5]) {
		if d := s.skipLine()[4]; s.delimiter == 0 {
			s.delimiter = d
		}
	}
	inferred := s.delimiter == 0
	if inferred {
		s.delimiter = inferDelimiter(s)
	}
	// A single column of decimal commas looks like two columns.
	maybeDecimalCommas := inferred && s.delimiter == ',' && isOneColumn(s)
	if maybeDecimalCommas && o.Decimal == ',' {
		s.delimiter = ';'
	}
	rows, err := sample(s)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(rows, func(r sampleRow) bool { return !r.comment }) {
		return datafile.Errorf("it holds no data")
	}

	t.inferWidth(rows)
	start := t.firstDataRow(rows)
	titles, start, err := t.findHeader(rows, start, o)
	if err != nil {
		return err
	}
	if start == len(rows) {
		return datafile.Errorf("it has a header, and no data")
	}
	for _, r := range rows[:min(titles, 3)] {
		t.notef("skipped row %d above the table: %s", r.line, datafile.Quote(strings.Join(r.cells, " ")))
	}
	if titles > 3 {
		t.notef("skipped %s above the table", datafile.Count(titles-3, "more row"))
	}
	t.body = rows[start].from
	t.empty = make([]bool, t.Width)
	for j := range t.empty {
		t.empty[j] = t.Name(j) == ""
	}
	rows = slices.DeleteFunc(rows[start:], func(r sampleRow) bool { return r.comment })
	for _, r := range rows {
		for j, cell := range r.cells[:min(len(r.cells), t.Width)] {
			t.empty[j] = t.empty[j] && cell == ""
		}
	}
	t.indexes = t.findIndexes(rows)
	if maybeDecimalCommas && o.Decimal == 0 && t.Names == nil && t.Width == 2 {
		return t.checkDecimalCommas(rows)
	}
	return nil
}

// inferWidth sets the width to that of the rows that hold the most numbers, and
// finds the numeric columns among those rows.
func (t *Table) inferWidth(rows []sampleRow) {
	numbers := map[int]int{}
	var data []sampleRow
	for _, r := range rows {
		if n := countFunc(r.cells, IsNumber); n > 0 && !r.comment {
			data = append(data, r)
			numbers[len(r.cells)] += n
			if numbers[len(r.cells)] > numbers[t.Width] {
				t.Width = len(r.cells)
			}
		}
	}
	for _, r := range slices.Backward(rows) {
		if t.Width == 0 && !r.comment { // there are no numbers at all
			t.Width = len(r.cells)
		}
	}
	data = slices.DeleteFunc(data, func(r sampleRow) bool { return len(r.cells) != t.Width })
	t.numeric = make([]bool, t.Width)
	for j := range t.numeric {
		t.numeric[j] = len(data) > 0 && 2*countFunc(data, func(r sampleRow) bool { return IsNumber(r.cells[j]) }) >= len(data)
	}
}

// countCells counts the numbers and the words that r has in the numeric columns.
func (t *Table) countCells(r sampleRow) (numbers, words int) {
	for j, numeric := range t.numeric[:min(len(r.cells), len(t.numeric))] {
		switch {
		case numeric && IsNumber(r.cell(j)):
			numbers++
		case numeric && !isMissing(r.cell(j)):
			words++
		}
	}
	return numbers, words
}

// firstDataRow returns the first row that is, or may be, data. A broken row
// counts, so that it is reported and not taken for a title.
func (t *Table) firstDataRow(rows []sampleRow) int {
	columns := countFunc(t.numeric, func(b bool) bool { return b })
	start := slices.IndexFunc(rows, func(r sampleRow) bool {
		numbers, _ := t.countCells(r)
		return !r.comment && len(r.cells) == t.Width && numbers == columns
	})
	if start < 0 {
		start = slices.IndexFunc(rows, func(r sampleRow) bool { return !r.comment && slices.ContainsFunc(r.cells, IsNumber) })
	}
	for i := start - 1; i >= 0; i-- {
		r := rows[i]
		if r.comment {
			continue
		}
		_, words := t.countCells(r)
		onlyMissing := words == 0 && (len(r.cells) >= t.Width || !slices.ContainsFunc(r.cells, isWord))
		// Dashes right under the header are a rule, or say that there are no units.
		rule := i > 0 && t.Width > 1 && strings.Trim(strings.Join(r.cells, ""), "-") == "" && !slices.ContainsFunc(rows[i-1].cells, IsNumber) && len(rows[i-1].cells) == t.Width
		if rule || !onlyMissing && !slices.ContainsFunc(r.cells, IsNumber) {
			break
		}
		start = i
	}
	return start
}
