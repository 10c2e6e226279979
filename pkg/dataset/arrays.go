package dataset

import (
	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/internal/npy"
	"github.com/convspectra/convspectra/internal/table"
)

// readArrays makes a set of the inputs x and the targets y, which may be nil.
func readArrays(x, y *npy.Array, o Options) (*Set, error) {
	if x.IsText() {
		return nil, datafile.Errorf("the inputs are text, not numbers")
	}
	s := new(Set)
	n, width := x.Shape[0], x.Width()
	if err := s.setShape(x.Shape[1:]); err != nil {
		return nil, err
	}

	var targets []int
	var err error
	c := table.Columns{Usable: span(0, width), Width: width}
	inputs := c.Usable
	switch flat := len(x.Shape) <= 2; {
	case len(o.Target) > 0 && (y != nil || !flat), len(o.Ignore) > 0 && !flat:
		return nil, datafile.Errorf("it is not a table, so no column can be chosen")
	case flat:
		choice := o
		choice.Unlabelled = o.Unlabelled || y != nil
		if inputs, targets, err = s.chooseColumns(c, choice); err != nil {
			return nil, err
		}
		at := x.Numbers()
		kept, err := s.dropRowNumbers(c, inputs, n, func(i, k int) float64 { return at(i, inputs[k]) }, o)
		if err != nil {
			return nil, err
		}
		inputs = elements(inputs, kept)
	}
	switch {
	case o.TargetFile != "":
		err = s.readTargets(n, o)
	case y != nil:
		err = s.setTargets(y, n, nil, o)
	case targets != nil:
		err = s.setTargets(x, n, targets, o)
	}
	if err != nil {
		return nil, err
	}

	rows, err := s.pick(n, o)
	if err != nil {
		return nil, err
	}
	s.Y, s.Labels = selectRows(s.Y, rows), elements(s.Labels, rows)
	if s.X, err = x.Matrix(rows, inputs); err != nil {
		return nil, err
	}
	return s, nil
}

// setTargets gives s the n targets in some columns of a, or in all.
func (s *Set) setTargets(a *npy.Array, n int, columns []int, o Options) (err error) {
	if err := checkTargetCount(a.Shape[0], n); err != nil {
		return err
	}
	if columns == nil {
		columns = span(0, a.Width())
	}
	switch {
	case !a.IsText():
		if s.Y, err = a.Matrix(span(0, n), columns); err != nil {
			return err
		}
	case !o.Classify || len(columns) > 1:
		return datafile.Errorf("the targets are text, which can only be one column of class labels").See("Classify")
	}
	if len(columns) == 1 {
		s.Labels = a.Strings(columns[0])
		for i, label := range s.Labels {
			if s.Labels[i] = table.Trim(label); s.Labels[i] == "" || s.Labels[i] == "nan" {
				return datafile.Errorf("the label is missing").At(i+1, columns[0]+1)
			}
		}
		s.Labels = table.LabelColumn{Mark: '.', Text: a.IsText(), Known: o.knownClasses()}.Labels(s.Labels)
	}
	return s.labelOneHot(o)
}
