package main

// A term returns sum plus vector i of the sources. The first term of a sum gets no sum.
type term func(sum *vec, sources []word, i int) vec

// stridedSum emits the loops over rows, over a row's vectors and over the count
// terms of each sum. It stores what last makes of each finished sum.
func stridedSum(views []string, add term, last func(sum vec) vec) {
	dst, dstPitch := integer("dst.Data").copy(), bytes("dst.Pitch")
	sources := each(len(views), func(i int) word { return integer(views[i] + ".Data").copy() })
	pitch, step, count := bytes(views[0]+".Pitch"), bytes("step"), integer("count")
	repeat(integer("s.Rows"), func() {
		out, row := dst.copy(), copies(sources)
		sweep(integer("s.Width"), append([]word{out}, row...), []int{8, 4, 2, 1}, func(n int) {
			sums := each(n, func(i int) vec { return add(nil, row, i) })
			ifAtLeast(count, 2, func() {
				from := copies(row)
				useUp(count.shifted(-1), 1, func() {
					for _, p := range from {
						p.add(step)
					}
					for i, sum := range sums {
						sum.set(add(&sum, from, i))
					}
				})
			})
			for i, sum := range sums {
				out.at(i).set(last(sum))
			}
		})
		dst.add(dstPitch)
		for _, p := range sources {
			p.add(pitch)
		}
	})
}

// pairSum emits the sum of x·y, or of (x−y)².
func pairSum(difference bool) {
	stridedSum([]string{"x", "y"}, func(sum *vec, from []word, i int) vec {
		a, b := factors(from[0].at(i), from[1].at(i), difference)
		if sum == nil {
			return a.times(b)
		}
		return a.timesPlus(b, *sum)
	}, func(sum vec) vec { return sum })
}

// factors returns the two factors of x·y, or of (x−y)².
func factors(x, y vec, difference bool) (a, b vec) {
	if difference {
		x = x.minus(y)
		return x, x
	}
	return x, y
}

func windowSum() {
	scale, shift := float("scale"), float("shift")
	stridedSum([]string{"src"}, func(sum *vec, from []word, i int) vec {
		if sum == nil {
			return from[0].at(i).copy()
		}
		return sum.plus(from[0].at(i))
	}, func(sum vec) vec { return sum.timesPlus(scale, shift) })
}

func spread() {
	dst, src, pitch := integer("dst").copy(), integer("src").copy(), bytes("s.Width")
	repeat(integer("s.Rows"), func() {
		v := src.field(0).spread()
		sweep(integer("s.Width"), []word{dst}, []int{4, 1}, func(n int) {
			for i := range n {
				dst.at(i).set(v)
			}
		})
		src.add(pitch)
	})
}

// pairedSeries emits Horner's rule for a polynomial and its derivative.
func pairedSeries() {
	terms, back := integer("terms"), integer("step").scaled(-wordBytes)
	last := terms.shifted(-1).times(bytes("step"))
	value, slope, u := integer("value").copy(), integer("slope").copy(), integer("u").copy()
	x, y := integer("x").plus(last), integer("y").plus(last)
	sweep(integer("len(u)"), []word{value, slope, u, x, y}, []int{4, 2, 1}, func(n int) {
		zero := func(int) vec { return constant(0).copy() }
		points, values, slopes := each(n, func(i int) vec { return u.at(i).copy() }), each(n, zero), each(n, zero)
		a, b := x.copy(), y.copy()
		repeat(terms, func() {
			for i, point := range points {
				slopes[i].set(slopes[i].timesPlus(point, values[i]))
				values[i].set(values[i].timesPlus(point, a.at(i).times(b.at(i))))
			}
			a.add(back)
			b.add(back)
		})
		for i := range n {
			value.at(i).set(values[i])
			slope.at(i).set(slopes[i])
		}
	})
}
