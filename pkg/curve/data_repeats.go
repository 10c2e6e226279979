package curve

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/regress"
)

// repeatsIn warns if a tenth or more of the rows of x repeat another. A random split
// then tests on rows that it has trained on.
func repeatsIn(x *mat.Dense) []regress.Warning {
	rows := make([][]float64, rowsOf(x))
	for i := range rows {
		rows[i] = x.RawRowView(i)
	}
	slices.SortFunc(rows, slices.Compare)
	repeats := len(rows) - len(slices.CompactFunc(rows, slices.Equal))
	if 10*repeats < len(rows) {
		return nil
	}
	return []regress.Warning{{Cause: regress.Repeats, Text: fmt.Sprintf("%d of the %d examples repeat another's inputs, so a trial tests on inputs that it "+
		"has trained on; unless new data would repeat them too, the curve is too hopeful: keep one of each", repeats, len(rows))}}
}
