package vector

import "math"

// The plain twins take four elements at a time where that lets the processor
// overlap their sums.

func dotPlain(dst, x, y View, s Size, count, step int) {
	for r := range s.Rows {
		for i := 0; i < s.Width; i += Lanes {
			var s0, s1, s2, s3 float64
			for c, at := 0, r*x.Pitch+i; c < count; c, at = c+1, at+step {
				a, b := (*[Lanes]float64)(x.Data[at:]), (*[Lanes]float64)(y.Data[at:])
				s0 += a[0] * b[0]
				s1 += a[1] * b[1]
				s2 += a[2] * b[2]
				s3 += a[3] * b[3]
			}
			d := (*[Lanes]float64)(dst.Data[r*dst.Pitch+i:])
			d[0], d[1], d[2], d[3] = s0, s1, s2, s3
		}
	}
}

func squaredDistancePlain(dst, x, y View, s Size, count, step int) {
	for r := range s.Rows {
		for i := 0; i < s.Width; i += Lanes {
			var s0, s1, s2, s3 float64
			for c, at := 0, r*x.Pitch+i; c < count; c, at = c+1, at+step {
				a, b := (*[Lanes]float64)(x.Data[at:]), (*[Lanes]float64)(y.Data[at:])
				s0 += (a[0] - b[0]) * (a[0] - b[0])
				s1 += (a[1] - b[1]) * (a[1] - b[1])
				s2 += (a[2] - b[2]) * (a[2] - b[2])
				s3 += (a[3] - b[3]) * (a[3] - b[3])
			}
			d := (*[Lanes]float64)(dst.Data[r*dst.Pitch+i:])
			d[0], d[1], d[2], d[3] = s0, s1, s2, s3
		}
	}
}

func windowSumPlain(dst, src View, s Size, count, step int, scale, shift float64) {
	for r := range s.Rows {
		for i := 0; i < s.Width; i += Lanes {
			var s0, s1, s2, s3 float64
			for c, at := 0, r*src.Pitch+i; c < count; c, at = c+1, at+step {
				a := (*[Lanes]float64)(src.Data[at:])
				s0, s1, s2, s3 = s0+a[0], s1+a[1], s2+a[2], s3+a[3]
			}
			d := (*[Lanes]float64)(dst.Data[r*dst.Pitch+i:])
			d[0], d[1], d[2], d[3] = s0*scale+shift, s1*scale+shift, s2*scale+shift, s3*scale+shift
		}
	}
}

func spreadPlain(dst, src []float64, width int) {
	for at := 0; at < len(dst); at += width {
		row, v := dst[at:at+width], src[at]
		for i := range row {
			row[i] = v
		}
	}
}

// expRootPlain takes the rate in base 2.
func expRootPlain(v []float64, rate float64) {
	rate *= math.Ln2
	for i, x := range v {
		v[i] = math.Exp(-rate * math.Sqrt(x))
	}
}

func arcCosPlain(g, t, ab []float64) {
	for i, c := range g {
		// The conversion forbids a fused multiply-add, which would leave the
		// rounding error of ab behind when ab = c².
		w := math.Sqrt(max(0, ab[i]-float64(c*c)))
		k0 := math.Atan2(w, -c) / math.Pi
		g[i] = c*k0 + w*(1/math.Pi)
		t[i] = k0*t[i] + g[i]
	}
}
