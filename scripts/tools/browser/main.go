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
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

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

const tour = "notebooks/00-start-here.ipynb"

//go:embed page.js
var steps string

func main() {
	var o options
	command.Main("scripts/checks/browser",
		"Do Run All in JupyterLab, in headless Chromium, and look for plots, typeset LaTeX, passed checks, completion and rendered links.",
		&o, func(ctx context.Context) error { return run(ctx, o) })
}

func run(ctx context.Context, o options) error {
	names, err := notebookNames(o)
	if err != nil {
		return err
	}
	temp, err := child.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	tab, stop, err := startChromium(ctx, o.Chromium, temp)
	if err != nil {
		return err
	}
	defer stop()
	// JupyterLab saves what it runs, so it gets a copy.
	root := filepath.Join(temp, "a copy")
	if err := checkout.Copy(root, o.Root); err != nil {
		return err
	}

	setUp, cancel := o.deadline(tab)
	defer cancel()
	fmt.Println("Starting scripts/lab")
	url, stopLab, err := startLab(setUp, root, temp)
	if err != nil {
		return err
	}
	defer stopLab()
	if err := chromedp.Do(setUp,
		chromedp.Navigate(url),
		chromedp.Poll[chromedp.Void]("!!window.jupyterapp", chromedp.WithPollingTimeout(0)),
		chromedp.Evaluate[chromedp.Void](steps),
	); err != nil {
		return fmt.Errorf("loading JupyterLab: %w", err)
	}
	if _, err := step[chromedp.Void](setUp, "started()"); err != nil {
		return fmt.Errorf("waiting for JupyterLab to open %s: %w", tour, err)
	}

	var faults []error
	for i, name := range names {
		found, err := checkNotebook(tab, o, name, i == 0)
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

// A summary is what a page shows.
type summary struct {
	Plots, Formulas, Passed, Unrun int
	Faults                         []string
}

// checkNotebook opens a notebook, and returns the faults of its page.
func checkNotebook(tab context.Context, o options, name string, complete bool) (faults []string, err error) {
	tab, cancel := o.deadline(tab)
	defer cancel()
	if _, err := step[chromedp.Void](tab, "open(%q)", name); err != nil {
		return nil, fmt.Errorf("opening: %w", err)
	}
	if !o.Stored {
		if _, err := step[chromedp.Void](tab, "runAll()"); err != nil {
			return nil, fmt.Errorf("running all cells: %w", err)
		}
	}
	s, err := step[summary](tab, "summary()")
	if err != nil {
		return nil, err
	}
	fmt.Printf("%s: %d plots, %d formulas, %d checks passed\n", name, s.Plots, s.Formulas, s.Passed)
	faults = s.faults(o.Stored)
	if o.Screenshots != "" {
		if err := saveScreenshots(tab, o.Screenshots, name); err != nil {
			return nil, err
		}
	}
	if complete && !o.Stored {
		offers, err := step[[]string](tab, "complete(%q)", "%%\nnb.Ma")
		if err != nil {
			return nil, fmt.Errorf("completing: %w", err)
		}
		fmt.Printf("%s: nb.Ma completes to %s\n", name, strings.Join(offers, ", "))
		if !slices.Contains(offers, "Markdown") {
			faults = append(faults, "completion does not offer Markdown")
		}
	}
	found, err := checkLink(tab, o, name)
	if err != nil {
		return nil, fmt.Errorf("following a link: %w", err)
	}
	_, err = step[chromedp.Void](tab, "close()")
	return append(faults, found...), err
}

// A linkedPage is where a link led, and what is wrong there.
type linkedPage struct {
	Path   string
	Faults []string
}

// checkLink follows the open notebook's first link to a Markdown page, which must
// open rendered. The tour must have such a link.
func checkLink(tab context.Context, o options, name string) (faults []string, err error) {
	page, err := step[linkedPage](tab, "follow()")
	switch {
	case err != nil:
		return nil, err
	case page.Path == "" && name == tour:
		return []string{"it has no link to a Markdown page"}, nil
	case page.Path == "":
		return nil, nil
	}
	fmt.Printf("%s: followed the link to %s\n", name, page.Path)
	for _, f := range page.Faults {
		faults = append(faults, page.Path+": "+f)
	}
	if o.Screenshots != "" {
		err = saveScreenshot(tab, o.Screenshots, name, "link")
	}
	return faults, err
}

func (s summary) faults(stored bool) []string {
	faults := s.Faults
	if s.Unrun > 0 && !stored { // A stored notebook has no execution counts.
		faults = append(faults, fmt.Sprintf("%d cells have not run", s.Unrun))
	}
	if s.Plots == 0 || s.Formulas == 0 || s.Passed == 0 {
		faults = append(faults, "it needs a plot, a typeset formula and a passed check")
	}
	return faults
}

// saveScreenshots saves a notebook's screenfuls as dir/FOLDER-NAME-1.png and so on.
func saveScreenshots(tab context.Context, dir, name string) error {
	for page := 0; ; page++ {
		last, err := step[bool](tab, "scroll(%d)", page)
		if err != nil {
			return err
		}
		if err := saveScreenshot(tab, dir, name, strconv.Itoa(page+1)); err != nil || last {
			return err
		}
	}
}

// saveScreenshot saves what is on the screen as dir/FOLDER-NAME-SUFFIX.png.
func saveScreenshot(tab context.Context, dir, name, suffix string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	png, err := chromedp.Run(tab, chromedp.CaptureScreenshot())
	if err != nil {
		return err
	}
	stem := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(name, "notebooks/"), ".ipynb"), "/", "-")
	return os.WriteFile(filepath.Join(dir, stem+"-"+suffix+".png"), png, 0o644)
}
