package spectrum

import (
	"context"
	"fmt"
	"time"

	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/refusal"
)

// WithBudget returns a context that moves the limit on a spectrum's time, which is
// otherwise a minute. It holds for every function of this package that is given
// the context, and so for the predictions of package curve.
//
// The budget is not a deadline. Before each stage of a request, its time on one
// core is estimated from a count of operations, and if that is over the budget the error wraps
// [ErrTooCostly]. So the same requests are refused on every machine, and one that is
// accepted may take a few times the budget: [context.WithTimeout] stops it. A
// budget that is not positive refuses all work. Limits on sizes and memory stay as they are.
func WithBudget(ctx context.Context, budget time.Duration) context.Context {
	return refusal.WithBudget(ctx, budget)
}

// checkCost refuses a job whose work is over the budget, or whose bytes do not fit in memory.
func checkCost(ctx context.Context, work, bytes float64, job, advice string) error {
	if err := refusal.CheckWork(ctx, work, job, advice); err != nil {
		return err
	}
	if err := memory.Check(job, bytes); err != nil {
		return fmt.Errorf("spectrum: %w: %w; %s", ErrTooCostly, err, advice)
	}
	return nil
}
