package curve

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/regress"
)

// A Curve is a measured learning curve.
type Curve struct {
	// Sizes are the numbers of training points, in increasing order.
	Sizes []int

	// Error is the mean squared error on new points, at each size.
	Error []float64

	// StdErr is the standard error of Error. It is nil after a single trial.
	StdErr []float64

	// Trials is the number of trials behind each size.
	Trials []int

	// Singular says that some Gram matrix of the student had no inverse. The
	// fit was then the limit of a vanishing ridge: least squares of least norm.
	Singular bool

	// Unresolved lists the sizes at which a trial's error was lost in rounding, and
	// counted as 0. Error there says only that the truth is very small.
	Unresolved []int

	// Warnings are what [regress.Diagnose] found wrong with the student, in the first
	// trial that reached the largest size.
	Warnings []regress.Warning

	// Repeats is the number of examples that have the inputs of an earlier one, in a curve from [Measure].
	Repeats int

	// correlation is that of the estimates at different sizes, which share
	// their points. If it is nil they count as independent.
	correlation *mat.SymDense

	// sample has the single trials of a curve from [Measure], and is otherwise nil.
	sample *dataTrials
}

// X returns the sizes as floating-point numbers, for plots and fits.
func (c *Curve) X() []float64 {
	x := make([]float64, len(c.Sizes))
	for i, p := range c.Sizes {
		x[i] = float64(p)
	}
	return x
}

// Fit fits a power law to the curve at the sizes from ≤ P ≤ to, by unweighted
// least squares of log ε on log P. If to is 0 there is no upper limit. The
// standard error of the exponent is propagated from the curve's, with their
// correlation between sizes, and is 0 if the curve has none. It measures noise,
// and not how far the curve is from its asymptote.
func (c *Curve) Fit(from, to int) (PowerLaw, error) {
	n := len(c.Sizes)
	if len(c.Error) != n || c.StdErr != nil && len(c.StdErr) != n {
		return PowerLaw{}, fmt.Errorf("curve: there are %d sizes, %d errors and %d standard errors", n, len(c.Error), len(c.StdErr))
	}
	if err := checkSizes(c.Sizes); err != nil {
		return PowerLaw{}, err
	}
	lo, _ := slices.BinarySearch(c.Sizes, from)
	hi := lo
	for hi < n && (to == 0 || c.Sizes[hi] <= to) {
		hi++
	}
	for _, p := range c.Sizes[lo:hi] {
		if slices.Contains(c.Unresolved, p) {
			return PowerLaw{}, fmt.Errorf("curve: no exponent: the error is lost in rounding at P = %d", p)
		}
	}
	law, sensitivity, err := fitLogs(c.X()[lo:hi], c.Error[lo:hi])
	law.StdErr = 0
	if err != nil || c.StdErr == nil {
		return law, err
	}
	noise := mat.NewVecDense(n, nil)
	for i := lo; i < hi; i++ {
		noise.SetVec(i, sensitivity[i-lo]*c.StdErr[i]/c.Error[i])
	}
	law.StdErr = noise.Norm(2)
	if c.correlation != nil && c.correlation.SymmetricDim() == n {
		law.StdErr = math.Sqrt(mat.Inner(noise, c.correlation, noise))
	}
	return law, nil
}

// trialResults are the results of one trial, one for each curve.
type trialResults struct {
	testPoints int
	results    []result
}

// summarise combines the results of curve i.
//
// A trial with M test points has the variance b + w/M: b from its training set
// and teacher, w from one test point. The spread of a few trials measures their
// sum badly, and is often far too small. But w is known well from even one
// trial, and is usually the larger part, so it is measured directly. b is what
// remains of the spread, and never less than 0. A size that only one trial
// reached takes its relative b from the size below, where it is larger.
func summarise(sizes []int, trials []trialResults, i int) *Curve {
	n := len(sizes)
	c := &Curve{Sizes: slices.Clone(sizes), Error: make([]float64, n), StdErr: make([]float64, n), Trials: make([]int, n)}
	deviations := make([][]float64, n) // by size and trial: weight × (error − mean)
	var relativeBetween float64
	for j := range sizes {
		weights, errs := make([]float64, len(trials)), make([]float64, len(trials))
		var within, points float64
		for k, t := range trials {
			if r := t.results[i]; j < len(r.Error) {
				weights[k], errs[k] = float64(t.testPoints), r.Error[j]
				within += weights[k] * r.Variance[j]
				points += weights[k]
				c.Trials[j]++
				c.Singular = c.Singular || r.Singular
				if r.Error[j] == 0 && !slices.Contains(c.Unresolved, sizes[j]) {
					c.Unresolved = append(c.Unresolved, sizes[j])
				}
			}
		}
		floats.Scale(1/points, weights)
		within /= points

		// Sums run in the order of the trials, whoever computed them.
		var mean, spread, squares float64
		for k, a := range weights {
			mean += a * errs[k]
			squares += a * a
		}
		deviations[j] = make([]float64, len(trials))
		for k, a := range weights {
			deviations[j][k] = a * (errs[k] - mean)
			spread += deviations[j][k] * (errs[k] - mean)
		}
		between := relativeBetween * mean * mean
		if c.Trials[j] > 1 && mean != 0 {
			between = max(0, (spread-float64(c.Trials[j]-1)*within/points)/(1-squares))
			relativeBetween = between / mean / mean
		}
		c.Error[j], c.StdErr[j] = mean, math.Sqrt(between*squares+within/points)
	}
	largest := slices.IndexFunc(trials, func(t trialResults) bool { return len(t.results[i].Error) == n })
	c.Warnings = slices.Clone(trials[largest].results[i].Warnings)
	if len(trials) == 1 {
		c.StdErr = nil
	}
	c.correlation = correlate(deviations, c.Trials)
	return c
}

// correlate estimates the correlation between sizes. Two trials always give ±1,
// so the estimate is shrunk towards 0 by 1 − 2/trials. The true correlation is
// positive and steadies a slope, so this errs towards a larger error.
func correlate(deviations [][]float64, trials []int) *mat.SymDense {
	for j, d := range deviations {
		if norm := floats.Norm(d, 2); norm > 0 {
			floats.Scale(math.Sqrt(max(0, 1-2/float64(trials[j])))/norm, d)
		}
	}
	correlation := mat.NewSymDense(len(trials), nil)
	for j := range deviations {
		correlation.SetSym(j, j, 1)
		for k := range j {
			correlation.SetSym(k, j, floats.Dot(deviations[j], deviations[k]))
		}
	}
	return correlation
}
