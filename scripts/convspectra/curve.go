package main

import (
	"context"
	"errors"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/study"
)

type curveCommand struct {
	Teacher string   `placeholder:"SPEC" help:"The covariance of the Gaussian target."`
	Student []string `sep:"none" placeholder:"SPEC" help:"The kernel that is fitted. Repeat the flag to compare several on the same points (default on data: each of a short list)."`
	Domain  string   `placeholder:"NAME" help:"Where the points lie: cube (the default), sphere, torus, multisphere, hypercube (random signs) or gaussian."`
	Dim     count    `placeholder:"D" help:"The number of coordinates, or of pixels on the multisphere."`
	Zeta    count    `placeholder:"N" help:"The channels of a pixel on the multisphere (default: 3). With 1 it is the hypercube."`

	Sizes        []sampleSize `placeholder:"P" help:"The numbers of training points (default: 128,256,512,1024; for data, the octaves up to 1024 that fit)."`
	Trials       count        `placeholder:"N" help:"Independent sets of points (default: 8)."`
	TestPoints   count        `placeholder:"N" help:"Test points in each trial (default: 256; for data, all that are left, up to 1024)."`
	Stage        []stage      `sep:"none" placeholder:"N:P[:M]" help:"In place of --trials: N trials up to size P, with M test points. Repeat the flag to spend many trials on small sizes and a few on large ones."`
	Seed         uint64       `default:"1" placeholder:"N" help:"The seed of all randomness (default: ${default})."`
	Ridge        string       `placeholder:"λ|best|loo" help:"Add Pλ to the Gram matrix's diagonal (default: 0 with a teacher or --time, 1 with --ridge-decay, and otherwise loo). With a teacher, best takes the λ of least predicted error at each P; on data, loo has each fit choose λ by leave-one-out on its training rows."`
	RidgeDecay   float64      `placeholder:"γ" help:"Let the ridge fall as λ·P^-γ."`
	Noise        float64      `placeholder:"V" help:"Add Gaussian noise of variance V to the training labels. The error is against the clean target."`
	Time         timeList     `placeholder:"T" help:"Stop gradient flow at these times; inf is the end (default: inf)."`
	Estimator    string       `enum:"averaged,sampled" default:"averaged" help:"Average over teachers in closed form (averaged), or draw one in each trial (sampled)."`
	Predict      bool         `help:"Add the replica formula's prediction, from the exact spectrum or else from that of sampled points."`
	PredictOnly  bool         `help:"Print the prediction and simulate nothing. Sizes may then be as large as 1e12, where the spectrum allows."`
	SpectrumRows count        `placeholder:"N" help:"The examples, or sampled points, whose Gram matrix a prediction diagonalises if it has no exact spectrum (default: four times the largest size, from 1024 to 4096)."`
	Extrapolate  []sampleSize `placeholder:"P" help:"Add rows for these larger sizes, with the predicted error. With a teacher it is the replica formula's. On data it continues the measured curve, with a range, low to high, that should hold it nine times in ten."`
	Goal         *float64     `placeholder:"ERROR" help:"Add a row for the number of training points that this error needs. With a teacher it is predicted. On data it continues the measured curve, with a range, fewest to most."`
	Modes        string       `placeholder:"FILE" help:"Write the leading modes to a .csv, .tsv or .json table: each one's index, eigenvalue, power and learnt fraction at each P, predicted and measured."`

	Store  string   `placeholder:"DIR" help:"Keep finished trials in this folder, and reuse those already there."`
	Shard  string   `placeholder:"I/N" help:"Do share I of N (0 ≤ I < N), and write only to the store."`
	Output []string `short:"o" sep:"none" placeholder:"FILE" help:"Write a .csv, .tsv, .json or .npy table, or a .png, .svg or .pdf plot."`

	budgetFlag

	FromData dataFlags `embed:"" group:"Curves from data"`
}

func (*curveCommand) Help() string {
	return `Prints P,error,stderr, and the fitted exponent β of error ∝ P^-β on standard error. With --predict there are the columns "predicted" and "rough", which takes the predictions that are judged poor, with --ridge best a column "ridge", with --time a column "time", with --goal a column "goal", and with several students a column "student". On data, --extrapolate adds "predicted,low,high", --goal "fewest,most", and --paired "difference,difference_stderr".

Examples:

  convspectra curve --teacher conv:s=3,sigma=3 --student conv:s=3,sigma=3 --domain cube --dim 9 --sizes 128,256,512
  convspectra curve --teacher fc --student fc --domain sphere --dim 3 --noise 0.1 --ridge best --predict-only --sizes 1e3,1e6,1e9
  convspectra curve --teacher product:at=0:1,shifts=all --student ntk:depth=5 --student 'cyclic[ntk:depth=5]' --domain sphere --dim 30 --sizes 30,100,300 --extrapolate 1e3,1e4,1e5,1e6
  convspectra curve --teacher harmonic:k=1:0:1 --student cntk:depth=2,head=trace --domain multisphere --dim 6 --sizes 128,256 --modes modes.csv
  convspectra curve --data digits --classify --student local:s=3,sigma=48 --student cntk:depth=3,head=trace --predict -o curves.png
  convspectra curve --data digits --classify --student fc:sigma=128 --extrapolate 5000,20000 --goal 0.05`
}

// dataFlags are the flags of the curve command for a curve on data.
type dataFlags struct {
	Data        string     `placeholder:"FILE" help:"Examples to learn, in place of a teacher: a file or folder as for fit, or \"digits\". The target is the last column, unless --target names others."`
	Targets     string     `placeholder:"FILE" help:"The targets, if they have a file of their own."`
	Rows        rowRange   `placeholder:"N|FROM-TO" help:"Use only these examples, counted from 1 among the chosen classes."`
	Classify    bool       `help:"The target is a class label: regress on one-hot vectors."`
	ErrorRate   bool       `help:"With --classify, measure the share of mistakes, not the squared error."`
	Standardize *bool      `negatable:"" help:"Give each column or channel of the inputs mean 0 and variance 1 (default: yes, unless sigma is given)."`
	Center      *bool      `negatable:"" help:"Have each fit take the mean of its training targets off them, and add it back (default: yes)."`
	Paired      bool       `help:"Add each student's error less the first's, trial by trial, with its standard error."`
	Input       inputFlags `embed:""`
}

func (f *curveCommand) run(ctx context.Context, c *console) error {
	out, err := c.output("-o", f.Output, plotFormats)
	if err != nil {
		return err
	}
	modesOut, err := c.secondOutput("--modes", f.Modes, textFormats, out)
	if err != nil {
		return err
	}
	d := f.FromData
	request := study.CurveRequest{
		Students: f.Student, Teacher: f.Teacher, Domain: f.Domain, Dim: int(f.Dim), Zeta: int(f.Zeta), Shape: d.Input.Shape, Estimator: f.Estimator,
		Sizes: ints(f.Sizes), Trials: int(f.Trials), TestPoints: int(f.TestPoints), Seed: f.Seed, Noise: f.Noise,
		Ridge: f.Ridge, RidgeDecay: f.RidgeDecay, Times: f.Time, Predict: f.Predict, PredictOnly: f.PredictOnly, Modes: f.Modes != "",
		Data: d.Rows.of(d.Data, d.Targets), Classify: d.Classify, Standardize: d.Standardize, Center: d.Center, ErrorRate: d.ErrorRate,
		SpectrumRows: int(f.SpectrumRows), Extrapolate: ints(f.Extrapolate), Goal: f.Goal, Paired: d.Paired, Reading: d.Input.reading(),
	}
	for _, s := range f.Stage {
		request.Stages = append(request.Stages, curve.Stage(s))
	}
	store := storeFlags{f.Store, f.Shard}
	res, err := study.Curve(f.withBudget(ctx), request, c.options(store, out))
	if err != nil {
		return c.advise(store, "trials", err)
	}
	return errors.Join(out.write(ctx, res), modesOut.write(ctx, &study.Result{Table: res.Modes}))
}
