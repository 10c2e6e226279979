package regress

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// Flow returns A⁻¹·(I − exp(−tA/P))·y: the weights that gradient flow from the zero
// function reaches at the time t ≥ 0. A finite time costs what [Factorization.Filter]
// does, and t = +Inf is [Factorization.Solve].
func (f *Factorization) Flow(y mat.Matrix, time float64) (*mat.Dense, error) {
	if err := checkTime(time); err != nil {
		return nil, err
	}
	if math.IsInf(time, 1) {
		return f.Solve(y)
	}
	rate := time / float64(f.points)
	return f.Filter(func(a float64) float64 { return -math.Expm1(-rate*a) / a }, y)
}

func checkTime(time float64) error {
	if !(time >= 0) {
		return fmt.Errorf("regress: the time must be at least 0, not %v", time)
	}
	return nil
}
