package main

import (
	"fmt"
	"go/format"
	"io"
	"regexp"
	"strings"

	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

var (
	// special matches a magic or a shell command, with its continuation lines.
	special = regexp.MustCompile(`(?m)^[%!](?:.*\\\n)*.*\n?`)
	// cellMagic matches a cell, such as %%writefile, that is not Go.
	cellMagic = regexp.MustCompile(`^%%\w`)
)

// formatCell applies gofmt to the Go between a cell's special lines. The
// statements after %% are not indented.
func formatCell(source string) string {
	if cellMagic.MatchString(source) {
		return source
	}
	var b strings.Builder
	from, inMain := 0, false
	for _, span := range special.FindAllStringIndex(source, -1) {
		line := source[span[0]:span[1]]
		b.WriteString(formatGo(source[from:span[0]], inMain))
		b.WriteString(line)
		inMain = inMain || strings.HasPrefix(line, "%%") || strings.HasPrefix(line, "%main")
		from = span[1]
	}
	b.WriteString(formatGo(source[from:], inMain))
	return b.String()
}

// formatGo formats declarations or statements, and keeps the line breaks around
// them. What does not parse is left for the compiler to explain.
func formatGo(code string, statements bool) string {
	core := strings.TrimSpace(code)
	if core == "" {
		return code
	}
	// Only in a whole file are imports sorted.
	clause := "package main\n\n"
	if statements {
		clause = ""
	}
	formatted, err := format.Source([]byte(clause + core))
	if err != nil {
		return code
	}
	before, after, _ := strings.Cut(code, core)
	breaks := func(space string) string { return strings.Repeat("\n", strings.Count(space, "\n")) }
	return breaks(before) + strings.TrimSpace(strings.TrimPrefix(string(formatted), clause)) + breaks(after)
}

// formatAll rewrites the notebooks that have a cell to format.
func formatAll(jobs []*job, log io.Writer) error {
	for _, j := range jobs {
		changed := false
		for _, cell := range j.notebook.Code() {
			formatted := ipynb.Text(formatCell(string(cell.Source)))
			changed = changed || formatted != cell.Source
			cell.Source = formatted
		}
		if !changed {
			continue
		}
		if err := j.notebook.Write(j.path); err != nil {
			return err
		}
		fmt.Fprintln(log, "formatted", j.name)
	}
	return nil
}
