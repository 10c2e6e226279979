package vector

// Lines are parallel sequences of vectors: position p of line l starts at Data[l*Pitch+p*Step].
type Lines struct {
	Data        []float64
	Pitch, Step int
}

func (l Lines) check(lines, positions int) {
	View{l.Data, l.Pitch}.check(Size{lines, Lanes}, positions, l.Step)
}

// A Run is N sums. Sum i is of the Taps positions from From + i·stride on, and goes to
// position To + i: in place of what is there, unless Add.
type Run struct {
	To, From, N, Taps int
	Add               bool
}

// A Table lists runs. Set its Stride before adding any.
type Table struct {
	Stride        int
	runs          [][5]int // the fields of each, as the assembly reads them
	reads, writes int      // the positions
}

// Append adds a run.
func (t *Table) Append(r Run) {
	if min(r.To, r.From, r.N-1, r.Taps-1, t.Stride-1) < 0 {
		panic("vector: run out of range")
	}
	fields := [5]int{r.To, r.From, r.N, r.Taps}
	if r.Add {
		fields[4] = 1
	}
	t.runs = append(t.runs, fields)
	t.reads, t.writes = max(t.reads, r.From+(r.N-1)*t.Stride+r.Taps), max(t.writes, r.To+r.N)
}

// Copies reports whether the table is one run of single taps, and where that starts.
func (t *Table) Copies() (from int, ok bool) {
	if len(t.runs) != 1 {
		return 0, false
	}
	return t.runs[0][1], t.runs[0][3] == 1
}

// Slide takes the table's sums along each of so many lines, and multiplies them by scale.
// A sum that replaces a value has shift added. The two sets of lines must not overlap.
func Slide(dst, src Lines, t *Table, lines int, scale, shift float64) {
	if len(t.runs) > 0 {
		dst.check(lines, t.writes)
		src.check(lines, t.reads)
		active.slide(dst, src, t.runs, t.Stride, lines, scale, shift)
	}
}

func slidePlain(dst, src Lines, runs [][5]int, stride, lines int, scale, shift float64) {
	for _, r := range runs {
		to, from, n, taps, add := r[0], r[1], r[2], r[3], r[4] != 0
		for l := range lines {
			for i := range n {
				var s0, s1, s2, s3 float64
				for c, at := 0, l*src.Pitch+(from+i*stride)*src.Step; c < taps; c, at = c+1, at+src.Step {
					a := (*[plainLanes]float64)(src.Data[at:])
					s0, s1, s2, s3 = s0+a[0], s1+a[1], s2+a[2], s3+a[3]
				}
				d := (*[plainLanes]float64)(dst.Data[l*dst.Pitch+(to+i)*dst.Step:])
				if add {
					d[0], d[1], d[2], d[3] = s0*scale+d[0], s1*scale+d[1], s2*scale+d[2], s3*scale+d[3]
				} else {
					d[0], d[1], d[2], d[3] = s0*scale+shift, s1*scale+shift, s2*scale+shift, s3*scale+shift
				}
			}
		}
	}
}
