package sphere

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"
)

// coupling returns b_k in the recurrence t·p_k = b_(k+1)·p_(k+1) + b_k·p_(k−1)
// of the orthonormal polynomials p_k = √N(ζ,k)·Q_k, for k ≥ 1.
func coupling(zeta, k int) float64 {
	j, m := float64(k), float64(zeta-2)
	if k == 1 {
		return math.Sqrt(1 / (m + 2)) // the general formula is 0/0 on the circle
	}
	return math.Sqrt(j * (j + m - 1) / ((2*j + m) * (2*j + m - 2)))
}

// gaussNodes returns the n-point Gauss rule of the probability density
// proportional to (1−x²)^((ζ−3)/2), with the nodes in increasing order.
//
// The nodes are the eigenvalues of the recurrence's tridiagonal matrix (Golub
// and Welsch, 1969), polished by Newton's method. The weights are 1/Σ p_k(x)²,
// which unlike the eigenvectors keeps the relative accuracy of tiny weights.
func gaussNodes(zeta, n int) (x, weight []float64) {
	b := make([]float64, n+1)
	for k := 1; k <= n; k++ {
		b[k] = coupling(zeta, k)
	}
	x, weight = make([]float64, n), make([]float64, n)
	if !(gonum.Implementation{}).Dsterf(n, x, append([]float64(nil), b[1:n]...)) {
		panic("sphere: the nodes of a Gauss rule did not converge")
	}
	if n%2 == 1 {
		x[n/2] = 0
	}
	for i := n / 2; i < n; i++ {
		step, _ := newtonStep(b, x[i])
		x[i] -= step
		_, weight[i] = newtonStep(b, x[i])
		if mirror := n - 1 - i; mirror != i {
			x[mirror], weight[mirror] = -x[i], weight[i]
		}
	}
	floats.Scale(1/floats.SumCompensated(weight), weight)
	return x, weight
}

// newtonStep returns p_n(x)/p_n'(x) and 1/Σ_(k<n) p_k(x)² for the couplings
// b[1..n]. The derivative comes from the Christoffel–Darboux formula, which at
// a root reads Σ p_k² = b_n·p_n'·p_(n−1). Both results are 0 where the weight
// underflows.
func newtonStep(b []float64, x float64) (step, weight float64) {
	n := len(b) - 1
	previous, current, sum := 0.0, 1.0, 0.0
	for k := range n {
		sum += current * current
		if math.IsInf(sum, 1) {
			return 0, 0
		}
		previous, current = current, (x*current-b[k]*previous)/b[k+1]
	}
	return b[n] * current * (previous / sum), 1 / sum
}
