package study

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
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
	Extras
	model *model.Predictor
	test  *testSet
}

// table predicts the test examples, and returns their error too.
func (p prediction) table(ctx context.Context) (t *result.Table, testError []float64, err error) {
	predict := p.regress
	if p.model.Classes != nil {
		predict = p.classify
	}
	scored, err := p.scoredRows()
	if err == nil {
		t, testError, err = predict(ctx, scored)
	}
	if err == nil && p.uncertain() {
		err = p.addUncertainty(ctx, t, scored)
	}
	if err != nil {
		return nil, nil, withName(p.test.name, err)
	}
	return t, testError, nil
}

// heading names the column for target j of n.
func (p prediction) heading(stem string, j, n int) string {
	switch names := p.model.Layout.Targets; {
	case n == 1:
		return stem
	case names != nil:
		return stem + "_" + names[j]
	}
	return stem + "_" + strconv.Itoa(j+1)
}

// ofTarget names target j in a message, if there are several.
func (p prediction) ofTarget(j int) string {
	if _, n := p.model.Fit.Weights.Dims(); n > 1 {
		return " of " + strconv.Quote(p.heading("prediction", j, n))
	}
	return ""
}

// scoredRows returns the test examples that count in the error: those that have targets, and were not trained on.
func (p prediction) scoredRows() (rows []int, err error) {
	if p.test.Labels == nil && p.model.Classes != nil || p.test.Y == nil && p.model.Classes == nil {
		p.summaryf("test", "%s has no targets, so there is no test error", p.test.name)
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
		p.summaryf("test", "%s: every example has the inputs of a training example, so there is no test error; for one, keep some examples out of the training set", p.test.name)
	} else if len(rows) < n {
		p.summaryf("repeats", "%s: %d of its %d examples have the inputs of a training example; they are predicted, and left out of the test error", p.test.name, n-len(rows), n)
	}
	return rows, nil
}

// classify lists the predicted classes, and returns the share of mistakes on the scored rows.
func (p prediction) classify(ctx context.Context, scored []int) (t *result.Table, testError []float64, err error) {
	var predicted []string
	var scores *mat.Dense
	if !p.Scores {
		predicted, err = p.model.Classify(ctx, p.test.X, p.stage("predicting")...)
	} else if scores, err = p.model.Predict(ctx, p.test.X, p.stage("predicting")...); err == nil {
		predicted = p.model.Labels(scores)
	}
	if err != nil {
		return nil, nil, err
	}
	t = &result.Table{Columns: []string{"prediction"}}
	for _, class := range predicted {
		t.Rows = append(t.Rows, []any{class})
	}
	for j, class := range p.model.Classes {
		if p.Scores {
			addColumn(t, "score_"+class, mat.Col(nil, j, scores))
		}
	}
	right, unseen := 0, 0
	for _, i := range scored {
		if label := p.test.Labels[i]; label == predicted[i] {
			right++
		} else if !slices.Contains(p.model.Classes, label) {
			if unseen++; unseen == 1 {
				p.summaryf("test", "test example %d has the label %q, which no training example has", i+1, label)
			}
		}
	}
	if unseen > 1 {
		p.summaryf("test", "%d test examples have such labels, and count as wrong", unseen)
	}
	if n := len(scored); n > 0 {
		p.summaryf("test", "test accuracy: %.4g (%d of %d right)%s", float64(right)/float64(n), right, n, p.baselineAccuracy(scored))
		testError = []float64{float64(n-right) / float64(n)}
	}
	return t, testError, nil
}

// baselineAccuracy says how well always predicting the commonest training class would score, if the model knows that class.
func (p prediction) baselineAccuracy(scored []int) string {
	if p.model.Baseline == nil {
		return ""
	}
	class, right := p.model.Classes[floats.MaxIdx(p.model.Baseline)], 0
	for _, i := range scored {
		if p.test.Labels[i] == class {
			right++
		}
	}
	return fmt.Sprintf("; the commonest class, %q, would give %.4g", class, float64(right)/float64(len(scored)))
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
		if t.Columns = append(t.Columns, p.heading("prediction", j, columns)); scored == nil {
			continue
		}
		meanSquare := func(predicted func(i int) float64) (mean float64) {
			for _, i := range scored {
				residual := predicted(i) - p.test.Y.At(i, j)
				mean += residual * residual / float64(len(scored))
			}
			return mean
		}
		trivial := ""
		if baseline := p.model.Baseline; baseline != nil {
			trivial = fmt.Sprintf("; the training mean would give %.6g", meanSquare(func(int) float64 { return baseline[j] }))
		}
		testError = append(testError, meanSquare(func(i int) float64 { return outputs.At(i, j) }))
		p.summaryf("test", "test mean squared error%s: %.6g (%d examples)%s", p.ofTarget(j), testError[j], len(scored), trivial)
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
