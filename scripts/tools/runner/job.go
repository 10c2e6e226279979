package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/convspectra/convspectra/scripts/tools/internal/checkout"
	"github.com/convspectra/convspectra/scripts/tools/internal/claims"
	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

// A job is a notebook and the result of running it.
type job struct {
	path     string // Absolute.
	name     string // Relative to the root of the checkout, if the notebook is in it.
	copy     string // The path of the executed copy, relative to the output folder.
	notebook *ipynb.Notebook

	// For a try:
	skip    []bool // The code cells whose statements the edit cannot affect.
	refused bool   // The notebook must refuse the edit.

	timing
	tally    claims.Tally
	failures []error
	warnings []error
}

// find reads the notebooks that the arguments name, or else all of them.
func find(root string, args []string) ([]*job, error) {
	paths, err := checkout.Notebooks(root, args)
	if err != nil {
		return nil, err
	}
	var jobs []*job
	for _, path := range paths {
		j, err := newJob(root, path)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(jobs, func(other *job) bool { return other.copy == j.copy }); i >= 0 {
			return nil, fmt.Errorf("%s and %s would both be written as %s; run them apart", jobs[i].name, j.name, j.copy)
		}
		jobs = append(jobs, j)
	}
	return jobs, nil
}

func newJob(root, path string) (*job, error) {
	n, err := ipynb.Read(path)
	if err != nil {
		return nil, err
	}
	j := &job{path: path, name: path, copy: filepath.Base(path), notebook: n}
	if name, ok := checkout.Within(root, path); ok {
		j.name = name
	}
	if name, ok := checkout.Within(filepath.Join(root, "notebooks"), path); ok {
		j.copy = name
	}
	return j, nil
}
