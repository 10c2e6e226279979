// Runner executes notebooks headless in the GoNB kernel. It is the body of
// scripts/run, which sets up what it needs.
package main

import (
	"context"
	"os"
	"time"

	"github.com/convspectra/convspectra/scripts/tools/internal/command"
)

type options struct {
	Notebooks []string `arg:"" optional:"" name:"notebook" help:"Notebooks, or folders of them. By default, all under notebooks/."`

	Update    bool          `xor:"mode" help:"Rewrite the notebooks that pass, with their new outputs, and docs/claims.md."`
	Check     bool          `xor:"mode" help:"Also fail on a warning, if docs/claims.md is out of date, or if a committed notebook lacks its outputs."`
	Format    bool          `xor:"mode" help:"Run nothing; gofmt the cells of the notebooks in place."`
	Stored    bool          `xor:"mode" help:"Run nothing; report on the outputs that the notebooks hold."`
	Tries     bool          `xor:"mode" help:"Run each notebook once for each of its tries, with that edit made. Only the cells that it can affect are run."`
	KeepGoing bool          `help:"Go on to the next cell after one that fails."`
	Jobs      int           `short:"j" placeholder:"N" help:"Notebooks to run at a time (one for each core, up to 4)."`
	Timeout   time.Duration `default:"5m" placeholder:"TIME" help:"Time allowed for each cell (${default})."`
	Out       string        `short:"o" type:"path" placeholder:"DIR" help:"Where to write the executed notebooks, their figures and claims.csv (out/ in the checkout)."`

	Root string `hidden:"" required:"" type:"existingdir" env:"CONVSPECTRA_ROOT"`
}

func main() {
	var o options
	command.Main("scripts/run",
		"Execute notebooks in the GoNB kernel, and report on their claims.",
		&o, func(ctx context.Context) error { return run(ctx, o, os.Stdout, os.Stderr) })
}
