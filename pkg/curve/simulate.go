package curve

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// A Pair is a learning problem: the target is a centred Gaussian field whose
// covariance is Teacher, and it is fitted by regression with Student.
type Pair struct {
	Teacher, Student kernel.Kernel
}

// Simulate measures the learning curve of a student kernel on targets drawn
// from a teacher kernel, with points from domain. A shard returns no curve,
// and ends in [kernel.ErrShardDone].
func Simulate(ctx context.Context, teacher, student kernel.Kernel, domain dataset.Sampler, o Options) (*Curve, error) {
	curves, err := SimulateAll(ctx, []Pair{{Teacher: teacher, Student: student}}, domain, o)
	if err != nil {
		return nil, err
	}
	return curves[0], nil
}

// SimulateAll returns the curves that [Simulate] would for each pair, in less
// time: equal kernels share their Gram matrices, and equal students their
// factors. However many pairs there are, a trial of 8192 points stays within
// about 4 GB.
func SimulateAll(ctx context.Context, pairs []Pair, domain dataset.Sampler, o Options) ([]*Curve, error) {
	return simulate(ctx, pairs, domain, []float64{o.endTime()}, o)
}

// SimulateOverTime returns, for each pair, the curves that [Simulate] would with each
// of the times as o.Time, which must be 0. A time may be +Inf. All times share one
// eigendecomposition at each size.
func SimulateOverTime(ctx context.Context, pairs []Pair, domain dataset.Sampler, times []float64, o Options) ([][]*Curve, error) {
	if err := o.checkTimes(times); err != nil {
		return nil, err
	}
	curves, err := simulate(ctx, pairs, domain, times, o)
	return slices.Collect(slices.Chunk(curves, len(times))), err
}

// simulate returns the curves of the first pair at each time, then those of the second, and so on.
func simulate(ctx context.Context, pairs []Pair, domain dataset.Sampler, times []float64, o Options) ([]*Curve, error) {
	e, err := newExperiment(pairs, domain, times, o)
	if err != nil {
		return nil, err
	}
	m := measurement{count: len(e.time), define: e.define, bytes: e.averagedBytes, measure: e.averaged}
	if o.Estimator == Sampled {
		m.bytes, m.measure = e.sampledBytes, e.sampled
	}
	return run(ctx, o, m)
}

// An experiment is a list of pairs, as indices into its distinct kernels. A pair
// comes once for each time.
type experiment struct {
	kernels          []kernel.Kernel
	teacher, student []int     // by pair
	time             []float64 // by pair; +Inf is the end of training
	domain           dataset.Sampler
	estimator        Estimator
	cacheBytes       float64 // bytes for matrices that are kept between pairs
}

func newExperiment(pairs []Pair, domain dataset.Sampler, times []float64, o Options) (*experiment, error) {
	switch {
	case len(pairs) == 0:
		return nil, errors.New("curve: there are no pairs of teacher and student")
	case domain == nil:
		return nil, errors.New("curve: there is no domain")
	case domain.Dims() < 1:
		return nil, fmt.Errorf("curve: the points of %v need at least one dimension", domain)
	}
	e := &experiment{domain: domain, estimator: o.Estimator, cacheBytes: defaultCacheBytes}
	for _, pair := range pairs {
		student, err := e.index(pair.Student)
		if err != nil {
			return nil, fmt.Errorf("curve: the student: %w", err)
		}
		teacher, err := e.index(pair.Teacher)
		if err != nil {
			return nil, fmt.Errorf("curve: the teacher: %w", err)
		}
		for _, time := range times {
			e.teacher, e.student, e.time = append(e.teacher, teacher), append(e.student, student), append(e.time, time)
		}
	}
	return e, nil
}

// index returns the place of k among the kernels, adding it if it is new.
func (e *experiment) index(k kernel.Kernel) (int, error) {
	k, err := dataset.KernelOn(k, e.domain)
	if err != nil {
		return 0, err
	}
	i := slices.IndexFunc(e.kernels, func(other kernel.Kernel) bool { return reflect.DeepEqual(k, other) })
	if i < 0 {
		i, e.kernels = len(e.kernels), append(e.kernels, k)
	}
	return i, nil
}

func (e *experiment) define(i int) (map[string]string, error) {
	domain, ok := e.domain.(fmt.Stringer)
	if !ok {
		return nil, fmt.Errorf("curve: a store cannot tell one %T from another: give it a String method", e.domain)
	}
	teacher, err := kernel.Name(e.kernels[e.teacher[i]])
	if err != nil {
		return nil, err
	}
	student, err := kernel.Name(e.kernels[e.student[i]])
	if err != nil {
		return nil, err
	}
	return withTime(map[string]string{"domain": domain.String(), "teacher": teacher, "student": student, "estimator": e.estimator.String()}, e.time[i]), nil
}

// points draws the trial's training and test points.
func (e *experiment) points(t trial) (train, test *mat.Dense, err error) {
	if train, err = dataset.Sample(t.rand("train"), e.domain, t.largest()); err != nil {
		return nil, nil, err
	}
	test, err = dataset.Sample(t.rand("test"), e.domain, t.testPoints)
	return train, test, err
}

// studentWarnings diagnoses a student, in the first trial of a stage. A head
// that reads one corner gives no warning, since the papers study such heads.
func (e *experiment) studentWarnings(t trial, student kernel.Kernel, train *mat.Dense, gram *mat.SymDense) []regress.Warning {
	if !t.diagnoses() {
		return nil
	}
	return slices.DeleteFunc(regress.Diagnose(student, train, gram, nil, 0), func(w regress.Warning) bool { return w.Cause == regress.Corner })
}

// groupBy splits the pairs by their value in role, keeping their order.
func groupBy[T comparable](pairs []int, role []T) [][]int {
	var groups [][]int
	for _, i := range pairs {
		g := slices.IndexFunc(groups, func(group []int) bool { return role[group[0]] == role[i] })
		if g < 0 {
			g, groups = len(groups), append(groups, nil)
		}
		groups[g] = append(groups[g], i)
	}
	return groups
}
