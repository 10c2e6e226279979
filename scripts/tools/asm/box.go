package main

// A walk visits the vectors of a plane, row by row.
type walk struct {
	offset word // of the vector at hand, in bytes
	// The numbers of rows, and of values in this row, that are left, with those at hand.
	rows, values word
}

// walkPlane emits the loops over a plane of the size s, whose rows are pitch bytes apart. It
// calls startRow before each row, and what that returns for each vector of the row.
func walkPlane(pitch word, startRow func(w walk) (visit func())) {
	w, rowOffset := walk{rows: integer("s.Rows").copy()}, number(0)
	useUp(w.rows, 1, func() {
		w.offset, w.values = rowOffset.copy(), integer("s.Width").copy()
		visit := startRow(w)
		useUp(w.values, f.lanes, func() {
			visit()
			w.offset.step(vectorBytes())
		})
		rowOffset.add(pitch)
	})
}

// A boxSum forms the 3×3 sums along one row of a plane. It keeps the sums down the last two
// columns in registers, and adds in the order of two slides.
type boxSum struct {
	walk
	above, row, below word // with the walk's offset, the vectors of three rows
	here, leftAndHere vec
}

// newBoxSum returns the state for a row. Before the first row and after the last, it reads zeros.
func newBoxSum(w walk) boxSum {
	zeros := integer("b.Zeros").plus(w.offset.scaled(-1))
	return boxSum{walk: w, above: zeros, below: zeros.copy(), here: constant(0).copy(), leftAndHere: constant(0).copy()}
}

// start begins the row, in the plane of that name.
func (b *boxSum) start(name string, pitch word) {
	b.row = integer(name)
	ifAtLeast(b.offset, 1, func() { b.above.set(b.row.plus(pitch.scaled(-1))) })
	ifAtLeast(b.rows, 2, func() { b.below.set(b.row.plus(pitch)) })
	b.here.set(b.column(0))
	b.leftAndHere.set(b.here)
}

func (b *boxSum) column(i int) vec {
	return b.above.past(b.offset, i).plus(b.row.past(b.offset, i)).plus(b.below.past(b.offset, i))
}

// next returns the sum round the vector at hand.
func (b *boxSum) next(scale, shift vec) vec {
	sum := b.leftAndHere.copy()
	ifAtLeast(b.values, 2*f.lanes, func() {
		right := b.column(1)
		sum.set(sum.plus(right))
		b.leftAndHere.set(b.here.plus(right))
		b.here.set(right)
	})
	return sum.timesPlus(scale, shift)
}

func box() {
	dst, pitch, scale, shift := integer("dst"), bytes("s.Width"), float("b.Scale"), float("b.Shift")
	walkPlane(pitch, func(w walk) func() {
		sum := newBoxSum(w)
		sum.start("b.G", pitch)
		return func() { dst.past(w.offset, 0).set(sum.next(scale, shift)) }
	})
}
