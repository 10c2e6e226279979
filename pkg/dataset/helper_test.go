package dataset

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func writeFile(t testing.TB, path string, content []byte) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func tempFile(t testing.TB, name, content string) string {
	t.Helper()
	return writeFile(t, filepath.Join(t.TempDir(), name), []byte(content))
}

func mustRead(t testing.TB, path string, o Options) *Set {
	t.Helper()
	s, err := Read(path, o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func gzipped(content string) string {
	var buf bytes.Buffer
	z := gzip.NewWriter(&buf)
	_, _ = z.Write([]byte(content))
	_ = z.Close()
	return buf.String()
}

func wantMatrix(t testing.TB, got *mat.Dense, columns int, want ...float64) {
	t.Helper()
	if got == nil || !mat.Equal(got, mat.NewDense(len(want)/columns, columns, want)) {
		t.Errorf("got %v, want %d columns of %v", got, columns, want)
	}
}

// wantRefusal requires a ReadError that names a file and holds the phrase.
func wantRefusal(t testing.TB, path string, o Options, phrase string) {
	t.Helper()
	_, err := Read(path, o)
	var fault *ReadError
	if !errors.As(err, &fault) || fault.Path == "" || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got the error %v, want one with %q", err, phrase)
	}
}

// wantNote requires a note with the phrase or, if that is empty, no note at all.
func wantNote(t testing.TB, s *Set, phrase string) {
	t.Helper()
	if notes := strings.Join(s.Notes, "\n"); !strings.Contains(notes, phrase) || phrase == "" && notes != "" {
		t.Errorf("got the notes %q, want %q", s.Notes, phrase)
	}
}
