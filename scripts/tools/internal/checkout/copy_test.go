package checkout

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestCopy(t *testing.T) {
	root, dir := t.TempDir(), filepath.Join(t.TempDir(), "copy")
	files := fstest.MapFS{
		"go.mod": {}, "pkg/out/kept": {}, "out/left": {}, ".git/HEAD": {},
		"data":     {Mode: fs.ModeSymlink, Data: []byte("pkg")},
		"pkg/link": {Mode: fs.ModeSymlink, Data: []byte("out")},
	}
	if err := errors.Join(os.CopyFS(root, files), Copy(dir, root)); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		"go.mod": true, "pkg/out/kept": true, "pkg/link/kept": true, "out": false, ".git": false, "data": false,
	} {
		if got := Exists(filepath.Join(dir, name)); got != want {
			t.Errorf("%s is in the copy: got %v, want %v", name, got, want)
		}
	}
}
