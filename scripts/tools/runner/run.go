package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/convspectra/convspectra/scripts/tools/internal/checkout"
	"github.com/convspectra/convspectra/scripts/tools/internal/claims"
)

// maxDefaultJobs bounds the memory of a default run on a machine of many cores.
const maxDefaultJobs = 4

const blasThreads = "OPENBLAS_NUM_THREADS"

// run does what the options ask. The table of claims goes to stdout, and
// progress and failures go to stderr.
func run(ctx context.Context, o options, stdout, stderr io.Writer) (err error) {
	if o.Jobs < 0 || o.Timeout <= 0 {
		return errors.New("--jobs and --timeout must be positive")
	}
	if o.Root, err = checkout.RealPath(o.Root); err != nil {
		return err
	}
	o.Out = cmp.Or(o.Out, filepath.Join(o.Root, "out"))
	jobs, err := find(o.Root, o.Notebooks)
	if err != nil {
		return err
	}
	if o.Format {
		return formatAll(jobs, stderr)
	}
	if o.Tries {
		if jobs, err = jobsForTries(o.Root, jobs); err != nil {
			return err
		}
		o.Out = filepath.Join(o.Out, "tries")
	}
	list, err := claims.ReadList(filepath.Join(o.Root, claims.ListFile))
	if err != nil {
		return err
	}
	if err := prepare(o.Out, jobs); err != nil {
		return err
	}

	start := time.Now()
	executeAll(ctx, o, jobs, list, newStatus(stderr, len(jobs)))
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	found := claimsOf(jobs, list)
	if err := os.WriteFile(filepath.Join(o.Out, "claims.csv"), claims.CSV(found), 0o644); err != nil {
		return err
	}
	if o.Tries {
		found = nil // They are in claims.csv, once for each try.
	}
	summarize(stdout, jobs, found, time.Since(start))

	faults := failuresOf(jobs)
	if len(o.Notebooks) == 0 && !o.Tries && faults == nil {
		faults = list.Covered(found)
	}
	switch {
	case o.Update:
		if err := update(o.Root, jobs, list); err != nil {
			faults = append(faults, err)
		}
	case o.Check && faults == nil:
		faults = check(o.Root, jobs, list)
	}
	if faults == nil {
		return nil
	}
	fmt.Fprintln(stderr)
	for _, f := range faults {
		fmt.Fprintln(stderr, indent("FAILED "+f.Error()))
	}
	return errors.New(count(len(faults), "failure"))
}

// executeAll runs, evaluates and saves the notebooks, o.Jobs at a time.
func executeAll(ctx context.Context, o options, jobs []*job, list claims.List, s *status) {
	cores := runtime.GOMAXPROCS(0)
	atOnce := max(1, min(cmp.Or(o.Jobs, min(cores, maxDefaultJobs)), len(jobs)))
	// OpenBLAS spins while it waits, so its threads must not outnumber the cores.
	env := []string{blasThreads + "=" + cmp.Or(os.Getenv(blasThreads), strconv.Itoa(max(1, cores/atOnce)))}
	var g errgroup.Group
	g.SetLimit(atOnce)
	for _, j := range jobs {
		g.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			if o.Stored {
				j.failures = checkStored(j.notebook, o.Root)
			} else {
				j.execute(ctx, o, env, func(cell, cells int) { s.running(j, cell, cells) })
			}
			j.evaluate(o, list)
			if err := j.save(o.Out); err != nil {
				j.failures = append(j.failures, err)
			}
			s.finished(j)
			return nil
		})
	}
	_ = g.Wait() // Each job keeps its own errors, and the caller has the context.
}

// evaluate tallies and lints an executed notebook.
func (j *job) evaluate(o options, list claims.List) {
	tally, faults := claims.Count(j.notebook, j.name)
	j.tally = tally
	// After a failed cell, or a skipped one, verdicts are bound to be missing.
	if j.failures == nil && j.skip == nil {
		j.failures = faults
		if tally.Failed > 0 {
			j.failures = append(j.failures, errors.New(count(tally.Failed, "failed check")))
		}
	}
	if j.refused {
		j.failures = expectRefusal(j.failures)
	}
	if !o.Tries {
		j.warnings = j.lint(o.Root, list)
	}
	if o.Check || o.Update {
		j.failures, j.warnings = append(j.failures, j.warnings...), nil
	}
}

func claimsOf(jobs []*job, list claims.List) []*claims.Claim {
	var found []*claims.Claim
	for _, j := range jobs {
		found = append(found, j.tally.Claims...)
	}
	list.Sort(found)
	return found
}

func failuresOf(jobs []*job) []error {
	var faults []error
	for _, j := range jobs {
		for _, f := range j.failures {
			faults = append(faults, fmt.Errorf("%s: %w", j.name, f))
		}
	}
	return faults
}
