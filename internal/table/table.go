// Package table reads text tables as people and spreadsheets save them.
//
// [Open] infers the delimiter, the titles and the header. The
// caller then picks from the [Columns], and [Table.Read] converts them. What is
// skipped or assumed is noted, and what could be read in two ways is refused.
//
// No more dialects should be added. A file that can be read today must keep its values.
// For a file that cannot, add an error that names the cause, and not another heuristic.
package table

import (
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/internal/datafile"
)

// Options resolves what a table leaves ambiguous. The zero value infers everything.
type Options struct {
	WithHeader, NoHeader bool // whether the first row names the columns
	Delimiter            byte // one of [Delimiters]
	Decimal              byte // '.' or ','
	Skip                 int  // the lines to skip at the top
	// Classes are the labels of the training set, if the table holds test data.
	Classes []string
}

// A Table is a text file whose layout is known.
type Table struct {
	Columns
	// Notes says what was skipped or assumed, a sentence each.
	Notes []string

	text    string   // the whole file
	body    scanner  // at the first row of data
	numeric []bool   // the columns that mostly hold numbers
	empty   []bool   // the columns with no name, and no value in the sample
	indexes []int    // the columns of row names, in order
	mark    byte     // the decimal mark, or 0 until it is known
	classes []string // from Options.Classes
}

// Open infers the layout of a table from its first rows.
func Open(data []byte, o Options) (*Table, error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	t := &Table{text: text, mark: o.Decimal, classes: o.Classes}
	if err := t.inferLayout(o); err != nil {
		return nil, t.explain(err)
	}
	for j, empty := range t.empty {
		if empty {
			t.notef("left out column %d, which is empty", j+1)
		} else if _, index := slices.BinarySearch(t.indexes, j); !index {
			t.Usable = append(t.Usable, j)
		}
	}
	if first, _ := t.firstRow(); first.trailing && t.Names == nil {
		t.notef("left out column %d, which is empty", t.Width+1)
	}
	return t, nil
}

// CheckNumeric returns an error unless some column holds numbers.
func (t *Table) CheckNumeric() error {
	if slices.Contains(t.numeric, true) {
		return nil
	}
	r, more := t.firstRow()
	if !more {
		return t.explain(datafile.Errorf("it has a header, and no data"))
	}
	return t.explain(datafile.Errorf("no column holds numbers; the first row is %s", datafile.List(r.cells)).See("Delimiter"))
}

func (t *Table) notef(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}
