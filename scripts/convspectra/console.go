package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/vector"
	"github.com/convspectra/convspectra/pkg/backend"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/result"
	"github.com/convspectra/convspectra/pkg/study"
)

// globalFlags are the flags that every subcommand takes.
type globalFlags struct {
	Threads int    `placeholder:"N" help:"Threads to compute on (default: one for each processor)."`
	BLAS    string `name:"blas" placeholder:"FILE" env:"CONVSPECTRA_BLAS" help:"The OpenBLAS library to use, or 'none' for gonum and no search (default: search the usual places)."`
	Quiet   bool   `short:"q" help:"Print only warnings and errors on standard error."`
}

// A console holds the global flags and the standard streams of a subcommand.
type console struct {
	globalFlags
	stdout, stderr io.Writer
	files          *files
	flagNames      []string // of the subcommand

	mu     sync.Mutex // guards stderr, bar and origin
	bar    *meter     // the progress on show, if any
	origin result.Origin
}

// options returns the options with which a request reports to the console.
func (c *console) options(s storeFlags, out outputs) study.Options {
	return study.Options{
		Workers: c.Threads, Store: s.Store, Shard: s.Shard,
		OnlyNumbers: slices.ContainsFunc(out, func(o output) bool { return o.format == "npy" }),
		Begin:       c.startBackend, Progress: c.progress, Note: c.note,
	}
}

var quotedField = regexp.MustCompile("`[a-z-]+`")

// withFlags turns the fields that a message of the library names, such as `ridge`, into flags.
func (c *console) withFlags(message string) string {
	return quotedField.ReplaceAllStringFunc(message, func(quoted string) string {
		if name := strings.Trim(quoted, "`"); slices.Contains(c.flagNames, name) {
			return "--" + name
		}
		return quoted
	})
}

// note prints a note, unless --quiet hides it, and keeps it for a .json table.
func (c *console) note(n study.Note) {
	if !c.Quiet || n.Level == "warning" {
		c.printf("%v", n)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.origin.Messages = append(c.origin.Messages, c.withFlags(n.String()))
}

func (c *console) warnf(format string, args ...any) {
	c.note(study.Note{Level: "warning", Text: fmt.Sprintf(format, args...)})
}

// statusf is printf, unless --quiet is given.
func (c *console) statusf(format string, args ...any) {
	if !c.Quiet {
		c.printf(format, args...)
	}
}

// printf prints a line on standard error, clear of any progress bar.
func (c *console) printf(format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bar.clear()
	_, _ = fmt.Fprintln(c.stderr, c.withFlags(fmt.Sprintf(format, args...)))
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
// subcommand calls it once its flags are checked, before it computes.
func (c *console) startBackend() error {
	choose := backend.Search
	if c.BLAS != "" {
		choose = func() error { return backend.Use(c.BLAS) }
	}
	if err := vector.Err(); err != nil {
		return usagef("%w", err)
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
	c.statusf("vector path: %s; linear algebra: %s%s; threads: %d", kernel.VectorPath(), backend.Name(), hint, cmp.Or(c.Threads, runtime.GOMAXPROCS(0)))
	return nil
}
