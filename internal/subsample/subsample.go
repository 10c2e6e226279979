// Package subsample selects rows of a matrix, for computations that would cost too much on all of them.
package subsample

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// All returns 0, 1, …, n−1.
func All(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// Rows returns min(n, most) of the numbers below n, in increasing order. They are drawn at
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
