package main

import (
	"fmt"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A pitch addresses up to four lines from one pointer.
type pitch struct{ once, thrice reg.Register }

func newPitch(name string) pitch {
	p := pitch{byteCount(name), avo.GP64()}
	avo.LEAQ(p.of(p.once, 2), p.thrice)
	return p
}

// of addresses a line from 0 to 4.
func (p pitch) of(pointer reg.Register, line int) operand.Mem {
	switch line {
	case 0:
		return operand.Mem{Base: pointer}
	case 3:
		return operand.Mem{Base: pointer, Index: p.thrice, Scale: 1}
	}
	return operand.Mem{Base: pointer, Index: p.once, Scale: uint8(line)}
}

func (p pitch) advance(pointer reg.Register, lines int) { avo.LEAQ(p.of(pointer, lines), pointer) }

func label(name string, n int) string { return fmt.Sprint(name, n) }

// countDown takes 1 from count, and goes back to the label unless that leaves 0.
func countDown(count operand.Op, to string) {
	avo.DECQ(count)
	avo.JNZ(operand.LabelRef(to))
}

// spill moves a register to the stack.
func spill(r reg.Register) operand.Mem {
	m := avo.AllocLocal(valueBytes)
	avo.MOVQ(r, m)
	return m
}

func fetch(m operand.Mem) reg.Register {
	r := avo.GP64()
	avo.MOVQ(m, r)
	return r
}

// slide emits the loops over lines, four at a time, then over the runs, a run's sums and a sum's taps.
func slide() {
	const to, from, sums, taps, add, runWords = 0, 1, 2, 3, 4, 5
	function("slideAVX2", "func(dst, src *float64, table *int, runs, lines, stride, dstPitch, dstStep, pitch, step int, scale, shift float64)")
	scale, shift := broadcast("scale"), broadcast("shift")
	dst, src, lines := spill(integer("dst")), spill(integer("src")), spill(integer("lines"))
	dstStep, stride, runs := spill(byteCount("dstStep")), spill(byteCount("stride")), avo.AllocLocal(valueBytes)
	dstLine, line, step := newPitch("dstPitch"), newPitch("pitch"), byteCount("step")
	for _, n := range []int{4, 2, 1} {
		avo.Label(label("lines", n))
		avo.CMPQ(lines, operand.U8(n))
		avo.JLT(operand.LabelRef(label("done", n)))
		avo.MOVQ(integer("runs"), runs)
		run := integer("table")
		word := func(i int) operand.Mem { return operand.Mem{Base: run, Disp: i * valueBytes} }

		avo.Label(label("run", n))
		out, first, left := fetch(word(to)), fetch(word(from)), fetch(word(sums))
		avo.IMULQ(dstStep, out)
		avo.ADDQ(dst, out)
		avo.IMULQ(step, first)
		avo.ADDQ(src, first)

		avo.Label(label("sum", n))
		v, tap, count := vectors(n), clone(first), fetch(word(taps))
		for i := range v {
			avo.VMOVUPD(line.of(tap, i), v[i])
		}
		avo.DECQ(count)
		avo.JZ(operand.LabelRef(label("summed", n)))
		avo.Label(label("tap", n))
		avo.ADDQ(step, tap)
		for i := range v {
			avo.VADDPD(line.of(tap, i), v[i], v[i])
		}
		countDown(count, label("tap", n))
		avo.Label(label("summed", n))

		avo.CMPQ(word(add), operand.U8(0))
		avo.JNE(operand.LabelRef(label("add", n)))
		end := func(addend func(i int) operand.Op) {
			for i := range v {
				avo.VFMADD213PD(addend(i), scale, v[i])
				avo.VMOVUPD(v[i], dstLine.of(out, i))
			}
			avo.ADDQ(dstStep, out)
			avo.ADDQ(stride, first)
			countDown(left, label("sum", n))
		}
		end(func(int) operand.Op { return shift })
		avo.JMP(operand.LabelRef(label("ran", n)))
		avo.Label(label("add", n))
		end(func(i int) operand.Op { return dstLine.of(out, i) })
		avo.Label(label("ran", n))
		avo.ADDQ(operand.U8(runWords*valueBytes), run)
		countDown(runs, label("run", n))

		for _, side := range []struct {
			start operand.Mem
			pitch
		}{{dst, dstLine}, {src, line}} {
			pointer := fetch(side.start)
			side.advance(pointer, n)
			avo.MOVQ(pointer, side.start)
		}
		avo.SUBQ(operand.U8(n), lines)
		avo.JMP(operand.LabelRef(label("lines", n)))
		avo.Label(label("done", n))
	}
	finish()
}

// box emits 3×3 sums. It keeps the sums down the last two columns in registers, and adds
// in the order of two slides.
func box() {
	function("boxAVX2", "func(dst, src, zeros *float64, rows, cols int, scale, shift float64)")
	scale, shift := broadcast("scale"), broadcast("shift")
	dst, row, zeros, rows := integer("dst"), integer("src"), integer("zeros"), integer("rows")
	width := integer("cols")
	avo.SHLQ(operand.U8(5), width)
	above := clone(zeros)
	avo.Label("row")
	below, column := avo.GP64(), avo.GP64()
	avo.LEAQ(operand.Mem{Base: row, Index: width, Scale: 1}, below)
	avo.CMPQ(rows, operand.U8(1))
	avo.CMOVQEQ(zeros, below)
	of := func(pointer reg.Register, i int) operand.Mem {
		return operand.Mem{Base: pointer, Index: column, Scale: 1, Disp: i * vectorBytes}
	}
	down := func(i int, v reg.VecVirtual) {
		avo.VMOVUPD(of(above, i), v)
		avo.VADDPD(of(row, i), v, v)
		avo.VADDPD(of(below, i), v, v)
	}
	v := vectors(3) // in turn, the columns to the left, here and to the right
	store := func(i int) {
		avo.VFMADD213PD(shift, scale, v[i%3])
		avo.VMOVUPD(v[i%3], of(dst, i))
	}
	avo.XORQ(column, column)
	down(0, v[1])
	avo.VXORPD(v[1], v[1], v[0])
	left := integer("cols")
	avo.Label("columns")
	for i := range 3 {
		avo.VADDPD(v[(i+1)%3], v[i], v[i])
		avo.DECQ(left)
		avo.JZ(operand.LabelRef(label("last", i)))
		down(i+1, v[(i+2)%3])
		avo.VADDPD(v[(i+2)%3], v[i], v[i])
		store(i)
	}
	avo.ADDQ(operand.U8(3*vectorBytes), column)
	avo.JMP(operand.LabelRef("columns"))
	for i := range 3 {
		avo.Label(label("last", i))
		store(i)
		avo.JMP(operand.LabelRef("next"))
	}
	avo.Label("next")
	avo.MOVQ(row, above)
	avo.ADDQ(width, row)
	avo.ADDQ(width, dst)
	countDown(rows, "row")
	finish()
}
