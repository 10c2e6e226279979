// Package model trains a regression, and keeps it together with all that turns raw inputs into
// predictions: the kernel, the scaling and the class labels. [Prepare] lists the kernels to try, [Training.Tune]
// chooses what the [Settings] leave out, and [Training.Fit] makes a [Predictor]. [Predictor.Save] writes that
// to a file, and [Load] reads it back.
//
// # The file
//
// The format is convspectra-model/2: an .npz file that NumPy opens without pickles. Its array
// points holds the training inputs after scaling, weights has a row for each of them, and header
// holds one string of JSON with everything else. Each array has a checksum. Later releases
// read this version and version 1, and may add fields to its header that do not change a prediction.
package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/repeats"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// A Predictor is a fit, and what was done to its data. Only Fit is required.
type Predictor struct {
	// Fit is the regression of the centred targets on the scaled inputs.
	Fit *regress.Model
	// Scaler was applied to the inputs.
	Scaler *dataset.Scaler
	// TargetMean was taken off the targets: a value for each output.
	TargetMean []float64
	// Baseline is the prediction that ignores the inputs: the mean of each output's training targets.
	Baseline []float64
	// Time is when gradient flow was stopped, or nil for a fit that ran to the end.
	Time *float64
	// Classes has the label of each output, if the targets were one-hot.
	Classes []string
	// Layout describes the file of the training examples.
	Layout Layout
}

// A Layout says how to find a model's inputs in a file.
type Layout struct {
	// Shape, Inputs, Targets and RowNumbers are those of the training [dataset.Set].
	Shape           kernel.Shape
	Inputs, Targets []string
	RowNumbers      []int
	// Target, Ignore, Classes and Unlabelled are those of the [dataset.Options] that read it.
	Target, Ignore, Classes []string
	Unlabelled              bool
}

// ReadOptions returns the options with which [dataset.Read] reads test examples that are laid out as
// the training examples were. Their targets may be missing, and named columns may come in any order.
// If the fit chose some classes, examples with other labels are left out.
func (p *Predictor) ReadOptions() dataset.Options {
	l := p.Layout
	like := &dataset.Set{X: p.Fit.Points(), Y: p.Fit.Weights, Labels: p.Classes, Shape: l.Shape, Inputs: l.Inputs, Targets: l.Targets, RowNumbers: l.RowNumbers}
	return dataset.Options{
		Like: like, Split: dataset.Test, Classify: p.Classes != nil,
		Target: l.Target, Ignore: l.Ignore, Classes: l.Classes, Unlabelled: l.Unlabelled,
	}
}

// Predict returns the outputs at the rows of x, which are not yet scaled. The options go
// to [regress.Model.Predict].
func (p *Predictor) Predict(ctx context.Context, x mat.Matrix, opts ...kernel.Option) (*mat.Dense, error) {
	x, err := p.scale(x)
	if err != nil {
		return nil, err
	}
	outputs, err := p.Fit.Predict(ctx, x, opts...)
	if err != nil {
		return nil, err
	}
	return p.addMean(outputs), nil
}

// addMean adds p.TargetMean to each row of outputs, in place.
func (p *Predictor) addMean(outputs *mat.Dense) *mat.Dense {
	if p.TargetMean != nil {
		outputs.Apply(func(_, j int, v float64) float64 { return v + p.TargetMean[j] }, outputs)
	}
	return outputs
}

// Classify returns the [Predictor.Labels] of the rows of x. It holds the outputs of only one block
// of rows at a time, so many classes cost no memory.
func (p *Predictor) Classify(ctx context.Context, x mat.Matrix, opts ...kernel.Option) (labels []string, err error) {
	if p.Classes == nil {
		return nil, errors.New("model: it has no classes")
	}
	if x, err = p.scale(x); err != nil {
		return nil, err
	}
	err = p.Fit.PredictBlocks(ctx, x, func(outputs *mat.Dense) {
		labels = append(labels, p.Labels(p.addMean(outputs))...)
	}, opts...)
	if err != nil {
		return nil, err
	}
	return labels, nil
}

// TrainedOn reports, for each row of x, whether a training example has the same inputs. The error
// on such a row is a training error, and does not belong in a test error.
func (p *Predictor) TrainedOn(x mat.Matrix) ([]bool, error) {
	x, err := p.scale(x)
	if err != nil {
		return nil, err
	}
	return repeats.RowsAmong(x, p.Fit.Points()), nil
}

// scale checks the rows of x and applies p.Scaler to them.
// It leaves x unchanged, and returns x itself if there is no scaler.
func (p *Predictor) scale(x mat.Matrix) (mat.Matrix, error) {
	if err := p.check(); err != nil {
		return nil, fmt.Errorf("model: %w", err)
	}
	if x == nil {
		return nil, errors.New("model: the inputs are nil")
	}
	_, have := x.Dims()
	if _, want := p.Fit.Points().Dims(); have != want {
		return nil, fmt.Errorf("model: a row has %d inputs, and the model takes %d", have, want)
	}
	if p.Scaler == nil {
		return x, nil
	}
	return scaled(p.Scaler, x)
}

// Labels returns the class of the largest entry in each row of the outputs of
// [Predictor.Predict], or nil if there are no classes.
func (p *Predictor) Labels(outputs *mat.Dense) (labels []string) {
	if p.Classes == nil {
		return nil
	}
	for i := range outputs.RawMatrix().Rows {
		labels = append(labels, p.Classes[floats.MaxIdx(outputs.RawRowView(i))])
	}
	return labels
}

// check makes sure that the fields agree with each other.
func (p *Predictor) check() error {
	if p.Fit == nil || p.Fit.Points() == nil || p.Fit.Weights == nil {
		return errors.New("there is no fit")
	}
	_, inputs := p.Fit.Points().Dims()
	_, outputs := p.Fit.Weights.Dims()
	switch s, l := p.Scaler, p.Layout; {
	case s != nil && (len(s.Mean) == 0 || len(s.Scale) != len(s.Mean) || inputs%len(s.Mean) != 0):
		return fmt.Errorf("%d means and %d scales do not suit %d inputs", len(s.Mean), len(s.Scale), inputs)
	case s != nil && (finite.Index(slices.Concat(s.Mean, s.Scale)) >= 0 || slices.Contains(s.Scale, 0)):
		return errors.New("the means and scales of the inputs must be finite, and no scale 0")
	case p.TargetMean != nil && (len(p.TargetMean) != outputs || finite.Index(p.TargetMean) >= 0):
		return fmt.Errorf("the targets need a finite mean for each of %d outputs, and have %d values", outputs, len(p.TargetMean))
	case p.Baseline != nil && (len(p.Baseline) != outputs || finite.Index(p.Baseline) >= 0):
		return fmt.Errorf("the baseline needs a finite value for each of %d outputs, and has %d", outputs, len(p.Baseline))
	case p.Classes != nil && len(p.Classes) != outputs:
		return fmt.Errorf("there are %d classes for %d outputs", len(p.Classes), outputs)
	case l.Inputs != nil && len(l.Inputs) != inputs:
		return fmt.Errorf("there are %d names for %d inputs", len(l.Inputs), inputs)
	case l.Targets != nil && p.Classes == nil && len(l.Targets) != outputs:
		return fmt.Errorf("there are %d names for %d targets", len(l.Targets), outputs)
	case p.Time != nil && (!(*p.Time >= 0) || math.IsInf(*p.Time, 0)):
		return fmt.Errorf("the time must be finite and at least 0, not %v", *p.Time)
	}
	return nil
}
