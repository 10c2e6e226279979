package repeats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// RowsAmong reports, for each row of x, whether it is also a row of known.
func RowsAmong(x mat.Matrix, known *mat.Dense) []bool {
	sorted := make([][]float64, known.RawMatrix().Rows)
	for i := range sorted {
		sorted[i] = known.RawRowView(i)
	}
	slices.SortFunc(sorted, slices.Compare)
	rows, columns := x.Dims()
	found, row := make([]bool, rows), make([]float64, columns)
	for i := range found {
		_, found[i] = slices.BinarySearchFunc(sorted, mat.Row(row, i, x), slices.Compare)
	}
	return found
}

// CrossAmong reports, for each of the given rows of cross, whether it equals one of the known rows of
// gram, to the rounding that [InGram] allows. Both matrices have a column for each row of gram.
func CrossAmong(cross *mat.Dense, rows []int, gram *mat.Dense, known []int) []bool {
	found := make([]bool, len(rows))
	for k, i := range rows {
		row := cross.RawRowView(i)
		allowed := tolerance * (slices.Max(row) - slices.Min(row))
		near := func(a, b float64) bool { return math.Abs(a-b) <= allowed }
		found[k] = slices.ContainsFunc(known, func(j int) bool {
			own := gram.At(j, j)
			return math.Abs(row[j]-own) <= tolerance*math.Abs(own) && slices.EqualFunc(row, gram.RawRowView(j), near)
		})
	}
	return found
}
