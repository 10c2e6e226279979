//go:build !race

package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// limitedCommand holds the command line of a test process that is to act as the command.
const limitedCommand = "CONVSPECTRA_TEST_LIMITED"

// underUlimit runs a command line in a process of its own, with two threads.
func underUlimit(t *testing.T, limit, command string) outcome {
	t.Helper()
	script := fmt.Sprintf(`ulimit -s 8192 && ulimit %s && exec "$0" -test.run='^TestUlimit$'`, limit)
	child := exec.CommandContext(t.Context(), "sh", "-c", script, os.Args[0])
	child.Env = append(os.Environ(), limitedCommand+"="+command, "GOMAXPROCS=2")
	var stderr strings.Builder
	child.Stderr = &stderr
	_ = child.Run() // The exit status tells.
	return outcome{t: t, code: child.ProcessState.ExitCode(), stderr: stderr.String()}
}

func TestUlimit(t *testing.T) {
	if command := os.Getenv(limitedCommand); command != "" {
		os.Exit(run(t.Context(), strings.Fields(command), os.Stdout, os.Stderr))
	}
	if o := underUlimit(t, "-v 2000000", "--help"); o.code != exitOK {
		t.Skipf("this machine cannot start the test under a limit: %s", o.stderr)
	}
	const curve = "curve --teacher fc --student fc --dim 3 "
	points := tempFile(t, "points.csv", strings.Repeat("1,2\n", 10000))
	for _, c := range []struct {
		limit, command string
		code           int
		phrases        []string
	}{
		{"-v 2000000", curve + "--sizes 500 --trials 2", exitOK, []string{"linear algebra: gonum"}},
		{"-v 2500000", curve + "--sizes 500 --trials 4", exitOK, nil},
		{"-v 2000000", curve + "--sizes 7000 --trials 2", exitFailure, []string{"a trial with 7000", "ulimit"}},
		{"-d 400000", curve + "--sizes 10000", exitFailure, []string{"a trial with 10000", "too little room for OpenBLAS"}},
		{"-d 400000", "gram --kernel fc " + points, exitFailure, []string{"10000×10000", "ulimit"}},
		{"-d 400000", "fit " + interpolate + " --train " + points + " --test " + points, exitFailure, []string{"ulimit"}},
		// The trials together allocate more than the limit.
		{"-d 300000", curve + "--sizes 1200 --trials 16", exitOK, nil},
	} {
		t.Run(c.limit, func(t *testing.T) {
			if os.Getenv("CONVSPECTRA_BLAS") == "none" {
				t.Setenv("CONVSPECTRA_BLAS", "")
			}
			underUlimit(t, c.limit, c.command).expect(c.code, c.phrases...)
		})
	}
}
