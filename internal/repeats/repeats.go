// Package repeats finds the examples that have the same inputs, so that a split into
// training and test examples can keep them together.
package repeats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/subsample"
)

// Groups divide the examples 0, 1, … into sets with the same inputs. An example that repeats
// no other is a group of one. Each group is in increasing order, and so are their first examples.
type Groups [][]int

// Examples returns the number of examples in all the groups.
func (g Groups) Examples() (n int) {
	for _, group := range g {
		n += len(group)
	}
	return n
}

// None returns n examples, each in a group of its own.
func None(n int) Groups { return slices.Collect(slices.Chunk(subsample.All(n), 1)) }

// InRows groups the equal rows of x.
func InRows(x *mat.Dense) Groups {
	order := subsample.All(x.RawMatrix().Rows)
	compare := func(i, j int) int { return slices.Compare(x.RawRowView(i), x.RawRowView(j)) }
	slices.SortStableFunc(order, compare)
	var groups Groups
	for k, i := range order {
		if k == 0 || compare(order[k-1], i) != 0 {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], i)
	}
	slices.SortFunc(groups, func(a, b []int) int { return a[0] - b[0] })
	return groups
}

// tolerance covers a matrix that was computed in single precision, and one whose kernel
// takes a square root or an arc cosine, which loses half the digits at equal inputs.
const tolerance = 1e-5

// InGram groups the examples whose rows of a Gram matrix of order n are equal to rounding:
// the entries may differ by 1e-5 of the range of a row. at returns an entry.
func InGram(n int, at func(i, j int) float64) Groups {
	diagonal := make([]float64, n)
	for i := range diagonal {
		diagonal[i] = at(i, i)
	}
	var groups Groups
	taken := make([]bool, n)
	row := make([]float64, n)
	for i := range n {
		if taken[i] {
			continue
		}
		for k := range row {
			row[k] = at(i, k)
		}
		allowed := tolerance * (slices.Max(row) - slices.Min(row))
		sameRow := func(j int) bool {
			for k, v := range row {
				if !(math.Abs(v-at(j, k)) <= allowed) {
					return false
				}
			}
			return true
		}
		// The entries among the two examples are also held to their own size. That is a
		// quick first test, and one huge example cannot make all the others look alike.
		near := func(v float64) bool { return math.Abs(v-diagonal[i]) <= min(allowed, tolerance*math.Abs(diagonal[i])) }
		group := []int{i}
		for j := i + 1; j < n; j++ {
			if !taken[j] && near(row[j]) && near(diagonal[j]) && sameRow(j) {
				group, taken[j] = append(group, j), true
			}
		}
		groups = append(groups, group)
	}
	return groups
}
