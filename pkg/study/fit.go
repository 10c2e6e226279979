package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/convspectra/convspectra/internal/atomicfile"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/model"
	"github.com/convspectra/convspectra/pkg/regress"
	"github.com/convspectra/convspectra/pkg/result"
)

// A FitRequest asks for kernel ridge regression on the examples Train, and its predictions of Test. What it leaves
// out is chosen from the training examples, as [model.Settings] describes.
type FitRequest struct {
	// Kernels are specs, of which the best is fitted; or "precomputed": Train then holds K(train, train), and Test K(test, train).
	Kernels []string `json:"kernel,omitzero"`
	Train   Source   `json:"train"`
	Test    Source   `json:"test,omitzero"`
	// Ridge is λ, which adds Pλ to the Gram matrix's diagonal, or "loo" to choose it by leave-one-out.
	Ridge string `json:"ridge,omitzero"`

	// These are as in [model.Settings].
	Time        *float64 `json:"time,omitzero"`
	Classify    bool     `json:"classify,omitzero"`
	Standardize *bool    `json:"standardize,omitzero"`
	Center      *bool    `json:"center,omitzero"`

	// Ranking asks for [Result].Ranking.
	Ranking bool `json:"ranking,omitzero"`
	Extras
	// TestDiagonal has k(x, x) at the test examples, which a precomputed kernel needs for a variance or an interval.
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
	if q.Kernels = distinct(q.Kernels); q.Time != nil && math.IsInf(*q.Time, 1) {
		q.Time = nil
	}
	settings, err := q.settings()
	if err = cmp.Or(err, r.checkSpecs("kernel", q.Kernels...), r.checkTargets(q.Train), q.Extras.check(q.Classify, q.Time), q.check(o)); err != nil {
		return nil, err
	}
	train, test, err := q.load(r, settings)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(r.checkLabels(train.Template.Classes), q.checkLevel(train.set.Len())); err != nil {
		return nil, err
	}
	if err := r.begin(); err != nil {
		return nil, err
	}
	if err := train.Tune(ctx, q.Ranking || len(train.Candidates) > 1, r.stage("choosing")...); err != nil {
		return nil, withName(q.Train.name(), err)
	}
	ranked := train.Ranked()
	best := ranked[0]
	r.describeChoice(train, ranked)
	p, err := train.Fit(ctx, best, q.uncertain(), r.stage("fitting")...)
	if errors.Is(err, kernel.ErrShardDone) && test != nil {
		x, err := train.Inputs(best)
		if err != nil {
			return nil, err
		}
		return nil, r.computeTestShard(ctx, best.Kernel, x, best.Scaler, test)
	} else if err != nil {
		return nil, withName(q.Train.name(), err)
	}
	q.describe(r, p, train, best)

	var unsaved error
	if q.Save != "" {
		if unsaved = p.Save(q.Save); unsaved == nil {
			r.summaryf("done", "saved the model in %s", q.Save)
		}
	}
	res := Result{Request: q.completed(p, train, best), Model: p}
	if q.Ranking {
		res.Ranking = train.rankingTable(ranked)
	}
	if test != nil {
		res.Table, res.TestError, err = prediction{r, q.Extras, p, test}.table(ctx)
	}
	return r.finish(res), errors.Join(unsaved, err)
}

func (q *FitRequest) settings() (s model.Settings, err error) {
	s = model.Settings{Kernels: q.Kernels, Classify: q.Classify, Standardize: q.Standardize, Center: q.Center, Time: q.Time}
	if q.Ridge != "" && q.Ridge != "loo" {
		ridge, err := strconv.ParseFloat(q.Ridge, 64)
		if s.Ridge = &ridge; err != nil || !(ridge >= 0) || math.IsInf(ridge, 0) {
			return s, badRequest("`ridge`: %q is neither a number from 0 up nor loo", q.Ridge)
		}
	}
	switch {
	case q.Time != nil && !(*q.Time >= 0):
		return s, badRequest("`time`: %v is not one time from 0 up", *q.Time)
	case q.Time != nil && q.Ridge == "loo":
		return s, badRequest("`ridge` loo chooses the ridge of a fit that is trained to the end: with `time`, give `ridge` a number or leave it out")
	case q.Time != nil && q.Ranking:
		return s, badRequest("`ranking` scores fits that are trained to the end, so it cannot go with `time`")
	}
	return s, nil
}

// completed returns the request with what was chosen written out, as far as a request can say it.
func (q FitRequest) completed(p *model.Predictor, train examples, best model.Candidate) FitRequest {
	q.Kernels, q.Standardize, q.Center = []string{train.spec(best)}, commonScaling(best), new(p.TargetMean != nil)
	if q.Ridge = "loo"; p.Fit.Ridges == nil {
		q.Ridge = result.Format(p.Fit.Ridge)
	}
	return q
}

// check validates the fields that say what a fit is for, so that no work is spent on one that cannot be kept.
func (q *FitRequest) check(o Options) error {
	matrix := slices.Contains(q.Kernels, precomputed)
	switch {
	case matrix && o.Store != "":
		return badRequest("`kernel` precomputed reads its matrices, so there is nothing for `store` to keep")
	case !q.Test.given() && (q.Extras != Extras{} || q.Test != Source{}):
		return badRequest("`variance`, `interval`, `scores`, `test-targets` and `test-rows` need `test`")
	case q.TestDiagonal.given() != (q.uncertain() && matrix):
		return badRequest("the variance of a precomputed kernel needs its value between each test example and itself: `kernel` precomputed, `variance` or `interval`, and `test-diagonal` go together")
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
func (q *FitRequest) load(r *run, how model.Settings) (train examples, test *testSet, err error) {
	if train, err = r.examples(r.input(q.Train, "train-targets", q.Classify), how); err != nil {
		return train, nil, err
	}
	layout := &train.Template.Layout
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
		if test, how.Kernel, err = r.readCross(train, from, q.TestDiagonal); err != nil {
			return train, nil, err
		}
		train.Training, err = model.Prepare(train.set, how) // The kernel now knows the test examples too.
		return train, test, err
	}
	s, err := r.read(from)
	return train, &testSet{Set: s, name: from.name()}, err
}

// describe notes what was fitted, and what is wrong with it.
func (q *FitRequest) describe(r *run, p *model.Predictor, train examples, best model.Candidate) {
	examples, inputs := train.set.X.Dims()
	what, how := fmt.Sprintf("%s to %d examples of %d inputs, %s", best.Spec, examples, inputs, best.Scaling), describeRidge(p.Fit)
	if train.gram != nil {
		what = fmt.Sprintf("%v to %d examples", best.Kernel, examples)
	}
	if q.Time != nil {
		how += fmt.Sprintf(", stopped at time %g", *q.Time)
	} else if q.Ridge == "" || q.Ridge == "loo" {
		how += ", chosen by leave-one-out"
	}
	if p.TargetMean != nil {
		how += ", and the mean taken off the targets"
	}
	if targets := train.set.DescribeTargets(); targets != "" {
		how += "; " + targets
	}
	r.summaryf("done", "fitted %s, with %s", what, how)
	if q.Standardize == nil && best.Scaling == model.Standardized && strings.Contains(best.Spec, "sigma=") {
		r.summaryf("default", "this σ is for standardized inputs, so give `standardize` wherever you use the spec again")
	}
	warnings := p.Fit.Warnings()
	r.warn(train.spec(best), warnings)
	if p.Fit.Singular() && q.Time == nil {
		advice := ""
		if warnings == nil {
			advice = "; repeated examples, parallel ones under ntk, and very smooth kernels cause this, and `ridge` loo may do better"
		}
		r.summaryf("singular", "the Gram matrix is singular (rank %d of %d), so this is the least-squares fit%s", p.Fit.Rank, examples, advice)
	}
}

// describeRidge gives a model's ridge, or that of each target.
func describeRidge(m *regress.Model) string {
	if m.Ridges != nil {
		return fmt.Sprintf("a ridge for each target, %g", m.Ridges)
	}
	return fmt.Sprintf("ridge %g", m.Ridge)
}
