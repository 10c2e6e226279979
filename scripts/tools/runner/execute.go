package main

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/convspectra/convspectra/scripts/tools/internal/checkout"
	"github.com/convspectra/convspectra/scripts/tools/internal/claims"
	"github.com/convspectra/convspectra/scripts/tools/internal/gonb"
	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

type timing struct {
	total       time.Duration
	slowest     time.Duration
	slowestCell int
}

// execute runs the job's notebook in a kernel of its own, and replaces its
// outputs. Cells are numbered as Jupyter numbers them: code only, from 1.
func (j *job) execute(ctx context.Context, o options, env []string, progress func(cell, cells int)) {
	defer func(start time.Time) { j.total = time.Since(start) }(time.Now())
	for _, cell := range j.notebook.Cells {
		cell.Count, cell.Outputs = nil, nil
	}
	k, err := gonb.Start(ctx, filepath.Dir(j.path), env...)
	if err != nil {
		j.failures = append(j.failures, err)
		return
	}
	defer k.Close()
	// GoNB names no lexer, and nbconvert would then colour the cells as Python.
	language := map[string]any{}
	maps.Copy(language, k.Language)
	language["pygments_lexer"] = "go"
	j.notebook.Metadata["language_info"] = language
	if !inModule(j.path) {
		// The first cell looks for the library from GONB_DIR.
		if err := k.Setenv(ctx, "GONB_DIR", o.Root); err != nil {
			j.failures = append(j.failures, err)
			return
		}
	}

	code, carried := j.notebook.Code(), ""
	for i, cell := range code {
		if j.skip != nil && j.skip[i] {
			// Its declarations go with the next cell that runs, which saves compiling them.
			carried += declarationsOf(string(cell.Source)) + "\n"
			continue
		}
		progress(i+1, len(code))
		start := time.Now()
		kernelErr := executeCell(ctx, k, carried, cell, o.Timeout)
		cell.Count, carried = new(i+1), ""
		if took := time.Since(start); took > j.slowest {
			j.slowest, j.slowestCell = took, i+1
		}
		// A verdict needs the checks of the cells that a try has skipped.
		if cause := failure(cell); cause != "" && (j.skip == nil || !strings.HasPrefix(cause, "no verdict on ")) {
			j.failures = append(j.failures, fmt.Errorf("cell %d: %s", i+1, cause))
			if kernelErr != nil || !o.KeepGoing || j.refused {
				return
			}
		}
	}
}

// executeCell runs a cell after some declarations, and fills in its outputs. It
// returns an error, which is also the last output, if the kernel can run no more.
func executeCell(ctx context.Context, k *gonb.Kernel, declarations string, cell *ipynb.Cell, timeout time.Duration) error {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("timed out after %v; --timeout allows more", timeout))
	defer cancel()
	outputs, err := k.Execute(ctx, declarations+string(cell.Source))
	cell.Outputs = slices.DeleteFunc(outputs, func(o *ipynb.Output) bool {
		r, err := claims.RecordOf(o)
		return err == nil && r.Progress
	})
	if err != nil {
		cell.Outputs = append(cell.Outputs, &ipynb.Output{
			Type: "error", ErrName: "ERROR", ErrValue: err.Error(), Traceback: []string{err.Error()},
		})
	}
	return err
}

// maxCauseLines is the most lines of a cell's error that are reported.
const maxCauseLines = 20

var (
	ansiEscape = regexp.MustCompile("\x1b\\[[0-9;]*m")
	cellLine   = regexp.MustCompile(`^Cell\[\d+\]: Line \d+`)
)

// failure returns why an executed cell failed, or "" if it did not. GoNB calls
// a failed shell command or an unknown magic a success, and tells of them only
// on standard error; so anything there is a failure.
func failure(cell *ipynb.Cell) string {
	var causes []string
	for _, o := range cell.Outputs {
		var cause string
		switch {
		case o.Type == "stream" && o.Name == "stderr":
			cause = strings.TrimSpace(string(o.Text))
		case o.Type == "error":
			cause = describe(o)
		default:
			continue
		}
		if cause == "" {
			cause = "wrote to standard error"
		}
		if !slices.ContainsFunc(causes, func(c string) bool { return strings.HasSuffix(c, cause) }) {
			causes = append(causes, cause)
		}
	}
	lines := strings.Split(ansiEscape.ReplaceAllString(strings.Join(causes, "\n"), ""), "\n")
	if len(lines) > maxCauseLines {
		lines = append(lines[:maxCauseLines], "…")
	}
	return strings.Join(lines, "\n")
}

// describe returns an error's message. For a compile error it gives the lines
// of the cells, in place of those of the file that GoNB composed from them.
func describe(o *ipynb.Output) string {
	var located []string
	for _, entry := range o.Traceback {
		if where := cellLine.FindString(entry); where != "" {
			located = append(located, where+": "+entry[strings.LastIndex(entry, "\n")+1:])
		}
	}
	if located != nil {
		return "compile error\n" + strings.Join(located, "\n")
	}
	return strings.TrimSpace(o.ErrValue)
}

// inModule reports whether a folder above path has a go.mod.
func inModule(path string) bool {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if checkout.Exists(filepath.Join(dir, "go.mod")) {
			return true
		}
	}
	return false
}
