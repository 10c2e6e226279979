package curve

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A PowerLaw is the function Prefactor·x^−Exponent. The exponent of a falling
// curve is positive: it is the β of ε ∝ P^−β.
type PowerLaw struct {
	Exponent  float64
	StdErr    float64 // of Exponent
	Prefactor float64
}

// At returns the law's value at x.
func (l PowerLaw) At(x float64) float64 { return l.Prefactor * math.Pow(x, -l.Exponent) }

// FitPowerLaw fits a power law to positive values by unweighted least squares
// of log y on log x. The standard error comes from the scatter about the line,
// and is 0 for two points. For a measured curve, whose noise is known, use
// [Curve.Fit].
func FitPowerLaw(x, y []float64) (PowerLaw, error) {
	law, _, err := fitLogs(x, y)
	return law, err
}

// fitLogs also returns the derivative of the exponent by each log y.
func fitLogs(x, y []float64) (law PowerLaw, sensitivity []float64, err error) {
	u, v, err := logs(x, y)
	if err != nil {
		return law, nil, err
	}
	if floats.Min(u) == floats.Max(u) {
		return law, nil, errors.New("curve: a power law needs two different values of x")
	}
	meanU, meanV := stat.Mean(u, nil), stat.Mean(v, nil)
	floats.AddConst(-meanU, u)
	floats.AddConst(-meanV, v)
	spread := floats.Dot(u, u)
	sensitivity = floats.ScaleTo(make([]float64, len(u)), -1/spread, u)
	law.Exponent = floats.Dot(sensitivity, v)
	law.Prefactor = math.Exp(meanV + law.Exponent*meanU)
	if len(u) > 2 {
		floats.AddScaled(v, law.Exponent, u)
		law.StdErr = floats.Norm(v, 2) / math.Sqrt(float64(len(u)-2)*spread)
	}
	return law, sensitivity, nil
}

// LocalExponents returns the exponent −Δlog y/Δlog x between each two
// neighbouring points, and the geometric means of their x. It shows whether a
// curve has reached its asymptote.
func LocalExponents(x, y []float64) (mid, exponents []float64, err error) {
	u, v, err := logs(x, y)
	if err != nil {
		return nil, nil, err
	}
	for i := 1; i < len(u); i++ {
		if u[i] == u[i-1] {
			return nil, nil, fmt.Errorf("curve: points %d and %d have the same x, %v", i, i+1, x[i])
		}
		mid = append(mid, math.Sqrt(x[i-1])*math.Sqrt(x[i]))
		exponents = append(exponents, (v[i-1]-v[i])/(u[i]-u[i-1]))
	}
	return mid, exponents, nil
}

func logs(x, y []float64) (u, v []float64, err error) {
	if len(x) != len(y) {
		return nil, nil, fmt.Errorf("curve: there are %d values of x and %d of y", len(x), len(y))
	}
	if len(x) < 2 {
		return nil, nil, fmt.Errorf("curve: a power law needs at least two points, not %d", len(x))
	}
	for i := range x {
		if !(min(x[i], y[i]) > 0 && max(x[i], y[i]) <= math.MaxFloat64) {
			return nil, nil, fmt.Errorf("curve: a power law needs positive, finite values, but point %d is (%v, %v)", i+1, x[i], y[i])
		}
		u, v = append(u, math.Log(x[i])), append(v, math.Log(y[i]))
	}
	return u, v, nil
}
