package result

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// WriteCSV writes the table with commas. Numbers are exact, and no spreadsheet takes a text for a formula.
func (t *Table) WriteCSV(w io.Writer) error { return t.writeText(w, ',') }

// WriteTSV is [Table.WriteCSV] with tabs.
func (t *Table) WriteTSV(w io.Writer) error { return t.writeText(w, '\t') }

func (t *Table) writeText(w io.Writer, separator rune) error {
	out := csv.NewWriter(w)
	out.Comma = separator
	rows, columns := t.Dims()
	record := make([]string, columns)
	if t.Columns != nil {
		for j, name := range t.Columns {
			record[j] = escapeFormula(name)
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	for i := range rows {
		for j := range record {
			if t.Matrix != nil {
				record[j] = Format(t.Matrix.At(i, j))
			} else {
				record[j] = formatCell(t.Rows[i][j])
			}
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// Format gives the shortest text that reads back as v.
func Format(v float64) string {
	if v == math.Trunc(v) && math.Abs(v) < 1e15 {
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

func formatCell(cell any) string {
	switch v := cell.(type) {
	case nil:
		return ""
	case float64:
		return Format(v)
	}
	return escapeFormula(fmt.Sprint(cell))
}

// escapeFormula puts an apostrophe before text that a spreadsheet would run as a formula.
func escapeFormula(text string) string {
	trimmed := strings.TrimLeft(text, " \t\r\n")
	if trimmed == "" || !strings.ContainsAny(trimmed[:1], "=+-@") {
		return text
	}
	// Numbers are safe, and so are multi-indices such as -1:2.
	if !slices.ContainsFunc(strings.Split(text, ":"), func(part string) bool { return isWord(part) || strings.ContainsAny(part, "iInN") }) {
		return text
	}
	return "'" + text
}

func isWord(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err != nil
}
