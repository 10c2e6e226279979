package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/model"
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
its kernel, scaling and labels, and the --target, --ignore and --classes of its fit.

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
	c.logf("%s: %v on %d examples of %d inputs, with %s", f.Model, p.Fit.Kernel(), examples, inputs, describeRidge(p.Fit))
	if f.Tiles.Shard != "" {
		if f.Variance {
			if _, err := f.Tiles.matrix(ctx, c, "training tiles", p.Fit.Kernel(), p.Fit.Points(), nil); err != nil {
				return fmt.Errorf("%s: %w", f.Model, err)
			}
		}
		return f.Tiles.shareOfPredictions(ctx, c, p, p.Fit.Kernel(), p.Fit.Points(), test)
	}
	r, err := prediction{c, &f.Tiles, p, test, f.Variance, nil}.table(ctx)
	if err != nil {
		return err
	}
	return out.write(ctx, r)
}

// read reads examples that are laid out as the training examples were, or hold the inputs alone.
func (f *predictCommand) read(c *console, p *model.Predictor) (*testSet, error) {
	o, saved := f.Input.options(f.Rows), p.ReadOptions()
	o.Like, o.Split, o.Classify, o.Unlabelled, o.TargetFile = saved.Like, saved.Split, saved.Classify, saved.Unlabelled, f.Targets
	if o.Classes == nil && saved.Classes != nil {
		o.Classes = saved.Classes
		c.logf("%s: read with --classes %s, as in the fit", f.Examples, strings.Join(saved.Classes, ","))
	}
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
	return &testSet{Set: s, path: f.Examples}, f.checkShape(s, p)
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
	if all.npy() == "" {
		return nil
	}
	byValue := map[float64]string{}
	for _, class := range classes {
		v, err := strconv.ParseFloat(class, 64)
		if err != nil {
			return notNumber(class)
		}
		if other, taken := byValue[v]; taken {
			return usagef("an .npy file holds numbers, and the classes %q and %q would be the same one: write a .csv, .tsv or .json file", other, class)
		}
		byValue[v] = class
	}
	return nil
}
