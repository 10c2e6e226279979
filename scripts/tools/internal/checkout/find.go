// Package checkout finds the notebooks of the project, and makes copies of it
// for checks to change.
package checkout

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Notebooks returns the real paths of the notebooks that the arguments name, or
// else of all those under notebooks/, each once.
func Notebooks(root string, args []string) ([]string, error) {
	if len(args) == 0 {
		args = []string{filepath.Join(root, "notebooks")}
	}
	var all []string
	for _, arg := range args {
		paths, err := expand(root, arg)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			if !slices.Contains(all, path) {
				all = append(all, path)
			}
		}
	}
	return all, nil
}

// expand returns the notebooks at or under a path, which is looked for from the
// working folder, from the root of the checkout, and from notebooks/.
func expand(root, arg string) ([]string, error) {
	candidates := []string{arg}
	if !filepath.IsAbs(arg) {
		candidates = append(candidates, filepath.Join(root, arg), filepath.Join(root, "notebooks", arg))
	}
	at := slices.IndexFunc(candidates, Exists)
	if at < 0 {
		return nil, fmt.Errorf("%s: no such notebook or folder", arg)
	}
	top, err := RealPath(candidates[at])
	if err != nil {
		return nil, err
	}
	var paths []string
	err = filepath.WalkDir(top, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && path != top && (strings.HasPrefix(d.Name(), ".") || path == filepath.Join(root, "out")):
			return filepath.SkipDir
		case !d.IsDir() && (path == top || filepath.Ext(path) == ".ipynb"):
			paths = append(paths, path)
		}
		return nil
	})
	if err == nil && paths == nil {
		err = fmt.Errorf("%s holds no notebook", arg)
	}
	return paths, err
}

// Within returns path as seen from dir, and whether it lies inside.
func Within(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

// RealPath returns path as an absolute one, without symbolic links.
func RealPath(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

// Exists reports whether there is a file or folder at path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
