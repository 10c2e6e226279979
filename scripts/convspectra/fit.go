package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/model"
	"github.com/convspectra/convspectra/pkg/regress"
)

type fitCommand struct {
	Kernel       string     `required:"" placeholder:"SPEC" help:"The kernel, such as local:s=3,sigma=auto or 'ntk[conv(3) relu flatten dense]'. With precomputed, --train holds K(train, train) and --test K(test, train)."`
	Train        string     `required:"" placeholder:"FILE" help:"The training examples. The target is the last column, unless --target names others."`
	Test         string     `placeholder:"FILE" help:"The examples to predict, with or without their targets."`
	Save         string     `placeholder:"FILE" help:"Keep the model in an .npz file, for predict. --test is then optional."`
	Variance     bool       `help:"Add a column with the Gaussian-process posterior's variance."`
	Ridge        ridgeFlag  `placeholder:"λ|loo" help:"Add Pλ to the diagonal of the Gram matrix of P examples; loo chooses λ by leave-one-out, for each target (default: 0)."`
	Time         stopFlag   `placeholder:"T" help:"Stop training at this time of gradient flow from zero, on half the mean squared error (default: never)."`
	Classify     bool       `help:"The target is a class label: regress on one-hot vectors, and predict the largest entry."`
	Standardize  bool       `help:"Give the inputs mean 0 and variance 1 on the training set: each channel if they have a shape, else each column."`
	Center       bool       `help:"Take the training mean off the targets, and add it back to the predictions. Without it the fit has no intercept."`
	TrainRows    rowRange   `placeholder:"N|FROM-TO" help:"Use only these training examples, counted from 1 among the chosen classes."`
	TestRows     rowRange   `placeholder:"N|FROM-TO" help:"Use only these test examples."`
	TrainTargets string     `placeholder:"FILE" help:"The training targets, if they have a file of their own."`
	TestTargets  string     `placeholder:"FILE" help:"The test targets, likewise."`
	TestDiagonal string     `placeholder:"FILE" help:"With --kernel precomputed and --variance: the kernel between each test example and itself."`
	Output       []string   `short:"o" sep:"none" placeholder:"FILE" help:"Write a .csv, .tsv, .json or .npy file, not standard output."`
	Tiles        tileFlags  `embed:"" group:"Long runs"`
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

func (f *fitCommand) run(ctx context.Context, c *console) (err error) {
	if err := f.Tiles.check(c); err != nil {
		return err
	}
	defer func() { f.Tiles.advise(c, err) }()
	if f.Kernel == precomputed && f.Tiles.Store != "" {
		return usagef("--kernel precomputed reads its matrices, so there is nothing for --store to keep")
	}
	if err := f.Input.checkSpecs("--kernel", f.Kernel); err != nil {
		return err
	}
	if err := f.Input.checkTargets(f.TrainTargets); err != nil {
		return err
	}
	if f.Time.early && f.Ridge.leaveOneOut {
		return usagef("--ridge loo chooses the ridge of a fit that is trained to the end: with --time, give --ridge a number or leave it out")
	}
	if err := f.checkResults(); err != nil {
		return err
	}
	out, err := c.output(f.Output, tableFormats)
	if err != nil {
		return err
	}
	p := new(model.Predictor)
	k, train, test, err := f.load(c, p)
	if err != nil {
		return err
	}
	y, classes, err := targetsOf(train, f.Train, f.Classify)
	if err != nil {
		return err
	}
	p.Classes = classes
	if err := out.checkLabels(classes); err != nil {
		return err
	}
	if err := c.startBackend(); err != nil {
		return err
	}
	if f.Tiles.Shard != "" {
		if _, err := f.Tiles.matrix(ctx, c, "training tiles", k, train.X, nil); err != nil {
			return fmt.Errorf("%s: %w", f.Train, err)
		}
		return f.Tiles.shareOfPredictions(ctx, c, p, k, train.X, test)
	}

	if f.Center {
		if y, p.TargetMean, err = center(y); err != nil {
			return fmt.Errorf("%s: %w", f.Train, err)
		}
	}
	if f.Time.early {
		p.Time = &f.Time.time
	}
	var posterior *regress.Posterior
	if p.Fit, posterior, err = f.fit(ctx, c, k, train, y); err != nil {
		return fmt.Errorf("%s: %w", f.Train, err)
	}
	// A model that cannot be saved does not cost the predictions, nor they the model.
	var unsaved error
	if f.Save != "" {
		if unsaved = p.Save(f.Save); unsaved == nil {
			c.logf("saved the model in %s", f.Save)
		}
	}
	if test == nil {
		return unsaved
	}
	r, err := prediction{c, &f.Tiles, p, test, f.Variance, posterior}.table(ctx)
	if err == nil {
		err = out.write(ctx, r)
	}
	return errors.Join(unsaved, err)
}

// load reads the examples, and tells p their scaling and layout. The training set comes scaled,
// and the test set, if there is one, as it is.
func (f *fitCommand) load(c *console, p *model.Predictor) (k kernel.Kernel, train *dataset.Set, test *testSet, err error) {
	from := source{f.Train, f.Input.options(f.TrainRows), "--train-targets", f.Standardize}
	from.options.Classify, from.options.TargetFile = f.Classify, f.TrainTargets
	if f.Kernel == precomputed {
		gram, err := f.Input.readGram(c, from)
		if err != nil {
			return nil, nil, nil, err
		}
		p.Layout.Targets = gram.examples.Targets
		test, k, err = c.readCross(gram, f.testSource(), f.TestDiagonal)
		return k, gram.examples, test, err
	}
	train, kernels, scaler, err := f.Input.examples(c, from, f.Kernel)
	if err != nil {
		return nil, nil, nil, err
	}
	p.Scaler = scaler
	p.Layout = model.Layout{
		Shape: train.Shape, Inputs: train.Inputs, Targets: train.Targets, RowNumbers: train.RowNumbers,
		Target: f.Input.Target, Ignore: f.Input.Ignore, Unlabelled: f.TrainTargets != "",
	}
	if len(f.Input.Classes) > 0 {
		p.Layout.Classes = train.Classes()
	}
	if f.Test == "" {
		return kernels[0], train, nil, nil
	}
	from = f.testSource()
	from.options.Like = train
	s, err := c.read(from.path, from.options, from.targetsFlag)
	return kernels[0], train, &testSet{Set: s, path: f.Test}, err
}

func (f *fitCommand) testSource() source {
	o := f.Input.options(f.TestRows)
	o.Classify, o.TargetFile, o.Split, o.Unlabelled = f.Classify, f.TestTargets, dataset.Test, f.TrainTargets != ""
	if o.TargetFile != "" {
		o.Target = nil
	}
	return source{path: f.Test, options: o, targetsFlag: "--test-targets"}
}

// fit returns a posterior only for --variance with a given ridge, since that holds on to the factor.
func (f *fitCommand) fit(ctx context.Context, c *console, k kernel.Kernel, train *dataset.Set, y *mat.Dense) (m *regress.Model, posterior *regress.Posterior, err error) {
	update, finish := c.progress("fitting")
	defer finish()
	options := f.Tiles.options(c, update)
	x, how := train.X, ""
	switch {
	case f.Ridge.leaveOneOut:
		fit := regress.FitLeaveOneOutPerOutput
		if f.Classify { // The outputs are compared with each other, so they must be shrunk alike.
			fit = regress.FitLeaveOneOut
		}
		m, err = fit(ctx, k, x, y, options...)
		how = ", chosen by leave-one-out"
	case f.Variance:
		if posterior, err = regress.FitPosterior(ctx, k, x, y, f.Ridge.lambda, options...); err == nil {
			m = posterior.Model
		}
	case f.Time.early:
		m, err = f.Time.fit(ctx, k, x, y, f.Ridge.lambda, options)
		how = fmt.Sprintf(", stopped at time %g", f.Time.time)
	default:
		m, err = regress.Fit(ctx, k, x, y, f.Ridge.lambda, options...)
	}
	if err != nil {
		return nil, nil, err
	}
	examples, inputs := x.Dims()
	of := fmt.Sprintf(" of %d inputs", inputs)
	if f.Kernel == precomputed {
		of = ""
	}
	if targets := describeTargets(train); targets != "" {
		how += "; " + targets
	}
	c.logf("fitted %v to %d examples%s, with %s%s", k, examples, of, describeRidge(m), how)
	warnings := m.Warnings()
	c.warn(f.Kernel, warnings)
	if m.Singular() && !f.Time.early {
		advice := ""
		if warnings == nil {
			advice = "; repeated examples, parallel ones under ntk, and very smooth kernels cause this"
			if !f.Ridge.leaveOneOut {
				advice += ", and --ridge loo may do better"
			}
		}
		c.logf("the Gram matrix is singular (rank %d of %d), so this is the least-squares fit%s", m.Rank, examples, advice)
	}
	return m, posterior, nil
}
