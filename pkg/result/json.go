package result

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/big"
	"runtime/debug"
	"slices"
	"strings"
	"unicode/utf8"
)

// jsonFormat names the layout of a .json table, which docs/cli.md describes.
// Fields may be added within a version. Any other change needs a new one.
const jsonFormat = "convspectra-table/1"

// An Origin says what made a table.
type Origin struct {
	Command  []string // as typed
	Seed     *uint64  // nil if nothing was random
	Messages []string // the summaries and warnings
}

// programVersion returns the version that the Go tool stamped on this program. For a
// build in a clone it names the commit.
func programVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// WriteJSON writes the table and its origin in the format convspectra-table/1. It writes a row
// to a line, so that a large matrix is not held twice.
func (t *Table) WriteJSON(w io.Writer, from Origin) error {
	var seed any
	if from.Seed != nil {
		seed = jsonCell(*from.Seed)
	}
	head, err := json.MarshalIndent(struct {
		Format   string   `json:"format"`
		Version  string   `json:"version"`
		Command  []string `json:"command"`
		Seed     any      `json:"seed"`
		Messages []string `json:"messages"`
		Columns  []string `json:"columns"`
	}{
		jsonFormat, programVersion(), jsonTexts(from.Command), seed,
		jsonTexts(append([]string{}, from.Messages...)), jsonTexts(t.Columns),
	}, "", "  ")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w) // it keeps its first error
	_, _ = fmt.Fprintf(out, "%s,\n  \"rows\": [", head[:len(head)-len("\n}")])
	rows, columns := t.Dims()
	row, separator := make([]any, columns), ""
	for i := range rows {
		for j := range row {
			row[j] = jsonCell(t.Cell(i, j))
		}
		line, err := json.Marshal(row)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "%s\n    %s", separator, line); err != nil {
			return err
		}
		separator = ","
	}
	_, _ = out.WriteString("\n  ]\n}\n")
	return out.Flush()
}

// jsonCell returns a value that any reader of JSON gets back exactly. Numbers that
// JSON lacks, and integers that a float64 may round, become strings.
func jsonCell(cell any) any {
	var whole *big.Int
	switch v := cell.(type) {
	case nil, bool:
		return v
	case string:
		return jsonText(v)
	case float64:
		switch {
		case math.IsNaN(v):
			return "NaN"
		case math.IsInf(v, 1):
			return "Infinity"
		case math.IsInf(v, -1):
			return "-Infinity"
		}
		return json.Number(Format(v))
	case int:
		whole = big.NewInt(int64(v))
	case uint64:
		whole = new(big.Int).SetUint64(v)
	case *big.Int:
		whole = v
	default:
		return fmt.Sprint(v)
	}
	if whole.BitLen() > 53 {
		return whole.String()
	}
	return json.Number(whole.String())
}

// jsonText spells each byte that is not UTF-8 as the text \xe9. JSON cannot hold such bytes, and
// encoding/json would give them all one character.
func jsonText(text string) string {
	var b strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&b, `\x%02x`, text[0])
		} else {
			b.WriteRune(r)
		}
		text = text[size:]
	}
	return b.String()
}

func jsonTexts(texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = jsonText(text)
	}
	return texts
}
