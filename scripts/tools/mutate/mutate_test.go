package main

import (
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/scripts/tools/internal/checkout"
	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

const root = "../../.."

func TestListMatchesTheSource(t *testing.T) {
	if len(mutants) < 25 {
		t.Errorf("only %d errors are listed", len(mutants))
	}
	names := map[string]bool{}
	for _, m := range mutants {
		if names[m.name] || m.old == m.new {
			t.Errorf("%s: the name is taken, or nothing changes", m.name)
		}
		names[m.name] = true
		if !checkout.Exists(filepath.Join(root, "notebooks", m.notebook+".ipynb")) {
			t.Errorf("%s: there is no notebook %s", m.name, m.notebook)
		}
		source, err := os.ReadFile(filepath.Join(root, m.file))
		var mutated string
		if err == nil {
			mutated, err = m.apply(string(source))
		}
		if err == nil {
			_, err = parser.ParseFile(token.NewFileSet(), m.file, mutated, 0)
		}
		if err != nil {
			t.Errorf("%s: %v", m.name, err)
		}
	}
}

// The library of a toy project, and the one cell of its notebook.
const (
	toyLibrary = `package toy

func Square(x int) int { return x * x }

func Unused() int { return 1 }
`
	toyCell = `!*go work init . "$(GOWORK=off go -C "$GONB_DIR" list -m -f '{{.Dir}}')" %q
%%noautoget
import (
	nb "github.com/convspectra/convspectra/pkg/notebook"
	"toy"
)

%%%%
nb.Check().Equal("three squared", toy.Square(3), 9)`
)

func TestOutcomes(t *testing.T) {
	if _, err := exec.LookPath("gonb"); err != nil {
		t.Skip("GoNB is not on the PATH; run: scripts/test tools")
	}
	o := options{Root: t.TempDir(), Runner: filepath.Join(t.TempDir(), "runner"), Jobs: 2}
	if output, err := exec.Command("go", "build", "-o", o.Runner, "../runner").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	library, err := filepath.Abs(root)
	if err != nil {
		t.Fatal(err)
	}
	n := ipynb.Notebook{Major: 4, Cells: []*ipynb.Cell{{Type: "code", Source: ipynb.Text(fmt.Sprintf(toyCell, library))}}}
	if err := n.Write(filepath.Join(o.Root, "notebooks", "n.ipynb")); err != nil {
		t.Fatal(err)
	}
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(o.Root, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("go.mod", "module toy\n")
	write("toy.go", toyLibrary)
	write("notebooks/claims.tsv", "id\tsubject\n")

	toys := []mutant{
		{"sum", "toy.go", "n", "x * x", "x + x"},
		{"unchecked", "toy.go", "n", "return 1", "return 2"},
		{"typo", "toy.go", "n", "x * x", "x * y"},
		{"panic", "toy.go", "n", "x * x", "x / (x - 3)"},
	}
	var output strings.Builder
	err = run(t.Context(), o, toys, &output)
	got := strings.Join(strings.Fields(output.String()), " ")
	for _, want := range []string{"caught sum n: three squared", "SURVIVED unchecked", "BROKEN typo", "CRASHED panic", "1 of 4"} {
		if err == nil || !strings.Contains(got, want) {
			t.Errorf("want an error and %q; got %v after:\n%s", want, err, &output)
		}
	}

	write("toy.go", strings.Replace(toyLibrary, "x * x", "x * x * 2", 1))
	if err := run(t.Context(), o, toys[:1], &output); !strings.Contains(fmt.Sprint(err), "with no error planted") {
		t.Errorf("with a notebook that fails anyway: got %v", err)
	}
}
