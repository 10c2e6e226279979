package curve

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/repeats"
	"github.com/convspectra/convspectra/internal/subsample"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

const (
	// defaultHeldOut is the most examples that a trial tests on by default.
	defaultHeldOut = 1024
	// maxSharedGram is the most examples whose whole Gram matrix is computed for the trials to share: 512 MB.
	maxSharedGram = 8192
)

// Data are examples on which to measure a learning curve. Only X and Y are required.
type Data struct {
	// X and Y have a row for each example. The error at an example is the sum
	// of the squared errors of its outputs.
	X, Y *mat.Dense

	// TestX and TestY are a separate test set, which is used as it is. Without one,
	// a trial tests on examples whose inputs it does not train on.
	TestX, TestY *mat.Dense

	// InOrder trains on the first P examples, and tests on the last, instead of
	// on random ones. There is then a single trial.
	InOrder bool

	// ErrorRate counts mistakes in place of squared errors: the largest output
	// must be the one with the largest target or, if there is only one, have its sign.
	ErrorRate bool

	// Center has each fit take the mean of its own training targets off them, and add
	// it to its predictions.
	Center bool

	// LeaveOneOut has each fit choose its ridge from its own training rows, with
	// [regress.Assess], in place of a ridge in the options. That takes an
	// eigendecomposition at each size of each trial.
	LeaveOneOut bool

	// OneHot says that the outputs are the classes of one label, as ErrorRate also does.
	// LeaveOneOut then chooses one ridge for them all, and otherwise one for each.
	OneHot bool

	// Gram is the student's Gram matrix on X, if the caller has it already.
	Gram *mat.SymDense
}

// Measure measures the learning curve of a student kernel on data. Each trial
// trains on nested random subsets, which depend on the seed and not on the
// student, so curves of different students compare well. By default it tests on
// the whole test set or, without one, on up to 1024 of the examples that the
// largest size leaves.
//
// Examples with equal inputs are drawn together and stay on one side of a split, so the
// error is always that on new inputs. A size counts every copy. For a [kernel.Precomputed]
// student they are the examples whose rows of the matrix are equal, to rounding.
//
// The standard errors measure the noise of choosing subsets. They cover resampling
// of this data set, and not the variation between data sets, which more trials do not reduce.
func Measure(ctx context.Context, student kernel.Kernel, d Data, o Options) (*Curve, error) {
	curves, err := d.measure(ctx, student, []float64{o.endTime()}, o)
	if err != nil {
		return nil, err
	}
	return curves[0], nil
}

// MeasureOverTime returns the curves that [Measure] would with each of the times as
// o.Time, which must be 0. A time may be +Inf. All times share one eigendecomposition
// at each size.
func MeasureOverTime(ctx context.Context, student kernel.Kernel, d Data, times []float64, o Options) ([]*Curve, error) {
	if err := o.checkTimes(times); err != nil {
		return nil, err
	}
	return d.measure(ctx, student, times, o)
}

func (d Data) measure(ctx context.Context, student kernel.Kernel, times []float64, o Options) ([]*Curve, error) {
	if err := d.check(); err != nil {
		return nil, err
	}
	student, err := kernel.Resolve(student, d.X.RawMatrix().Cols)
	if err != nil {
		return nil, fmt.Errorf("curve: the student: %w", err)
	}
	if o, err = d.resolve(o); err != nil {
		return nil, err
	}
	s := &subsets{Data: d, student: student, groups: d.groups(student), times: times}
	if err := d.choices().check(o, times); err != nil {
		return nil, err
	}
	if d.TestX == nil {
		if err := checkRepeats(s.groups, o.Sizes[len(o.Sizes)-1]); err != nil {
			return nil, err
		}
	}
	o.Progress = s.shareGram(ctx, o)
	s.shareCross(ctx, o)
	curves, err := run(ctx, o, measurement{
		count: len(times), maxSize: max(rowsOf(d.X)-1, 1), define: s.define, bytes: s.bytes, measure: s.measure, describe: s.describe(o),
	})
	if err != nil {
		return nil, err
	}
	for _, c := range curves {
		if d.ErrorRate {
			c.Unresolved = nil // a count of 0 is exact
		}
		c.Repeats = rowsOf(d.X) - len(s.groups)
	}
	return curves, nil
}

func rowsOf(m *mat.Dense) int { return m.RawMatrix().Rows }

func (d Data) check() error {
	if d.X == nil || d.Y == nil || d.X.IsEmpty() || (d.TestX == nil) != (d.TestY == nil) {
		return errors.New("curve: the data need both inputs and targets")
	}
	if rowsOf(d.X) != rowsOf(d.Y) || d.Gram != nil && d.Gram.SymmetricDim() != rowsOf(d.X) {
		return fmt.Errorf("curve: the targets, and the Gram matrix if given, must have a row for each of the %d examples", rowsOf(d.X))
	}
	err := cmp.Or(finite.Check("curve: the inputs", d.X), finite.Check("curve: the targets", d.Y))
	if err != nil || d.TestX == nil {
		return err
	}
	if rowsOf(d.TestX) != rowsOf(d.TestY) || d.TestX.RawMatrix().Cols != d.X.RawMatrix().Cols || d.TestY.RawMatrix().Cols != d.Y.RawMatrix().Cols {
		return errors.New("curve: the test set must have a target for each example, and the columns of the training set")
	}
	return cmp.Or(finite.Check("curve: the test inputs", d.TestX), finite.Check("curve: the test targets", d.TestY))
}

// resolve fills in the options' defaults, and checks that there are examples enough.
func (d Data) resolve(o Options) (Options, error) {
	if err := checkSizes(o.Sizes); err != nil {
		return o, err
	}
	n, largest := rowsOf(d.X), o.Sizes[len(o.Sizes)-1]
	available, defaultPoints := n-largest, min(n-largest, defaultHeldOut)
	if d.TestX != nil {
		available, defaultPoints = rowsOf(d.TestX), rowsOf(d.TestX)
	}
	if largest > n || available < 1 {
		return o, fmt.Errorf("curve: %d examples are too few to train on %d and test on others", n, largest)
	}
	o.TestPoints = cmp.Or(o.TestPoints, defaultPoints)
	if d.InOrder {
		if o.Trials > 1 || len(o.Stages) > 0 {
			return o, errors.New("curve: examples taken in order make only one trial")
		}
		o.Trials, o.Seed = 1, 0
	}
	o, err := o.resolve()
	for _, stage := range o.Stages {
		if err == nil && stage.TestPoints > available {
			err = fmt.Errorf("curve: cannot test on %d examples: %d are left after training on %d", stage.TestPoints, available, largest)
		}
	}
	return o, err
}

// subsets measures one student on subsets of the data.
type subsets struct {
	Data
	student kernel.Kernel
	groups  repeats.Groups // of the rows of X
	times   []float64      // by curve
	// whole gives the Gram matrix of all the examples. It is nil if each trial
	// is to compute its own entries.
	whole func() (*mat.SymDense, error)
	// wholeCross does the same for the kernel between X and TestX.
	wholeCross func() (*mat.Dense, error)
}

// shareGram arranges for the trials to read their entries from one Gram matrix, if
// that means fewer evaluations of the kernel. The matrix is computed when a
// trial first needs it, so a run that is all in the store does without. It
// returns the progress callback for the trials.
func (s *subsets) shareGram(ctx context.Context, o Options) func(done, total int) {
	if s.Gram != nil {
		s.whole = func() (*mat.SymDense, error) { return s.Gram, nil }
		return o.Progress
	}
	n, separate := float64(rowsOf(s.X)), 0.0
	for _, stage := range o.Stages {
		p := float64(min(stage.MaxSize, o.Sizes[len(o.Sizes)-1]))
		if separate += float64(stage.Trials) * p * p / 2; s.TestX == nil {
			separate += float64(stage.Trials) * p * float64(stage.TestPoints)
		}
	}
	if n > maxSharedGram || separate <= n*n/2 || memory.Check("the Gram matrix", 3*8*n*n) != nil {
		return o.Progress
	}
	// The matrix counts as the first half of the work, and the trials as the second.
	const half = 1 << 20
	report := func(before int) func(done, total int) {
		return func(done, total int) {
			if o.Progress != nil && (done > 0 || before == 0) {
				o.Progress(before+int(half*float64(done)/float64(total)), 2*half)
			}
		}
	}
	s.whole = sync.OnceValues(func() (*mat.SymDense, error) {
		return kernel.Gram(ctx, s.student, s.X, kernel.Workers(o.Workers), kernel.Progress(report(0)))
	})
	return report(half)
}

// shareCross does for the matrix between X and TestX what shareGram does for the Gram matrix.
func (s *subsets) shareCross(ctx context.Context, o Options) {
	if s.TestX == nil {
		return
	}
	entries, separate := float64(rowsOf(s.X))*float64(rowsOf(s.TestX)), 0.0
	for _, stage := range o.Stages {
		separate += float64(stage.Trials) * float64(min(stage.MaxSize, o.Sizes[len(o.Sizes)-1])) * float64(stage.TestPoints)
	}
	if entries < separate && entries <= maxSharedGram*maxSharedGram && memory.Check("the test matrix", 3*8*entries) == nil {
		s.wholeCross = sync.OnceValues(func() (*mat.Dense, error) {
			return kernel.Cross(ctx, s.student, s.X, s.TestX, kernel.Workers(o.Workers))
		})
	}
}

func (s *subsets) define(curve int) (map[string]string, error) {
	student, err := kernel.Name(s.student)
	d := map[string]string{
		"student": student, "data": digest(s.X, s.Y, s.TestX, s.TestY),
		"in order": strconv.FormatBool(s.InOrder), "error rate": strconv.FormatBool(s.ErrorRate),
	}
	if groups := groupsDigest(s.groups); groups != "" {
		d["repeats"] = groups
	}
	s.choices().define(d)
	return withTime(d, s.times[curve]), err
}

// digest returns a hash of the matrices, up to the first that is nil.
func digest(matrices ...*mat.Dense) string {
	hash := sha256.New()
	var buf []byte
	for _, m := range matrices {
		if m == nil {
			break
		}
		for i := range rowsOf(m) {
			buf = binary.LittleEndian.AppendUint64(buf[:0], uint64(m.RawMatrix().Cols)<<32|uint64(i))
			for _, v := range m.RawRowView(i) {
				buf = binary.LittleEndian.AppendUint64(buf, math.Float64bits(v))
			}
			hash.Write(buf)
		}
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

func (s *subsets) bytes(t trial) float64 {
	t.choices = s.choices()
	p, m := float64(t.largest()), float64(t.testPoints)
	return fitsBytes(t, s.times) + 8*(p*p+p*m+2*(p+m)*float64(s.X.RawMatrix().Cols+s.Y.RawMatrix().Cols))
}

func (s *subsets) measure(ctx context.Context, t trial, wanted []int, emit func(int, result) error) error {
	t.choices = s.choices()
	train, test := s.split(t)
	gram, cross, err := s.matrices(ctx, t, train, test)
	if err != nil {
		return err
	}
	truth := subsample.Pick(cmp.Or(s.TestY, s.Y), test)
	y := subsample.Pick(s.Y, train)
	var warnings []regress.Warning
	diagnosed := func() (*mat.SymDense, error) {
		k, err := gram()
		if err == nil && t.diagnoses() {
			fitted, _ := t.centered(y)
			warnings = regress.Diagnose(s.student, subsample.Pick(s.X, train), k, fitted, t.ridges[len(t.ridges)-1])
		}
		return k, err
	}
	f, err := newFits(diagnosed, t.noisy(y, y.RawMatrix().Cols), t)
	if err != nil {
		return err
	}
	for _, curve := range wanted {
		r := result{Warnings: warnings}
		err := f.predictEach(ctx, cross, s.times[curve], func(predicted *mat.Dense, noise float64) {
			if s.ErrorRate {
				noise = 0
			}
			errs := make([]float64, len(test))
			for i := range errs {
				errs[i] = s.loss(predicted.RawRowView(i), truth.RawRowView(i))
			}
			r.add(errs, noise)
		})
		if err != nil {
			return err
		}
		r.Singular = f.singularAt(s.times[curve])
		if err := emit(curve, r); err != nil {
			return err
		}
	}
	return nil
}

// matrices returns the kernel among the training rows, and between them and the test rows.
func (s *subsets) matrices(ctx context.Context, t trial, train, test []int) (gram gramFunc, cross *mat.Dense, err error) {
	gram = func() (*mat.SymDense, error) {
		return kernel.Gram(ctx, s.student, subsample.Pick(s.X, train), kernel.Workers(t.workers))
	}
	var shared mat.Matrix // has the entries of cross
	if s.whole != nil && (!t.unshared || s.Gram != nil) {
		whole, err := s.whole()
		if err != nil {
			return nil, nil, err
		}
		gram = func() (*mat.SymDense, error) {
			k := new(mat.SymDense)
			k.SubsetSym(whole, train)
			return k, nil
		}
		if s.TestX == nil {
			shared = whole
		}
	}
	if s.wholeCross != nil && !t.unshared {
		if shared, err = s.wholeCross(); err != nil {
			return nil, nil, err
		}
	}
	if shared == nil {
		cross, err = kernel.Cross(ctx, s.student, subsample.Pick(s.X, train), subsample.Pick(cmp.Or(s.TestX, s.X), test), kernel.Workers(t.workers))
		return gram, cross, err
	}
	cross = mat.NewDense(len(train), len(test), nil)
	for i, row := range train {
		for j, column := range test {
			cross.Set(i, j, shared.At(row, column))
		}
	}
	return gram, cross, nil
}

func (d Data) loss(predicted, truth []float64) float64 {
	switch {
	case !d.ErrorRate:
		distance := floats.Distance(predicted, truth, 2)
		return distance * distance
	case len(truth) == 1 && predicted[0]*truth[0] > 0, len(truth) > 1 && floats.MaxIdx(predicted) == floats.MaxIdx(truth):
		return 0
	}
	return 1
}
