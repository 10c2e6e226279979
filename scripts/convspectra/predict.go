package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/model"
	"github.com/convspectra/convspectra/pkg/regress"
)

type predictCommand struct {
	Model    string     `arg:"" placeholder:"FILE" help:"A file that fit --save wrote."`
	Examples string     `arg:"" placeholder:"FILE" help:"The examples to predict, with or without their targets."`
	Rows     rowRange   `placeholder:"N|FROM-TO" help:"Use only these examples, counted from 1 among the chosen classes."`
	Targets  string     `placeholder:"FILE" help:"Their targets, if they have a file of their own."`
	Variance bool       `help:"Add a column with the Gaussian-process posterior's variance. It takes the time and memory of the fit again."`
	Output   []string   `short:"o" sep:"none" placeholder:"FILE" help:"Write a .csv, .tsv, .json or .npy file, not standard output."`
	Tiles    tileFlags  `embed:"" group:"Long runs"`
	Input    inputFlags `embed:"" group:"Reading files"`
}

func (*predictCommand) Help() string {
	return `Prints what fit would have with these examples as its --test. The model brings
its kernel, scaling and labels, and the --target and --ignore that it was fitted with.

    convspectra predict model.npz digits --rows 1001-`
}

func (f *predictCommand) run(ctx context.Context, c *console) (err error) {
	if err := cmp.Or(f.Input.checkSpecs(""), f.Input.checkTargets(f.Targets), f.Tiles.check(c)); err != nil {
		return err
	}
	defer func() { f.Tiles.advise(c, err) }()
	out, err := c.output(f.Output, tableFormats)
	if err != nil {
		return err
	}
	p, err := model.Load(f.Model)
	if err != nil {
		return err
	}
	if f.Variance && p.Time != nil {
		return usagef("%s was stopped at time %g, and --variance is for a fit that is trained to the end", f.Model, *p.Time)
	}
	if err := out.checkLabels(p.Classes); err != nil {
		return err
	}
	test, err := f.read(c, p)
	if err != nil {
		return err
	}
	if err := c.startBackend(); err != nil {
		return err
	}
	examples, inputs := p.Fit.Points().Dims()
	c.logf("%s: %v on %d examples of %d inputs, with ridge %g", f.Model, p.Fit.Kernel(), examples, inputs, p.Fit.Ridge)
	var posterior *regress.Posterior
	if f.Variance {
		update, finish := c.progress("factorising")
		posterior, err = p.Fit.Posterior(ctx, f.Tiles.options(c, update)...)
		finish()
		if err != nil && !errors.Is(err, kernel.ErrShardDone) {
			return fmt.Errorf("%s: %w", f.Model, err)
		}
	}
	if f.Tiles.Shard != "" {
		return f.Tiles.shareOfPredictions(ctx, c, p, p.Fit.Kernel(), p.Fit.Points(), test, f.Examples)
	}
	r, err := c.predict(ctx, &f.Tiles, p, posterior, test, f.Examples)
	if err != nil {
		return err
	}
	return out.write(ctx, r)
}

// read reads examples that are laid out as the training examples were, or hold the inputs alone.
func (f *predictCommand) read(c *console, p *model.Predictor) (*dataset.Set, error) {
	o, saved := f.Input.options(f.Rows), p.ReadOptions()
	o.Like, o.Split, o.Classify, o.Unlabelled, o.TargetFile = saved.Like, saved.Split, saved.Classify, saved.Unlabelled, f.Targets
	bare := o
	bare.Unlabelled = true
	if o.Target == nil && o.TargetFile == "" {
		o.Target = saved.Target
	}
	if o.Ignore == nil {
		o.Ignore = saved.Ignore
	}
	s, err := c.read(f.Examples, o, "--targets")
	if f.Input.Ignore == nil && saved.Ignore != nil {
		if err == nil {
			c.logf("%s: read with --ignore %s, as in the fit", f.Examples, strings.Join(saved.Ignore, ","))
		} else if s, _ = c.read(f.Examples, bare, "--targets"); s != nil {
			c.logf("%s: it lacks the columns that the fit ignored, so all its columns are taken as inputs", f.Examples)
			err = nil
		}
	}
	if err != nil {
		return nil, err
	}
	return s, f.checkShape(s, p)
}

// checkShape refuses pixels that are laid out otherwise than the kernel takes them. The reader
// has done so already, unless the training file was flat.
func (f *predictCommand) checkShape(s *dataset.Set, p *model.Predictor) error {
	have, err := f.Input.shapeOf(s, f.Examples)
	if err != nil {
		return err
	}
	windows, err := kernel.WindowsOf(p.Fit.Kernel(), s.X.RawMatrix().Cols)
	if want := longAxes(windows.Input); err == nil && len(want) > 1 && have != (kernel.Shape{}) && !slices.Equal(longAxes(have), want) {
		return fmt.Errorf("%s: its examples have the shape %v, and the model takes %v; channels come last", f.Examples, have, windows.Input)
	}
	return err
}

// checkLabels refuses to start on predictions that an output could not hold.
func (all outputs) checkLabels(classes []string) error {
	if word := slices.IndexFunc(classes, isWord); word >= 0 && all.npy() != "" {
		return notNumber(classes[word])
	}
	return nil
}

// predict returns the table of fit and of predict for the test examples, which were read from
// path, and reports their error. With a posterior, the table has its variance.
func (c *console) predict(ctx context.Context, tiles *tileFlags, p *model.Predictor, posterior *regress.Posterior, test *dataset.Set, path string) (r result, err error) {
	update, finish := c.progress("predicting")
	outputs, err := p.Predict(ctx, test.X, tiles.options(c, update)...)
	finish()
	if err != nil {
		return r, fmt.Errorf("%s: %w", path, err)
	}
	if test.Y == nil && test.Labels == nil {
		c.logf("%s has no targets, so there is no test error", path)
	}
	if p.Classes != nil {
		r = classification(c, p.Labels(outputs), p.Classes, test.Labels)
	} else {
		r = regression(c, outputs, p.Layout.Targets, test.Y)
	}
	if posterior == nil {
		return r, nil
	}
	x, err := p.Scale(test.X)
	if err != nil {
		return r, fmt.Errorf("%s: %w", path, err)
	}
	update, finish = c.progress("variance")
	variance, err := posterior.Variance(ctx, x, tiles.options(c, update)...)
	finish()
	if err != nil {
		return r, fmt.Errorf("%s: %w", path, err)
	}
	return r.withColumn("variance", variance), nil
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
