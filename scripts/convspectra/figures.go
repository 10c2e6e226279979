package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/internal/atomicfile"
	"github.com/convspectra/convspectra/internal/jobs"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/paper"
	"github.com/convspectra/convspectra/pkg/result"
	"github.com/convspectra/convspectra/pkg/study"
)

var pictureEndings = []string{".png", ".svg", ".pdf"}

type figuresCommand struct {
	Names   []string `arg:"" optional:"" name:"figure" help:"Any of 1, S1, S2, S3, S4, S5, S6 (default: all of those), and hierarchies."`
	Scale   string   `default:"quick" enum:"quick,paper" help:"quick (P up to 1024) or paper (P up to 8192)."`
	Seed    uint64   `default:"1" help:"The seed of all points and networks."`
	CIFAR   string   `name:"cifar" placeholder:"DIR" help:"CIFAR-10, for Fig. S6 (default: the embedded digits)."`
	Subsets int      `placeholder:"N" help:"With --cifar, average Fig. S6 over N random subsets, and compare its exponents by a paired bootstrap."`
	Output  string   `short:"o" placeholder:"DIR" help:"The folder for the figures, created if need be."`
	Store   string   `placeholder:"DIR" help:"Keep finished trials here, and reuse them."`
	Shard   string   `placeholder:"I/N" help:"Do share I of N of the trials, counted from 0, and write only to the store."`
}

func (*figuresCommand) Help() string {
	return `Writes fig-NAME.png, .svg, .pdf, .csv and .json for each figure. Figures asked for together share their curves. With --store, a run that was stopped goes on where it left off.

    convspectra figures 1 S1 -o figures
    convspectra figures --scale paper --store trials -o figures
    convspectra figures S6 --cifar cifar --subsets 16 -o figures`
}

func (f *figuresCommand) run(ctx context.Context, c *console) error {
	figures, err := f.declare()
	if err != nil {
		return err
	}
	index, shards, err := jobs.ParseShard(f.Shard, f.Store)
	if err != nil {
		return err
	}
	o := paper.Options{
		Seed: f.Seed, CIFAR: f.CIFAR, Subsets: f.Subsets, Workers: c.Threads,
		Store: kernel.Store(f.Store, func(err error) { c.warnf("%v", err) }), Shard: kernel.Shard(index, shards),
		Progress: func(done, total int) { c.progress("figures", done, total) },
	}
	switch {
	case f.Subsets < 0 || f.Subsets == 1 || f.Subsets > 1000:
		return usagef("--subsets must be from 2 to 1000")
	case f.Subsets > 0 && !slices.ContainsFunc(figures, f.onSubsets):
		return usagef("--subsets is for Fig. S6 on CIFAR-10: ask for that figure, and give --cifar DIR")
	case f.Subsets > 0 && f.Shard != "":
		return usagef("--subsets cannot be used with --shard")
	case f.Shard != "":
	case f.Output == "":
		return usagef("give the folder for the figures with -o DIR")
	default:
		if err := f.checkOutputs(c, figures); err != nil {
			return err
		}
	}
	if err := c.startBackend(); err != nil {
		return err
	}

	if err := paper.Measure(ctx, o, figures...); err != nil {
		return c.advise(storeFlags{f.Store, f.Shard}, "trials", err)
	}
	for _, fig := range figures {
		if err := f.save(ctx, c, fig); err != nil {
			return err
		}
		c.statusf("%s: %s", f.path(fig, ".{png,svg,pdf,csv,json}"), describeFigure(fig))
		if f.onSubsets(fig) {
			path := f.path(fig, "-differences")
			if err := c.saveTable(ctx, path, fig.Differences); err != nil {
				return err
			}
			c.statusf("%s.csv: differences between exponents, with 95%% intervals", path)
		}
	}
	return nil
}

// checkOutputs makes the folder, and sees that every file can be written, before any work is done.
func (f *figuresCommand) checkOutputs(c *console, figures []*paper.Figure) error {
	if err := os.MkdirAll(f.Output, 0o777); err != nil {
		return err
	}
	for _, fig := range figures {
		endings := append([]string{".csv", ".json"}, pictureEndings...)
		if f.onSubsets(fig) {
			endings = append(endings, "-differences.csv", "-differences.json")
		}
		for _, ending := range endings {
			path := f.path(fig, ending)
			if err := cmp.Or(c.files.addOutput(namedFile{"--output", path}), atomicfile.Check(path)); err != nil {
				return err
			}
		}
	}
	return nil
}

// onSubsets reports whether --subsets applies to the figure.
func (f *figuresCommand) onSubsets(fig *paper.Figure) bool {
	return f.Subsets > 0 && fig.Name == "S6"
}

// declare returns the figures asked for, each once.
func (f *figuresCommand) declare() ([]*paper.Figure, error) {
	scale, err := paper.ParseScale(f.Scale)
	if err != nil {
		return nil, usagef("--scale: %v", err)
	}
	names := f.Names
	if len(names) == 0 {
		names = slices.DeleteFunc(paper.Names(), func(name string) bool { return name == "S6-digits" })
	}
	var figures []*paper.Figure
	for _, name := range names {
		if strings.EqualFold(name, "S6") && f.CIFAR == "" {
			name = "S6-digits"
		}
		fig, err := paper.Declare(name, scale)
		if err != nil {
			return nil, usagef("%v", err)
		}
		if !slices.ContainsFunc(figures, func(g *paper.Figure) bool { return g.Name == fig.Name }) {
			figures = append(figures, fig)
		}
	}
	return figures, nil
}

func (f *figuresCommand) path(fig *paper.Figure, extension string) string {
	return filepath.Join(f.Output, "fig-"+fig.Name+extension)
}

func (f *figuresCommand) save(ctx context.Context, c *console, fig *paper.Figure) error {
	if err := c.saveTable(ctx, f.path(fig, ""), fig.Table); err != nil {
		return err
	}
	picture := fig.Draw(nil)
	for _, extension := range pictureEndings {
		if err := picture.Save(f.path(fig, extension)); err != nil {
			return err
		}
	}
	return nil
}

// saveTable saves one of a figure's tables as stem.csv and stem.json.
func (c *console) saveTable(ctx context.Context, stem string, table func() (*result.Table, error)) error {
	t, err := table()
	if err != nil {
		return err
	}
	return outputs{{c, stem + ".csv", "csv"}, {c, stem + ".json", "json"}}.write(ctx, &study.Result{Table: t})
}

// describeFigure says how many curves a figure has, and how precise they are.
func describeFigure(fig *paper.Figure) string {
	worst, singular := math.Inf(-1), 0
	for _, s := range fig.Series() {
		for i, stderr := range s.Curve.StdErr {
			worst = max(worst, stderr/s.Curve.Error[i])
		}
		if s.Curve.Singular {
			singular++
		}
	}
	text := fmt.Sprintf("%d curves", len(fig.Series()))
	if worst >= 0 {
		text += fmt.Sprintf(", standard errors at most %.2f%%", 100*worst)
	}
	if singular > 0 {
		text += fmt.Sprintf("; %d had a singular Gram matrix and were fitted by least squares", singular)
	}
	return text
}
