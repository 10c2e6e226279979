package kernel

import (
	"fmt"
	"math"

	"github.com/convspectra/convspectra/pkg/series"
)

// A quantity is what the ReLU recursion on unit pixels computes with: a number,
// or a power series in any number of variables.
type quantity[T any] interface {
	plus(T) T
	times(T) T
	scaled(float64) T
	over(float64) T // a true division, so that a mean of ones is exactly 1
	kappas() (kappa0, kappa1 T)
}

// moments are a unit's covariance and tangent kernel, both over its variance.
type moments[T any] struct{ cov, tangent T }

// relu carries the moments through one layer. The tangent kernel is followed
// only if asked for.
func relu[T quantity[T]](in moments[T], tangent bool) (out moments[T]) {
	kappa0, kappa1 := in.cov.kappas()
	out.cov = kappa1
	if tangent {
		out.tangent = kappa0.times(in.tangent).plus(kappa1)
	}
	return out
}

func (m moments[T]) result(tangent bool) T {
	if tangent {
		return m.tangent
	}
	return m.cov
}

// fullyConnected returns the GPK or, with tangent, the NTK at t.
func fullyConnected[T quantity[T]](t T, depth int, tangent bool) T {
	if err := checkRange("depth", depth, maxDepth); err != nil {
		panic(fmt.Errorf("kernel: %w", err))
	}
	m := moments[T]{t, t}
	for range depth {
		m = relu(m, tangent)
	}
	return m.result(tangent)
}

// pool returns the weighted mean of the moments in a window.
func pool[T quantity[T]](w *unit, in []moments[T], tangent bool) (mean moments[T]) {
	if len(w.inputs) == 1 {
		return in[w.inputs[0]]
	}
	for i, j := range w.inputs {
		m := in[j]
		if w.weights != nil {
			m.cov = m.cov.scaled(w.weights[i])
			if tangent {
				m.tangent = m.tangent.scaled(w.weights[i])
			}
		}
		if i == 0 {
			mean = m
			continue
		}
		mean.cov = mean.cov.plus(m.cov)
		if tangent {
			mean.tangent = mean.tangent.plus(m.tangent)
		}
	}
	mean.cov = mean.cov.over(w.total)
	if tangent {
		mean.tangent = mean.tangent.over(w.total)
	}
	return mean
}

// propagate returns the kernel of net, given the moments of its receptive field
// at the start of buf, which has room for 2·net.width values.
func propagate[T quantity[T]](net *wiring, buf []moments[T]) T {
	in, out := buf[:net.width], buf[net.width:]
	for _, layer := range net.layers {
		for i := range layer {
			out[i] = relu(pool(&layer[i], in, net.tangent), net.tangent)
		}
		in, out = out, in
	}
	return pool(&net.head, in, net.tangent).result(net.tangent).scaled(net.variance)
}

type number float64

func (a number) plus(b number) number    { return a + b }
func (a number) times(b number) number   { return a * b }
func (a number) scaled(c float64) number { return a * number(c) }
func (a number) over(c float64) number   { return a / number(c) }

func (a number) kappas() (kappa0, kappa1 number) {
	k0, k1 := kappas(float64(a))
	return number(k0), number(k1)
}

type expansion struct{ series.Series }

func (a expansion) plus(b expansion) expansion  { return expansion{a.Add(b.Series)} }
func (a expansion) times(b expansion) expansion { return expansion{a.Mul(b.Series)} }
func (a expansion) scaled(c float64) expansion  { return expansion{a.Scale(c)} }

func (a expansion) over(c float64) expansion {
	return expansion{a.Div(a.Scale(0).AddConst(c))}
}

// kappas integrates κ1' = κ0. The closed form uκ0 + √(1−u²)/π would cancel at
// high orders and blur the exact zeros.
func (a expansion) kappas() (kappa0, kappa1 expansion) {
	k0 := a.Acos().Scale(-1).AddConst(math.Pi)
	kappa0 = expansion{k0}.over(math.Pi)
	return kappa0, expansion{kappa0.Integral(a.Series).AddConst(Kappa1(a.constant()))}
}

func (a expansion) constant() float64 { return a.At(make([]int, len(a.Orders()))...) }
