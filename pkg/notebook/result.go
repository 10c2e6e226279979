package notebook

import (
	"fmt"

	"github.com/janpfeifer/gonb/gonbui"
)

// A role says what a check is for. The zero role is a check of the claim or its repair.
type role string

const (
	control role = "control"
	printed role = "printed"
	slip    role = "slip"
	step    role = "step"
)

// mustMiss reports whether a check in this role passes by missing its expectation.
func (r role) mustMiss() bool { return r != "" && r != step }

// prefix returns what stands before the label of a check in this role.
func (r role) prefix() string {
	switch r {
	case control:
		return "Control: "
	case printed:
		return "As printed: "
	case slip:
		return "With the slip: "
	case step:
		return "Proof: "
	}
	return ""
}

// A result is what is remembered of a check.
type result struct {
	Claim  string `json:"claim,omitempty"`
	Role   role   `json:"role,omitempty"`
	Label  string `json:"label"`
	Passed bool   `json:"passed"`
	Exact  bool   `json:"exact,omitempty"`
	Waived bool   `json:"waived,omitempty"` // The check does not apply, and counts as passed.
}

// A checkTable is a display that grows by a row with each check.
type checkTable struct {
	id      string
	table   *Table
	results []result
}

// check shows and records a comparison, and ends the cell if it fails.
func (p *page) check(c Checker, label string, cmp comparison) {
	passed, outcome := cmp.outcome(c.role)
	if c.waiver != "" {
		passed, outcome = true, "– does not apply: "+c.waiver
	}
	r := result{Claim: c.claim, Role: c.role, Label: label, Passed: passed, Exact: cmp.exact, Waived: c.waiver != ""}
	cmp.meantToFail = c.role.mustMiss()
	summary := fmt.Sprintf("%s%s: %s", c.role.prefix(), label, cmp)

	p.mu.Lock()
	defer p.mu.Unlock()
	if p.send != nil {
		p.send(p.open.add(r, cmp, outcome))
	} else {
		fmt.Fprintf(p.stdout, "%s  %s\n", summary, outcome)
	}
	if err := p.ledger.add(r); err != nil {
		p.fatalf("error: %v", err)
	}
	if !passed {
		if c.claim != "" {
			summary = c.claim + ": " + summary
		}
		p.fatalf("check failed: %s  %s", summary, outcome)
	}
}

// outcome reports whether a check in the given role passes, and says so in words.
func (c comparison) outcome(r role) (passed bool, text string) {
	switch {
	case c.fault != "":
		return false, "✗ FAILED: " + c.fault
	case !r.mustMiss() && c.met:
		return true, "✓ passed"
	case !r.mustMiss():
		return false, "✗ FAILED"
	case c.met:
		return false, "✗ FAILED: this was meant to fail"
	}
	return true, "✓ fails, as it should"
}

// expectation returns the expected value after a prefix. In a check that is meant
// to fail, the prefix is "would need".
func (c comparison) expectation(prefix string) string {
	if c.meantToFail && c.expected != "" {
		return "would need " + c.expected
	}
	return prefix + c.expected
}

func (c comparison) String() string {
	if c.measured == "" {
		return "nothing compared"
	}
	s := fmt.Sprintf("measured %s, %s", c.measured, c.expectation("expected "))
	if c.difference != "" {
		s += fmt.Sprintf(", difference %s, tolerance %s", c.difference, c.tolerance)
	}
	return s
}

// add appends a row, and returns the table's new display.
func (t *checkTable) add(r result, cmp comparison, outcome string) display {
	if t.table == nil {
		t.id = gonbui.UniqueId()
		t.table = NewTable("check", "measured", "expected", "difference", "tolerance", "result")
	}
	style := styleGood
	switch {
	case !r.Passed:
		style = styleBad
	case r.Waived:
		style = styleText
	}
	t.results = append(t.results, r)
	t.table.rows = append(t.table.rows, []tableCell{
		{r.Role.prefix() + r.Label, styleText},
		{cmp.measured, styleNumber},
		{cmp.expectation(""), styleNumber},
		{cmp.difference, styleNumber},
		{cmp.tolerance, styleNumber},
		{outcome, style},
	})
	return display{id: t.id, text: t.table.text(), html: t.table.html(), record: &record{Checks: t.results}}
}
