//go:build !race

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A longGram is a command line that stores many tiles, and what it must write in the end.
type longGram struct {
	line, store, output string
	want                []byte
}

func newLongGram(t *testing.T, kernel string, rows int) longGram {
	t.Helper()
	skipUnderEmulator(t)
	dir := t.TempDir()
	g := longGram{store: filepath.Join(dir, "store"), output: filepath.Join(dir, "K.npy")}
	plain := "gram --threads 1 --kernel " + kernel + " " + randomTable(t, rows) + " -o " + g.output
	invoke(t, strings.Fields(plain)...).expect(exitOK)
	g.line, g.want = plain+" --store "+g.store, g.take(t)
	return g
}

// take removes the output, and returns it.
func (g longGram) take(t *testing.T) []byte {
	t.Helper()
	text, err := os.ReadFile(g.output)
	if err != nil || os.Remove(g.output) != nil {
		t.Fatalf("cannot take %s: %v", g.output, err)
	}
	return text
}

// resume requires that some tiles are there, and that the command keeps them and ends with the right bits.
func (g longGram) resume(t *testing.T, tiles int) {
	t.Helper()
	kept := map[string]os.FileInfo{}
	for _, path := range tilesIn(g.store) {
		kept[path], _ = os.Stat(path)
	}
	o := invoke(t, strings.Fields(g.line)...).expect(exitOK)
	if len(kept) == 0 || len(tilesIn(g.store)) != tiles || strings.Contains(o.stderr, "warning") || !bytes.Equal(g.take(t), g.want) {
		t.Errorf("from %d tiles to %d of %d, the matrix differs or there is a warning:\n%s", len(kept), len(tilesIn(g.store)), tiles, o.stderr)
	}
	for path, before := range kept {
		if after, err := os.Stat(path); err != nil || !os.SameFile(before, after) {
			t.Errorf("%s was computed again", path)
		}
	}
}

// process returns a program that is given the means to run the command: see [TestUlimit].
func (g longGram) process(t *testing.T, program ...string) *exec.Cmd {
	t.Helper()
	program = append(program, os.Args[0], "-test.run=^TestUlimit$")
	child := exec.CommandContext(t.Context(), program[0], program[1:]...)
	child.Env = append(os.Environ(), limitedCommand+"="+g.line)
	return child
}

func TestGramGoesOnAfterAKill(t *testing.T) {
	g := newLongGram(t, "ntk:depth=8", 2100)
	child := g.process(t)
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); len(tilesIn(g.store)) == 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	_ = child.Process.Kill()
	if child.Wait() == nil {
		t.Skip("the command ended before it could be killed")
	}
	g.resume(t, 6)
}

func TestGramGoesOnAfterAFullDisk(t *testing.T) {
	g := newLongGram(t, "fc", 2048) // tiles of 4, 8 and 4 MB
	t.Run("a limit on files", func(t *testing.T) {
		underUlimit(t, "-f 12000", g.line).expect(exitFailure, "file too large", "the tiles already in the store are safe")
		g.resume(t, 3)
	})
	t.Run("a small tmpfs", func(t *testing.T) {
		if err := os.RemoveAll(g.store); err != nil {
			t.Fatal(err)
		}
		// The mount is private, so what it holds is copied out.
		const script = `mkdir "$0" && mount -t tmpfs -o size=6m tmpfs "$0" && echo mounted && { "$@"; cp -R "$0" "$0.copy"; }`
		said, err := g.process(t, "unshare", "--map-root-user", "--mount", "sh", "-c", script, g.store).CombinedOutput()
		if !bytes.HasPrefix(said, []byte("mounted")) {
			t.Skipf("cannot mount a tmpfs here: %v %s", err, said)
		}
		if err := os.CopyFS(g.store, os.DirFS(g.store+".copy")); err != nil {
			t.Fatal(err)
		}
		if left, _ := os.ReadDir(g.store); len(left) != 1 || !bytes.Contains(said, []byte("no space left on device; the tiles already in the store are safe")) {
			t.Errorf("%d files are left, after:\n%s", len(left), said)
		}
		g.resume(t, 3)
	})
}
