package curve

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/interp"
)

// maxReach is the multiple of the largest measured size up to which a goal is looked for.
const maxReach = 1000

// A drift says how a curve may go on from its last size N, where its exponent is β and
// its relative noise is s. In the logarithm of the error, at t = log(P/N):
//
//	the prediction falls by  βt/(1 + slowing·t)
//	the low end lies below by   |level·s, slope·s·t, onset·t·√(100/N), steepening·β²·t|
//	the high end lies above by  |level·s, slope·s·t, flattening·β·t|
//
// where |…| is the root of the sum of squares.
type drift struct {
	slowing           float64
	level, slope      float64 // the pilot's noise, in the error and in the exponent
	onset, steepening float64 // learning may not have begun, and steep curves grow steeper
	flattening        float64 // towards a floor
}

// calibrated is the drift with the least interval score on the tuning tasks: see TestDriftIsTuned.
var calibrated = drift{slowing: 0.10, level: 2.19, slope: 0.90, onset: 0.54, steepening: 0.90, flattening: 0.34}

// A Range is a prediction, with ends that are meant to hold the truth nine times in ten.
type Range struct {
	Predicted, Low, High float64
}

// An Extrapolation continues a measured learning curve to sizes that were not measured.
//
// It starts from the error at the largest size and the exponent over the last two octaves.
// Exponents drift, so its ranges widen with the reach, and they take in the noise of the
// pilot, its test examples included. Their widths are empirical: they were calibrated on
// images, noisy tables and synthetic data, with pilots of 125 to 2000 examples, ridges from
// leave-one-out, and up to 80 times the largest size. A floor or an onset of learning that the pilot
// does not show can put the truth outside.
type Extrapolation struct {
	drift           drift
	first, last     float64                // the measured sizes
	logError, noise interp.PiecewiseLinear // against log P
	exponent        float64
	ceiling         float64
}

// Extrapolate continues a curve from [Measure], of squared errors or of error rates. The curve
// needs several trials, sizes that span a factor of 4 or more, and no error of 0.
// It is best to end at four fifths of the examples, and to halve from there.
func (c *Curve) Extrapolate() (*Extrapolation, error) {
	n := len(c.Sizes)
	switch {
	case c.sample == nil || !slices.Equal(c.sample.sizes, c.Sizes) || len(c.Error) != n:
		return nil, errors.New("curve: only a curve as it was measured on data can be extrapolated")
	case len(c.StdErr) != n:
		return nil, errors.New("curve: one trial does not tell the noise of a curve, so it cannot be extrapolated")
	case c.Sizes[n-1] < 4*c.Sizes[0]:
		return nil, fmt.Errorf("curve: to extrapolate, the sizes must span a factor of 4, and they go from %d to %d", c.Sizes[0], c.Sizes[n-1])
	}
	e := &Extrapolation{drift: calibrated, first: float64(c.Sizes[0]), last: float64(c.Sizes[n-1]), ceiling: math.Inf(1)}
	if c.sample.errorRate {
		e.ceiling = 1
	}
	logSizes, logErrors, noise := make([]float64, n), make([]float64, n), make([]float64, n)
	for j, v := range c.Error {
		if !(v > 0) || slices.Contains(c.Unresolved, c.Sizes[j]) {
			return nil, fmt.Errorf("curve: at P = %d the error is too small to measure, so it cannot be extrapolated", c.Sizes[j])
		}
		logSizes[j], logErrors[j], noise[j] = math.Log(float64(c.Sizes[j])), math.Log(v), math.Hypot(c.sample.testSetError[j], c.StdErr[j])/v
	}
	if err := errors.Join(e.logError.Fit(logSizes, logErrors), e.noise.Fit(logSizes, noise)); err != nil {
		return nil, err
	}
	e.exponent = (e.logError.Predict(math.Log(e.last/4)) - logErrors[n-1]) / math.Log(4)
	return e, nil
}

// At returns the error with p training examples. Among the measured sizes it interpolates, and
// the range is the pilot's noise alone. Below them it returns NaNs.
func (e *Extrapolation) At(p float64) Range {
	if !(p >= e.first) {
		return Range{math.NaN(), math.NaN(), math.NaN()}
	}
	d, t, beta := e.drift, max(0, math.Log(p/e.last)), max(0, e.exponent)
	centre := e.logError.Predict(math.Log(p)) - beta*t/(1+d.slowing*t) // Predict is constant past the last size
	noise := e.noise.Predict(math.Log(p)) * math.Hypot(d.level, d.slope*t)
	below := math.Hypot(noise, t*math.Hypot(d.onset*math.Sqrt(100/e.last), d.steepening*beta*beta))
	above := math.Hypot(noise, t*d.flattening*e.exponent)
	return Range{Predicted: math.Exp(centre), Low: math.Exp(centre - below), High: min(math.Exp(centre+above), e.ceiling)}
}

// Examples returns the number of training examples that bring the error down to the goal: the
// sizes at which the prediction and the two ends of [Extrapolation.At] first reach it. One that
// does not by 1000 times the largest measured size gives +Inf, so the range may be open-ended.
// One that does at the smallest measured size gives that size, though fewer may do.
func (e *Extrapolation) Examples(goal float64) Range {
	first := func(end func(Range) float64) float64 {
		for p := e.first; p <= maxReach*e.last; p = math.Ceil(1.001 * p) {
			if end(e.At(p)) <= goal {
				return p
			}
		}
		return math.Inf(1)
	}
	return Range{
		Predicted: first(func(r Range) float64 { return r.Predicted }),
		Low:       first(func(r Range) float64 { return r.Low }),
		High:      first(func(r Range) float64 { return r.High }),
	}
}
