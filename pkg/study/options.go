package study

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/convspectra/convspectra/internal/jobs"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// Options say how a request is run. They change no result. The zero value uses every processor.
type Options struct {
	// Workers is the number of processors to use; 0 means GOMAXPROCS.
	Workers int
	// Store is a folder that keeps finished tiles and trials, as [kernel.Store] does.
	Store string
	// Shard, written I/N, does only share I of N of them. The operation then
	// ends in [kernel.ErrShardDone].
	Shard string
	// OnlyNumbers refuses, before any work, a table that an .npy file could not hold.
	OnlyNumbers bool

	// The rest may be nil.

	// Begin is called once the request has been checked and its files read. Its error ends the operation.
	Begin func() error
	// Progress is told of the work done in each stage, which starts with a total of 0.
	Progress func(stage string, done, total int)
	// Note is told of each note as it is made, and so also of those that come before an error.
	Note func(Note)
}

// ErrBadRequest is wrapped by the error for a fault in the request itself, as opposed to one in
// its data or in the computation.
var ErrBadRequest = refusal.ErrBadRequest

func badRequest(format string, args ...any) error { return refusal.BadRequestf(format, args...) }

// A run is one operation in progress.
type run struct {
	Options
	store, shard kernel.Option
	reading      Reading
	shapeText    string
	shape        kernel.Shape // zero if there is no text
	begun        bool

	mu    sync.Mutex // guards notes, which a store may add to from any goroutine
	notes []Note
}

// start checks the fields that all requests have.
func start(o Options, shape string, reading Reading) (_ *run, err error) {
	r := &run{Options: o, reading: reading, shapeText: shape}
	if o.Workers < 0 {
		return nil, badRequest("cannot use %d workers", o.Workers)
	}
	index, count, err := jobs.ParseShard(o.Shard, o.Store)
	if err = cmp.Or(err, reading.check()); err != nil {
		return nil, err
	}
	r.shard = kernel.Shard(index, count)
	r.store = kernel.Store(o.Store, func(err error) { r.warnf("store", "%v", err) })
	if shape != "" {
		if r.shape, err = kernel.ParseShape(shape); err != nil {
			return nil, badRequest("`shape`: %w", err)
		}
	}
	return r, nil
}

// begin calls Options.Begin, once. It comes before any computation.
func (r *run) begin() error {
	if r.begun || r.Begin == nil {
		return nil
	}
	r.begun = true
	return r.Begin()
}

// progress starts a stage of the work.
func (r *run) progress(stage string) func(done, total int) {
	if r.Progress == nil {
		return func(int, int) {}
	}
	r.Progress(stage, 0, 0)
	return func(done, total int) { r.Progress(stage, done, total) }
}

// stage starts a stage that computes a kernel's matrix, and returns its options.
func (r *run) stage(name string) []kernel.Option {
	return []kernel.Option{kernel.Workers(r.Workers), kernel.Progress(r.progress(name)), r.store, r.shard}
}

// withName puts the name of a file before an error about it.
func withName(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

// distinct returns the first of each value.
func distinct[T comparable](values []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(slices.Clone(values), func(v T) bool {
		again := seen[v]
		seen[v] = true
		return again
	})
}
