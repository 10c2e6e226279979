package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/convspectra/convspectra/pkg/backend"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// globalFlags are the flags that every subcommand takes.
type globalFlags struct {
	Threads int    `placeholder:"N" help:"Threads to compute on (default: one for each processor)."`
	BLAS    string `name:"blas" placeholder:"FILE" env:"CONVSPECTRA_BLAS" help:"The OpenBLAS library to use, or 'none' for gonum and no search (default: search the usual places)."`
	Quiet   bool   `short:"q" help:"Print no progress, and no line on the back end."`
}

// A console holds the global flags and the standard streams of a subcommand.
type console struct {
	globalFlags
	stdout, stderr io.Writer

	mu  sync.Mutex // guards stderr and bar
	bar *meter     // the progress on show, if any
}

// logf prints a line on standard error, clear of any progress bar.
func (c *console) logf(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bar.clear()
	_, _ = fmt.Fprintf(c.stderr, format+"\n", args...)
}

// maxThreads is far above any one machine's processor count.
const maxThreads = 4096

// limitThreads holds the Go runtime to --threads. Without the flag Threads is 0,
// which the library takes for its default.
func (c *console) limitThreads() (restore func(), err error) {
	if c.Threads < 0 || c.Threads > maxThreads {
		return nil, usagef("--threads is %d; it must lie between 1 and %d", c.Threads, maxThreads)
	}
	if c.Threads == 0 {
		return func() {}, nil
	}
	previous := runtime.GOMAXPROCS(c.processors())
	return func() { runtime.GOMAXPROCS(previous) }, nil
}

// processors returns the threads that can run at once. More workers than that
// do no harm, but the runtime and OpenBLAS spin on each thread that they are given.
func (c *console) processors() int { return min(c.Threads, runtime.NumCPU()) }

// startBackend opens the linear algebra back end and says what is in use. A
// subcommand calls it once its flags are checked, before it computes.
func (c *console) startBackend() error {
	hint := ""
	if c.BLAS != "" {
		if err := backend.Use(c.BLAS); err != nil {
			return fmt.Errorf("%w (name another library with --blas, or none)", err)
		}
	} else if err := backend.Search(); errors.Is(err, backend.ErrNotFound) {
		hint = " (no OpenBLAS found: it is several times faster)"
	} else if err != nil {
		return err
	}
	if c.Threads > 0 { // otherwise OpenBLAS follows its own environment variables
		backend.SetThreads(c.processors())
	}
	if !c.Quiet {
		c.logf("vector path: %s; linear algebra: %s%s; threads: %d", kernel.VectorPath(), backend.Name(), hint, cmp.Or(c.Threads, runtime.GOMAXPROCS(0)))
	}
	return nil
}
