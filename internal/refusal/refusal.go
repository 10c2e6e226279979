// Package refusal holds the two errors with which a solver declines a valid
// request. Package spectrum exports and documents them.
package refusal

import "errors"

// The reasons to decline.
var (
	ErrUnknown   = errors.New("spectrum not known")
	ErrTooCostly = errors.New("too costly")
)
