// Package ipynb reads and writes Jupyter notebooks, in version 4 of nbformat
// and in the layout that Jupyter itself writes, so that diffs stay small.
package ipynb

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
)

// A Notebook is an .ipynb file.
type Notebook struct {
	Cells    []*Cell        `json:"cells"`
	Metadata map[string]any `json:"metadata"`
	Major    int            `json:"nbformat"`
	Minor    int            `json:"nbformat_minor"`
}

// A Cell is a cell of code, Markdown or raw text. Only code has a count and outputs.
type Cell struct {
	Attachments json.RawMessage `json:"attachments"`
	Type        string          `json:"cell_type"`
	Count       *int            `json:"execution_count"`
	ID          string          `json:"id"`
	Metadata    map[string]any  `json:"metadata"`
	Outputs     []*Output       `json:"outputs"`
	Source      Text            `json:"source"`
}

// An Output is a stream of text, a display or an error.
type Output struct {
	Data      map[string]any `json:"data"`
	ErrName   string         `json:"ename"`
	ErrValue  string         `json:"evalue"`
	Count     *int           `json:"execution_count"`
	Metadata  map[string]any `json:"metadata"`
	Name      string         `json:"name"`
	Type      string         `json:"output_type"`
	Text      Text           `json:"text"`
	Traceback []string       `json:"traceback"`
}

// Text is a string that is stored as a list of lines.
type Text string

// Read reads the notebook at path.
func Read(path string) (*Notebook, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var n Notebook
	if err := json.Unmarshal(data, &n); err != nil {
		return nil, fmt.Errorf("%s is not a notebook: %w", path, err)
	}
	if n.Major != 4 {
		return nil, fmt.Errorf("%s is not a notebook in version 4 of nbformat", path)
	}
	for i, c := range n.Cells {
		if c == nil || slices.Contains(c.Outputs, nil) {
			return nil, fmt.Errorf("%s is not a notebook: cell %d, or an output of it, is null", path, i+1)
		}
	}
	n.Metadata = orEmpty(n.Metadata)
	return &n, nil
}

// Write writes the notebook to path, whole or not at all.
func (n *Notebook) Write(path string) error {
	data, err := marshal(n)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o644)
}

// Code returns the code cells that are not blank: those that Jupyter numbers.
func (n *Notebook) Code() []*Cell {
	var code []*Cell
	for _, c := range n.Cells {
		if c.Type == "code" && strings.TrimSpace(string(c.Source)) != "" {
			code = append(code, c)
		}
	}
	return code
}

// Content returns a display's data of the given MIME type, or "" if it has none.
func (o *Output) Content(mime string) string {
	switch v := o.Data[mime].(type) {
	case string:
		return v
	case []any:
		var b strings.Builder
		for _, line := range v {
			fmt.Fprint(&b, line)
		}
		return b.String()
	}
	return ""
}

// MarshalJSON writes the keys that the cell's type allows.
func (c *Cell) MarshalJSON() ([]byte, error) {
	m := map[string]any{"cell_type": c.Type, "metadata": orEmpty(c.Metadata), "source": c.Source}
	if c.ID != "" {
		m["id"] = c.ID
	}
	if c.Attachments != nil {
		m["attachments"] = c.Attachments
	}
	if c.Type == "code" {
		m["execution_count"] = c.Count
		m["outputs"] = append([]*Output{}, c.Outputs...)
	}
	return marshal(m)
}

// MarshalJSON writes the keys that the output's type allows.
func (o *Output) MarshalJSON() ([]byte, error) {
	m := map[string]any{"output_type": o.Type}
	switch o.Type {
	case "stream":
		m["name"], m["text"] = o.Name, o.Text
	case "error":
		m["ename"], m["evalue"], m["traceback"] = o.ErrName, o.ErrValue, append([]string{}, o.Traceback...)
	default:
		data := map[string]any{}
		for mime, v := range o.Data {
			if strings.HasPrefix(mime, "text/") {
				v = Text(o.Content(mime))
			}
			data[mime] = v
		}
		m["data"], m["metadata"] = data, orEmpty(o.Metadata)
		if o.Type == "execute_result" {
			m["execution_count"] = o.Count
		}
	}
	return marshal(m)
}

// MarshalJSON writes a list of lines.
func (t Text) MarshalJSON() ([]byte, error) {
	return marshal(slices.AppendSeq([]string{}, strings.Lines(string(t))))
}

// UnmarshalJSON reads a string or a list of lines.
func (t *Text) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) == nil {
		*t = Text(strings.Join(lines, ""))
		return nil
	}
	return json.Unmarshal(data, (*string)(t))
}

// marshal is json.Marshal with Jupyter's indentation, and no escaping of HTML.
func marshal(v any) ([]byte, error) {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	e.SetIndent("", " ")
	err := e.Encode(v)
	return b.Bytes(), err
}

func orEmpty(m map[string]any) map[string]any {
	if m == nil {
		return map[string]any{}
	}
	return m
}
