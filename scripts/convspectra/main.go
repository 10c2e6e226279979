// Command convspectra computes Gram matrices, spectra, regressions and learning
// curves of convolutional kernels.
//
// Results go to standard output as CSV at full precision, or to the file named
// by -o; progress and summaries go to standard error. The exit status is 0 on
// success, 1 for bad data, a failed computation or an interrupt, and 2 for bad
// usage. Run "convspectra --help" for the subcommands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/pkg/study"
)

const (
	exitOK = iota
	exitFailure
	exitUsage
)

const interrupted = "convspectra: interrupted"

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A signal asks the work to stop. A call into LAPACK or a read from a pipe
	// cannot, so a second signal, or a short wait, ends the process.
	context.AfterFunc(ctx, func() {
		stop()
		time.Sleep(time.Second)
		fmt.Fprintln(os.Stderr, "\n"+interrupted)
		os.Exit(exitFailure)
	})
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// run executes a command line and returns its exit status.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	c := &console{stdout: stdout, stderr: stderr}
	err := execute(ctx, c, args)
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, context.Canceled):
		c.printf(interrupted)
		return exitFailure
	}
	c.printf("convspectra: %v", err)
	if errors.Is(err, study.ErrBadRequest) {
		return exitUsage
	}
	return exitFailure
}

func execute(ctx context.Context, c *console, args []string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v; please report it with the command that you ran", cause)
		}
	}()
	cmd, err := parse(c, args)
	if cmd == nil {
		return err
	}
	restore, err := c.limitThreads()
	if err != nil {
		return err
	}
	defer restore()
	defer c.endProgress()
	defer c.files.keepPrivate()()
	return cmd.run(ctx, c)
}

// usagef returns the error for a fault in the command line, as opposed to one in the data or the computation.
func usagef(format string, args ...any) error { return refusal.BadRequestf(format, args...) }
