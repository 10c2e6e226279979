package curve

import (
	"context"
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/internal/jobs"
	"github.com/convspectra/convspectra/internal/linalg"
)

// A measurement is a set of curves that are measured on the same trials.
type measurement struct {
	count  int
	signed bool // its values are not errors, and may be negative

	// maxSize is the most points that a trial could train on, or 0 if there is no limit.
	maxSize int

	// define names what curve i depends on beyond the options. It is called
	// only when there is a store.
	define func(i int) (map[string]string, error)

	// bytes bounds the memory of one trial.
	bytes func(t trial) float64

	// measure calls emit once for each of the wanted curves, as soon as its
	// result is known. Several trials may be measured at once.
	measure func(ctx context.Context, t trial, wanted []int, emit func(i int, r result) error) error

	// describe, if not nil, returns what curve i keeps of its single trials.
	describe func(trials []trialResults, i int) *dataTrials
}

// run measures the curves, with a job for each trial.
func run(ctx context.Context, o Options, m measurement) ([]*Curve, error) {
	o, err := o.resolve()
	if err != nil {
		return nil, err
	}
	options := jobs.Options{Storage: o.storage(), Format: trialFormat, Workers: o.Workers, Progress: o.Progress}
	definitions := make([]map[string]string, m.count)
	if options.Stored() {
		for i := range definitions {
			if definitions[i], err = m.define(i); err != nil {
				return nil, err
			}
		}
		options.Name = fmt.Sprint(definitions)
	}
	var batches []jobs.Batch[result]
	var trials []trialResults
	for i, stage := range o.Stages {
		batch, first := m.batch(o, i, definitions), len(trials)
		batch.Take = func(number, curve int, r result) { trials[first+number].results[curve] = r }
		batches = append(batches, batch)
		for range stage.Trials {
			trials = append(trials, trialResults{stage.TestPoints, make([]result, m.count)})
		}
	}
	if err := jobs.Run(ctx, options, batches); err != nil {
		return nil, err
	}
	curves := make([]*Curve, m.count)
	for i := range curves {
		if curves[i] = summarise(o.Sizes, trials, i); m.describe != nil {
			curves[i].sample = m.describe(trials, i)
		}
	}
	return curves, nil
}

// batch returns the trials of one stage.
func (m measurement) batch(o Options, index int, definitions []map[string]string) jobs.Batch[result] {
	stage := o.Stages[index]
	end, found := slices.BinarySearch(o.Sizes, stage.MaxSize)
	if found {
		end++
	}
	ridges := make([]float64, end)
	for j := range ridges {
		ridges[j] = o.Conditions(j).Ridge
	}
	numbered := func(number, workers int) trial {
		return trial{
			seed: o.Seed, stage: index, number: number, sizes: o.Sizes[:end], testPoints: stage.TestPoints,
			ridges: ridges, noise: o.Noise, workers: workers,
		}
	}
	key := func(number, i int) jobs.Key { return newKey(definitions[i], o, numbered(number, 0)) }
	first := numbered(0, o.Workers)
	older := &migration{measurement: m, first: first, key: func(i int) jobs.Key { return key(0, i) }, probes: map[[2]int]result{}}
	return jobs.Batch[result]{
		Count:    stage.Trials,
		Outputs:  m.count,
		What:     fmt.Sprintf("a trial with %d training and %d test points", first.largest(), first.testPoints),
		Bytes:    m.bytes(first),
		Work:     first.work(),
		Threaded: first.largest() >= linalg.MinThreaded,
		Key:      key,
		Migrate:  older.migrate,
		Check:    func(r result) error { return r.check(end, m.signed) },
		Compute: func(ctx context.Context, number, workers int, wanted []int, emit func(int, result) error) error {
			return m.measure(ctx, numbered(number, workers), wanted, func(i int, r result) error {
				if err := r.check(end, m.signed); err != nil {
					return fmt.Errorf("curve: trial %d failed: %w", number, err)
				}
				return emit(i, r)
			})
		},
	}
}
