package dataset

import (
	"errors"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/internal/table"
)

// readTable makes a set of a text table.
func readTable(data []byte, o Options) (*Set, error) {
	t, err := table.Open(data, table.Options{
		WithHeader: o.Header == WithHeader, NoHeader: o.Header == NoHeader,
		Delimiter: o.Delimiter, Decimal: o.Decimal, Skip: o.Skip,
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
	if err != nil {
		if e, ok := errors.AsType[*datafile.Error](err); ok && e.Column > 0 && e.Column <= t.Width {
			e.Name = t.Name(e.Column - 1)
		}
		return nil, err
	}
	s.X, s.Y, s.Labels, s.Notes = v.X, v.Y, v.Labels, append(s.Notes, v.Notes...)
	if len(s.Inputs) > 0 && slices.Contains([]string{"id", "index", "idx", "row", "no", "#"}, strings.ToLower(s.Inputs[0])) {
		s.notef("the column %s is read as an input; ignore it if it only numbers the rows", datafile.Quote(s.Inputs[0]))
	}
	if o.TargetFile != "" {
		if err := s.readTargets(s.Len(), o); err != nil {
			return nil, err
		}
	}
	rows, err := o.pick(s.Len(), s.Labels)
	switch {
	case err != nil:
		return nil, err
	case len(rows) == s.Len():
		return s, nil
	}
	return s.Subset(rows), nil
}
