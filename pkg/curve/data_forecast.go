package curve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/repeats"
	"github.com/convspectra/convspectra/internal/subsample"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// A Forecast predicts the learning curve of a kernel on a data set, from the
// eigenvalues of one Gram matrix and the targets' projections on its
// eigenvectors. It fits no regression and has no free parameter. [SampleForecast] makes one for a teacher on a domain.
type Forecast struct {
	// Modes is the spectrum of [spectrum.GramModes], with one example for each set of repeats.
	Modes spectrum.Modes
	// Examples is the order n of the Gram matrix.
	Examples int
	// Outputs is the number of targets of an example, each of which gets its own noise; 0 means 1.
	Outputs int

	merged       merged
	targetSpread targetSpread
	leaveOneOut  bool // the fits choose their own ridge
}

// NewForecast diagonalises the Gram matrix of n examples, whose targets are the rows of y.
// That takes time of order n³, and cannot be cancelled. Examples whose rows of the matrix are equal
// count as repeats, which [Measure] keeps on one side of a split.
func NewForecast(gram mat.Symmetric, y mat.Matrix) (*Forecast, error) {
	if gram == nil {
		return nil, errors.New("curve: there is no Gram matrix")
	}
	return newForecast(gram, y, repeats.InGram(gram.SymmetricDim(), gram.At), 1)
}

// Forecast returns the forecast of what [Measure] measures on d, from that many of its examples, which
// it draws with o.Seed. Of the options it also uses Workers and Progress. If d.Gram is given, it evaluates no kernel.
//
// It predicts the squared error. With d.Center it takes the mean over the drawn examples off the targets, and so
// neglects the noise of a fit's own mean, a share of about 1/P.
func (d Data) Forecast(ctx context.Context, student kernel.Kernel, examples int, o Options) (*Forecast, error) {
	if err := d.check(); err != nil {
		return nil, err
	}
	if examples < 1 || examples > rowsOf(d.X) {
		return nil, fmt.Errorf("curve: cannot draw %d of %d examples", examples, rowsOf(d.X))
	}
	student, err := kernel.Resolve(student, d.X.RawMatrix().Cols)
	if err != nil {
		return nil, fmt.Errorf("curve: the student: %w", err)
	}
	groups, x, y, gram := d.groups(student), d.X, d.Y, d.Gram
	if examples < rowsOf(x) {
		groups = firstExamples(shuffled(groups, rand.New(rand.NewPCG(o.Seed, 0))), examples)
		rows := slices.Concat(groups...)
		x, y, groups = subsample.Pick(x, rows), subsample.Pick(y, rows), renumbered(groups)
		if gram != nil {
			gram = new(mat.SymDense)
			gram.SubsetSym(d.Gram, rows)
		}
	}
	if gram == nil {
		if gram, err = kernel.Gram(ctx, student, x, kernel.Workers(o.Workers), kernel.Progress(o.Progress)); err != nil {
			return nil, err
		}
	}
	y, _ = d.choices().centered(y)
	f, err := newForecast(gram, y, groups, float64(rowsOf(y))/float64(rowsOf(d.X)))
	if err == nil {
		f.leaveOneOut = d.LeaveOneOut
	}
	return f, err
}

// newForecast makes a forecast from some examples, which are the given share of the whole data set.
func newForecast(gram mat.Symmetric, y mat.Matrix, groups repeats.Groups, share float64) (f *Forecast, err error) {
	f = &Forecast{Examples: gram.SymmetricDim()}
	if y == nil {
		return nil, errors.New("curve: there are no targets")
	}
	rows, outputs := y.Dims()
	if f.Outputs = outputs; rows != f.Examples {
		return nil, fmt.Errorf("curve: the targets have %d rows for %d examples", rows, f.Examples)
	}
	squares := make([]float64, rows)
	for i := range squares {
		row := mat.Row(nil, i, y)
		squares[i] = floats.Dot(row, row)
	}
	f.targetSpread = newTargetSpread(gram, squares, share)
	if len(groups) < f.Examples {
		gram, y, f.merged = mergeRepeats(gram, y, groups)
	}
	if f.Modes, _, err = spectrum.GramModes(gram, y); err != nil {
		return nil, err
	}
	return f, nil
}

// copies returns the mean number of examples that have the same inputs.
func (f *Forecast) copies() float64 {
	return float64(f.Examples) / float64(cmp.Or(f.merged.inputs, f.Examples))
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
//
// Repeats count as one example with their mean target, and p shrinks in proportion. The
// variance of their targets is added to the error. This treats all inputs as repeated equally often.
func (f *Forecast) At(p, ridge float64) (float64, error) {
	return f.errorUnder(p, Conditions{Ridge: ridge})
}

// A subsetFit is the replica prediction for a training subset of one size.
type subsetFit struct {
	heldOut    float64        // the error on the other examples
	Prediction                // on all the examples, at the end of training under the effective ridge
	modes      spectrum.Modes // with the ridge and the noise in them
}

// errorUnder is [Forecast.At] with noise added to each output of the training labels, and for a
// fit that stops early. The error is against the targets as they were given.
func (f *Forecast) errorUnder(p float64, c Conditions) (float64, error) {
	fit, err := f.under(p, c)
	return fit.heldOut, err
}

func (f *Forecast) under(p float64, c Conditions) (fit subsetFit, _ error) {
	n := float64(f.Examples)
	if !(p > 0 && p < n) {
		return fit, fmt.Errorf("curve: the spectrum of %d examples says nothing about training on %g", f.Examples, p)
	}
	if err := c.check(); err != nil {
		return fit, err
	}
	n, p = float64(cmp.Or(f.merged.inputs, f.Examples)), p/f.copies()
	// Noise on all n labels adds evenly to the power of every mode, and to the error at a test example.
	noise := c.Noise * float64(max(f.Outputs, 1)) * cmp.Or(f.merged.noiseShare, 1)
	shift, list := p*c.effectiveRidge()/n, slices.Clone(f.Modes.List)
	if null := n - f.Modes.Count(); null > 0 {
		if shift == 0 { // the fit of least norm is the limit of a vanishing ridge
			shift = 1
			for _, mode := range list {
				shift = math.Min(shift, mode.Eigenvalue)
			}
			shift *= 1e-12
		}
		list = append(list, spectrum.Mode{Multiplicity: null, Power: f.Modes.Unlearnable / null})
	}
	shifted := make([]spectrum.Mode, len(list))
	for i := range list {
		list[i].Power += noise / n
		shifted[i] = list[i]
		shifted[i].Eigenvalue += shift
	}
	fit.modes = spectrum.Modes{List: shifted}
	prediction, err := Replica(fit.modes, p, 0)
	fit.Prediction = prediction
	if err == nil && stopsEarly(c.Time) {
		prediction.Error, err = flow{
			ensemble: subset{list, n, p}, Conditions: Conditions{Ridge: c.Ridge, Time: c.Time},
			modes: spectrum.Modes{List: list}, p: p, theta: prediction.Threshold + shift,
		}.error()
	}
	fit.heldOut = max(0, prediction.Error*n/(n-p)-noise) + f.merged.variance
	return fit, err
}

// BestRidges returns the ridge of least predicted error at each of o.Sizes under o.Noise,
// to four digits. They depend on every target, so a curve that is measured with them on the same
// examples is biased low: measure with [Data.LeaveOneOut].
func (f *Forecast) BestRidges(ctx context.Context, o Options) ([]float64, error) {
	return bestRidges(ctx, o, func(p, noise float64) (float64, error) {
		return minimizeOverRidge(f.Modes, p/f.copies(), func(ridge float64) (float64, error) { return f.errorUnder(p, Conditions{Ridge: ridge, Noise: noise}) })
	})
}

// A subset is p of the n examples whose modes are listed. Its threshold includes the
// ridge's shift of the eigenvalues.
type subset struct {
	list []spectrum.Mode
	n, p float64
}

// ridge solves Σ (θ − shift)/(Λ+θ) = n − p, the number of modes that are missed, for the shift.
func (e subset) ridge(theta, _ complex128) (ridge, slope complex128) {
	var sum, squares complex128
	for _, mode := range e.list {
		inverse := theta / (complex(mode.Eigenvalue, 0) + theta)
		sum += complex(mode.Multiplicity, 0) * inverse
		squares += complex(mode.Multiplicity, 0) * inverse * inverse
	}
	ratio, scale := complex(e.n-e.p, 0)/sum, complex(e.n/e.p, 0)
	return scale * theta * (1 - ratio), scale * (1 - ratio*squares/sum)
}

func (e subset) fit(ridge, theta complex128) complexFit {
	shift := ridge * complex(e.p/e.n, 0)
	return newComplexFit(e.list, shift, theta-shift)
}
