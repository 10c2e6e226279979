package vector

// The numbers of inputs in the two panels of [AllPairs].
const (
	RowLanes    = 12
	ColumnLanes = 8
)

// AllPairs adds to row i and column j of dst the sum over c < count of the product of
// x[c·RowLanes+i] and y[c·ColumnLanes+j], or of their squared difference. It adds term by
// term, and so has the result of [Dot] or [SquaredDistance] to the last bit, several times sooner.
func AllPairs(dst View, x, y []float64, count int, difference bool) {
	dst.check(Size{RowLanes, ColumnLanes}, 1, 0)
	View{Data: x}.check(Size{1, RowLanes}, count, RowLanes)
	View{Data: y}.check(Size{1, ColumnLanes}, count, ColumnLanes)
	allPairs(dst, x, y, count, difference)
}

func allPairsPlain(dst View, x, y []float64, count int, difference bool) {
	for i := 0; i < RowLanes; i += 2 {
		for j := 0; j < ColumnLanes; j += Lanes {
			p, q := (*[Lanes]float64)(dst.Data[i*dst.Pitch+j:]), (*[Lanes]float64)(dst.Data[(i+1)*dst.Pitch+j:])
			p0, p1, p2, p3, q0, q1, q2, q3 := p[0], p[1], p[2], p[3], q[0], q[1], q[2], q[3]
			for c := 0; c < count && difference; c++ {
				a, b, v := x[c*RowLanes+i], x[c*RowLanes+i+1], (*[Lanes]float64)(y[c*ColumnLanes+j:])
				p0, p1, p2, p3 = p0+(a-v[0])*(a-v[0]), p1+(a-v[1])*(a-v[1]), p2+(a-v[2])*(a-v[2]), p3+(a-v[3])*(a-v[3])
				q0, q1, q2, q3 = q0+(b-v[0])*(b-v[0]), q1+(b-v[1])*(b-v[1]), q2+(b-v[2])*(b-v[2]), q3+(b-v[3])*(b-v[3])
			}
			for c := 0; c < count && !difference; c++ {
				a, b, v := x[c*RowLanes+i], x[c*RowLanes+i+1], (*[Lanes]float64)(y[c*ColumnLanes+j:])
				p0, p1, p2, p3 = p0+a*v[0], p1+a*v[1], p2+a*v[2], p3+a*v[3]
				q0, q1, q2, q3 = q0+b*v[0], q1+b*v[1], q2+b*v[2], q3+b*v[3]
			}
			*p, *q = [Lanes]float64{p0, p1, p2, p3}, [Lanes]float64{q0, q1, q2, q3}
		}
	}
}
