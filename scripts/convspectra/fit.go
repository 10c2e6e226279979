package main

import (
	"context"
	"errors"

	"github.com/convspectra/convspectra/pkg/study"
)

type fitCommand struct {
	Kernel       string     `required:"" placeholder:"SPEC" help:"The kernel, such as local:s=3,sigma=auto or 'ntk[conv(3) relu flatten dense]'. With precomputed, --train holds K(train, train) and --test K(test, train)."`
	Train        string     `required:"" placeholder:"FILE" help:"The training examples. The target is the last column, unless --target names others."`
	Test         string     `placeholder:"FILE" help:"The examples to predict, with or without their targets."`
	Save         string     `placeholder:"FILE" help:"Keep the model in an .npz file, for predict. --test is then optional."`
	Variance     bool       `help:"Add a column with the Gaussian-process posterior's variance."`
	Ridge        string     `placeholder:"λ|loo" help:"Add Pλ to the diagonal of the Gram matrix of P examples; loo chooses λ by leave-one-out, for each target (default: 0)."`
	Time         *float64   `placeholder:"T" help:"Stop training at this time of gradient flow from zero, on half the mean squared error (default: never)."`
	Classify     bool       `help:"The target is a class label: regress on one-hot vectors, and predict the largest entry."`
	Standardize  bool       `help:"Give the inputs mean 0 and variance 1 on the training set: each channel if they have a shape, else each column."`
	Center       bool       `help:"Take the training mean off the targets, and add it back to the predictions. Without it the fit has no intercept."`
	TrainRows    rowRange   `placeholder:"N|FROM-TO" help:"Use only these training examples, counted from 1 among the chosen classes."`
	TestRows     rowRange   `placeholder:"N|FROM-TO" help:"Use only these test examples."`
	TrainTargets string     `placeholder:"FILE" help:"The training targets, if they have a file of their own."`
	TestTargets  string     `placeholder:"FILE" help:"The test targets, likewise."`
	TestDiagonal string     `placeholder:"FILE" help:"With --kernel precomputed and --variance: the kernel between each test example and itself."`
	Output       []string   `short:"o" sep:"none" placeholder:"FILE" help:"Write a .csv, .tsv, .json or .npy file, not standard output."`
	Tiles        storeFlags `embed:"" group:"Long runs"`
	Input        inputFlags `embed:"" group:"Reading files"`
}

func (*fitCommand) Help() string {
	return inputHelp + ` Of CIFAR-10, --train takes the training
batches and --test the test batch. One prediction is printed for each test
example, and the test error or accuracy goes to standard error.

    convspectra fit --kernel cntk:depth=3,first=3,head=trace,pad=zero --classify \
        --train digits --train-rows 1000 --test digits --test-rows 1001-`
}

func (f *fitCommand) run(ctx context.Context, c *console) error {
	switch {
	case f.Test == "" && f.Save == "":
		return usagef("give examples to predict with --test=FILE, or keep the model with --save=FILE")
	case f.Test == "" && f.Output != nil:
		return usagef("-o writes predictions, which need --test")
	}
	out, err := c.output(f.Output, tableFormats)
	if err != nil {
		return err
	}
	res, err := study.Fit(ctx, study.FitRequest{
		Kernel: f.Kernel, Train: f.TrainRows.of(f.Train, f.TrainTargets), Test: f.TestRows.of(f.Test, f.TestTargets),
		Ridge: f.Ridge, Time: f.Time, Classify: f.Classify, Standardize: f.Standardize, Center: f.Center,
		Variance: f.Variance, TestDiagonal: study.Source{Path: f.TestDiagonal}, Save: f.Save, Shape: f.Input.Shape, Reading: f.Input.reading(),
	}, c.options(f.Tiles, out))
	return errors.Join(c.advise(f.Tiles, "tiles", err), out.write(ctx, res))
}
