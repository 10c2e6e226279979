package main

import (
	"fmt"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A term adds vector i of the sources to sum, or sets sum to it if it is the first.
type term func(sum reg.VecVirtual, sources []reg.Register, i int, first bool)

// stridedSum emits the loops over rows, over a row's vectors and over the count
// terms of each sum. It hands each finished sum to last before storing it.
func stridedSum(sourceNames []string, add term, last func(sum reg.VecVirtual)) {
	dst, rows := integer("dst"), integer("rows")
	pitch, step := byteCount("pitch"), byteCount("step")
	var sources []reg.Register
	for _, name := range sourceNames {
		sources = append(sources, integer(name))
	}
	cloneAll := func(pointers []reg.Register) (clones []reg.Register) {
		for _, p := range pointers {
			clones = append(clones, clone(p))
		}
		return clones
	}

	avo.Label("row")
	out, row := clone(dst), cloneAll(sources)
	sweep(integer("width"), append([]reg.Register{out}, row...), []int{8, 4, 2, 1}, func(n int) {
		loop, done := fmt.Sprint("term", n), fmt.Sprint("summed", n)
		sums, from, count := vectors(n), cloneAll(row), integer("count")
		for i, sum := range sums {
			add(sum, from, i, true)
		}
		avo.DECQ(count)
		avo.JZ(operand.LabelRef(done))
		avo.Label(loop)
		for _, p := range from {
			avo.ADDQ(step, p)
		}
		for i, sum := range sums {
			add(sum, from, i, false)
		}
		avo.DECQ(count)
		avo.JNZ(operand.LabelRef(loop))
		avo.Label(done)
		for i, sum := range sums {
			last(sum)
			avo.VMOVUPD(sum, at(out, i))
		}
	})
	avo.ADDQ(byteCount("dstPitch"), dst)
	for _, p := range sources {
		avo.ADDQ(pitch, p)
	}
	avo.DECQ(rows)
	avo.JNZ(operand.LabelRef("row"))
	finish()
}

// pairSum emits the sum of x·y, or of (x−y)².
func pairSum(name string, difference bool) {
	function(name, "func(dst, x, y *float64, dstPitch, pitch, rows, width, count, step int)")
	stridedSum([]string{"x", "y"}, func(sum reg.VecVirtual, from []reg.Register, i int, first bool) {
		a := avo.YMM()
		avo.VMOVUPD(at(from[0], i), a)
		var b operand.Op = at(from[1], i)
		if difference {
			avo.VSUBPD(b, a, a)
			b = a
		}
		if first {
			avo.VMULPD(b, a, sum)
		} else {
			avo.VFMADD231PD(b, a, sum)
		}
	}, func(reg.VecVirtual) {})
}

func windowSum() {
	function("windowSumAVX2", "func(dst, src *float64, dstPitch, pitch, rows, width, count, step int, scale, shift float64)")
	scale, shift := broadcast("scale"), broadcast("shift")
	stridedSum([]string{"src"}, func(sum reg.VecVirtual, from []reg.Register, i int, first bool) {
		if first {
			avo.VMOVUPD(at(from[0], i), sum)
		} else {
			avo.VADDPD(at(from[0], i), sum, sum)
		}
	}, func(sum reg.VecVirtual) { avo.VFMADD213PD(shift, scale, sum) })
}

func spread() {
	function("spreadAVX2", "func(dst, src *float64, rows, width int)")
	dst, src, rows, pitch := integer("dst"), integer("src"), integer("rows"), byteCount("width")
	avo.Label("row")
	v := avo.YMM()
	avo.VBROADCASTSD(at(src, 0), v)
	sweep(integer("width"), []reg.Register{dst}, []int{4, 1}, func(n int) {
		for i := range n {
			avo.VMOVUPD(v, at(dst, i))
		}
	})
	avo.ADDQ(pitch, src)
	avo.DECQ(rows)
	avo.JNZ(operand.LabelRef("row"))
	finish()
}
