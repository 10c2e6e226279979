package main

import "math"

// A pair is what an activation is given of a vector of pairs of pixels.
type pair struct {
	// cov is the covariance, for the last stage.
	cov vec
	// pixels returns that number of both pixels, in the first stage.
	pixels func(i int) (x, y vec)
	// look takes a number of which the routine reports the least in each lane, in the last stage.
	look func(vec)
}

// An activation returns E σ(u)σ(v) and E σ′(u)σ′(v), in the stages of a pipeline.
type activation func(p pair, c vec) (values, slopes vec)

// activate emits an activation on a plane, after the 3×3 sums if boxed. The sums then cost next to
// nothing, since the activation waits for the divider or the multipliers.
func activate(formula activation, boxed bool) {
	g, t, old, tangent := integer("p.G"), integer("p.T"), integer("p.Old"), integer("len(p.T)")
	x, y, pitch, step := integer("p.X").copy(), integer("p.Y").copy(), bytes("p.Pitch"), bytes("p.Step")
	// The walk's offset moves along the panels too, which are moved on by the rest of their pitch.
	rest := bytes("p.PixelPitch").plus(pitch.scaled(-1))
	x.add(rest.scaled(-1))
	y.add(rest.scaled(-1))
	lowest := constant(1).copy()
	var line pipeline
	walkPlane(pitch, func(w walk) func() {
		x.add(rest)
		y.add(rest)
		covariance := func() vec { return g.past(w.offset, 0).copy() }
		if boxed {
			covariance = boxSums(w, pitch, g, t)
		}
		return func() {
			line.turn(w.offset, func(at word) {
				p := pair{cov: g.past(at, 0), look: func(vec) {}, pixels: func(i int) (vec, vec) {
					place := at
					for range i {
						place = place.plus(step)
					}
					return x.past(place, 0), y.past(place, 0)
				}}
				if boxed {
					p.look = func(v vec) { lowest.set(v.atMost(lowest)) }
				}
				values, slopes := formula(p, covariance())
				ifAtLeast(tangent, 1, func() { t.past(at, 0).set(slopes.timesPlus(old.past(at, 0), values)) })
				g.past(at, 0).set(values)
			})
		}
	})
	line.drain()
	if boxed {
		integer("lowest").at(0).set(lowest)
	}
}

// boxSums starts a row of sums. What it returns stores the next sums in g and t, and returns that of g.
func boxSums(w walk, pitch, g, t word) func() vec {
	scale, shift, both := float("b.Scale"), float("b.Shift"), integer("len(b.T)")
	ofG, ofT := newBoxSum(w), newBoxSum(w)
	ofG.start("b.G", pitch)
	ifAtLeast(both, 1, func() { ofT.start("b.T", pitch) })
	return func() vec {
		ifAtLeast(both, 1, func() { t.past(w.offset, 0).set(ofT.next(scale, shift)) })
		c := ofG.next(scale, shift)
		g.past(w.offset, 0).set(c)
		return c
	}
}

// arctangent returns atan(τz)/(4·atan τ) for z in [−1, 1], given the remainder R for that τ. Writing it as
// z·(1/4 + (z²−1)·R(z²)) makes it exact at z = ±1, and keeps its relative accuracy near 0.
func arctangent(z vec, remainder []float64) vec {
	y := z.times(z)
	return horner(remainder, y)[0].timesPlus(y.minus(constant(1)), constant(0.25)).times(z)
}

// rectifier takes the two deviations, whose product is s. With p = s + |c| and w = √((s − |c|)·p), half the acute angle has
// the tangent w/p. What that lacks of π/8, whose tangent is τ, has the tangent τz, and
//
//	κ0 = 1/2 ± (1/4 + 2·atan(τz)/π),    z = (p − w/τ)/(p + τw),
//
// with the sign of c. On so short an interval, R needs only degree 9.
func rectifier(in pair, c vec) (values, slopes vec) {
	x, y := in.pixels(0)
	s, size := x.times(y), c.abs()
	apart, p := s.minus(size), s.plus(size)
	w := apart.times(p).andNot(apart.below(size.times(constant(0x1p-48)))).root()
	p = p.atLeast(constant(0x1p-1022))
	await(2)
	z := w.timesPlus(constant(-math.Sqrt2-1), p).over(w.timesPlus(constant(math.Sqrt2-1), p))
	endStage()
	arc := arctangent(z, octantPolynomial)
	in.look(z)
	slopes = arc.plus(constant(0.25)).timesPlus(in.cov.sign().xor(float("k.kink")), float("k.middle"))
	return slopes.timesPlus(in.cov, w.times(float("k.kinkOverPi"))), slopes
}

// halfAngle returns z = c/(s + w), which is the tangent of half of asin(c/s) if w = √(s² − c²), and 1/w.
// One division gives both. It ends a stage.
func halfAngle(c, s, w vec) (z, inverse vec) {
	q := s.plus(w)
	r, cw := constant(1).over(q.times(w)), c.times(w)
	endStage()
	return cw.times(r), q.times(r)
}

// erf takes √(a + 1/2) of each variance a.
func erf(in pair, c vec) (values, slopes vec) {
	x, y := in.pixels(0)
	s := x.times(y)
	w := s.minus(c).times(s.plus(c)).root()
	endStage()
	z, inverse := halfAngle(c, s, w)
	return arctangent(z, arctanPolynomial).times(constant(4)), inverse.times(constant(2 / math.Pi))
}

// gelu takes a, √(1 + a) and 1/(1 + a) of each variance a, and follows layer.GELU's Expect.
func gelu(in pair, c vec) (values, slopes vec) {
	a, b := in.pixels(0)
	x, y := in.pixels(1)
	p, q := in.pixels(2)
	ab, square, s, product, sum := a.times(b), c.times(c), x.times(y), p.times(q), p.plus(q)
	w := ab.minus(square).atLeast(constant(0)).plus(a.plus(b).plus(constant(1))).root()
	first, second := square.times(product), ab.times(product)
	endStage()
	second = second.times(w)
	z, inverse := halfAngle(c, s, w)
	valueTerms, slopeTerms := first.timesPlus(inverse, second), inverse.timesPlus(inverse, sum).times(inverse)
	both, overTwoPi := arctangent(z, arctanPolynomial).plus(constant(0.25)), constant(1/(2*math.Pi))
	return both.timesPlus(in.cov, valueTerms.times(overTwoPi)), slopeTerms.times(overTwoPi).timesPlus(in.cov, both)
}

// sine takes each variance, and follows layer.Sin's Expect. The polynomial of 2^f − 1 keeps
// the relative accuracy of exp(−2|c|) − 1.
func sine(in pair, c vec) (values, slopes vec) {
	const limit = 1023 * math.Ln2
	a, b := in.pixels(0)
	size := c.abs()
	gap := a.plus(b).times(constant(0.5)).minus(size).atLeast(constant(0)).atMost(constant(limit))
	size = size.atMost(constant(limit / 2))
	endStage()
	power, fraction := splitPower(gap, constant(-math.Log2E))
	fallPower, fallFraction := splitPower(size, constant(-2*math.Log2E))
	endStage()
	quotients := horner(exp2Polynomial[1:], fraction, fallFraction)
	half := quotients[0].timesPlus(fraction, constant(1)).times(power.times(constant(0.5)))
	fall := quotients[1].timesPlus(fallFraction.times(fallPower), fallPower.minus(constant(1)))
	return half.times(fall).abs().xor(in.cov.sign()), half.times(fall.plus(constant(2)))
}
