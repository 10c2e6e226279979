package study

import (
	"context"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/model"
	"github.com/convspectra/convspectra/pkg/result"
)

// A testSet is the examples that [Fit] or [Predict] is to predict.
type testSet struct {
	*dataset.Set
	name string
	// trained marks the examples of a precomputed kernel that repeat a training example. It is
	// nil for any other kernel, whose inputs show that.
	trained []bool
}

// A prediction makes the table of [Fit] and of [Predict].
type prediction struct {
	*run
	model *model.Predictor
	test  *testSet
}

// table predicts the test examples, and returns their error too.
func (p prediction) table(ctx context.Context, variance bool) (t *result.Table, testError []float64, err error) {
	var variances [][]float64
	if variance {
		variances, err = p.model.Variance(ctx, p.test.X, p.stage("variance")...)
	}
	if err == nil {
		t, testError, err = p.predict(ctx)
	}
	if err != nil {
		return nil, nil, in(p.test.name, err)
	}
	for j, values := range variances {
		addColumn(t, p.heading("variance", j, len(variances)), values)
	}
	return t, testError, nil
}

// heading names the column for target j of n.
func (p prediction) heading(stem string, j, n int) string {
	switch names := p.model.Layout.Targets; {
	case n == 1:
		return stem
	case names != nil && p.model.Classes == nil:
		return stem + "_" + names[j]
	}
	return stem + "_" + strconv.Itoa(j+1)
}

func (p prediction) predict(ctx context.Context) (t *result.Table, testError []float64, err error) {
	scored, err := p.scoredRows()
	if err != nil {
		return nil, nil, err
	}
	if p.model.Classes != nil {
		return p.classify(ctx, scored)
	}
	return p.regress(ctx, scored)
}

// scoredRows returns the test examples that count in the error: those that have targets, and were not trained on.
func (p prediction) scoredRows() (rows []int, err error) {
	if p.test.Labels == nil && p.model.Classes != nil || p.test.Y == nil && p.model.Classes == nil {
		p.sayf("test", "%s has no targets, so there is no test error", p.test.name)
		return nil, nil
	}
	trained := p.test.trained
	if trained == nil {
		if trained, err = p.model.TrainedOn(p.test.X); err != nil {
			return nil, err
		}
	}
	for i := range trained {
		if !trained[i] {
			rows = append(rows, i)
		}
	}
	if n := len(trained); len(rows) == 0 {
		p.sayf("test", "%s: every example has the inputs of a training example, so there is no test error; for one, keep some examples out of the training set", p.test.name)
	} else if len(rows) < n {
		p.sayf("repeats", "%s: %d of its %d examples have the inputs of a training example; they are predicted, and left out of the test error", p.test.name, n-len(rows), n)
	}
	return rows, nil
}

// classify lists the predicted classes, and returns the share of mistakes on the scored rows.
func (p prediction) classify(ctx context.Context, scored []int) (t *result.Table, testError []float64, err error) {
	predicted, err := p.model.Classify(ctx, p.test.X, p.stage("predicting")...)
	if err != nil {
		return nil, nil, err
	}
	t = &result.Table{Columns: []string{"prediction"}}
	for _, class := range predicted {
		t.Rows = append(t.Rows, []any{class})
	}
	right, unseen := 0, 0
	for _, i := range scored {
		if label := p.test.Labels[i]; label == predicted[i] {
			right++
		} else if !slices.Contains(p.model.Classes, label) {
			if unseen++; unseen == 1 {
				p.sayf("test", "test example %d has the label %q, which no training example has", i+1, label)
			}
		}
	}
	if unseen > 1 {
		p.sayf("test", "%d test examples have such labels, and count as wrong", unseen)
	}
	if n := len(scored); n > 0 {
		p.sayf("test", "test accuracy: %.4g (%d of %d right)", float64(right)/float64(n), right, n)
		testError = []float64{float64(n-right) / float64(n)}
	}
	return t, testError, nil
}

// regress lists the outputs, and returns the mean squared error of each on the scored rows.
func (p prediction) regress(ctx context.Context, scored []int) (t *result.Table, testError []float64, err error) {
	outputs, err := p.model.Predict(ctx, p.test.X, p.stage("predicting")...)
	if err != nil {
		return nil, nil, err
	}
	t = &result.Table{Matrix: outputs}
	_, columns := outputs.Dims()
	for j := range columns {
		heading, of := p.heading("prediction", j, columns), ""
		if t.Columns = append(t.Columns, heading); columns > 1 {
			of = " of " + strconv.Quote(heading)
		}
		var meanSquare float64
		for _, i := range scored {
			residual := outputs.At(i, j) - p.test.Y.At(i, j)
			meanSquare += residual * residual / float64(len(scored))
		}
		if scored != nil {
			p.sayf("test", "test mean squared error%s: %.6g (%d examples)", of, meanSquare, len(scored))
			testError = append(testError, meanSquare)
		}
	}
	return t, testError, nil
}

func addColumn(t *result.Table, name string, values []float64) {
	t.Columns = append(t.Columns, name)
	if t.Matrix != nil {
		var wider mat.Dense
		wider.Augment(t.Matrix, mat.NewVecDense(len(values), values))
		t.Matrix = &wider
	}
	for i := range t.Rows {
		t.Rows[i] = append(t.Rows[i], values[i])
	}
}
