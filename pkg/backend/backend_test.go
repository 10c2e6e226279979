package backend

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/internal/linalg"
)

// library returns the OpenBLAS that the environment names, or skips the test.
func library(t *testing.T) string {
	t.Helper()
	file := os.Getenv(linalg.Variable)
	if file == "" || file == linalg.None {
		t.Skip(linalg.Variable + " names no library")
	}
	return file
}

func TestUseAndGoBack(t *testing.T) {
	if err := errors.Join(Use(library(t)), Err()); err != nil {
		t.Fatal(err)
	}
	if name := Name(); name == "gonum" || strings.ContainsAny(name, `/\`) {
		t.Errorf("the library is called %q", name)
	}
	if err := Use("none"); err != nil || Name() != "gonum" {
		t.Errorf("still on %s", Name())
	}
}

func TestBadFilesChangeNothing(t *testing.T) {
	text := filepath.Join(t.TempDir(), "libopenblas.so.0")
	if err := os.WriteFile(text, []byte("not a library"), 0o600); err != nil {
		t.Fatal(err)
	}
	before := Name()
	for _, file := range []string{"", text, text + ".missing", "libm.so.6"} {
		if err := Use(file); err == nil || !strings.Contains(err.Error(), file) || Name() != before {
			t.Errorf("%q gave the error %v, and the back end %s", file, err, Name())
		}
	}
}

func TestSearchObeysTheVariable(t *testing.T) {
	t.Setenv(linalg.Variable, "none")
	if err := Search(); err != nil || Name() != "gonum" {
		t.Errorf("none gave %s, error %v", Name(), err)
	}
	t.Setenv(linalg.Variable, "no-such-library")
	if err := Search(); err == nil || !strings.Contains(err.Error(), linalg.Variable) || Name() != "gonum" {
		t.Errorf("a missing file gave %s, error %v", Name(), err)
	}
}

func TestSearchFindsTheCondaEnvironment(t *testing.T) {
	file, conda := library(t), t.TempDir()
	if !filepath.IsAbs(file) || runtime.GOOS == "windows" {
		t.Skip("the library cannot be linked to")
	}
	link := places(runtime.GOOS, conda)[0]
	if err := errors.Join(os.Mkdir(filepath.Dir(link), 0o700), os.Symlink(file, link), Use(file)); err != nil {
		t.Fatal(err)
	}
	want := Name()
	if err := Use("none"); err != nil {
		t.Fatal(err)
	}
	t.Setenv(linalg.Variable, "")
	t.Setenv("CONDA_PREFIX", conda)
	if err := Search(); err != nil || Name() != want {
		t.Errorf("found %s, error %v; want %s", Name(), err, want)
	}
}

func TestSearchPrefersTheThreadedBuild(t *testing.T) {
	if files := places("linux", ""); files[0] != "libopenblasp.so.0" {
		t.Errorf("the order is %q, and on Fedora the others are serial", files)
	}
}

func TestSearchAvoidsTheCurrentFolder(t *testing.T) {
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, file := range places(system, ".") {
			if file != filepath.Base(file) && file[0] != '/' {
				t.Errorf("%s: %s depends on the current folder", system, file)
			}
		}
	}
}
