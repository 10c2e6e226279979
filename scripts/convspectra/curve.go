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

	Sizes       []sampleSize `placeholder:"P" help:"The numbers of training points (default: 128,256,512,1024; for data, the octaves up to 1024 that fit)."`
	Trials      *int         `placeholder:"N" help:"Independent sets of points (default: 8)."`
	TestPoints  *int         `placeholder:"N" help:"Test points in each trial (default: 256; for data, all that are left, up to 1024)."`
	Stage       []string     `sep:"none" placeholder:"N:P[:M]" help:"In place of --trials: N trials up to size P, with M test points. Repeat the flag to spend many trials on small sizes and a few on large ones."`
	Seed        uint64       `default:"1" placeholder:"N" help:"The seed of all randomness (default: ${default})."`
	Ridge       *ridgeChoice `placeholder:"λ|best|loo" help:"Add Pλ to the Gram matrix's diagonal (default: 0, or 1 with --ridge-decay). With a teacher, best takes the λ of least predicted error at each P; on data, loo has each fit choose λ by leave-one-out on its training rows."`
	RidgeDecay  float64      `placeholder:"γ" help:"Let the ridge fall as λ·P^-γ."`
	Noise       float64      `placeholder:"V" help:"Add Gaussian noise of variance V to the training labels. The error is against the clean target."`
	Time        timeList     `placeholder:"T" help:"Stop gradient flow at these times; inf is the end (default: inf)."`
	Estimator   string       `enum:"averaged,sampled" default:"averaged" help:"Average over teachers in closed form (averaged), or draw one in each trial (sampled)."`
	Predict     bool         `help:"Add the replica formula's prediction, where the spectrum is known."`
	PredictOnly bool         `help:"Print the prediction and simulate nothing. Sizes may then be as large as 1e12, where the spectrum allows."`
	Modes       string       `placeholder:"FILE" help:"Write the leading modes to a .csv, .tsv or .json table: each one's index, eigenvalue, power and learnt fraction at each P, predicted and measured."`

	Store  string   `placeholder:"DIR" help:"Keep finished trials in this folder, and reuse those already there."`
	Shard  string   `placeholder:"I/N" help:"Do share I of N (0 ≤ I < N), and write only to the store."`
	Output []string `short:"o" sep:"none" placeholder:"FILE" help:"Write a .csv, .tsv, .json or .npy table, or a .png, .svg or .pdf plot."`

	budgetFlag

	FromData dataFlags `embed:"" group:"Curves from data"`
}

func (*curveCommand) Help() string {
	return `Prints P,error,stderr, and the fitted exponent β of error ∝ P^-β on standard error. With --predict there is a column "predicted", with --ridge best a column "ridge", with --time a column "time", and with several students a column "student". On data, --extrapolate adds "predicted,low,high", --goal "goal,fewest,most", and --paired "difference,difference_stderr".

Examples:

  convspectra curve --teacher conv:s=3,sigma=3 --student conv:s=3,sigma=3 --domain cube --dim 9 --sizes 128,256,512
  convspectra curve --teacher fc --student fc --domain sphere --dim 3 --noise 0.1 --ridge best --predict-only --sizes 1e3,1e6,1e9
  convspectra curve --teacher harmonic:k=1:0:1 --student cntk:depth=2,head=trace --domain multisphere --dim 6 --sizes 128,256 --modes modes.csv
  convspectra curve --data digits --classify --student local:s=3,sigma=48 --student cntk:depth=3,head=trace --predict -o curves.png
  convspectra curve --data digits --classify --student fc:sigma=128 --extrapolate 5000,20000 --goal 0.05`
}

// A curveProblem is what the students are to learn.
type curveProblem struct {
	title string
	// measure returns a curve for each of the students from ≤ i < to and each time, or none for a shard.
	measure func(ctx context.Context, from, to int, times []float64, o curve.Options) ([]*curve.Curve, error)
	// shared says that measure saves work by taking all students at once.
	shared bool
	// predictor returns student i's spectrum.
	predictor func(ctx context.Context, i int, o curve.Options) (predictor, error)
	// learnt measures some modes of student i, on inputs whose indices are laid out in image. It is nil for data.
	learnt func(ctx context.Context, i int, indices []spectrum.Index, o curve.Options) ([]curve.Fraction, error)
	image  kernel.Shape
	// checkPrediction says how far the predictions in student i's series can be trusted.
	checkPrediction func(i int, series []curveSeries)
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
	modesOut, err := f.modesOutput(c, out)
	if err != nil {
		return err
	}
	problem, err := f.problem(c, &o)
	if err != nil {
		return err
	}
	if err := c.startBackend(); err != nil {
		return err
	}

	report := f.newReport(problem.title, o.Sizes)
	if report.predicts && f.Shard == "" || f.bestRidge() || f.Modes != "" {
		for i := range f.Student {
			if err := f.predict(ctx, c, problem, i, report.of(i), o); err != nil {
				return err
			}
		}
	}
	if !f.PredictOnly {
		if err = f.measure(ctx, c, problem, report, o); err == nil && f.Modes != "" {
			err = measureModes(ctx, c, problem, report, o)
		}
	}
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
	for i := range f.Student {
		if report.of(i)[0].predicted != nil {
			problem.checkPrediction(i, report.of(i))
		}
	}
	if f.FromData.Data != "" && !f.PredictOnly {
		report.outlook = f.FromData.outlook(c, report)
	}
	return errors.Join(out.write(ctx, report.result()), modesOut.write(ctx, report.modesResult(problem.image)))
}

// measure fills in the report's measured curves, unless this is a shard.
func (f *curveCommand) measure(ctx context.Context, c *console, problem curveProblem, report curveReport, o curve.Options) error {
	const steps = 1000
	update, finish := c.progress("trials")
	defer finish()
	students, together := len(f.Student), 1
	if problem.shared && !f.bestRidge() {
		together = students
	}
	for i := 0; i < students; i += together {
		o.Ridges = report.of(i)[0].ridges
		o.Progress = func(done, total int) {
			update(i*steps+int(float64(together*steps)*float64(done)/float64(total)), students*steps)
		}
		curves, err := problem.measure(ctx, i, i+together, report.times, o)
		if err != nil {
			return err
		}
		for j, measured := range curves {
			report.series[i*len(report.times)+j].measured = measured
		}
	}
	return nil
}

func (f *curveCommand) options(c *console) (o curve.Options, err error) {
	if err := f.checkTheoryFlags(); err != nil {
		return o, err
	}
	o = curve.Options{Noise: f.Noise, Seed: f.Seed, Workers: c.Threads}
	for _, size := range slices.Compact(slices.Sorted(slices.Values(f.Sizes))) {
		o.Sizes = append(o.Sizes, int(size))
	}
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
		o.Ridge.Lambda = f.Ridge.lambda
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
	image := shape
	if f.Domain != "multisphere" && (shape.Channels > 1 || f.Domain == "sphere") {
		image = kernel.Shape{} // an entry of an index is then not a pixel
	}
	return curveProblem{
		title:  fmt.Sprintf("Teacher %s on the %s, d = %d", f.Teacher, cmp.Or(f.Domain, "cube"), f.Dim),
		shared: true,
		measure: func(ctx context.Context, from, to int, times []float64, o curve.Options) ([]*curve.Curve, error) {
			curves, err := curve.SimulateOverTime(ctx, pairs[from:to], domain, times, o)
			return slices.Concat(curves...), err
		},
		predictor: func(ctx context.Context, i int, o curve.Options) (predictor, error) {
			return curve.NewTheory(ctx, teacher, pairs[i].Student, domain, o)
		},
		learnt: func(ctx context.Context, i int, indices []spectrum.Index, o curve.Options) ([]curve.Fraction, error) {
			return curve.SimulateLearnt(ctx, pairs[i].Student, domain, indices, o)
		},
		image:           image,
		checkPrediction: func(_ int, series []curveSeries) { c.predictionsHold(series, 1, math.MaxInt) },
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
