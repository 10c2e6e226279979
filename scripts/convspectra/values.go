package main

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// A count is at least 1, or 0 for a flag that was left out.
type count int

func (c *count) UnmarshalText(text []byte) error {
	n, err := strconv.ParseInt(string(text), 0, 0)
	if err != nil || n < 1 {
		return fmt.Errorf("it must be a whole number of at least 1, not %s", text)
	}
	*c = count(n)
	return nil
}

// A sampleSize is a number of training points, which may be written as 1e12.
type sampleSize int

func (s *sampleSize) UnmarshalText(text []byte) error {
	if n, err := strconv.ParseInt(string(text), 0, 0); err == nil {
		*s = sampleSize(n)
		return nil
	}
	const largest = min(1e18, math.MaxInt)
	v, err := strconv.ParseFloat(string(text), 64)
	if err != nil || v != math.Trunc(v) || math.Abs(v) > largest {
		return fmt.Errorf("%q is not a whole number of at most %g, such as 512 or 1e9", text, float64(largest))
	}
	*s = sampleSize(v)
	return nil
}

func ints(sizes []sampleSize) (list []int) {
	for _, size := range sizes {
		list = append(list, int(size))
	}
	return list
}

// A timeList is the value of curve's --time. A repeated flag adds to it.
type timeList []float64

func (l *timeList) UnmarshalText(text []byte) error {
	for field := range strings.SplitSeq(string(text), ",") {
		time, err := strconv.ParseFloat(field, 64)
		if err != nil || !(time > 0) {
			return fmt.Errorf("a time is a number above 0, or inf for the end of training, not %q", field)
		}
		*l = append(*l, time)
	}
	return nil
}

// A stage is a value of --stage.
type stage curve.Stage

func (s *stage) UnmarshalText(text []byte) error {
	var numbers [3]int
	fields := strings.Split(string(text), ":")
	for i, field := range fields {
		n, err := strconv.Atoi(field)
		if err != nil || n < 1 || len(fields) < 2 || len(fields) > 3 {
			return fmt.Errorf("cannot use %q: write TRIALS:SIZE or TRIALS:SIZE:TESTPOINTS in positive numbers, such as 32:1024", text)
		}
		numbers[i] = n
	}
	*s = stage{Trials: numbers[0], MaxSize: numbers[1], TestPoints: numbers[2]}
	return nil
}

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
