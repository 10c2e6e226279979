package regress

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A Cause is the kind of a [Warning].
type Cause int

const (
	// Narrow is a kernel that vanishes between a point and even its nearest neighbour.
	Narrow Cause = iota + 1
	// Flat is a kernel that hardly tells any two points apart.
	Flat
	// Corner is a network whose head reads only a corner of its input.
	Corner
	// NoIntercept is a mean of the targets that costs more to fit than their variation.
	NoIntercept
	// Approximate is a predicted learning curve, where its formula is known to be poor.
	// Only package curve reports it.
	Approximate
)

// A Warning reports a fit or a prediction that is computed correctly, but is unlikely to be useful.
// Stored trials hold its JSON form.
type Warning struct {
	Cause Cause `json:"cause"`
	// Text says what was seen, and what to do.
	Text string `json:"text"`
}

// String returns the text.
func (w Warning) String() string { return w.Text }

// sampledPoints bounds the points that a diagnosis examines one by one.
const sampledPoints = 256

// Diagnose looks for reasons why the regression of y on the points x, with the kernel k,
// its Gram matrix and the ridge λ, would be of no use. It evaluates no kernel, and
// takes milliseconds. Either of gram and y may be nil, which leaves out what needs it.
//
// [Fit] and the learning curves of package curve call it themselves. Arguments that Fit
// would refuse give no warning.
func Diagnose(k kernel.Kernel, x mat.Matrix, gram mat.Symmetric, y mat.Matrix, ridge float64) (warnings []Warning) {
	if x == nil {
		return nil
	}
	points, dim := x.Dims()
	l, err := kernel.Lower(k, lowered.Values(dim))
	if err != nil || points < 2 || gram != nil && gram.SymmetricDim() != points {
		return nil
	}
	sample := make([]int, min(points, sampledPoints))
	for i := range sample {
		sample[i] = i * points / len(sample)
	}
	if w := corner(l); w.Cause != 0 {
		warnings = append(warnings, w)
	}
	w := width(k, l, x, gram, sample)
	if w.Cause == 0 { // with a wrong width, the test of the intercept would mislead
		w = intercept(gram, y, ridge, sample)
	}
	if w.Cause != 0 {
		warnings = append(warnings, w)
	}
	return warnings
}

// corner finds a network whose head does not see all of its input.
func corner(l *lowered.Kernel) Warning {
	if l.Corner == nil {
		return Warning{}
	}
	seen, all := l.Corner.Seen(), l.Rows.Side*l.Cols.Side
	if seen == all {
		return Warning{}
	}
	return Warning{Corner, fmt.Sprintf("%s reads one corner of the input: %d of its %d pixels; %s reads them all", l.Corner.Head, seen, all, l.Corner.Others)}
}

// width finds a kernel that is too narrow or too wide for the spacing of the points.
func width(k kernel.Kernel, l *lowered.Kernel, x mat.Matrix, gram mat.Symmetric, sample []int) Warning {
	// The correlation with a typical point's nearest neighbour, and 1 less that with its farthest.
	nearest, contrast := 1.0, 1.0
	if gram != nil {
		nearest, contrast = correlations(gram, sample)
	}
	narrow, flat := nearest < 1e-3, contrast < 1e-6
	remedy := "standardize the inputs, or change the kernel"
	if decay := l.Constituent.Decay; decay != nil {
		median, err := kernel.MedianDistance(k, x)
		if err != nil || median == 0 {
			return Warning{}
		}
		sigma, alpha := decay.Sigma, decay.Alpha
		remedy = fmt.Sprintf("sigma is %g, and the median distance is %.3g: try sigma=%.3[2]g, or sigma=auto", sigma, median)
		flat = math.Pow(median/sigma, alpha) < 1e-4
		// Equal patches keep a mean over patches up when all the others have vanished. So
		// judge the constituent by the spacing of n points in a patch's dimensions.
		if points, dim := x.Dims(); gram == nil || l.Size() != dim {
			spacing := median * math.Pow(float64(points), -1/float64(l.Size()))
			if estimate := math.Exp(-math.Pow(spacing/sigma, alpha)); estimate < 1e-6 {
				narrow, nearest = true, min(nearest, estimate)
			}
		}
	}
	switch {
	case flat:
		return Warning{Flat, "the kernel is nearly the same for all pairs of points, so a ridge or rounding swamps what tells them apart; " + remedy}
	case narrow:
		return Warning{Narrow, fmt.Sprintf("the kernel vanishes, to about %.0e even between nearest neighbours, so the fit is about 0 away from its points; %s", nearest, remedy)}
	}
	return Warning{}
}

// correlations returns two medians over the sampled points: of the largest
// correlation with a point that is not a copy, and of 1 less the smallest.
func correlations(gram mat.Symmetric, sample []int) (nearest, contrast float64) {
	roots := make([]float64, gram.SymmetricDim())
	for i := range roots {
		roots[i] = math.Sqrt(gram.At(i, i))
	}
	var nearests, contrasts []float64
	for _, i := range sample {
		most, least := math.Inf(-1), math.Inf(1)
		for j, root := range roots {
			if j == i || !(root*roots[i] > 0) {
				continue
			}
			c := gram.At(i, j) / roots[i] / root
			if least = min(least, c); c < 1-1e-12 {
				most = max(most, math.Abs(c))
			}
		}
		if !math.IsInf(most, 0) {
			nearests = append(nearests, most)
		}
		if !math.IsInf(least, 0) {
			contrasts = append(contrasts, 1-least)
		}
	}
	return medianOrOne(nearests), medianOrOne(contrasts)
}

func medianOrOne(v []float64) float64 {
	if len(v) == 0 {
		return 1
	}
	slices.Sort(v)
	return v[len(v)/2]
}

// intercept compares yᵀA⁻¹y, to which the error of a fit is proportional for a
// Gaussian target, before and after the mean is taken off y.
func intercept(gram mat.Symmetric, y mat.Matrix, ridge float64, sample []int) Warning {
	if gram == nil || checkTargets(gram.SymmetricDim(), y, ridge) != nil {
		return Warning{}
	}
	var block mat.SymDense
	block.SubsetSym(gram, sample)
	// The ridge adds to the diagonal what it does in the whole fit.
	f, err := Factorize(&block, ridge*float64(gram.SymmetricDim())/float64(len(sample)))
	if err != nil {
		return Warning{}
	}
	_, outputs := y.Dims()
	targets, means, spreads := mat.NewDense(len(sample), 2*outputs, nil), make([]float64, outputs), make([]float64, outputs)
	for j := range outputs {
		// These are over all the points, since the sample may miss a rare class.
		means[j], spreads[j] = stat.PopMeanStdDev(mat.Col(nil, j, y), nil)
		for i, row := range sample {
			targets.Set(i, 2*j, y.At(row, j))
			targets.Set(i, 2*j+1, y.At(row, j)-means[j])
		}
	}
	weights, err := f.Solve(targets)
	if err != nil {
		return Warning{}
	}
	for j, mean := range means {
		cost := func(column int) float64 { return mat.Dot(targets.ColView(column), weights.ColView(column)) }
		if spread := spreads[j]; cost(2*j) > 10*cost(2*j+1) && math.Abs(mean) > spread {
			return Warning{NoIntercept, fmt.Sprintf("the fit has no intercept, and a target's mean, %.4g, dwarfs its spread, %.2g; "+
				"take the mean off and add it back, as `center` does", mean, spread)}
		}
	}
	return Warning{}
}
