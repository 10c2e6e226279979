package curve

import (
	"fmt"
	"math"
)

// Ridge is the ridge as a function of the number of training points,
// λ(P) = Lambda·P^−Decay. It adds P·λ(P) to the diagonal of the Gram matrix.
// The zero value is no ridge.
type Ridge struct {
	Lambda, Decay float64
}

// At returns λ for p training points.
func (r Ridge) At(p float64) float64 { return r.Lambda * math.Pow(p, -r.Decay) }

func (r Ridge) check() error {
	switch {
	case !(r.Lambda >= 0) || math.IsInf(r.Lambda, 0):
		return fmt.Errorf("curve: the ridge must be finite and at least 0, not %v", r.Lambda)
	case !(r.Decay >= 0) || math.IsInf(r.Decay, 0):
		return fmt.Errorf("curve: the ridge's decay must be finite and at least 0, not %v", r.Decay)
	case r.Lambda == 0 && r.Decay != 0:
		return fmt.Errorf("curve: a decay of %v needs a ridge above 0", r.Decay)
	}
	return nil
}
