package main

import (
	"math"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An activation is a routine with one square root and one division, which leave a
// number z in [−1, 1], and then an arctangent of z. Writing that as z·(1/4 + (z²−1)·R(z²))
// makes it exact at z = ±1, and keeps its relative accuracy near 0.
type activation struct {
	name, parameters string
	remainder        []operand.Mem
	// setUp loads the parameters, and returns the two ends of the routine.
	setUp func(tangent bool) (front, back)
}

type (
	// A front leaves z at that place, from the covariance at g and the number at s, which it
	// may replace. Its first step ends in the root, and its second in the division.
	front func(g, s, z operand.Mem) (root, divide func())
	// A back replaces the covariance, given the arctangent. It returns it, and the tangent's factor.
	back func(g, s operand.Mem, arc reg.VecVirtual) (cov reg.VecVirtual, slope operand.Op)
)

func activations() {
	c := constants("quarterAndOne", 0.25, 1)
	for _, a := range []activation{arcCos(), arcSin(c[1])} {
		a.emit(false, c[0], c[1])
		a.emit(true, c[0], c[1])
	}
}

func (a activation) emit(tangent bool, quarter, one operand.Mem) {
	var t, old reg.Register
	if tangent {
		function(a.name+"TangentAVX2", "func(cov, tangent, old, s *float64, n int"+a.parameters+")")
		t, old = integer("tangent"), integer("old")
	} else {
		function(a.name+"AVX2", "func(cov, s *float64, n int"+a.parameters+")")
	}
	g, s := integer("cov"), integer("s")
	pointers := []reg.Register{g, s}
	if tangent {
		pointers = append(pointers, t, old)
	}
	first, last := a.setUp(tangent)
	next, current := avo.AllocLocal(depth*vectorBytes), avo.AllocLocal(depth*vectorBytes) // z
	pipeline(integer("n"), pointers, func(i int) []func() {
		root, divide := first(at(g, i), at(s, i), next.Offset(i%depth*vectorBytes))
		return []func(){root, divide}
	}, func(n int, between func(k, steps int)) {
		v := make([]reg.VecVirtual, n) // z²
		for i := range v {
			v[i] = load(next.Offset(i * vectorBytes))
			avo.VMOVUPD(v[i], current.Offset(i*vectorBytes))
			avo.VMULPD(v[i], v[i], v[i])
		}
		// The end of each vector is about as much work as a step of the polynomial for all.
		degree := len(a.remainder) - 1
		steps := degree + 3 + 2*n
		arc := horner(v, a.remainder, func(k, _ int) { between(k, steps) })
		between(degree, steps)
		for i := range v {
			avo.VSUBPD(one, v[i], v[i])
			avo.VFMADD213PD(quarter, v[i], arc[i])
		}
		between(degree+1, steps)
		between(degree+2, steps)
		for i := range v {
			avo.VMULPD(current.Offset(i*vectorBytes), arc[i], arc[i])
		}
		for i := range v {
			between(degree+3+2*i, steps)
			cov, slope := last(at(g, i), at(s, i), arc[i])
			if tangent {
				next := load(at(old, i))
				avo.VFMADD132PD(slope, cov, next)
				avo.VMOVUPD(next, at(t, i))
			}
			avo.VMOVUPD(cov, at(g, i))
			between(degree+4+2*i, steps)
		}
	})
	finish()
}

// local keeps a float64 parameter in all lanes of a place on the stack.
func local(name string) operand.Mem {
	m := avo.AllocLocal(vectorBytes)
	avo.VMOVUPD(broadcast(name), m)
	return m
}

// arcCos is a rectifier. With p = s + |c| and w = √((s − |c|)·p), half the acute angle has
// the tangent w/p. Less π/8, whose tangent is τ, it has the tangent τz, and
//
//	κ0 = 1/2 ± (1/4 − 2·atan(τz)/π),    z = (w/τ − p)/(p + τw),
//
// with the sign of c. On so short an interval, R needs only degree 9.
func arcCos() activation {
	c := constants("arcCosine", 0x1p-48, 0.25, math.Sqrt2-1, math.Sqrt2+1, 0x1p-1022, math.Copysign(0, -1))
	rounding, quarter, tau, inverseTau, tiny, sign := c[0], c[1], c[2], c[3], c[4], c[5]
	const notLess = 5 // true of a NaN, which so stays
	first := func(g, s, z operand.Mem) (root, divide func()) {
		return func() {
				size, p, w := load(sign), load(s), avo.YMM()
				avo.VANDNPD(g, size, size)
				avo.VSUBPD(size, p, w)
				avo.VADDPD(size, p, p)
				avo.VMULPD(rounding, size, size)
				avo.VCMPPD(operand.U8(notLess), size, w, size)
				avo.VMULPD(p, w, w)
				avo.VANDPD(size, w, w)
				avo.VSQRTPD(w, w)
				avo.VMOVUPD(w, s)
				avo.VMAXPD(tiny, p, p)
				avo.VMOVUPD(p, z)
			}, func() {
				above, p, w := load(inverseTau), load(z), load(s)
				avo.VFMSUB213PD(p, w, above)
				avo.VFMADD231PD(tau, w, p)
				avo.VDIVPD(p, above, above)
				avo.VMOVUPD(above, z)
			}
	}
	return activation{"arcCos", ", middle, kink, kinkOverPi float64", constants("octant", octantPolynomial...), func(bool) (front, back) {
		middle, kink, kinkOverPi := local("middle"), local("kink"), local("kinkOverPi")
		return first, func(g, s operand.Mem, arc reg.VecVirtual) (reg.VecVirtual, operand.Op) {
			cov, slope, out := load(g), avo.YMM(), load(s)
			avo.VSUBPD(arc, load(quarter), arc)
			avo.VANDPD(sign, cov, slope)
			avo.VXORPD(kink, slope, slope)
			avo.VFMADD213PD(middle, arc, slope)
			avo.VMULPD(kinkOverPi, out, out)
			avo.VFMADD231PD(cov, slope, out)
			return out, slope
		}
	}}
}

// arcSin is the error function. With w = √(s² − c²), half of asin(c/s) has the tangent
// z = c/(s + w). One reciprocal, of w·(s + w), gives both z and 1/w.
func arcSin(one operand.Mem) activation {
	c := constants("arcSine", 4, 2/math.Pi)
	four, twoOverPi := c[0], c[1]
	return activation{"arcSin", "", constants("arctan", arctanPolynomial...), func(tangent bool) (front, back) {
		first := func(g, s, z operand.Mem) (root, divide func()) {
			return func() {
					w, p := load(s), avo.YMM()
					avo.VADDPD(g, w, p)
					avo.VSUBPD(g, w, w)
					avo.VMULPD(p, w, w)
					avo.VSQRTPD(w, w)
					avo.VMOVUPD(w, z)
				}, func() {
					w, q, r := load(z), avo.YMM(), avo.YMM()
					avo.VADDPD(s, w, q)
					avo.VMULPD(w, q, r)
					avo.VDIVPD(r, load(one), r)
					if tangent {
						avo.VMULPD(twoOverPi, q, q)
						avo.VMULPD(r, q, q)
						avo.VMOVUPD(q, s)
					}
					avo.VMULPD(g, w, w)
					avo.VMULPD(r, w, w)
					avo.VMOVUPD(w, z)
				}
		}
		return first, func(_, s operand.Mem, arc reg.VecVirtual) (reg.VecVirtual, operand.Op) {
			avo.VMULPD(four, arc, arc)
			return arc, s
		}
	}}
}

// pairedSeries emits Horner's rule for a polynomial and its derivative. The pointers x and
// y start at the last term.
func pairedSeries() {
	function("pairedSeriesAVX2", "func(value, slope, u, x, y *float64, n, terms, step int)")
	value, slope, u, x, y := integer("value"), integer("slope"), integer("u"), integer("x"), integer("y")
	step := byteCount("step")
	sweep(integer("n"), []reg.Register{value, slope, u, x, y}, []int{4, 2, 1}, func(n int) {
		loop := label("term", n)
		point, values, slopes := make([]reg.VecVirtual, n), vectors(n), vectors(n)
		for i := range n {
			point[i] = load(at(u, i))
			avo.VXORPD(point[i], point[i], values[i])
			avo.VXORPD(point[i], point[i], slopes[i])
		}
		a, b, count := clone(x), clone(y), integer("terms")
		avo.Label(loop)
		for i := range n {
			product := load(at(a, i))
			avo.VMULPD(at(b, i), product, product)
			avo.VFMADD213PD(values[i], point[i], slopes[i])
			avo.VFMADD213PD(product, point[i], values[i])
		}
		avo.SUBQ(step, a)
		avo.SUBQ(step, b)
		countDown(count, loop)
		for i := range n {
			avo.VMOVUPD(values[i], at(value, i))
			avo.VMOVUPD(slopes[i], at(slope, i))
		}
	})
	finish()
}
