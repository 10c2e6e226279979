package main

import (
	"context"
	"fmt"
	"time"

	"github.com/convspectra/convspectra/pkg/spectrum"
)

// budgetFlag is for the subcommands that compute spectra.
type budgetFlag struct {
	Budget budget `placeholder:"TIME" help:"Refuse a spectrum only if it is estimated to take longer than this, such as 90s, 20m or 2h (default: 60s)."`
}

// withBudget returns the context that the subcommand is to run under.
func (f budgetFlag) withBudget(ctx context.Context) context.Context {
	if f.Budget == 0 {
		return ctx
	}
	return spectrum.WithBudget(ctx, time.Duration(f.Budget))
}

// A budget is a positive time.
type budget time.Duration

func (b *budget) UnmarshalText(text []byte) error {
	d, err := time.ParseDuration(string(text))
	if err != nil || d <= 0 {
		return fmt.Errorf("cannot use %q: write a positive time with its unit, such as 90s, 20m or 2h", text)
	}
	*b = budget(d)
	return nil
}
