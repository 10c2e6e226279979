package notebook

import (
	"fmt"
	"html"
	"strconv"
	"strings"
	"text/tabwriter"
)

// A Table collects rows to be shown together. Its cells are text: markup in
// them is escaped.
type Table struct {
	header []string
	rows   [][]tableCell
}

type tableCell struct {
	text  string
	style string // CSS, from this package only.
}

const (
	// Only text wraps. A browser would break 1e-07 at its minus sign.
	styleText   = "text-align:left"
	styleNumber = "text-align:right;white-space:nowrap"
	// These two are legible on light and on dark themes.
	styleGood = "text-align:left;white-space:nowrap;color:#2e8b57"
	styleBad  = "text-align:left;color:#d9432f;font-weight:bold"
)

// NewTable returns an empty table with the given column headings.
func NewTable(header ...string) *Table {
	return &Table{header: header}
}

// Row adds a row, with one value for each column. A float64 is shown to six
// digits, and anything else as [fmt.Sprint] gives it.
func (t *Table) Row(values ...any) {
	if len(values) != len(t.header) {
		current.fatalf("error: a row of %d values in a table of %d columns", len(values), len(t.header))
	}
	row := make([]tableCell, len(values))
	for i, v := range values {
		switch v := v.(type) {
		case float64:
			row[i] = tableCell{number(v, 6), styleNumber}
		case string, error:
			row[i] = tableCell{fmt.Sprint(v), styleText}
		default:
			row[i] = tableCell{fmt.Sprint(v), styleNumber}
		}
	}
	t.rows = append(t.rows, row)
}

// Show shows the table.
func (t *Table) Show() {
	current.show(display{text: t.text(), html: t.html()})
}

func (t *Table) text() string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, strings.Join(t.header, "\t"))
	for _, row := range t.rows {
		texts := make([]string, len(row))
		for i, c := range row {
			texts[i] = c.text
		}
		fmt.Fprintln(w, strings.Join(texts, "\t"))
	}
	_ = w.Flush() // A strings.Builder does not fail.
	return strings.TrimSuffix(b.String(), "\n")
}

func (t *Table) html() string {
	var b strings.Builder
	b.WriteString("<table>\n<thead><tr>")
	for i, h := range t.header {
		style := styleText
		if len(t.rows) > 0 && t.rows[0][i].style == styleNumber {
			style = styleNumber
		}
		fmt.Fprintf(&b, `<th style="%s">%s</th>`, style, html.EscapeString(h))
	}
	b.WriteString("</tr></thead>\n<tbody>\n")
	for _, row := range t.rows {
		b.WriteString("<tr>")
		for _, c := range row {
			fmt.Fprintf(&b, `<td style="%s">%s</td>`, c.style, html.EscapeString(c.text))
		}
		b.WriteString("</tr>\n")
	}
	b.WriteString("</tbody>\n</table>")
	return b.String()
}

// number formats x to the given number of digits, and whole numbers in full.
func number(x float64, digits int) string {
	if x > -1e9 && x < 1e9 && x == float64(int64(x)) {
		return strconv.FormatInt(int64(x), 10)
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}
