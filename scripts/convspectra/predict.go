package main

import (
	"context"
	"errors"

	"github.com/convspectra/convspectra/pkg/study"
)

type predictCommand struct {
	Model    string     `arg:"" placeholder:"FILE" help:"A file that fit --save wrote."`
	Examples string     `arg:"" placeholder:"FILE" help:"The examples to predict, with or without their targets."`
	Rows     rowRange   `placeholder:"N|FROM-TO" help:"Use only these examples, counted from 1 among the chosen classes."`
	Targets  string     `placeholder:"FILE" help:"Their targets, if they have a file of their own."`
	Extras   extraFlags `embed:""`
	Output   []string   `short:"o" sep:"none" placeholder:"FILE" help:"Write a .csv, .tsv, .json or .npy file, not standard output."`
	Tiles    storeFlags `embed:"" group:"Long runs"`
	Input    inputFlags `embed:"" group:"Reading files"`
}

// extraFlags add columns to the predictions of fit and predict.
type extraFlags struct {
	Scores   bool     `help:"For classes, add a column score_LABEL with each one's output."`
	Variance bool     `help:"Add a column with the posterior variance of the function, in the target's units."`
	Interval *float64 `placeholder:"LEVEL" help:"Add the columns low and high, between which a new observation falls with this probability, such as 0.9."`
}

func (*predictCommand) Help() string {
	return `Prints what fit would have with these examples as its --test. The model brings
its kernel, scaling and labels, and the --target, --ignore and --classes of its fit.
--variance and --interval take the time and memory of the fit again.

    convspectra predict model.npz digits --rows 1001-`
}

func (f *predictCommand) run(ctx context.Context, c *console) error {
	out, err := c.output("-o", f.Output, tableFormats)
	if err != nil {
		return err
	}
	res, err := study.Predict(ctx, study.PredictRequest{
		Model: f.Model, Examples: f.Rows.of(f.Examples, f.Targets), Extras: study.Extras(f.Extras), Shape: f.Input.Shape, Reading: f.Input.reading(),
	}, c.options(f.Tiles, out))
	return errors.Join(c.advise(f.Tiles, "tiles", err), out.write(ctx, res))
}
