// Mutate plants mathematical errors in a copy of the library, one at a time, and
// runs the notebook that should catch each. It is the body of
// scripts/checks/mutants.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/convspectra/convspectra/scripts/tools/internal/checkout"
	"github.com/convspectra/convspectra/scripts/tools/internal/child"
	"github.com/convspectra/convspectra/scripts/tools/internal/command"
)

type options struct {
	Names []string `arg:"" optional:"" name:"name" help:"Plant only the errors whose name, file or notebook contains one of these."`

	List bool `help:"List the errors, and plant none."`
	Jobs int  `short:"j" default:"2" placeholder:"N" help:"Errors to try at a time (${default})."`

	Root   string `hidden:"" required:"" env:"CONVSPECTRA_ROOT"`
	Runner string `hidden:"" required:"" env:"CONVSPECTRA_RUNNER"`
}

func main() {
	var o options
	command.Main("scripts/checks/mutants",
		"Plant errors in a copy of the library. Each must make a check fail; a compile error or a crash does not count.",
		&o, func(ctx context.Context) error { return run(ctx, o, mutants, os.Stdout) })
}

func run(ctx context.Context, o options, all []mutant, w io.Writer) error {
	chosen, err := choose(all, o.Names)
	if err != nil {
		return err
	}
	if o.List {
		for _, m := range chosen {
			fmt.Fprintf(w, "%-34s %-34s %s\n", m.name, m.file, m.notebook)
		}
		return nil
	}
	if o.Jobs < 1 {
		return errors.New("--jobs must be positive")
	}
	temp, err := child.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	workspaces := make([]*workspace, min(o.Jobs, len(chosen)))
	for i := range workspaces {
		workspaces[i] = &workspace{root: filepath.Join(temp, fmt.Sprint(i)), runner: o.Runner}
		if err := checkout.Copy(workspaces[i].root, o.Root); err != nil {
			return err
		}
	}

	fmt.Fprintln(w, "Running the notebooks with no error planted")
	if err := workspaces[0].baseline(ctx, chosen, o.Jobs); err != nil {
		return err
	}
	missed, err := tryAll(ctx, workspaces, chosen, w)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "\n%d of %d errors caught\n", len(chosen)-len(missed), len(chosen))
	if missed != nil {
		return fmt.Errorf("not caught by a check: %s", strings.Join(missed, ", "))
	}
	return nil
}

// tryAll shares the mutants among the workspaces, and returns the names of those
// that no check caught.
func tryAll(ctx context.Context, workspaces []*workspace, chosen []mutant, w io.Writer) (missed []string, err error) {
	queue := make(chan mutant, len(chosen))
	for _, m := range chosen {
		queue <- m
	}
	close(queue)
	var mu sync.Mutex
	g, ctx := errgroup.WithContext(ctx)
	for _, ws := range workspaces {
		g.Go(func() error {
			for m := range queue {
				result, detail, err := ws.try(ctx, m)
				if err != nil {
					return fmt.Errorf("%s: %w", m.name, err)
				}
				mu.Lock()
				fmt.Fprintf(w, "%-8s %-34s %s\n", result, m.name, detail)
				if result != caught {
					missed = append(missed, m.name)
				}
				mu.Unlock()
			}
			return nil
		})
	}
	err = g.Wait()
	return missed, err
}

// choose returns the mutants that match any of the names, or all for no name.
func choose(all []mutant, names []string) ([]mutant, error) {
	for _, name := range names {
		if !slices.ContainsFunc(all, func(m mutant) bool { return m.matches(name) }) {
			return nil, fmt.Errorf("no error matches %q; --list shows them", name)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(m mutant) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, m.matches)
	}), nil
}
