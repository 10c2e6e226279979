package claims

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

// What stands in place of a verdict that was not given.
const (
	Failed    = "failed"
	Unsettled = "unsettled"
)

// What a verdict rests on: an exact counterexample to the printed form, a proof in the
// text whose steps are checked, or floating point alone.
const (
	Exact     = "exact"
	Proof     = "proof"
	Numerical = "numerical"
)

// A Claim is the state of one claim in one notebook.
type Claim struct {
	ID       string
	Verdict  string
	Finding  string
	Checks   int
	Failed   int
	Notebook string
	Basis    string
}

// Unproved reports whether the claim is corrected or refuted on numerical evidence alone.
// That is allowed only for a claim about a figure.
func (c *Claim) Unproved() bool {
	return (c.Verdict == "corrected" || c.Verdict == "refuted") && c.Basis == Numerical && !strings.Contains(c.ID, "/fig-")
}

// A Tally is the checks and claims of one notebook.
type Tally struct {
	Claims       []*Claim // In order of appearance.
	Checks       int      // Those of no claim too.
	Failed       int
	Waived       int    // The checks that do not apply.
	FirstFailure string // The label of the first check that failed.
	Setting      string // The seed, vector path and back end, in words.
}

// Count tallies an executed notebook of the given name. The faults say where
// the notebook breaks the rules for claims; the tally is good all the same.
func Count(n *ipynb.Notebook, name string) (tally Tally, faults []error) {
	c := counter{name: name, claims: map[string]*Claim{}, cells: map[[3]string]int{}}
	for i, cell := range n.Code() {
		for _, o := range cell.Outputs {
			r, err := RecordOf(o)
			if err != nil {
				c.faultf(i+1, "%v", err)
			}
			c.add(i+1, r)
		}
	}
	for _, claim := range c.Claims {
		switch {
		case claim.Failed > 0:
			claim.Verdict = Failed
		case claim.Verdict == Unsettled:
			c.faults = append(c.faults, fmt.Errorf("%s has checks but no verdict", claim.ID))
		}
	}
	return c.Tally, c.faults
}

type counter struct {
	Tally
	name   string
	claims map[string]*Claim
	cells  map[[3]string]int // The cell of each check, by claim, role and label.
	faults []error
}

func (c *counter) add(cell int, r Record) {
	c.Setting = cmp.Or(r.Setting, c.Setting)
	for _, check := range r.Checks {
		if check.Waived {
			c.Waived++
			continue
		}
		failed := 0
		if !check.Passed {
			failed = 1
			c.FirstFailure = cmp.Or(c.FirstFailure, check.Label)
		}
		c.Checks++
		c.Failed += failed
		if check.Claim == "" {
			continue
		}
		claim := c.claim(check.Claim)
		claim.Checks++
		claim.Failed += failed
		switch {
		case check.Exact && check.Role == "printed":
			claim.Basis = Exact
		case check.Role == "step" && claim.Basis == Numerical:
			claim.Basis = Proof
		}
		if claim.Verdict != Unsettled {
			c.faultf(cell, "the check %q comes after the verdict on %s", check.Label, claim.ID)
		}
		// In a kernel the later of two such checks would replace the earlier.
		key := [3]string{check.Claim, check.Role, check.Label}
		if first, ok := c.cells[key]; ok && first != cell {
			c.faultf(cell, "%s has a check labelled %q in cell %d already", claim.ID, check.Label, first)
		}
		c.cells[key] = cell
	}
	if v := r.Verdict; v != nil {
		claim := c.claim(v.Claim)
		if claim.Verdict != Unsettled {
			c.faultf(cell, "a second verdict on %s", claim.ID)
		}
		claim.Verdict, claim.Finding = v.Verdict, v.Finding
	}
}

func (c *counter) claim(id string) *Claim {
	if c.claims[id] == nil {
		c.claims[id] = &Claim{ID: id, Verdict: Unsettled, Notebook: c.name, Basis: Numerical}
		c.Claims = append(c.Claims, c.claims[id])
	}
	return c.claims[id]
}

func (c *counter) faultf(cell int, format string, args ...any) {
	c.faults = append(c.faults, fmt.Errorf("cell %d: %s", cell, fmt.Sprintf(format, args...)))
}
