package main

import (
	"context"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	// shownCommand matches a command on a line of its own, or handed to Slurm, and its comment.
	shownCommand = regexp.MustCompile(`(?m)^ *(?:scripts/slurm/submit .* -- +)?convspectra ([^#\n]*)(#.*)?$`)
	// shownResult matches a block of text that follows a block of commands.
	shownResult = regexp.MustCompile("(?s)```\r?\n```text\r?\n(.*?)```")
	// costly matches the comment that tells the reader why a command cannot be tried at once.
	costly = regexp.MustCompile(`^# (needs|takes) `)
)

// The commands of a page run in order, in an empty folder, and must draw no warning.
// Those whose comment begins "# needs" or "# takes" are only validated. A result
// that the page shows must come from the command just above it.
func TestTheManualsCommands(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the examples at their full size")
	}
	pages, _ := filepath.Glob("../../docs/*.md")
	found := 0
	for _, page := range append(pages, "../../README.md") {
		text := strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(readText(t, page))
		commands := shownCommand.FindAllStringSubmatch(text, -1)
		found += len(commands)
		below := shownCommand.Split(text, -1)[1:] // The text between each command and the next.
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Chdir(t.TempDir())
			for i, match := range commands {
				t.Log("convspectra", match[1])
				args := shellWords(match[1])
				if costly.MatchString(match[2]) {
					validate(t, args)
					continue
				}
				o := invoke(t, append(args, "--threads", "1")...)
				o.quiet()
				if result := shownResult.FindStringSubmatch(below[i]); result != nil {
					expectLines(t, result[1], o.stdout+o.stderr+writtenTables(t, args))
				}
			}
		})
	}
	if found == 0 {
		t.Error("no command was found")
	}
}

// expectLines requires each line of shown to be a line of output, where … stands for any text.
func expectLines(t *testing.T, shown, output string) {
	t.Helper()
	for line := range strings.Lines(shown) {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(line)), "…", ".*")
		if !regexp.MustCompile("(?m)^" + pattern + "$").MatchString(output) {
			t.Errorf("the page shows\n%sbut the command gives\n%s", line, output)
		}
	}
}

// writtenTables returns the contents of the CSV files that a command names.
func writtenTables(t *testing.T, args []string) (tables string) {
	t.Helper()
	for _, arg := range args {
		if filepath.Ext(arg) == ".csv" {
			tables += readText(t, arg)
		}
	}
	return tables
}

// shellWords splits a line at spaces, except within single quotes.
func shellWords(line string) []string {
	words := regexp.MustCompile(`'[^']*'|\S+`).FindAllString(line, -1)
	for i, word := range words {
		words[i] = strings.Trim(word, "'")
	}
	return words
}

// validate starts a command that is already interrupted. It then checks its flags and
// its kernels' specs, and stops at a missing file or before its work.
func validate(t *testing.T, args []string) {
	t.Helper()
	if args[0] == "download" { // It has only its arguments to check, and must stay off the network.
		if _, err := parse(&console{stdout: io.Discard, stderr: io.Discard}, args); err != nil {
			t.Error(err)
		}
		return
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var stderr strings.Builder
	if run(ctx, args, io.Discard, &stderr) == exitUsage || strings.Contains(stderr.String(), "internal error") {
		t.Errorf("%q is refused:\n%s", args, &stderr)
	}
}
