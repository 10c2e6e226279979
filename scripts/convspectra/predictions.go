package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/model"
	"github.com/convspectra/convspectra/pkg/regress"
)

// A testSet is the examples that fit or predict is to predict.
type testSet struct {
	*dataset.Set
	path string
	// trained marks the examples of a precomputed kernel that repeat a training example. It is
	// nil for any other kernel, whose inputs show that.
	trained []bool
}

// A prediction makes the table of fit and of predict.
type prediction struct {
	*console
	tiles *tileFlags
	model *model.Predictor
	test  *testSet
	// variance asks for the posterior's. If posterior is nil, the Gram matrix is factorised again.
	variance  bool
	posterior *regress.Posterior
}

// table predicts the test examples, and reports their error.
func (p prediction) table(ctx context.Context) (r result, err error) {
	var variances [][]float64
	if p.variance {
		variances, err = p.variances(ctx)
	}
	if err == nil {
		r, err = p.predict(ctx)
	}
	if err != nil {
		return r, fmt.Errorf("%s: %w", p.test.path, err)
	}
	for j, values := range variances {
		r = r.withColumn(p.heading("variance", j, len(variances)), values)
	}
	return r, nil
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

func (p prediction) predict(ctx context.Context) (r result, err error) {
	scored, err := p.scoredRows()
	if err != nil {
		return r, err
	}
	update, finish := p.progress("predicting")
	var labels []string
	var outputs *mat.Dense
	if p.model.Classes != nil {
		labels, err = p.model.Classify(ctx, p.test.X, p.tiles.options(p.console, update)...)
	} else {
		outputs, err = p.model.Predict(ctx, p.test.X, p.tiles.options(p.console, update)...)
	}
	finish()
	switch {
	case err != nil:
		return r, err
	case labels != nil:
		return p.classification(labels, scored), nil
	}
	return p.regression(outputs, scored), nil
}

// scoredRows returns the test examples that count in the error: those that have targets, and were not trained on.
func (p prediction) scoredRows() (rows []int, err error) {
	if p.test.Y == nil && p.test.Labels == nil {
		p.logf("%s has no targets, so there is no test error", p.test.path)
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
		p.logf("%s: every example has the inputs of a training example, so there is no test error; for one, keep some examples out of the training set", p.test.path)
	} else if len(rows) < n {
		p.logf("%s: %d of its %d examples have the inputs of a training example; they are predicted, and left out of the test error", p.test.path, n-len(rows), n)
	}
	return rows, nil
}

// classification lists the predicted classes, and reports the accuracy on the scored rows.
func (p prediction) classification(predicted []string, scored []int) result {
	r := result{header: []string{"prediction"}, rows: make([][]any, len(predicted))}
	for i, class := range predicted {
		r.rows[i] = []any{class}
	}
	right, unseen := 0, 0
	for _, i := range scored {
		if label := p.test.Labels[i]; label == predicted[i] {
			right++
		} else if !slices.Contains(p.model.Classes, label) {
			if unseen++; unseen == 1 {
				p.logf("test example %d has the label %q, which no training example has", i+1, label)
			}
		}
	}
	if unseen > 1 {
		p.logf("%d test examples have such labels, and count as wrong", unseen)
	}
	if scored != nil {
		p.logf("test accuracy: %.4g (%d of %d right)", float64(right)/float64(len(scored)), right, len(scored))
	}
	return r
}

// regression names the outputs, and reports the error of each on the scored rows.
func (p prediction) regression(outputs *mat.Dense, scored []int) result {
	r := result{matrix: outputs}
	_, columns := outputs.Dims()
	for j := range columns {
		heading, of := p.heading("prediction", j, columns), ""
		if r.header = append(r.header, heading); columns > 1 {
			of = " of " + strconv.Quote(heading)
		}
		var meanSquare float64
		for _, i := range scored {
			residual := outputs.At(i, j) - p.test.Y.At(i, j)
			meanSquare += residual * residual / float64(len(scored))
		}
		if scored != nil {
			p.logf("test mean squared error%s: %.6g (%d examples)", of, meanSquare, len(scored))
		}
	}
	return r
}

// variances returns one column for all the outputs, or one for each if they have ridges of their own.
func (p prediction) variances(ctx context.Context) (columns [][]float64, err error) {
	x, err := p.model.Scale(p.test.X)
	if err != nil {
		return nil, err
	}
	fit := p.model.Fit
	columns = make([][]float64, max(1, len(fit.Ridges)))
	for j := range columns {
		one := fit.Output(j)
		if same := slices.Index(fit.Ridges[:j], one.Ridge); same >= 0 {
			columns[j] = columns[same]
		} else if columns[j], err = p.varianceOf(ctx, one, x); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

func (p prediction) varianceOf(ctx context.Context, fit *regress.Model, x mat.Matrix) (_ []float64, err error) {
	posterior := p.posterior
	if posterior == nil {
		update, finish := p.progress("factorising")
		posterior, err = fit.Posterior(ctx, p.tiles.options(p.console, update)...)
		if finish(); err != nil {
			return nil, err
		}
	}
	update, finish := p.progress("variance")
	defer finish()
	return posterior.Variance(ctx, x, p.tiles.options(p.console, update)...)
}

func (r result) withColumn(name string, values []float64) result {
	r.header = append(r.header, name)
	if r.matrix != nil {
		var wider mat.Dense
		wider.Augment(r.matrix, mat.NewVecDense(len(values), values))
		r.matrix = &wider
	}
	for i := range r.rows {
		r.rows[i] = append(r.rows[i], values[i])
	}
	return r
}

// describeRidge gives a model's ridge, or that of each target.
func describeRidge(m *regress.Model) string {
	if m.Ridges != nil {
		return fmt.Sprintf("a ridge for each target, %g", m.Ridges)
	}
	return fmt.Sprintf("ridge %g", m.Ridge)
}
