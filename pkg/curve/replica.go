package curve

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/convspectra/convspectra/pkg/spectrum"
)

// A Prediction is the replica formula's account of one sample size.
type Prediction struct {
	// Error is the mean squared error on new points.
	Error float64

	// Threshold is θ. Modes with an eigenvalue far above it are learnt,
	// and those far below it are not.
	Threshold float64

	// Derivative is ∂θ/∂λ. It is at least 1, and is the factor by which
	// the randomness of the sample raises the error.
	Derivative float64
}

// Replica predicts the error of kernel ridge regression on p samples from the
// spectrum alone, by equations S6 and S7 of Favero, Cagnetta and Wyart (2021).
// With eigenvalues Λ, target powers E|c|² and the ridge λ, which adds pλ to
// the diagonal of the Gram matrix,
//
//	θ     = λ + (Tail + Σ Λθ/(Λ+θ)) / p
//	∂θ/∂λ = 1 / (1 − Σ Λ²/(Λ+θ)² / p)
//	ε     = ∂θ/∂λ · (Unlearnable + Σ E|c|² θ²/(Λ+θ)²).
//
// The formula treats the eigenfunctions as Gaussian variables. It is good to
// about 1% for local and convolutional kernels with several patches, and too
// low for a ridgeless kernel of one or two variables (by 25% on the circle).
//
// With no ridge, no tail and p ≥ m.Count(), θ is 0. At p = m.Count() exactly,
// the peak of double descent, Derivative is +Inf, and so is Error if any
// power is unlearnable.
//
// If m.Points is set, as it is on the hypercube, the formula also allows for samples that repeat
// a point. It then takes the eigenfunctions to be a random orthonormal basis on so many points.
func Replica(m spectrum.Modes, p, ridge float64) (Prediction, error) {
	return ReplicaUnder(m, p, Conditions{Ridge: ridge})
}

// ReplicaUnder is [Replica] with noise on the labels, and for a fit that stops early.
//
// Noise of variance σ² adds σ²·(∂θ/∂λ − 1) to the error, as in Canatar, Bordelon and
// Pehlevan (2021). The fit at time t is an inverse Laplace transform of the ridge fit,
// so its error follows from the formula at pairs of complex ridges. That integral is
// refined until it holds to 1e-8, or to the rounding of its terms, below which the
// error is given as 0. Threshold and Derivative are then those of the ridge λ + 1/t,
// which learns about as much.
func ReplicaUnder(m spectrum.Modes, p float64, c Conditions) (Prediction, error) {
	if err := checkReplica(m, p, c); err != nil {
		return Prediction{}, err
	}
	pred, err := ridgeReplica(m, p, c.effectiveRidge(), c.Noise)
	if err == nil && stopsEarly(c.Time) {
		pred.Error, err = population{m, p}.flow(c, pred.Threshold).error()
	}
	return pred, err
}

// Learnt predicts, for each of m.List, the fraction of the target's coefficient that the
// fit has on average over training sets. At the end of training it is Λ/(Λ+θ). Noise has
// mean 0, and does not change it.
func Learnt(m spectrum.Modes, p float64, c Conditions) ([]float64, error) {
	if err := checkReplica(m, p, c); err != nil {
		return nil, err
	}
	pred, err := ridgeReplica(m, p, c.effectiveRidge(), 0)
	if err != nil {
		return nil, err
	}
	theta := pred.Threshold
	if stopsEarly(c.Time) {
		return population{m, p}.flow(c, theta).learnt()
	}
	learnt := make([]float64, len(m.List))
	for i, mode := range m.List {
		if mode.Eigenvalue > 0 {
			learnt[i] = mode.Eigenvalue / (mode.Eigenvalue + theta)
		}
	}
	return learnt, nil
}

func checkReplica(m spectrum.Modes, p float64, c Conditions) error {
	if !(p > 0) || math.IsInf(p, 1) {
		return fmt.Errorf("curve: the number of samples is %g: it must be positive and finite", p)
	}
	return cmp.Or(m.Validate(), c.check())
}

// ridgeReplica is the formula at the end of training.
func ridgeReplica(m spectrum.Modes, p, ridge, noise float64) (Prediction, error) {
	if finite := newFinitePopulation(m, p); finite != nil {
		return finite.replica(ridge, noise), nil
	}
	theta, slope, err := m.Threshold(p, ridge)
	if err != nil {
		return Prediction{}, err
	}
	bias, fitted := m.Unlearnable, 0.0 // fitted/p is 1 − slope, without the cancellation
	for _, mode := range slices.Backward(m.List) {
		missed, learnt := 1.0, 0.0
		if mode.Eigenvalue > 0 {
			missed, learnt = theta/(mode.Eigenvalue+theta), mode.Eigenvalue/(mode.Eigenvalue+theta)
		}
		bias += mode.Multiplicity * mode.Power * missed * missed
		fitted += mode.Multiplicity * learnt * learnt
	}
	pred := Prediction{Threshold: theta, Derivative: 1 / slope}
	if source := bias + noise*fitted/p; source > 0 {
		pred.Error = source * pred.Derivative
	}
	return pred, nil
}

// TailSum returns B(p) of Favero, Cagnetta and Wyart (2021): the target's
// power outside the student's p leading eigenfunctions, m.Unlearnable
// included. A mode that the cut splits counts in proportion. Without a ridge
// the error decays as B(p) does, unless the target is so smooth that the
// student saturates.
func TailSum(m spectrum.Modes, p float64) (float64, error) {
	if err := m.Validate(); err != nil {
		return 0, err
	}
	if !(p >= 0) {
		return 0, fmt.Errorf("curve: the number of modes is %g: it must not be negative", p)
	}
	m.List = slices.Clone(m.List)
	m.Sort()
	for i := range m.List {
		mode := &m.List[i]
		if p == 0 || mode.Eigenvalue == 0 {
			break
		}
		learnt := min(p, mode.Multiplicity)
		mode.Multiplicity -= learnt
		p -= learnt
	}
	return m.Power(), nil
}
