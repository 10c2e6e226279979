package main

import (
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	rowVectors = 8 // in a row of a tile: enough sums to hide the latency of FMA
	rowBytes   = rowVectors * vectorBytes

	greaterThan = 0x1e // the predicate GT_OQ of VCMPPD
)

// pool emits the features of a tile of ReLU units.
func pool() {
	function("poolAVX2", "func(dst, scratch, w, v, a, patches *float64, count, size int)")
	dst, scratch, w, v, a := integer("dst"), integer("scratch"), integer("w"), integer("v"), integer("a")
	patches, count, size := integer("patches"), integer("count"), integer("size")
	pitch := byteCount("size")

	// The first row of scratch sums the activations; the rest are the gates.
	zero, sums := avo.YMM(), vectors(rowVectors)
	avo.VXORPD(zero, zero, zero)
	for i := range sums {
		avo.VMOVUPD(zero, at(scratch, i))
	}
	gate, patch := clone(scratch), clone(patches)
	repeat("patch", count, func() {
		for _, s := range sums {
			avo.VXORPD(s, s, s)
		}
		combine("weight", sums, clone(patch), operand.U32(valueBytes), clone(w), size)
		avo.ADDQ(operand.U32(rowBytes), gate)
		for i, z := range sums {
			active := avo.YMM()
			avo.VCMPPD(operand.U8(greaterThan), zero, z, active)
			avo.VANDPD(active, z, z)
			avo.VADDPD(at(scratch, i), z, z)
			avo.VMOVUPD(z, at(scratch, i))
			avo.VANDPD(at(a, i), active, active)
			avo.VMOVUPD(active, at(gate, i))
		}
		avo.ADDQ(pitch, patch)
	})

	repeat("feature", size, func() {
		for i, s := range sums {
			avo.VMOVUPD(at(scratch, i), s)
			avo.VMULPD(at(v, i), s, s)
		}
		gates := clone(scratch)
		avo.ADDQ(operand.U32(rowBytes), gates)
		combine("gate", sums, clone(patches), pitch, gates, count)
		for i, s := range sums {
			avo.VMOVUPD(s, at(dst, i))
		}
		avo.ADDQ(operand.U32(rowBytes), dst)
		avo.ADDQ(operand.U32(rowBytes), v)
		avo.ADDQ(operand.U32(valueBytes), patches)
	})
	finish()
}

// combine adds n rows to sums, each times one of the factors, which are step
// bytes apart. It advances both pointers.
func combine(label string, sums []reg.VecVirtual, factors reg.Register, step operand.Op, rows, n reg.Register) {
	repeat(label, n, func() {
		factor := avo.YMM()
		avo.VBROADCASTSD(at(factors, 0), factor)
		for i, s := range sums {
			avo.VFMADD231PD(at(rows, i), factor, s)
		}
		avo.ADDQ(step, factors)
		avo.ADDQ(operand.U32(rowBytes), rows)
	})
}

// repeat emits a loop that runs body n ≥ 1 times.
func repeat(label string, n reg.Register, body func()) {
	left := clone(n)
	avo.Label(label)
	body()
	avo.DECQ(left)
	avo.JNZ(operand.LabelRef(label))
}
