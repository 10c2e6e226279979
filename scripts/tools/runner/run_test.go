package main

import (
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

const (
	firstChecks = importLine + `type dot struct{}

func (dot) WritePNG(w io.Writer) error { return png.Encode(w, image.NewGray(image.Rect(0, 0, 3, 2))) }

%%
nb.Start()
bar := nb.Progress("working")
time.Sleep(300 * time.Millisecond)
bar(1, 2)
nb.Show(dot{})
nb.Claim("x/2").Near("the repair", 1, 1.01, 0.1)
nb.Claim("x/2").Control().Equal("a control", 1, 2)
nb.Check().Equal("of no claim", 1, 1)`

	verdicts = `%%
nb.Claim("x/2").Printed().ExactlyEqual("the print", big.NewRat(1, 3), big.NewRat(1, 2))
nb.Claim("x/2").Corrected("It is $|x|$.")
nb.Claim("x/1").Equal("a count", 1, 1)
nb.Claim("x/1").Holds("So it is.")`
)

// TestLifeOfANotebook runs, commits and checks one that passes.
func TestLifeOfANotebook(t *testing.T) {
	t.Parallel()
	p := newProject(t, "x/1", "x/2")
	p.notebook("part/good", firstCell, firstChecks, verdicts)
	p.write("notebooks/.ipynb_checkpoints/good.ipynb", "passed over")
	p.write("out/part/good/figure-2.png", "from an earlier run")
	source := p.read("notebooks/part/good.ipynb")

	p.Check = true
	p.fails("cell 2 lacks the outputs", "docs/claims.md is out of date",
		"2 claims (holds: 1, corrected: 1); 5 checks, 0 failed", "slowest: cell", "Linear algebra: ")
	if p.read("notebooks/part/good.ipynb") != source {
		t.Error("a run without --update changed the notebook")
	}
	const table = "id,verdict,checks,failed,notebook,basis\n" +
		"x/1,holds,1,0,notebooks/part/good.ipynb,numerical\nx/2,corrected,3,0,notebooks/part/good.ipynb,exact\n"
	if got := p.read("out/claims.csv"); got != table {
		t.Errorf("claims.csv is\n%swant\n%s", got, table)
	}
	if _, err := png.Decode(strings.NewReader(p.read("out/part/good/figure-1.png"))); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(filepath.Join(p.Root, "out/part/good/figure-2.png")); err == nil {
		t.Error("a figure of an earlier run is left")
	}

	p.Check, p.Update = false, true
	p.passes()
	stored, executed := p.read("notebooks/part/good.ipynb"), p.read("out/part/good.ipynb")
	contains(t, stored, `"image/png": "iVBOR`, `"file_extension": ".go"`, "fails, as it should")
	if strings.Contains(stored, "<progress") || stored != regexp.MustCompile(`_count": \d+`).ReplaceAllString(executed, `_count": null`) {
		t.Errorf("the stored notebook has a progress bar, or is not the executed one without its counts:\n%s", stored)
	}
	page := p.read("docs/claims.md")
	contains(t, page, `| x/2 | A subject | corrected | exact | It is $\vert{}x\vert{}$. | [good](../notebooks/part/good.ipynb) |`)

	p.Check, p.Update = true, false
	p.passes()
	if p.read("out/part/good.ipynb") != executed {
		t.Error("a second run gave other outputs")
	}

	p.Check, p.Stored = false, true
	p.passes("5 checks")
	p.write("notebooks/part/good.ipynb", executed) // With execution counts, as Jupyter saves it.
	p.passes("5 checks")

	p.Check, p.Stored = true, false
	p.fails("cell 1 has an execution count")
	p.write("notebooks/part/good.ipynb", strings.Replace(stored, `Holds(\"So it is.\")`, `Holds(\"Yes.\")`, 1))
	p.fails("stored verdicts are out of date", "docs/claims.md is out of date", "| Yes. |")
}

func TestOnlyAFullRunMustSettleEveryClaim(t *testing.T) {
	t.Parallel()
	p := newProject(t, "x/1")
	p.notebook("idle", "!true")
	p.fails("no notebook settles x/1")
	p.Notebooks = []string{"idle.ipynb"}
	p.passes()
}

func TestWarningsFailOnlyWhatWouldBeCommitted(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.notebook("untidy", firstCell, importLine+"%%\nc:=nb.Claim(`x/9`)\nc.Equal(`a`, 1, 1)\nc.Holds(`So.`)", "!pwd")
	source := p.read("notebooks/untidy.ipynb")
	warnings := []string{"cell 2: line 4 is not gofmt-clean", "cell 3: the output names a path", "x/9 is not in notebooks/claims.tsv"}
	p.passes(warnings...)
	p.Update = true
	p.fails(warnings...)
	if p.read("notebooks/untidy.ipynb") != source {
		t.Error("a notebook that failed was updated")
	}
	p.Update, p.Format = false, true
	p.passes("formatted notebooks/untidy.ipynb")
	contains(t, p.read("notebooks/untidy.ipynb"), "c := nb.Claim")
}

func TestWorkspaceAroundTheCheckout(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	tour, err := ipynb.Read("../../../notebooks/00-start-here.ipynb")
	if err != nil {
		t.Fatal(err)
	}
	setUp, _, _ := strings.Cut(string(tour.Code()[0].Source), "import")
	p.write("go.work", "go 1.26.0\n\nuse .\nuse ./other\n")
	p.write("other/go.mod", "module other\n")
	p.write("toy/toy.go", "package toy\n\nfunc Play() {}\n")
	p.notebook("a", setUp, "import \"project/toy\"\n\n%%\ntoy.Play()")
	p.passes("1 notebook")
}

// Run All, a typo in a definition, and Run All again, all in one kernel.
func TestATypoLeavesNoOldDefinition(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.KeepGoing = true
	const first, check = "%reset\n" + firstCell + "\n" + importLine + "%%\nnb.Start()", "%%\nnb.Check().Equal(`a`, size, 1)"
	p.notebook("twice", first, "const size = 1", check, first, "const size = 2 +", check)
	p.fails("cell 5: ", "cell 6: compile error", "undefined: size", "1 check, 0 failed", "2 failures")
}

func TestStoredNotebooksBeginByForgetting(t *testing.T) {
	root, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	stored, err := find(root, nil)
	if err != nil || len(stored) == 0 {
		t.Fatalf("got %d notebooks, %v", len(stored), err)
	}
	for _, j := range stored {
		if !strings.HasPrefix(string(j.notebook.Code()[0].Source), "%reset\n") {
			t.Errorf("the first cell of %s does not begin with %%reset", j.name)
		}
	}
}

func TestNotebookOutsideTheCheckout(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	dir := t.TempDir()
	p.Notebooks = []string{filepath.Join(dir, "mine.ipynb")}
	if err := newNotebook(firstCell, importLine+"%%\nnb.Check().Equal(`a`, 1, 1)", "!test -f mine.ipynb").Write(p.Notebooks[0]); err != nil {
		t.Fatal(err)
	}
	p.passes("1 check")
	p.Out = dir
	p.fails("would replace it")
}
