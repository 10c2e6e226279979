package curve

import (
	"errors"
	"math"

	"github.com/convspectra/convspectra/pkg/spectrum"
)

// modesFor returns the modes for the sizes of o, given a function that lists those for
// interpolating a number of samples.
//
// The ridge λ leaves the threshold θ where P·(1 − λ/θ) samples would without one. So if P
// itself is out of reach, a short list estimates that number, and the lists grow until
// one serves its own estimate.
func modesFor(o Options, list func(samples int) (spectrum.Modes, error)) (spectrum.Modes, error) {
	const first, growth = 64, 64
	last := len(o.Sizes) - 1
	modes, tooCostly := list(o.Sizes[last])
	if tooCostly == nil && fallsJustShort(withoutRounding(modes), o, last) {
		if longer, err := list(4 * min(o.Sizes[last], math.MaxInt/4)); err == nil {
			modes = longer
		}
	}
	if !errors.Is(tooCostly, spectrum.ErrTooCostly) || o.Conditions(last).likeRidge() == 0 {
		return withoutRounding(modes), tooCostly
	}
	for samples := float64(first); samples < float64(o.Sizes[last]); {
		modes, err := list(int(samples))
		if err != nil {
			break
		}
		var needed float64
		for i, size := range o.Sizes {
			theta, _, err := threshold(modes, float64(size), o.Conditions(i).likeRidge())
			if err != nil {
				return spectrum.Modes{}, err
			}
			needed = max(needed, learntCount(modes, theta)+modes.Tail/theta)
		}
		if needed <= samples {
			return withoutRounding(modes), nil
		}
		samples = math.Ceil(min(1.25*needed, growth*samples))
	}
	return spectrum.Modes{}, tooCostly
}

// fallsJustShort reports whether a list that reaches well below the threshold still leaves
// out too much to serve size i, as one of few dimensions can.
func fallsJustShort(m spectrum.Modes, o Options, i int) bool {
	theta, _, err := threshold(m, float64(o.Sizes[i]), o.Conditions(i).likeRidge())
	return err == nil && !resolves(m, theta) && learntCount(m, theta) <= m.Count()/2
}

// traceRounding is the error of a trace less the eigenvalues listed, relative to the trace.
const traceRounding = 1e-13

// ends reports whether the student has finite rank: nothing but rounding is left of its
// trace, and the eigenvalues stop far above that instead of sinking into it.
func ends(m spectrum.Modes) bool {
	rounding := traceRounding * m.Trace()
	for _, mode := range m.List {
		if mode.Eigenvalue > 0 && mode.Eigenvalue < 1e5*rounding {
			return false
		}
	}
	return m.Tail <= rounding
}

// withoutRounding empties the remainders of a finite spectrum that are only rounding.
func withoutRounding(m spectrum.Modes) spectrum.Modes {
	if ends(m) {
		if m.Tail = 0; m.Unlearnable <= traceRounding*m.Power() {
			m.Unlearnable = 0
		}
	}
	return m
}

// learntCount returns Σ Λ/(Λ+θ) over the listed modes.
func learntCount(m spectrum.Modes, theta float64) (learnt float64) {
	for _, mode := range m.List {
		if mode.Eigenvalue > 0 {
			learnt += mode.Multiplicity * mode.Eigenvalue / (mode.Eigenvalue + theta)
		}
	}
	return learnt
}

// resolves reports whether the modes that m leaves out can be taken as unlearnt
// at the threshold θ. They can if even their sum is far below θ, or if the
// listed modes, which are larger, are themselves mostly unlearnt.
func resolves(m spectrum.Modes, theta float64) bool {
	return m.Tail <= theta/100 || learntCount(m, theta) <= m.Count()/8
}
