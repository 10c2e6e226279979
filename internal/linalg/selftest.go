package linalg

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
)

// selfTest runs every routine on the matrix min(i,j), counted from 1. Its
// Cholesky factor is a triangle of ones, and
// its eigenvalues are known, so no second implementation is needed. The order
// is odd, to reach the edge cases of vector kernels, and small, because each
// notebook cell is a new process and pays for the test again.
func selfTest(r routines) error {
	const n = 37
	defer r.setThreads(r.threads())
	r.setThreads(1)

	fill := func(f func(i, j int) float64) []float64 {
		a := make([]float64, n*n)
		for i := range a {
			a[i] = f(i/n, i%n)
		}
		return a
	}
	indicator := func(condition bool) float64 {
		if condition {
			return 1
		}
		return 0
	}
	full := fill(func(i, j int) float64 { return float64(min(i, j) + 1) })
	ones := fill(func(i, j int) float64 { return indicator(i <= j) })
	upper := fill(func(i, j int) float64 { return full[i*n+j] * ones[i*n+j] })
	identity := fill(func(i, j int) float64 { return indicator(i == j) })
	eigenvalues := make([]float64, n)
	for k := range eigenvalues {
		s := 2 * math.Sin(float64(2*(n-k)-1)*math.Pi/(4*n+2))
		eigenvalues[k] = 1 / (s * s)
	}

	for _, test := range []struct {
		routine     string
		start, want []float64
		run         func(c []float64)
	}{
		{"dgemm", identity, full, func(c []float64) { r.Dgemm(blas.Trans, blas.NoTrans, n, n, n, 1, ones, n, ones, n, 0, c, n) }},
		{"dsyrk", identity, upper, func(c []float64) { r.Dsyrk(blas.Upper, blas.Trans, n, n, 1, ones, n, 0, c, n) }},
		{"dtrmm", ones, full, func(c []float64) { r.Dtrmm(blas.Left, blas.Upper, blas.Trans, blas.NonUnit, n, n, 1, ones, n, c, n) }},
		{"dtrsm", full, ones, func(c []float64) { r.Dtrsm(blas.Left, blas.Upper, blas.Trans, blas.NonUnit, n, n, 1, ones, n, c, n) }},
		{"dpotrf", upper, ones, func(c []float64) { r.potrf(n, c, n) }},
		{"dsyevd", make([]float64, n), eigenvalues, func(w []float64) { r.syev(true, n, slices.Clone(upper), w) }},
	} {
		got := slices.Clone(test.start)
		test.run(got)
		for i, want := range test.want {
			if !(math.Abs(got[i]-want) <= 1e-9) {
				return fmt.Errorf("%s failed its self-test: %s gave %g for %g", r.name(), test.routine, got[i], want)
			}
		}
	}
	return nil
}
