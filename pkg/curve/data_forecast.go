package curve

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/spectrum"
)

// A Forecast predicts the learning curve of a kernel on a data set, from the
// eigenvalues of one Gram matrix and the targets' projections on its
// eigenvectors. It fits no regression and has no free parameter.
type Forecast struct {
	// Modes is the spectrum of [spectrum.GramModes].
	Modes spectrum.Modes
	// Examples is the order n of the Gram matrix.
	Examples int
}

// NewForecast diagonalises the Gram matrix of n examples, whose targets are the rows of y.
// That takes time of order n³, and cannot be cancelled.
func NewForecast(gram mat.Symmetric, y mat.Matrix) (*Forecast, error) {
	modes, err := spectrum.GramModes(gram, y)
	if err != nil {
		return nil, err
	}
	return &Forecast{Modes: modes, Examples: gram.SymmetricDim()}, nil
}

// At predicts the mean squared error, on examples not trained on, of regression
// with the ridge λ on p < n examples: the quantity that [Measure] measures.
//
// It is [Replica] for the uniform measure on the n examples, with two changes.
// That measure counts the p training examples, where an interpolant has no
// error, so the result is multiplied by n/(n − p). And a ridge is written as
// interpolation with pλ added to the diagonal of the whole Gram matrix, which
// predicts the same at the other examples, and adds pλ/n to each eigenvalue.
// As p nears n the formula becomes generalised cross-validation.
func (f *Forecast) At(p, ridge float64) (float64, error) {
	n := float64(f.Examples)
	if !(p > 0 && p < n) {
		return 0, fmt.Errorf("curve: the spectrum of %d examples says nothing about training on %g", f.Examples, p)
	}
	if err := (Ridge{Lambda: ridge}).check(); err != nil {
		return 0, err
	}
	shift, list := p*ridge/n, f.Modes.List
	null := n - f.Modes.Count()
	if null > 0 && shift == 0 { // the fit of least norm is the limit of a vanishing ridge
		shift = 1
		for _, mode := range list {
			shift = math.Min(shift, mode.Eigenvalue)
		}
		shift *= 1e-12
	}
	var m spectrum.Modes
	for _, mode := range list {
		mode.Eigenvalue += shift
		m.List = append(m.List, mode)
	}
	if null > 0 {
		m.List = append(m.List, spectrum.Mode{Eigenvalue: shift, Multiplicity: null, Power: f.Modes.Unlearnable / null})
	}
	prediction, err := Replica(m, p, 0)
	return prediction.Error * n / (n - p), err
}

// Trusted returns the range of p in which [Forecast.At] has been found reliable:
// from 16 to a quarter of the Gram matrix's rank. It is empty, with to < from,
// if the rank is below 64.
//
// In that range the forecast is within 15% of the measured curve on the digits,
// and within 5% on pairs of CIFAR-10 classes, for fully connected, local,
// convolutional and deep kernels. The formula takes the eigenvectors for
// Gaussian, so that no example is harder than another; beyond the range it grows
// optimistic where a few examples hold most of the error. On data with three
// dimensions or fewer it can be several times too low within the range, so check
// it against [Measure] at one size.
func (f *Forecast) Trusted() (from, to int) {
	return 16, int(f.Modes.Count()) / 4
}
