package main

import (
	"context"
	"errors"

	"github.com/convspectra/convspectra/pkg/study"
)

type gramCommand struct {
	X string `arg:"" placeholder:"FILE" help:"The examples, one for each row of the matrix."`
	Y string `arg:"" placeholder:"FILE" optional:"" help:"The examples for its columns (default: the same)."`

	Kernel string     `required:"" placeholder:"SPEC" help:"The kernel, such as conv:s=3,sigma=3 or 'ntk[conv(3) relu gap dense]'."`
	Rows   rowRange   `placeholder:"N|FROM-TO" help:"Use only these examples of each file, counted from 1."`
	Output []string   `short:"o" sep:"none" placeholder:"FILE" help:"Write a .csv, .tsv, .json or .npy file, not standard output."`
	Tiles  storeFlags `embed:"" group:"Long runs"`
	Input  inputFlags `embed:"" group:"Reading files"`
}

func (*gramCommand) Help() string {
	return inputHelp + ` Every column of a table is an input, unless
--target or --ignore names it. The matrix is printed without a header.

    convspectra gram --kernel cntk:depth=3,head=gap --rows 100 digits -o K.npy`
}

func (g *gramCommand) run(ctx context.Context, c *console) error {
	out, err := c.output("-o", g.Output, tableFormats)
	if err != nil {
		return err
	}
	res, err := study.Gram(ctx, study.GramRequest{
		Kernel: g.Kernel, X: g.Rows.of(g.X, ""), Y: g.Rows.of(g.Y, ""), Shape: g.Input.Shape, Reading: g.Input.reading(),
	}, c.options(g.Tiles, out))
	return errors.Join(c.advise(g.Tiles, "tiles", err), out.write(ctx, res))
}
