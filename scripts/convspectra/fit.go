package main

import (
	"context"
	"errors"

	"github.com/convspectra/convspectra/pkg/study"
)

type fitCommand struct {
	Kernel       []string   `sep:"none" placeholder:"SPEC" help:"The kernel, such as local:s=3 or 'ntk[conv(3) relu flatten dense]'. Repeat the flag to fit the best of several (default: the best of a short list). With precomputed, --train holds K(train, train) and --test K(test, train)."`
	Train        string     `required:"" placeholder:"FILE" help:"The training examples. The target is the last column, unless --target names others."`
	Test         string     `placeholder:"FILE" help:"The examples to predict, with or without their targets."`
	Save         string     `placeholder:"FILE" help:"Keep the model in an .npz file, for predict. --test is then optional."`
	Ranking      string     `placeholder:"FILE" help:"Write each kernel's ridge, leave-one-out error and evidence to a .csv, .tsv or .json table, the best first."`
	Extras       extraFlags `embed:""`
	Ridge        string     `placeholder:"λ|loo" help:"Add Pλ to the diagonal of the Gram matrix of P examples; loo chooses λ by leave-one-out, for each target (default: loo, or 0 with --time)."`
	Time         *float64   `placeholder:"T" help:"Stop training at this time of gradient flow from zero, on half the mean squared error (default: never)."`
	Classify     bool       `help:"The target is a class label: regress on one-hot vectors, and predict the largest entry."`
	Standardize  *bool      `negatable:"" help:"Give each column or channel of the inputs mean 0 and variance 1, or leave them as they are (default: chosen, unless sigma is given)."`
	Center       *bool      `negatable:"" help:"Take the training mean off the targets, and add it back to the predictions (default: yes)."`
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

What is left out is chosen from the training examples, and printed: the kernel,
its sigma, the scaling of the inputs and the ridge.

    convspectra fit --classify --train digits --train-rows 300 --test digits --test-rows 1001-
    convspectra fit --classify --train digits --train-rows 300 --kernel fc --kernel cntk:depth=3 --ranking -`
}

func (f *fitCommand) run(ctx context.Context, c *console) error {
	switch {
	case f.Test == "" && f.Save == "" && f.Ranking == "":
		return usagef("give examples to predict with --test=FILE, keep the model with --save=FILE, or rank kernels with --ranking=FILE")
	case f.Test == "" && f.Output != nil:
		return usagef("-o writes predictions, which need --test")
	}
	out, err := c.output("-o", f.Output, tableFormats)
	if err != nil {
		return err
	}
	if f.Test == "" {
		out = nil
	}
	rankingOut, err := c.secondOutput("--ranking", f.Ranking, textFormats, out)
	if err != nil {
		return err
	}
	res, err := study.Fit(ctx, study.FitRequest{
		Kernels: f.Kernel, Train: f.TrainRows.of(f.Train, f.TrainTargets), Test: f.TestRows.of(f.Test, f.TestTargets),
		Ridge: f.Ridge, Time: f.Time, Classify: f.Classify, Standardize: f.Standardize, Center: f.Center,
		Ranking: f.Ranking != "", Extras: study.Extras(f.Extras), TestDiagonal: study.Source{Path: f.TestDiagonal}, Save: f.Save, Shape: f.Input.Shape, Reading: f.Input.reading(),
	}, c.options(f.Tiles, out))
	if res == nil {
		return c.advise(f.Tiles, "tiles", err)
	}
	return errors.Join(c.advise(f.Tiles, "tiles", err), out.write(ctx, res), rankingOut.write(ctx, &study.Result{Table: res.Ranking}))
}
