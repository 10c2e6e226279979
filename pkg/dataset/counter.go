package dataset

import (
	"math"
	"regexp"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/internal/table"
)

// counterName matches the usual names of a column that identifies the rows.
var counterName = regexp.MustCompile(`(?i)^(id|index|idx|row|no|#|level_0|.*[ _.]id)$`)

// noteCounters tells of the inputs that seem only to number the rows. They lie
// in the given columns of c. A sole input is meant as one, and a test set has
// those that its training set has.
func (s *Set) noteCounters(c table.Columns, inputs []int, o Options) {
	const mostNotes = 3
	if len(inputs) == 1 || o.Like != nil {
		return
	}
	notes := 0
	for k, j := range inputs {
		if notes < mostNotes && countsRows(s.X.ColView(k), counterName.MatchString(c.Name(j))) {
			column := datafile.Column(j, "")
			if c.Name(j) != "" {
				column = "the column " + datafile.Quote(c.Name(j))
			}
			s.notef("%s is read as an input; leave it out if it only numbers the rows (see Options.Ignore)", column)
			notes++
		}
	}
}

// countsRows reports whether v holds different whole numbers that either have a
// counter's name, or are consecutive and too many to be so by chance.
func countsRows(v mat.Vector, named bool) bool {
	const fewestInOrder, fewestShuffled = 6, 20
	n := v.Len()
	seen := map[float64]bool{}
	inOrder := true
	for i := range n {
		x := v.AtVec(i)
		if x != math.Trunc(x) || seen[x] || !named && math.Abs(x-v.AtVec(0)) >= float64(n) {
			return false
		}
		seen[x], inOrder = true, inOrder && x == v.AtVec(0)+float64(i)
	}
	return named || inOrder && n >= fewestInOrder || n >= fewestShuffled && mat.Max(v)-mat.Min(v) == float64(n-1)
}
