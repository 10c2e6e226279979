package checkout

import (
	"os"
	"path/filepath"
	"slices"
)

// leftOut lists what is in a checkout without being part of the project.
var leftOut = []string{".git", ".tools", "out"}

// Copy copies the project at root into the new folder dir.
func Copy(dir, root string) error {
	entries, err := os.ReadDir(root)
	if err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	for _, e := range entries {
		from, to := filepath.Join(root, e.Name()), filepath.Join(dir, e.Name())
		switch {
		case slices.Contains(leftOut, e.Name()):
		case e.IsDir():
			err = os.CopyFS(to, os.DirFS(from))
		case e.Type().IsRegular():
			var data []byte
			if data, err = os.ReadFile(from); err == nil {
				err = os.WriteFile(to, data, 0o644)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
