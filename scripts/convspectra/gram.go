package main

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
)

type gramCommand struct {
	X string `arg:"" placeholder:"FILE" help:"The examples, one for each row of the matrix."`
	Y string `arg:"" placeholder:"FILE" optional:"" help:"The examples for its columns (default: the same)."`

	Kernel string     `required:"" placeholder:"SPEC" help:"The kernel, such as conv:s=3,sigma=3 or 'ntk[conv(3) relu gap dense]'."`
	Rows   rowRange   `placeholder:"N|FROM-TO" help:"Use only these examples of each file, counted from 1."`
	Output []string   `short:"o" sep:"none" placeholder:"FILE" help:"Write a .csv, .tsv, .json or .npy file, not standard output."`
	Tiles  tileFlags  `embed:"" group:"Long runs"`
	Input  inputFlags `embed:"" group:"Reading files"`
}

func (*gramCommand) Help() string {
	return inputHelp + ` Every column of a table is an input, unless
--target or --ignore names it. The matrix is printed without a header.

    convspectra gram --kernel cntk:depth=3,head=gap --rows 100 digits -o K.npy`
}

func (g *gramCommand) run(ctx context.Context, c *console) (err error) {
	if err := g.Tiles.check(c); err != nil {
		return err
	}
	defer func() { g.Tiles.advise(c, err) }()
	if err := g.Input.checkSpecs("--kernel", g.Kernel); err != nil {
		return err
	}
	out, err := c.output(g.Output, tableFormats)
	if err != nil {
		return err
	}
	o := g.Input.options(g.Rows)
	o.Unlabelled, o.Classify = true, len(o.Target) == 1 // a column set aside may hold words
	x, err := c.read(g.X, o, "")
	if err != nil {
		return err
	}
	var others mat.Matrix
	if g.Y != "" {
		o.Like = x
		y, err := c.read(g.Y, o, "")
		if err != nil {
			return err
		}
		if others = y.X; x.Shape == (kernel.Shape{}) {
			x.Shape = y.Shape
		}
	}
	k, err := g.Input.kernelOn(c, x, g.X, g.Kernel)
	if err != nil {
		return err
	}
	if err := c.startBackend(); err != nil {
		return err
	}

	m, err := g.Tiles.matrix(ctx, c, "kernel matrix", k, x.X, others)
	if err != nil {
		return fmt.Errorf("%s: %w", g.X, err)
	}
	if g.Tiles.Shard != "" {
		return nil
	}
	rows, columns := m.Dims()
	c.logf("%d×%d matrix of %v on %d inputs", rows, columns, k, x.X.RawMatrix().Cols)
	return out.write(ctx, result{matrix: m})
}
