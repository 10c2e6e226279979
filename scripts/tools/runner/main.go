// Runner executes notebooks headless in the GoNB kernel. It is the body of
// scripts/run, which sets up what it needs.
package main

import (
	"context"
	"os"
	"runtime"
	"strconv"
	"time"

	"github.com/alecthomas/kong"

	"github.com/convspectra/convspectra/scripts/tools/internal/child"
)

type options struct {
	Notebooks []string `arg:"" optional:"" name:"notebook" help:"Notebooks, or folders of them. By default, all under notebooks/."`

	Update    bool          `xor:"mode" help:"Rewrite the notebooks that pass, with their new outputs, and docs/claims.md."`
	Check     bool          `xor:"mode" help:"Also fail on a warning, if docs/claims.md is out of date, or if a committed notebook lacks its outputs."`
	Format    bool          `xor:"mode" help:"Run nothing; gofmt the cells of the notebooks in place."`
	KeepGoing bool          `help:"Go on to the next cell after one that fails."`
	Jobs      int           `short:"j" default:"${jobs}" placeholder:"N" help:"Notebooks to run at a time (${default})."`
	Timeout   time.Duration `default:"5m" placeholder:"TIME" help:"Time allowed for each cell (${default})."`
	Out       string        `short:"o" type:"path" placeholder:"DIR" help:"Where to write the executed notebooks, their figures and claims.csv (out/ in the checkout)."`

	Root string `hidden:"" required:"" type:"existingdir" env:"CONVSPECTRA_ROOT"`
}

// maxDefaultJobs bounds the memory of a default run on a machine of many cores.
const maxDefaultJobs = 4

func main() {
	var o options
	kong.Parse(&o,
		kong.Name("scripts/run"),
		kong.Description("Execute notebooks in the GoNB kernel, and report on their claims."),
		kong.Vars{"jobs": strconv.Itoa(min(runtime.GOMAXPROCS(0), maxDefaultJobs))},
		kong.Exit(func(status int) { os.Exit(min(status, 2)) }),
	)
	child.Main("scripts/run", func(ctx context.Context) error {
		return run(ctx, o, os.Stdout, os.Stderr)
	})
}
