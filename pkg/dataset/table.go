package dataset

import (
	"errors"

	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/internal/table"
)

// readTable makes a set of a text table.
func readTable(data []byte, o Options) (*Set, error) {
	t, err := table.Open(data, table.Options{
		WithHeader: o.Header == WithHeader, NoHeader: o.Header == NoHeader,
		Delimiter: o.Delimiter, Decimal: o.Decimal, Skip: o.Skip, Classes: o.knownClasses(),
	})
	if err != nil {
		return nil, err
	}
	if err := t.CheckNumeric(); err != nil {
		return nil, err
	}
	s := &Set{Notes: t.Notes}
	inputs, targets, err := s.chooseColumns(t.Columns, o)
	if err != nil {
		return nil, err
	}
	v, err := t.Read(inputs, targets, o.Classify)
	if err == nil && !o.Unlabelled {
		err = v.BadText
	}
	if err != nil {
		if e, ok := errors.AsType[*datafile.Error](err); ok && e.Column > 0 && e.Column <= t.Width {
			e.Name = t.Name(e.Column - 1)
		}
		return nil, err
	}
	s.X, s.Y, s.Labels, s.Notes = v.X, v.Y, v.Labels, append(s.Notes, v.Notes...)
	kept, err := s.dropRowNumbers(t.Columns, inputs, s.Len(), s.X.At, o)
	if err != nil {
		return nil, err
	}
	s.X = keepColumns(s.X, kept)
	if o.TargetFile != "" {
		err = s.readTargets(s.Len(), o)
	} else {
		err = s.labelOneHot(o)
	}
	if err != nil {
		return nil, err
	}
	rows, err := s.pick(s.Len(), o)
	switch {
	case err != nil:
		return nil, err
	case len(rows) == s.Len():
		return s, nil
	}
	if err := datafile.CheckMemory(len(rows), len(inputs)+len(targets)); err != nil {
		return nil, err
	}
	return s.Subset(rows), nil
}
