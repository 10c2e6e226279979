package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/convspectra/convspectra/internal/atomicfile"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/model"
	"github.com/convspectra/convspectra/pkg/regress"
)

// A FitRequest asks for kernel ridge regression on the examples Train, and its predictions of Test.
type FitRequest struct {
	// Kernel is a spec, or "precomputed": Train then holds K(train, train), and Test K(test, train).
	Kernel string `json:"kernel"`
	Train  Source `json:"train"`
	Test   Source `json:"test,omitzero"`
	// Ridge is λ, which adds Pλ to the Gram matrix's diagonal, or "loo" to choose it by leave-one-out.
	Ridge string `json:"ridge,omitzero"`
	// Time, unless nil, stops gradient flow at that time.
	Time *float64 `json:"time,omitzero"`

	// These are as in [model.Preparation].
	Classify    bool `json:"classify,omitzero"`
	Standardize bool `json:"standardize,omitzero"`
	Center      bool `json:"center,omitzero"`

	// Variance adds the posterior's. A precomputed kernel needs k(x, x) at the test examples for it.
	Variance     bool   `json:"variance,omitzero"`
	TestDiagonal Source `json:"test-diagonal,omitzero"`
	// Save names an .npz file for the model, which is written before anything is predicted.
	Save string `json:"save,omitzero"`

	Shape   string  `json:"shape,omitzero"` // D, DxC or HxWxC; by default the examples' own
	Reading Reading `json:"reading,omitzero"`
}

// Fit trains a model, and predicts the test examples as [Predict] does. If the model is trained but
// cannot be saved, or cannot predict, there is both a result and an error.
func Fit(ctx context.Context, q FitRequest, o Options) (*Result, error) {
	r, err := start(o, q.Shape, q.Reading)
	if err != nil {
		return nil, err
	}
	if q.Time != nil && math.IsInf(*q.Time, 1) {
		q.Time = nil
	}
	settings, err := q.settings()
	if err = cmp.Or(err, r.checkSpecs("kernel", q.Kernel), r.checkTargets(q.Train), q.check(o)); err != nil {
		return nil, err
	}
	train, test, err := q.load(r)
	if err != nil {
		return nil, err
	}
	if err := r.checkLabels(train.Blank.Classes); err != nil {
		return nil, err
	}
	if err := r.begin(); err != nil {
		return nil, err
	}
	k := train.kernels[0]
	p, err := train.Fit(ctx, k, settings, r.stage("fitting")...)
	if errors.Is(err, kernel.ErrShardDone) && test != nil {
		return nil, r.shareOfPredictions(ctx, k, train.X, train.Blank.Scaler, test)
	} else if err != nil {
		return nil, in(q.Train.name(), err)
	}
	q.describe(r, p, train.set)

	var unsaved error
	if q.Save != "" {
		if unsaved = p.Save(q.Save); unsaved == nil {
			r.sayf("done", "saved the model in %s", q.Save)
		}
	}
	if q.Kernel != precomputed {
		q.Kernel = fmt.Sprint(k)
	}
	res := Result{Request: q, Model: p}
	if test != nil {
		res.Table, res.TestError, err = prediction{r, p, test}.table(ctx, q.Variance)
	}
	return r.finish(res), errors.Join(unsaved, err)
}

func (q *FitRequest) settings() (s regress.Settings, err error) {
	s = regress.Settings{LeaveOneOut: q.Ridge == "loo", Time: q.Time, KeepFactor: q.Variance}
	if q.Ridge = cmp.Or(q.Ridge, "0"); !s.LeaveOneOut {
		s.Ridge, err = strconv.ParseFloat(q.Ridge, 64)
	}
	switch {
	case err != nil || !(s.Ridge >= 0) || math.IsInf(s.Ridge, 0):
		return s, badRequest("`ridge`: %q is neither a number from 0 up nor loo", q.Ridge)
	case q.Time != nil && !(*q.Time >= 0):
		return s, badRequest("`time`: %v is not one time from 0 up", *q.Time)
	case q.Time != nil && s.LeaveOneOut:
		return s, badRequest("`ridge` loo chooses the ridge of a fit that is trained to the end: with `time`, give `ridge` a number or leave it out")
	}
	return s, nil
}

// check validates the fields that say what a fit is for, so that no work is spent on one that cannot be kept.
func (q *FitRequest) check(o Options) error {
	matrix := q.Kernel == precomputed
	switch {
	case matrix && o.Store != "":
		return badRequest("`kernel` precomputed reads its matrices, so there is nothing for `store` to keep")
	case !q.Test.given() && (q.Variance || q.Test != Source{}):
		return badRequest("`variance`, `test-targets` and `test-rows` need `test`")
	case q.Variance && q.Time != nil:
		return badRequest("`variance` is for a fit that is trained to the end, so it cannot go with `time`")
	case q.TestDiagonal.given() != (q.Variance && matrix):
		return badRequest("the variance of a precomputed kernel needs its value between each test example and itself: `kernel` precomputed, `variance` and `test-diagonal` go together")
	case q.Save == "":
		return nil
	case matrix:
		return badRequest("`save` needs a kernel with a spec: a precomputed one cannot be evaluated on new examples")
	case !strings.EqualFold(filepath.Ext(q.Save), ".npz"):
		return badRequest("`save` %s: a model is an .npz file", q.Save)
	}
	return atomicfile.Check(q.Save)
}

// load reads the training examples, and the test examples if there are any.
func (q *FitRequest) load(r *run) (train examples, test *testSet, err error) {
	how := model.Preparation{Classify: q.Classify, Standardize: q.Standardize, Center: q.Center}
	if train, err = r.examples(r.input(q.Train, "train-targets", q.Classify), how, q.Kernel); err != nil {
		return train, nil, err
	}
	layout := &train.Blank.Layout
	layout.Target, layout.Ignore, layout.Unlabelled = q.Reading.Target, q.Reading.Ignore, q.Train.Targets != ""
	if len(q.Reading.Classes) > 0 {
		layout.Classes = train.set.Classes()
	}
	if !q.Test.given() {
		return train, nil, nil
	}
	from := r.input(q.Test, "test-targets", q.Classify)
	from.options.Split, from.options.Unlabelled, from.options.Like = dataset.Test, layout.Unlabelled, train.set
	if q.Test.Targets != "" {
		from.options.Target = nil
	}
	if train.gram != nil {
		test, train.kernels[0], err = r.readCross(train, from, q.TestDiagonal)
		return train, test, err
	}
	s, err := r.read(from)
	return train, &testSet{Set: s, name: from.name()}, err
}

// describe notes what was fitted, and what is wrong with it.
func (q *FitRequest) describe(r *run, p *model.Predictor, train *dataset.Set) {
	examples, inputs := train.X.Dims()
	of, how := fmt.Sprintf(" of %d inputs", inputs), ""
	if q.Kernel == precomputed {
		of = ""
	}
	if q.Ridge == "loo" {
		how = ", chosen by leave-one-out"
	} else if q.Time != nil {
		how = fmt.Sprintf(", stopped at time %g", *q.Time)
	}
	if targets := train.DescribeTargets(); targets != "" {
		how += "; " + targets
	}
	r.sayf("done", "fitted %v to %d examples%s, with %s%s", p.Fit.Kernel(), examples, of, describeRidge(p.Fit), how)
	warnings := p.Fit.Warnings()
	r.warn(q.Kernel, warnings)
	if p.Fit.Singular() && q.Time == nil {
		advice := ""
		if warnings == nil {
			advice = "; repeated examples, parallel ones under ntk, and very smooth kernels cause this"
			if q.Ridge != "loo" {
				advice += ", and `ridge` loo may do better"
			}
		}
		r.sayf("singular", "the Gram matrix is singular (rank %d of %d), so this is the least-squares fit%s", p.Fit.Rank, examples, advice)
	}
}

// describeRidge gives a model's ridge, or that of each target.
func describeRidge(m *regress.Model) string {
	if m.Ridges != nil {
		return fmt.Sprintf("a ridge for each target, %g", m.Ridges)
	}
	return fmt.Sprintf("ridge %g", m.Ridge)
}
