package main

import "slices"

// stageSteps is the most steps of Horner's rule in one stage of a pipeline.
const stageSteps = 6

// horner returns the polynomial with the given coefficients, lowest first, at each x. It starts
// in the stage at hand, and ends as many stages as its degree needs.
func horner(coefficients []float64, x ...vec) []vec {
	degree := len(coefficients) - 1
	stages := (degree + stageSteps - 1) / stageSteps
	p := slices.Repeat([]vec{constant(coefficients[degree])}, len(x))
	for k := range degree {
		if k > 0 && k*stages/degree > (k-1)*stages/degree {
			endStage()
		}
		for i := range p {
			p[i] = p[i].timesPlus(x[i], constant(coefficients[degree-1-k]))
		}
	}
	return p
}

// splitPower writes 2^(rate·x) as power·2^fraction, for rate·x from −1023 to 0.
//
// The exponent splits into an integer n and a fraction in [−1/2, 1/2]. Adding
// 1.5·2⁵² + 1023 rounds it and leaves n + 1023 in the low bits, so that a shift
// makes the float 2ⁿ. At n = −1023 that float is 0, which is the underflow.
func splitPower(x, rate vec) (power, fraction vec) {
	rounder := constant(0x1.8p52 + 1023)
	n := x.timesPlus(rate, rounder)
	return n.toExponent(), x.timesPlus(rate, rounder.minus(n))
}

// decay returns 2^(rate·x), where x is v or its root, and rate·limit = −1023. A polynomial of
// degree 11 gives the power of the fraction, and is exactly 1 at 0.
func decay(v vec, ofRoot bool) vec {
	if ofRoot {
		v = v.root()
		await(3)
	}
	power, fraction := splitPower(v.atMost(float("limit")), float("rate"))
	endStage()
	return horner(exp2Polynomial, fraction)[0].times(power)
}

func exponential(ofRoot bool) {
	v, offset := integer("v"), number(0)
	var line pipeline
	useUp(integer("len(v)").copy(), f.lanes, func() {
		line.turn(offset, func(at word) { v.past(at, 0).set(decay(v.past(at, 0), ofRoot)) })
		offset.step(vectorBytes())
	})
	line.drain()
}
