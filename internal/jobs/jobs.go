// Package jobs runs independent pieces of work whose results may be stored. It takes
// what a store already holds, divides the rest among shards and processors, refuses
// what would not fit in memory, and reports progress.
package jobs

import (
	"context"
	"hash/fnv"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/parallel"
)

// sideBySideBytes bounds the memory of jobs that run at the same time.
const sideBySideBytes = 3 << 30

// A Batch is Count jobs of one size. Each has Outputs results of type R, which share
// work but are stored apart.
type Batch[R any] struct {
	Count, Outputs int

	What     string  // one job, in messages
	Bytes    float64 // bounds the memory of one job
	Work     int     // is proportional to the time of one result
	Threaded bool    // a job's linear algebra gains from threads

	// Key is called only if there is a store.
	Key func(job, output int) Key
	// Check validates a stored result.
	Check func(R) error
	// Migrate brings a stored result of an earlier version up to date, in memory, or returns false
	// to have it computed again. It is needed once the format's version is above 1. Calls do not overlap.
	Migrate func(ctx context.Context, job, output int, stored R) (current R, ok bool, err error)
	// Compute uses that many processors, and calls emit for each wanted output as soon
	// as it is known. Several jobs may be computed at once.
	Compute func(ctx context.Context, job, workers int, wanted []int, emit func(output int, result R) error) error
	// Take is handed each result, stored or computed. Calls may overlap.
	Take func(job, output int, result R)
}

// Options say where and how jobs run.
type Options struct {
	Storage
	Format Format
	// Name is hashed to pick the shard that gets the first job; the rest follow round-robin. Over many
	// runs with a few large jobs each, that keeps the same shards from getting them all.
	Name string

	Workers  int                   // at least 1
	Progress func(done, total int) // may be nil; calls do not overlap
}

// A job is one of a batch, with the outputs that the store lacks.
type job[R any] struct {
	*Batch[R]
	number int
	wanted []int
}

// stored returns one output from the store, if that has it in a form that can be used.
func (j job[R]) stored(ctx context.Context, s *store, output int) (result R, found bool, err error) {
	result, version, err := load(s, j.Key(j.number, output), j.Check)
	if version == 0 || version == s.Version {
		return result, version != 0, err
	}
	defer parallel.Recover(&err, j.What)
	return j.Migrate(ctx, j.number, output, result)
}

type runner[R any] struct {
	Options
	store *store // may be nil

	mutex       sync.Mutex
	done, total int
}

// Run runs the batches in order. A shard ends in [ErrShardDone].
func Run[R any](ctx context.Context, o Options, batches []Batch[R]) error {
	store, err := o.open(o.Format)
	if err != nil {
		return err
	}
	r := &runner[R]{Options: o, store: store}
	pending, err := r.plan(ctx, batches)
	if err != nil {
		return err
	}
	// Refuse, before any work, what could not be finished or kept.
	var largest Batch[R]
	count := 0
	for i, b := range batches {
		count += len(pending[i])
		if len(pending[i]) > 0 && b.Bytes > largest.Bytes {
			largest = b
		}
	}
	check := memory.Check
	if count > 1 {
		check = memory.Reserve
	}
	if err := check(largest.What, largest.Bytes); err != nil {
		return err
	}
	if store != nil && r.total != 0 {
		if err := store.create(); err != nil {
			return err
		}
	}
	r.advance(0)
	for _, jobs := range pending {
		if err := r.runBatch(ctx, jobs); err != nil {
			return err
		}
	}
	if o.Sharded() {
		return ErrShardDone
	}
	return nil
}

// plan loads this shard's stored results, and lists by batch the jobs that lack some.
func (r *runner[R]) plan(ctx context.Context, batches []Batch[R]) ([][]job[R], error) {
	start := fnv.New32a()
	_, _ = start.Write([]byte(r.Name)) // a hash does not fail
	turn := uint64(start.Sum32())
	pending := make([][]job[R], len(batches))
	for i := range batches {
		b := &batches[i]
		for number := range b.Count {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if turn++; r.Shards > 0 && turn%uint64(r.Shards) != uint64(r.Shard) {
				continue
			}
			j := job[R]{Batch: b, number: number}
			for output := range b.Outputs {
				if r.store != nil {
					result, found, err := j.stored(ctx, r.store, output)
					if err != nil {
						return nil, err
					}
					if found {
						j.Take(j.number, output, result)
						continue
					}
				}
				j.wanted = append(j.wanted, output)
				r.total += b.Work
			}
			if len(j.wanted) > 0 {
				pending[i] = append(pending[i], j)
			}
		}
	}
	return pending, nil
}

// runBatch runs as many jobs side by side as processors and memory allow, which
// wastes less than threads within a job do. Those left over at the end share out
// the processors, so that none stands idle.
func (r *runner[R]) runBatch(ctx context.Context, jobs []job[R]) error {
	for len(jobs) > 0 {
		bytes, width := jobs[0].Bytes, min(r.Workers, len(jobs))
		for width > 1 && (float64(width)*bytes > sideBySideBytes || memory.Check("jobs", 2*float64(width)*bytes) != nil) {
			width--
		}
		n := len(jobs) / width * width
		if err := r.runSideBySide(ctx, jobs[:n], width); err != nil {
			return err
		}
		jobs = jobs[n:]
	}
	return nil
}

func (r *runner[R]) runSideBySide(ctx context.Context, jobs []job[R], width int) error {
	workers := r.Workers / width
	threads := workers
	if width > 1 || !jobs[0].Threaded {
		threads = 1 // threaded calls into OpenBLAS would wait for one another
	}
	defer linalg.LimitThreads(threads)()
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(width)
	for _, j := range jobs {
		if groupCtx.Err() != nil {
			break
		}
		group.Go(func() (err error) {
			defer parallel.Recover(&err, j.What)
			return j.Compute(groupCtx, j.number, workers, j.wanted, func(output int, result R) error {
				if r.store != nil {
					if err := save(r.store, j.Key(j.number, output), result); err != nil {
						return err
					}
				}
				j.Take(j.number, output, result)
				r.advance(j.Work)
				return nil
			})
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func (r *runner[R]) advance(work int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.done += work; r.Progress != nil && r.total > 0 {
		r.Progress(r.done, r.total)
	}
}
