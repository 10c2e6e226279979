package main

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// A command is a subcommand: a struct whose fields are its flags, in kong's tags.
type command interface {
	run(ctx context.Context, c *console) error
}

// A commandLine is the grammar that kong parses. Each subcommand is a [command].
type commandLine struct {
	Global globalFlags `embed:""`

	Curve    curveCommand    `cmd:"" help:"Measure a learning curve: the test error against the number of training points."`
	Download downloadCommand `cmd:"" help:"Download a data set, and check its SHA-256."`
	Figures  figuresCommand  `cmd:"" help:"Measure and draw the figures of Favero et al."`
	Fit      fitCommand      `cmd:"" help:"Fit kernel ridge regression to one file, and predict another."`
	Gram     gramCommand     `cmd:"" help:"Compute a kernel's matrix on the rows of one file, or between two."`
	Predict  predictCommand  `cmd:"" help:"Predict a file with a model that fit has saved."`
	Spectrum spectrumCommand `cmd:"" help:"Print a kernel's eigenvalues on a standard domain, or on your examples."`
}

// parse fills in the flags of c and of the subcommand that args select. It
// returns neither a command nor an error when it has printed the help.
func parse(c *console, args []string) (command, error) {
	printedHelp := false
	var line commandLine
	parser, err := kong.New(&line,
		kong.Name("convspectra"),
		kong.Description("Gram matrices, spectra, regression and learning curves of convolutional kernels."),
		kong.Writers(c.stdout, c.stderr),
		kong.Exit(func(int) { printedHelp = true }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.WithHyphenPrefixedParameters(true), // so that "--ridge -1" is parsed as a value
		kong.KindMapper(reflect.String, kong.MapperFunc(decodeBytes)),
		kong.PostBuild(recordFlags),
	)
	if err != nil {
		return nil, err
	}
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}

	parsed, err := parser.Parse(args)
	if printedHelp {
		return nil, nil
	}
	if failed, ok := errors.AsType[*kong.ParseError](err); ok {
		parsed = failed.Context
	}
	switch {
	case err == nil && parsed.Selected() != nil:
		c.globalFlags, c.origin.Command = line.Global, append([]string{"convspectra"}, args...)
		for _, flag := range parsed.Flags() {
			if c.flagNames = append(c.flagNames, flag.Name); flag.Name == "seed" {
				c.origin.Seed = new(parsed.FlagValue(flag).(uint64))
			}
		}
		if err := c.checkRepeats(parsed.Flags()); err != nil {
			return nil, err
		}
		if c.files, err = filesOf(parsed.Selected()); err != nil {
			return nil, err
		}
		return parsed.Selected().Target.Addr().Interface().(command), nil
	case parsed == nil || parsed.Selected() == nil:
		if err == nil || strings.HasPrefix(err.Error(), "expected one of") {
			err = errors.New("no command given")
		}
		var names []string
		for _, node := range parser.Model.Children {
			names = append(names, node.Name)
		}
		return nil, usagef("%w\nThe commands are %s. See convspectra --help.", err, strings.Join(names, ", "))
	}
	var flags []string
	for _, flag := range parsed.Flags() {
		flags = append(flags, "--"+flag.Name)
	}
	slices.Sort(flags)
	name := parsed.Selected().Name
	return nil, usagef("%w\nThe flags of %s are %s. See convspectra %s --help.", err, name, strings.Join(flags, ", "), name)
}

// decodeBytes keeps a string as it was typed. kong's own decoder replaces the bytes that are
// not UTF-8, which a file's name may have.
func decodeBytes(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("string")
	if err == nil {
		target.SetString(fmt.Sprint(token.Value))
	}
	return err
}
