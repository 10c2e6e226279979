package dataset

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/internal/npy"
	"github.com/convspectra/convspectra/internal/table"
)

// readTargets gives s the n targets in o.TargetFile.
func (s *Set) readTargets(n int, o Options) error {
	t, err := readTargetFile(n, o)
	if err != nil {
		return datafile.In(o.TargetFile, err)
	}
	for _, note := range t.Notes {
		s.notef("in %s: %s", o.TargetFile, note)
	}
	s.Y, s.Labels, s.Targets = t.Y, t.Labels, t.Targets
	return nil
}

func readTargetFile(n int, o Options) (*Set, error) {
	file, member := splitMember(o.TargetFile)
	data, err := datafile.Load(file)
	if err != nil {
		return nil, err
	}
	if npy.IsArray(data) || npy.IsArchive(data) || npy.IsIDX(data) {
		a, err := soleArray(data, member)
		if err != nil {
			return nil, err
		}
		s := new(Set)
		return s, s.setTargets(qmnistClasses(file, a), n, nil, o)
	}
	return readTargetText(data, n, o)
}

// readTargetText reads a table of targets. A header of numbers, or one above a column of words,
// looks like data. So if reading fails, it tries again with the first row as the header.
func readTargetText(data []byte, n int, o Options) (*Set, error) {
	options := table.Options{Decimal: o.Decimal, Classes: o.knownClasses()}
	t, err := table.Open(data, options)
	if err == nil {
		var s *Set
		if s, err = readTargetTable(t, n, o); err == nil {
			return s, nil
		}
	}
	options.WithHeader = true
	if t, err := table.Open(data, options); err == nil && t.Names != nil {
		if s, err := readTargetTable(t, n, o); err == nil && (t.Names[0] == "" || s.hasPlausibleHeader()) {
			s.notef("read %s as the header", datafile.List(s.Targets))
			return s, nil
		}
	}
	if e, ok := errors.AsType[*datafile.Error](err); ok { // the other options are for the file of inputs
		e.Options = slices.DeleteFunc(e.Options, func(option string) bool { return option != "Options.Decimal" && option != "Options.Classify" })
	}
	return nil, err
}

// hasPlausibleHeader reports whether the names of the targets are unlikely to be a row of them.
// pandas numbers columns from 0 if they have no names, and names one-hot ones after their classes, in order.
func (s *Set) hasPlausibleHeader() bool {
	numbered := true
	for j, name := range s.Targets {
		numbered = numbered && name == strconv.Itoa(j)
	}
	switch {
	case numbered:
		return true
	case len(s.Targets) > 1:
		return s.Labels != nil && slices.Equal(s.Targets, distinct(s.Targets))
	}
	return s.Y == nil && !slices.Contains(s.Labels, s.Targets[0])
}

func readTargetTable(t *table.Table, n int, o Options) (*Set, error) {
	s := &Set{Notes: t.Notes}
	columns, err := s.chooseTargets(t, o)
	if err != nil {
		return nil, err
	}
	v, err := t.Read(nil, columns, o.Classify)
	if err != nil {
		return nil, err
	}
	s.Y, s.Labels, s.Targets, s.Notes = v.Y, v.Labels, elements(t.Names, columns), append(s.Notes, v.Notes...)
	have := len(s.Labels)
	if s.Y != nil {
		have = s.Y.RawMatrix().Rows
	}
	if err := cmp.Or(checkTargetCount(have, n), v.BadText); err != nil {
		return nil, err
	}
	return s, s.labelOneHot(o)
}

// chooseTargets returns the columns of a table of targets: those with the names of the training set's
// targets, if it has any of them, and else all but a first one of row numbers.
func (s *Set) chooseTargets(t *table.Table, o Options) (columns []int, err error) {
	// One-hot columns are matched later, as labels, since test data may have other classes.
	if like := o.Like; like != nil && len(distinct(like.Targets)) == len(like.Targets) && (!o.Classify || len(like.Targets) == 1) {
		named := t.ByName(t.Usable)
		if slices.ContainsFunc(like.Targets, func(name string) bool { return named(name) != nil }) {
			columns, err = findNamed(t.Columns, named, like.Targets)
			s.noteUnused(elements(t.Names, without(t.Usable, columns)))
			return columns, err
		}
	}
	if columns = t.Usable; len(columns) > 1 && !o.keepsAll() && holdsRowNumbers(*t, columns[0]) {
		s.notef("left out %s, which numbers the rows", datafile.Column(columns[0], t.Name(columns[0])))
		return columns[1:], nil
	}
	return columns, nil
}

// holdsRowNumbers reports whether column j of a table of targets holds row numbers. It takes
// a copy of the table, since reading one column must not fix the decimal mark of the others.
func holdsRowNumbers(t table.Table, j int) bool {
	v, err := t.Read([]int{j}, nil, false)
	if err != nil {
		return false
	}
	return rowNumbering(t.Name(j), v.X.RawMatrix().Rows, func(i int) float64 { return v.X.At(i, 0) }) != notNumbering
}

func checkTargetCount(targets, examples int) error {
	if targets != examples {
		return datafile.Errorf("there are %s of targets for %s", datafile.Count(targets, "row"), datafile.Count(examples, "example"))
	}
	return nil
}

func checkTargetWidth(test, train int) error {
	if test != train {
		return datafile.Errorf("it has %s, and the training set has %d", datafile.Count(test, "target"), train)
	}
	return nil
}
