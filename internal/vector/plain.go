package vector

import "math"

// The plain Go loops take four elements at a time, which lets the processor overlap their sums.
const plainLanes = 4

var pathPlain = path{"plain", plainLanes, routines{
	dot: dotPlain, squaredDistance: squaredDistancePlain, windowSum: windowSumPlain, spread: spreadPlain,
	dotTile: dotTilePlain, distanceTile: distanceTilePlain,
	exp: expPlain, expRoot: expRootPlain,
	slide: slidePlain, box: boxPlain,
	rectifier: plainActivation(rectifierPlain), boxRectifier: plainBoxActivation(rectifierPlain),
	erf: plainActivation(erfPlain), boxErf: plainBoxActivation(erfPlain),
	gelu: plainActivation(geluPlain), boxGELU: plainBoxActivation(geluPlain),
	sin: plainActivation(sinPlain), boxSin: plainBoxActivation(sinPlain),
	meanExp: meanExpPlain, meanExpRoot: meanExpRootPlain, meanTangent: meanTangentPlain,
	pairedSeries: pairedSeriesPlain, pool: poolPlain,
}}

func dotPlain(dst, x, y View, s Size, count, step int) {
	for r := range s.Rows {
		for i := 0; i < s.Width; i += plainLanes {
			var s0, s1, s2, s3 float64
			for c, at := 0, r*x.Pitch+i; c < count; c, at = c+1, at+step {
				a, b := (*[plainLanes]float64)(x.Data[at:]), (*[plainLanes]float64)(y.Data[at:])
				s0 += a[0] * b[0]
				s1 += a[1] * b[1]
				s2 += a[2] * b[2]
				s3 += a[3] * b[3]
			}
			d := (*[plainLanes]float64)(dst.Data[r*dst.Pitch+i:])
			d[0], d[1], d[2], d[3] = s0, s1, s2, s3
		}
	}
}

func squaredDistancePlain(dst, x, y View, s Size, count, step int) {
	for r := range s.Rows {
		for i := 0; i < s.Width; i += plainLanes {
			var s0, s1, s2, s3 float64
			for c, at := 0, r*x.Pitch+i; c < count; c, at = c+1, at+step {
				a, b := (*[plainLanes]float64)(x.Data[at:]), (*[plainLanes]float64)(y.Data[at:])
				s0 += (a[0] - b[0]) * (a[0] - b[0])
				s1 += (a[1] - b[1]) * (a[1] - b[1])
				s2 += (a[2] - b[2]) * (a[2] - b[2])
				s3 += (a[3] - b[3]) * (a[3] - b[3])
			}
			d := (*[plainLanes]float64)(dst.Data[r*dst.Pitch+i:])
			d[0], d[1], d[2], d[3] = s0, s1, s2, s3
		}
	}
}

func windowSumPlain(dst, src View, s Size, count, step int, scale, shift float64) {
	for r := range s.Rows {
		for i := 0; i < s.Width; i += plainLanes {
			var s0, s1, s2, s3 float64
			for c, at := 0, r*src.Pitch+i; c < count; c, at = c+1, at+step {
				a := (*[plainLanes]float64)(src.Data[at:])
				s0, s1, s2, s3 = s0+a[0], s1+a[1], s2+a[2], s3+a[3]
			}
			d := (*[plainLanes]float64)(dst.Data[r*dst.Pitch+i:])
			d[0], d[1], d[2], d[3] = s0*scale+shift, s1*scale+shift, s2*scale+shift, s3*scale+shift
		}
	}
}

func spreadPlain(dst, src []float64, s Size) {
	for r := range s.Rows {
		row, v := dst[r*s.Width:][:s.Width], src[r*s.Width]
		for i := range row {
			row[i] = v
		}
	}
}

// expRootPlain follows the method that
// scripts/tools/asm/exponential.go derives, which is several times faster than
// package math. It pairs the polynomial's terms, to shorten the chain of sums.
func expRootPlain(v []float64, rate, limit float64) {
	// The roots go first, so that no polynomial waits for one.
	for i, x := range v {
		v[i] = math.Sqrt(x)
	}
	expPlain(v, rate, limit)
}

func expPlain(v []float64, rate, limit float64) {
	const rounder = 0x1.8p52 + 1023
	c := &exp2Polynomial
	for i, x := range v {
		if x > limit {
			x = limit
		}
		y := float64(rate * x)
		k := y + rounder
		f := y - (k - rounder)
		f2 := f * f
		f4 := f2 * f2
		high := c[8] + f*c[9] + f2*(c[10]+f*c[11])
		middle := c[4] + f*c[5] + f2*(c[6]+f*c[7])
		p := c[0] + (f*c[1] + f2*(c[2]+f*c[3]) + f4*(middle+f4*high))
		v[i] = p * math.Float64frombits(math.Float64bits(k)<<52)
	}
}
