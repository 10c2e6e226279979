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
	// costly matches the comment that tells the reader why a command cannot be tried at once.
	costly = regexp.MustCompile(`^# (needs|takes) `)
)

// The commands of a page run in order, in an empty folder, and must draw no warning.
// Those whose comment begins "# needs" or "# takes" are only validated.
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
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Chdir(t.TempDir())
			for _, match := range commands {
				t.Log("convspectra", match[1])
				if args := shellWords(match[1]); costly.MatchString(match[2]) {
					validate(t, args)
				} else {
					invoke(t, append(args, "--threads", "1")...).quiet()
				}
			}
		})
	}
	if found == 0 {
		t.Error("no command was found")
	}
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
