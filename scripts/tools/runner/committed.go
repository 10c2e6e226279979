package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/scripts/tools/internal/claims"
	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

// update stores the outputs of the notebooks that passed, and writes the page
// of claims from all the stored notebooks.
func update(root string, jobs []*job, list claims.List) error {
	for _, j := range jobs {
		if j.failures == nil {
			// With counts, a notebook that has just been opened looks as if its kernel had run it.
			for _, cell := range j.notebook.Cells {
				cell.Count = nil
			}
			if err := j.notebook.Write(j.path); err != nil {
				return err
			}
		}
	}
	stored, err := readStored(root)
	if err != nil {
		return err
	}
	page := filepath.Join(root, claims.PageFile)
	if err := os.MkdirAll(filepath.Dir(page), 0o755); err != nil {
		return err
	}
	return os.WriteFile(page, list.Page(claimsOf(stored, list)), 0o644)
}

// check compares the stored notebooks, and the page of claims, with a run.
func check(root string, jobs []*job, list claims.List) []error {
	stored, err := readStored(root)
	if err != nil {
		return []error{err}
	}
	for _, s := range stored {
		i := slices.IndexFunc(jobs, func(j *job) bool { return j.path == s.path })
		if i < 0 {
			continue
		}
		s.failures = checkStored(s.notebook, root)
		if n := slices.IndexFunc(s.notebook.Code(), func(c *ipynb.Cell) bool { return c.Count != nil }); n >= 0 {
			s.failures = append(s.failures, fmt.Errorf("cell %d has an execution count, and so looks as if it had been run; --update removes it", n+1))
		}
		if s.failures == nil && !slices.EqualFunc(s.tally.Claims, jobs[i].tally.Claims, sameVerdict) {
			s.failures = []error{errors.New("its stored verdicts are out of date; --update stores the new ones")}
		}
		s.tally = jobs[i].tally
	}
	faults := failuresOf(stored)

	page, err := os.ReadFile(filepath.Join(root, claims.PageFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return append(faults, err)
	}
	want := string(list.Page(claimsOf(stored, list)))
	if line := firstDifference(string(page), want); line > 0 {
		faults = append(faults, fmt.Errorf("%s is out of date; --update rewrites it. Line %d should be:\n%s",
			claims.PageFile, line, strings.Split(want, "\n")[line-1]))
	}
	return faults
}

func sameVerdict(a, b *claims.Claim) bool {
	return a.ID == b.ID && a.Verdict == b.Verdict && a.Finding == b.Finding && a.Basis == b.Basis
}

// readStored reads all the notebooks of the checkout, and tallies their outputs.
func readStored(root string) ([]*job, error) {
	stored, err := find(root, nil)
	for _, s := range stored {
		// Faults are reported when a notebook is run.
		s.tally, _ = claims.Count(s.notebook, s.name)
	}
	return stored, err
}
