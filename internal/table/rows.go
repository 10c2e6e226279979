package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/internal/datafile"
)

// firstRow returns the first row of data, and whether any text follows it.
func (t *Table) firstRow() (r record, more bool) {
	s := t.body
	r, _ = s.next(nil) // inferLayout has already reported any error
	return r, Trim(s.rest) != ""
}

// skipped counts the rows of the body that are not data.
type skipped struct{ blank, comments, headers int }

// eachRow calls visit with every row of data.
func (t *Table) eachRow(visit func(record) error) (skipped, error) {
	var (
		n          skipped
		r          record
		err        error
		blanks     int  // since the last row of data
		afterBlank bool // whether a blank row lies above
	)
	for s := t.body; !s.done(); {
		if r, err = s.next(r.cells); err != nil {
			return n, err
		}
		loneWord := len(r.cells) == 1 && t.Width > 1 && isWord(r.cells[0])
		switch {
		case r.comment, loneWord && (afterBlank && !moreData(s) || r.cells[0][0] == '#' || r.cells[0] == "```"):
			n.comments++
		case len(r.cells) == 0 && (r.bare || t.Width > 1): // in a single column, "" is a missing value
			blanks++
			afterBlank = true
		case t.Names != nil && slices.Equal(r.cells, t.Names) && slices.ContainsFunc(r.cells, isWord) && slices.Contains(t.numeric, true):
			n.headers++
		case len(r.cells) > t.Width:
			return n, datafile.Errorf("the row has %d cells, and the table has %s", len(r.cells), datafile.Count(t.Width, "column")).At(r.line, t.Width+1).See("Delimiter", "Skip")
		default:
			n.blank, blanks, afterBlank = n.blank+blanks, 0, false
			if err := visit(r); err != nil {
				return n, err
			}
		}
	}
	return n, nil
}

// moreData reports whether one of the next few rows has more than one cell.
func moreData(s scanner) bool {
	for range 20 {
		if r, err := s.next(nil); err != nil || len(r.cells) > 1 && !r.comment {
			return true
		}
	}
	return false
}

// checkRows counts the rows of data, and infers the decimal mark from the numeric columns.
func (t *Table) checkRows(numeric []bool) (rows int, notes []string, err error) {
	evidence := markEvidence{whole: make([]bool, t.Width+1), dotted: make([]bool, t.Width+1)}
	totals, lastIsTotal := 0, (*place)(nil)
	n, err := t.eachRow(func(r record) error {
		rows++
		lastIsTotal = nil
		for j, cell := range r.cells {
			if numeric[j] {
				evidence.add(r.line, j+1, cell)
			}
			if t.empty[j] && cell != "" {
				return t.errorAt(r, j, datafile.Errorf("%s lies in a column that is empty above it", datafile.Quote(cell)))
			}
			if cell != "" && cell[0] > '9' && slices.Contains([]string{"total", "totals", "grand total", "sum", "mean", "average"}, strings.ToLower(cell)) {
				totals++
				lastIsTotal = &place{r.line, j + 1, cell}
			}
		}
		return nil
	})
	switch {
	case err != nil:
		return 0, nil, err
	case rows == 0:
		return 0, nil, datafile.Errorf("it holds no data")
	case totals == 1 && lastIsTotal != nil:
		return 0, nil, datafile.Errorf("%s marks the last row as a summary, not an example; remove it", datafile.Quote(lastIsTotal.cell)).At(lastIsTotal.line, lastIsTotal.column)
	}
	for _, kind := range []struct {
		n    int
		noun string
	}{{n.blank, "blank row"}, {n.comments, "comment"}, {n.headers, "repeated header"}} {
		if kind.n > 0 {
			notes = append(notes, "skipped "+datafile.Count(kind.n, kind.noun))
		}
	}
	if t.mark == 0 {
		if t.mark, err = evidence.mark(t.body.delimiter); err != nil {
			return 0, nil, err
		}
		if p := evidence.eitherComma; t.mark == ',' {
			notes = append(notes, "read commas as decimal marks")
		} else if p != nil {
			notes = append(notes, fmt.Sprintf("read commas as separators of thousands, as in %s in row %d", datafile.Quote(p.cell), p.line))
		}
	}
	return rows, notes, nil
}

// errorAt places an error at cell j of r.
func (t *Table) errorAt(r record, j int, e *datafile.Error) error {
	if j >= len(r.cells) && len(r.cells) < t.Width-1 {
		e = datafile.Errorf("the row has %s, and the table has %d columns", datafile.Count(len(r.cells), "cell"), t.Width)
		if r.line == t.body.line+1 {
			e = e.See("Skip")
		}
	} else if r.line == t.body.line+1 && t.Names == nil && len(r.cells) < t.Width && isWord(r.cell(j)) {
		e = datafile.Errorf("%w, and the row has %s where the table has %d: it may be a title", e.Err, datafile.Count(len(r.cells), "cell"), t.Width).See("Skip")
	}
	return e.At(r.line, j+1)
}
