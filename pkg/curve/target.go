package curve

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// fixedField returns a function's values at the points x. The field of its kernel is a
// random multiple of them, which would only add noise.
func fixedField(target *lowered.Target, x *mat.Dense) (f field, err error) {
	defer parallel.Recover(&err, "curve: the target")
	f.values = make([]float64, rowsOf(x))
	for i := range f.values {
		f.values[i] = target.Value(x.RawRowView(i))
	}
	if finite.Index(f.values) >= 0 {
		return f, fmt.Errorf("curve: %v has a value that is not finite", target.Text)
	}
	f.noise = math.Pow(kernelRounding*floats.Norm(f.values, math.Inf(1)), 2)
	return f, nil
}

// maxUnresolved is the share of a predicted error that may depend on unresolved power.
const maxUnresolved = 0.05

// checkProjection refuses a prediction that takes a target's unresolved power for
// unlearnt, if the student may have learnt enough of it to matter.
func checkProjection(m spectrum.Modes, p float64, pred Prediction) error {
	u := m.Unresolved
	if u.Power == 0 || u.Eigenvalue == 0 {
		return nil
	}
	missed := pred.Threshold / (u.Eigenvalue + pred.Threshold)
	if atStake := u.Power * (1 - missed*missed) * pred.Derivative; atStake > maxUnresolved*pred.Error {
		return fmt.Errorf("curve: no prediction at P = %.0f: %w: the target's projection leaves a power of %.2g unresolved, "+
			"and the student may have learnt enough of it to lower an error of %.2g by %.2g; use fewer samples, or a function of fewer pixels",
			p, spectrum.ErrTooCostly, u.Power, pred.Error, min(atStake, pred.Error))
	}
	return nil
}
