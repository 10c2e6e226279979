package dataset

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// readTargets gives s the n targets in o.TargetFile.
func (s *Set) readTargets(n int, o Options) error {
	t, err := readTargetFile(n, o)
	if err != nil {
		return inFile(o.TargetFile, err)
	}
	for _, note := range t.Notes {
		s.notef("in %s: %s", o.TargetFile, note)
	}
	s.Y, s.Labels, s.Targets = t.Y, t.Labels, t.Targets
	return nil
}

func readTargetFile(n int, o Options) (*Set, error) {
	file, member := splitMember(o.TargetFile)
	data, err := load(file)
	if err != nil {
		return nil, err
	}
	s := new(Set)
	if isNPY(data) || isZip(data) {
		a, err := soleArray(data, member)
		if err != nil {
			return nil, err
		}
		return s, s.setTargets(a, n, nil, o.Classify)
	}

	t, err := openTable(data, Options{Decimal: o.Decimal})
	if err != nil {
		return nil, err
	}
	s.Notes, s.Targets = t.notes, t.namesOf(t.usable)
	if err := t.fill(s, nil, t.usable, o); err != nil {
		return nil, err
	}
	// Above a column of words, a header shows only by being one row too many.
	if s.Y == nil && len(s.Labels) == n+1 && !slices.Contains(s.Labels[1:], s.Labels[0]) {
		s.notef("read %s as the header", quote(s.Labels[0]))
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
		return faultf("there are %s of targets for %s", count(targets, "row"), count(examples, "example"))
	}
	return nil
}

// noteDoubtfulLabels warns of classes that may be slips of the keyboard or
// missing values. They are kept, since they may also be meant.
func (s *Set) noteDoubtfulLabels() {
	classes := s.Classes()
	spellings := map[string]string{}
	for _, class := range classes {
		key := strings.TrimRightFunc(strings.ToLower(norm.NFKC.String(class)), func(r rune) bool { return r == '.' || unicode.IsSpace(r) })
		if v, ok := parseNumber(key, '.'); ok && len(key) < 16 {
			key = formatLabel(v)
		}
		if other, ok := spellings[key]; ok {
			s.notef("the labels %s and %s are spelt alike, and are kept as two classes", quote(other), quote(class))
		}
		spellings[key] = class
		if isGap(class) && class != "-" {
			s.notef("the label %s is kept as a class, although it may mark a missing value", quote(class))
		}
	}
	if words := slices.DeleteFunc(slices.Clone(classes), isNumber); len(words) > 0 && 2*countFunc(s.Labels, isNumber) > len(s.Labels) {
		s.notef("most labels are numbers, and these are kept as classes too: %s", list(words))
	}
}
