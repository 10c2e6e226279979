package curve

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Predict returns the forecast at each of o.Sizes, under o's ridge, noise and time. It is NaN at the
// sizes that are not below f.Examples. For fits that choose their ridge by leave-one-out, it is the error under the best ridge.
func (f *Forecast) Predict(ctx context.Context, o Options) ([]float64, error) {
	predicted := slices.Repeat([]float64{math.NaN()}, len(o.Sizes))
	o, err := f.reachable(ctx, o)
	if err != nil || len(o.Sizes) == 0 {
		return predicted, err
	}
	reached, err := eachSize(ctx, o, f.errorUnder)
	copy(predicted, reached)
	return predicted, err
}

// reachable returns the options without the sizes that f cannot predict. For fits that choose their
// ridge by leave-one-out, it fills in the best ridges.
func (f *Forecast) reachable(ctx context.Context, o Options) (_ Options, err error) {
	if err := o.checkConditions(); err != nil {
		return o, err
	}
	reached, _ := slices.BinarySearch(o.Sizes, f.Examples)
	if o.Sizes, o.Ridges = o.Sizes[:reached], o.Ridges[:min(reached, len(o.Ridges))]; f.leaveOneOut && reached > 0 {
		o.Ridges, err = f.BestRidges(ctx, o)
	}
	return o, err
}

// Rough names the sizes of o at which [Forecast.Predict] may well be off by more than 15%. It measures
// nothing, and its limits are empirical. The formula treats the eigenvectors as Gaussian, so it assumes that all
// examples are equally hard, and that the error varies little between training sets. So a forecast is rough
//   - below 16 training examples, or 32 if the fits choose their ridge;
//   - beyond a quarter of the examples or, with no ridge, of the Gram matrix's rank;
//   - if the randomness of the training set raises the error by more than half;
//   - if the error falls faster than P^−0.8, or half of it lies in modes that are mostly learnt;
//   - if the target's power lies at outlying examples, or is uncertain by 6% because there are too few examples.
//
// With repeats, the numbers of examples grow by the mean number of copies.
func (f *Forecast) Rough(ctx context.Context, o Options) ([]Rough, error) {
	o, err := f.reachable(ctx, o)
	reasons := make([]string, len(o.Sizes))
	for i := 0; i < len(reasons) && err == nil; i++ {
		reasons[i], err = f.whyRough(float64(o.Sizes[i]), o.Conditions(i))
	}
	return groupByReason(o.Sizes, reasons), err
}

// whyRough returns why the forecast for p examples is poor, or "".
func (f *Forecast) whyRough(p float64, c Conditions) (string, error) {
	const (
		maxDerivative, maxExponent = 1.5, 0.8
		maxOutlying, maxStdErr     = 0.25, 0.06
		step                       = 1.1 // between the sizes that give the slope
	)
	n, fewest := float64(f.Examples), 16*f.copies()
	if f.leaveOneOut {
		fewest *= 2
	}
	switch {
	case p < math.Floor(fewest):
		return fmt.Sprintf("the formula needs %d training examples or more", int(fewest)), nil
	case p > n/4:
		return fmt.Sprintf("a spectrum of %d examples serves a quarter as many; `spectrum-rows` takes more, if there are any", f.Examples), nil
	case f.targetSpread.outlying > maxOutlying:
		return "the target is largest at outlying examples, and the formula takes all examples to be equally hard", nil
	case f.targetSpread.stdErr > maxStdErr:
		return fmt.Sprintf("the target's mean square over %d examples is uncertain by %.0f%%; `spectrum-rows` takes more", f.Examples, 100*f.targetSpread.stdErr), nil
	}
	here, err := f.under(p, c)
	further, errFurther := f.errorUnder(step*p, c)
	switch {
	case err != nil || errFurther != nil:
		return "", cmp.Or(err, errFurther)
	case p > f.Modes.Count()/4*f.copies() && (len(f.Modes.List) == 0 || p*c.effectiveRidge()/n < f.Modes.List[len(f.Modes.List)-1].Eigenvalue):
		return fmt.Sprintf("the Gram matrix has rank %g, and with so little ridge serves a quarter as many examples", f.Modes.Count()), nil
	case here.Derivative*(1-p/n) > maxDerivative:
		return "the luck of the training set decides much of the error, as it does in few dimensions or with too little ridge", nil
	case here.heldOut > further*math.Pow(step, maxExponent), saturated(here.modes, here.Prediction):
		return "the target is being learnt so fast that a few hard examples hold much of the error that is left", nil
	}
	return "", nil
}

// A targetSpread says how unevenly a target's power is spread over the examples of a forecast.
type targetSpread struct {
	// outlying is the share by which the mean of the student's diagonal grows when the examples are weighted by that power.
	outlying float64
	// stdErr is that of the target's mean square, relative to it.
	stdErr float64
}

// newTargetSpread takes the squared target at each example. The examples are the given share of the
// whole data set, which is 0 for points drawn from a domain.
func newTargetSpread(gram mat.Symmetric, squares []float64, share float64) targetSpread {
	diagonal := make([]float64, len(squares))
	for i := range diagonal {
		diagonal[i] = gram.At(i, i)
	}
	mean, deviation := stat.PopMeanStdDev(squares, nil)
	return targetSpread{
		outlying: floats.Dot(squares, diagonal)/(mean*floats.Sum(diagonal)) - 1,
		stdErr:   deviation / mean * math.Sqrt((1-share)/float64(len(squares))),
	}
}
