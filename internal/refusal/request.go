package refusal

import (
	"errors"
	"fmt"
)

// ErrBadRequest marks a fault in what was asked, as opposed to one in the data or the computation.
var ErrBadRequest = errors.New("bad request")

// BadRequestf is fmt.Errorf for an error that is an [ErrBadRequest].
func BadRequestf(format string, args ...any) error { return requestError{fmt.Errorf(format, args...)} }

type requestError struct{ error }

func (e requestError) Unwrap() []error { return []error{e.error, ErrBadRequest} }

// NotNumbers refuses to put a table in an .npy file, for a reason.
func NotNumbers(reason error) error {
	return BadRequestf("an .npy file holds numbers, and %w: write a .csv, .tsv or .json file", reason)
}
