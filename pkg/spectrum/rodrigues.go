package spectrum

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// The mean of K·Q_k is tiny beside its integrand, and quadrature loses every
// digit of it to cancellation. Rodrigues' formula and k integrations by parts
// move the oscillation out of the integral:
//
//	E[K(t) Q_k(t)] = k!/(h)_k · E[c_k(t)],   h = (ζ−1)/2
//
// where c_k(t) is the coefficient of w^k in K(t + w(1−t²)/2). For a kernel whose
// power series is nonnegative, c_k is positive for t > 0 and no larger at −t, so
// little cancels, whatever ζ and k are. One Taylor expansion at each node gives
// every degree.

// rodrigues returns the eigenvalues of degrees 0 to size−1 of several kernels, one
// kernel after another. The functions of v must give their coefficients c_k in
// that order. The argument roundings bounds the relative error of c_0, in units of epsilon.
func rodrigues(ctx context.Context, v averager, size int, roundings float64) ([]estimate, error) {
	v.maxSplits = 64
	means, abs, err := v.means(ctx)
	if err != nil {
		return nil, err
	}
	h, factor := float64(v.zeta-1)/2, 1.0
	for i, mean := range means {
		k := float64(i % size)
		if k == 0 {
			factor = 1
		} else {
			factor *= k / (h + k - 1)
		}
		// The density, like any exponential, errs in proportion to its logarithm.
		ulps := roundings + 4*k + math.Abs(math.Log(abs[i]+underflow))
		means[i] = estimate{factor * mean.value, factor * mean.err}.
			withRounding(epsilon*ulps*factor*abs[i] + underflow)
	}
	return means, nil
}

// rescale turns the coefficients of f(w) into those of f(ratio·w), in place.
func rescale(coef []float64, ratio float64) {
	power := 1.0
	for k := range coef {
		coef[k] *= power
		if power *= ratio; power < underflow*epsilon {
			clear(coef[k+1:])
			return
		}
	}
}

// expSeries sets dst to the coefficients of exp(constant + x·g(w)), where g(0) = 0
// and slopes is reversedSlopes(g). Unlike series.Series.Exp it does not allocate,
// and it survives an exp(constant) that underflows.
func expSeries(dst []float64, constant, x float64, slopes []float64) {
	const huge = 0x1p300
	dst[0] = 1
	for k := 1; k < len(dst); k++ {
		dst[k] = x * floats.Dot(dst[:k], slopes[len(slopes)-k:]) / float64(k)
		if math.Abs(dst[k]) > huge {
			floats.Scale(1/huge, dst[:k+1])
			constant += 300 * math.Ln2
		}
	}
	root := math.Exp(constant / 2)
	for k := range dst {
		dst[k] = dst[k] * root * root
	}
}

// reversedSlopes returns the coefficients of g′, highest first.
func reversedSlopes(g []float64) []float64 {
	slopes := make([]float64, len(g)-1)
	for j := 1; j < len(g); j++ {
		slopes[len(slopes)-j] = float64(j) * g[j]
	}
	return slopes
}
