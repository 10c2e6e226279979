package dataset

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// A ReadError says where and why a file could not be read.
type ReadError struct {
	Path string
	// Row and Column count from 1, and are 0 where they do not apply. In a
	// text file, Row is the line's number, as an editor shows it.
	Row, Column int
	// Name is the column's name in the header, if it has one.
	Name string
	Err  error
	// Options lists the fields of [Options] that may settle the matter.
	Options []string
}

func (e *ReadError) Error() string {
	var place []string
	if e.Path != "" {
		place = append(place, e.Path)
	}
	if e.Row > 0 {
		place = append(place, fmt.Sprintf("row %d", e.Row))
	}
	if e.Column > 0 {
		place = append(place, describeColumn(e.Column-1, e.Name))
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

// Unwrap returns the cause.
func (e *ReadError) Unwrap() error { return e.Err }

func faultf(format string, args ...any) *ReadError {
	return &ReadError{Err: fmt.Errorf(format, args...)}
}

func (e *ReadError) at(row, column int) *ReadError {
	e.Row, e.Column = row, column
	return e
}

func (e *ReadError) settledBy(fields ...string) *ReadError {
	for _, field := range fields {
		e.Options = append(e.Options, "Options."+field)
	}
	return e
}

// inFile makes err a ReadError about path, unless it already names a file.
func inFile(path string, err error) error {
	var fault *ReadError
	if !errors.As(err, &fault) {
		var failed *fs.PathError
		if errors.As(err, &failed) {
			err = failed.Err
		}
		fault = &ReadError{Err: err}
	}
	if fault.Path == "" {
		fault.Path = path
	}
	return fault
}

// describeColumn names column j, counted from 0, for a person.
func describeColumn(j int, name string) string {
	if name == "" {
		return fmt.Sprintf("column %d", j+1)
	}
	return fmt.Sprintf("column %d (%s)", j+1, quote(name))
}
