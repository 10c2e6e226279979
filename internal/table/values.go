package table

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/datafile"
)

// Values holds some columns of a table, with a row for each row of data.
type Values struct {
	X, Y   *mat.Dense // nil without such columns; Y also if a label is a word
	Labels []string   // the target, spelt by [LabelColumn.Labels], if there is exactly one
	Notes  []string   // what was skipped or assumed in the rows
	// BadText reports the first label that is not UTF-8. A caller that ignores the labels may ignore it.
	BadText error
}

// Read converts the given columns. With classify, a sole target may hold words.
func (t *Table) Read(inputs, targets []int, classify bool) (*Values, error) {
	numeric := make([]bool, t.Width)
	for _, j := range inputs {
		numeric[j] = true
	}
	for _, j := range targets {
		numeric[j] = t.numeric[j]
	}
	rows, notes, err := t.checkRows(numeric)
	if err != nil {
		return nil, t.explain(err)
	}
	if err := datafile.CheckMemory(rows, len(inputs)+len(targets)); err != nil {
		return nil, err
	}
	out := &Values{Notes: append(t.indexNotes(slices.Concat(inputs, targets)), notes...)}
	if len(inputs) > 0 {
		out.X = mat.NewDense(rows, len(inputs), nil)
	}
	if len(targets) > 0 {
		out.Y = mat.NewDense(rows, len(targets), nil)
	}
	i := 0
	_, err = t.eachRow(func(r record) error {
		for k, j := range inputs {
			v, fault := t.number(r.cell(j))
			if fault != nil {
				if !t.numeric[j] {
					fault = fault.See("Ignore", "Target")
				}
				return t.errorAt(r, j, fault)
			}
			out.X.Set(i, k, v)
		}
		for k, j := range targets {
			if classify && len(targets) > 1 && isWord(r.cell(j)) {
				return t.errorAt(r, j, datafile.Errorf("class labels fill one column or are one-hot, and the targets fill %d and have the word %s", len(targets), datafile.Quote(r.cell(j))))
			}
			if fault := t.setTarget(out, i, k, r.cell(j), t.numeric[j], classify && len(targets) == 1); fault != nil {
				return t.errorAt(r, j, fault)
			}
		}
		if len(targets) == 1 {
			label := r.cell(targets[0])
			if out.Labels = append(out.Labels, label); out.Y == nil && out.BadText == nil && CheckText(label) != nil {
				out.BadText = t.errorAt(r, targets[0], CheckText(label))
			}
		}
		i++
		return nil
	})
	if out.Labels != nil {
		out.Labels = LabelColumn{Mark: t.mark, Known: t.classes}.Labels(out.Labels)
	}
	return out, t.explain(err)
}

// setTarget stores a cell as target k of example i. A class label may be a word,
// and then out has no numeric targets.
func (t *Table) setTarget(out *Values, i, k int, cell string, numeric, classify bool) *datafile.Error {
	v, fault := t.number(cell)
	switch {
	case fault == nil:
		if out.Y != nil {
			out.Y.Set(i, k, v)
		}
		return nil
	case cell == "", isMissing(cell) && (numeric || cell[0] == '#' || strings.EqualFold(cell, "nan")):
		return fault
	case !classify:
		if !numeric {
			fault = fault.See("Classify", "Target")
		}
		return fault
	case strings.Contains(cell, "\n") && strings.Contains(cell, string(rune(t.body.delimiter))) && t.body.delimiter != ' ':
		return datafile.Errorf("the label %s runs over several rows: a quotation mark may be missing", datafile.Quote(cell))
	}
	out.Y = nil
	return nil
}

func (t *Table) number(cell string) (float64, *datafile.Error) {
	v, ok := parseNumber(cell, t.mark)
	switch {
	case ok && math.IsInf(v, 0):
		return 0, datafile.Errorf("%s is too large for a float64", datafile.Quote(cell))
	case ok:
		return v, nil
	case cell == "":
		return 0, datafile.Errorf("the value is missing")
	case isMissing(cell):
		return 0, datafile.Errorf("%s stands for a value that is missing or not finite", datafile.Quote(cell))
	case IsNumber(cell):
		return 0, datafile.Errorf("%s is not a number when the decimal mark is %q", datafile.Quote(cell), t.mark).See("Decimal")
	}
	return 0, datafile.Errorf("%s is not a number", datafile.Quote(cell))
}
