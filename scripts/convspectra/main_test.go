package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestHelp(t *testing.T) {
	for _, name := range []string{"curve", "download", "figures", "fit", "gram", "predict", "spectrum"} {
		if o := invoke(t, "--help").expect(exitOK); !strings.Contains(o.stdout, name) {
			t.Errorf("the help does not list %s", name)
		}
		for _, args := range [][]string{{name, "--help"}, {"help", name}} {
			if o := invoke(t, args...).expect(exitOK); !strings.Contains(o.stdout, "Usage: convspectra "+name) {
				t.Errorf("%q printed %q", args, o.stdout)
			}
		}
	}
}

func TestBadUsageListsTheChoices(t *testing.T) {
	for line, phrase := range map[string]string{
		"":                                              "fit, gram",
		"grm":                                           "fit, gram",
		"gram --kernl fc digits":                        "--kernel, --output",
		"gram digits":                                   "missing flags: --kernel",
		"gram --kernel laplace missing.csv":             "fc, local, conv",
		"gram --kernel conv:size=3 digits":              "c, s, sigma",
		"gram --kernel fc --shape 8by8 digits":          "HxWxC",
		"gram --kernel fc --header maybe digits":        `"auto","yes","no"`,
		"gram --kernel fc --rows 5-2 digits":            "501-800",
		"gram --kernel fc --threads -1 digits":          "between 1 and",
		"gram --kernel fc -o K.png digits":              ".csv, .tsv, .npy",
		"fit --kernel fc --train a --test b --ridge -1": "nor loo",
		"download mnist dir":                            "cifar10",
	} {
		if o := invoke(t, strings.Fields(line)...).expect(exitUsage, phrase); o.stdout != "" {
			t.Errorf("%q printed %q", line, o.stdout)
		}
	}
}

type panicking struct{}

func (panicking) Write([]byte) (int, error) { panic("broken") }

func TestPanicIsAnError(t *testing.T) {
	var stderr strings.Builder
	if code := run(t.Context(), []string{"--help"}, panicking{}, &stderr); code != exitFailure || strings.Count(stderr.String(), "\n") != 1 {
		t.Errorf("got the status %d and %q", code, &stderr)
	}
}

func TestInterruptKeepsTheOldOutput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	path := tempFile(t, "K.csv", "old")
	var stderr strings.Builder
	code := run(ctx, []string{"gram", "--kernel", "fc", "digits", "-o", path}, nil, &stderr)
	content, _ := os.ReadFile(path)
	files, _ := os.ReadDir(filepath.Dir(path))
	if code != exitFailure || !strings.Contains(stderr.String(), "interrupted") || string(content) != "old" || len(files) != 1 {
		t.Errorf("got the status %d, %q, and the files %v", code, &stderr, files)
	}
}

func TestOutputIsCheckedFirst(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "K.csv")
	invoke(t, "gram", "--kernel", "fc", "missing.csv", "-o", path).expect(exitFailure, "cannot write "+path)
}

func TestBackendFlag(t *testing.T) {
	args := []string{"gram", "--kernel", "fc", "--rows", "1", "digits", "--blas"}
	invoke(t, append(args, "none", "--threads", "3")...).expect(exitOK, "vector path: ", "linear algebra: gonum;", "threads: 3")
	invoke(t, append(args, tempFile(t, "fake.so", "text"))...).expect(exitFailure, "--blas")
	if o := invoke(t, append(args, "none", "--quiet")...).expect(exitOK); strings.Contains(o.stderr, "vector path") {
		t.Errorf("--quiet printed %q", o.stderr)
	}
}

func TestProgress(t *testing.T) {
	start := time.Unix(1e9, 0)
	show := func(terminal bool) string {
		var out strings.Builder
		m := newMeter(&out, "work", terminal, start)
		// The first 50 were done already, and must not count towards the speed.
		for _, step := range [][2]int{{0, 50}, {1, 51}, {10, 60}, {11, 61}, {50, 100}} {
			m.update(step[1], 100, start.Add(time.Duration(step[0])*time.Second))
		}
		return out.String()
	}
	if got, want := show(false), "work: 60%, 10s so far, 40s left\nwork: 100%, 50s so far\n"; got != want {
		t.Errorf("got the lines %q, want %q", got, want)
	}
	if got := show(true); !strings.Contains(got, "█") || !strings.Contains(got, "49s left") || strings.Contains(got, "\n") {
		t.Errorf("got the bar %q", got)
	}
}
