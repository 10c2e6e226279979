package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/internal/subsample"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A Set is a list of examples, with their targets if they have any.
type Set struct {
	// X holds the inputs, one example in each row.
	X *mat.Dense
	// Y holds the targets, one column for each output. It is nil if there are
	// none, or if they are words.
	Y *mat.Dense
	// Labels holds the target as text, when there is exactly one, or the class
	// of one-hot targets that were read with [Options.Classify]. A label is as it was
	// typed, but in a column of numbers 1.0 and 1e0 are both "1". Those of an array
	// of bytes need not be UTF-8.
	Labels []string
	// ClassNames gives the word for each label, where the source has them.
	ClassNames map[string]string
	// Shape is the layout of a row of X where the file gives one, and else zero.
	Shape kernel.Shape
	// Inputs and Targets name the columns of X and Y, if the file has a header.
	Inputs, Targets []string
	// TargetColumns numbers the targets' columns in the file of the inputs,
	// from 1. It is nil if there are no targets, or if they came from elsewhere.
	TargetColumns []int
	// RowNumbers lists the columns, from 1, that were left out because they number
	// the rows. A test file that is matched by position loses the same ones.
	RowNumbers []int
	// Notes says what the reader skipped or assumed, a sentence each.
	Notes []string
}

// Len returns the number of examples.
func (s *Set) Len() int {
	n, _ := s.X.Dims()
	return n
}

func (s *Set) width() int { return s.X.RawMatrix().Cols }

// Subset returns a copy of the given examples, counted from 0, in that order.
// It panics if there are none or if one is out of range.
func (s *Set) Subset(rows []int) *Set {
	if len(rows) == 0 {
		panic(fmt.Sprintf("dataset: Subset of no rows, from a set of %s", datafile.Count(s.Len(), "example")))
	}
	if low, high := slices.Min(rows), slices.Max(rows); low < 0 || high >= s.Len() {
		panic(fmt.Sprintf("dataset: Subset of rows from %d to %d, and the set has the rows 0 to %d", low, high, s.Len()-1))
	}
	t := *s
	t.X, t.Y, t.Labels = selectRows(s.X, rows), selectRows(s.Y, rows), elements(s.Labels, rows)
	return &t
}

// Slice returns a copy of the examples from i up to, but not including, j.
// It panics unless 0 ≤ i < j ≤ s.Len().
func (s *Set) Slice(i, j int) *Set {
	if i < 0 || i >= j || j > s.Len() {
		panic(fmt.Sprintf("dataset: Slice(%d, %d) is empty or out of range, in a set of %s", i, j, datafile.Count(s.Len(), "example")))
	}
	return s.Subset(span(i, j))
}

// Classes returns the distinct labels: numbers by value, then words in order.
func (s *Set) Classes() []string { return distinct(s.Labels) }

// Select returns a copy of the examples whose label is one of classes. It is an
// error if a class has no example.
func (s *Set) Select(classes ...string) (*Set, error) {
	rows, err := Options{Classes: classes}.pick(s.Len(), s.Labels)
	if err != nil {
		return nil, fmt.Errorf("dataset: %w", readError("", err))
	}
	return s.Subset(rows), nil
}

// OneHot returns a matrix with a row for each example and a column for each of
// classes, which holds 1 where the example has that label and 0 elsewhere. It
// panics if there are no labels or no classes.
func (s *Set) OneHot(classes []string) *mat.Dense {
	y := mat.NewDense(len(s.Labels), len(classes), nil)
	column := make(map[string]int, len(classes))
	for j, class := range classes {
		column[class] = j
	}
	for i, label := range s.Labels {
		if j, ok := column[label]; ok {
			y.Set(i, j, 1)
		}
	}
	return y
}

// pick is [Options.pick] on the labels of s. If a class is absent, the labels may have
// come from the wrong column, so the error names that column.
func (s *Set) pick(n int, o Options) ([]int, error) {
	rows, err := o.pick(n, s.Labels)
	if e, ok := errors.AsType[*datafile.Error](err); ok && errors.Is(e.Err, errNoSuchClass) && len(s.TargetColumns) == 1 {
		e.At(0, s.TargetColumns[0]).See("Target").Name = strings.Join(s.Targets, "")
	}
	return rows, err
}

func (s *Set) notef(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

// selectRows returns a copy of some rows of m, or nil if m is nil.
func selectRows(m *mat.Dense, rows []int) *mat.Dense {
	if m == nil {
		return nil
	}
	return subsample.Pick(m, rows)
}

// elements returns the items at some indexes, or nil if items is nil.
func elements[T any](items []T, indexes []int) []T {
	if items == nil {
		return nil
	}
	out := make([]T, len(indexes))
	for i, index := range indexes {
		out[i] = items[index]
	}
	return out
}

// span returns the integers in [from, to).
func span(from, to int) []int {
	rows := make([]int, 0, max(to-from, 0))
	for i := from; i < to; i++ {
		rows = append(rows, i)
	}
	return rows
}

// distinct returns each label once: numbers by value, and then words in order.
func distinct(labels []string) []string {
	// rank is 0 for a number and 1 for a word.
	type key struct{ rank, value float64 }
	keys := map[string]key{}
	for _, label := range labels {
		keys[label] = key{rank: 1}
		if v, err := strconv.ParseFloat(label, 64); err == nil {
			keys[label] = key{value: v}
		}
	}
	return slices.SortedFunc(maps.Keys(keys), func(a, b string) int {
		return cmp.Or(cmp.Compare(keys[a].rank, keys[b].rank), cmp.Compare(keys[a].value, keys[b].value), cmp.Compare(a, b))
	})
}

// DescribeTargets returns a phrase that says which columns of the file held the targets,
// or "" if they did not come from its columns.
func (s *Set) DescribeTargets() string {
	const most = 5
	var columns []string
	for i, number := range s.TargetColumns[:min(len(s.TargetColumns), most)] {
		if columns = append(columns, strconv.Itoa(number)); i < len(s.Targets) {
			columns[i] += fmt.Sprintf(" (%q)", s.Targets[i])
		}
	}
	switch n := len(s.TargetColumns); {
	case n == 0:
		return ""
	case n == 1:
		return "the target is column " + columns[0]
	case n > most:
		columns = append(columns, fmt.Sprintf("and %d more", n-most))
	}
	return "the targets are columns " + strings.Join(columns, ", ")
}
