package series

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// common truncates a and b to the intersection of their boxes.
func common(a, b Series) (Series, Series) {
	a.needVariables(len(b.orders))
	orders := a.Orders()
	for i := range orders {
		orders[i] = min(orders[i], b.orders[i])
	}
	return a.Truncate(orders...), b.Truncate(orders...)
}

// Add returns s + b.
func (s Series) Add(b Series) Series {
	s, b = common(s, b)
	c := s.clone()
	floats.Add(c.coef, b.coef)
	return c
}

// Sub returns s − b.
func (s Series) Sub(b Series) Series { return s.Add(b.Scale(-1)) }

// AddConst returns s + c.
func (s Series) AddConst(c float64) Series {
	s = s.clone()
	s.coef[0] += c
	return s
}

// Scale returns c·s.
func (s Series) Scale(c float64) Series {
	s = s.clone()
	floats.Scale(c, s.coef)
	return s
}

// constant returns c as a series with the orders of s.
func (s Series) constant(c float64) Series {
	s = zero(s.orders)
	s.coef[0] = c
	return s
}

// withConstant returns s with its constant term replaced by c.
func (s Series) withConstant(c float64) Series {
	s = s.clone()
	s.coef[0] = c
	return s
}

// Mul returns s·b.
func (s Series) Mul(b Series) Series {
	s, b = common(s, b)
	if s.nonzeros() > b.nonzeros() {
		s, b = b, s
	}
	c, factor := zero(s.orders), newMultiples(b)
	for i, n := range s.indices {
		factor.addTo(c.coef[i:], s.coef[i], n)
	}
	return c
}

// Div returns s/b. It panics if b's constant term is zero.
func (s Series) Div(b Series) Series {
	s, b = common(s, b)
	if b.coef[0] == 0 {
		panic(Error("division by a series with no constant term"))
	}
	c, rest := s.clone(), newMultiples(b.withConstant(0))
	for i, n := range c.indices {
		c.coef[i] /= b.coef[0]
		rest.addTo(c.coef[i:], -c.coef[i], n)
	}
	return c
}

func (s Series) nonzeros() int {
	return floats.Count(func(c float64) bool { return c != 0 }, s.coef)
}

// multiples adds multiples c·tⁿ·b of one series b to others with the same box.
// Every product and recurrence in the package is a sequence of such steps.
type multiples struct {
	coef []float64
	axes []axis // those along which b varies, or a single one of extent 1
}

type axis struct {
	variable, size, stride int
	extent                 int // b is zero from this power on
}

func newMultiples(b Series) multiples {
	top := make([]int, len(b.orders))
	for n, c := range b.All {
		if c != 0 {
			for i := range top {
				top[i] = max(top[i], n[i])
			}
		}
	}
	return multiplesWithin(b, top)
}

// multiplesWithin is newMultiples for a series that is zero beyond the powers top.
func multiplesWithin(b Series, top []int) multiples {
	m, stride := multiples{coef: b.coef}, 1
	for i, order := range slices.Backward(b.orders) {
		if top[i] > 0 {
			m.axes = append(m.axes, axis{i, order + 1, stride, top[i] + 1})
		}
		stride *= order + 1
	}
	if m.axes == nil {
		m.axes = []axis{{0, b.orders[0] + 1, 1, 1}}
	}
	slices.Reverse(m.axes)
	return m
}

// addTo adds c·tⁿ·b to a series whose coefficients from tⁿ on are dst.
func (m multiples) addTo(dst []float64, c float64, n []int) {
	if c != 0 {
		addBlock(dst, m.coef, c, n, m.axes)
	}
}

func addBlock(dst, src []float64, c float64, n []int, axes []axis) {
	const shortRow = 8 // below this, a call to gonum costs more than it saves
	a := axes[0]
	count := min(a.extent, a.size-n[a.variable])
	switch {
	case len(axes) > 1:
		for i := 0; i < count*a.stride; i += a.stride {
			addBlock(dst[i:], src[i:], c, n, axes[1:])
		}
	case a.stride == 1 && count >= shortRow:
		floats.AddScaled(dst[:count], c, src[:count])
	default:
		for i := 0; i < count*a.stride; i += a.stride {
			dst[i] += c * src[i]
		}
	}
}
