package main

import (
	"errors"
	"fmt"
	"path/filepath"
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
		jobs, err = tried(root, jobs)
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
