package vector

// RowLanes is the number of inputs in the first panel of [AllPairs].
const RowLanes = 12

// ColumnLanes returns the number of inputs in the second panel of [AllPairs].
func ColumnLanes() int { return 2 * Lanes }

// AllPairs adds to row i and column j of dst the sum over c < count of the product of
// x[c·RowLanes+i] and y[c·ColumnLanes+j], or of their squared difference. It adds term by
// term, and so has the result of [Dot] or [SquaredDistance] to the last bit, several times sooner.
func AllPairs(dst View, x, y []float64, count int, difference bool) {
	dst.check(Size{RowLanes, ColumnLanes()}, 1, 0)
	View{Data: y}.check(Size{1, ColumnLanes()}, count, ColumnLanes())
	if x = x[: count*RowLanes : len(x)]; difference {
		active.distanceTile(dst, x, y, count)
	} else {
		active.dotTile(dst, x, y, count)
	}
}

// A Summer holds the partial sums of [Summer.OnePair], so that it need not allocate.
type Summer struct{ partial [32]float64 }

// OnePair returns the sum of the products of x and y, which may have any length, or of their squared differences.
func (s *Summer) OnePair(x, y []float64, difference bool) (sum float64) {
	const n = len(s.partial)
	term, count := Dot, len(x)/n
	if difference {
		term = SquaredDistance
	}
	if count > 0 {
		term(View{Data: s.partial[:]}, View{Data: x}, View{Data: y}, Size{1, n}, count, n)
		for i := 0; i < n; i += 4 {
			sum += (s.partial[i] + s.partial[i+1]) + (s.partial[i+2] + s.partial[i+3])
		}
	}
	for i := count * n; i < len(x); i++ {
		if difference {
			sum += float64((x[i] - y[i]) * (x[i] - y[i]))
		} else {
			sum += float64(x[i] * y[i])
		}
	}
	return sum
}

func dotTilePlain(dst View, x, y []float64, count int)      { allPairsPlain(dst, x, y, count, false) }
func distanceTilePlain(dst View, x, y []float64, count int) { allPairsPlain(dst, x, y, count, true) }

func allPairsPlain(dst View, x, y []float64, count int, difference bool) {
	const columns = 2 * plainLanes
	for i := 0; i < RowLanes; i += 2 {
		for j := 0; j < columns; j += plainLanes {
			p, q := (*[plainLanes]float64)(dst.Data[i*dst.Pitch+j:]), (*[plainLanes]float64)(dst.Data[(i+1)*dst.Pitch+j:])
			p0, p1, p2, p3, q0, q1, q2, q3 := p[0], p[1], p[2], p[3], q[0], q[1], q[2], q[3]
			for c := 0; c < count && difference; c++ {
				a, b, v := x[c*RowLanes+i], x[c*RowLanes+i+1], (*[plainLanes]float64)(y[c*columns+j:])
				p0, p1, p2, p3 = p0+(a-v[0])*(a-v[0]), p1+(a-v[1])*(a-v[1]), p2+(a-v[2])*(a-v[2]), p3+(a-v[3])*(a-v[3])
				q0, q1, q2, q3 = q0+(b-v[0])*(b-v[0]), q1+(b-v[1])*(b-v[1]), q2+(b-v[2])*(b-v[2]), q3+(b-v[3])*(b-v[3])
			}
			for c := 0; c < count && !difference; c++ {
				a, b, v := x[c*RowLanes+i], x[c*RowLanes+i+1], (*[plainLanes]float64)(y[c*columns+j:])
				p0, p1, p2, p3 = p0+a*v[0], p1+a*v[1], p2+a*v[2], p3+a*v[3]
				q0, q1, q2, q3 = q0+b*v[0], q1+b*v[1], q2+b*v[2], q3+b*v[3]
			}
			*p, *q = [plainLanes]float64{p0, p1, p2, p3}, [plainLanes]float64{q0, q1, q2, q3}
		}
	}
}
