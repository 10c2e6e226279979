package main

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/atomicfile"
	"github.com/convspectra/convspectra/internal/npy"
)

// The formats of -o, named by their extensions.
var (
	tableFormats = []string{"csv", "tsv", "npy", "json"}
	plotFormats  = []string{"csv", "tsv", "npy", "json", "png", "svg", "pdf"}
)

// A result is what a subcommand prints: rows of cells or a matrix, under an
// optional header.
type result struct {
	header []string
	// A cell is a float64, an int, a uint64, a bool, a string, a fmt.Stringer or,
	// when it is empty, nil.
	rows   [][]any
	matrix mat.Matrix
	// plot draws the result as "png", "svg" or "pdf".
	plot func(w io.Writer, format string) error
}

func (r result) dims() (rows, columns int) {
	switch {
	case r.matrix != nil:
		return r.matrix.Dims()
	case len(r.rows) > 0:
		return len(r.rows), len(r.rows[0])
	}
	return 0, len(r.header)
}

func (r result) cell(i, j int) any {
	if r.matrix != nil {
		return r.matrix.At(i, j)
	}
	return r.rows[i][j]
}

// numbers returns the result as a matrix, which may have no rows.
func (r result) numbers() (mat.Matrix, error) {
	if r.matrix != nil {
		return r.matrix, nil
	}
	rows, columns := r.dims()
	data := make([]float64, rows*columns)
	for k := range data {
		var err error
		if data[k], err = r.number(k/columns, k%columns); err != nil {
			return nil, err
		}
	}
	var m mat.Dense
	m.SetRawMatrix(blas64.General{Rows: rows, Cols: columns, Stride: columns, Data: data})
	return &m, nil
}

// number returns a cell for an .npy file, where an empty one is NaN.
func (r result) number(i, j int) (float64, error) {
	if r.rows[i][j] == nil {
		return math.NaN(), nil
	}
	text := fmt.Sprint(r.rows[i][j])
	if text == unknownError {
		return math.Inf(1), nil
	}
	v, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrRange) {
		return 0, usagef("an .npy file holds float64, and the result has a number of %d digits: write a .csv, .tsv or .json file", len(text))
	} else if err != nil {
		return 0, notNumber(text)
	}
	return v, nil
}

func isWord(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err != nil
}

func notNumber(text string) error {
	return usagef("an .npy file holds numbers, and the result has %q: write a .csv, .tsv or .json file", text)
}

// An output is the destination of a result: standard output, or a file.
type output struct {
	console      *console
	path, format string
}

// outputs are the destinations that -o names.
type outputs []output

// output checks the values of -o, so that no work is spent on a result that
// cannot be saved. No path means CSV on standard output.
func (c *console) output(paths, formats []string) (outputs, error) {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	var all outputs
	for _, path := range paths {
		o := output{console: c, format: "csv"}
		if path != "" && path != "-" {
			o = output{console: c, path: path, format: strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))}
			if !slices.Contains(formats, o.format) {
				return nil, usagef("-o %s: the extension picks the format, and must be one of .%s", path, strings.Join(formats, ", ."))
			}
			if err := atomicfile.Check(path); err != nil {
				return nil, err
			}
		}
		if !slices.ContainsFunc(all, func(other output) bool { return other.path == o.path }) {
			all = append(all, o)
		}
	}
	return all, nil
}

// npy returns the path of an .npy file among the outputs, or "".
func (all outputs) npy() string {
	for _, o := range all {
		if o.format == "npy" {
			return o.path
		}
	}
	return ""
}

// write sends r to every output. One that fails does not cost the others.
func (all outputs) write(ctx context.Context, r result) error {
	var errs []error
	for _, o := range all {
		errs = append(errs, o.write(ctx, r))
	}
	return errors.Join(errs...)
}

// write prints r, or saves it in a file that appears whole or not at all.
func (o output) write(ctx context.Context, r result) error {
	encode := func(w io.Writer) error {
		w = stoppable{w, ctx.Err}
		switch o.format {
		case "csv":
			return writeText(w, r, ',')
		case "tsv":
			return writeText(w, r, '\t')
		case "json":
			return writeJSON(w, r, o.console.origin)
		case "npy":
			m, err := r.numbers()
			if err != nil {
				return err
			}
			return npy.Write(w, m)
		}
		return r.plot(w, o.format)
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

func writeText(w io.Writer, r result, separator rune) error {
	out := csv.NewWriter(w)
	out.Comma = separator
	rows, columns := r.dims()
	record := make([]string, columns)
	if r.header != nil {
		for j, name := range r.header {
			record[j] = escapeFormula(name)
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	for i := range rows {
		for j := range record {
			if r.matrix != nil {
				record[j] = formatFloat(r.matrix.At(i, j))
			} else {
				record[j] = formatCell(r.rows[i][j])
			}
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// formatFloat gives the shortest text that reads back as v.
func formatFloat(v float64) string {
	if v == math.Trunc(v) && math.Abs(v) < 1e15 {
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

func formatCell(cell any) string {
	switch v := cell.(type) {
	case nil:
		return ""
	case float64:
		return formatFloat(v)
	}
	return escapeFormula(fmt.Sprint(cell))
}

// escapeFormula puts an apostrophe before text that a spreadsheet would run as a formula.
func escapeFormula(text string) string {
	trimmed := strings.TrimLeft(text, " \t\r\n")
	if trimmed == "" || !strings.ContainsAny(trimmed[:1], "=+-@") {
		return text
	}
	// Numbers are safe, and so are multi-indices such as -1:2.
	if !slices.ContainsFunc(strings.Split(text, ":"), func(part string) bool { return isWord(part) || strings.ContainsAny(part, "iInN") }) {
		return text
	}
	return "'" + text
}
