// Package datafile has what the readers of tables, arrays and images share: it
// loads a file if it fits in memory, and says where and why one cannot be read.
package datafile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// An Error has the fields of dataset.ReadError, which documents them.
type Error struct {
	Path        string
	Row, Column int
	Name        string
	Err         error
	Options     []string
}

func (e *Error) Error() string {
	var place []string
	if e.Path != "" {
		place = append(place, e.Path)
	}
	if e.Row > 0 {
		place = append(place, fmt.Sprintf("row %d", e.Row))
	}
	if e.Column > 0 {
		place = append(place, Column(e.Column-1, e.Name))
	}
	text := e.Err.Error()
	if len(place) > 0 {
		text = strings.Join(place, ", ") + ": " + text
	}
	if len(e.Options) > 0 {
		text += " (see " + strings.Join(e.Options, ", ") + ")"
	}
	return text
}

// Errorf returns an error that has no path, row or column yet.
func Errorf(format string, args ...any) *Error { return &Error{Err: fmt.Errorf(format, args...)} }

// At sets the row and the column, and returns e.
func (e *Error) At(row, column int) *Error {
	e.Row, e.Column = row, column
	return e
}

// See adds the fields of dataset.Options that may resolve the error, and returns e.
func (e *Error) See(fields ...string) *Error {
	for _, field := range fields {
		e.Options = append(e.Options, "Options."+field)
	}
	return e
}

// In makes err an Error about path, unless it already names a file.
func In(path string, err error) *Error {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		}
		e = &Error{Err: err}
	}
	e.Path = cmp.Or(e.Path, path)
	return e
}

// Damaged wraps an error from reading or unpacking a file.
func Damaged(err error) error { return Errorf("the file is damaged or cut short: %w", err) }

// Column describes column j, counted from 0, for a message: column 3 ("age").
func Column(j int, name string) string {
	if name == "" {
		return fmt.Sprintf("column %d", j+1)
	}
	return fmt.Sprintf("column %d (%s)", j+1, Quote(name))
}

// List quotes the first few of items.
func List(items []string) string {
	const most = 12
	var quoted []string
	for _, item := range items[:min(len(items), most)] {
		quoted = append(quoted, Quote(item))
	}
	if len(items) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(quoted, ", ")
}

// Quote makes text from a file safe, and short enough, to print.
func Quote(text string) string {
	const most = 40
	if start := fmt.Sprintf("%.*s", most, text); start != text {
		text = start + "…"
	}
	return fmt.Sprintf("%q", text)
}

// Count returns n and the noun, in the plural unless n is 1.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
