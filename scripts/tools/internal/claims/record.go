// Package claims reads the checks and verdicts out of executed notebooks, and
// writes them as tables.
package claims

import (
	"encoding/json"
	"fmt"

	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

// A Record is what package notebook writes into the metadata of a display.
type Record struct {
	Version int `json:"version"`
	Checks  []struct {
		Claim  string `json:"claim"`
		Role   string `json:"role"`
		Label  string `json:"label"`
		Passed bool   `json:"passed"`
		Exact  bool   `json:"exact"`
		Waived bool   `json:"waived"`
	} `json:"checks"`
	Verdict *struct {
		Claim   string `json:"claim"`
		Verdict string `json:"verdict"`
		Finding string `json:"finding"`
	} `json:"verdict"`
	Setting  string `json:"setting"`
	Progress bool   `json:"progress"`
}

const recordVersion = 1

// RecordOf returns the record of an output, which is empty for most outputs.
func RecordOf(o *ipynb.Output) (Record, error) {
	var r Record
	text, ok := o.Metadata["convspectra"].(string)
	if !ok {
		return r, nil
	}
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		return Record{}, fmt.Errorf("the record of an output is damaged: %w", err)
	}
	if r.Version != recordVersion {
		return Record{}, fmt.Errorf("the record of an output has version %d, not %d", r.Version, recordVersion)
	}
	return r, nil
}
