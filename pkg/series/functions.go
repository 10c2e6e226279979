package series

import (
	"math"
	"slices"
)

// The functions here solve a differential equation coefficient by coefficient.
// In place of a derivative they use Euler's operator D = Σ t_i ∂/∂t_i, which
// multiplies b_n by |n| and obeys the chain rule, so that one recurrence serves
// any number of variables.

func (s Series) euler() Series {
	d := zero(s.orders)
	for i, n := range s.indices {
		d.coef[i] = float64(degree(n)) * s.coef[i]
	}
	return d
}

// inverseEuler returns the series F with DF = s and the constant term c.
func (s Series) inverseEuler(c float64) Series {
	f := s.constant(c)
	for i, n := range s.indices {
		if i > 0 {
			f.coef[i] = s.coef[i] / float64(degree(n))
		}
	}
	return f
}

// Integral returns ∫ s du, taken along the ray from the origin. If s is f(u) and
// F is an antiderivative of f, this is F(u) − F(u(0)).
func (s Series) Integral(u Series) Series { return s.Mul(u.euler()).inverseEuler(0) }

// Exp returns e^s.
func (s Series) Exp() Series { return s.apply(Series.exp) }

// exp solves Dw = w Ds.
func (s Series) exp() Series {
	w, ds := s.constant(math.Exp(s.coef[0])), newMultiples(s.euler())
	for i, n := range w.indices {
		if i > 0 {
			w.coef[i] /= float64(degree(n))
		}
		ds.addTo(w.coef[i:], w.coef[i], n)
	}
	return w
}

// Pow returns s^p. A whole power p ≥ 0 of any series exists, and a negative one
// if the constant term is not zero. Other powers need a positive constant term
// or, in one variable, a leading term c·t^m with c > 0 and mp a positive integer.
// Pow panics otherwise.
func (s Series) Pow(p float64) Series {
	s.needVariables(len(s.orders))
	whole := p == math.Trunc(p)
	switch {
	case math.IsNaN(p) || math.IsInf(p, 0):
		panic(errorf("power %v", p))
	case whole && p >= 0:
		return s.wholePower(p)
	case s.coef[0] > 0, whole && s.coef[0] < 0:
		return s.apply(func(u Series) Series { return u.realPower(p) })
	case p > 0 && s.nonzeros() == 0:
		return s
	}
	m := s.leading()
	shift := float64(m) * p
	if len(s.orders) > 1 || !(s.coef[m] > 0) || shift < 1 || shift != math.Trunc(shift) {
		panic(errorf("the power %v of this series, which starts at %v, is not a power series", p, s.coef[0]))
	}
	return s.shifted(-m).realPower(p).shifted(int(min(shift, maxTerms)))
}

// leading returns the position of the first nonzero coefficient, or 0 if there is none.
func (s Series) leading() int {
	return max(0, slices.IndexFunc(s.coef, func(c float64) bool { return c != 0 }))
}

// shifted returns t^m·s for a series in one variable, without its negative powers.
func (s Series) shifted(m int) Series {
	r := zero(s.orders)
	if m < 0 {
		copy(r.coef, s.coef[-m:])
	} else if m < len(r.coef) {
		copy(r.coef[m:], s.coef)
	}
	return r
}

func (s Series) wholePower(p float64) Series {
	w := s.constant(1)
	for ; p > 0; p = math.Floor(p / 2) {
		if math.Mod(p, 2) == 1 {
			w = w.Mul(s)
		}
		if p > 1 {
			s = s.Mul(s)
		}
	}
	return w
}

// realPower solves s Dw = p w Ds, which is J. C. P. Miller's recurrence.
func (s Series) realPower(p float64) Series {
	if p == 0.5 {
		return s.sqrt()
	}
	w := s.constant(math.Pow(s.coef[0], p))
	ds, rest := newMultiples(s.euler()), newMultiples(s.withConstant(0))
	for i, n := range w.indices {
		k := float64(degree(n))
		if i > 0 {
			w.coef[i] /= k * s.coef[0]
		}
		ds.addTo(w.coef[i:], p*w.coef[i], n)
		rest.addTo(w.coef[i:], -k*w.coef[i], n)
	}
	return w
}

// sqrt solves r² = s. Unlike Miller's recurrence, this adds terms of one sign
// when s is a constant less a nonnegative series, as 1 − u² is.
func (s Series) sqrt() Series {
	root := math.Sqrt(s.coef[0])
	residual, r := s.clone(), zero(s.orders)
	top := make([]int, len(s.orders))
	for _, a := range newMultiples(s).axes {
		if a.extent > 1 {
			top[a.variable] = a.size - 1
		}
	}
	found := multiplesWithin(r, top)
	for i, n := range r.indices {
		if i == 0 {
			continue
		}
		// A new term c·tⁿ adds 2c·tⁿ·(r + c·tⁿ/2) to r².
		c := residual.coef[i] / (2 * root)
		r.coef[i] = c / 2
		found.addTo(residual.coef[i:], -2*c, n)
		r.coef[i] = c
	}
	r.coef[0] = root
	return r
}

// Acos returns the arc cosine of s. The constant term must lie in (−1, 1). In
// one variable it may also be ±1, if the next term is an even power that leads
// back into the interval. Acos panics otherwise.
func (s Series) Acos() Series {
	s.needVariables(len(s.orders))
	c := s.coef[0]
	if math.Abs(c) < 1 {
		return s.apply(func(u Series) Series { return u.acos(0) })
	}
	m := s.withConstant(0).leading()
	if math.Abs(c) == 1 && m == 0 {
		return s.constant(math.Acos(c))
	}
	if math.Abs(c) != 1 || len(s.orders) > 1 || m%2 == 1 || c*s.coef[m] > 0 {
		panic(errorf("the arc cosine of this series, which starts at %v, is not a power series", c))
	}
	order := s.orders[0]
	return s.Truncate(order + m).acos(m / 2).Truncate(order)
}

// acos solves Dθ = −Ds/√(1−s²), after cancelling t^m from that fraction.
func (s Series) acos(m int) Series {
	c := s.coef[0]
	ds, v := s.euler().Scale(-1), s.Mul(s).Scale(-1).withConstant((1-c)*(1+c))
	if m > 0 {
		ds, v = ds.shifted(-m), v.shifted(-2*m)
	}
	// math.Acos is π/2 − asin, which loses the relative accuracy of a small angle.
	angle := math.Atan2(math.Sqrt((1-c)*(1+c)), c)
	return ds.Div(v.sqrt()).inverseEuler(angle)
}
