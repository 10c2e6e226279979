// Browser opens notebooks through scripts/lab in headless Chromium. It is the
// body of scripts/checks/browser.
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/convspectra/convspectra/scripts/tools/internal/checkout"
	"github.com/convspectra/convspectra/scripts/tools/internal/child"
	"github.com/convspectra/convspectra/scripts/tools/internal/command"
)

type options struct {
	Notebooks []string `arg:"" optional:"" name:"notebook" default:"00-start-here.ipynb" help:"Notebooks of the checkout, or folders of them (${default})."`

	Stored      bool          `help:"Look at the notebooks as they are stored, and run nothing."`
	Screenshots string        `type:"path" placeholder:"DIR" help:"Save each notebook there, a screenful to a PNG file."`
	Chromium    string        `env:"CHROMIUM" placeholder:"FILE" help:"The browser, if it is not on the PATH."`
	Timeout     time.Duration `default:"10m" placeholder:"TIME" help:"Time allowed for the set-up, and for each notebook (${default})."`

	Root string `hidden:"" required:"" env:"CONVSPECTRA_ROOT"`
}

//go:embed page.js
var steps string

func main() {
	var o options
	command.Main("scripts/checks/browser",
		"Do Run All in JupyterLab, in headless Chromium, and look for plots, typeset LaTeX, passed checks and completion.",
		&o, func(ctx context.Context) error { return run(ctx, o) })
}

func run(ctx context.Context, o options) error {
	chromium, err := findChromium(o.Chromium)
	if err != nil {
		return err
	}
	names, err := notebookNames(o)
	if err != nil {
		return err
	}
	temp, err := child.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	// JupyterLab saves what it runs, so it gets a copy.
	root := filepath.Join(temp, "a copy")
	if err := checkout.Copy(root, o.Root); err != nil {
		return err
	}

	setUp, cancel := o.deadline(ctx)
	defer cancel()
	fmt.Println("Starting scripts/lab")
	l, err := startLab(setUp, root, temp)
	if err != nil {
		return err
	}
	defer l.stop()
	if err := l.needsToken(setUp); err != nil {
		return err
	}
	t, err := openTab(setUp, chromium, temp)
	if err != nil {
		return err
	}
	defer t.close()
	if err := load(setUp, t, l.url); err != nil {
		return fmt.Errorf("loading JupyterLab: %w", err)
	}

	var faults []error
	for i, name := range names {
		found, err := visit(ctx, t, o, name, i == 0)
		if err != nil {
			return errors.Join(append(faults, fmt.Errorf("%s: %w", name, err))...)
		}
		for _, f := range found {
			faults = append(faults, fmt.Errorf("%s: %s", name, f))
		}
	}
	return errors.Join(faults...)
}

func (o options) deadline(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, o.Timeout, fmt.Errorf("timed out after %v", o.Timeout))
}

// notebookNames returns the paths of the notebooks, from the root of the checkout.
func notebookNames(o options) ([]string, error) {
	paths, err := checkout.Notebooks(o.Root, o.Notebooks)
	for i, path := range paths {
		name, ok := checkout.Within(o.Root, path)
		if !ok {
			return nil, fmt.Errorf("%s is outside the checkout", path)
		}
		paths[i] = name
	}
	return paths, err
}

// load opens JupyterLab, and defines the steps in its page.
func load(ctx context.Context, t *tab, url string) error {
	if err := t.call(ctx, "Page.navigate", params{"url": url}, nil); err != nil {
		return err
	}
	for ready := false; !ready; time.Sleep(200 * time.Millisecond) {
		// While the page is being replaced, evaluation fails.
		if err := t.evaluate(ctx, "!!window.jupyterapp", &ready); err != nil && ctx.Err() != nil {
			return err
		}
	}
	return t.evaluate(ctx, steps, nil)
}

// A survey is what a page shows.
type survey struct {
	Plots, Formulas, Passed, Unrun int
	Faults                         []string
}

// visit opens a notebook, and returns what a reader would find wrong with it.
func visit(ctx context.Context, t *tab, o options, name string, complete bool) (faults []string, err error) {
	ctx, cancel := o.deadline(ctx)
	defer cancel()
	if err := t.evaluate(ctx, fmt.Sprintf("steps.open(%q)", name), nil); err != nil {
		return nil, fmt.Errorf("opening: %w", err)
	}
	if !o.Stored {
		if err := t.evaluate(ctx, "steps.runAll()", nil); err != nil {
			return nil, fmt.Errorf("running all cells: %w", err)
		}
	}
	var s survey
	if err := t.evaluate(ctx, "steps.survey()", &s); err != nil {
		return nil, err
	}
	fmt.Printf("%s: %d plots, %d formulas, %d checks passed\n", name, s.Plots, s.Formulas, s.Passed)
	faults = s.faults()
	if o.Screenshots != "" {
		if err := photograph(ctx, t, o.Screenshots, name); err != nil {
			return nil, err
		}
	}
	if complete && !o.Stored {
		var offers []string
		if err := t.evaluate(ctx, `steps.complete("%%\nnb.Ma")`, &offers); err != nil {
			return nil, fmt.Errorf("completing: %w", err)
		}
		fmt.Printf("%s: nb.Ma completes to %s\n", name, strings.Join(offers, ", "))
		if !slices.Contains(offers, "Markdown") {
			faults = append(faults, "completion does not offer Markdown")
		}
	}
	return faults, t.evaluate(ctx, "steps.close()", nil)
}

func (s survey) faults() []string {
	faults := s.Faults
	if s.Unrun > 0 {
		faults = append(faults, fmt.Sprintf("%d cells have not run", s.Unrun))
	}
	if s.Plots == 0 || s.Formulas == 0 || s.Passed == 0 {
		faults = append(faults, "it needs a plot, a typeset formula and a passed check")
	}
	return faults
}

// photograph saves a notebook's screenfuls as dir/FOLDER-NAME-1.png and so on.
func photograph(ctx context.Context, t *tab, dir, name string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	stem := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(name, "notebooks/"), ".ipynb"), "/", "-")
	for page, last := 0, false; !last; page++ {
		if err := t.evaluate(ctx, fmt.Sprintf("steps.scroll(%d)", page), &last); err != nil {
			return err
		}
		if err := t.screenshot(ctx, filepath.Join(dir, fmt.Sprintf("%s-%d.png", stem, page+1))); err != nil {
			return err
		}
	}
	return nil
}
