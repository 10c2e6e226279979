package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRepeatedSubjectIsRefused(t *testing.T) {
	for line, phrase := range map[string]string{
		"gram digits --kernel fc --kernel=ntk":                 `--kernel takes one value, and is given both "fc" and "ntk"`,
		"gram digits --kernel fc --kernel ntk --kernel fc":     "--kernel takes one",
		"--blas none gram digits --kernel fc --blas a.so":      "--blas takes one",
		"fit --kernel fc --train a --train b --test c":         "--train takes one",
		"curve --student fc --teacher fc --teacher ntk":        "--teacher takes one",
		"curve --student fc --data a --data b":                 "--data takes one",
		"spectrum --kernel fc --k 0 --k 1":                     "--k takes one",
		"figures -o a --output b":                              "--output takes one",
		"curve --student fc --teacher fc --store a --store b ": "--store takes one",
	} {
		invoke(t, strings.Fields(line)...).expect(exitUsage, phrase)
	}
}

func TestLastOfARepeatedSettingCounts(t *testing.T) {
	o := invoke(t, strings.Fields("gram digits --kernel fc:sigma=40 --rows 5 --rows 2 -q --quiet=false")...)
	o.expect(exitOK, `warning: --rows is given both "5" and "2"`, `--quiet is given both "true" and "false"`, "vector path")
	if got := len(o.records()); got != 2 {
		t.Errorf("got %d rows, want 2", got)
	}
	invoke(t, strings.Fields("spectrum --kernel ntk:depth=2 --k 0 --zeta 3 --zeta 4")...).expect(exitOK, "warning: --zeta")
}

func TestHarmlessRepeatsAreSilent(t *testing.T) {
	t.Setenv("CONVSPECTRA_BLAS", "other.so")
	path := tempFile(t, "t.csv", "1,2,3\n4,6,5\n")
	flags := "--kernel fc --kernel=fc --rows 2 --rows 1-2 --threads 1 --threads 1 --header no --blas none --ignore 1 --ignore 2"
	if o := invoke(t, append([]string{"gram", path}, strings.Fields(flags)...)...).expect(exitOK, "on 1 input"); strings.Contains(o.stderr, "given both") {
		t.Errorf("got %q", o.stderr)
	}
}

func TestEveryOutputIsWritten(t *testing.T) {
	dir := t.TempDir()
	table, plot := filepath.Join(dir, "a,b.csv"), filepath.Join(dir, "a.pdf")
	args := []string{"spectrum", "--kernel", "ntk:depth=2", "--k", "0..4", "-o", table}

	invoke(t, append(args, "-o", "a.doc")...).expect(exitUsage, "-o a.doc")
	invoke(t, append(args, "-o", filepath.Join(dir, "missing", "a.pdf"))...).expect(exitFailure, "cannot write")
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		t.Errorf("a refused command left %v", files)
	}

	o := invoke(t, append(args, "-o", plot, "-o", "-", "-o", "-")...).expect(exitOK)
	if text, err := os.ReadFile(table); err != nil || string(text) != o.stdout || len(o.records()) != 6 {
		t.Errorf("saved %q (%v), and printed %q", text, err, o.stdout)
	}
	if pdf, err := os.ReadFile(plot); err != nil || !strings.HasPrefix(string(pdf), "%PDF") {
		t.Errorf("the plot is not a PDF (%v)", err)
	}
}

func TestQuietPrintsOnlyWarnings(t *testing.T) {
	const line = "curve --teacher fc --student fc --dim 2 --sizes 4,8 --trials 2 -q -q"
	if o := invoke(t, strings.Fields(line)...).expect(exitOK); o.stderr != "" || len(o.records()) != 3 {
		t.Errorf("printed %q, and on standard error %q", o.stdout, o.stderr)
	}
	invoke(t, strings.Fields(line+" --dim 3")...).expect(exitOK, "warning: --dim")
}
