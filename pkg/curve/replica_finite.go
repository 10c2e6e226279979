package curve

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/pkg/spectrum"
)

// On a domain of N points, p samples fall on each a Poisson number c of times, whose mean is α = p/N.
// The usual formula takes every sample to be new, and has a ridgeless fit learn everything at p = N,
// when a share e^(−α) of the points is still unseen. So here the eigenfunctions are taken to be the columns
// of a random orthogonal matrix of order N, where that formula takes them to be Gaussian.
//
// Modes and points then have symmetric roles. A mode is learnt to the fraction L = Λ/(Λ+θ) and a point
// to u = c/(c+r), and both have the same mean ℓ. The two thresholds are tied by θ·r·ℓ = α·λ·(1−ℓ). Two fits'
// errors on one sample have the mean product
//
//	(Σ E|c|²(1−L)(1−L′) + σ²·q·⟨LL′⟩/(ℓℓ′)·⟨c/((c+r)(c+r′))⟩) / (q − (1−q)·cov(L,L′)/(ℓℓ′)),
//
// where q = (1−ℓ)(1−ℓ′)/⟨(1−u)(1−u′)⟩. As α → 0 this is the usual formula.

// minRepeatRate is the α below which that formula is used as it is.
const minRepeatRate = 1e-4

// A finitePopulation is p samples drawn from finitely many points.
type finitePopulation struct {
	list                []spectrum.Mode // one for each point; the last holds what a spectrum leaves out
	points, alpha       float64
	trace               float64
	within              float64   // the target's variance among the inputs that count as one point
	counts, probability []float64 // the Poisson law of c
}

// newFinitePopulation returns nil unless p samples from the domain of m are likely to repeat.
func newFinitePopulation(m spectrum.Modes, p float64) *finitePopulation {
	if m.Points == 0 || p < minRepeatRate*m.Points || m.Count() == 0 {
		return nil
	}
	e := &finitePopulation{list: m.List, points: m.Points, alpha: p / m.Points, trace: m.Trace()}
	rest := m.Points
	for _, mode := range m.List {
		rest -= mode.Multiplicity
	}
	if rest > 1e-9*m.Points {
		e.list = append(slices.Clone(m.List), spectrum.Mode{Eigenvalue: m.Tail / rest, Multiplicity: rest, Power: m.Unlearnable / rest})
	} else {
		e.within = m.Unlearnable
	}
	// Where the law is wide and smooth, a few of the counts stand for all.
	deviation := math.Sqrt(e.alpha)
	for c := max(0, math.Floor(e.alpha-12*deviation)); c < e.alpha+12*deviation+12; c += max(1, math.Floor(deviation/4)) {
		logFactorial, _ := math.Lgamma(c + 1)
		e.counts, e.probability = append(e.counts, c), append(e.probability, c*math.Log(e.alpha)-logFactorial)
	}
	top := floats.Max(e.probability)
	for i, logarithm := range e.probability {
		e.probability[i] = math.Exp(logarithm - top)
	}
	floats.Scale(1/floats.Sum(e.probability), e.probability)
	return e
}

// pointThreshold returns r, and the derivative of log r in θ.
func (e *finitePopulation) pointThreshold(ridge, theta complex128) (r, logSlope complex128) {
	var above, below, aboveSlope, belowSlope complex128
	for _, mode := range e.list {
		eigenvalue := complex(mode.Eigenvalue, 0)
		inverse := 1 / (eigenvalue + theta)
		term := complex(mode.Multiplicity, 0) * inverse
		above, aboveSlope = above+term, aboveSlope-term*inverse
		below, belowSlope = below+term*eigenvalue, belowSlope-term*inverse*eigenvalue
	}
	return complex(e.alpha, 0) * ridge * above / below, aboveSlope/above - belowSlope/below
}

// ridge returns θ/α·⟨c/(c+r)⟩/⟨1/(c+r)⟩, with the r of the wanted ridge. The two ridges agree
// only at the threshold. An r below the real axis belongs to no fit, and gives NaN.
func (e *finitePopulation) ridge(theta, wanted complex128) (ridge, slope complex128) {
	r, logSlope := e.pointThreshold(wanted, theta)
	if imag(r) < 0 {
		return cmplx.NaN(), cmplx.NaN()
	}
	var above, below, aboveSlope, belowSlope complex128 // the slopes are in log r
	for i, count := range e.counts {
		c := complex(count, 0)
		term, missed := complex(e.probability[i], 0)/(c+r), r/(c+r)
		above, aboveSlope = above+term*c, aboveSlope-term*c*missed
		below, belowSlope = below+term, belowSlope-term*missed
	}
	ridge = theta / complex(e.alpha, 0) * above / below
	return ridge, ridge * (1/theta + (aboveSlope/above-belowSlope/below)*logSlope)
}

// tinyRidge, times the trace, stands for the ridge 0, at which one of the two thresholds vanishes.
const tinyRidge = 1e-60

// threshold returns θ for a real ridge, by bisection, and the positive ridge that it has used.
func (e *finitePopulation) threshold(ridge float64) (theta, used float64) {
	used = max(ridge, tinyRidge*e.trace)
	low, high := used, 2*(1+e.alpha)*(used+e.trace/(e.alpha*e.points))
	for high > low*(1+1e-14) {
		theta = math.Sqrt(low) * math.Sqrt(high)
		if implied, _ := e.ridge(complex(theta, 0), complex(used, 0)); real(implied) < used {
			low = theta
		} else {
			high = theta
		}
	}
	return high, used
}

func (e *finitePopulation) fit(ridge, theta complex128) complexFit {
	f := newComplexFit(e.list, 0, theta)
	f.pointThreshold, _ = e.pointThreshold(ridge, theta)
	for k, mode := range e.list {
		share := complex(mode.Multiplicity/e.points, 0)
		f.meanLearnt, f.meanMissed = f.meanLearnt+share*f.learnt[k], f.meanMissed+share*f.missed[k]
	}
	return f
}

// product returns the mean product of the errors of a and of b, or of b's conjugate, and the factor ∂θ/∂λ in it.
func (e *finitePopulation) product(a, b complexFit, conjugate bool, noise float64) (product, factor complex128) {
	of := func(z complex128) complex128 { return z }
	if conjugate {
		of = cmplx.Conj
	}
	// deviation returns a fraction less the mean ℓ, over ℓ. It keeps its digits near 0 and near 1.
	deviation := func(f *complexFit, learnt, missed complex128) complex128 {
		return learnt*f.meanMissed/f.meanLearnt - missed
	}
	var bias, amongModes complex128
	for k, mode := range e.list {
		bias += complex(mode.Multiplicity*mode.Power, 0) * a.missed[k] * of(b.missed[k])
		amongModes += complex(mode.Multiplicity/e.points, 0) * deviation(&a, a.learnt[k], a.missed[k]) * of(deviation(&b, b.learnt[k], b.missed[k]))
	}
	var missed, amongPoints, labels complex128
	for i, count := range e.counts {
		c, probability, r, s := complex(count, 0), complex(e.probability[i], 0), a.pointThreshold, b.pointThreshold
		missed += probability * r / (c + r) * of(s/(c+s))
		labels += probability * c / (c + r) / of(c+s)
		amongPoints += probability * deviation(&a, c/(c+r), r/(c+r)) * of(deviation(&b, c/(c+s), s/(c+s)))
	}
	q, rest := a.meanMissed*of(b.meanMissed)/missed, a.meanLearnt*of(b.meanLearnt)*amongPoints/missed // their sum is 1
	factor = 1 / (q - rest*amongModes)
	return complex(e.within, 0) + (bias+complex(noise+e.within, 0)*q*(1+amongModes)*labels)*factor, factor
}

// replica is [ridgeReplica] on a finite domain.
func (e *finitePopulation) replica(ridge, noise float64) Prediction {
	theta, used := e.threshold(ridge)
	fit := e.fit(complex(used, 0), complex(theta, 0))
	product, factor := e.product(fit, fit, false, noise)
	pred := Prediction{Error: real(product), Threshold: theta, Derivative: real(factor)}
	if !(pred.Derivative > 0) { // rounding, at the interpolation peak
		pred.Error, pred.Derivative = math.Inf(1), math.Inf(1)
	}
	if ridge == 0 && theta < math.Sqrt(tinyRidge)*e.trace { // what is left is due to tinyRidge alone
		if pred.Threshold = 0; pred.Error < math.Sqrt(tinyRidge)*(spectrum.Modes{List: e.list}).Power() {
			pred.Error = 0
		}
	}
	return pred
}
