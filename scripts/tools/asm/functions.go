package main

import (
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// depth is the number of vectors in flight: enough to hide the latency of a
// multiply-add, and few enough for sixteen registers.
const depth = 6

// lag is the number of vectors by which a front stage's second step follows its first.
const lag = 3

// pipeline emits loops over the values counted by left, for a function in two
// stages. The front stage of vector i is a few steps, which are bound by the divider and
// leave their results in memory. The back stage of n vectors is bound by the multipliers, and
// calls between(k, steps) at even intervals. The main loop puts the
// next block's front stages there, so that both units work at once.
func pipeline(left reg.Register, pointers []reg.Register, front func(i int) []func(), back func(n int, between func(k, steps int))) {
	alone := func(int, int) {}
	// fronts staggers the steps of n vectors, so that none waits for the one before it.
	fronts := func(from, n int) (steps []func()) {
		for turn := range n + lag*len(front(from)) {
			for k := range front(from) {
				if i := turn - k*lag; i >= 0 && i < n {
					steps = append(steps, front(from + i)[k])
				}
			}
		}
		return steps
	}
	all := func(steps []func()) {
		for _, step := range steps {
			step()
		}
	}
	avo.CMPQ(left, operand.U32(depth*lanes))
	avo.JLT(operand.LabelRef("tail"))
	all(fronts(0, depth))
	avo.SUBQ(operand.U32(depth*lanes), left)
	sweep(left, pointers, []int{depth}, func(n int) {
		next := fronts(n, n)
		back(n, func(k, steps int) { all(next[k*len(next)/steps : (k+1)*len(next)/steps]) })
	})
	back(depth, alone)
	advance(pointers, depth)

	avo.Label("tail")
	sweep(left, pointers, []int{4, 2, 1}, func(n int) {
		all(fronts(0, n))
		back(n, alone)
	})
}

// horner returns the polynomial with the given coefficients, lowest first, at each x.
func horner(x []reg.VecVirtual, coefficients []operand.Mem, between func(k, steps int)) []reg.VecVirtual {
	p, degree := make([]reg.VecVirtual, len(x)), len(coefficients)-1
	for i := range p {
		p[i] = load(coefficients[degree])
	}
	for k := range degree {
		between(k, degree)
		c := load(coefficients[degree-1-k])
		for i := range p {
			avo.VFMADD213PD(c, x[i], p[i])
		}
	}
	return p
}

func exponentials() {
	exp2 := constants("exp2", exp2Polynomial...)
	rounder := constants("rounder", 0x1.8p52+1023)[0]
	exponential("expRootAVX2", true, exp2, rounder)
	exponential("expAVX2", false, exp2, rounder)
}

// exponential emits 2^(−rate·x), given −rate and the x at which it reaches 2⁻¹⁰²³. x is v or its root.
//
// The exponent splits into an integer n and a fraction f in [−1/2, 1/2]. Adding
// 1.5·2⁵² + 1023 rounds it and leaves n + 1023 in the low bits, so that a shift
// makes the float 2ⁿ. At the limit n = −1023 that float is 0, which is the
// underflow. A polynomial of degree 11 gives 2^f, and is exactly 1 at f = 0.
func exponential(name string, ofRoot bool, exp2 []operand.Mem, rounder operand.Mem) {
	function(name, "func(v *float64, n int, negRate, limit float64)")
	v, negRate, limit := integer("v"), broadcast("negRate"), broadcast("limit")
	powers := avo.AllocLocal(depth * vectorBytes)
	pipeline(integer("n"), []reg.Register{v}, func(i int) []func() {
		if !ofRoot {
			return nil
		}
		return []func(){func() {
			root := avo.YMM()
			avo.VSQRTPD(at(v, i), root)
			avo.VMOVUPD(root, at(v, i))
		}}
	}, func(n int, between func(k, steps int)) {
		f := vectors(n)
		for i := range f {
			k, whole := load(rounder), avo.YMM()
			avo.VMINPD(at(v, i), limit, f[i]) // A NaN stays.
			avo.VFMADD231PD(negRate, f[i], k)
			avo.VSUBPD(rounder, k, whole)
			avo.VFMSUB213PD(whole, negRate, f[i])
			avo.VPSLLQ(operand.U8(52), k, k)
			avo.VMOVUPD(k, powers.Offset(i*vectorBytes))
		}
		for i, p := range horner(f, exp2, between) {
			avo.VMULPD(powers.Offset(i*vectorBytes), p, p)
			avo.VMOVUPD(p, at(v, i))
		}
	})
	finish()
}
