package claims

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

func TestCount(t *testing.T) {
	records := map[rune]string{
		'a': `{"version":1,"checks":[{"claim":"x","label":"a","passed":true},{"label":"free","passed":true}]}`,
		'b': `{"version":1,"checks":[{"claim":"x","label":"b","passed":true}]}`,
		'f': `{"version":1,"checks":[{"claim":"x","label":"f","passed":false}]}`,
		'v': `{"version":1,"verdict":{"claim":"x","verdict":"holds"}}`,
		'e': `{"version":1,"checks":[{"claim":"x","role":"printed","label":"e","passed":true,"exact":true}]}`,
		'r': `{"version":1,"checks":[{"claim":"x","label":"r","passed":true,"exact":true}]}`,
		's': `{"version":1,"checks":[{"claim":"x","role":"step","label":"s","passed":true}]}`,
		'w': `{"version":1,"checks":[{"claim":"x","role":"step","label":"w","passed":true,"waived":true}]}`,
		'2': `{"version":2}`,
	}
	for _, test := range []struct{ cells, row, fault string }{
		{"aa bv", "x,holds,3,0,n,numerical", "<nil>"},
		{"a", "x,unsettled,1,0,n,numerical", "no verdict"},
		{"a f v", "x,failed,2,1,n,numerical", "<nil>"},
		{"a av", "x,holds,2,0,n,numerical", `cell 2: x has a check labelled "a" in cell 1`},
		{"av b", "x,holds,2,0,n,numerical", "after the verdict"},
		{"av v", "x,holds,1,0,n,numerical", "second verdict"},
		{"esv", "x,holds,2,0,n,exact", "<nil>"},
		{"rsv", "x,holds,2,0,n,proof", "<nil>"},
		{"rwv", "x,holds,1,0,n,numerical", "<nil>"},
		{"av 2", "x,holds,1,0,n,numerical", "version 2"},
	} {
		n := &ipynb.Notebook{}
		for outputs := range strings.FieldsSeq(test.cells) {
			cell := &ipynb.Cell{Type: "code", Source: "%%"}
			for _, key := range outputs {
				cell.Outputs = append(cell.Outputs, &ipynb.Output{Metadata: map[string]any{"convspectra": records[key]}})
			}
			n.Cells = append(n.Cells, cell)
		}
		tally, faults := Count(n, "n")
		err := errors.Join(faults...)
		got := string(CSV(tally.Claims))
		if got != "id,verdict,checks,failed,notebook,basis\n"+test.row+"\n" || !strings.Contains(fmt.Sprint(err), test.fault) {
			t.Errorf("cells %q: got %q and %v; want %q and %q", test.cells, got, err, test.row, test.fault)
		}
	}
}

func TestCovered(t *testing.T) {
	list := List{{ID: "x"}, {ID: "y"}}
	if err := list.Covered([]*Claim{{ID: "y"}, {ID: "x"}}); err != nil {
		t.Error(err)
	}
	got := fmt.Sprint(errors.Join(list.Covered([]*Claim{{ID: "x", Notebook: "a"}, {ID: "x", Notebook: "b"}})...))
	if want := "x is claimed more than once: in a and b\nno notebook settles y"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPageHoldsNothingThatVaries(t *testing.T) {
	list := List{{"favero/1", "One"}, {"favero/2", "Two"}}
	page := func(checks int) string {
		return string(list.Page([]*Claim{{ID: "favero/1", Verdict: "refuted", Finding: `|a| $\|x\|\,y_*$ 5%`, Checks: checks, Basis: Exact, Notebook: "n/a.ipynb"}}))
	}
	if page(1) != page(2) {
		t.Error("the page depends on the number of checks")
	}
	for _, want := range []string{
		"## Favero", "weaker one holds. | 1 |", "| favero/2 | Two | unsettled |",
		`| favero/1 | One | refuted | exact | \|a\| $\Vert{}x\Vert{} y _ \ast{}$ 5% | [a](../n/a.ipynb) |`,
	} {
		if !strings.Contains(page(1), want) {
			t.Errorf("%q is missing from:\n%s", want, page(1))
		}
	}
}

func TestReadListRefuses(t *testing.T) {
	for _, rows := range []string{"x\ta\nx\tb\n", "x\ta\ny b\n"} {
		path := filepath.Join(t.TempDir(), "list")
		if err := os.WriteFile(path, []byte("id\tsubject\n"+rows), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadList(path); !strings.Contains(fmt.Sprint(err), "list:3") {
			t.Errorf("%q: got %v", rows, err)
		}
	}
}

func TestUnproved(t *testing.T) {
	for claim, want := range map[Claim]bool{
		{ID: "a/A.7", Verdict: "corrected", Basis: Numerical}:    true,
		{ID: "a/D.7", Verdict: "refuted", Basis: Numerical}:      true,
		{ID: "a/D.7", Verdict: "refuted", Basis: Exact}:          false,
		{ID: "a/D.1", Verdict: "refuted", Basis: Proof}:          false,
		{ID: "a/C.1", Verdict: "sharpened", Basis: Numerical}:    false,
		{ID: "a/fig-S6", Verdict: "corrected", Basis: Numerical}: false,
	} {
		if claim.Unproved() != want {
			t.Errorf("%+v: Unproved is %v", claim, !want)
		}
	}
}
