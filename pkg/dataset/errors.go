package dataset

import "github.com/convspectra/convspectra/internal/datafile"

// A ReadError says where and why a file could not be read.
type ReadError struct {
	Path string
	// Row and Column count from 1, and are 0 where they do not apply. In a
	// text file, Row is the line's number, as an editor shows it.
	Row, Column int
	// Name is the column's name in the header, if it has one.
	Name string
	Err  error
	// Options lists the fields of [Options] that may resolve the error.
	Options []string
}

func (e *ReadError) Error() string { return (*datafile.Error)(e).Error() }

// Unwrap returns the cause.
func (e *ReadError) Unwrap() error { return e.Err }

// readError makes err a ReadError about path, unless it already names a file.
func readError(path string, err error) error { return (*ReadError)(datafile.In(path, err)) }
