package checkout

import (
	"io/fs"
	"os"
	"slices"
)

// leftOut lists what is in a checkout without being part of the project.
var leftOut = []string{".git", ".tools", "out"}

// Copy copies the project at root into the new folder dir.
func Copy(dir, root string) error {
	return os.CopyFS(dir, project{os.DirFS(root).(fs.ReadLinkFS)})
}

// A project is a checkout without leftOut, and without links or sockets at its top.
type project struct{ fs.ReadLinkFS }

func (p project) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(p.ReadLinkFS, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return name == "." && (slices.Contains(leftOut, e.Name()) || !e.IsDir() && !e.Type().IsRegular())
	}), err
}
