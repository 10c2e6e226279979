package main

const (
	tileUnits = 32
	rowBytes  = tileUnits * wordBytes
)

// pool emits the features of a tile of ReLU units.
func pool() {
	dst, v, patches := integer("dst").copy(), integer("v").copy(), integer("patches").copy()
	scratch, a, count, size, pitch := integer("scratch"), integer("a"), integer("count"), integer("size"), bytes("size")
	n, zero := tileUnits/f.lanes, constant(0)

	// The first row of scratch sums the activations; the rest are the gates.
	for i := range n {
		scratch.at(i).set(zero)
	}
	gate, patch := scratch.copy(), patches.copy()
	repeat(count, func() {
		sums := each(n, func(int) vec { return zero.copy() })
		combine(sums, patch.copy(), number(wordBytes), integer("w").copy(), size)
		gate.step(rowBytes)
		for i, z := range sums {
			active := zero.below(z)
			scratch.at(i).set(z.and(active).plus(scratch.at(i)))
			gate.at(i).set(active.and(a.at(i)))
		}
		patch.add(pitch)
	})

	repeat(size, func() {
		sums := each(n, func(i int) vec { return scratch.at(i).times(v.at(i)) })
		combine(sums, patches.copy(), pitch, scratch.shifted(rowBytes), count)
		for i, s := range sums {
			dst.at(i).set(s)
		}
		dst.step(rowBytes)
		v.step(rowBytes)
		patches.step(wordBytes)
	})
}

// combine adds n rows to sums, each times one of the factors, which are step
// bytes apart. It advances both pointers.
func combine(sums []vec, factors, step, rows, n word) {
	repeat(n, func() {
		factor := factors.field(0).spread()
		for i, s := range sums {
			s.set(factor.timesPlus(rows.at(i), s))
		}
		factors.add(step)
		rows.step(rowBytes)
	})
}
