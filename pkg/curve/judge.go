package curve

import (
	"fmt"
	"math"
	"slices"
)

// Resolved returns the sizes before the first whose error is lost in rounding.
func (c *Curve) Resolved() []int {
	if c.Unresolved == nil {
		return c.Sizes
	}
	return c.Sizes[:slices.Index(c.Sizes, c.Unresolved[0])]
}

// Judge compares a prediction at each of c.Sizes with the curve. It names the sizes at which they differ by more than 15% and
// by more than three standard errors or, after a single trial, by a factor of 2. It skips a prediction that is missing or NaN.
func (c *Curve) Judge(predicted []float64) []Rough {
	reasons := make([]string, min(len(c.Resolved()), len(predicted)))
	for j := range reasons {
		measured := c.Error[j]
		allowed := min(measured, predicted[j])
		if c.StdErr != nil {
			allowed = max(0.15*measured, 3*c.StdErr[j])
		}
		if math.Abs(predicted[j]-measured) > allowed {
			reasons[j] = "the measured error contradicts it; the formula fails for smooth kernels, in few dimensions and without a ridge"
		}
	}
	return groupByReason(c.Sizes, reasons)
}

// JudgeReach returns an error if the curve's [Extrapolation] to p examples lies outside the cases on which
// its ranges were calibrated.
func (c *Curve) JudgeReach(p float64) error {
	const calibratedSize, calibratedReach = 100, 100
	switch last := slices.Max(c.Sizes); {
	case last < calibratedSize:
		return fmt.Errorf("the curve ends at P = %d, and the ranges were calibrated on curves that reach %d or more", last, calibratedSize)
	case p > calibratedReach*float64(last):
		return fmt.Errorf("the size P = %.0f is over %d times the largest size measured, which is further than the ranges were calibrated", p, calibratedReach)
	}
	return nil
}
