// Package result holds the typed table in which packages study and paper give their answers, and
// writes it as CSV, TSV, JSON or a NumPy array.
package result

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/npy"
	"github.com/convspectra/convspectra/internal/refusal"
)

// A Table has rows of cells under the names of its columns.
type Table struct {
	// Columns is nil for a bare matrix.
	Columns []string
	// A cell of Rows is a float64, an int, a uint64, a *big.Int, a bool, a string, [Unknown] or,
	// when it is empty, nil.
	Rows [][]any
	// Matrix takes the place of Rows in a large table of float64.
	Matrix mat.Matrix
}

// Unknown is the cell of an error that has no known bound. As a number it is +Inf.
const Unknown = "unknown"

// Add appends a row, whose cells are given by the names of their columns. A column with no
// cell is left empty, and a cell with no column is dropped.
func (t *Table) Add(cells map[string]any) {
	row := make([]any, len(t.Columns))
	for j, name := range t.Columns {
		row[j] = cells[name]
	}
	t.Rows = append(t.Rows, row)
}

// Dims returns the numbers of rows and columns.
func (t *Table) Dims() (rows, columns int) {
	if t.Matrix != nil {
		return t.Matrix.Dims()
	}
	if t.Columns == nil && len(t.Rows) > 0 {
		return len(t.Rows), len(t.Rows[0])
	}
	return len(t.Rows), len(t.Columns)
}

// Cell returns the cell in row i and column j, counted from 0.
func (t *Table) Cell(i, j int) any {
	if t.Matrix != nil {
		return t.Matrix.At(i, j)
	}
	return t.Rows[i][j]
}

// Column returns a column of numbers, with NaN for an empty cell.
func (t *Table) Column(name string) (values []float64, err error) {
	j := slices.Index(t.Columns, name)
	if j < 0 {
		return nil, fmt.Errorf("result: there is no column %q; the columns are %q", name, t.Columns)
	}
	rows, _ := t.Dims()
	values = make([]float64, rows)
	for i := range values {
		if values[i], err = number(t.Cell(i, j)); err != nil {
			return nil, fmt.Errorf("result: the column %q: %w", name, err)
		}
	}
	return values, nil
}

// Where returns the rows that have a value in a column, such as those of one student.
func (t *Table) Where(column string, value any) *Table {
	found, key := &Table{Columns: t.Columns}, slices.Index(t.Columns, column)
	rows, columns := t.Dims()
	for i := range rows {
		if key < 0 || t.Cell(i, key) != value {
			continue
		}
		row := make([]any, columns)
		for j := range row {
			row[j] = t.Cell(i, j)
		}
		found.Rows = append(found.Rows, row)
	}
	return found
}

// WriteNPY writes the cells as a NumPy array of float64, with NaN for an empty one.
func (t *Table) WriteNPY(w io.Writer) (err error) {
	if t.Matrix != nil {
		return npy.Write(w, t.Matrix)
	}
	rows, columns := t.Dims()
	data := make([]float64, rows*columns)
	for k := range data {
		if data[k], err = number(t.Rows[k/columns][k%columns]); err != nil {
			return refusal.NotNumbers(err)
		}
	}
	var m mat.Dense // which, set so, may have no rows
	m.SetRawMatrix(blas64.General{Rows: rows, Cols: columns, Stride: columns, Data: data})
	return npy.Write(w, &m)
}

func number(cell any) (float64, error) {
	switch cell {
	case nil:
		return math.NaN(), nil
	case Unknown:
		return math.Inf(1), nil
	}
	text := fmt.Sprint(cell)
	v, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrRange) {
		return 0, fmt.Errorf("the result has a number of %d digits, too large for a float64", len(text))
	} else if err != nil {
		return 0, fmt.Errorf("the result has %q", text)
	}
	return v, nil
}
