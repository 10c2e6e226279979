package paper

import (
	"slices"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
)

func TestHierarchies(t *testing.T) {
	if slices.Contains(Names(), hierarchies) {
		t.Error("the paper's own figures include the hierarchies")
	}
	all := loadRecorded(t, hierarchies).Series()
	// The published exponents.
	for i, want := range []float64{5.0 / 8, 5.0 / 12, 1.0 / 4, 1.0 / 2, 1.0 / 3, 1.0 / 4, 1.0 / 5} {
		if s := all[i]; s.Predicted != want || !(worstError(s.Curve) <= 0.01) {
			t.Errorf("%s: β = %v, want %v; relative standard error %v", s.Label, s.Predicted, want, worstError(s.Curve))
		}
	}
	const r = "w=1.4142135623730951"
	const layer = "conv(2,stride=2,pad=none," + r + ") relu "
	if got, want := all[0].Student.(kernel.Network).String(), "ntk[conv(1,"+r+") relu "+layer+layer+"flatten dense("+r+")]"; got != want {
		t.Errorf("the student is %s, want %s", got, want)
	}
}
