package notebook

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/vector"
	"github.com/convspectra/convspectra/pkg/backend"
)

func TestStart(t *testing.T) {
	t.Setenv(seedVariable, "42")
	text := runCell("", Start).stdout.String()
	contains(t, text, "42", vector.Name(), backend.Name())
	if backend.Err() == nil && strings.ContainsAny(text, `/\`) {
		t.Errorf("%q holds a path", text)
	}
}

func TestAdviceOnTheBackEnd(t *testing.T) {
	contains(t, backendAdvice(backend.ErrNotFound), "install", linalg.Variable)
	contains(t, backendAdvice(errors.Join(backend.ErrNotFound, backend.ErrNoRoom)), "ulimit")
}

func TestSearchFindsWhatTheScriptsInstalled(t *testing.T) {
	file, tools := os.Getenv(linalg.Variable), t.TempDir()
	if !filepath.IsAbs(file) || runtime.GOOS == "windows" {
		t.Skip(linalg.Variable + " names no library that can be linked to")
	}
	want, lib := backend.Name(), filepath.Join(tools, "openblas", "lib")
	if err := errors.Join(os.MkdirAll(lib, 0o700), os.Symlink(file, filepath.Join(lib, "libopenblas.so.0")), backend.Use("none")); err != nil {
		t.Fatal(err)
	}
	t.Setenv(linalg.Variable, "none") // Nothing else is to be found.
	t.Setenv("CONVSPECTRA_TOOLS", tools)
	if err := searchBackend(toolsFolder()); err != nil || backend.Name() == "gonum" {
		t.Errorf("found %s, error %v; want %s", backend.Name(), err, want)
	}
}

func TestBadSeed(t *testing.T) {
	for _, text := range []string{"-1", "1.5", "one", "18446744073709551616"} {
		t.Setenv(seedVariable, text)
		contains(t, runCell("", func() { Seed() }).stderr.String(), seedVariable, text)
	}
}

func TestStreams(t *testing.T) {
	seen := map[uint64]bool{}
	for _, seed := range []string{"0", "1", "2"} {
		t.Setenv(seedVariable, seed)
		for stream := -1; stream <= 2; stream++ {
			first := Rand(stream).Uint64()
			if seen[first] || Rand(stream).Uint64() != first {
				t.Errorf("seed %s, stream %d: not a stream of its own, or not repeatable", seed, stream)
			}
			seen[first] = true
		}
	}
}

// The committed outputs of the notebooks depend on these numbers.
func TestStreamIsFrozen(t *testing.T) {
	t.Setenv(seedVariable, "")
	if got, want := Rand(1).Uint64(), uint64(13096767809908180710); Seed() != 1 || got != want {
		t.Errorf("seed %d: stream 1 starts with %d, want %d", Seed(), got, want)
	}
}
