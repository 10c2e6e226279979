package series

import (
	"fmt"
	"slices"
)

// maxTerms bounds the coefficients of one series, to 512 MB.
const maxTerms = 1 << 26

// Error is the type of the values with which this package panics.
type Error string

func (e Error) Error() string { return "series: " + string(e) }

func errorf(format string, args ...any) Error { return Error(fmt.Sprintf(format, args...)) }

// Series is a power series in one or several variables, truncated to a box.
// The zero value holds no coefficients and is not a valid operand.
type Series struct {
	orders []int
	coef   []float64 // the last index runs fastest
}

// New returns the series coef[0] + coef[1] t + coef[2] t² + … in one variable,
// of order len(coef)−1. Use [Series.Truncate] to give a polynomial a higher order.
func New(coef ...float64) Series {
	s := zero([]int{len(coef) - 1})
	copy(s.coef, coef)
	return s
}

// FromFunc returns the series with the given orders whose coefficient at n is
// f(n). The slice n is reused between calls, and f must not change it.
func FromFunc(f func(n []int) float64, orders ...int) Series {
	s := zero(orders)
	for i, n := range s.indices {
		s.coef[i] = f(n)
	}
	return s
}

// Variables returns t_0, t_1, …, each as a series with the given orders.
func Variables(orders ...int) []Series {
	t := make([]Series, len(orders))
	stride := 1
	for i, order := range slices.Backward(orders) {
		t[i] = zero(orders)
		if order > 0 {
			t[i].coef[stride] = 1
		}
		stride *= order + 1
	}
	return t
}

func zero(orders []int) Series {
	if len(orders) == 0 {
		panic(Error("a series needs at least one variable"))
	}
	terms := 1
	for _, order := range orders {
		if order < 0 {
			panic(errorf("negative order in %v", orders))
		}
		if order >= maxTerms/terms {
			panic(errorf("orders %v need more than %d coefficients", orders, maxTerms))
		}
		terms *= order + 1
	}
	return Series{slices.Clone(orders), make([]float64, terms)}
}

func (s Series) clone() Series {
	c := zero(s.orders)
	copy(c.coef, s.coef)
	return c
}

// indices yields each position in s.coef with its multi-index. A multi-index
// comes after all those below it, which the recurrences rely on.
func (s Series) indices(yield func(int, []int) bool) {
	n := make([]int, len(s.orders))
	for i := range s.coef {
		if !yield(i, n) {
			return
		}
		for axis := len(n) - 1; axis >= 0; axis-- {
			if n[axis]++; n[axis] <= s.orders[axis] {
				break
			}
			n[axis] = 0
		}
	}
}

// All yields every multi-index in the box with its coefficient, the last index
// running fastest: for n, b := range s.All. The slice n is reused between
// iterations and must not be changed.
func (s Series) All(yield func(n []int, b float64) bool) {
	for i, n := range s.indices {
		if !yield(n, s.coef[i]) {
			return
		}
	}
}

// Orders returns the highest power that s keeps of each variable.
func (s Series) Orders() []int { return slices.Clone(s.orders) }

// Coefficients returns a copy of the coefficients, the last index running fastest.
func (s Series) Coefficients() []float64 { return slices.Clone(s.coef) }

// At returns the coefficient of t^n. It panics if n is outside the box, where
// the coefficient is unknown.
func (s Series) At(n ...int) float64 {
	s.needVariables(len(n))
	i, ok := s.position(n)
	if !ok {
		panic(errorf("index %v is outside the orders %v", slices.Clone(n), s.orders))
	}
	return s.coef[i]
}

func (s Series) position(n []int) (i int, ok bool) {
	for axis, order := range s.orders {
		if n[axis] < 0 || n[axis] > order {
			return 0, false
		}
		i = i*(order+1) + n[axis]
	}
	return i, true
}

func (s Series) needVariables(count int) {
	if count != len(s.orders) || count == 0 {
		panic(errorf("%d variables given to a series in %d", count, len(s.orders)))
	}
}

// Truncate returns s with the given orders. Where an order grows, s is taken to
// be a polynomial and the new coefficients are zero.
func (s Series) Truncate(orders ...int) Series {
	s.needVariables(len(orders))
	if slices.Equal(orders, s.orders) {
		return s
	}
	return FromFunc(func(n []int) float64 {
		if i, ok := s.position(n); ok {
			return s.coef[i]
		}
		return 0
	}, orders...)
}

// Eval returns the sum of the stored terms at the point t.
func (s Series) Eval(t ...float64) float64 {
	s.needVariables(len(t))
	return horner(s.coef, s.orders, t)
}

func horner(coef []float64, orders []int, t []float64) float64 {
	sum := 0.0
	if len(t) == 1 {
		for _, c := range slices.Backward(coef) {
			sum = sum*t[0] + c
		}
		return sum
	}
	block := len(coef) / (orders[0] + 1)
	for end := len(coef); end > 0; end -= block {
		sum = sum*t[0] + horner(coef[end-block:end], orders[1:], t[1:])
	}
	return sum
}

// Shells returns the series s(u, u, …, u) in one variable, whose kth coefficient
// is the sum of b_n over the shell n_0 + n_1 + … = k. Its order is the least of
// s's orders: higher shells do not fit in the box.
func (s Series) Shells() Series {
	s.needVariables(len(s.orders))
	sums := zero([]int{slices.Min(s.orders)})
	for n, b := range s.All {
		if k := degree(n); k < len(sums.coef) {
			sums.coef[k] += b
		}
	}
	return sums
}

func degree(n []int) int {
	sum := 0
	for _, k := range n {
		sum += k
	}
	return sum
}
