package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/vector"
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
	files          *files
	started        bool // the back end is chosen

	mu     sync.Mutex // guards stderr, bar and origin
	bar    *meter     // the progress on show, if any
	origin origin
}

// logf prints a line on standard error, and keeps it for a .json table.
func (c *console) logf(format string, args ...any) {
	c.statusf(format, args...)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.origin.messages = append(c.origin.messages, fmt.Sprintf(format, args...))
}

// statusf prints a line on standard error, clear of any progress bar.
func (c *console) statusf(format string, args ...any) {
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
	restore = func() {}
	if c.Threads > 0 {
		previous := runtime.GOMAXPROCS(c.processors())
		restore = func() { runtime.GOMAXPROCS(previous) }
	}
	if err := memory.CheckThreads(); err != nil {
		restore()
		return nil, fmt.Errorf("%w; raise it, or lower --threads", err)
	}
	return restore, nil
}

// processors returns the threads that can run at once. More workers than that
// do no harm, but the runtime and OpenBLAS spin on each thread that they are given.
func (c *console) processors() int { return min(c.Threads, runtime.NumCPU()) }

// startBackend opens the linear algebra back end and says what is in use. A
// subcommand calls it once its flags are checked, before it computes. Later calls do nothing.
func (c *console) startBackend() error {
	if c.started {
		return nil
	}
	c.started = true
	choose := backend.Search
	if c.BLAS != "" {
		choose = func() error { return backend.Use(c.BLAS) }
	}
	if err := vector.Err(); err != nil {
		return usageError{err}
	}
	hint := ""
	switch err := choose(); {
	case errors.Is(err, backend.ErrNoRoom):
		hint = fmt.Sprintf(" (%v, which is several times faster)", backend.ErrNoRoom)
	case errors.Is(err, backend.ErrNotFound):
		hint = " (no OpenBLAS found: it is several times faster)"
	case err != nil:
		return fmt.Errorf("%w (name another library with --blas, or none)", err)
	}
	if c.Threads > 0 { // the flag overrides OPENBLAS_NUM_THREADS
		backend.SetThreads(c.processors())
	}
	if !c.Quiet {
		c.statusf("vector path: %s; linear algebra: %s%s; threads: %d", kernel.VectorPath(), backend.Name(), hint, cmp.Or(c.Threads, runtime.GOMAXPROCS(0)))
	}
	return nil
}
