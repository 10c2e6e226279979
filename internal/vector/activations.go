package vector

import "math"

// ArcCos applies a rectifier to covariances c = g[i] and, unless t is nil, to tangent kernels
// old[i], which may be g or t themselves. With s[i] the product of the two standard deviations, and u = c/s, it sets
//
//	g[i] = s·(linear·u + kink·κ1(u))    t[i] = (linear + kink·κ0(u))·old[i] + g[i].
//
// It overwrites s.
//
// The cosine u is never formed. For an angle θ near 0 or π, a relative error δ in s or c
// moves κ0 by δ/(π sin θ). So the sine counts as 0 if s − |c| is below 2⁻⁴⁸|c|, as rounding
// leaves it for parallel and opposite patches: then κ0 is exactly 1 or 0, and is within 3e-8
// of the truth for any others. Where s = 0, g is 0, and old must be 0 as well.
func ArcCos(g, t, old, s []float64, linear, kink float64) {
	checkLayer(g, t, old, s)
	arcCos(g, t, old, s, linear, kink)
}

// ArcSin is like [ArcCos] for the error function. With s[i] = √((a + 1/2)(b + 1/2)) for the variances a and b, it sets
//
//	g[i] = 2/π·asin(c/s)    t[i] = 2/π·old[i]/√(s² − c²) + g[i].
func ArcSin(g, t, old, s []float64) {
	checkLayer(g, t, old, s)
	arcSin(g, t, old, s)
}

func checkLayer(g, t, old, s []float64) {
	if checkLengths(len(g), len(s)); t != nil {
		checkLengths(len(g), len(t), len(old))
	}
}

// PairedSeries sets value to Σ xₙ·yₙ·uⁿ over n < terms, and slope to its derivative in u.
// Element i has its xₙ and yₙ at i + n·step.
func PairedSeries(value, slope, u, x, y []float64, terms, step int) {
	checkLengths(len(u), len(value), len(slope))
	if terms == 0 {
		clear(value)
		clear(slope)
		return
	}
	View{Data: x}.check(Size{1, len(u)}, terms, step)
	View{Data: y}.check(Size{1, len(u)}, terms, step)
	pairedSeries(value, slope, u, x, y, terms, step)
}

// The plain twins follow the methods that scripts/tools/asm/activations.go derives. They take
// the roots and quotients of a block first, so that no polynomial waits for one.
const plainBlock = 64

func arcCosPlain(g, t, old, s []float64, linear, kink float64) {
	var tangents [plainBlock]float64
	r, middle, kinkOverPi := &octantPolynomial, linear+kink/2, kink/math.Pi
	for start := 0; start < len(g); start += plainBlock {
		z := tangents[:min(len(g)-start, plainBlock)]
		g, s := g[start:][:len(z)], s[start:][:len(z)]
		for i := range z {
			c := math.Abs(g[i])
			w, p := s[i]-c, s[i]+c
			if w < 0x1p-48*c {
				w = 0
			}
			w, p = math.Sqrt(w*p), p+0x1p-1022
			s[i], z[i] = w, (w*(math.Sqrt2+1)-p)/(p+w*(math.Sqrt2-1))
		}
		for i, z := range z {
			y := z * z
			y2 := y * y
			y4 := y2 * y2
			p := r[4] + y*r[5] + y2*(r[6]+y*r[7]) + y4*(r[8]+y*r[9])
			p = r[0] + y*r[1] + y2*(r[2]+y*r[3]) + y4*p
			slope := middle + math.Copysign(kink, g[i])*(0.25-z*(0.25+(y-1)*p))
			cov := g[i]*slope + s[i]*kinkOverPi
			if t != nil {
				t[start+i] = slope*old[start+i] + cov
			}
			g[i] = cov
		}
	}
}

func arcSinPlain(g, t, old, s []float64) {
	var tangents [plainBlock]float64
	r := &arctanPolynomial
	for start := 0; start < len(g); start += plainBlock {
		z := tangents[:min(len(g)-start, plainBlock)]
		g, s := g[start:][:len(z)], s[start:][:len(z)]
		for i := range z {
			w := math.Sqrt((s[i] - g[i]) * (s[i] + g[i]))
			s[i], z[i] = 2/math.Pi/w, g[i]/(s[i]+w)
		}
		for i, z := range z {
			y := z * z
			y2 := y * y
			y4 := y2 * y2
			p := r[16] + y*r[17] + y2*r[18]
			p = r[12] + y*r[13] + y2*(r[14]+y*r[15]) + y4*p
			p = r[8] + y*r[9] + y2*(r[10]+y*r[11]) + y4*p
			p = r[4] + y*r[5] + y2*(r[6]+y*r[7]) + y4*p
			p = r[0] + y*r[1] + y2*(r[2]+y*r[3]) + y4*p
			cov := 4 * z * (0.25 + (y-1)*p)
			if t != nil {
				t[start+i] = s[i]*old[start+i] + cov
			}
			g[i] = cov
		}
	}
}

func pairedSeriesPlain(value, slope, u, x, y []float64, terms, step int) {
	for i := 0; i < len(u); i += Lanes {
		var v, d [Lanes]float64
		point := (*[Lanes]float64)(u[i:])
		for n := terms - 1; n >= 0; n-- {
			at := i + n*step
			a, b := (*[Lanes]float64)(x[at:]), (*[Lanes]float64)(y[at:])
			for l := range v {
				d[l] = d[l]*point[l] + v[l]
				v[l] = v[l]*point[l] + a[l]*b[l]
			}
		}
		copy(value[i:], v[:])
		copy(slope[i:], d[:])
	}
}
