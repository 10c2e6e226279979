package main

// slide emits the loops over lines, four at a time, then over the runs, a run's sums and a sum's taps.
func slide() {
	const to, from, sums, taps, add, runWords = 0, 1, 2, 3, 4, 5
	scale, shift := float("scale"), float("shift")
	dst, src := integer("dst.Data").copy(), integer("src.Data").copy()
	dstStep, step := bytes("dst.Step"), bytes("src.Step")
	stride := step.times(integer("stride"))
	inGroups(integer("lines").copy(), 1, []int{4, 2, 1}, func(n int) {
		// lineOffsets returns the bytes from the first of n lines to each.
		lineOffsets := func(pitch string) []word {
			return append([]word{{}}, each(n-1, func(i int) word { return bytes(pitch).scaled(i + 1) })...)
		}
		dstLine, line, run := lineOffsets("dst.Pitch"), lineOffsets("src.Pitch"), integer("runs").copy()
		repeat(integer("len(runs)"), func() {
			out, first := run.field(to).times(dstStep).plus(dst), run.field(from).times(step).plus(src)
			windows := func(addend func(i int) vec) {
				repeat(run.field(sums), func() {
					v := each(n, func(i int) vec { return first.past(line[i], 0).copy() })
					tap := first.copy()
					inGroups(run.field(taps).shifted(-1), 1, []int{1}, func(int) {
						tap.add(step)
						for i := range v {
							v[i].set(v[i].plus(tap.past(line[i], 0)))
						}
					})
					for i := range v {
						out.past(dstLine[i], 0).set(v[i].timesPlus(scale, addend(i)))
					}
					out.add(dstStep)
					first.add(stride)
				})
			}
			ifBelow(run.field(add), 1, func() { windows(func(int) vec { return shift }) })
			ifAtLeast(run.field(add), 1, func() { windows(func(i int) vec { return out.past(dstLine[i], 0) }) })
			run.step(runWords * wordBytes)
		})
		dst.add(bytes("dst.Pitch").scaled(n))
		src.add(bytes("src.Pitch").scaled(n))
	})
}
