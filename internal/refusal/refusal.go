// Package refusal holds the errors with which a request is declined, and the budget for a
// solver's time. Packages spectrum and study export and document them.
//
// Work is counted in nanoseconds of one core of a current machine, to within a small factor.
package refusal

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// The reasons to decline.
var (
	ErrUnknown   = errors.New("spectrum not known")
	ErrTooCostly = errors.New("too costly")
)

// DefaultBudget holds where a context names no other.
const DefaultBudget = time.Minute

type budgetKey struct{}

// WithBudget returns a context under which a job may be estimated to take so long.
func WithBudget(ctx context.Context, budget time.Duration) context.Context {
	return context.WithValue(ctx, budgetKey{}, max(budget, 0))
}

// Budget returns the most work that ctx allows a job.
func Budget(ctx context.Context) float64 {
	if budget, ok := ctx.Value(budgetKey{}).(time.Duration); ok {
		return float64(budget)
	}
	return float64(DefaultBudget)
}

// CheckWork refuses a job of more work than the budget. The advice says what to do instead.
func CheckWork(ctx context.Context, work float64, job, advice string) error {
	if work <= Budget(ctx) {
		return nil
	}
	return fmt.Errorf("spectrum: %w: %s would take about %s, and the limit is %s; %s, or raise the limit with `budget` (in Go, spectrum.WithBudget)",
		ErrTooCostly, job, timeText(work), timeText(Budget(ctx)), advice)
}

// timeText writes work as a time, in the largest unit of which it makes two.
func timeText(work float64) string {
	amount, name := work/1e9, "s"
	for _, unit := range []struct {
		name string
		size float64 // in the unit before
	}{{"min", 60}, {"h", 60}, {"days", 24}, {"years", 365.25}} {
		if amount < 2*unit.size {
			break
		}
		amount, name = amount/unit.size, unit.name
	}
	return fmt.Sprintf("%.3g %s", amount, name)
}
