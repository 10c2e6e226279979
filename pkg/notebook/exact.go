package notebook

import "math/big"

// ExactlyEqual checks that two rationals are equal. Like the other exact checks it
// has no tolerance. With [Statement.Printed] it makes an exact counterexample, for
// which both sides must have been computed without rounding, or be rigorous bounds.
func (c Checker) ExactlyEqual(label string, got, want *big.Rat) {
	c.exactly(label, "", got, want, func(order int) bool { return order == 0 })
}

// ExactlyAtMost checks that got ≤ bound, in rationals.
func (c Checker) ExactlyAtMost(label string, got, bound *big.Rat) {
	c.exactly(label, "≤ ", got, bound, func(order int) bool { return order <= 0 })
}

// ExactlyAtLeast checks that got ≥ bound, in rationals.
func (c Checker) ExactlyAtLeast(label string, got, bound *big.Rat) {
	c.exactly(label, "≥ ", got, bound, func(order int) bool { return order >= 0 })
}

func (c Checker) exactly(label, relation string, got, want *big.Rat, meets func(order int) bool) {
	if got == nil || want == nil {
		current.check(c, label, comparison{fault: "a rational is nil"})
		return
	}
	current.check(c, label, comparison{
		measured: fraction(got), expected: relation + fraction(want), tolerance: "exact", met: meets(got.Cmp(want)), exact: true,
	})
}

// fraction writes r in full if that is short, and otherwise to eight digits.
func fraction(r *big.Rat) string {
	if text := r.RatString(); len(text) <= 15 {
		return text
	}
	return new(big.Float).SetRat(r).Text('g', 8) + "…"
}
