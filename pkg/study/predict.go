package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/model"
)

// A PredictRequest asks what a model predicts for some examples. The model brings its kernel,
// scaling and labels, and the Target, Ignore and Classes with which it was read.
type PredictRequest struct {
	// Model is the file of a saved model. With Predictor it is only a name for messages.
	Model     string           `json:"model"`
	Predictor *model.Predictor `json:"-"`
	Examples  Source           `json:"examples"`
	// A variance or an interval takes the time and memory of the fit again.
	Extras
	Shape   string  `json:"shape,omitzero"` // D, DxC or HxWxC; by default the examples' own
	Reading Reading `json:"reading,omitzero"`
}

// Predict returns a table with a row for each example. It has a column "prediction" or, for several
// targets, one "prediction_NAME" for each, and then the [Extras].
func Predict(ctx context.Context, q PredictRequest, o Options) (*Result, error) {
	r, err := start(o, q.Shape, q.Reading)
	if err != nil {
		return nil, err
	}
	if err := r.checkTargets(q.Examples); err != nil {
		return nil, err
	}
	p, name := q.Predictor, cmp.Or(q.Model, "the model")
	if p == nil {
		if p, err = model.Load(q.Model); err != nil {
			return nil, err
		}
	}
	if p.Fit == nil {
		return nil, badRequest("%s has no fit", name)
	}
	if err := cmp.Or(q.check(p.Classes != nil, p.Time), q.checkLevel(p.Fit.Points().RawMatrix().Rows), r.checkLabels(p.Classes)); err != nil {
		return nil, err
	}
	test, err := r.readFor(p, q.Examples)
	if err != nil {
		return nil, err
	}
	if err := r.begin(); err != nil {
		return nil, err
	}
	k, x := p.Fit.Kernel(), p.Fit.Points()
	examples, inputs := x.Dims()
	r.summaryf("done", "%s: %s on %d examples of %d inputs, with %s", name, model.Spec(k), examples, inputs, describeRidge(p.Fit))
	if o.Shard != "" {
		if q.uncertain() {
			if _, err := kernel.Gram(ctx, k, x, r.stage("training tiles")...); !errors.Is(err, kernel.ErrShardDone) {
				return nil, withName(name, err)
			}
		}
		return nil, r.computeTestShard(ctx, k, x, p.Scaler, test)
	}
	res := Result{Request: q, Model: p}
	if res.Table, res.TestError, err = (prediction{r, q.Extras, p, test}).table(ctx); err != nil {
		return nil, err
	}
	return r.finish(res), nil
}

// readFor reads examples that are laid out as p's training examples were, or hold the inputs alone.
func (r *run) readFor(p *model.Predictor, source Source) (*testSet, error) {
	saved := p.ReadOptions()
	from := r.input(source, "targets", saved.Classify)
	o, name := &from.options, source.name()
	o.Like, o.Split, o.Unlabelled = saved.Like, saved.Split, saved.Unlabelled
	if o.Classes == nil && saved.Classes != nil {
		o.Classes = saved.Classes
		r.summaryf("reading", "%s: read with `classes` %s, as in the fit", name, strings.Join(saved.Classes, ","))
	}
	inputsOnly := from
	inputsOnly.options.Unlabelled = true
	if o.Target == nil && o.TargetFile == "" {
		o.Target = saved.Target
	}
	ignoresAsSaved := o.Ignore == nil && saved.Ignore != nil && source.Set == nil
	if ignoresAsSaved {
		o.Ignore = saved.Ignore
	}
	s, err := r.read(from)
	if ignoresAsSaved {
		if err == nil {
			r.summaryf("reading", "%s: read with `ignore` %s, as in the fit", name, strings.Join(saved.Ignore, ","))
		} else if s, _ = r.read(inputsOnly); s != nil {
			r.summaryf("reading", "%s: it lacks the columns that the fit ignored, so all its columns are taken as inputs", name)
			err = nil
		}
	}
	if err != nil {
		return nil, err
	}
	return &testSet{Set: s, name: name}, withName(name, r.checkPixels(s, p))
}

// checkPixels refuses pixels that are laid out otherwise than the kernel takes them. The reader
// has done so already, unless the training file was flat.
func (r *run) checkPixels(s *dataset.Set, p *model.Predictor) error {
	have, err := r.shapeOf(s)
	want := pixelsOf(p.Fit.Kernel(), s.X)
	if err == nil && len(longAxes(want)) > 1 && have != (kernel.Shape{}) && !slices.Equal(longAxes(have), longAxes(want)) {
		return fmt.Errorf("its examples have the shape %v, and the model takes %v; channels come last", have, want)
	}
	return err
}

// checkLabels refuses to start on predictions that a table of numbers could not hold.
func (r *run) checkLabels(classes []string) error {
	if !r.OnlyNumbers {
		return nil
	}
	byValue := map[float64]string{}
	for _, class := range classes {
		v, err := strconv.ParseFloat(class, 64)
		if err != nil {
			return notNumber(class)
		}
		if other, taken := byValue[v]; taken {
			return refusal.NotNumbers(fmt.Errorf("the classes %q and %q would be the same one", other, class))
		}
		byValue[v] = class
	}
	return nil
}

func notNumber(text string) error { return refusal.NotNumbers(fmt.Errorf("the result has %q", text)) }

// computeTestShard does a shard's part of the matrix between the test examples and the prepared training inputs.
func (r *run) computeTestShard(ctx context.Context, k kernel.Kernel, train mat.Matrix, scaler *dataset.Scaler, test *testSet) error {
	x := test.X
	if scaler != nil {
		x = scaler.Apply(x)
	}
	_, err := kernel.Cross(ctx, k, x, train, r.stage("test tiles")...)
	return withName(test.name, err)
}
