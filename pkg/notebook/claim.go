package notebook

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Statement is a claim of one of the papers. Its own checks, those of the
// embedded [Checker], test the claim or its repair.
type Statement struct {
	Checker
}

// Claim returns the statement with the given id, such as "geifman/A.4". Call it
// again in every cell that has checks for the statement.
func Claim(id string) Statement {
	if id == "" {
		current.fatalf("error: a claim needs an id; use Check for checks that belong to none")
	}
	return Statement{Checker{claim: id}}
}

// Printed returns a Checker for the statement as it is printed, where that is
// false. Its checks pass only if the expectation is missed.
func (s Statement) Printed() Checker { return s.as(printed) }

// Slip returns a Checker for a misprint, or a false step in a proof, that the
// statement survives. Its checks pass only if the expectation is missed.
func (s Statement) Slip() Checker { return s.as(slip) }

// Proof returns a Checker for the steps of a proof that the text gives.
func (s Statement) Proof() Checker { return s.as(step) }

// Holds gives the verdict that the statement is true as printed. The finding
// is a sentence or two of Markdown. It goes into the table of claims, and so
// must not vary from run to run.
func (s Statement) Holds(finding string) { current.giveVerdict(verdict{s.claim, holds, finding}) }

// Sharpened gives the verdict that the statement is true as printed but
// vacuous, and that the checks are of a stronger form. The finding is as for
// [Statement.Holds].
func (s Statement) Sharpened(finding string) {
	current.giveVerdict(verdict{s.claim, sharpened, finding})
}

// Corrected gives the verdict that the printed form fails, and that the statement
// holds with another constant or hypothesis. The finding is as for [Statement.Holds].
func (s Statement) Corrected(finding string) {
	current.giveVerdict(verdict{s.claim, corrected, finding})
}

// Refuted gives the verdict that a claimed rate is false, and that only a
// weaker one holds. The finding is as for [Statement.Holds].
func (s Statement) Refuted(finding string) { current.giveVerdict(verdict{s.claim, refuted, finding}) }

const (
	holds     = "holds"
	sharpened = "sharpened"
	corrected = "corrected"
	refuted   = "refuted"

	withheld = "withheld" // The reader's edits have left too few checks that apply.
)

type verdict struct {
	Claim   string `json:"claim"`
	Verdict string `json:"verdict"`
	Finding string `json:"finding"`
}

// giveVerdict shows a verdict, or ends the cell if the checks do not back it.
func (p *page) giveVerdict(v verdict) {
	p.mu.Lock()
	results, err := p.ledger.of(v.Claim)
	p.mu.Unlock()
	if err == nil {
		applied := slices.DeleteFunc(slices.Clone(results), func(r result) bool { return r.Waived })
		failed := slices.ContainsFunc(applied, func(r result) bool { return !r.Passed })
		if err = v.checkAgainst(applied); err != nil && !failed && len(applied) < len(results) {
			v.Verdict, v.Finding, err = withheld, "The checks that would settle it do not apply to these values.", nil
		}
		results = applied
	}
	if err != nil {
		p.fatalf("no verdict on %s: %v", v.Claim, err)
	}
	checks := "1 check"
	if len(results) != 1 {
		checks = fmt.Sprintf("%d checks", len(results))
	}
	v.Finding = strings.Join(strings.Fields(v.Finding), " ")
	p.show(display{
		text:     fmt.Sprintf("Verdict on %s: %s (%s). %s", v.Claim, v.Verdict, checks, v.Finding),
		markdown: fmt.Sprintf("> **Verdict on %s: %s** (%s). %s", v.Claim, v.Verdict, checks, v.Finding),
		record:   &record{Verdict: &v},
	})
}

// checkAgainst returns an error unless the results justify the verdict.
func (v verdict) checkAgainst(results []result) error {
	count := map[role]int{}
	for _, r := range results {
		if !r.Passed {
			return fmt.Errorf("the check %q failed; mend it and run its cell again, or run the notebook from the top", r.Label)
		}
		count[r.Role]++
	}
	stands := v.Verdict == holds || v.Verdict == sharpened
	switch {
	case count[""] == 0:
		return errors.New("no check of the statement or of its repair has passed; run the cells above first")
	case stands && count[printed] > 0:
		return errors.New("its printed form was seen to fail, so it does not hold")
	case !stands && count[printed] == 0:
		return fmt.Errorf("%q needs a check of the printed form that is seen to fail", v.Verdict)
	}
	return nil
}
