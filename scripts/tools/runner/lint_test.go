package main

import (
	"errors"
	"fmt"
	"testing"

	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

func TestFormatCell(t *testing.T) {
	for _, test := range [][2]string{
		{"%%\nx:=1\nif x>0 {\n  x++\n}", "%%\nx := 1\nif x > 0 {\n\tx++\n}"},
		{"%%\n\tx := 1\n\tx++\n", "%%\nx := 1\nx++\n"},
		{"func f( ) {}\n\n%% -n=1\nconst c=1\nf()", "func f() {}\n\n%% -n=1\nconst c = 1\nf()"},
		{"!a  b \\\n  c\nimport (\n\"os\"\n\"io\"\n)", "!a  b \\\n  c\nimport (\n\t\"io\"\n\t\"os\"\n)"},
		{"%%\n// Why.\nf(`a\n  b`)", "%%\n// Why.\nf(`a\n  b`)"},
		{"%%writefile f.go\nvar  x int", "%%writefile f.go\nvar  x int"},
		{"%%\nfor  {", "%%\nfor  {"},
		{firstCell, firstCell},
	} {
		if got := formatCell(test[0]); got != test[1] || formatCell(got) != got {
			t.Errorf("formatCell(%q) = %q, want %q", test[0], got, test[1])
		}
	}
}

func TestPathIn(t *testing.T) {
	for text, want := range map[string]string{
		"read /home/me/x.csv twice":    "/home/me/x.csv",
		"<td>/tmp/x</td>":              "/tmp/x",
		"/srv/checkout/pkg":            "/srv/checkout",
		"mean/var/2, <var>x</var>/tmp": "",
		"../results/tmp/a.csv":         "",
	} {
		cell := &ipynb.Cell{Outputs: []*ipynb.Output{{Data: map[string]any{"text/html": text}}}}
		if got := pathIn(cell, "/srv/checkout"); got != want {
			t.Errorf("in %q: got %q, want %q", text, got, want)
		}
	}
}

func TestCommittable(t *testing.T) {
	for want, spoil := range map[string]func(*ipynb.Notebook){
		"<nil>":        func(*ipynb.Notebook) {},
		"kernelspec":   func(n *ipynb.Notebook) { delete(n.Metadata, "kernelspec") },
		"unknown type": func(n *ipynb.Notebook) { n.Cells[0].Type = "prose" },
		`id "title"`:   func(n *ipynb.Notebook) { n.Cells[1].ID = "title" },
		`id ""`:        func(n *ipynb.Notebook) { n.Cells[1].ID = "" },
		"nbformat 4.4": func(n *ipynb.Notebook) { n.Minor = 4 },
		"cell 1 lacks": func(n *ipynb.Notebook) { n.Cells[1].Source = "%%\nnb.Start()" },
		"a clean run":  func(n *ipynb.Notebook) { n.Cells[1].Outputs = []*ipynb.Output{{Type: "error"}} },
		"/home/me":     func(n *ipynb.Notebook) { n.Cells[1].Outputs = []*ipynb.Output{{Type: "stream", Text: "/home/me"}} },
	} {
		n := newNotebook("!true")
		n.Metadata["language_info"] = map[string]any{"name": "go"} // as Jupyter saves it, with no lexer
		spoil(n)
		contains(t, fmt.Sprint(errors.Join(checkStored(n, "/srv")...)), want)
	}
}

func TestRealParametersAreTyped(t *testing.T) {
	for source, want := range map[string]string{
		"const noise = 0.1":                      "line 1: noise",
		"!true\n%%\nconst n, ridge = 3, -1e-3":   "line 3: ridge",
		"var (\n\ta = 1\n\tb = 1.0 / 3\n)":       "line 3: b",
		"func f() { scale := 2.5; g(scale) }":    "line 1: scale",
		"const noise float64 = 0.1":              "<nil>",
		"var k = kernel.Laplace{Sigma: 0.1}":     "<nil>",
		"%%\nsum, product, y := 0.0, 1.0, 0.5*x": "<nil>",
		"%%writefile f.go\nconst noise = 0.1":    "<nil>",
	} {
		contains(t, fmt.Sprint(errors.Join(lintTypes(source)...)), want)
	}
}
