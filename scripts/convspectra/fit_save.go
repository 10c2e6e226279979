package main

import (
	"path/filepath"
	"strings"

	"github.com/convspectra/convspectra/internal/atomicfile"
)

// checkResults validates the flags that say what a fit is for, so that no work is spent on one
// that cannot be kept.
func (f *fitCommand) checkResults() error {
	matrix := f.Kernel == precomputed
	switch {
	case f.Test == "" && f.Save == "":
		return usagef("give examples to predict with --test=FILE, or keep the model with --save=FILE")
	case f.Test == "" && (f.Variance || f.Output != nil || f.TestTargets != "" || f.TestRows != rowRange{}):
		return usagef("--variance, -o, --test-targets and --test-rows need --test")
	case f.Variance && f.Time.early:
		return usagef("--variance is for a fit that is trained to the end, so it cannot go with --time")
	case (f.TestDiagonal != "") != (f.Variance && matrix):
		return usagef("the variance of a precomputed kernel needs its value between each test example and itself: --kernel precomputed, --variance and --test-diagonal=FILE go together")
	case f.Save == "":
		return nil
	case matrix:
		return usagef("--save needs a kernel with a spec: a precomputed one cannot be evaluated on new examples")
	case !strings.EqualFold(filepath.Ext(f.Save), ".npz"):
		return usagef("--save %s: a model is an .npz file", f.Save)
	}
	return atomicfile.Check(f.Save)
}
