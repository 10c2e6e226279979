package curve

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/convspectra/convspectra/internal/jobs"
	"github.com/convspectra/convspectra/internal/matrix"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// The defaults and limits of [Options].
const (
	defaultTrials     = 8
	defaultTestPoints = 256
	maxTrials         = 1_000_000
)

// Options say how a learning curve is measured. Only Sizes is required.
type Options struct {
	// Sizes are the numbers of training points P, in increasing order. The
	// training sets of one trial are nested.
	Sizes []int

	// Trials is the number of independent sets of points; 0 means 8.
	Trials int

	// TestPoints is the number of new points on which each trial measures the
	// error; 0 means 256.
	TestPoints int

	// Stages takes the place of Trials, to spend trials by size: many at small
	// P, where they are cheap and noisy, and a few at large P.
	Stages []Stage

	// Seed fixes all randomness. The points of a trial depend on the seed, on
	// the index of its stage and on its number, and on nothing else.
	Seed uint64

	// Ridge is the student's ridge; by default there is none.
	Ridge Ridge

	// Ridges takes the place of Ridge, with a λ for each size, such as those of
	// [Theory.BestRidges].
	Ridges []float64

	// Noise is the variance of Gaussian noise on each training label. The error is
	// against the clean target.
	Noise float64

	// Time stops the fit at that time of gradient flow, as [Conditions] defines it;
	// 0 means that it runs to the end.
	Time float64

	// Estimator says how the average over teachers is taken.
	Estimator Estimator

	// Store, a [kernel.Store], keeps each finished trial and supplies those that earlier runs
	// finished. Shard, a [kernel.Shard], limits the run to a share of the trials, and ends it in
	// [kernel.ErrShardDone]. Either may be nil.
	//
	// A trial is one small JSON file, which holds every parameter that defines it. Kernels and samplers
	// are recognised by name. One written outside this module needs a String method, whose text must
	// change whenever its values do. A bare function has no name, and is refused; see [kernel.Name].
	Store, Shard kernel.Option

	// Workers is the number of processors to use; 0 means GOMAXPROCS.
	Workers int

	// Progress, if not nil, is told of the work done, in units proportional to
	// time. Stored trials count in neither number. Calls do not overlap.
	Progress func(done, total int)
}

// A Stage is a group of trials. Each adds to the estimate at every size up to
// MaxSize, with a weight proportional to its number of test points.
type Stage struct {
	Trials     int
	MaxSize    int // 0 means all sizes
	TestPoints int // 0 means Options.TestPoints
}

// An Estimator is a way to average the error over Gaussian teachers.
type Estimator int

const (
	// Averaged takes the average in closed form, so that only the points are
	// random.
	Averaged Estimator = iota
	// Sampled draws one teacher in each trial, as Favero et al. do. It has the
	// same mean and far more noise.
	Sampled
)

// String returns "averaged" or "sampled".
func (e Estimator) String() string {
	switch e {
	case Averaged:
		return "averaged"
	case Sampled:
		return "sampled"
	}
	return fmt.Sprintf("Estimator(%d)", int(e))
}

func (o Options) storage() jobs.Storage { return matrix.Apply(o.Store, o.Shard).Storage }

// Validate reports the first thing wrong with the options.
func (o Options) Validate() error {
	_, err := o.resolve()
	return err
}

// resolve checks the options and fills in the defaults. Afterwards Stages holds
// every trial.
func (o Options) resolve() (Options, error) {
	if err := cmp.Or(o.checkConditions(), o.storage().Check("curve")); err != nil {
		return o, err
	}
	switch {
	case o.Estimator != Averaged && o.Estimator != Sampled:
		return o, fmt.Errorf("curve: the estimator must be Averaged or Sampled, not %v", o.Estimator)
	case o.Workers < 0:
		return o, fmt.Errorf("curve: cannot use %d workers", o.Workers)
	case o.Trials != 0 && len(o.Stages) > 0:
		return o, errors.New("curve: give trials or stages, not both")
	}
	o.Workers = cmp.Or(o.Workers, runtime.GOMAXPROCS(0))
	if o.Stages = slices.Clone(o.Stages); len(o.Stages) == 0 {
		o.Stages = []Stage{{Trials: cmp.Or(o.Trials, defaultTrials)}}
	}
	o.Trials = 0

	largest, reached := o.Sizes[len(o.Sizes)-1], 0
	for i := range o.Stages {
		s := &o.Stages[i]
		s.MaxSize = cmp.Or(s.MaxSize, largest)
		s.TestPoints = cmp.Or(s.TestPoints, o.TestPoints, defaultTestPoints)
		switch {
		case s.Trials < 1 || s.Trials > maxTrials:
			return o, fmt.Errorf("curve: the number of trials must be from 1 to %d, not %d", maxTrials, s.Trials)
		case s.TestPoints < 1:
			return o, fmt.Errorf("curve: cannot test on %d points", s.TestPoints)
		case s.MaxSize < o.Sizes[0]:
			return o, fmt.Errorf("curve: a stage stops at P = %d, below the smallest size, %d", s.MaxSize, o.Sizes[0])
		}
		reached = max(reached, s.MaxSize)
	}
	if reached < largest {
		return o, fmt.Errorf("curve: no stage reaches P = %d", largest)
	}
	return o, nil
}

func checkSizes(sizes []int) error {
	if len(sizes) == 0 {
		return errors.New("curve: there are no sizes")
	}
	for i, p := range sizes {
		if p < 1 {
			return fmt.Errorf("curve: a size must be at least 1, not %d", p)
		}
		if i > 0 && p <= sizes[i-1] {
			return fmt.Errorf("curve: the sizes must increase, but %d follows %d", p, sizes[i-1])
		}
	}
	return nil
}
