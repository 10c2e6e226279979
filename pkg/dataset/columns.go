package dataset

import (
	"slices"

	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/internal/table"
)

// chooseColumns divides the columns into inputs and targets, and gives s their names.
func (s *Set) chooseColumns(c table.Columns, o Options) (inputs, targets []int, err error) {
	defer func() {
		s.Inputs, s.Targets = elements(c.Names, inputs), elements(c.Names, targets)
		for _, j := range targets {
			s.TargetColumns = append(s.TargetColumns, j+1)
		}
	}()
	if like := o.Like; like != nil && like.Inputs != nil && c.Names != nil && len(distinct(like.Inputs)) == len(like.Inputs) {
		named := c.ByName(c.All())
		if slices.ContainsFunc(like.Inputs, func(name string) bool { return named(name) != nil }) {
			return s.matchColumns(c, named, o)
		}
		if err := table.CheckUnmatched(like.Inputs, c.Names); err != nil {
			return nil, nil, err
		}
		s.notef("no column has the name of one in the training set, so they are matched by position")
	}
	ignored, err := c.Find(o.Ignore)
	if err != nil {
		return nil, nil, err
	}
	kept, err := o.keptColumns(c)
	if err != nil {
		return nil, nil, err
	}
	inputs = without(c.Usable, ignored)
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(inputs, without(kept, ignored)))))
	switch {
	case o.Like != nil && (len(all) == o.Like.width() || len(without(all, o.Like.rowNumberColumns())) == o.Like.width()):
		return all, nil, nil
	case len(o.Target) > 0:
		if targets, err = c.Find(o.Target); err != nil {
			return nil, nil, err
		}
	case !o.Unlabelled && o.TargetFile == "" && len(inputs) > 0:
		targets = inputs[len(inputs)-1:]
	}
	if inputs = without(all, targets); len(inputs) == 0 {
		return nil, nil, datafile.Errorf("of its %s, none is left for the inputs", datafile.Count(c.Width, "column"))
	}
	return inputs, targets, nil
}

// matchColumns finds the training set's columns by their names.
func (s *Set) matchColumns(c table.Columns, named func(string) []int, o Options) (inputs, targets []int, err error) {
	if inputs, err = findNamed(c, named, o.Like.Inputs); err != nil {
		return nil, nil, err
	}
	other := c.ByName(without(c.All(), inputs))
	for _, name := range o.Like.Targets {
		if matches := other(name); len(matches) == 1 && o.TargetFile == "" {
			targets = append(targets, matches[0])
		}
	}
	accounted := slices.Concat(inputs, targets)
	for _, key := range distinct(o.Ignore) {
		accounted = append(accounted, named(key)...)
	}
	rest := elements(c.Names, without(c.Usable, accounted))
	if err := table.CheckUnmatched(o.Like.Targets, rest); err != nil && len(targets) < len(o.Like.Targets) && o.TargetFile == "" {
		return nil, nil, err
	}
	s.noteUnused(rest)
	return inputs, targets, nil
}

// findNamed returns the column that has each of the training set's names.
func findNamed(c table.Columns, named func(string) []int, names []string) (columns []int, err error) {
	for _, name := range names {
		matches := named(name)
		if len(matches) != 1 {
			if err := table.CheckUnmatched([]string{name}, c.Names); err != nil && matches == nil {
				return nil, err
			}
			return nil, datafile.Errorf("the training set has the column %s, and here %d have that name", datafile.Quote(name), len(matches)).See("Header")
		}
		columns = append(columns, matches[0])
	}
	return columns, nil
}

func (s *Set) noteUnused(names []string) {
	if len(names) > 0 {
		s.notef("left out the columns that the training set does not use: %s", datafile.List(names))
	}
}

// keptColumns returns the columns that Keep names. Test data need not have them.
func (o Options) keptColumns(c table.Columns) ([]int, error) {
	if o.keepsAll() {
		return nil, nil
	}
	kept, err := c.Find(o.Keep)
	if o.Like != nil {
		return kept, nil
	}
	return kept, err
}

func (o Options) keepsAll() bool { return slices.Equal(o.Keep, []string{AllColumns}) }

// without returns the elements of all that are not in some.
func without(all, some []int) []int {
	drop := make(map[int]bool, len(some))
	for _, j := range some {
		drop[j] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(j int) bool { return drop[j] })
}
