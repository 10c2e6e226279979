package claims

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"path"
	"strconv"
	"strings"
)

// PageFile is where a checkout keeps the page that [List.Page] writes.
const PageFile = "docs/claims.md"

// Rows returns a header and a row for each claim.
func Rows(claims []*Claim) [][]string {
	rows := [][]string{{"id", "verdict", "checks", "failed", "notebook", "basis"}}
	for _, c := range claims {
		rows = append(rows, []string{c.ID, c.Verdict, strconv.Itoa(c.Checks), strconv.Itoa(c.Failed), c.Notebook, c.Basis})
	}
	return rows
}

// CSV returns [Rows] as CSV.
func CSV(claims []*Claim) []byte {
	var b bytes.Buffer
	_ = csv.NewWriter(&b).WriteAll(Rows(claims)) // A bytes.Buffer does not fail.
	return b.Bytes()
}

const introduction = `# Claims

Each statement of the two papers is settled by checks in a notebook. ` + "`scripts/run --update`" + ` writes this page from their verdicts.

**One rule.** A verdict is on what the statement itself asserts, with each symbol given its one evident meaning. A slip of notation, or in
a proof, does not count against it. A wrong constant or a missing hypothesis does, even where it is likely a misprint.

| Verdict | Meaning | Statements |
|---|---|--:|
| holds | True as printed. The notebook notes any slip. | %d |
| sharpened | True as printed, but it says nothing. The notebook checks a stronger form. | %d |
| corrected | False as printed, and true with another constant or hypothesis. | %d |
| refuted | A claimed rate is false, and only a weaker one holds. | %d |

For the last two, the notebook shows the printed form failing and the repair passing, and [the errata](errata.md) give the causes.

| Basis | The verdict rests on |
|---|---|
| exact | a counterexample to the printed form, in rationals or rigorous enclosures |
| proof | a short proof in the notebook, whose steps its cells check |
| numerical | floating point, which is evidence and no proof. Only a figure is corrected on this basis |
`

// papers has the heading for each prefix of an id.
var papers = map[string]string{
	"geifman": "Geifman, Galun, Jacobs and Basri (2022)",
	"favero":  "Favero, Cagnetta and Wyart (2021)",
}

// Page returns the verdicts on the list's statements as Markdown. It holds
// nothing measured, and so is the same for every seed and machine.
func (l List) Page(claims []*Claim) []byte {
	byID := map[string]*Claim{}
	for _, c := range claims {
		byID[c.ID] = c
	}
	var tables strings.Builder
	count := map[string]int{}
	previous := ""
	for i, s := range l {
		paper, _, _ := strings.Cut(s.ID, "/")
		if i == 0 || paper != previous {
			fmt.Fprintf(&tables, "\n## %s\n\n| Claim | Subject | Verdict | Basis | Finding | Notebook |\n|---|---|---|---|---|---|\n", cmp.Or(papers[paper], paper))
			previous = paper
		}
		c, link := byID[s.ID], ""
		if c == nil {
			c = &Claim{Verdict: Unsettled}
		} else {
			link = fmt.Sprintf("[%s](../%s)", strings.TrimSuffix(path.Base(c.Notebook), ".ipynb"), c.Notebook)
		}
		count[c.Verdict]++
		fmt.Fprintf(&tables, "| %s | %s | %s | %s | %s | %s |\n", s.ID, tableText(s.Subject), c.Verdict, c.Basis, tableText(c.Finding), link)
	}
	return fmt.Appendf(nil, introduction+"%s", count["holds"], count["sharpened"], count["corrected"], count["refuted"], tables.String())
}

// plainTeX respells whatever Markdown would take for the end of a cell, an escape,
// emphasis or a tag. GitHub reads the Markdown before the mathematics, and its own
// remedy, $`…`$, makes JupyterLab lose whole rows.
var plainTeX = strings.NewReplacer(
	`\|`, `\Vert{}`, "|", `\vert{}`, `\{`, `\lbrace{}`, `\}`, `\rbrace{}`, "*", `\ast{}`,
	`\,`, " ", `\;`, " ", `\:`, " ", `\!`, " ", "_", " _ ", "<", " < ",
)

// tableText fits Markdown, and the LaTeX in it, into a cell of a table.
func tableText(markdown string) string {
	parts := strings.Split(markdown, "$")
	for i, part := range parts {
		if i%2 == 0 {
			parts[i] = strings.ReplaceAll(part, "|", `\|`)
		} else {
			parts[i] = strings.TrimSpace(plainTeX.Replace(part))
		}
	}
	return strings.Join(parts, "$")
}
