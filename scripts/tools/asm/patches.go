package main

// meanOverPatches emits the mean of a formula over the listed pairs of patches. The formula starts
// with the sum over the pair's taps, and is given what the table lists beside each patch.
func meanOverPatches(difference bool, formula func(sum vec, beside func() (x, y vec)) vec) {
	const pairWords = 4
	dst, width, row := integer("dst"), integer("len(dst)"), integer("t.pairs").copy()
	eachOfDst := func(change func(v vec) vec) {
		to := dst.copy()
		sweep(width, []word{to}, []int{1}, func(int) { to.at(0).set(change(to.at(0))) })
	}
	eachOfDst(func(vec) vec { return constant(0) })
	var line pipeline
	repeat(integer("len(t.pairs)"), func() {
		panels := [2]word{integer("x"), integer("y")}
		starts := each(pairWords, func(i int) word { return row.field(i).plus(panels[i%2]) })
		offset := number(0)
		useUp(width.copy(), f.lanes, func() {
			line.turn(offset, func(at word) {
				x, y := starts[0].plus(at), starts[1].plus(at)
				a, b := factors(x.at(0), y.at(0), difference)
				sum, tap := a.times(b), integer("t.taps").copy()
				inGroups(integer("len(t.taps)").copy(), 1, []int{2, 1}, func(n int) {
					for i := range n {
						bytes := tap.field(i).copy()
						a, b := factors(x.past(bytes, 0), y.past(bytes, 0), difference)
						sum.set(a.timesPlus(b, sum))
					}
					tap.step(n * wordBytes)
				})
				value := formula(sum, func() (vec, vec) { return starts[2].past(at, 0), starts[3].past(at, 0) })
				dst.past(at, 0).set(value.plus(dst.past(at, 0)))
			})
			offset.step(vectorBytes())
		})
		row.step(pairWords * wordBytes)
	})
	line.drain()
	eachOfDst(func(sum vec) vec { return sum.over(float("count")) })
}

func meanExponential(ofRoot bool) {
	meanOverPatches(true, func(sum vec, _ func() (x, y vec)) vec { return decay(sum, ofRoot) })
}

func meanTangent() {
	meanOverPatches(false, func(sum vec, deviations func() (x, y vec)) vec {
		c := sum.plus(constant(1))
		values, slopes := rectifier(pair{cov: c, pixels: func(int) (x, y vec) { return deviations() }, look: func(vec) {}}, c)
		return slopes.timesPlus(c, values)
	})
}
