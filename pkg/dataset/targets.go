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
	s := new(Set)
	if npy.IsArray(data) || npy.IsArchive(data) {
		a, err := soleArray(data, member)
		if err != nil {
			return nil, err
		}
		return s, s.setTargets(a, n, nil, o.Classify)
	}

	t, err := table.Open(data, table.Options{Decimal: o.Decimal})
	if err != nil {
		return nil, err
	}
	v, err := t.Read(nil, t.Usable, o.Classify)
	if err != nil {
		return nil, err
	}
	s.Y, s.Labels, s.Targets, s.Notes = v.Y, v.Labels, gatherLabels(t.Names, t.Usable), slices.Concat(t.Notes, v.Notes)
	// Above a column of words, a header shows only by being one row too many.
	if s.Y == nil && len(s.Labels) == n+1 && !slices.Contains(s.Labels[1:], s.Labels[0]) {
		s.notef("read %s as the header", datafile.Quote(s.Labels[0]))
		s.Targets, s.Labels = s.Labels[:1], s.Labels[1:]
	}
	have := len(s.Labels)
	if s.Y != nil {
		have = s.Y.RawMatrix().Rows
	}
	return s, checkTargetCount(have, n)
}

func checkTargetCount(targets, examples int) error {
	if targets != examples {
		return datafile.Errorf("there are %s of targets for %s", datafile.Count(targets, "row"), datafile.Count(examples, "example"))
	}
	return nil
}
