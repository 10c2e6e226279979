package dataset

import (
	"slices"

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
		return s, s.setTargets(a, n, nil, o)
	}
	s, err := readTargetTable(data, n, o, false)
	if err != nil && o.Classify {
		// pandas names one-hot columns after their classes, in order, and these may be numbers.
		if headed, err := readTargetTable(data, n, o, true); err == nil && len(headed.Targets) > 1 && slices.Equal(headed.Targets, distinct(headed.Targets)) {
			headed.notef("read %s as the header", datafile.List(headed.Targets))
			return headed, nil
		}
	}
	return s, err
}

func readTargetTable(data []byte, n int, o Options, withHeader bool) (*Set, error) {
	t, err := table.Open(data, table.Options{Decimal: o.Decimal, WithHeader: withHeader})
	if err != nil {
		return nil, err
	}
	v, err := t.Read(nil, t.Usable, o.Classify)
	if err != nil {
		return nil, err
	}
	s := &Set{Y: v.Y, Labels: v.Labels, Targets: gatherLabels(t.Names, t.Usable), Notes: slices.Concat(t.Notes, v.Notes)}
	// Above a column of words, a header shows only by being one row too many.
	if s.Y == nil && len(s.Labels) == n+1 && !slices.Contains(s.Labels[1:], s.Labels[0]) {
		s.notef("read %s as the header", datafile.Quote(s.Labels[0]))
		s.Targets, s.Labels = s.Labels[:1], s.Labels[1:]
	}
	have := len(s.Labels)
	if s.Y != nil {
		have = s.Y.RawMatrix().Rows
	}
	if err := checkTargetCount(have, n); err != nil {
		return nil, err
	}
	return s, s.labelOneHot(o)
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
