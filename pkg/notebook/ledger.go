package notebook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A ledger remembers the checks of claims. In a kernel it is a file in the
// kernel's temporary folder, so that it outlives the cell's process.
type ledger struct {
	dir     string // It is empty outside a kernel.
	loaded  bool
	earlier []result // From other cells.
	own     []result
}

type ledgerFile struct {
	Version int      `json:"version"`
	Results []result `json:"results"`
}

func (l *ledger) path() string { return filepath.Join(l.dir, "convspectra-checks.json") }

// add records r, in place of any result of the same check in an earlier cell.
func (l *ledger) add(r result) error {
	if r.Claim == "" {
		return nil
	}
	if err := l.load(); err != nil {
		return err
	}
	l.earlier = slices.DeleteFunc(l.earlier, func(e result) bool {
		return e.Claim == r.Claim && e.Role == r.Role && e.Label == r.Label
	})
	l.own = append(l.own, r)
	return l.save()
}

// of returns the results of a claim.
func (l *ledger) of(claim string) ([]result, error) {
	if err := l.load(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Concat(l.earlier, l.own), func(r result) bool { return r.Claim != claim }), nil
}

func (l *ledger) reset() error {
	*l = ledger{dir: l.dir, loaded: true}
	return l.save()
}

func (l *ledger) load() error {
	if l.loaded || l.dir == "" {
		return nil
	}
	l.loaded = true
	data, err := os.ReadFile(l.path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("reading the checks of earlier cells: %w", err)
	}
	var f ledgerFile
	if json.Unmarshal(data, &f) != nil || f.Version != recordVersion {
		return errors.New("the record of earlier checks is damaged; run the notebook from the top")
	}
	l.earlier = f.Results
	return nil
}

func (l *ledger) save() error {
	if l.dir == "" {
		return nil
	}
	data, err := json.Marshal(ledgerFile{recordVersion, slices.Concat(l.earlier, l.own)})
	if err == nil {
		err = os.WriteFile(l.path(), data, 0o600)
	}
	if err != nil {
		return fmt.Errorf("recording checks: %w", err)
	}
	return nil
}
