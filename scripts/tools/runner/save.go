package main

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/convspectra/convspectra/scripts/tools/internal/checkout"
)

// prepare makes the output folder, and removes the last run's claims.csv, so
// that an interrupted run cannot be taken for a finished one.
func prepare(out string, jobs []*job) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	for _, j := range jobs {
		if target, err := checkout.RealPath(filepath.Join(out, j.copy)); err == nil && target == j.path {
			return fmt.Errorf("the executed copy of %s would replace it; choose another --out, or use --update", j.name)
		}
	}
	if err := os.Remove(filepath.Join(out, "claims.csv")); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

var figureName = regexp.MustCompile(`^figure-\d+\.png$`)

// save writes the executed notebook under out, and its figures into a folder of
// the same name, in place of those of an earlier run.
func (j *job) save(out string) error {
	path := filepath.Join(out, j.copy)
	if err := j.notebook.Write(path); err != nil {
		return err
	}
	dir := strings.TrimSuffix(path, filepath.Ext(path))
	earlier, _ := os.ReadDir(dir) // There may have been no run, or no figure.
	for _, e := range earlier {
		if figureName.MatchString(e.Name()) {
			if err := os.Remove(filepath.Join(dir, e.Name())); err != nil {
				return err
			}
		}
	}
	figures := 0
	for _, cell := range j.notebook.Code() {
		for _, o := range cell.Outputs {
			png, err := base64.StdEncoding.DecodeString(o.Content("image/png"))
			if err != nil {
				return fmt.Errorf("figure %d: %w", figures+1, err)
			}
			if len(png) == 0 {
				continue
			}
			figures++
			if err := os.MkdirAll(dir, 0o755); err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("figure-%d.png", figures)), png, 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}
