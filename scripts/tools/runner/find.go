package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/scripts/tools/internal/claims"
	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

// A job is a notebook and what became of it.
type job struct {
	path     string // Absolute.
	name     string // From the root of the checkout, if the notebook is in it.
	copy     string // Of the executed copy, from the output folder.
	notebook *ipynb.Notebook

	timing
	tally    claims.Tally
	failures []error
	warnings []error
}

// find reads the notebooks that the arguments name, or else all of them.
func find(root string, args []string) ([]*job, error) {
	if len(args) == 0 {
		args = []string{filepath.Join(root, "notebooks")}
	}
	var jobs []*job
	for _, arg := range args {
		paths, err := expand(root, arg)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			if slices.ContainsFunc(jobs, func(j *job) bool { return j.path == path }) {
				continue
			}
			j, err := newJob(root, path)
			if err != nil {
				return nil, err
			}
			if i := slices.IndexFunc(jobs, func(other *job) bool { return other.copy == j.copy }); i >= 0 {
				return nil, fmt.Errorf("%s and %s would both be written as %s; run them apart", jobs[i].name, j.name, j.copy)
			}
			jobs = append(jobs, j)
		}
	}
	return jobs, nil
}

// expand returns the notebooks at or under a path, which is looked for from the
// working folder, from the root of the checkout, and from notebooks/.
func expand(root, arg string) ([]string, error) {
	candidates := []string{arg}
	if !filepath.IsAbs(arg) {
		candidates = append(candidates, filepath.Join(root, arg), filepath.Join(root, "notebooks", arg))
	}
	at := slices.IndexFunc(candidates, exists)
	if at < 0 {
		return nil, fmt.Errorf("%s: no such notebook or folder", arg)
	}
	top, err := realPath(candidates[at])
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

func newJob(root, path string) (*job, error) {
	n, err := ipynb.Read(path)
	if err != nil {
		return nil, err
	}
	j := &job{path: path, name: path, copy: filepath.Base(path), notebook: n}
	if name, ok := within(root, path); ok {
		j.name = name
	}
	if name, ok := within(filepath.Join(root, "notebooks"), path); ok {
		j.copy = name
	}
	return j, nil
}

// within returns path as seen from dir, and whether it lies inside.
func within(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

func realPath(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
