package window

// Cycles is the group of cyclic shifts of Rows × Cols windows, without their geometry. A shift has the
// number of the window to which it moves the first, counted row by row. The frequencies of the waves on
// the group are numbered in the same way.
type Cycles struct{ Rows, Cols int }

// Cycles returns the abstract form of g.
func (g Shifts) Cycles() Cycles {
	if g.step[0] == 0 {
		return Cycles{1, 1}
	}
	return Cycles{g.period[0] / g.step[0], g.period[1] / g.step[1]}
}

// Order returns the number of shifts.
func (c Cycles) Order() int { return c.Rows * c.Cols }

// at returns the shift by so many rows and columns, which may be negative.
func (c Cycles) at(row, col int) int {
	return (row%c.Rows+c.Rows)%c.Rows*c.Cols + (col%c.Cols+c.Cols)%c.Cols
}

// Difference returns the shift that moves h to g.
func (c Cycles) Difference(g, h int) int { return c.at(g/c.Cols-h/c.Cols, g%c.Cols-h%c.Cols) }

// Period returns the number of times that the shift g must be applied to move nothing.
func (c Cycles) Period(g int) int {
	down, across := c.Rows/gcd(g/c.Cols, c.Rows), c.Cols/gcd(g%c.Cols, c.Cols)
	return down / gcd(down, across) * across
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
