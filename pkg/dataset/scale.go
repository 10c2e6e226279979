package dataset

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
)

// A Scaler standardises inputs: it maps a value v of channel c to
// (v − Mean[c]) / Scale[c]. Column j belongs to channel j mod len(Mean).
type Scaler struct {
	Mean, Scale []float64
}

// NewScaler returns the scaler that gives each channel of x the mean 0 and the
// variance 1. All the pixels of a channel are scaled alike, so a convolutional
// kernel stays invariant to shifts. If channels is 0, each column is a channel
// of its own, as suits a table. A constant channel is only centred.
//
// A channel that varies only by rounding (0.3 and 0.1+0.2, say) is treated as
// constant too. That is so if its n values have a standard deviation of at most
// min(n, 64)·2⁻⁵² of their mean, which up to 64 values is scikit-learn's test. The test
// is relative, so a channel of tiny values is scaled as any other.
// Whole numbers below 2⁵² are taken to be exact.
func NewScaler(x mat.Matrix, channels int) (*Scaler, error) {
	rows, columns := x.Dims()
	if channels == 0 {
		channels = columns
	}
	if rows == 0 || channels <= 0 || columns%channels != 0 {
		return nil, fmt.Errorf("dataset: a %d×%d matrix does not hold pixels of %d channels", rows, columns, channels)
	}
	if err := finite.Check("the data", x); err != nil {
		return nil, err
	}
	each := func(visit func(c int, v float64)) {
		for i := range rows {
			for j := range columns {
				visit(j%channels, x.At(i, j))
			}
		}
	}
	// The sums are of differences from the first value, in units of the largest
	// one, so that a constant channel has no variance at all and no square overflows.
	n := float64(rows * columns / channels)
	first := mat.Row(nil, 0, x)
	unit, shift := make([]float64, channels), make([]float64, channels)
	inexact := make([]bool, channels)
	s := &Scaler{Mean: make([]float64, channels), Scale: make([]float64, channels)}
	each(func(c int, v float64) {
		unit[c] = max(unit[c], math.Abs(v-first[c]))
		shift[c] += (v - first[c]) / n
		inexact[c] = inexact[c] || v != math.Trunc(v) || math.Abs(v) >= 1<<52
	})
	each(func(c int, v float64) {
		if unit[c] > 0 {
			d := (v - first[c] - shift[c]) / unit[c]
			s.Scale[c] += d * d / n
		}
	})
	for c := range channels {
		s.Mean[c], s.Scale[c] = first[c]+shift[c], unit[c]*math.Sqrt(s.Scale[c])
		if math.IsNaN(s.Scale[c]) {
			return nil, fmt.Errorf("dataset: the range of channel %d overflows a float64", c+1)
		}
		if s.Scale[c] == 0 || inexact[c] && s.Scale[c] <= min(n, 64)*0x1p-52*math.Abs(s.Mean[c]) {
			// The rounding of a huge value is itself large, and is scaled down to 2⁻²⁶.
			s.Scale[c] = max(1, s.Scale[c]*0x1p26)
		}
	}
	return s, nil
}

// Apply returns a standardised copy of x. It panics unless the rows of x are
// made of whole pixels.
func (s *Scaler) Apply(x mat.Matrix) *mat.Dense {
	channels := len(s.Mean)
	if _, columns := x.Dims(); columns%channels != 0 {
		panic(mat.ErrShape)
	}
	var out mat.Dense
	out.Apply(func(_, j int, v float64) float64 { return (v - s.Mean[j%channels]) / s.Scale[j%channels] }, x)
	return &out
}
