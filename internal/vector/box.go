package vector

// Boxes are the sums over the 3×3 vectors round each vector of a plane, times Scale and plus
// Shift. The plane is G, or T. Past its edge the sums read Zeros, which is one row long.
type Boxes struct {
	G, T, Zeros  []float64
	Scale, Shift float64
}

func (b Boxes) check(s Size) {
	if (View{b.G, s.Width}).check(s, 1, 0); b.T != nil {
		View{b.T, s.Width}.check(s, 1, 0)
	}
	View{b.Zeros, 0}.check(s, 1, 0)
}

// Box sets dst to the sums of b.G, which it must not overlap. It is twice as fast as a slide
// down and one across, and has their result to the last bit.
func Box(dst []float64, b Boxes, s Size) {
	View{dst, s.Width}.check(s, 1, 0)
	b.check(s)
	active.box(dst, b, s)
}

func boxPlain(dst []float64, b Boxes, s Size) {
	width := s.Width
	for r, above := 0, b.Zeros[:width]; r < s.Rows; r++ {
		out, row, below := dst[r*width:][:width], b.G[r*width:][:width], b.Zeros[:width]
		if r+1 < s.Rows {
			below = b.G[(r+1)*width:][:width]
		}
		for lane := range plainLanes {
			left, here := 0.0, above[lane]+row[lane]+below[lane]
			for i := lane + plainLanes; i < width; i += plainLanes {
				right := above[i] + row[i] + below[i]
				out[i-plainLanes] = (left+here+right)*b.Scale + b.Shift
				left, here = here, right
			}
			out[width-plainLanes+lane] = (left+here)*b.Scale + b.Shift
		}
		above = row
	}
}
