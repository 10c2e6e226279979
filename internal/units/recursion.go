package units

import (
	"sync"

	"github.com/convspectra/convspectra/pkg/series"
)

// A quantity is what the recursion computes with: a number, or a power series in any
// number of variables.
type quantity[T any] interface {
	plus(T) T
	times(T) T
	scaled(float64) T
	// mean adds bias, and divides by total. The division is a true one, so that a mean
	// of ones is exactly 1.
	mean(bias, total float64) T
	through(*Response) (kappa, slope T)
}

// moments are a unit's covariance and tangent, both over its variance. The tangent is
// followed only if asked for.
type moments[T any] struct{ cov, tangent T }

func (m moments[T]) result(tangent bool) T {
	if tangent {
		return m.tangent
	}
	return m.cov
}

func respond[T quantity[T]](r *Response, in moments[T], tangent bool) (out moments[T]) {
	kappa, slope := in.cov.through(r)
	out.cov = kappa
	if tangent {
		out.tangent = slope.times(in.tangent).plus(kappa)
	}
	return out
}

// mix returns the mean of a unit's inputs and its bias.
func mix[T quantity[T]](u *Unit, slots []moments[T], tangent bool) (sum moments[T]) {
	if u.copies() {
		return slots[u.Inputs[0].slot]
	}
	for i, in := range u.Inputs {
		m := slots[in.slot]
		if in.Weight != 1 {
			m.cov = m.cov.scaled(in.Weight)
			if tangent {
				m.tangent = m.tangent.scaled(in.Weight)
			}
		}
		if i == 0 {
			sum = m
			continue
		}
		sum.cov = sum.cov.plus(m.cov)
		if tangent {
			sum.tangent = sum.tangent.plus(m.tangent)
		}
	}
	sum.cov = sum.cov.mean(u.Bias, u.Total)
	if tangent {
		sum.tangent = sum.tangent.mean(u.Bias, u.Total)
	}
	return sum
}

// copies reports whether the unit's mean is its one input.
func (u *Unit) copies() bool { return len(u.Inputs) == 1 && u.Bias == 0 }

// finish returns a unit's moments, given the mean of its inputs.
func finish[T quantity[T]](u *Unit, m moments[T], tangent bool) moments[T] {
	if u.Response != nil {
		m = respond(u.Response, m, tangent)
	}
	if tangent && u.Carry != 0 {
		m.tangent = m.tangent.plus(m.cov.scaled(u.Carry))
	}
	return m
}

// propagate returns the output over its variance, given the pixels' moments in the first slots.
func propagate[T quantity[T]](n *Net, slots []moments[T], tangent bool) T {
	for i := len(n.Seen); i < len(n.Units); i++ {
		u := &n.Units[i]
		slots[u.slot] = finish(u, mix(u, slots, tangent), tangent)
	}
	return slots[n.Units[len(n.Units)-1].slot].result(tangent)
}

// chain is propagate for ReLU units in a row, which need no wiring.
func chain[T quantity[T]](t T, depth int, tangent bool) T {
	m := moments[T]{t, t}
	for range depth {
		m = respond(ReLU, m, tangent)
	}
	return m.result(tangent)
}

// ChainAt returns the GPK or the NTK of a fully connected √2·ReLU network at t.
func ChainAt(t float64, depth int, tangent bool) float64 {
	return float64(chain(number(t), depth, tangent))
}

// ExpandChain is [ChainAt] for a series.
func ExpandChain(t series.Series, depth int, tangent bool) series.Series {
	return chain(expansion{t}, depth, tangent).Series
}

var slotPool = sync.Pool{New: func() any { return new([]moments[number]) }}

// At returns the kernel at the pixels' dot products.
func (n *Net) At(t []float64) float64 {
	var stack [64]moments[number]
	slots := stack[:]
	if n.Slots > len(stack) {
		pooled := slotPool.Get().(*[]moments[number])
		defer slotPool.Put(pooled)
		if len(*pooled) < n.Slots {
			*pooled = make([]moments[number], n.Slots)
		}
		slots = *pooled
	}
	for i, pixel := range n.Seen {
		slots[i] = moments[number]{number(t[pixel]), number(t[pixel])}
	}
	return n.Variance * float64(propagate(n, slots, n.Tangent))
}

func (n *Net) onDiagonal(tangent bool) number {
	slots := make([]moments[number], n.Slots)
	for i := range n.Seen {
		slots[i] = moments[number]{1, 1}
	}
	return propagate(n, slots, tangent)
}

// Expand is [Net.At] for series. If the result is not a power series, it panics with a series.Error.
func (n *Net) Expand(t []series.Series) series.Series {
	slots := make([]moments[expansion], n.Slots)
	for i, pixel := range n.Seen {
		slots[i] = moments[expansion]{expansion{t[pixel]}, expansion{t[pixel]}}
	}
	return propagate(n, slots, n.Tangent).Scale(n.Variance)
}

type number float64

func (a number) plus(b number) number            { return a + b }
func (a number) times(b number) number           { return a * b }
func (a number) scaled(c float64) number         { return a * number(c) }
func (a number) mean(bias, total float64) number { return (a + number(bias)) / number(total) }

func (a number) through(r *Response) (kappa, slope number) {
	k, s := r.At(float64(a))
	return number(k), number(s)
}

type expansion struct{ series.Series }

func (a expansion) plus(b expansion) expansion  { return expansion{a.Add(b.Series)} }
func (a expansion) times(b expansion) expansion { return expansion{a.Mul(b.Series)} }
func (a expansion) scaled(c float64) expansion  { return expansion{a.Scale(c)} }

func (a expansion) mean(bias, total float64) expansion {
	return expansion{over(a.AddConst(bias), total)}
}

// through integrates the slope. A closed form such as uκ0 + √(1−u²)/π would cancel at
// high orders and blur the exact zeros.
func (a expansion) through(r *Response) (kappa, slope expansion) {
	s := r.Slope(a.Series)
	start, _ := r.At(Constant(a.Series))
	return expansion{s.Integral(a.Series).AddConst(start)}, expansion{s}
}

// Constant returns the constant term of s.
func Constant(s series.Series) float64 { return s.At(make([]int, len(s.Orders()))...) }

// flat returns c as a series with the orders of s.
func flat(s series.Series, c float64) series.Series { return s.Scale(0).AddConst(c) }

func over(s series.Series, c float64) series.Series { return s.Div(flat(s, c)) }
