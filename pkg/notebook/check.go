package notebook

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// A Checker makes checks. Each method takes a label, in plain text, that says
// what is compared; then the measured value; then what is expected of it. It
// shows the check, and ends the cell if the check fails.
type Checker struct {
	claim  string
	role   role
	waiver string // Why its checks do not apply; empty if they do.
}

// Check returns a Checker for checks that belong to no claim.
func Check() Checker { return Checker{} }

// Control returns a Checker whose checks pass only if the expectation is
// missed. A control breaks an assumption, to show that the comparison can detect that.
func (c Checker) Control() Checker { return c.as(control) }

func (c Checker) as(r role) Checker {
	c.role = r
	return c
}

// If returns a Checker whose checks count only if the condition holds. Otherwise they
// show their numbers, say "does not apply: needs" and the given words, and cannot
// fail. It is for a check that is true only of some values of a parameter that the
// reader is invited to change:
//
//	c.If(ridge == 0, "no ridge").Near(…)
func (c Checker) If(condition bool, needs string) Checker {
	if !condition && c.waiver == "" {
		c.waiver = "needs " + needs
	}
	return c
}

// Near checks that |got − want| ≤ tol.
func (c Checker) Near(label string, got, want, tol float64) {
	current.check(c, label, absolute.compare(got, want, tol))
}

// Rel checks that |got − want| ≤ tol·|want|. The expected value must not be 0.
func (c Checker) Rel(label string, got, want, tol float64) {
	current.check(c, label, relative.compare(got, want, tol))
}

// Equal checks that two counts are the same.
func (c Checker) Equal(label string, got, want int) {
	current.check(c, label, comparison{
		measured: fmt.Sprint(got), expected: fmt.Sprint(want), tolerance: "exact", met: got == want,
	})
}

// AtMost checks that got ≤ bound.
func (c Checker) AtMost(label string, got, bound float64) {
	current.check(c, label, comparison{
		measured: number(got, 6), expected: "≤ " + number(bound, 6), met: got <= bound, fault: notFinite(got, bound),
	})
}

// AtLeast checks that got ≥ bound.
func (c Checker) AtLeast(label string, got, bound float64) {
	current.check(c, label, comparison{
		measured: number(got, 6), expected: "≥ " + number(bound, 6), met: got >= bound, fault: notFinite(got, bound),
	})
}

// Between checks that lo ≤ got ≤ hi.
func (c Checker) Between(label string, got, lo, hi float64) {
	cmp := comparison{
		measured: number(got, 6),
		expected: fmt.Sprintf("in [%s, %s]", number(lo, 6), number(hi, 6)),
		met:      lo <= got && got <= hi,
		fault:    notFinite(got, lo, hi),
	}
	if lo > hi {
		cmp.fault = "the range is empty"
	}
	current.check(c, label, cmp)
}

// NearAll is [Checker.Near] of every entry, as one check. It shows the worst.
func (c Checker) NearAll(label string, got, want []float64, tol float64) {
	current.check(c, label, absolute.worst(got, want, tol))
}

// RelAll is [Checker.Rel] of every entry, as one check. It shows the worst.
func (c Checker) RelAll(label string, got, want []float64, tol float64) {
	current.check(c, label, relative.worst(got, want, tol))
}

// NearMatrix is [Checker.NearAll] for two matrices.
func (c Checker) NearMatrix(label string, got, want mat.Matrix, tol float64) {
	gr, gc := got.Dims()
	wr, wc := want.Dims()
	if gr != wr || gc != wc || gr*gc == 0 {
		current.check(c, label, comparison{fault: fmt.Sprintf("a %d×%d matrix against a %d×%d one", gr, gc, wr, wc)})
		return
	}
	c.NearAll(label, mat.DenseCopyOf(got).RawMatrix().Data, mat.DenseCopyOf(want).RawMatrix().Data, tol)
}

// A comparison is a measurement set against an expectation, ready to be shown.
type comparison struct {
	measured, expected, difference, tolerance string

	met         bool
	meantToFail bool   // The check passes only if the expectation is not met.
	exact       bool   // It was made in rationals.
	fault       string // Why the comparison is invalid, as with a NaN; empty if it is valid.
}

// A metric is a way to measure the distance between two numbers.
type metric struct {
	distance func(got, want float64) float64
	unit     string
}

var (
	absolute = metric{func(got, want float64) float64 { return math.Abs(got - want) }, ""}
	relative = metric{func(got, want float64) float64 { return math.Abs((got - want) / want) }, " relative"}
)

func (m metric) compare(got, want, tol float64) comparison {
	distance := m.distance(got, want)
	c := comparison{
		measured:   number(got, 8),
		expected:   number(want, 8),
		difference: number(distance, 2),
		tolerance:  number(tol, 2) + m.unit,
		met:        distance <= tol,
		fault:      notFinite(got, want, tol),
	}
	switch {
	case c.fault != "":
	case tol < 0:
		c.fault = "the tolerance is negative"
	case want == 0 && !isFinite(distance):
		c.fault = "no relative difference from 0 exists"
	}
	return c
}

// worst compares the pair of entries that lie furthest apart, or the first
// pair that has no finite distance.
func (m metric) worst(got, want []float64, tol float64) comparison {
	if len(got) != len(want) || len(got) == 0 {
		return comparison{fault: fmt.Sprintf("%d values against %d", len(got), len(want))}
	}
	at, largest := 0, -1.0
	for i := range got {
		d := m.distance(got[i], want[i])
		if !isFinite(d) {
			at = i
			break
		}
		if d > largest {
			at, largest = i, d
		}
	}
	c := m.compare(got[at], want[at], tol)
	c.difference += fmt.Sprintf(" (worst of %d)", len(got))
	return c
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// notFinite returns a message about the first value that is not finite, or "" if all are.
func notFinite(values ...float64) string {
	for _, v := range values {
		if !isFinite(v) {
			return fmt.Sprintf("%v is not a finite number", v)
		}
	}
	return ""
}
