package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// maxClasses is far above any task's, and below the labels of a numeric target that is taken for classes.
const maxClasses = 4096

// A Preparation says what is done to examples before a regression.
type Preparation struct {
	// Classify regresses on one-hot vectors of the labels, in place of the numeric targets.
	Classify bool
	// Standardize gives the inputs mean 0 and variance 1: each channel if they have a shape, and else each column.
	Standardize bool
	// Center takes the mean off the targets, and adds it back to predictions.
	Center bool
}

// A Training is a set of examples, as a regression takes them.
type Training struct {
	// X and Y are the prepared inputs and targets. They must not be changed.
	X, Y *mat.Dense
	// Blank is what [Training.Fit] returns, but for its Fit and Time.
	Blank Predictor
}

// Prepare scales, encodes and centres the examples, and leaves s unchanged.
func Prepare(s *dataset.Set, how Preparation) (t *Training, err error) {
	t = &Training{X: s.X, Y: s.Y}
	t.Blank.Layout = Layout{Shape: s.Shape, Inputs: s.Inputs, Targets: s.Targets, RowNumbers: s.RowNumbers}
	if how.Standardize {
		if t.Blank.Scaler, err = dataset.NewScaler(s.X, s.Shape.Channels); err != nil {
			return nil, err
		}
		if t.X, err = scaled(t.Blank.Scaler, s.X); err != nil {
			return nil, err
		}
	}
	if how.Classify {
		t.Blank.Classes = s.Classes()
		if err := checkClasses(s, t.Blank.Classes); err != nil {
			return nil, err
		}
		t.Y = s.OneHot(t.Blank.Classes)
	}
	if t.Y == nil {
		return nil, errors.New("the examples have no numeric targets")
	}
	if how.Center {
		center, err := dataset.NewScaler(t.Y, 0)
		if err != nil {
			return nil, err
		}
		center.Scale = slices.Repeat([]float64{1}, len(center.Mean))
		t.Y, t.Blank.TargetMean = center.Apply(t.Y), center.Mean
	}
	return t, nil
}

func scaled(scaler *dataset.Scaler, x mat.Matrix) (*mat.Dense, error) {
	rows, columns := x.Dims()
	if err := memory.Check("a standardized copy of the inputs", 8*float64(rows)*float64(columns)); err != nil {
		return nil, err
	}
	return scaler.Apply(x), nil
}

func checkClasses(s *dataset.Set, classes []string) error {
	hint := "" // the labels may come from the wrong column
	if targets := s.DescribeTargets(); targets != "" {
		hint = "; " + targets + ", and `target` names another"
	}
	switch {
	case len(classes) == 0:
		return errors.New("the examples have no labels")
	case len(classes) == 1:
		return fmt.Errorf("every example has the label %q, and classifying needs two classes%s", classes[0], hint)
	case len(classes) > maxClasses:
		return fmt.Errorf("there are %d different labels, and the limit is %d; they may not be class labels%s", len(classes), maxClasses, hint)
	}
	// The fit holds the vectors, a copy, and weights of the same size.
	return memory.Check(fmt.Sprintf("regression on %d classes", len(classes)), 3*8*float64(s.Len())*float64(len(classes)))
}

// Fit trains a predictor with [regress.FitWith]. Classes always share one ridge: their outputs are
// compared with each other, so they must be shrunk alike.
func (t *Training) Fit(ctx context.Context, k kernel.Kernel, settings regress.Settings, opts ...kernel.Option) (_ *Predictor, err error) {
	p := t.Blank
	settings.SharedRidge = settings.SharedRidge || p.Classes != nil
	if p.Fit, err = regress.FitWith(ctx, k, t.X, t.Y, settings, opts...); err != nil {
		return nil, err
	}
	if time := settings.Time; time != nil && !math.IsInf(*time, 1) {
		p.Time = new(*time)
	}
	return &p, nil
}
