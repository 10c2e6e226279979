package main

// pairTile emits the sums of x·y, or of (x−y)², between twelve inputs and two vectors of inputs. The
// sums of as many rows as fit stay in registers, so that a few loads serve many multiplications.
func pairTile(difference bool) {
	const allRows, wide = 12, 2
	rows := allRows * f.registers[vectorKind] / 32
	dst, firstX, pitch := integer("dst.Data").copy(), integer("x").copy(), bytes("dst.Pitch")
	repeat(number(allRows/rows), func() {
		var sums []vec
		line := dst.copy()
		for range rows {
			sums = append(sums, each(wide, func(c int) vec { return line.at(c).copy() })...)
			line.add(pitch)
		}
		x, y := firstX.copy(), integer("y").copy()
		inGroups(integer("count").copy(), 1, []int{24 / rows, 1}, func(n int) {
			for k := range n {
				columns := each(wide, func(c int) vec { return y.at(k*wide + c).copy() })
				for r := range rows {
					v := x.field(k*allRows + r).spread()
					for c, column := range columns {
						a, b := factors(v, column, difference)
						sums[r*wide+c].set(a.timesPlus(b, sums[r*wide+c]))
					}
				}
			}
			x.step(n * allRows * wordBytes)
			y.step(n * wide * vectorBytes())
		})
		for r := range rows {
			for c := range wide {
				dst.at(c).set(sums[r*wide+c])
			}
			dst.add(pitch)
		}
		firstX.step(rows * wordBytes)
	})
}
