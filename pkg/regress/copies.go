package regress

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
)

// copies describe a matrix that is singular only because some points repeat others, as samples from
// a finite domain do. Its pseudo-inverse fits the mean of each point's targets, and shares that
// weight equally among the copies. So it needs only the factor for the different points, at a tenth of
// the cost of eigenvectors.
type copies struct {
	distinct *Factorization // of the first copy of each point, in their order; it has a factor
	number   []int          // of each point, among those
}

// findCopies returns nil unless a has rows that are equal to rounding, and is positive definite without the later ones.
func findCopies(ctx context.Context, a *mat.SymDense) (*copies, error) {
	const rounding = 16 * 0x1p-52
	n := a.SymmetricDim()
	number, firsts := make([]int, n), []int{}
	for i := range n {
		diagonal := a.At(i, i)
		number[i] = slices.IndexFunc(firsts, func(first int) bool {
			near := func(k int) bool { return math.Abs(a.At(first, k)-a.At(i, k)) <= rounding*diagonal }
			equal := near(i) && near(first)
			for k := 0; equal && k < n; k++ {
				equal = near(k)
			}
			return equal
		})
		if number[i] < 0 {
			number[i], firsts = len(firsts), append(firsts, i)
		}
	}
	if len(firsts) == n {
		return nil, nil
	}
	var different mat.SymDense
	different.SubsetSym(a, firsts)
	distinct, err := cholesky(ctx, linalg.Whole(&different), noProgress)
	if distinct == nil {
		return nil, err
	}
	return &copies{distinct, number}, nil
}

// fromCopies returns the factorisation of a, whose eigenvectors are left until they are needed.
func fromCopies(a *mat.SymDense, c *copies) *Factorization {
	if c.distinct.points == len(c.number) {
		return c.distinct
	}
	return &Factorization{points: len(c.number), matrix: a, copies: c, eigen: sync.OnceValues(func() (linalg.Range, error) { return linalg.NewRange(a) })}
}

// leading returns the copies among the first p points.
func (c *copies) leading(p int) *copies {
	return &copies{fromFactor(c.distinct.factor.Leading(slices.Max(c.number[:p]) + 1)), c.number[:p]}
}

// solve overwrites y with the pseudo-inverse times y.
func (c *copies) solve(y *mat.Dense) {
	counts, means := make([]float64, c.distinct.points), mat.NewDense(c.distinct.points, y.RawMatrix().Cols, nil)
	for _, j := range c.number {
		counts[j]++
	}
	for i, j := range c.number {
		floats.AddScaled(means.RawRowView(j), 1/counts[j], y.RawRowView(i))
	}
	c.distinct.factor.Solve(true, means)
	c.distinct.factor.Solve(false, means)
	for i, j := range c.number {
		floats.ScaleTo(y.RawRowView(i), 1/counts[j], means.RawRowView(j))
	}
}
