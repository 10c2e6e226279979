package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/subsample"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// maxClasses is more than a real task has. It catches a numeric target that was mistaken for class labels.
const maxClasses = 4096

// Settings say how to train. What is given is taken as written, and what is left out is chosen from the training examples.
type Settings struct {
	// Kernels are specs, of which the best is fitted. By default they are a short list that suits the examples.
	// A σ that is left out is chosen, and a preset's head is then trace.
	Kernels []string
	// Kernel takes the place of the specs, and is used as it is.
	Kernel kernel.Kernel
	// Classify regresses on one-hot vectors of the labels, in place of the numeric targets.
	Classify bool
	// Standardize gives the inputs mean 0 and variance 1 or, if false, leaves them as they are. By default the better of
	// that and one common factor is taken, unless σ is given, which is in the units of the inputs.
	Standardize *bool
	// Center takes the mean off the targets, and adds it back to predictions. It is true by default.
	Center *bool
	// Ridge is λ. By default it is chosen by leave-one-out, or is 0 with a Time.
	Ridge *float64
	// Time, unless nil, stops gradient flow at that time.
	Time *float64
}

// A Training is a set of examples, as a regression takes them, with the kernels that may be fitted to them.
type Training struct {
	// Y has the encoded and centred targets. It must not be changed.
	Y *mat.Dense
	// Candidates has one for each kernel, in the order of the settings.
	Candidates []Candidate
	// Template is the predictor that [Training.Fit] copies, and completes with Fit, Scaler and Time.
	Template Predictor

	set      *dataset.Set
	settings Settings
	sample   []int // the rows on which candidates are compared
}

// Prepare encodes and centres the targets, and completes each kernel from the inputs alone: those are standardized,
// and σ is their median distance. It leaves s unchanged. It fails if no kernel suits the examples.
func Prepare(s *dataset.Set, settings Settings) (*Training, error) {
	t := &Training{Y: s.Y, set: s, settings: settings, sample: subsample.Rows(s.Len(), tuningRows)}
	t.Template.Layout = Layout{Shape: s.Shape, Inputs: s.Inputs, Targets: s.Targets, RowNumbers: s.RowNumbers}
	if err := t.prepareTargets(); err != nil {
		return nil, err
	}
	if err := t.listCandidates(); err != nil {
		return nil, err
	}
	return t, t.checkAnySuits()
}

func (t *Training) prepareTargets() error {
	if t.settings.Classify {
		t.Template.Classes = t.set.Classes()
		if err := checkClasses(t.set, t.Template.Classes); err != nil {
			return err
		}
		t.Y = t.set.OneHot(t.Template.Classes)
	}
	if t.Y == nil {
		return errors.New("the examples have no numeric targets")
	}
	center, err := dataset.NewScaler(t.Y, 0)
	if err != nil {
		return err
	}
	if t.Template.Baseline = center.Mean; t.settings.Center != nil && !*t.settings.Center {
		return nil
	}
	for j := range center.Mean {
		if column := t.Y.ColView(j); mat.Min(column) == mat.Max(column) {
			name := "the target"
			if len(center.Mean) > 1 {
				name = fmt.Sprint("target ", j+1)
			}
			return fmt.Errorf("%s is %v in every example, so there is nothing to learn%s", name, column.AtVec(0), targetHint(t.set))
		}
	}
	center.Scale = slices.Repeat([]float64{1}, len(center.Mean))
	t.Y, t.Template.TargetMean = center.Apply(t.Y), center.Mean
	return nil
}

// targetHint ends an error whose cause may be that the targets come from the wrong column.
func targetHint(s *dataset.Set) string {
	if targets := s.DescribeTargets(); targets != "" {
		return "; " + targets + ", and `target` names another"
	}
	return ""
}

func checkClasses(s *dataset.Set, classes []string) error {
	switch {
	case len(classes) == 0:
		return errors.New("the examples have no labels")
	case len(classes) == 1:
		return fmt.Errorf("every example has the label %q, and classifying needs two classes%s", classes[0], targetHint(s))
	case len(classes) > maxClasses:
		return fmt.Errorf("there are %d different labels, and the limit is %d; they may not be class labels%s", len(classes), maxClasses, targetHint(s))
	}
	// The fit holds the vectors, a copy, and weights of the same size.
	return memory.Check(fmt.Sprintf("regression on %d classes", len(classes)), 3*8*float64(s.Len())*float64(len(classes)))
}

// Inputs returns the inputs of all the examples, scaled for a candidate. They must not be changed.
func (t *Training) Inputs(c Candidate) (*mat.Dense, error) {
	if c.Scaler == nil {
		return t.set.X, nil
	}
	return scaled(c.Scaler, t.set.X)
}

func scaled(scaler *dataset.Scaler, x mat.Matrix) (*mat.Dense, error) {
	rows, columns := x.Dims()
	if err := memory.Check("a standardized copy of the inputs", 8*float64(rows)*float64(columns)); err != nil {
		return nil, err
	}
	return scaler.Apply(x), nil
}

// regression returns the settings of package regress. Classes share one ridge: their outputs are
// compared with each other, so they must be shrunk alike.
func (t *Training) regression() regress.Settings {
	s := regress.Settings{LeaveOneOut: t.settings.Ridge == nil, SharedRidge: t.settings.Classify}
	if !s.LeaveOneOut {
		s.Ridge = *t.settings.Ridge
	}
	return s
}

func (t *Training) stopsEarly() bool {
	return t.settings.Time != nil && !math.IsInf(*t.settings.Time, 1)
}

// Fit trains a candidate on all the examples, with [regress.FitWith]. keepFactor saves a
// factorisation, if [Predictor.Uncertainty] is to follow.
func (t *Training) Fit(ctx context.Context, c Candidate, keepFactor bool, opts ...kernel.Option) (*Predictor, error) {
	p, s := t.Template, t.regression()
	p.Scaler, s.KeepFactor, s.Gram = c.Scaler, keepFactor, c.gram
	if t.stopsEarly() {
		p.Time = new(*t.settings.Time)
		s.Time, s.LeaveOneOut = p.Time, false
	}
	x, err := t.Inputs(c)
	if err == nil && s.LeaveOneOut {
		err = t.checkLeaveOneOut()
	}
	if err != nil {
		return nil, err
	}
	if p.Fit, err = regress.FitWith(ctx, c.Kernel, x, t.Y, s, opts...); err != nil {
		return nil, err
	}
	return &p, nil
}
