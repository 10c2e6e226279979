package main

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// A command is a subcommand: a struct whose fields are its flags, in kong's tags.
type command interface {
	run(ctx context.Context, c *console) error
}

type subcommand struct {
	help   string
	create func() command
}

var subcommands = map[string]subcommand{}

// register adds a subcommand. The file that defines one calls it from init.
func register(name, help string, create func() command) {
	subcommands[name] = subcommand{help, create}
}

// parse fills in the flags of c and of the subcommand that args select. It
// returns neither a command nor an error when it has printed the help.
func parse(c *console, args []string) (command, error) {
	printedHelp := false
	options := []kong.Option{
		kong.Name("convspectra"),
		kong.Description("Gram matrices, spectra, regression and learning curves of convolutional kernels."),
		kong.Writers(c.stdout, c.stderr),
		kong.Exit(func(int) { printedHelp = true }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.WithHyphenPrefixedParameters(true), // so that "--ridge -1" is parsed as a value
	}
	names := slices.Sorted(maps.Keys(subcommands))
	commands := map[string]command{}
	for _, name := range names {
		commands[name] = subcommands[name].create()
		options = append(options, kong.DynamicCommand(name, subcommands[name].help, "", commands[name]))
	}
	parser, err := kong.New(&c.globalFlags, options...)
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
		return commands[parsed.Selected().Name], nil
	case parsed == nil || parsed.Selected() == nil:
		if err == nil || strings.HasPrefix(err.Error(), "expected one of") {
			err = errors.New("no command given")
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
