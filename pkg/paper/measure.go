package paper

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"

	"github.com/convspectra/convspectra/internal/jobs"
	"github.com/convspectra/convspectra/internal/matrix"
	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// Options control a measurement. All but CIFAR and Subsets mean what they do in
// [curve.Options].
type Options struct {
	Seed uint64

	// CIFAR is the folder or archive of CIFAR-10, which Fig. S6 needs.
	CIFAR string

	// Subsets, from 2 to 1000, gives the curves on CIFAR-10 standard errors. Each size P
	// is then averaged over that many random subsets of the largest training set, where
	// with 0 it takes the first P images. The standard errors come from resampling both
	// the subsets and the test images, and do not cover the variation between training sets.
	// These curves are not kept in the store, and cannot be sharded.
	Subsets int

	Store, Shard kernel.Option
	Workers      int
	Progress     func(done, total int)
}

func (o Options) storage() jobs.Storage { return matrix.Apply(o.Store, o.Shard).Storage }

// Measure sets the Curve and Fit of every series in the figures. A curve that
// several series need is computed once and shared, and so are the Gram matrices
// and factors of curves on the same points. With a shard it only fills the
// store, and returns [kernel.ErrShardDone].
func Measure(ctx context.Context, o Options, figures ...*Figure) error {
	sharded := o.storage().Sharded()
	switch {
	case o.Subsets < 0 || o.Subsets == 1 || o.Subsets > maxSubsets:
		return fmt.Errorf("paper: the number of subsets is %d, and must be from 2 to %d", o.Subsets, maxSubsets)
	case o.Subsets > 0 && sharded:
		return errors.New("paper: a measurement on random subsets cannot be sharded")
	}
	for _, f := range figures {
		f.setSeed(o.Seed)
	}
	batches, err := makeBatches(figures)
	if err != nil {
		return err
	}
	var done, total float64
	for _, b := range batches {
		total += b.cost()
	}
	for _, b := range batches {
		part, cost := o, b.cost()
		part.Progress = progressRange(o.Progress, done/total, (done+cost)/total)
		if err := b.measure(ctx, part); err != nil && !errors.Is(err, kernel.ErrShardDone) {
			return err
		}
		done += cost
	}
	if sharded {
		return kernel.ErrShardDone
	}
	for _, f := range figures {
		f.describeSubsets()
	}
	return nil
}

// progressRange returns the progress callback for one part of a job. The part runs between
// the given fractions of the job, whose own callback is report. That may be nil.
func progressRange(report func(done, total int), from, to float64) func(done, total int) {
	const steps = 1e6
	return func(done, total int) {
		if report != nil && total > 0 {
			report(int(math.Round(steps*(from+(to-from)*float64(done)/float64(total)))), steps)
		}
	}
}

// A batch is a set of series that are measured on the same points.
type batch struct {
	scale  Scale
	domain dataset.Sampler // nil for real data
	plan   plan
	pairs  []curve.Pair // without repeats
	series []*Series
	pairOf []int // the index in pairs of each series
}

// makeBatches sorts the series of the figures into batches, with real data first,
// so that a missing file is reported before the long simulations.
func makeBatches(figures []*Figure) ([]*batch, error) {
	var batches []*batch
	for _, f := range figures {
		for _, s := range f.Series() {
			if s.Student == nil || s.Task == "" && (s.Teacher == nil || s.Domain == nil) {
				return nil, fmt.Errorf("paper: Fig. %s: series %q needs a student, and a task or a teacher and a domain", f.Name, s.Label)
			}
			b := &batch{scale: f.Scale}
			if s.Task == "" {
				b.domain, b.plan = s.Domain, planFor(s, f.Scale)
			}
			switch i := slices.IndexFunc(batches, b.samePoints); {
			case i >= 0:
				b = batches[i]
			case b.domain == nil:
				batches = slices.Insert(batches, 0, b)
			default:
				batches = append(batches, b)
			}
			b.add(s)
		}
	}
	return batches, nil
}

func (b *batch) add(s *Series) {
	pair := curve.Pair{Teacher: s.Teacher, Student: s.Student}
	i := slices.IndexFunc(b.pairs, func(p curve.Pair) bool { return reflect.DeepEqual(p, pair) })
	if i < 0 {
		i, b.pairs = len(b.pairs), append(b.pairs, pair)
	}
	b.series, b.pairOf = append(b.series, s), append(b.pairOf, i)
}

func (b *batch) samePoints(c *batch) bool {
	return b.scale == c.scale && reflect.DeepEqual(b.domain, c.domain) && reflect.DeepEqual(b.plan, c.plan)
}

func (b *batch) measure(ctx context.Context, o Options) error {
	var err error
	if b.domain == nil {
		err = measureImages(ctx, o, b.scale, b.series)
	} else {
		err = b.simulate(ctx, o)
	}
	if err != nil {
		return err
	}
	for _, s := range b.series {
		if s.resampled != nil {
			continue
		}
		if s.Fit, err = s.Curve.Fit(s.fitFrom(), 0); err != nil {
			return fmt.Errorf("paper: series %q: %w", s.Label, err)
		}
	}
	return nil
}

// maxExtraStages bounds the stages added to one curve. One or two usually suffice.
const maxExtraStages = 12

// simulate runs the plan, and then adds trials to each curve whose standard error is
// too large. A shard computes no curves, so only the final, unsharded run adds trials.
func (b *batch) simulate(ctx context.Context, o Options) error {
	c := curve.Options{
		Sizes: b.plan.sizes, Stages: b.plan.stages, Seed: o.Seed,
		Store: o.Store, Shard: o.Shard, Workers: o.Workers, Progress: o.Progress,
	}
	if b.plan.precision > 0 && o.storage() == (jobs.Storage{}) {
		// The store lets a run with an extra stage reuse the trials of the earlier stages.
		dir, err := os.MkdirTemp("", "convspectra-trials-")
		if err != nil {
			return fmt.Errorf("paper: no store was given, and none can be made: %w", err)
		}
		defer func() { _ = os.RemoveAll(dir) }()
		c.Store = kernel.Store(dir, nil)
	}
	curves, err := curve.SimulateAll(ctx, b.pairs, b.domain, c)
	if err != nil {
		return err
	}
	c.Progress = nil
	for i := range curves {
		c.Stages = slices.Clone(b.plan.stages)
		for range maxExtraStages {
			stage, needed := b.plan.extraStage(curves[i])
			if !needed {
				break
			}
			c.Stages = append(c.Stages, stage)
			if curves[i], err = curve.Simulate(ctx, b.pairs[i].Teacher, b.pairs[i].Student, b.domain, c); err != nil {
				return err
			}
		}
	}
	for i, s := range b.series {
		s.Curve = curves[b.pairOf[i]]
	}
	return nil
}
