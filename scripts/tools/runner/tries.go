package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

// A try is an edit that a reader may make. A code cell lists its own in its
// metadata, as {"tries": [{"from": "depth = 2", "to": "depth = 4"}]}.
type try struct {
	From string `json:"from"`
	To   string `json:"to"`

	Uninvited bool `json:"uninvited"` // The text does not suggest it.
	Refused   bool `json:"refused"`   // The notebook must stop at a notebook.Require.
}

func triesOf(cell *ipynb.Cell) (tries []try, err error) {
	text, err := json.Marshal(cell.Metadata["tries"])
	if err == nil {
		err = json.Unmarshal(text, &tries)
	}
	if err != nil {
		return nil, fmt.Errorf("its tries are not a list of edits: %w", err)
	}
	for _, t := range tries {
		if n := strings.Count(string(cell.Source), t.From); n != 1 || t.From == t.To {
			return nil, fmt.Errorf("a try must change text that the cell has once, and it has %q %d times", t.From, n)
		}
	}
	return tries, nil
}

// jobsForTries returns a job for each try of each notebook, with that one edit made.
func jobsForTries(root string, jobs []*job) (edited []*job, err error) {
	for _, j := range jobs {
		number := 0
		for i, cell := range j.notebook.Code() {
			tries, err := triesOf(cell)
			if err != nil {
				return nil, fmt.Errorf("%s: cell %d: %w", j.name, i+1, err)
			}
			for _, t := range tries {
				e, err := newJob(root, j.path)
				if err != nil {
					return nil, err
				}
				number++
				e.name = fmt.Sprintf("%s, try %d (%s)", j.name, number, strings.Join(strings.Fields(t.To), " "))
				e.copy = fmt.Sprintf("%s-%d.ipynb", strings.TrimSuffix(j.copy, ".ipynb"), number)
				e.notebook.Code()[i].Source = ipynb.Text(strings.Replace(string(cell.Source), t.From, t.To, 1))
				var sources []string
				for _, c := range e.notebook.Code() {
					sources = append(sources, string(c.Source))
				}
				e.skip, e.refused = unaffected(sources, i, string(cell.Source)), t.Refused
				edited = append(edited, e)
			}
		}
	}
	return edited, nil
}

// refusal begins the message of notebook.Require.
const refusal = "out of range: "

// expectRefusal returns the failures of a try that must be refused.
func expectRefusal(failures []error) []error {
	if failures == nil {
		return []error{errors.New("the edit was meant to be refused")}
	}
	if strings.Contains(failures[0].Error(), ": "+refusal) {
		return nil
	}
	return failures
}

// invitation matches a paragraph that asks the reader to edit a cell.
var invitation = regexp.MustCompile(`\*\*(Try|Change)\b`)

// lintTries returns where a notebook's invitations and its tries disagree. Each
// must quote the other's new text, unless the try is uninvited.
func lintTries(n *ipynb.Notebook) (faults []error) {
	var invitations, edits []string
	for _, cell := range n.Cells {
		for paragraph := range strings.SplitSeq(string(cell.Source), "\n\n") {
			if cell.Type == "markdown" && invitation.MatchString(paragraph) {
				invitations = append(invitations, paragraph)
			}
		}
	}
	for i, cell := range n.Code() {
		tries, err := triesOf(cell)
		if err != nil {
			faults = append(faults, fmt.Errorf("cell %d: %w", i+1, err))
		}
		for _, t := range tries {
			if t.Uninvited {
				continue
			}
			quoted := "`" + t.To + "`"
			if edits = append(edits, quoted); !slices.ContainsFunc(invitations, func(p string) bool { return strings.Contains(p, quoted) }) {
				faults = append(faults, fmt.Errorf("cell %d: no paragraph with **Try** or **Change** quotes %s", i+1, quoted))
			}
		}
	}
	for _, p := range invitations {
		if !slices.ContainsFunc(edits, func(e string) bool { return strings.Contains(p, e) }) {
			faults = append(faults, fmt.Errorf("no cell has a try for the invitation %.60q", p[invitation.FindStringIndex(p)[0]:]))
		}
	}
	return faults
}
