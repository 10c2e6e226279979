// Package tools holds the tests of the shell scripts, and of the manual's links and Go examples.
package tools

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// shell runs a script after setup.sh, in a new folder that also holds $tools.
func shell(t *testing.T, script string, env ...string) (string, error) {
	t.Helper()
	setup, err := filepath.Abs("setup.sh")
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "bash", "-c", `. "$0"; `+script, setup)
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), "CONVSPECTRA_TOOLS=some tools", "CONVSPECTRA_BLAS=")
	cmd.Env = append(cmd.Env, env...)
	output, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

func TestSetUp(t *testing.T) {
	const (
		fill = `fill() { mkdir "$1" && echo filled; }; `
		// A stand-in for a conda client, which takes its prefix as the fifth argument.
		conda = `micromamba() { mkdir -p "$5/lib" && touch "$5/lib/libopenblas.so.0"; }; `
		bare  = `have() { false; }; `
	)
	for _, test := range []struct {
		name, script, want string
		env                []string
	}{
		{"once for each version", fill + `once x 1 fill; once x 1 fill; once x 2 fill`, "filled\nfilled", nil},
		{"three at once", `for i in 1 2 3; do bash -c '. "$0"; slow() { sleep 1; mkdir "$1"; echo filled; }; once x 1 slow' "$0" & done; wait`, "filled", nil},
		{"after a failure", fill + `half() { mkdir "$1"; false; }; once x 1 half || echo failed; once x 1 fill`, "failed\nfilled", nil},
		{"after an interruption", fill + `ln -s "$(bash -c 'echo $$')" "$tools/x.lock"; mkdir "$tools/x"; once x 1 fill`, "filled", nil},
		{"flags that break a workspace", `go env GOFLAGS; echo "$GOWORK"`, "-buildvcs=false -ldflags=-s -tags=purego\nauto",
			[]string{"GOFLAGS=-mod=mod -tags=purego", "GOWORK=off"}},
		{"OpenBLAS from conda", conda + `need_blas 2>/dev/null; echo "${CONVSPECTRA_BLAS#"$tools"}"`, "/openblas/lib/libopenblas.so.0", nil},
		{"a back end already chosen", conda + `need_blas; echo "$CONVSPECTRA_BLAS"`, "none", []string{"CONVSPECTRA_BLAS=none"}},
		{"no conda client", bare + `need_blas; echo "[$CONVSPECTRA_BLAS]"`, "[]", nil},
		{"a conda client that fails", `micromamba() { false; }; need_blas 2>/dev/null; echo "[$CONVSPECTRA_BLAS]"`, "[]", nil},
		{"no way to Jupyter", bare + `(need_jupyter) 2>&1 | grep -c -e 'micromamba, mamba or conda' -e python3-venv || true`, "2", nil},
		{"Jupyter's runtime folder", `TMPDIR=$PWD; need_kernelspec; need_kernelspec; cd "$JUPYTER_RUNTIME_DIR"; [[ $PWD != "$tools"/* ]]; ls -ld . | cut -c1-10`,
			"drwx------", []string{"JUPYTER_RUNTIME_DIR="}},
		{"a link in its place", `TMPDIR=$PWD; ln -s . "convspectra-jupyter-$UID"; (need_kernelspec) 2>&1 | grep -c JUPYTER_RUNTIME_DIR || true`,
			"1", []string{"JUPYTER_RUNTIME_DIR="}},
		{"a part that fails midway", `part_a() { false; echo on; }; part_b() { echo b; }; bash -c "$(declare -f); set -e; run_parts 'a b'" 2>/dev/null || echo $?`, "b\n1", nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			if got, err := shell(t, test.script, test.env...); err != nil || got != test.want {
				t.Errorf("got %q, %v; want %q", got, err, test.want)
			}
		})
	}
}
