package window

import "slices"

// Period returns the length of the cycle on which shifts by the stride permute
// the windows, or 0 if they do not. Disjoint windows that stop short of the
// end are permuted too, on a cycle that leaves the unseen pixels out.
func (a Axis) Period() int {
	switch span := a.Count * a.Stride; {
	case a.Count == 1:
		return a.Side
	case span == a.Side, a.Stride >= a.Size && span-a.Stride+a.Size <= a.Side:
		return span
	}
	return 0
}

// Shifts is a group of cyclic shifts: by multiples of step, modulo period,
// along the rows and the columns of frame. The zero value is the trivial group.
type Shifts struct {
	frame        Grid
	step, period [2]int
}

// Shifts returns the group that permutes the windows, if there is one.
func (g Grid) Shifts() (s Shifts, ok bool) {
	if g.Count() == 1 {
		return Shifts{}, true
	}
	s.frame = g
	for i, a := range []Axis{g.Rows, g.Cols} {
		if s.period[i] = a.Period(); s.period[i] == 0 {
			return Shifts{}, false
		}
		s.step[i] = s.period[i] / a.Count
	}
	return s, true
}

// Invariance returns the group of shifts that a kernel on g cannot tell apart.
func (g Grid) Invariance() Shifts {
	if !g.Pooled {
		return Shifts{}
	}
	s, _ := g.Shifts()
	return s
}

// Order returns the number of shifts in g.
func (g Shifts) Order() int { return g.Cycles().Order() }

// Whole reports whether g moves every pixel of its input.
func (g Shifts) Whole() bool { return g.period == [2]int{g.frame.Rows.Side, g.frame.Cols.Side} }

// Join returns the group that g and h generate, if they act on the same cycles.
func (g Shifts) Join(h Shifts) (Shifts, bool) {
	switch {
	case g.Order() == 1:
		return h, true
	case h.Order() == 1:
		return g, true
	case g.period != h.period, g.frame.Cols.Side != h.frame.Cols.Side, g.frame.Channels != h.frame.Channels:
		return g, false
	}
	g.step = [2]int{gcd(g.step[0], h.step[0]), gcd(g.step[1], h.step[1])}
	return g, true
}

// Contains reports whether every shift of h is one of g.
func (g Shifts) Contains(h Shifts) bool {
	joint, ok := g.Join(h)
	return ok && joint.Order() == g.Order()
}

// Stabilizer returns the shifts that map a non-empty support onto itself, each
// as the permutation that it makes of the support's entries. A shift other than
// the identity moves every coordinate, so all its cycles have one length.
func (g Shifts) Stabilizer(support []int) [][]int {
	var perms [][]int
	if g.Order() == 1 {
		identity := make([]int, len(support))
		for i := range identity {
			identity[i] = i
		}
		return append(perms, identity)
	}
	w := g.frame
	row0, col0, channel0 := w.locate(support[0])
	perm := make([]int, len(support))
candidates:
	for _, image := range support {
		row, col, channel := w.locate(image)
		down, right := row-row0+g.period[0], col-col0+g.period[1]
		if channel != channel0 || down%g.step[0] != 0 || right%g.step[1] != 0 {
			continue
		}
		for i, coord := range support {
			r, c, ch := w.locate(coord)
			moved := ((r+down)%g.period[0]*w.Cols.Side+(c+right)%g.period[1])*w.Channels + ch
			if perm[i] = slices.Index(support, moved); perm[i] < 0 {
				continue candidates
			}
		}
		perms = append(perms, slices.Clone(perm))
	}
	return perms
}

// CycleLength returns the length of the cycles of a permutation from [Shifts.Stabilizer].
func CycleLength(perm []int) int {
	length := 1
	for i := perm[0]; i != 0; i = perm[i] {
		length++
	}
	return length
}

// Fixing returns how many of the permutations leave values as it is.
func Fixing(perms [][]int, values []int) int {
	var n int
perms:
	for _, perm := range perms {
		for i, j := range perm {
			if values[i] != values[j] {
				continue perms
			}
		}
		n++
	}
	return n
}
