package dataset

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// columns describes the columns of a table or of a two-dimensional array.
type columns struct {
	usable []int    // those that may be inputs or targets, from 0
	width  int      // the number of all
	names  []string // nil without a header
}

func (c columns) name(j int) string {
	if c.names == nil {
		return ""
	}
	return c.names[j]
}

func (c columns) namesOf(indices []int) []string { return gatherLabels(c.names, indices) }

// named returns the columns with the given name; failing that, those with that
// name in another case.
func (c columns) named(name string) []int {
	var exact, folded []int
	for j, have := range c.names {
		if have == name {
			exact = append(exact, j)
		} else if strings.EqualFold(norm.NFC.String(have), norm.NFC.String(name)) {
			folded = append(folded, j)
		}
	}
	if exact != nil {
		return exact
	}
	return folded
}

// find resolves names and numbers to columns.
func (c columns) find(keys []string) ([]int, error) {
	var found []int
	for _, key := range keys {
		key = trim(key)
		matches := c.named(key)
		n, err := strconv.Atoi(key)
		switch {
		case len(matches) > 1:
			return nil, faultf("columns %d and %d are both named %s; give the column's number", matches[0]+1, matches[1]+1, quote(key))
		case len(matches) == 1:
			n = matches[0]
		case err == nil && n >= 1 && n <= c.width:
			n--
		case err == nil && n < 0 && n >= -len(c.usable):
			n = c.usable[len(c.usable)+n]
		case c.names == nil:
			return nil, faultf("there is no column %s: the columns have no names, and are numbered from 1 to %d", quote(key), c.width)
		default:
			return nil, faultf("there is no column %s: the columns are %s, numbered from 1 to %d", quote(key), list(c.names), c.width)
		}
		if slices.Contains(found, n) {
			return nil, faultf("%s is given twice", describeColumn(n, c.name(n)))
		}
		found = append(found, n)
	}
	return found, nil
}

// assign divides the columns into inputs and targets, and notes in s what it
// does unasked.
func (c columns) assign(s *Set, o Options) (inputs, targets []int, err error) {
	defer func() { s.Inputs, s.Targets = c.namesOf(inputs), c.namesOf(targets) }()
	if like := o.Like; like != nil && like.Inputs != nil && c.names != nil && len(distinct(like.Inputs)) == len(like.Inputs) {
		if slices.ContainsFunc(like.Inputs, func(name string) bool { return c.named(name) != nil }) {
			return c.match(s, like, o)
		}
		s.notef("no column has the name of one in the training set, so they are matched by position")
	}
	ignored, err := c.find(o.Ignore)
	if err != nil {
		return nil, nil, err
	}
	inputs = without(c.usable, ignored)
	switch {
	case o.Like != nil && len(inputs) == o.Like.X.RawMatrix().Cols:
		return inputs, nil, nil
	case len(o.Target) > 0:
		if targets, err = c.find(o.Target); err != nil {
			return nil, nil, err
		}
	case !o.Unlabelled && o.TargetFile == "" && len(inputs) > 0:
		targets = inputs[len(inputs)-1:]
	}
	if inputs = without(inputs, targets); len(inputs) == 0 {
		return nil, nil, faultf("of its %s, none is left for the inputs", count(c.width, "column"))
	}
	return inputs, targets, nil
}

// match finds the training set's columns by their names.
func (c columns) match(s, like *Set, o Options) (inputs, targets []int, err error) {
	for _, name := range like.Inputs {
		matches := c.named(name)
		if len(matches) != 1 {
			return nil, nil, faultf("the training set has the column %s, and here %d have that name", quote(name), len(matches)).settledBy("Header")
		}
		inputs = append(inputs, matches[0])
	}
	rest := without(c.usable, inputs)
	for _, name := range like.Targets {
		if matches := without(c.named(name), inputs); len(matches) == 1 && o.TargetFile == "" {
			targets = append(targets, matches[0])
		}
	}
	for _, key := range o.Ignore {
		rest = without(rest, c.named(key))
	}
	if rest = without(rest, targets); len(rest) > 0 {
		s.notef("left out the columns that the training set lacks: %s", list(c.namesOf(rest)))
	}
	return inputs, targets, nil
}

func without(all, some []int) []int {
	drop := make(map[int]bool, len(some))
	for _, j := range some {
		drop[j] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(j int) bool { return drop[j] })
}
