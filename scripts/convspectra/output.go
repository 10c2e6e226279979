package main

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/internal/atomicfile"
	"github.com/convspectra/convspectra/pkg/study"
)

// The formats of -o, named by their extensions.
var (
	textFormats  = []string{"csv", "tsv", "json"}
	tableFormats = []string{"csv", "tsv", "npy", "json"}
	plotFormats  = []string{"csv", "tsv", "npy", "json", "png", "svg", "pdf"}
)

// An output is the destination of a result: standard output, or a file.
type output struct {
	console      *console
	path, format string
}

// outputs are the destinations that -o names.
type outputs []output

// output checks the paths that a flag such as -o names, so that no work is spent on a result that
// cannot be saved. No path means CSV on standard output.
func (c *console) output(flag string, paths, formats []string) (outputs, error) {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	var all outputs
	for _, path := range paths {
		o := output{console: c, format: "csv"}
		if path != "" && path != "-" {
			o = output{console: c, path: path, format: strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))}
			if !slices.Contains(formats, o.format) {
				return nil, usagef("%s %s: the extension picks the format, and must be one of .%s", flag, path, strings.Join(formats, ", ."))
			}
			if err := atomicfile.Check(path); err != nil {
				return nil, err
			}
		}
		if !slices.Contains(all, o) {
			all = append(all, o)
		}
	}
	return all, nil
}

// secondOutput returns the destination, if any, of a flag that writes another table beside that of -o.
func (c *console) secondOutput(flag, path string, formats []string, first outputs) (outputs, error) {
	if path == "" {
		return nil, nil
	}
	out, err := c.output(flag, []string{path}, formats)
	if err == nil && slices.Contains(first, out[0]) {
		err = usagef("%s %s: the main table goes there; give each table a file of its own", flag, path)
	}
	return out, err
}

// write sends a result's table or figure, if there is one, to every output. One that fails does not cost the others.
func (all outputs) write(ctx context.Context, r *study.Result) error {
	if r == nil || r.Table == nil {
		return nil
	}
	var errs []error
	for _, o := range all {
		errs = append(errs, o.write(ctx, r))
	}
	return errors.Join(errs...)
}

// write prints r, or saves it in a file that appears whole or not at all.
func (o output) write(ctx context.Context, r *study.Result) error {
	o.console.endProgress()
	encode := func(w io.Writer) error {
		w = stoppable{w, ctx.Err}
		switch o.format {
		case "csv":
			return r.Table.WriteCSV(w)
		case "tsv":
			return r.Table.WriteTSV(w)
		case "json":
			return r.Table.WriteJSON(w, o.console.origin)
		case "npy":
			return r.Table.WriteNPY(w)
		case "svg":
			return r.Figure().WriteSVG(w)
		case "pdf":
			return r.Figure().WritePDF(w)
		}
		return r.Figure().WritePNG(w)
	}
	if o.path == "" {
		return encode(o.console.stdout)
	}
	return atomicfile.Write(o.path, encode)
}

// A stoppable writer fails after an interrupt, since a large matrix takes long to write.
type stoppable struct {
	w       io.Writer
	stopped func() error
}

func (s stoppable) Write(p []byte) (int, error) {
	if err := s.stopped(); err != nil {
		return 0, err
	}
	return s.w.Write(p)
}
