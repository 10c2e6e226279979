package dataset

import (
	"errors"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
)

// A table is a text file whose layout is known.
type table struct {
	*layout
	mark byte
}

func openTable(data []byte, o Options) (*table, error) {
	text, note, err := decode(data)
	if err != nil {
		return nil, err
	}
	if start := strings.ToLower(text[:min(len(text), 9)]); strings.HasPrefix(start, "<!doctype") || strings.HasPrefix(start, "<html") {
		return nil, faultf("it is a web page, not a table")
	}
	l, err := inferLayout(text, o)
	if err != nil {
		return nil, err
	}
	if note != "" {
		l.notes = append(l.notes, note)
	}
	t := &table{layout: l, mark: o.Decimal}
	for j, unused := range l.unused {
		// pandas and R write their row names first, under an empty name, which
		// pandas reads back as "Unnamed: 0".
		index := j == 0 && l.names != nil && l.width > 1 && (l.names[0] == "" || l.names[0] == "Unnamed: 0")
		switch {
		case index && !unused:
			l.notes = append(l.notes, "left out column 1, which has no name, as the row index")
		case unused:
			l.notes = append(l.notes, "left out "+describeColumn(j, "")+", which is empty")
		default:
			t.usable = append(t.usable, j)
		}
	}
	if first, _ := t.first(); first.trailing && l.names == nil {
		l.notes = append(l.notes, "left out "+describeColumn(l.width, "")+", which is empty")
	}
	return t, nil
}

func readTable(data []byte, o Options) (*Set, error) {
	t, err := openTable(data, o)
	if err != nil {
		return nil, err
	}
	s := &Set{Notes: t.notes}
	if !slices.Contains(t.numeric, true) {
		r, more := t.first()
		if !more {
			return nil, faultf("it has a header, and no data")
		}
		return nil, faultf("no column holds numbers; the first row is %s", list(r.cells)).settledBy("Delimiter")
	}
	inputs, targets, err := t.assign(s, o)
	if err != nil {
		return nil, err
	}
	if err := t.fill(s, inputs, targets, o); err != nil {
		if fault := new(ReadError); errors.As(err, &fault) && fault.Column > 0 && fault.Column <= t.width {
			fault.Name = t.name(fault.Column - 1)
		}
		return nil, err
	}
	s.noteRowNumbers()
	if o.TargetFile != "" {
		if err := s.readTargets(s.Len(), o); err != nil {
			return nil, err
		}
	}
	return s.narrow(o)
}

// first returns the first row of data, and whether any text follows it.
func (t *table) first() (r record, more bool) {
	s := t.body
	r, _ = s.next(nil) // inferLayout has met any error already
	return r, trim(s.rest) != ""
}

// skipped counts the rows of the body that are not data.
type skipped struct{ blank, comments, headers int }

// each calls visit with every row of data.
func (t *table) each(visit func(record) error) (skipped, error) {
	var (
		n        skipped
		r        record
		err      error
		blanks   int  // since the last row of data
		setApart bool // whether a blank row lies above
	)
	for s := t.body; !s.done(); {
		if r, err = s.next(r.cells); err != nil {
			return n, err
		}
		width := t.width
		remark := len(r.cells) == 1 && width > 1 && isWord(r.cells[0])
		switch {
		case r.comment, remark && (setApart && !t.moreData(s) || r.cells[0][0] == '#' || r.cells[0] == "```"):
			n.comments++
		case len(r.cells) == 0 && (r.bare || width > 1): // in a single column, "" is a missing value
			blanks++
			setApart = true
		case t.names != nil && slices.Equal(r.cells, t.names) && slices.ContainsFunc(r.cells, isWord) && slices.Contains(t.numeric, true):
			n.headers++
		case len(r.cells) > width:
			return n, faultf("the row has %d cells, and the table has %s", len(r.cells), count(width, "column")).at(r.line, width+1).settledBy("Delimiter", "Skip")
		default:
			n.blank, blanks, setApart = n.blank+blanks, 0, false
			if err := visit(r); err != nil {
				return n, err
			}
		}
	}
	return n, nil
}

// moreData reports whether one of the next few rows has more than one cell.
func (t *table) moreData(s scanner) bool {
	for range 20 {
		if r, err := s.next(nil); err != nil || len(r.cells) > 1 && !r.comment {
			return true
		}
	}
	return false
}

// survey counts the rows, and settles the decimal mark from the numeric columns.
func (t *table) survey(s *Set, numeric []int) (rows int, err error) {
	evidence := newMarkEvidence(t.width)
	totals, lastIsTotal := 0, (*place)(nil)
	n, err := t.each(func(r record) error {
		rows++
		for _, j := range numeric {
			evidence.add(r.line, j+1, r.cell(j))
		}
		lastIsTotal = nil
		for j, cell := range r.cells {
			if t.unused[j] && cell != "" {
				return t.fault(r, j, faultf("%s lies in a column that is empty above it", quote(cell)))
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
		return 0, err
	case rows == 0:
		return 0, faultf("it holds no data")
	case totals == 1 && lastIsTotal != nil:
		return 0, faultf("%s marks the last row as a summary, not an example; remove it", quote(lastIsTotal.cell)).at(lastIsTotal.line, lastIsTotal.column)
	}
	for _, kind := range []struct {
		n    int
		noun string
	}{{n.blank, "blank row"}, {n.comments, "comment"}, {n.headers, "repeated header"}} {
		if kind.n > 0 {
			s.notef("skipped %s", count(kind.n, kind.noun))
		}
	}
	if t.mark == 0 {
		if t.mark, err = evidence.mark(t.body.delimiter); err != nil {
			return 0, err
		}
		if p := evidence.eitherComma; t.mark == ',' {
			s.notef("read commas as decimal marks")
		} else if p != nil {
			s.notef("read commas as separators of thousands, as in %s in row %d", quote(p.cell), p.line)
		}
	}
	return rows, nil
}

// fill reads the given columns into s.
func (t *table) fill(s *Set, inputs, targets []int, o Options) error {
	numeric := slices.Clone(inputs)
	for _, j := range targets {
		if j < len(t.numeric) && t.numeric[j] {
			numeric = append(numeric, j)
		}
	}
	rows, err := t.survey(s, numeric)
	if err != nil {
		return err
	}
	if err := checkMemory(rows, len(inputs)+len(targets)); err != nil {
		return err
	}
	if len(inputs) > 0 {
		s.X = mat.NewDense(rows, len(inputs), nil)
	}
	if len(targets) > 0 {
		s.Y = mat.NewDense(rows, len(targets), nil)
	}
	i := 0
	_, err = t.each(func(r record) error {
		for k, j := range inputs {
			v, fault := t.number(r.cell(j))
			if fault != nil {
				if j >= len(t.numeric) || !t.numeric[j] {
					fault = fault.settledBy("Ignore", "Target")
				}
				return t.fault(r, j, fault)
			}
			s.X.Set(i, k, v)
		}
		for k, j := range targets {
			if fault := t.target(s, i, k, r.cell(j), j < len(t.numeric) && t.numeric[j], o.Classify && len(targets) == 1); fault != nil {
				return t.fault(r, j, fault)
			}
		}
		if len(targets) == 1 {
			s.Labels = append(s.Labels, strings.Clone(labelOf(r.cell(targets[0]), t.mark)))
		}
		i++
		return nil
	})
	return err
}

// target stores a cell as target k of example i. A class label may be a word,
// and then s has no numeric targets.
func (t *table) target(s *Set, i, k int, cell string, numeric, classify bool) *ReadError {
	v, fault := t.number(cell)
	switch {
	case fault == nil:
		if s.Y != nil {
			s.Y.Set(i, k, v)
		}
		return nil
	case cell == "", isGap(cell) && (numeric || cell[0] == '#' || strings.EqualFold(cell, "nan")):
		return fault
	case !classify:
		if !numeric {
			fault = fault.settledBy("Classify", "Target")
		}
		return fault
	case strings.Contains(cell, "\n") && strings.Contains(cell, string(rune(t.body.delimiter))) && t.body.delimiter != ' ':
		return faultf("the label %s runs over several rows: a quotation mark may be missing", quote(cell))
	}
	s.Y = nil
	return nil
}

func (t *table) number(cell string) (float64, *ReadError) {
	v, ok := parseNumber(cell, t.mark)
	switch {
	case ok && math.IsInf(v, 0):
		return 0, faultf("%s is too large for a float64", quote(cell))
	case ok:
		return v, nil
	case cell == "":
		return 0, faultf("the value is missing")
	case isGap(cell):
		return 0, faultf("%s stands for a value that is missing or not finite", quote(cell))
	case isNumber(cell):
		return 0, faultf("%s is not a number when the decimal mark is %q", quote(cell), t.mark).settledBy("Decimal")
	}
	return 0, faultf("%s is not a number", quote(cell))
}

// fault places an error at cell j of r.
func (t *table) fault(r record, j int, e *ReadError) error {
	if j >= len(r.cells) && len(r.cells) < t.width-1 {
		e = faultf("the row has %s, and the table has %d columns", count(len(r.cells), "cell"), t.width)
		if r.line == t.body.line+1 {
			e = e.settledBy("Skip")
		}
	}
	return e.at(r.line, j+1)
}

// noteRowNumbers warns of a first input that is named like an identifier.
func (s *Set) noteRowNumbers() {
	if len(s.Inputs) > 0 && slices.Contains([]string{"id", "index", "idx", "row", "no", "#"}, strings.ToLower(s.Inputs[0])) {
		s.notef("the column %s is read as an input; ignore it if it only numbers the rows", quote(s.Inputs[0]))
	}
}
