package table

import (
	"slices"
	"strconv"
	"strings"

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

// Named returns the columns with the given name; failing that, those with that
// name in another case.
func (c Columns) Named(name string) []int {
	var exact, folded []int
	for j, have := range c.Names {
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

// Find resolves names and numbers to columns: 1 is the first, -1 the last usable one.
func (c Columns) Find(keys []string) ([]int, error) {
	var found []int
	for _, key := range keys {
		key = Trim(key)
		matches := c.Named(key)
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
			return nil, datafile.Errorf("there is no column %s: the columns are %s, numbered from 1 to %d", datafile.Quote(key), datafile.List(c.Names), c.Width)
		}
		if slices.Contains(found, n) {
			return nil, datafile.Errorf("%s is given twice", datafile.Column(n, c.Name(n)))
		}
		found = append(found, n)
	}
	return found, nil
}
