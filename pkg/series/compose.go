package series

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

// Compose returns s(args[0], args[1], …), with one argument for each variable
// of s. The arguments share their own variables, which become the result's.
//
// Compose treats s as the polynomial of its stored terms. If s is a truncation
// of a longer series, the result is therefore exact only when the arguments have
// no constant terms and s's orders are at least the result's total degree.
func (s Series) Compose(args ...Series) Series {
	s.needVariables(len(args))
	box := args[0]
	for _, a := range args[1:] {
		box, _ = common(box, a)
	}
	return compose(s.coef, s.orders, args, box.constant(0))
}

// compose is Horner's rule in each variable in turn.
func compose(coef []float64, orders []int, args []Series, zero Series) Series {
	if len(args) == 0 {
		return zero.AddConst(coef[0])
	}
	sum, block := zero, len(coef)/(orders[0]+1)
	for end := len(coef); end > 0; end -= block {
		sum = sum.Mul(args[0]).Add(compose(coef[end-block:end], orders[1:], args[1:], zero))
	}
	return sum
}

// apply returns f(s), for an f that is analytic at s's constant term.
//
// When s = c + a(x) + b(y), it expands f in one variable only, and uses
//
//	f(s) = Σ_ij f_{i+j} binom(i+j, i) a(x)^i b(y)^j,   f_m = f⁽ᵐ⁾(c)/m!.
//
// That is two triangular matrix products: cubic in the order, where f's own
// recurrence is quartic. The powers and the f_m separately leave the range of
// float64 near order 1000, so a and b are scaled to have unit sum.
func (s Series) apply(f func(Series) Series) Series {
	a, b, ok := s.split()
	if !ok {
		return f(s)
	}
	sizeA, sizeB := floats.Norm(a.coef, 1), floats.Norm(b.coef, 1)
	size := sizeA + sizeB
	rows, cols := len(a.coef), len(b.coef)
	outer := f(New(s.coef[0], size).Truncate(rows + cols - 2)).coef
	if sum := floats.Sum(outer); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return f(s)
	}

	w := zero(s.orders)
	binomial := make([]float64, cols) // row i of binom(i+j, i) pⁱ (1−p)ʲ
	binomial[0] = 1
	for i := range rows {
		if i > 0 {
			floats.Scale(sizeA/size, binomial)
		}
		for j := range cols {
			if j > 0 {
				binomial[j] += sizeB / size * binomial[j-1]
			}
			w.coef[i*cols+j] = outer[i+j] * binomial[j]
		}
	}
	m := blas64.General{Rows: rows, Cols: cols, Stride: cols, Data: w.coef}
	blas64.Trmm(blas.Left, blas.Trans, 1, powers(a.Scale(1/sizeA)), m)
	blas64.Trmm(blas.Right, blas.NoTrans, 1, powers(b.Scale(1/sizeB)), m)
	return w
}

// split writes s as c + a(x) + b(y) with nonzero a and b, if x and y are the
// only variables of positive order and s has no mixed terms.
func (s Series) split() (a, b Series, ok bool) {
	s.needVariables(len(s.orders))
	orders := slices.DeleteFunc(s.Orders(), func(order int) bool { return order == 0 })
	if len(orders) != 2 {
		return a, b, false
	}
	a, b = zero(orders[:1]), zero(orders[1:])
	copy(b.coef[1:], s.coef[1:])
	for i := 1; i < len(a.coef); i++ {
		a.coef[i] = s.coef[i*len(b.coef)]
	}
	inA, inB := a.nonzeros(), b.nonzeros()
	return a, b, inA > 0 && inB > 0 && inA+inB == s.withConstant(0).nonzeros()
}

// powers returns the matrix whose row m holds the coefficients of a^m, for a
// series in one variable with no constant term.
func powers(a Series) blas64.Triangular {
	n := len(a.coef)
	p := blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: n, Stride: n, Data: make([]float64, n*n)}
	p.Data[0] = 1
	for m := 1; m < n; m++ {
		previous, row := p.Data[(m-1)*n:m*n], p.Data[m*n:(m+1)*n]
		for j := 1; m-1+j < n; j++ {
			if a.coef[j] != 0 {
				floats.AddScaled(row[m-1+j:], a.coef[j], previous[m-1:n-j])
			}
		}
	}
	return p
}
