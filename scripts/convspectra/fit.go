package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

type fitCommand struct {
	Kernel       string     `required:"" placeholder:"SPEC" help:"The kernel, such as local:s=3,sigma=auto or 'ntk[conv(3) relu flatten dense]'."`
	Train        string     `required:"" placeholder:"FILE" help:"The training examples. The target is the last column, unless --target names others."`
	Test         string     `required:"" placeholder:"FILE" help:"The examples to predict, with or without their targets."`
	Ridge        ridgeFlag  `placeholder:"λ|loo" help:"Add Pλ to the diagonal of the Gram matrix of P examples; loo chooses λ by leave-one-out (default: 0)."`
	Time         stopFlag   `placeholder:"T" help:"Stop training at this time of gradient flow from zero, on half the mean squared error (default: never)."`
	Classify     bool       `help:"The target is a class label: regress on one-hot vectors, and predict the largest entry."`
	Standardize  bool       `help:"Give the inputs mean 0 and variance 1 on the training set: each channel if they have a shape, else each column."`
	Center       bool       `help:"Take the training mean off the targets, and add it back to the predictions. Without it the fit has no intercept."`
	TrainRows    rowRange   `placeholder:"N|FROM-TO" help:"Use only these training examples, counted from 1 among the chosen classes."`
	TestRows     rowRange   `placeholder:"N|FROM-TO" help:"Use only these test examples."`
	TrainTargets string     `placeholder:"FILE" help:"The training targets, if they have a file of their own."`
	TestTargets  string     `placeholder:"FILE" help:"The test targets, likewise."`
	Output       []string   `short:"o" sep:"none" placeholder:"FILE" help:"Write a .csv, .tsv, .json or .npy file, not standard output."`
	Input        inputFlags `embed:"" group:"Reading files"`
}

func (*fitCommand) Help() string {
	return inputHelp + ` Of CIFAR-10, --train takes the training
batches and --test the test batch. One prediction is printed for each test
example, and the test error or accuracy goes to standard error.

    convspectra fit --kernel cntk:depth=3,first=3,head=trace,pad=zero --classify \
        --train digits --train-rows 1000 --test digits --test-rows 1001-`
}

// A ridgeFlag is the value of --ridge: a number, or "loo" for leave-one-out.
type ridgeFlag struct {
	lambda      float64
	leaveOneOut bool
}

func (r *ridgeFlag) UnmarshalText(text []byte) error {
	lambda, err := strconv.ParseFloat(string(text), 64)
	*r = ridgeFlag{lambda, string(text) == "loo"}
	if !r.leaveOneOut && (err != nil || !(lambda >= 0) || math.IsInf(lambda, 0)) {
		return fmt.Errorf("%q is neither a number from 0 up nor loo", text)
	}
	return nil
}

func (f *fitCommand) run(ctx context.Context, c *console) error {
	if err := f.Input.checkSpecs("--kernel", f.Kernel); err != nil {
		return err
	}
	if err := f.Input.checkTargets(f.TrainTargets); err != nil {
		return err
	}
	if f.Time.early && f.Ridge.leaveOneOut {
		return usagef("--ridge loo chooses the ridge of a fit that is trained to the end: with --time, give --ridge a number or leave it out")
	}
	out, err := c.output(f.Output, tableFormats)
	if err != nil {
		return err
	}
	train, test, err := f.load(c)
	if err != nil {
		return err
	}
	k, err := f.Input.kernelOn(c, train, f.Train, f.Kernel)
	if err != nil {
		return err
	}
	y, classes, err := targetsOf(train, f.Train, f.Classify)
	if err != nil {
		return err
	}
	if word := slices.IndexFunc(classes, isWord); word >= 0 && out.npy() != "" {
		return notNumber(classes[word])
	}
	if err := c.startBackend(); err != nil {
		return err
	}

	var means []float64
	if f.Center {
		if y, means, err = center(y); err != nil {
			return fmt.Errorf("%s: %w", f.Train, err)
		}
	}
	model, err := f.fit(ctx, c, k, train, y)
	if err != nil {
		return fmt.Errorf("%s: %w", f.Train, err)
	}
	update, finish := c.progress("predicting")
	predicted, err := model.Predict(ctx, test.X, kernel.Workers(c.Threads), kernel.Progress(update))
	finish()
	if err != nil {
		return fmt.Errorf("%s: %w", f.Test, err)
	}
	if f.Center {
		predicted.Apply(func(_, j int, v float64) float64 { return v + means[j] }, predicted)
	}
	if test.Y == nil && test.Labels == nil {
		c.logf("%s has no targets, so there is no test error", f.Test)
	}
	if f.Classify {
		return out.write(ctx, classification(c, predicted, classes, test.Labels))
	}
	return out.write(ctx, regression(c, predicted, train.Targets, test.Y))
}

func (f *fitCommand) load(c *console) (train, test *dataset.Set, err error) {
	o := f.Input.options(f.TrainRows)
	o.Classify, o.TargetFile = f.Classify, f.TrainTargets
	if train, err = c.read(f.Train, o, "--train-targets"); err != nil {
		return nil, nil, err
	}
	o = f.Input.options(f.TestRows)
	o.Classify, o.TargetFile, o.Split, o.Like = f.Classify, f.TestTargets, dataset.Test, train
	if o.TargetFile != "" {
		o.Target = nil
	}
	o.Unlabelled = f.TrainTargets != ""
	if test, err = c.read(f.Test, o, "--test-targets"); err != nil {
		return nil, nil, err
	}
	if f.Standardize {
		err = f.Input.standardize(f.Train, train, test)
	}
	return train, test, err
}

func (f *fitCommand) fit(ctx context.Context, c *console, k kernel.Kernel, train *dataset.Set, y *mat.Dense) (model *regress.Model, err error) {
	update, finish := c.progress("fitting")
	defer finish()
	options := []kernel.Option{kernel.Workers(c.Threads), kernel.Progress(update)}
	x, how := train.X, ""
	switch {
	case f.Ridge.leaveOneOut:
		model, err = regress.FitLeaveOneOut(ctx, k, x, y, options...)
		how = ", chosen by leave-one-out"
	case f.Time.early:
		model, err = f.Time.fit(ctx, k, x, y, f.Ridge.lambda, options)
		how = fmt.Sprintf(", stopped at time %g", f.Time.time)
	default:
		model, err = regress.Fit(ctx, k, x, y, f.Ridge.lambda, options...)
	}
	if err != nil {
		return nil, err
	}
	examples, inputs := x.Dims()
	if targets := describeTargets(train); targets != "" {
		how += "; " + targets
	}
	c.logf("fitted %v to %d examples of %d inputs, with ridge %g%s", k, examples, inputs, model.Ridge, how)
	warnings := model.Warnings()
	c.warn(f.Kernel, warnings)
	if model.Singular() && !f.Time.early {
		advice := ""
		if warnings == nil {
			advice = "; repeated examples, parallel ones under ntk, and very smooth kernels cause this"
			if !f.Ridge.leaveOneOut {
				advice += ", and --ridge loo may do better"
			}
		}
		c.logf("the Gram matrix is singular (rank %d of %d), so this is the least-squares fit%s", model.Rank, examples, advice)
	}
	return model, nil
}

// classification picks the class of the largest output, and reports the
// accuracy if there are labels to compare with.
func classification(c *console, outputs *mat.Dense, classes, labels []string) result {
	r := result{header: []string{"prediction"}}
	right, unseen := 0, 0
	for i := range outputs.RawMatrix().Rows {
		class := classes[floats.MaxIdx(outputs.RawRowView(i))]
		r.rows = append(r.rows, []any{class})
		if labels != nil && labels[i] == class {
			right++
		} else if labels != nil && !slices.Contains(classes, labels[i]) {
			if unseen++; unseen == 1 {
				c.logf("test example %d has the label %q, which no training example has", i+1, labels[i])
			}
		}
	}
	if unseen > 1 {
		c.logf("%d test examples have such labels, and count as wrong", unseen)
	}
	if labels != nil {
		c.logf("test accuracy: %.4g (%d of %d right)", float64(right)/float64(len(labels)), right, len(labels))
	}
	return r
}

// regression names the outputs, and reports the error of each if there are
// targets to compare with.
func regression(c *console, outputs *mat.Dense, names []string, targets *mat.Dense) result {
	r := result{matrix: outputs}
	examples, columns := outputs.Dims()
	for j := range columns {
		heading, of := "prediction", ""
		if columns > 1 {
			name := strconv.Itoa(j + 1)
			if names != nil {
				name = names[j]
			}
			heading += "_" + name
			of = " of " + strconv.Quote(heading)
		}
		r.header = append(r.header, heading)
		if targets != nil {
			distance := floats.Distance(mat.Col(nil, j, outputs), mat.Col(nil, j, targets), 2)
			c.logf("test mean squared error%s: %.6g (%d examples)", of, distance*distance/float64(examples), examples)
		}
	}
	return r
}
