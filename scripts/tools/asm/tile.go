package main

import (
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// pairTile emits the sums of x·y, or of (x−y)², between six inputs and eight. The twelve
// vectors of sums stay in registers, so that eight loads serve twelve multiplications.
func pairTile(name string, difference bool) {
	const rows, wide, rowLanes, unroll = 6, 2, 12, 4
	function(name, "func(dst, x, y *float64, pitch, count int)")
	dst, x, y, count, line := integer("dst"), integer("x"), integer("y"), integer("count"), newPitch("pitch")
	lower := avo.GP64()
	avo.LEAQ(line.of(dst, 3), lower)
	place := func(i int) operand.Mem {
		return line.of([]reg.Register{dst, lower}[i/wide/3], i/wide%3).Offset(i % wide * vectorBytes)
	}
	sums := vectors(rows * wide)
	for i, sum := range sums {
		avo.VMOVUPD(place(i), sum)
	}
	term := func(k int) {
		columns := [wide]reg.VecVirtual{load(at(y, k*wide)), load(at(y, k*wide+1))}
		for r := range rows {
			v := avo.YMM()
			avo.VBROADCASTSD(operand.Mem{Base: x, Disp: (k*rowLanes + r) * valueBytes}, v)
			for c, b := range columns {
				a := v
				if difference {
					a = avo.YMM()
					avo.VSUBPD(b, v, a)
					b = a
				}
				avo.VFMADD231PD(b, a, sums[r*wide+c])
			}
		}
	}
	for _, n := range []int{unroll, 1} {
		avo.CMPQ(count, operand.U8(n))
		avo.JLT(operand.LabelRef(label("done", n)))
		avo.Label(label("terms", n))
		for k := range n {
			term(k)
		}
		avo.ADDQ(operand.U32(n*rowLanes*valueBytes), x)
		advance([]reg.Register{y}, n*wide)
		avo.SUBQ(operand.U8(n), count)
		avo.CMPQ(count, operand.U8(n))
		avo.JGE(operand.LabelRef(label("terms", n)))
		avo.Label(label("done", n))
	}
	for i, sum := range sums {
		avo.VMOVUPD(sum, place(i))
	}
	finish()
}
