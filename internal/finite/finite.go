// Package finite finds NaNs and infinities in data.
package finite

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Check returns an error that gives the row and column, counted from 1, of the
// first NaN or infinity in m. The error calls the matrix name.
func Check(name string, m mat.Matrix) error {
	rows, cols := m.Dims()
	row := make([]float64, cols)
	for i := range rows {
		if j := Index(mat.Row(row, i, m)); j >= 0 {
			return fmt.Errorf("%s: row %d, column %d is %v", name, i+1, j+1, row[j])
		}
	}
	return nil
}

// Index returns the index of the first NaN or infinity in v, or -1.
func Index(v []float64) int {
	if math.Abs(floats.Sum(v)) <= math.MaxFloat64 { // the usual case, on vector code
		return -1
	}
	for i, x := range v {
		if !(math.Abs(x) <= math.MaxFloat64) {
			return i
		}
	}
	return -1
}
