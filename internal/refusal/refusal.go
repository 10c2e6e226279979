// Package refusal holds the two errors with which a solver declines a valid
// request, and the limit on its time. Package spectrum exports and documents them.
package refusal

import (
	"errors"
	"fmt"
)

// The reasons to decline.
var (
	ErrUnknown   = errors.New("spectrum not known")
	ErrTooCostly = errors.New("too costly")
)

// MaxWork bounds the estimated cost of a spectrum. Work is counted in
// nanoseconds of one core of a current machine, to within a small factor.
const MaxWork = 60e9

// CheckWork refuses a job of more than MaxWork. The advice says what to do instead.
func CheckWork(work float64, job, advice string) error {
	if work <= MaxWork {
		return nil
	}
	return fmt.Errorf("spectrum: %w: %s would take about %.2g s, and the limit is %g s; %s",
		ErrTooCostly, job, work/1e9, MaxWork/1e9, advice)
}
