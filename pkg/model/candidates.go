package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/matrix"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

const (
	// tuningRows is the most examples on which kernels, widths and scalings are compared.
	tuningRows = 1000
	// The work of a Gram matrix is counted in terms of about a nanosecond, so that every machine makes the same choice.
	// A kernel that takes more than costlyTerms on the sample is tried with only one σ and one scaling. The
	// default list leaves out a convolutional kernel that takes more than affordableTerms on all the examples.
	costlyTerms, affordableTerms = 1e9, 3e10
)

// The default list, for any inputs and for those with pixels.
var (
	generalKernels = []string{"fc", "fc:alpha=2", "ntk:depth=3"}
	spatialKernels = []string{"local:s=3,pad=none", "cntk:depth=3,first=3,pad=zero"}
)

// widths are the multiples of the median distance that are always tried for σ. The first is the default, before any tuning.
var widths = []float64{1, 0.5, 2, 4}

// A Scaling says in words what was done to the inputs.
type Scaling string

// The scalings. Standardized treats each channel by itself if the inputs have a shape, and else each column.
const (
	Unscaled     Scaling = "as they are"
	Standardized Scaling = "standardized"
	CommonFactor Scaling = "scaled by one factor"
)

// A Candidate is a kernel with its scaling of the inputs.
type Candidate struct {
	// Spec has σ and the head written out, so that it means the same wherever it is given.
	Spec    string
	Kernel  kernel.Kernel
	Scaling Scaling
	Scaler  *dataset.Scaler // nil if Unscaled
	// Assessment is set by [Training.Tune]. With several numeric targets, its Error is the mean over them of each
	// one's error as a share of its mean square.
	Assessment *regress.Assessment
	// Err says why the kernel does not suit the examples. Only Spec then counts.
	Err error

	variants         []Candidate // to choose from, with this one first
	openSpec         string      // the spec, before σ was filled in
	median, multiple float64     // σ is their product
	costly           bool
	gram             mat.Symmetric // of all the examples, if it is costly and has been computed
}

// Spec returns a kernel's spec, with σ and the head written out even where they have the values that a stored spec leaves out.
func Spec(k kernel.Kernel) string {
	return kernel.Fill(kernel.Fill(fmt.Sprint(k), "sigma", "1"), "head", "eqnet")
}

// Complete gives a spec the head that it has on data, and reports whether it leaves σ out.
func Complete(spec string) (_ string, lacksSigma bool) {
	spec = kernel.Fill(spec, "head", "trace")
	return spec, len(kernel.Fill(spec, "sigma", "1")) > len(spec)
}

func (t *Training) listCandidates() error {
	// The scalers read all the inputs, so each is made once, and only if it is needed.
	scalers := map[Scaling]func() (*dataset.Scaler, error){
		Unscaled:     func() (*dataset.Scaler, error) { return nil, nil },
		Standardized: sync.OnceValues(func() (*dataset.Scaler, error) { return dataset.NewScaler(t.set.X, t.set.Shape.Channels) }),
		CommonFactor: sync.OnceValues(func() (*dataset.Scaler, error) { return commonFactor(t.set.X) }),
	}
	if k := t.settings.Kernel; k != nil {
		c := Candidate{Spec: Spec(k), Kernel: k, Scaling: t.scalings(Unscaled)[0]}
		c.Scaler, c.Err = scalers[c.Scaling]()
		c.variants = []Candidate{c}
		t.Candidates = []Candidate{c}
		return c.Err
	}
	specs := t.settings.Kernels
	if len(specs) == 0 {
		specs = t.defaultKernels()
	}
	for _, spec := range specs {
		c, err := t.candidate(spec, scalers)
		if err != nil {
			c = Candidate{Spec: spec, Err: err}
		}
		t.Candidates = append(t.Candidates, c)
	}
	return nil
}

func (t *Training) defaultKernels() []string {
	specs := slices.Clone(generalKernels)
	for _, spec := range spatialKernels {
		spec, _ := Complete(spec)
		if _, _, terms, err := t.parse(spec); err == nil && t.set.Shape.Width > 3 && gramTerms(terms, t.set.Len()) <= affordableTerms {
			specs = append(specs, spec)
		}
	}
	return specs
}

func gramTerms(ofPair float64, rows int) float64 { return ofPair * float64(rows) * float64(rows) / 2 }

// parse returns a spec's kernel on the examples, its description, and the work of one entry.
func (t *Training) parse(spec string) (k kernel.Kernel, l *lowered.Kernel, terms float64, err error) {
	dim := t.set.X.RawMatrix().Cols
	if k, err = kernelOf(spec, t.set.Shape, dim); err != nil {
		return nil, nil, 0, err
	}
	if l, err = kernel.Lower(k, lowered.Values(dim)); err != nil {
		return nil, nil, 0, err
	}
	terms, err = matrix.TermsOfPair(l)
	return k, l, terms, err
}

// candidate lists the scalings and widths that a spec leaves open.
func (t *Training) candidate(spec string, scalers map[Scaling]func() (*dataset.Scaler, error)) (c Candidate, err error) {
	spec, lacksSigma := Complete(spec)
	unitSpec := kernel.Fill(spec, "sigma", "1")
	unit, l, terms, err := t.parse(unitSpec)
	if err != nil {
		return c, err
	}
	measured := unitSpec != spec // σ is left out, or is auto
	scalings, multiples := t.scalings(Standardized, CommonFactor), widths[:1]
	switch decay := l.Constituent.Decay; {
	case decay == nil:
	case !measured, decay.Distance != lowered.Euclidean, t.set.Shape.Channels == 1:
		// σ or the period is in the units of the inputs, or else standardizing them is one common factor.
		scalings = t.scalings(Unscaled)
	default:
		scalings = t.scalings(Standardized, Unscaled) // σ takes up a common factor
	}
	if t.set.Shape == (kernel.Shape{}) && (l.Shape.Width > 1 || l.Cyclic != nil) {
		scalings = scalings[len(scalings)-1:] // The kernel takes the columns for pixels, and a scale for each would undo its symmetry.
	}
	costly := gramTerms(terms, len(t.sample)) > costlyTerms
	if costly {
		scalings = scalings[:1]
	} else if lacksSigma {
		multiples = widths
	}

	var variants []Candidate
	for _, scaling := range scalings {
		v := Candidate{Spec: spec, Scaling: scaling, costly: costly, median: 1}
		if v.Scaler, err = scalers[scaling](); err != nil {
			return c, err
		}
		if measured {
			if v.median, err = kernel.MedianDistance(unit, scaledView{t.set.X, v.Scaler}); err != nil || v.median == 0 {
				return c, cmp.Or(err, errors.New("σ is measured on the inputs, and needs inputs that differ"))
			}
		}
		for _, multiple := range multiples {
			variants = append(variants, t.withWidth(v, spec, multiple))
		}
	}
	c = variants[0]
	c.variants = variants
	return c, c.Err
}

// withWidth returns c with the kernel of a spec, whose σ, if it is open, is a multiple of the median distance.
// That is rounded to three digits, so that the printed spec gives the same kernel.
func (t *Training) withWidth(c Candidate, spec string, multiple float64) Candidate {
	c.openSpec, c.multiple, c.Assessment = spec, multiple, nil
	if c.Kernel, _, _, c.Err = t.parse(kernel.Fill(spec, "sigma", fmt.Sprintf("%.3g", multiple*c.median))); c.Err == nil {
		c.Spec = Spec(c.Kernel)
	}
	return c
}

// scalings returns the scaling that the settings give, or else those to choose from.
func (t *Training) scalings(byDefault ...Scaling) []Scaling {
	switch given := t.settings.Standardize; {
	case given == nil:
		return byDefault
	case *given:
		return []Scaling{Standardized}
	}
	return []Scaling{Unscaled}
}

// commonFactor returns the scaler that gives all the values together a mean square of 1.
func commonFactor(x *mat.Dense) (*dataset.Scaler, error) {
	s, err := dataset.NewScaler(x, 1)
	if err != nil {
		return nil, err
	}
	return &dataset.Scaler{Mean: []float64{0}, Scale: []float64{math.Hypot(s.Mean[0], s.Scale[0])}}, nil
}

// A scaledView is a matrix as a scaler would make it, with no copy. The scaler may be nil.
type scaledView struct {
	mat.Matrix
	scaler *dataset.Scaler
}

func (v scaledView) T() mat.Matrix { return mat.Transpose{Matrix: v} }

func (v scaledView) At(i, j int) float64 {
	if v.scaler == nil {
		return v.Matrix.At(i, j)
	}
	c := j % len(v.scaler.Mean)
	return (v.Matrix.At(i, j) - v.scaler.Mean[c]) / v.scaler.Scale[c]
}

// checkAnySuits fails if no candidate suits the examples.
func (t *Training) checkAnySuits() error {
	var errs []error
	for _, c := range t.Candidates {
		if c.Err == nil {
			return nil
		}
		if errs = append(errs, c.Err); len(t.Candidates) > 1 {
			errs[len(errs)-1] = fmt.Errorf("%s: %w", c.Spec, c.Err)
		}
	}
	return errors.Join(errs...)
}
