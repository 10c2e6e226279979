package curve

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// Conditions say how a student is fitted at one size. The zero value interpolates clean labels.
type Conditions struct {
	// Ridge is λ, which adds Pλ to the diagonal of the Gram matrix K.
	Ridge float64

	// Noise is the variance of the noise on each training label.
	Noise float64

	// Time is t, at which gradient flow from the zero function on the loss
	// (1/2P)·Σ(f − y)² stops: f = kᵀA⁻¹(I − exp(−tA/P))y, with A = K + PλI.
	// Both 0 and +Inf mean that it runs to the end.
	Time float64
}

// Conditions returns the ridge, noise and time of the fit at o.Sizes[i].
func (o Options) Conditions(i int) Conditions {
	c := Conditions{Ridge: o.Ridge.At(float64(o.Sizes[i])), Noise: o.Noise, Time: o.Time}
	if i < len(o.Ridges) {
		c.Ridge = o.Ridges[i]
	}
	return c
}

// The range of a finite time, whose square must not overflow.
const (
	minTime = 1e-100
	maxTime = 1e100
)

// stopsEarly reports whether a fit stops before the end of training.
func stopsEarly(time float64) bool { return time > 0 && !math.IsInf(time, 1) }

// endTime returns the time at which training ends, which may be +Inf.
func (o Options) endTime() float64 { return cmp.Or(o.Time, math.Inf(1)) }

// effectiveRidge returns the ridge that learns about as much at the end of training as c does.
func (c Conditions) effectiveRidge() float64 {
	if stopsEarly(c.Time) {
		return c.Ridge + 1/c.Time
	}
	return c.Ridge
}

func (c Conditions) check() error {
	switch {
	case !(c.Ridge >= 0) || math.IsInf(c.Ridge, 1):
		return fmt.Errorf("curve: the ridge is %g: it must be finite and not negative", c.Ridge)
	case !(c.Noise >= 0) || math.IsInf(c.Noise, 1):
		return fmt.Errorf("curve: the noise is %g: it is a variance, and must be finite and not negative", c.Noise)
	case c.Time != 0:
		return checkTime(c.Time)
	}
	return nil
}

func checkTime(time float64) error {
	switch {
	case !(time > 0):
		return fmt.Errorf("curve: the time is %g: it must be above 0", time)
	case stopsEarly(time) && (time < minTime || time > maxTime):
		return fmt.Errorf("curve: the time is %g: it must be from %g to %g, or infinite", time, minTime, maxTime)
	}
	return nil
}

// checkConditions checks the options that a prediction uses.
func (o Options) checkConditions() error {
	if err := cmp.Or(checkSizes(o.Sizes), o.Ridge.check()); err != nil {
		return err
	}
	switch {
	case len(o.Ridges) > 0 && o.Ridge != Ridge{}:
		return errors.New("curve: give a ridge or a list of ridges, not both")
	case len(o.Ridges) > 0 && len(o.Ridges) != len(o.Sizes):
		return fmt.Errorf("curve: there are %d ridges for %d sizes", len(o.Ridges), len(o.Sizes))
	}
	for i := range o.Sizes {
		if err := o.Conditions(i).check(); err != nil {
			return err
		}
	}
	return nil
}

// checkTimes checks a list that takes the place of o.Time.
func (o Options) checkTimes(times []float64) error {
	switch {
	case len(times) == 0:
		return errors.New("curve: there are no times")
	case o.Time != 0:
		return errors.New("curve: give a time or a list of times, not both")
	}
	for _, time := range times {
		if err := checkTime(time); err != nil {
			return err
		}
	}
	return nil
}
