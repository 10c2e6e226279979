package dataset

import (
	"slices"
	"strconv"
	"strings"

	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/internal/table"
)

// labelOneHot sets the labels of s from one-hot targets. It does nothing unless the targets
// are to be classified and fill several columns.
func (s *Set) labelOneHot(o Options) error {
	if !o.Classify || s.Y == nil {
		return nil
	}
	n, width := s.Y.Dims()
	if width == 1 && !s.hasClassColumnOf(o.Like) {
		return nil
	}
	if err := table.CheckText(s.Targets...); err != nil {
		return err
	}
	classes, err := s.oneHotClasses(o.Like)
	if err != nil {
		return err
	}
	s.Labels = make([]string, n)
	for i := range n {
		row := s.Y.RawRowView(i)
		hot := slices.Index(row, 1)
		var fault string
		switch other := slices.IndexFunc(row, func(v float64) bool { return v != 0 && v != 1 }); {
		case other >= 0:
			fault = "the value " + strconv.FormatFloat(row[other], 'g', -1, 64)
		case hot < 0:
			fault = "no 1"
		case slices.Contains(row[hot+1:], 1):
			fault = "more than one 1"
		default:
			s.Labels[i] = classes[hot]
			continue
		}
		return datafile.Errorf("class labels fill one column or are one-hot, and the targets fill %d and have %s in example %d", width, fault, i+1).See("Classify")
	}
	s.notef("read the one-hot targets as the labels %s", datafile.List(classes))
	return nil
}

// hasClassColumnOf reports whether the first target of s is one of the one-hot
// columns of like. A test file need only have those of the classes that occur in it.
func (s *Set) hasClassColumnOf(like *Set) bool {
	return like != nil && len(like.Targets) > 1 && len(s.Targets) > 0 &&
		slices.ContainsFunc(like.Targets, func(name string) bool { return strings.EqualFold(name, s.Targets[0]) })
}

// oneHotClasses returns the label of each column of the targets: its name, or
// else its number from 0. A test set takes the labels of its training set, like.
func (s *Set) oneHotClasses(like *Set) ([]string, error) {
	_, width := s.Y.Dims()
	classes, named := columnLabels(s.Targets, width)
	if like == nil || like.Y == nil || like.Y.RawMatrix().Cols == 1 {
		return classes, nil
	}
	known, knownNamed := columnLabels(like.Targets, like.Y.RawMatrix().Cols)
	if named && knownNamed {
		find, matched := table.Columns{Names: known}.ByName(span(0, len(known))), false
		for j, class := range classes {
			if matches := find(class); len(matches) == 1 {
				classes[j], matched = known[matches[0]], true
			}
		}
		if matched {
			return classes, nil
		}
		s.notef("no target has the name of one in the training set, so they are matched by position")
	}
	return known, checkTargetWidth(width, len(known))
}

// columnLabels returns the names as labels if they tell the columns apart, and
// else the columns' numbers from 0.
func columnLabels(names []string, width int) (labels []string, named bool) {
	labels = table.LabelColumn{Mark: '.'}.Labels(names)
	if len(distinct(labels)) == width && !slices.Contains(labels, "") {
		return labels, true
	}
	labels = make([]string, width)
	for j := range labels {
		labels[j] = strconv.Itoa(j)
	}
	return labels, false
}
