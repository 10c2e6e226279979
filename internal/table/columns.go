package table

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/convspectra/convspectra/internal/datafile"
)

// Columns describes the columns of a table or of a two-dimensional array.
type Columns struct {
	Usable []int    // those that may be inputs or targets, from 0
	Width  int      // the number of all
	Names  []string // nil without a header
}

// Name returns the name of column j, or "" without a header.
func (c Columns) Name(j int) string {
	if c.Names == nil {
		return ""
	}
	return c.Names[j]
}

// ByName returns a function that finds, among some columns, those with a given
// name; failing that, those with that name in another case. The caller must not
// change what it returns.
func (c Columns) ByName(among []int) func(name string) []int {
	exact, folded := map[string][]int{}, map[string][]int{}
	if c.Names != nil {
		for _, j := range among {
			name, key := c.Names[j], fold(c.Names[j])
			exact[name], folded[key] = append(exact[name], j), append(folded[key], j)
		}
	}
	return func(name string) []int {
		if matches := exact[name]; matches != nil {
			return matches
		}
		return folded[fold(name)]
	}
}

// fold returns a name without its case. One that is not UTF-8 is kept, since a change of case
// would replace the bytes that tell it from others.
func fold(name string) string {
	if !utf8.ValidString(name) {
		return name
	}
	return strings.ToLower(strings.ToUpper(norm.NFC.String(name)))
}

// All returns every column, usable or not.
func (c Columns) All() []int {
	all := make([]int, c.Width)
	for j := range all {
		all[j] = j
	}
	return all
}

// Find resolves names and numbers to columns: 1 is the first, -1 the last usable one.
func (c Columns) Find(keys []string) ([]int, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	var found []int
	named, given := c.ByName(c.All()), make([]bool, c.Width)
	for _, key := range keys {
		key = Trim(key)
		matches := named(key)
		n, err := strconv.Atoi(key)
		switch {
		case len(matches) > 1:
			return nil, datafile.Errorf("columns %d and %d are both named %s; give the column's number", matches[0]+1, matches[1]+1, datafile.Quote(key))
		case len(matches) == 1:
			n = matches[0]
		case err == nil && n >= 1 && n <= c.Width:
			n--
		case err == nil && n < 0 && n >= -len(c.Usable):
			n = c.Usable[len(c.Usable)+n]
		case c.Names == nil:
			return nil, datafile.Errorf("there is no column %s: the columns have no names, and are numbered from 1 to %d", datafile.Quote(key), c.Width)
		default:
			if err := CheckUnmatched([]string{key}, c.Names); err != nil {
				return nil, err
			}
			return nil, datafile.Errorf("there is no column %s: the columns are %s, numbered from 1 to %d", datafile.Quote(key), datafile.List(c.Names), c.Width)
		}
		if given[n] {
			return nil, datafile.Errorf("%s is given twice", datafile.Column(n, c.Name(n)))
		}
		found, given[n] = append(found, n), true
	}
	return found, nil
}
