package dataset

import (
	"math"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/internal/table"
)

// Row numbers must not be used as inputs: in a file that is sorted by its target, they leak the target.

// identifierName matches the usual names of a column that identifies the rows.
var identifierName = regexp.MustCompile(`(?i:^(id|index|idx|row|no|#|level_0|.*[ _.]id)$)|[a-z]I[dD]$`)

// A numbering says how a column of different whole numbers resembles row numbers.
type numbering int

const (
	notNumbering numbering = iota
	identifier             // it has a name such as id
	rowCount               // its numbers are consecutive from 0 or 1, in any order
	otherCount             // its numbers are consecutive from another start, so they may be years
)

// rowNumbering classifies a column of n values.
func rowNumbering(name string, n int, at func(i int) float64) numbering {
	const fewestInOrder, fewestShuffled = 6, 20 // fewer may be consecutive by chance
	if identifierName.MatchString(name) && distinctIntegers(n, at) {
		return identifier
	}
	low, high, inOrder := at(0), at(0), true
	for i := 0; i < n && high-low < float64(n) && at(i) == math.Trunc(at(i)); i++ {
		low, high, inOrder = min(low, at(i)), max(high, at(i)), inOrder && at(i) == at(0)+float64(i)
	}
	switch {
	case high-low != float64(n-1), n < fewestInOrder, !inOrder && n < fewestShuffled, !distinctIntegers(n, at):
		return notNumbering
	case low == 0 || low == 1:
		return rowCount
	}
	return otherCount
}

func distinctIntegers(n int, at func(i int) float64) bool {
	seen := map[float64]bool{}
	for i := range n {
		x := at(i)
		if x != math.Trunc(x) || seen[x] {
			return false
		}
		seen[x] = true
	}
	return true
}

// dropRowNumbers takes the row numbers out of the inputs, and returns the indexes in inputs of
// those that stay. at gives input k of row i, for all n rows of the file, so that the choice of
// rows does not change the columns.
func (s *Set) dropRowNumbers(c table.Columns, inputs []int, n int, at func(i, k int) float64, o Options) (kept []int, err error) {
	column := func(k int) func(int) float64 { return func(i int) float64 { return at(i, k) } }
	find := findRowNumbers
	if o.Like != nil {
		find = findTestRowNumbers
	}
	dropped, err := find(c, inputs, n, column, o)
	if err != nil {
		return nil, err
	}
	for _, j := range elements(inputs, dropped) {
		s.RowNumbers = append(s.RowNumbers, j+1)
		s.notef("left out %s, which numbers the rows (see Options.Keep)", datafile.Column(j, c.Name(j)))
	}
	kept = without(span(0, len(inputs)), dropped)
	s.Inputs = elements(s.Inputs, kept)
	return kept, nil
}

// findRowNumbers returns the indexes in inputs of the columns of row numbers.
// A table's only input is always kept.
func findRowNumbers(c table.Columns, inputs []int, n int, column func(k int) func(int) float64, o Options) ([]int, error) {
	if len(inputs) == 1 || o.keepsAll() {
		return nil, nil
	}
	kept, _ := o.keptColumns(c) // chooseColumns has already reported any error
	found := map[numbering][]int{}
	for k, j := range inputs {
		if !slices.Contains(kept, j) {
			kind := rowNumbering(c.Name(j), n, column(k))
			found[kind] = append(found[kind], k)
		}
	}
	var ambiguous []int
	dropped := found[identifier]
	switch others := len(inputs) - len(dropped); {
	case others == 0:
		ambiguous = dropped
	case others == 1:
	case found[otherCount] != nil:
		ambiguous = found[otherCount]
	case len(found[rowCount]) > 1: // they may be ranks, or a Latin hypercube
		ambiguous = found[rowCount]
	default:
		dropped = append(dropped, found[rowCount]...)
	}
	if ambiguous != nil {
		j := inputs[ambiguous[0]]
		return nil, datafile.Errorf("%s may be an input or may only number the rows: keep it or ignore it", datafile.Column(j, c.Name(j))).See("Keep", "Ignore")
	}
	slices.Sort(dropped)
	return dropped, nil
}

// findTestRowNumbers is findRowNumbers for test data. It returns the columns that were dropped
// from the training set, if the test file has them. Any distinct whole numbers will do there.
func findTestRowNumbers(c table.Columns, inputs []int, n int, column func(k int) func(int) float64, o Options) (dropped []int, err error) {
	if len(inputs) == o.Like.width() {
		return nil, nil
	}
	for _, j := range o.Like.rowNumberColumns() {
		k := slices.Index(inputs, j)
		if k < 0 {
			continue
		}
		if !distinctIntegers(n, column(k)) {
			return nil, datafile.Errorf("%s numbers the rows of the training set, and here it does not: give both files the same columns, or keep it as an input of the fit", datafile.Column(j, c.Name(j))).See("Keep")
		}
		dropped = append(dropped, k)
	}
	return dropped, nil
}

// rowNumberColumns returns s.RowNumbers, counted from 0.
func (s *Set) rowNumberColumns() (columns []int) {
	for _, number := range s.RowNumbers {
		columns = append(columns, number-1)
	}
	return columns
}

// keepColumns returns the given columns of m, which are in order. It overwrites m, so that a large
// table is not held twice.
func keepColumns(m *mat.Dense, columns []int) *mat.Dense {
	rows, width := m.Dims()
	if len(columns) == width {
		return m
	}
	data := m.RawMatrix().Data[:0]
	for i := range rows {
		for _, j := range columns {
			data = append(data, m.At(i, j))
		}
	}
	return mat.NewDense(rows, len(columns), data)
}
