// Package command parses flags, handles signals and sets the exit status for the tools' main functions.
package command

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

// Main reads the command line into options, and calls run with a context that
// ends on Ctrl-C and the like. It exits with status 1 if run fails, 2 on bad
// usage, and 130 if it is interrupted.
func Main(name, description string, options any, run func(context.Context) error) {
	kong.Parse(options, kong.Name(name), kong.Description(description),
		kong.Exit(func(status int) { os.Exit(min(status, 2)) }))

	// By default a write to a closed pipe would end the process before its clean-up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx)
	interrupted := ctx.Err() != nil
	stop()
	switch {
	case interrupted:
		fmt.Fprintf(os.Stderr, "%s: interrupted\n", name)
		os.Exit(130)
	case err != nil:
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		os.Exit(1)
	}
}
