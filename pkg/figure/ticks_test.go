package figure

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/plot"
	"pgregory.net/rapid"
)

func labels(ticks []plot.Tick) (out []string) {
	for _, t := range ticks {
		if t.Label != "" {
			out = append(out, t.Label)
		}
	}
	return out
}

// fitted returns an axis that holds the values, and has about n labels.
func fitted(log bool, n int, values ...float64) *axis {
	a := &Linear("", "", "").x
	if log {
		a.setLog()
	}
	for _, v := range values {
		a.include(v)
	}
	a.refit(interval{}, 0.05)
	a.finishRange()
	a.setTicks(n)
	return a
}

func TestTicks(t *testing.T) {
	for _, test := range []struct {
		log    bool
		values []float64
		want   []string
	}{
		{true, []float64{1, 1e-3}, []string{"10^{−3}", "10^{−2}", "10^{−1}", "10^{0}"}},
		{true, []float64{1, 1e-30}, []string{"10^{−30}", "10^{−25}", "10^{−20}", "10^{−15}", "10^{−10}", "10^{−5}", "10^{0}"}},
		{true, []float64{128, 256, 1024}, []string{"128", "256", "512", "1024"}},
		{true, []float64{100, 1000}, []string{"100", "200", "500", "1000"}},
		{true, []float64{0.45, 0.30}, []string{"0.30", "0.35", "0.40", "0.45"}},
		{true, []float64{2e-5, 1e-4}, []string{"2×10^{−5}", "5×10^{−5}", "10^{−4}"}},
		{false, []float64{-0.3, 0.3}, []string{"−0.2", "0", "0.2"}},
		{false, []float64{1, 3}, []string{"1", "2", "3"}},
		{false, []float64{0, 3e-16}, []string{"0", "10^{−16}", "2×10^{−16}", "3×10^{−16}"}},
	} {
		if got := labels(fitted(test.log, 5, test.values...).ticks()); !slices.Equal(got, test.want) {
			t.Errorf("log %t, values %v: labels %q, want %q", test.log, test.values, got, test.want)
		}
	}
}

// Whatever the data, an axis has at least two labels, all different and all within its range.
func TestTicksOfAnyRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lo := rapid.Float64().Draw(t, "lo")
		hi := rapid.OneOf(rapid.Float64(), rapid.Map(rapid.Float64Range(-17, 2), func(e float64) float64 {
			return lo * (1 + math.Pow(10, e))
		})).Draw(t, "hi")
		a := fitted(rapid.Bool().Draw(t, "log"), rapid.IntRange(0, 10).Draw(t, "n"), lo, hi)
		ticks := a.ticks()
		got := labels(ticks)
		if len(got) < 2 || len(got) > 20 || len(slices.Compact(slices.Clone(got))) != len(got) {
			t.Fatalf("labels %q", got)
		}
		for _, tick := range ticks {
			if f := a.Norm(tick.Value); !(f > -1e-3 && f < 1+1e-3) {
				t.Fatalf("tick %v lies at %g of the axis", tick, f)
			}
		}
	})
}
