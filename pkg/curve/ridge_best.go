package curve

import (
	"context"
	"errors"
	"math"
	"strconv"

	"github.com/convspectra/convspectra/pkg/spectrum"
)

// BestRidge returns the ridge λ ≥ 0 for which [ReplicaUnder] predicts the least error at
// the end of training. For a student that is its own teacher it is noise/p, which makes
// the fit the posterior mean. If it is best to learn nothing, the result is about 10⁶
// times the student's trace.
func BestRidge(m spectrum.Modes, p, noise float64) (float64, error) {
	if err := checkReplica(m, p, Conditions{Noise: noise}); err != nil {
		return 0, err
	}
	return minimizeOverRidge(m, p, func(ridge float64) (float64, error) {
		pred, err := ridgeReplica(m, p, ridge, noise)
		return pred.Error, err
	})
}

// minimizeOverRidge returns the ridge at which errorAt is least. The error may have several
// minima, so a scan over all the ridges that matter to m finds the lowest, and a
// search by golden sections refines it. It returns 0 unless a ridge lowers the error by more
// than rounding.
func minimizeOverRidge(m spectrum.Modes, p float64, errorAt func(ridge float64) (float64, error)) (float64, error) {
	const (
		reach = 1e6 // a ridge this far from the spectrum changes nothing more
		step  = 0.5 // of the scan, in log λ
		gain  = 1e-10
	)
	lowest, _, err := m.Threshold(p, 0)
	if err != nil || m.Trace() == 0 {
		return 0, err
	}
	if lowest == 0 { // every mode is learnt, and a ridge matters where it spoils the last digits
		lowest = m.Trace()
		for _, mode := range m.List {
			if mode.Eigenvalue > 0 {
				lowest = min(lowest, mode.Eigenvalue)
			}
		}
		lowest /= reach * max(1, p)
	}
	ridgeless, err := errorAt(0)
	at := func(u float64) (e float64) {
		if err == nil {
			e, err = errorAt(math.Exp(u))
		}
		return e
	}
	best, least := 0.0, math.Inf(1)
	for u := math.Log(m.Trace()) + math.Log(reach); u > math.Log(lowest)-math.Log(reach); u -= step {
		if e := at(u); e < least {
			best, least = u, e
		}
	}
	// Each round looks into the wider side of the bracket round the best point so far.
	for far, near := best+step, best-step; math.Abs(far-near) > 1e-8; {
		if math.Abs(far-best) < math.Abs(near-best) {
			far, near = near, far
		}
		u := best + (far-best)/(math.Phi*math.Phi)
		if e := at(u); e < least {
			near, best, least = best, u, e
		} else {
			far = u
		}
	}
	if err != nil || least >= ridgeless*(1-gain) {
		return 0, err
	}
	return math.Exp(best), nil
}

// bestRidges returns best at each size, to four digits.
func bestRidges(ctx context.Context, o Options, best func(p, noise float64) (float64, error)) ([]float64, error) {
	if stopsEarly(o.Time) {
		return nil, errors.New("curve: the best ridge is that of a fit trained to the end, so it cannot go with a time")
	}
	return eachSize(ctx, o, func(p float64, c Conditions) (float64, error) {
		ridge, err := best(p, c.Noise)
		if err != nil {
			return 0, err
		}
		return strconv.ParseFloat(strconv.FormatFloat(ridge, 'e', 3, 64), 64)
	})
}
