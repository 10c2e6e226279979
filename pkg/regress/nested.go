package regress

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
)

// Nested is the systems A·w = y on the first p points, for every p. They share one
// factor and half of each solve: the leading block of U factors that of A = UᵀU, and
// the first p rows of U⁻ᵀ·y depend on no others. If A is singular, each p is
// factorised by itself.
type Nested struct {
	whole *Factorization
	y     *mat.Dense
	half  *mat.Dense // U⁻ᵀ·y; nil if A is singular
}

// Nested returns the systems for the targets y, which must not change while they are in use.
func (f *Factorization) Nested(y *mat.Dense) (*Nested, error) {
	if y == nil {
		return nil, errNoPoints
	}
	if err := checkTargets(f.points, y, 0); err != nil {
		return nil, err
	}
	n := &Nested{whole: f, y: y}
	if f.factor != nil {
		n.half = mat.DenseCopyOf(y)
		f.factor.Solve(true, n.half)
	}
	return n, nil
}

// Solve returns what [Factorization.Solve] does for the first p points alone.
func (n *Nested) Solve(p int) (*mat.Dense, error) {
	f, err := n.whole.Leading(p)
	if err != nil {
		return nil, err
	}
	if n.half == nil {
		return f.Solve(linalg.FirstRows(n.y, p))
	}
	w := mat.DenseCopyOf(linalg.FirstRows(n.half, p))
	f.factor.Solve(false, w)
	return w, nil
}

// Variance returns prior[j] − yⱼᵀ·A⁻¹·yⱼ on the first p points, for each column yⱼ
// of y. If yⱼ is the kernel between the points and a new one, whose own value is
// prior[j], that is the Gaussian process's posterior variance there. Rounding can
// leave it slightly negative.
func (n *Nested) Variance(p int, prior []float64) (_ []float64, err error) {
	if rows, columns := n.y.Dims(); p < 1 || p > rows || len(prior) != columns {
		return nil, fmt.Errorf("regress: cannot condition %d variances on %d points, given %d×%d targets", len(prior), p, rows, columns)
	}
	left, right := n.half, n.half
	if n.half == nil {
		left = n.y
		if right, err = n.Solve(p); err != nil {
			return nil, err
		}
	}
	variance := slices.Clone(prior)
	for i := range p {
		row := right.RawRowView(i)
		for j, v := range left.RawRowView(i) {
			variance[j] -= v * row[j]
		}
	}
	return variance, nil
}
