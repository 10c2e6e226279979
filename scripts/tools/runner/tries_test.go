package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

func inviting(text string, edits ...string) *ipynb.Notebook {
	var tries []map[string]string
	for i := 0; i < len(edits); i += 2 {
		tries = append(tries, map[string]string{"from": edits[i], "to": edits[i+1]})
	}
	return &ipynb.Notebook{Major: 4, Cells: []*ipynb.Cell{
		{Type: "code", Source: "const a = 1\nconst b = 1", Metadata: map[string]any{"tries": tries}},
		{Type: "markdown", Source: ipynb.Text(text)},
	}}
}

func TestEachTryMakesOneEdit(t *testing.T) {
	root := t.TempDir()
	path := filepath.Join(root, "n.ipynb")
	if err := inviting("", "a = 1", "a = 2", "b = 1", "b = 3").Write(path); err != nil {
		t.Fatal(err)
	}
	jobs, err := find(root, []string{path})
	if err == nil {
		jobs, err = jobsForTries(root, jobs)
	}
	if err != nil || len(jobs) != 2 || jobs[0].copy == jobs[1].copy {
		t.Fatalf("got %v, %v", jobs, err)
	}
	for i, want := range []ipynb.Text{"const a = 2\nconst b = 1", "const a = 1\nconst b = 3"} {
		if got := jobs[i].notebook.Code()[0].Source; got != want {
			t.Errorf("try %d gives %q", i+1, got)
		}
	}
}

func TestInvitationsAndTriesAgree(t *testing.T) {
	for _, c := range []struct {
		n     *ipynb.Notebook
		fault string
	}{
		{inviting("**Try** `a = 2`.", "a = 1", "a = 2"), "<nil>"},
		{inviting("**Try** `a = 3`.", "a = 1", "a = 2"), "quotes `a = 2`"},
		{inviting("**Try** `a = 2`.\n\n**Change** b.", "a = 1", "a = 2"), "no cell has a try"},
		{inviting("**Try** `= 2`.", "= 1", "= 2"), "2 times"},
	} {
		if got := fmt.Sprint(errors.Join(lintTries(c.n)...)); !strings.Contains(got, c.fault) {
			t.Errorf("%q: got %s, want %s", c.n.Cells[1].Source, got, c.fault)
		}
	}
}

func TestOnlyAffectedCellsRun(t *testing.T) {
	cells := []string{
		"!true\n%%\nnb.Start()",
		"const a = 1\nconst b = 2\n\ntype T struct{}\n\nfunc (T) f() int { return a }\n\n%%\nconst c = 3",
		"func g() int { return T{}.f() }",
		"%%\nprintln(1)",
		"%%\nprintln(g())",
		"%%\nprintln(b)",
	}
	for edit, want := range map[[2]string]string{
		{"a = 1", "a = 5"}:              "[0 1 4]",
		{"b = 2", "b = 5"}:              "[0 1 5]",
		{"c = 3", "c = 5"}:              "[0 1]",
		{"return a", "return b"}:        "[0 1 4]",
		{"const b = 2", ""}:             "[0 1 5]",
		{"const b = 2", "var _ = h()"}:  "[0 1 2 3 4 5]",
		{"const b = 2", "const b = 2+"}: "[0 1 2 3 4 5]",
	} {
		sources := slices.Clone(cells)
		sources[1] = strings.Replace(cells[1], edit[0], edit[1], 1)
		var run []int
		for i, skipped := range unaffected(sources, 1, cells[1]) {
			if !skipped {
				run = append(run, i)
			}
		}
		if got := fmt.Sprint(run); got != want {
			t.Errorf("%q: the cells %s run, want %s", edit, got, want)
		}
	}
}

func TestTriesInTheKernel(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	n := newNotebook(firstCell+"\n"+importLine, "const a = 1", "func twice() int { return 2 * a }\n\n%%\nnb.Claim(`x/1`).Equal(`needless`, 1, 2)",
		"%%\nnb.Require(a < 5, `a must be below 5`)\nnb.Check().AtMost(`twice a`, float64(twice()), 4)\nnb.Claim(`x/1`).Holds(`So.`)")
	n.Code()[1].Metadata = map[string]any{"tries": []try{
		{From: "1", To: "2"}, {From: "1", To: "3", Refused: true}, {From: "1", To: "9", Refused: true}, {From: "1", To: "0", Refused: true},
	}}
	if err := n.Write(filepath.Join(p.Root, "notebooks", "n.ipynb")); err != nil {
		t.Fatal(err)
	}
	p.Tries = true
	p.fails("ok   notebooks/n.ipynb, try 1", "try 2 (3): cell 4: check failed", "ok   notebooks/n.ipynb, try 3", "try 4 (0): the edit was meant to be refused")
}
