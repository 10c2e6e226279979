package curve

import (
	"fmt"
	"math"
	"math/cmplx"

	"github.com/convspectra/convspectra/pkg/spectrum"
)

// Gradient flow gives a Gram eigenvalue a the weight (1 − e^(−ta))/a, whose Laplace
// transform in t is 1/(s·(a+s)): the weight under the ridge s, divided by s. So the fit at
// time t is a sum of ridge fits along a contour round the negative axis, and its
// error a double sum of the mean products of two fits' errors on the same sample.
// If those fits learn the fractions lₖ and l′ₖ of mode k, and γ = Σ lₖl′ₖ/p, that product is
//
//	(Unlearnable + Σ E|cₖ|²(1−lₖ)(1−l′ₖ) + σ²γ) / (1 − γ).

// An ensemble is a model of the random training set, continued to complex ridges.
type ensemble interface {
	// ridge returns the ridge whose threshold is θ, and its derivative in θ. Each
	// ridge above the real axis has just one threshold there. If θ alone does not
	// determine the ridge, the result also depends on the wanted ridge, and equals it at its threshold.
	ridge(theta, wanted complex128) (ridge, slope complex128)

	// fit returns the fit with the given ridge and its threshold.
	fit(ridge, theta complex128) complexFit
}

// A complexFit is the mean fit under one ridge.
type complexFit struct {
	learnt, missed []complex128 // by mode; they sum to 1, and each keeps its digits
	slack          complex128   // 1 − Σ learnt/p

	// In a [finitePopulation], r, ℓ and 1 − ℓ take the place of slack.
	pointThreshold, meanLearnt, meanMissed complex128
}

// A population is p samples drawn from a distribution with these modes.
type population struct {
	spectrum.Modes
	p float64
}

func (e population) ridge(theta, _ complex128) (ridge, slope complex128) {
	var learnt, squares complex128
	for _, mode := range e.List {
		l := complex(mode.Eigenvalue, 0) / (complex(mode.Eigenvalue, 0) + theta)
		share := complex(mode.Multiplicity/e.p, 0) * l
		learnt, squares = learnt+share, squares+share*l
	}
	return theta*(1-learnt) - complex(e.Tail/e.p, 0), 1 - squares
}

func (e population) fit(ridge, theta complex128) complexFit {
	f := newComplexFit(e.List, 0, theta)
	f.slack = (ridge + complex(e.Tail/e.p, 0)) / theta
	return f
}

// newComplexFit returns the fractions for the threshold θ, with shift added to each eigenvalue.
func newComplexFit(list []spectrum.Mode, shift, theta complex128) complexFit {
	f := complexFit{learnt: make([]complex128, len(list)), missed: make([]complex128, len(list))}
	for k, mode := range list {
		eigenvalue := complex(mode.Eigenvalue, 0) + shift
		f.learnt[k], f.missed[k] = eigenvalue/(eigenvalue+theta), theta/(eigenvalue+theta)
	}
	return f
}

func (e population) flow(c Conditions, theta float64) flow {
	f := flow{ensemble: e, modes: e.Modes, p: e.p, Conditions: c, theta: theta}
	if finite := newFinitePopulation(e.Modes, e.p); finite != nil {
		f.ensemble = finite
	}
	return f
}

// A flow is the prediction for a fit that stops early.
type flow struct {
	ensemble
	Conditions
	modes spectrum.Modes
	p     float64
	theta float64 // the threshold of the ridge λ + 1/t
}

// flowTolerance is the relative accuracy of an integral over the contour.
const flowTolerance = 1e-8

// error returns the mean squared error.
func (f flow) error() (float64, error) {
	values, err := f.integrate(func(fits []complexFit, weights []complex128) ([]float64, float64) {
		var sum, size float64
		for i, a := range fits {
			for j, b := range fits[:i+1] {
				count := 4.0 // with the conjugate pair, and the two swapped
				if j == i {
					count = 2
				}
				same, opposite := f.products(a, b)
				same, opposite = same*weights[i]*weights[j], opposite*weights[i]*cmplx.Conj(weights[j])
				sum += count * real(same+opposite)
				size += count * (cmplx.Abs(same) + cmplx.Abs(opposite))
			}
		}
		return []float64{sum}, size
	})
	if err != nil {
		return 0, err
	}
	return values[0], nil
}

// products returns the mean product of the errors of a and b, and of a and b's conjugate.
func (f flow) products(a, b complexFit) (same, opposite complex128) {
	product := func(conjugate bool) complex128 {
		if finite, ok := f.ensemble.(*finitePopulation); ok {
			product, _ := finite.product(a, b, conjugate, f.Noise)
			return product
		}
		var bias, gamma, mixed complex128
		for k, mode := range f.modes.List {
			learnt, missed := b.learnt[k], b.missed[k]
			if conjugate {
				learnt, missed = cmplx.Conj(learnt), cmplx.Conj(missed)
			}
			share := complex(mode.Multiplicity/f.p, 0) * a.learnt[k]
			gamma, mixed = gamma+share*learnt, mixed+share*missed
			bias += complex(mode.Multiplicity*mode.Power, 0) * a.missed[k] * missed
		}
		return (complex(f.modes.Unlearnable, 0) + bias + complex(f.Noise, 0)*gamma) / (a.slack + mixed) // that sum is 1 − γ
	}
	return product(false), product(true)
}

// learnt returns the mean fraction of each mode that is learnt.
func (f flow) learnt() ([]float64, error) {
	// Dividing by the fraction under the effective ridge holds small fractions to the same relative accuracy.
	reference := f.fit(complex(f.effectiveRidge(), 0), complex(f.theta, 0)).learnt
	learnt, err := f.integrate(func(fits []complexFit, weights []complex128) ([]float64, float64) {
		sums, size := make([]float64, len(reference)), 0.0
		for i, fit := range fits {
			size += 2 * cmplx.Abs(weights[i])
			for k, l := range fit.learnt {
				if reference[k] != 0 {
					sums[k] += 2 * real(weights[i]*l) / real(reference[k])
				}
			}
		}
		return sums, size
	})
	for k := range learnt {
		learnt[k] = min(1, learnt[k]*real(reference[k]))
	}
	return learnt[:min(len(learnt), len(f.modes.List))], err
}

// integrate evaluates sums over ever finer contours, until two agree. A sum is given the
// fits and weights at the nodes above the real axis, and returns values that cannot be negative,
// with the total size of their terms. A value that is lost in their rounding becomes 0.
func (f flow) integrate(sums func(fits []complexFit, weights []complex128) (values []float64, size float64)) ([]float64, error) {
	var previous []float64
	for nodes := 18; nodes <= 42; nodes += 6 {
		fits, weights, ok := f.contour(nodes)
		if !ok {
			break
		}
		values, size := sums(fits, weights)
		rounding, settled := 16*kernelRounding*size, previous != nil
		for k, v := range previous {
			settled = settled && math.Abs(values[k]-v) <= flowTolerance*values[k]+rounding
		}
		if previous = values; !settled {
			continue
		}
		for k, v := range values {
			if v <= rounding {
				values[k] = 0
			}
		}
		return values, nil
	}
	return nil, fmt.Errorf("curve: the prediction for %g samples at time %g does not converge", f.p, f.Time)
}

// contour returns the upper half of the midpoint rule on Talbot's contour, in the shape
// for which the error falls as 3.89^−nodes.
func (f flow) contour(nodes int) (fits []complexFit, weights []complex128, ok bool) {
	const shift, scale, bend, rise = -0.6122, 0.5017, 0.6407, 0.2645
	n := float64(nodes)
	ridge, theta := complex(f.effectiveRidge(), 0), complex(f.theta, 0)
	for i := range nodes / 2 {
		u := (float64(i) + 0.5) * 2 * math.Pi / n
		sin, cos := math.Sincos(bend * u)
		z, dz := complex(shift+scale*u*cos/sin, rise*u), complex(scale*(cos-bend*u/sin)/sin, rise)
		next := complex(f.Ridge, 0) + complex(n/f.Time, 0)*z
		if theta, ok = f.follow(ridge, theta, next, 16); !ok {
			return nil, nil, false
		}
		ridge = next
		fits, weights = append(fits, f.fit(ridge, theta)), append(weights, cmplx.Exp(complex(n, 0)*z)*dz/(complex(0, n)*z))
	}
	return fits, weights, true
}

// follow returns the threshold of the ridge to, given θ at the ridge from. Newton's
// method has found it if it ends above the real axis. If not, the step is halved.
func (f flow) follow(from, theta, to complex128, halvings int) (complex128, bool) {
	x := theta
	for range 24 {
		ridge, slope := f.ridge(x, to)
		step := (to - ridge) / slope
		// The ridge is a difference of terms as large as θ, whose rounding limits the step.
		if x += step; cmplx.Abs(step) <= (1e-9+kernelRounding/cmplx.Abs(slope))*cmplx.Abs(x) {
			if imag(x) >= 0 {
				return x, true
			}
			break
		}
	}
	if halvings == 0 {
		return 0, false
	}
	middle := (from + to) / 2
	if x, ok := f.follow(from, theta, middle, halvings-1); ok {
		return f.follow(middle, x, to, halvings-1)
	}
	return 0, false
}
