package spectrum

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Threshold returns the threshold of learning θ for p samples and the ridge λ, and ∂λ/∂θ there. A mode
// of eigenvalue Λ is learnt to the fraction Λ/(Λ+θ). See Eq. S7 of Favero, Cagnetta and Wyart (2021).
func (m Modes) Threshold(p, ridge float64) (theta, slope float64, err error) {
	floor := ridge + m.Tail/p
	if count := m.Count(); floor == 0 && count <= p {
		return 0, 1 - count/p, nil
	}
	// Divided by θ, the equation reads h(θ) = 1 with
	//
	//	h(θ) = (λ + Tail/p)/θ + Σ Λ/(Λ+θ) / p,
	//
	// which decreases. For a power-law spectrum log h is nearly linear in log θ,
	// so Newton's method runs in those variables, inside a bracket. At the root
	// ∂λ/∂θ equals −θh′(θ), a sum of positive terms that keeps its digits where
	// 1 − Σ Λ²/(Λ+θ)²/p would cancel.
	lo := math.Log(max(floor, 0x1p-1022))
	hi := math.Log(ridge + m.Trace()/p)
	if math.IsInf(hi, 0) {
		return 0, 0, errors.New("spectrum: the sum of the eigenvalues is out of the range of float64")
	}
	u := hi
	for range 200 {
		theta = math.Exp(u)
		var learnt, spread float64
		for _, mode := range slices.Backward(m.List) {
			inv := 1 / (mode.Eigenvalue + theta)
			n := mode.Multiplicity * (mode.Eigenvalue * inv)
			learnt += n
			spread += n * (theta * inv)
		}
		h := floor/theta + learnt/p
		slope = floor/theta + spread/p
		if h > 1 {
			lo = u
		} else {
			hi = u
		}
		step := math.Log(h) * h / slope
		if tol := 1e-14 * max(1, math.Abs(u)); math.Abs(step) <= tol || hi-lo <= tol {
			if math.Abs(h-1) > 1e-6 {
				break
			}
			return theta, slope, nil
		}
		if u += step; !(lo < u && u < hi) {
			u = (lo + hi) / 2
		}
	}
	return 0, 0, fmt.Errorf("spectrum: the threshold for %g samples is out of the range of float64", p)
}

// learntCount returns Σ Λ/(Λ+θ) over the listed modes.
func (m Modes) learntCount(theta float64) (learnt float64) {
	for _, mode := range m.List {
		if mode.Eigenvalue > 0 {
			learnt += mode.Multiplicity * mode.Eigenvalue / (mode.Eigenvalue + theta)
		}
	}
	return learnt
}

// Resolves reports whether the modes that m leaves out can be taken as unlearnt
// at the threshold θ. They can if even their sum is far below θ, or if the
// listed modes, which are larger, are themselves mostly unlearnt.
func (m Modes) Resolves(theta float64) bool {
	return m.Tail <= theta/100 || m.learntCount(theta) <= m.Count()/8
}

// traceRounding is the rounding error of Tail, which is a difference of two sums, relative to the trace.
const traceRounding = 1e-13

// HasFiniteRank reports whether m.List is the student's whole spectrum: Tail is only rounding, and the
// smallest eigenvalue is far above rounding, so the list did not merely decay into it.
func (m Modes) HasFiniteRank() bool {
	rounding := traceRounding * m.Trace()
	for _, mode := range m.List {
		if mode.Eigenvalue > 0 && mode.Eigenvalue < 1e5*rounding {
			return false
		}
	}
	return m.Tail <= rounding
}

// LostInRounding reports whether the eigenvalues that decide what is learnt at the threshold θ are
// smaller than the rounding of the trace.
func (m Modes) LostInRounding(theta float64) bool {
	return max(m.Tail, theta) <= traceRounding*m.Trace() && !m.HasFiniteRank() && m.learntCount(theta) > m.Count()/8
}
