// Package series does arithmetic on truncated power series in one or several
// variables.
//
// # Truncation
//
// A [Series] in d variables holds the coefficient b_n of t_0^n_0 ⋯ t_{d-1}^n_{d-1}
// for every multi-index n in a box, 0 ≤ n_i ≤ orders[i]. A coefficient of a sum,
// product or function of series depends only on coefficients with indices no
// larger, so truncation costs no accuracy inside the box. An order of 0 sets its
// variable to zero. When two operands have different boxes, the result has their
// intersection.
//
// To expand a formula, start from [Variables] and write it with the methods:
//
//	t := series.Variables(8, 8)
//	b := t[0].Add(t[1]).Exp() // b.At(2, 3) is 1/(2! 3!)
//
// Series are immutable, and safe for concurrent use.
//
// # Accuracy
//
// Products are summed term by term, not by FFT. When the coefficients of the
// operands are nonnegative, as those of a positive definite kernel are, nothing
// cancels in Mul, Exp, Acos, Compose or a whole power: every coefficient has a
// small relative error, however small it is, and zeros are exact.
//
// A NaN spreads as in any arithmetic, and Eval at a NaN is NaN, with two exceptions:
// a coefficient that is exactly zero adds nothing to a product, whatever it
// multiplies, and the power 0 of any series is 1, as with math.Pow.
//
// # Cost
//
// A product or function of full series takes about ∏ (orders[i]²/2)
// multiplications. Zero coefficients are skipped, and a function of a sum
// a(t_0) + b(t_1) takes a time that is only cubic in the order.
//
// # Branch points
//
// Pow at 0, and Acos at ±1, are not analytic. In one variable s the
// result can still be a power series on the side s ≥ 0: acos(1 − 2s²) is
// 2 asin(s). These methods return that series. Its last coefficients depend on
// terms of the argument beyond its order, which are taken to be zero.
//
// # Panics
//
// So that calls can be chained, the methods do not return errors. Like gonum's
// mat, they panic with a value of type [Error] on operands that do not fit or
// that lie outside a function's domain.
package series
