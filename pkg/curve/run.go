package curve

import (
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/memory"
)

// sideBySideBytes bounds the memory of trials that run at the same time.
const sideBySideBytes = 3 << 30

// A job is a set of curves that are measured on the same trials. run supplies
// the rest: stages, the store, shards, threads, progress and statistics.
type job struct {
	count int

	// define names what curve i depends on beyond the options. It is called
	// only when there is a store.
	define func(i int) (map[string]string, error)

	// bytes bounds the memory of one trial.
	bytes func(t trial) float64

	// measure calls emit once for each of the wanted curves, as soon as its
	// result is known. Several trials may be measured at once.
	measure func(ctx context.Context, t trial, wanted []int, emit func(i int, r result) error) error
}

// A task is a trial with its results, one for each curve.
type task struct {
	trial
	results []result
	wanted  []int // the curves whose results are missing
}

type runner struct {
	Options
	job
	definitions []map[string]string // nil without a store

	mutex       sync.Mutex
	done, total int
}

// run measures the job's curves. For a shard it returns none.
func run(ctx context.Context, o Options, j job) ([]*Curve, error) {
	o, err := o.resolve()
	if err != nil {
		return nil, err
	}
	r := &runner{Options: o, job: j}
	tasks, err := r.plan(ctx)
	if err != nil {
		return nil, err
	}
	pending := make([][]*task, len(o.Stages))
	for _, t := range tasks {
		if len(t.wanted) > 0 {
			pending[t.stage] = append(pending[t.stage], t)
			r.total += len(t.wanted) * t.work()
		}
	}
	if err := r.checkResources(pending); err != nil {
		return nil, err
	}
	r.advance(0)
	for _, stage := range pending {
		if err := r.runStage(ctx, stage); err != nil {
			return nil, err
		}
	}
	if o.Shard != (Shard{}) {
		return nil, nil
	}
	curves := make([]*Curve, j.count)
	for i := range curves {
		curves[i] = summarise(o.Sizes, tasks, i)
	}
	return curves, nil
}

// plan lists the trials of this shard, with the results that the store holds.
func (r *runner) plan(ctx context.Context) ([]*task, error) {
	// Trials are dealt to the shards in turn. The deal starts at a place that
	// depends on the job, so that over many jobs with a few large trials each,
	// the same shards do not get them all.
	start := fnv.New32a()
	if r.Store != nil {
		for i := range r.count {
			definition, err := r.define(i)
			if err != nil {
				return nil, err
			}
			r.definitions = append(r.definitions, definition)
		}
		_, _ = fmt.Fprint(start, r.definitions) // a hash does not fail
		if err := r.Store.survey(); err != nil {
			return nil, err
		}
	}
	turn := uint64(start.Sum32())

	var tasks []*task
	for index, stage := range r.Stages {
		end, found := slices.BinarySearch(r.Sizes, stage.MaxSize)
		if found {
			end++
		}
		for number := range stage.Trials {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if turn++; r.Shard.Count > 0 && turn%uint64(r.Shard.Count) != uint64(r.Shard.Index) {
				continue
			}
			t := &task{
				trial:   trial{seed: r.Seed, stage: index, number: number, sizes: r.Sizes[:end], testPoints: stage.TestPoints},
				results: make([]result, r.count),
			}
			if err := r.recall(t); err != nil {
				return nil, err
			}
			tasks = append(tasks, t)
		}
	}
	return tasks, nil
}

// recall fills in the task's stored results, and lists the others as wanted.
func (r *runner) recall(t *task) (err error) {
	for i := range r.count {
		found := false
		if r.Store != nil {
			if t.results[i], found, err = r.Store.load(r.key(i, t.trial), len(t.sizes)); err != nil {
				return err
			}
		}
		if !found {
			t.wanted = append(t.wanted, i)
		}
	}
	return nil
}

func (r *runner) key(i int, t trial) key { return newKey(r.definitions[i], r.Ridge, t) }

// checkResources refuses, before any work, what could not be finished or kept.
func (r *runner) checkResources(pending [][]*task) error {
	for _, stage := range pending {
		if len(stage) == 0 {
			continue
		}
		t := stage[0].trial
		what := fmt.Sprintf("a trial with %d training and %d test points", t.largest(), t.testPoints)
		if err := memory.Check(what, r.bytes(t)); err != nil {
			return err
		}
	}
	if r.Store != nil && r.total != 0 {
		return r.Store.prepare()
	}
	return nil
}

// runStage runs as many trials side by side as processors and memory allow,
// which wastes less than threads within a trial do. Those left over at the end
// share out the processors, so that none stands idle.
func (r *runner) runStage(ctx context.Context, tasks []*task) error {
	for len(tasks) > 0 {
		bytes := r.bytes(tasks[0].trial)
		width := min(r.Workers, len(tasks))
		for width > 1 && (float64(width)*bytes > sideBySideBytes || memory.Check("trials", 2*float64(width)*bytes) != nil) {
			width--
		}
		n := len(tasks) / width * width
		if err := r.runSideBySide(ctx, tasks[:n], width); err != nil {
			return err
		}
		tasks = tasks[n:]
	}
	return nil
}

func (r *runner) runSideBySide(ctx context.Context, tasks []*task, width int) error {
	workers := r.Workers / width
	threads := workers
	if width > 1 || tasks[0].largest() < linalg.MinThreaded {
		threads = 1 // threaded calls into OpenBLAS would wait for one another
	}
	defer linalg.LimitThreads(threads)()
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(width)
	for _, t := range tasks {
		if groupCtx.Err() != nil {
			break
		}
		t.workers = workers
		group.Go(func() error {
			return r.measure(groupCtx, t.trial, t.wanted, func(i int, res result) error { return r.record(t, i, res) })
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func (r *runner) record(t *task, i int, res result) error {
	if err := res.check(len(t.sizes)); err != nil {
		return fmt.Errorf("curve: trial %d failed: %w", t.number, err)
	}
	if r.Store != nil {
		if err := r.Store.save(r.key(i, t.trial), res); err != nil {
			return err
		}
	}
	t.results[i] = res
	r.advance(t.work())
	return nil
}

func (r *runner) advance(work int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.done += work; r.Progress != nil && r.total > 0 {
		r.Progress(r.done, r.total)
	}
}
