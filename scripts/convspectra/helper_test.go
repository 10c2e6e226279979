package main

import (
	"encoding/csv"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// An outcome is what a command line left behind.
type outcome struct {
	t              *testing.T
	code           int
	stdout, stderr string
}

// invoke runs a command line in this process.
func invoke(t *testing.T, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	code := run(t.Context(), args, &stdout, &stderr)
	if strings.Contains(stderr.String(), "internal error") {
		t.Errorf("%q panicked: %s", args, &stderr)
	}
	return outcome{t, code, stdout.String(), stderr.String()}
}

// expect requires an exit status, and phrases on standard error.
func (o outcome) expect(code int, phrases ...string) outcome {
	o.t.Helper()
	if o.code != code {
		o.t.Fatalf("exit status %d, want %d; standard error:\n%s", o.code, code, o.stderr)
	}
	for _, phrase := range phrases {
		if !strings.Contains(o.stderr, phrase) {
			o.t.Errorf("standard error lacks %q:\n%s", phrase, o.stderr)
		}
	}
	return o
}

// records requires success, and returns standard output as CSV records.
func (o outcome) records() [][]string {
	o.t.Helper()
	records, err := csv.NewReader(strings.NewReader(o.expect(exitOK).stdout)).ReadAll()
	if err != nil || len(records) == 0 {
		o.t.Fatalf("standard output is not CSV (%v):\n%s", err, o.stdout)
	}
	return records
}

// column returns the numbers under a name in the header.
func (o outcome) column(name string) []float64 {
	o.t.Helper()
	records := o.records()
	for j, heading := range records[0] {
		if heading != name {
			continue
		}
		var values []float64
		for _, record := range records[1:] {
			v, err := strconv.ParseFloat(record[j], 64)
			if err != nil {
				o.t.Fatal(err)
			}
			values = append(values, v)
		}
		return values
	}
	o.t.Fatalf("no column %q in %q", name, records[0])
	return nil
}

// predictions returns each row's value under "predicted" or else under "rough", and requires just one of the two.
func (o outcome) predictions() (values []float64, rough []bool) {
	o.t.Helper()
	records := o.records()
	j := slices.Index(records[0], "predicted")
	for _, record := range records[1:] {
		v, err := strconv.ParseFloat(record[j]+record[j+1], 64)
		if err != nil || records[0][j+1] != "rough" || record[j] != "" && record[j+1] != "" {
			o.t.Fatalf("the row %q under %q has no one prediction", record, records[0])
		}
		values, rough = append(values, v), append(rough, record[j] == "")
	}
	return values, rough
}

// tempFile writes a file in a temporary folder and returns its path.
func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// skipUnderEmulator skips a test that starts its own program again, where the system cannot.
func skipUnderEmulator(t *testing.T) {
	t.Helper()
	if err := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^$").Run(); errors.Is(err, syscall.ENOEXEC) {
		t.Skip("under an emulator, the test cannot start itself")
	}
}
