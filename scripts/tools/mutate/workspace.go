package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/convspectra/convspectra/scripts/tools/internal/child"
	"github.com/convspectra/convspectra/scripts/tools/internal/claims"
	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

// A mutant is one small error in the library.
type mutant struct {
	name     string
	file     string // From the root of the checkout.
	notebook string // The one that must catch it, from notebooks/ and without its extension.
	old, new string // The old text occurs in the file just once.
}

func (m mutant) matches(name string) bool {
	return strings.Contains(m.name, name) || strings.Contains(m.file, name) || strings.Contains(m.notebook, name)
}

// apply returns the source with the error planted.
func (m mutant) apply(source string) (string, error) {
	if n := strings.Count(source, m.old); n != 1 {
		return "", fmt.Errorf("%s holds %q %d times, not once", m.file, m.old, n)
	}
	return strings.Replace(source, m.old, m.new, 1), nil
}

// An outcome is the result of trying a mutant.
type outcome string

const (
	caught   outcome = "caught"   // A check failed.
	survived outcome = "SURVIVED" // The notebook passed.
	crashed  outcome = "CRASHED"  // The notebook failed, but no check did.
	broken   outcome = "BROKEN"   // The library did not compile.
)

// A workspace is a copy of the checkout, in which one mutant at a time is tried.
type workspace struct {
	root   string
	runner string
}

// baseline returns an error unless the mutants' notebooks pass as they are. One
// that fails anyway would seem to catch everything.
func (ws *workspace) baseline(ctx context.Context, chosen []mutant, jobs int) error {
	args := []string{"--jobs", fmt.Sprint(jobs)}
	for _, m := range chosen {
		args = append(args, m.notebook+".ipynb")
	}
	ok, log, err := ws.execute(ctx, ws.runner, args...)
	if err == nil && !ok {
		err = fmt.Errorf("the notebooks fail with no error planted:\n%s", log)
	}
	return err
}

// try plants m, runs its notebook up to the first failure, and takes m out again.
func (ws *workspace) try(ctx context.Context, m mutant) (result outcome, detail string, err error) {
	file := filepath.Join(ws.root, m.file)
	original, err := os.ReadFile(file)
	if err != nil {
		return "", "", err
	}
	mutated, err := m.apply(string(original))
	if err != nil {
		return "", "", err
	}
	defer func() { err = errors.Join(err, os.WriteFile(file, original, 0o644)) }()
	if err := os.WriteFile(file, []byte(mutated), 0o644); err != nil {
		return "", "", err
	}

	if ok, log, err := ws.execute(ctx, "go", "build", "./"+filepath.Dir(m.file)); !ok {
		return broken, log, err
	}
	executed := filepath.Join(ws.root, "out", m.notebook+".ipynb")
	if err := os.RemoveAll(executed); err != nil {
		return "", "", err
	}
	ok, log, err := ws.execute(ctx, ws.runner, m.notebook+".ipynb")
	if ok || err != nil {
		return survived, m.notebook, err
	}
	n, err := ipynb.Read(executed)
	if err != nil {
		return "", "", fmt.Errorf("%w\n%s", err, log)
	}
	// A notebook that stops early has claims without verdicts, as is to be expected.
	if tally, _ := claims.Count(n, m.notebook); tally.Failed > 0 {
		return caught, m.notebook + ": " + tally.FirstFailure, nil
	}
	_, cause, _ := strings.Cut(log, "FAILED ")
	cause, _, _ = strings.Cut(cause, "\n")
	return crashed, cause, nil
}

// execute runs a program in the copy, and reports whether it succeeded.
func (ws *workspace) execute(ctx context.Context, program string, args ...string) (ok bool, log string, err error) {
	cmd := exec.Command(program, args...)
	cmd.Dir = ws.root
	// The workspaces run side by side, and OpenBLAS spins while it waits for a core.
	cmd.Env = append(cmd.Environ(), "CONVSPECTRA_ROOT="+ws.root, "OPENBLAS_NUM_THREADS=1")
	p, err := child.Start(cmd, ws.root+".log")
	if err != nil {
		return false, "", err
	}
	select {
	case <-p.Done():
		return cmd.ProcessState.Success(), p.Log(), nil
	case <-ctx.Done():
		p.Stop(5 * time.Second)
		return false, "", context.Cause(ctx)
	}
}
