package study

import (
	"slices"

	"github.com/convspectra/convspectra/pkg/model"
	"github.com/convspectra/convspectra/pkg/result"
)

// describeChoice notes each candidate's leave-one-out error, or why it has none.
func (r *run) describeChoice(e examples, candidates []model.Candidate) {
	for _, c := range candidates {
		switch a := c.Assessment; {
		case c.Err != nil:
			r.warnf("refused", "%s is left out: %v", c.Spec, c.Err)
		case a != nil:
			r.summaryf("default", "%s: leave-one-out squared error %s ± %s", e.describe(c), toDigits(a.Error, 4), toDigits(a.StdErr, 2))
		}
	}
}

// rankingTable has empty cells for a candidate that was left out, and for the ridge if each target has its own.
func (e examples) rankingTable(ranked []model.Candidate) *result.Table {
	t := &result.Table{Columns: []string{"kernel", "ridge", "loo", "stderr", "evidence"}}
	for _, c := range ranked {
		row := map[string]any{"kernel": e.spec(c)}
		if a := c.Assessment; a != nil {
			row["loo"], row["stderr"], row["evidence"] = a.Error, finiteCell(a.StdErr), finiteCell(a.Evidence)
			if slices.Min(a.Ridges) == slices.Max(a.Ridges) {
				row["ridge"] = a.Ridges[0]
			}
		}
		t.Add(row)
	}
	return t
}
