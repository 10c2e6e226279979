// Package subsample draws the rows on which a choice is made when all of them would cost too much.
package subsample

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Rows returns at most so many of the numbers below n, in increasing order. They are drawn at
// random, and are the same in every run.
func Rows(n, most int) []int {
	return slices.Sorted(slices.Values(rand.New(rand.NewPCG(1, 0)).Perm(n)[:min(n, most)]))
}

// Pick returns a copy of some rows of m.
func Pick(m mat.Matrix, rows []int) *mat.Dense {
	_, columns := m.Dims()
	picked := mat.NewDense(len(rows), columns, nil)
	for i, row := range rows {
		mat.Row(picked.RawRowView(i), row, m)
	}
	return picked
}
