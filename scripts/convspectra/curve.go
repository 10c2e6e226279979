package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

type curveCommand struct {
	Teacher string   `placeholder:"SPEC" help:"The covariance of the Gaussian target."`
	Student []string `required:"" sep:"none" placeholder:"SPEC" help:"The kernel that is fitted. Repeat the flag to compare several on the same points."`
	Domain  string   `placeholder:"NAME" help:"Where the points lie: cube (the default), sphere, torus or multisphere."`
	Dim     int      `placeholder:"D" help:"The number of coordinates, or of pixels on the multisphere."`
	Zeta    *int     `placeholder:"N" help:"The channels of a pixel on the multisphere (default: 3)."`

	Sizes      []int    `placeholder:"P" help:"The numbers of training points (default: 128,256,512,1024; for data, the octaves up to 1024 that fit)."`
	Trials     *int     `placeholder:"N" help:"Independent sets of points (default: 8)."`
	TestPoints *int     `placeholder:"N" help:"Test points in each trial (default: 256; for data, all that are left, up to 1024)."`
	Stage      []string `sep:"none" placeholder:"N:P[:M]" help:"In place of --trials: N trials up to size P, with M test points. Repeat the flag to spend many trials on small sizes and a few on large ones."`
	Seed       uint64   `default:"1" placeholder:"N" help:"The seed of all randomness (default: ${default})."`
	Ridge      *float64 `placeholder:"λ" help:"Add Pλ to the Gram matrix's diagonal (default: 0, or 1 with --ridge-decay)."`
	RidgeDecay float64  `placeholder:"γ" help:"Let the ridge fall as λ·P^-γ."`
	Estimator  string   `enum:"averaged,sampled" default:"averaged" help:"Average over teachers in closed form (averaged), or draw one in each trial (sampled)."`
	Predict    bool     `help:"Add the replica formula's prediction, where the spectrum is known."`

	Store  string   `placeholder:"DIR" help:"Keep finished trials in this folder, and reuse those already there."`
	Shard  string   `placeholder:"I/N" help:"Do share I of N (0 ≤ I < N), and write only to the store."`
	Output []string `short:"o" sep:"none" placeholder:"FILE" help:"Write a .csv, .tsv, .json or .npy table, or a .png, .svg or .pdf plot."`

	budgetFlag

	FromData dataFlags `embed:"" group:"Curves from data"`
}

func (*curveCommand) Help() string {
	return `Prints P,error,stderr, and the fitted exponent β of error ∝ P^-β on standard error. With --predict there is a column "predicted", and with several students a column "student".

Examples:

  convspectra curve --teacher conv:s=3,sigma=3 --student conv:s=3,sigma=3 --domain cube --dim 9 --sizes 128,256,512
  convspectra curve --data digits --classify --student local:s=3,sigma=48 --student cntk:depth=3,head=trace --predict -o curves.png`
}

// A curveProblem is what the students are to learn.
type curveProblem struct {
	title string
	// measure returns a curve for each student, or none for a shard.
	measure func(ctx context.Context, o curve.Options) ([]*curve.Curve, error)
	// predict returns student i's error at each size, or nil if it is not known.
	// The last sizes may have NaN.
	predict func(ctx context.Context, i int, o curve.Options) ([]float64, error)
	// checkPrediction says how far student i's prediction can be trusted.
	checkPrediction func(i int, measured *curve.Curve, predicted []float64)
}

func (f *curveCommand) run(ctx context.Context, c *console) error {
	ctx = f.withBudget(ctx)
	o, err := f.options(c)
	if err != nil {
		return err
	}
	out, err := c.output(f.Output, plotFormats)
	if err != nil {
		return err
	}
	if out.npy() != "" && len(f.Student) > 1 {
		return usagef("-o %s: an .npy file cannot name several students: write a .csv or .tsv file", out.npy())
	}
	problem, err := f.problem(c, &o)
	if err != nil {
		return err
	}
	if err := c.startBackend(); err != nil {
		return err
	}

	report := curveReport{title: problem.title, students: f.Student}
	if f.Predict && f.Shard == "" {
		report.predicted = make([][]float64, len(f.Student))
		for i := range f.Student {
			if report.predicted[i], err = problem.predict(ctx, i, o); err != nil {
				return err
			}
		}
	}
	var finish func()
	o.Progress, finish = c.progress("trials")
	report.curves, err = problem.measure(ctx, o)
	finish()
	switch {
	case errors.Is(err, context.Canceled) && f.Store != "":
		c.logf("The finished trials are in %s, and the same command goes on from there.", f.Store)
		return err
	case err != nil:
		return err
	case f.Shard != "":
		c.logf("Shard %v is in %s. Run without --shard for the result.", o.Shard, f.Store)
		return nil
	}
	report.summarise(c)
	for i, predicted := range report.predicted {
		if predicted != nil {
			problem.checkPrediction(i, report.curves[i], predicted)
		}
	}
	return out.write(ctx, report.result())
}

func (f *curveCommand) options(c *console) (o curve.Options, err error) {
	o = curve.Options{Sizes: slices.Compact(slices.Sorted(slices.Values(f.Sizes))), Seed: f.Seed, Workers: c.Threads}
	if len(o.Sizes) == 0 {
		o.Sizes = []int{128, 256, 512, 1024}
	}
	if o.Trials, err = optionalCount("--trials", f.Trials); err != nil {
		return o, err
	}
	if o.TestPoints, err = optionalCount("--test-points", f.TestPoints); err != nil {
		return o, err
	}
	for _, text := range f.Stage {
		stage, err := parseStage(text)
		if err != nil {
			return o, err
		}
		o.Stages = append(o.Stages, stage)
	}
	if o.Ridge.Decay = f.RidgeDecay; f.Ridge != nil {
		o.Ridge.Lambda = *f.Ridge
	} else if f.RidgeDecay != 0 {
		o.Ridge.Lambda = 1
	}
	if f.Estimator == curve.Sampled.String() {
		o.Estimator = curve.Sampled
	}
	if f.Store != "" {
		o.Store = &curve.Store{Dir: f.Store, Warn: func(err error) { c.logf("warning: %v", err) }}
	}
	if f.Shard != "" {
		if o.Shard, err = curve.ParseShard(f.Shard); err != nil {
			return o, usagef("--shard: %w", err)
		}
		if f.Store == "" {
			return o, usagef("--shard needs --store, a folder that the shards share")
		}
	}
	if err := o.Validate(); err != nil {
		return o, usageError{err}
	}
	return o, nil
}

// optionalCount returns 0, which the library takes for its default, only if the
// flag was left out.
func optionalCount(flag string, value *int) (int, error) {
	if value == nil {
		return 0, nil
	}
	if *value < 1 {
		return 0, usagef("%s must be at least 1, not %d", flag, *value)
	}
	return *value, nil
}

func parseStage(text string) (curve.Stage, error) {
	var numbers [3]int
	fields := strings.Split(text, ":")
	for i, field := range fields {
		n, err := strconv.Atoi(field)
		if err != nil || n < 1 || len(fields) < 2 || len(fields) > 3 {
			return curve.Stage{}, usagef("--stage %s: write TRIALS:SIZE or TRIALS:SIZE:TESTPOINTS in positive numbers, such as 32:1024", text)
		}
		numbers[i] = n
	}
	return curve.Stage{Trials: numbers[0], MaxSize: numbers[1], TestPoints: numbers[2]}, nil
}

// teacherProblem is a Gaussian target on random points.
func (f *curveCommand) teacherProblem(c *console) (curveProblem, error) {
	if f.Teacher == "" {
		return curveProblem{}, usagef("give a target: --teacher SPEC with --dim D, or --data FILE")
	}
	domain, shape, err := f.domain()
	if err != nil {
		return curveProblem{}, err
	}
	teacher, err := c.kernelOnDomain("--teacher", f.Teacher, shape, domain)
	if err != nil {
		return curveProblem{}, err
	}
	pairs := make([]curve.Pair, len(f.Student))
	for i, spec := range f.Student {
		pairs[i].Teacher = teacher
		if pairs[i].Student, err = c.kernelOnDomain("--student", spec, shape, domain); err != nil {
			return curveProblem{}, err
		}
	}
	return curveProblem{
		title: fmt.Sprintf("Teacher %s on the %s, d = %d", f.Teacher, cmp.Or(f.Domain, "cube"), f.Dim),
		measure: func(ctx context.Context, o curve.Options) ([]*curve.Curve, error) {
			return curve.SimulateAll(ctx, pairs, domain, o)
		},
		predict: func(ctx context.Context, i int, o curve.Options) ([]float64, error) {
			predicted, err := curve.Predict(ctx, teacher, pairs[i].Student, domain, o)
			if errors.Is(err, spectrum.ErrUnknown) || errors.Is(err, spectrum.ErrTooCostly) {
				c.logf("warning: no prediction for %s: %v", f.Student[i], err)
				return nil, nil
			}
			return predicted, err
		},
		checkPrediction: func(i int, measured *curve.Curve, predicted []float64) {
			c.predictionHolds(f.Student[i], measured, predicted, 1, math.MaxInt)
		},
	}, nil
}

// domain returns the distribution of the points, and the shape of one.
func (f *curveCommand) domain() (dataset.Sampler, kernel.Shape, error) {
	shape, err := f.takeShape()
	if err != nil {
		return nil, shape, err
	}
	multisphere := dataset.Multisphere{Pixels: f.Dim, Zeta: 3}
	if f.Zeta != nil {
		multisphere.Zeta = *f.Zeta
	}
	domain := map[string]dataset.Sampler{
		"cube":        dataset.Cube{Dim: f.Dim},
		"sphere":      dataset.Sphere{Dim: f.Dim},
		"torus":       dataset.Torus{Dim: f.Dim},
		"multisphere": multisphere,
	}[cmp.Or(f.Domain, "cube")]
	switch {
	case domain == nil:
		return nil, shape, usagef("--domain must be cube, sphere, torus or multisphere, not %q", f.Domain)
	case f.Dim < 1:
		return nil, shape, usagef("--teacher needs --dim, of at least 1")
	case domain != multisphere && f.Zeta != nil:
		return nil, shape, usagef("--zeta is for --domain multisphere")
	case domain.Dims() < 1:
		return nil, shape, usagef("there is no multisphere with --dim %d and --zeta %d", f.Dim, multisphere.Zeta)
	case domain == multisphere:
		shape = kernel.Shape{Height: shape.Height, Width: cmp.Or(shape.Width, f.Dim), Channels: multisphere.Zeta}
	}
	return domain, shape, nil
}

// kernelOnDomain reads a spec, and checks that it fits the domain's points. For
// sigma=auto it draws points of its own, which do not follow the seed.
func (c *console) kernelOnDomain(flag, spec string, shape kernel.Shape, domain dataset.Sampler) (kernel.Kernel, error) {
	k, err := kernel.Parse(spec, shape)
	if err == nil {
		k, err = kernel.Resolve(k, domain.Dims())
	} else if errors.Is(err, kernel.ErrNeedsInputs) {
		var x *mat.Dense
		if x, err = dataset.Sample(rand.New(rand.NewPCG(1, 1)), domain, 256); err == nil {
			k, err = c.kernelFor(spec, shape, x)
		}
	}
	if err != nil {
		return nil, usagef("%s: %w", flag, err)
	}
	return k, nil
}
