package table

import (
	"slices"
	"strings"

	"github.com/convspectra/convspectra/internal/datafile"
)

// A place is a cell and where it lies.
type place struct {
	line, column int
	cell         string
}

// markEvidence holds the cells of a table that give evidence of its decimal mark.
// Each place is the first of its kind.
type markEvidence struct {
	point, comma             *place // cells that are numbers only with that decimal mark
	eitherPoint, eitherComma *place // such as 1.234 and 1,234

	pointGroups bool // a cell such as 1.234,5 shows that points separate thousands
	ungrouped   bool // a cell such as 1234 shows that thousands are not separated

	// The columns, from 1, with a cell such as 12, and with one such as 1.234.
	// A column of whole numbers with points between its thousands has both.
	whole, dotted []bool
}

func (e *markEvidence) add(line, column int, cell string) {
	if !strings.ContainsAny(cell, ".,") {
		digits := digitRun(unsigned(cell))
		e.whole[column] = e.whole[column] || digits > 0
		e.ungrouped = e.ungrouped || digits > 3
		return
	}
	first := func(p **place) {
		if *p == nil {
			*p = &place{line, column, cell}
		}
	}
	_, point := scanNumber(toASCII(cell), '.')
	group, comma := scanNumber(toASCII(cell), ',')
	switch {
	case point && comma && group == '.':
		first(&e.eitherPoint)
		e.dotted[column] = true
	case point && comma:
		first(&e.eitherComma)
	case point:
		first(&e.point)
	case comma:
		first(&e.comma)
		e.pointGroups = e.pointGroups || group == '.'
	}
}

// mark decides on the decimal mark, or returns an error that names an ambiguous cell.
func (e *markEvidence) mark(delimiter byte) (byte, error) {
	ambiguous := func(p *place) error {
		return datafile.Errorf("%s may have a decimal mark or a separator of thousands", datafile.Quote(p.cell)).At(p.line, p.column).See("Decimal")
	}
	switch {
	case e.point != nil && e.comma != nil:
		a, b := e.point, e.comma
		if a.line > b.line {
			a, b = b, a
		}
		return 0, datafile.Errorf("%s has another decimal mark than %s in row %d", datafile.Quote(b.cell), datafile.Quote(a.cell), a.line).At(b.line, b.column)
	case e.point != nil && e.eitherComma != nil && delimiter == ';':
		return 0, ambiguous(e.eitherComma)
	case e.point != nil:
		return '.', nil
	case e.comma != nil && e.eitherPoint != nil && !e.pointGroups:
		return 0, ambiguous(e.eitherPoint)
	case e.comma != nil:
		return ',', nil
	case e.eitherPoint != nil && e.mayGroupByPoints(delimiter):
		return 0, ambiguous(e.eitherPoint)
	case e.eitherComma != nil && e.eitherPoint == nil && delimiter == ';':
		return ',', nil
	case e.eitherComma != nil:
		return 0, ambiguous(e.eitherComma)
	}
	return '.', nil
}

// mayGroupByPoints reports whether 1.234 could well mean 1234. The spreadsheets
// that write it so separate cells with semicolons or tabs.
func (e *markEvidence) mayGroupByPoints(delimiter byte) bool {
	mixed := false
	for j := range e.whole {
		mixed = mixed || e.whole[j] && e.dotted[j]
	}
	return !e.ungrouped && (delimiter == ';' || delimiter == '\t' && mixed)
}

// isOneColumn reports whether the first rows, below any words, are each one number
// if a comma is the decimal mark.
func isOneColumn(s scanner) bool {
	s.delimiter = ';'
	rows, _ := sample(s)
	rows = slices.DeleteFunc(rows, func(r sampleRow) bool { return r.comment })
	isNumber := func(r sampleRow) bool { return len(r.cells) == 1 && plainNumber(r.cells[0], ',') != "" }
	first := slices.IndexFunc(rows, isNumber)
	if first > 0 && strings.Contains(rows[first-1].cell(0), ",") { // the header of two columns
		return false
	}
	return first >= 0 && countFunc(rows, isNumber) == len(rows)-first
}

// checkDecimalCommas examines two columns with no header, which may be one column of decimal commas.
// It returns an error if a row, such as 1,05 or -0,5, is not how two whole numbers are written.
func (t *Table) checkDecimalCommas(rows []sampleRow) error {
	for _, r := range rows {
		if second := r.cell(1); r.cell(0) == "-0" || digitRun(second) > 1 && second[0] == '0' {
			return datafile.Errorf("%s may be one number with a decimal comma, or a row of two columns", datafile.Quote(strings.Join(r.cells, ","))).At(r.line, 0).See("Decimal")
		}
	}
	t.notef("read %s as two columns, and not as one number with a decimal comma (see Options.Decimal)", datafile.Quote(strings.Join(rows[0].cells, ",")))
	return nil
}
