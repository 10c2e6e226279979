package paper

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
)

// load opens the file at path, and parses it with read.
func load[T any](path string, read func(io.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return value, fmt.Errorf("paper: %w", err)
	}
	defer file.Close()
	if value, err = read(file); err != nil {
		err = fmt.Errorf("paper: %s: %w", path, err)
	}
	return value, err
}

// A record is a row of a CSV table. Its methods parse the cell under a column's
// name, and the first failure is kept in err.
type record struct {
	header, cells []string
	row           int // counted from 1, with the header
	err           error
}

// readRecords returns the rows below the header. There must be at least one, and
// the last cell of each must be the name of the format.
func readRecords(r io.Reader, header []string, format string) ([]*record, error) {
	rows, err := csv.NewReader(r).ReadAll()
	if err != nil {
		return nil, err
	}
	if len(rows) < 2 {
		return nil, errors.New("the table has no rows")
	}
	var records []*record
	for i, cells := range rows[1:] {
		if last := cells[len(cells)-1]; last != format || !slices.Equal(rows[0], header) {
			return nil, fmt.Errorf("not a table of format %s: its header differs, or row %d ends in %q", format, i+2, last)
		}
		records = append(records, &record{header: header, cells: cells, row: i + 2})
	}
	return records, nil
}

func (r *record) text(column string) string { return r.cells[slices.Index(r.header, column)] }

// require records an error about a cell, unless ok.
func (r *record) require(ok bool, column, want string) {
	if !ok && r.err == nil {
		r.err = fmt.Errorf("row %d, column %s: %q is not %s", r.row, column, r.text(column), want)
	}
}

func (r *record) count(column string) int {
	n, err := strconv.Atoi(r.text(column))
	r.require(err == nil && n > 0, column, "a positive integer")
	return n
}

func (r *record) number(column string) float64 {
	v, err := strconv.ParseFloat(r.text(column), 64)
	r.require(err == nil && !math.IsNaN(v) && !math.IsInf(v, 0), column, "a finite number")
	return v
}

func (r *record) nonNegative(column string) float64 {
	v := r.number(column)
	r.require(v >= 0, column, "at least 0")
	return v
}

// stdErr parses a standard error, and returns ifEmpty for an empty cell.
func (r *record) stdErr(column string, ifEmpty float64) float64 {
	if r.text(column) == "" {
		return ifEmpty
	}
	return r.nonNegative(column)
}
