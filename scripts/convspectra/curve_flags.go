package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/convspectra/convspectra/pkg/curve"
)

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

// A ridgeChoice is the value of curve's --ridge: a number, "best" or "loo".
type ridgeChoice struct {
	lambda            float64
	best, leaveOneOut bool
}

func (r *ridgeChoice) UnmarshalText(text []byte) (err error) {
	if *r = (ridgeChoice{best: string(text) == "best", leaveOneOut: string(text) == "loo"}); r.best || r.leaveOneOut {
		return nil
	}
	if r.lambda, err = strconv.ParseFloat(string(text), 64); err != nil {
		return fmt.Errorf("%q is not a number, best or loo", text)
	}
	return nil
}

// A timeList is the value of curve's --time. A repeated flag adds to it.
type timeList []float64

func (l *timeList) UnmarshalText(text []byte) error {
	for field := range strings.SplitSeq(string(text), ",") {
		time, err := strconv.ParseFloat(field, 64)
		if err != nil || !(time > 0) {
			return fmt.Errorf("a time is a number above 0, or inf for the end of training, not %q", field)
		}
		if err := (curve.Options{Sizes: []int{1}, Time: time}).Validate(); err != nil {
			return err
		}
		*l = append(*l, time)
	}
	return nil
}

func (f *curveCommand) bestRidge() bool { return f.Ridge != nil && f.Ridge.best }

func (f *curveCommand) leaveOneOut() bool { return f.Ridge != nil && f.Ridge.leaveOneOut }

// times returns those at which the fits stop.
func (f *curveCommand) times() []float64 {
	if len(f.Time) == 0 {
		return []float64{math.Inf(1)}
	}
	return slices.Compact(slices.Sorted(slices.Values(f.Time)))
}

// checkTheoryFlags checks --time, --ridge and --predict-only against the other flags.
func (f *curveCommand) checkTheoryFlags() error {
	onData, chosen := f.FromData.Data != "", f.bestRidge() || f.leaveOneOut()
	switch {
	case f.bestRidge() && onData:
		return usagef("--ridge best would choose from the test rows' targets too; on data use --ridge loo, with which each fit chooses from its own training rows")
	case f.leaveOneOut() && !onData:
		return usagef("--ridge loo is for --data; with a teacher, use --ridge best")
	case chosen && f.RidgeDecay != 0:
		return usagef("--ridge best and loo choose the ridge at each size, so they cannot go with --ridge-decay")
	case chosen && len(f.Time) > 0:
		return usagef("--ridge best and loo are for a fit trained to the end, so they cannot go with --time")
	case f.PredictOnly && (f.Trials != nil || f.TestPoints != nil || f.Stage != nil || f.Store != "" || f.Shard != "" || f.Estimator != curve.Averaged.String()):
		return usagef("--predict-only simulates nothing, so it cannot go with --trials, --test-points, --stage, --estimator, --store or --shard")
	}
	return nil
}
