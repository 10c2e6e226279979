package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/convspectra/convspectra/scripts/tools/internal/claims"
	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

// machinePath matches a path under one of the usual top folders.
var machinePath = regexp.MustCompile(`(?:^|[^\w./<)}-])(/(?:tmp|home|root|Users|var|usr|opt|private|mnt|scratch)/[^\s"'<]*)`)

// lint returns what makes an executed notebook unfit to commit, though it ran.
func (j *job) lint(root string, list claims.List) []error {
	faults := lintTries(j.notebook)
	if j.tally.Waived > 0 {
		faults = append(faults, fmt.Errorf("%s cannot fail, since they do not apply to the notebook's own values", count(j.tally.Waived, "check")))
	}
	for i, cell := range j.notebook.Code() {
		if line := firstDifference(string(cell.Source), formatCell(string(cell.Source))); line > 0 {
			faults = append(faults, fmt.Errorf("cell %d: line %d is not gofmt-clean; --format mends it", i+1, line))
		}
		for _, err := range lintTypes(string(cell.Source)) {
			faults = append(faults, fmt.Errorf("cell %d: %w", i+1, err))
		}
		if path := pathIn(cell, root); path != "" && failure(cell) == "" {
			faults = append(faults, fmt.Errorf("cell %d: the output names a path of this machine, %s", i+1, path))
		}
	}
	for _, c := range j.tally.Claims {
		if !list.Has(c.ID) {
			faults = append(faults, fmt.Errorf("%s is not in %s", c.ID, claims.ListFile))
		}
		if c.Unproved() {
			faults = append(faults, fmt.Errorf("%s is %s on floating point alone; give it an exact counterexample or a proof", c.ID, c.Verdict))
		}
	}
	return faults
}

// firstDifference returns the first line, from 1, at which two texts differ, or 0.
func firstDifference(a, b string) int {
	if a == b {
		return 0
	}
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return 1 + strings.Count(a[:same], "\n")
}

// pathIn returns a path of this machine that a cell's outputs hold, or "".
func pathIn(cell *ipynb.Cell, root string) string {
	for _, o := range cell.Outputs {
		for _, text := range []string{string(o.Text), o.Content("text/plain"), o.Content("text/markdown"), o.Content("text/html")} {
			if m := machinePath.FindStringSubmatch(text); m != nil {
				return m[1]
			}
			if strings.Contains(text, root+"/") {
				return root
			}
		}
	}
	return ""
}

var cellID = regexp.MustCompile(`^[\w-]{1,64}$`)

// checkStored returns the faults of a stored notebook. It must be valid, and hold
// the outputs of a clean run.
func checkStored(n *ipynb.Notebook, root string) []error {
	var faults []error
	if spec, _ := n.Metadata["kernelspec"].(map[string]any); spec["name"] != "gonb" || spec["display_name"] == nil {
		faults = append(faults, errors.New("its kernelspec is not GoNB's"))
	}
	ids := map[string]bool{}
	for _, cell := range n.Cells {
		if cell.Type != "code" && cell.Type != "markdown" && cell.Type != "raw" {
			faults = append(faults, fmt.Errorf("a cell has the unknown type %q", cell.Type))
		}
		// Cells have had ids since nbformat 4.5.
		if ids[cell.ID] && cell.ID != "" || cellID.MatchString(cell.ID) != (n.Minor >= 5) {
			faults = append(faults, fmt.Errorf("the cell id %q is repeated, or not valid in nbformat 4.%d", cell.ID, n.Minor))
		}
		ids[cell.ID] = true
	}
	for i, cell := range n.Code() {
		if len(cell.Outputs) == 0 && mainLine.MatchString(string(cell.Source)) || failure(cell) != "" {
			return append(faults, fmt.Errorf("cell %d lacks the outputs of a clean run; --update stores them", i+1))
		}
		if path := pathIn(cell, root); path != "" {
			faults = append(faults, fmt.Errorf("cell %d: the stored output names the path %s", i+1, path))
		}
	}
	return faults
}
