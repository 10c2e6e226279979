package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

// firstCell is that of every notebook, but finds the library through the project's go.work.
const firstCell = `!*rm -f go.work && go work init . "$(go -C "$GONB_DIR" list -m -f '{{.Dir}}')"
%noautoget`

const importLine = `import nb "github.com/convspectra/convspectra/pkg/notebook"` + "\n\n"

// A project is a checkout with the real library, and notebooks of a test's own.
type project struct {
	t *testing.T
	options
}

// newProject makes a project, in a path with a space, that lists the given claims.
func newProject(t *testing.T, ids ...string) *project {
	t.Helper()
	if _, err := exec.LookPath("gonb"); err != nil {
		if os.Getenv("CONVSPECTRA_ROOT") != "" {
			t.Fatal(err)
		}
		t.Skip("GoNB is not on the PATH; run: scripts/test tools")
	}
	library, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	p := &project{t, options{Root: filepath.Join(t.TempDir(), "a project"), Jobs: 2, Timeout: 5 * time.Minute}}
	p.write("notebooks/claims.tsv", "id\tsubject\n"+strings.Join(ids, "\tA subject\n")+"\tA subject\n")
	if ids == nil {
		p.write("notebooks/claims.tsv", "id\tsubject\n")
	}
	// The library is used where it lies, so that it is not compiled again.
	p.write("go.work", fmt.Sprintf("go 1.26.0\n\nuse %q\n", library))
	p.write("go.mod", "module project\n")
	return p
}

func (p *project) write(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.Root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) read(name string) string {
	p.t.Helper()
	data, err := os.ReadFile(filepath.Join(p.Root, name))
	if err != nil {
		p.t.Fatal(err)
	}
	return string(data)
}

// notebook writes notebooks/NAME.ipynb, with a title and the given code cells.
func (p *project) notebook(name string, cells ...string) {
	p.t.Helper()
	if err := newNotebook(cells...).Write(filepath.Join(p.Root, "notebooks", name+".ipynb")); err != nil {
		p.t.Fatal(err)
	}
}

func newNotebook(cells ...string) *ipynb.Notebook {
	n := &ipynb.Notebook{
		Major: 4, Minor: 5,
		Metadata: map[string]any{"kernelspec": map[string]any{"name": "gonb", "display_name": "Go (gonb)"}},
		Cells:    []*ipynb.Cell{{Type: "markdown", ID: "title", Source: "# Title"}},
	}
	for i, source := range cells {
		n.Cells = append(n.Cells, &ipynb.Cell{Type: "code", ID: fmt.Sprint("cell-", i), Source: ipynb.Text(source)})
	}
	return n
}

// run runs the project, and returns all that it printed.
func (p *project) run(ctx context.Context) (string, error) {
	var output strings.Builder
	err := run(ctx, p.options, &output, &output)
	return output.String(), err
}

// passes and fails run the project, and look for the given parts in its output.
func (p *project) passes(parts ...string) { p.t.Helper(); p.expect(true, parts) }
func (p *project) fails(parts ...string)  { p.t.Helper(); p.expect(false, parts) }

func (p *project) expect(success bool, parts []string) {
	p.t.Helper()
	output, err := p.run(p.t.Context())
	if (err == nil) != success {
		p.t.Fatalf("want success = %v, got the error %v after:\n%s", success, err, output)
	}
	contains(p.t, fmt.Sprint(output, err), parts...)
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
