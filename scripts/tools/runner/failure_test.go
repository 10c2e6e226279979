package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestFailures(t *testing.T) {
	for _, test := range []struct {
		name, cell string
		want       []string
	}{
		{"compile error", "%%\nprintln(1)\nprintln(nowhere)", []string{"compile error", "Line 3: undefined: nowhere"}},
		{"syntax error", "%%\nfor {", []string{"expected"}},
		{"panic", "%%\nvar s []int\n_ = s[3]", []string{"panic", "index out of range"}},
		{"exit status", "%%\nos.Exit(3)", []string{"exit status 3"}},
		{"standard error", "%%\nprintln(`beware`)", []string{"beware"}},
		{"failed check", importLine + "%%\nnb.Check().Near(`the sum`, 1, 2, 0.5)", []string{"check failed: the sum", "measured 1, expected 2"}},
		{"NaN", importLine + "%%\nnb.Check().Control().Near(`a`, math.NaN(), 2, 0.5)", []string{"NaN is not a finite number"}},
		{"baseless verdict", importLine + "%%\nnb.Claim(`x/1`).Holds(`So.`)", []string{"no verdict on x/1"}},
		{"silent shell command", "!false", []string{"exit status 1"}},
		{"unknown magic", "%abracadabra", []string{`"%abracadabra" unknown`}},
		{"dead kernel", "!kill -9 $PPID", []string{"the kernel died"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.notebook("bad", firstCell, test.cell, "!touch reached")
			p.fails(append(test.want, "FAILED notebooks/bad.ipynb: cell 2: ")...)
			if _, err := os.Stat(filepath.Join(p.Root, "notebooks", "reached")); err == nil {
				t.Error("the cell after the failure ran")
			}
			contains(t, p.read("out/bad.ipynb"), `"execution_count": 2`, `"execution_count": null`)
		})
	}
}

func TestKeepGoing(t *testing.T) {
	t.Parallel()
	p := newProject(t, "x/1")
	p.KeepGoing = true
	p.notebook("bad", firstCell,
		importLine+"%%\nnb.Claim(`x/1`).Equal(`wrong`, 1, 2)",
		"%%\nnb.Claim(`x/1`).Equal(`right`, 1, 1)\nnb.Claim(`x/1`).Holds(`So.`)")
	p.notebook("good", "!true")
	p.fails("cell 2: check failed", `cell 3: no verdict on x/1: the check "wrong" failed`, "ok   notebooks/good.ipynb")
	contains(t, p.read("out/claims.csv"), "x/1,failed,2,1,notebooks/bad.ipynb,numerical\n")
}

// lingering is a cell that starts a process that ignores polite signals. It
// writes down its own id, the kernel's and that process's, and the kernel's folder.
const lingering = `!trap '' INT TERM HUP; sleep 1000 & echo $$ $PPID $! > ids.new; printf %s "$GONB_TMP_DIR" > folder; mv ids.new ids; wait`

// leavesNothing fails unless what the cell lingering wrote down is gone.
func (p *project) leavesNothing() {
	p.t.Helper()
	for id := range strings.FieldsSeq(p.read("notebooks/ids")) {
		// A process that has ended may still wait, as a zombie, to be collected.
		eventually(p.t, "process "+id+" to end", func() bool {
			state, err := exec.Command("ps", "-o", "stat=", "-p", id).Output()
			if errors.Is(err, exec.ErrNotFound) {
				p.t.Skip(err)
			}
			return len(state) == 0 || strings.HasPrefix(strings.TrimSpace(string(state)), "Z")
		})
	}
	if _, err := os.Stat(p.read("notebooks/folder")); err == nil {
		p.t.Error("the kernel's folder is left")
	}
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for start := time.Now(); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func TestTimeout(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Timeout, p.KeepGoing = 3*time.Second, true
	p.notebook("slow", lingering, "!true")
	p.fails("notebooks/slow.ipynb: cell 1: timed out after 3s", "1 failure")
	p.leavesNothing()
}

// TestMain lets a test run this binary as the command itself.
func TestMain(m *testing.M) {
	if os.Getenv("RUNNER_TEST_MAIN") != "" {
		main()
		return
	}
	m.Run()
}

func (p *project) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, os.Args[0], args...)
	cmd.Env = append(cmd.Environ(), "RUNNER_TEST_MAIN=1", "CONVSPECTRA_ROOT="+p.Root)
	return cmd
}

func TestInterrupt(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.notebook("slow", lingering)
	p.write("out/claims.csv", "from an earlier run")
	before := p.read("notebooks/slow.ipynb")

	cmd := p.command(t.Context(), "--update")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the cell to start", func() bool {
		_, err := os.Stat(filepath.Join(p.Root, "notebooks", "ids"))
		return err == nil
	})
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("got %v, want exit status 130", err)
	}
	p.leavesNothing()
	if _, err := os.Stat(filepath.Join(p.Root, "out", "claims.csv")); err == nil || p.read("notebooks/slow.ipynb") != before {
		t.Error("the interrupted run left claims.csv, or updated the notebook")
	}
}

func TestExitStatus(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.notebook("good", "!true")
	p.notebook("bad", "!false")
	p.write("notebooks/text.ipynb", "not JSON")
	for args, want := range map[string]int{
		"good.ipynb": 0, "bad.ipynb": 1, "absent.ipynb": 1, "text.ipynb": 1,
		"--jobs=-1 good.ipynb": 1, "--no-such-flag": 2, "--update --check": 2,
	} {
		cmd := p.command(t.Context(), strings.Fields(args)...)
		if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != want || strings.Contains(string(output), "goroutine") {
			t.Errorf("%s: got %v, want exit status %d, after:\n%s", args, cmd.ProcessState, want, output)
		}
	}
}
