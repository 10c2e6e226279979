package notebook

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestChecks(t *testing.T) {
	type outcome int
	const (
		met outcome = iota
		missed
		void // It fails in every role.
	)
	nan, inf := math.NaN(), math.Inf(1)
	list := func(x ...float64) []float64 { return x }
	square := mat.NewDense(2, 2, list(1, 2, 3, 4))
	for _, test := range []struct {
		name  string
		check func(Checker)
		want  outcome
	}{
		{"Near at the tolerance", func(c Checker) { c.Near("", 1.5, 1, 0.5) }, met},
		{"Near above", func(c Checker) { c.Near("", 1.51, 1, 0.5) }, missed},
		{"Near below", func(c Checker) { c.Near("", 0.49, 1, 0.5) }, missed},
		{"Near NaN", func(c Checker) { c.Near("", nan, 1, 1) }, void},
		{"Near to NaN", func(c Checker) { c.Near("", 1, nan, 1) }, void},
		{"Near within NaN", func(c Checker) { c.Near("", 1, 1, nan) }, void},
		{"Near within Inf", func(c Checker) { c.Near("", 1, 2, inf) }, void},
		{"Near within less than 0", func(c Checker) { c.Near("", 1, 1, -1) }, void},
		{"Rel of large numbers", func(c Checker) { c.Rel("", -1001, -1000, 0.01) }, met},
		{"Rel of small numbers", func(c Checker) { c.Rel("", 2e-300, 1e-300, 0.6) }, missed},
		{"Rel to 0", func(c Checker) { c.Rel("", 1, 0, 1) }, void},
		{"Rel of 0 to 0", func(c Checker) { c.Rel("", 0, 0, 1) }, void},
		{"Equal", func(c Checker) { c.Equal("", 3, 3) }, met},
		{"Equal, by one", func(c Checker) { c.Equal("", math.MaxInt, math.MaxInt-1) }, missed},
		{"AtMost at the bound", func(c Checker) { c.AtMost("", 1, 1) }, met},
		{"AtMost above", func(c Checker) { c.AtMost("", 2, 1) }, missed},
		{"AtMost -Inf", func(c Checker) { c.AtMost("", -inf, 1) }, void},
		{"AtLeast at the bound", func(c Checker) { c.AtLeast("", 1, 1) }, met},
		{"AtLeast below", func(c Checker) { c.AtLeast("", 0, 1) }, missed},
		{"AtLeast NaN", func(c Checker) { c.AtLeast("", nan, 1) }, void},
		{"Between", func(c Checker) { c.Between("", 1, 1, 1) }, met},
		{"Between, below", func(c Checker) { c.Between("", 0, 1, 2) }, missed},
		{"Between, above", func(c Checker) { c.Between("", 3, 1, 2) }, missed},
		{"Between, backwards", func(c Checker) { c.Between("", 1.5, 2, 1) }, void},
		{"Between NaN", func(c Checker) { c.Between("", nan, 1, 2) }, void},
		{"NearAll", func(c Checker) { c.NearAll("", list(1, 2), list(1.1, 2), 0.2) }, met},
		{"NearAll but the last", func(c Checker) { c.NearAll("", list(1, 2), list(1, 3), 0.2) }, missed},
		{"NearAll with a NaN", func(c Checker) { c.NearAll("", list(9, nan, 99), list(1, 2, 3), 0.2) }, void},
		{"NearAll of two lengths", func(c Checker) { c.NearAll("", list(1), list(1, 2), 1) }, void},
		{"NearAll of nothing", func(c Checker) { c.NearAll("", nil, nil, 1) }, void},
		{"RelAll", func(c Checker) { c.RelAll("", list(101, 1e-9), list(100, 1e-9), 0.02) }, met},
		{"RelAll but the smallest", func(c Checker) { c.RelAll("", list(101, 2e-9), list(100, 1e-9), 0.02) }, missed},
		{"NearMatrix", func(c Checker) { c.NearMatrix("", square, mat.DenseCopyOf(square), 0) }, met},
		{"NearMatrix, transposed", func(c Checker) { c.NearMatrix("", square, square.T(), 0.5) }, missed},
		{"NearMatrix, reshaped", func(c Checker) { c.NearMatrix("", square, mat.NewDense(1, 4, list(1, 2, 3, 4)), 1) }, void},
	} {
		s := Claim("x/1")
		for _, c := range []Checker{Check(), Check().Control(), s.Checker, s.Control(), s.Printed(), s.Slip()} {
			passes := c.role == "" && test.want == met || c.role != "" && test.want == missed
			r := runCell(t.TempDir(), func() { test.check(c) })
			if r.failed == passes || r.last().record.Checks[0].Passed != passes {
				t.Errorf("%s, as %+v: want passed = %v, got\n%s", test.name, c, passes, r.last().text)
			}
		}
	}
}

func TestFailureSaysWhy(t *testing.T) {
	r := runCell(t.TempDir(), func() { Claim("x/1").NearAll("the sums", []float64{1, 2.5, 3.1}, []float64{1, 2, 3}, 0.25) })
	contains(t, r.stderr.String(), "x/1", "the sums", "measured 2.5", "expected 2", "difference 0.5 (worst of 3)", "tolerance 0.25")
	contains(t, r.last().html, "FAILED")
}

func TestConsecutiveChecksShareATable(t *testing.T) {
	d := runCell(t.TempDir(), func() {
		Check().Equal("first", 1, 1)
		Check().Equal("second", 1, 1)
		Markdown("between")
		Check().Equal("third", 1, 1)
	}).displays
	if d[0].id != d[1].id || d[1].id == d[3].id || len(d[3].record.Checks) != 1 {
		t.Errorf("the displays are %+v", d)
	}
	contains(t, d[1].html, "first", "second")
}
