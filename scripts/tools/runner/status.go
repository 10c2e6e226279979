package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"golang.org/x/term"

	"github.com/convspectra/convspectra/scripts/tools/internal/claims"
)

// A status prints a line for each finished notebook. On a terminal it keeps a
// last line that says which cells are running.
type status struct {
	w     io.Writer
	width int // Of the terminal, or 0.
	total int

	mu     sync.Mutex
	done   int
	active map[string]string
}

func newStatus(w io.Writer, total int) *status {
	s := &status{w: w, total: total, active: map[string]string{}}
	if f, ok := w.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		s.width, _, _ = term.GetSize(int(f.Fd())) // It fails, with 0, on anything but a terminal.
	}
	fmt.Fprintf(w, "%s to go\n", count(total, "notebook"))
	return s
}

func (s *status) running(j *job, cell, cells int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.active[j.name] = fmt.Sprintf("%s: cell %d of %d", strings.TrimSuffix(filepath.Base(j.name), ".ipynb"), cell, cells)
	s.print("")
}

func (s *status) finished(j *job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.active, j.name)
	s.done++
	outcome := "ok"
	if j.failures != nil {
		outcome = "FAIL"
	}
	text := fmt.Sprintf("[%*d/%d] %-4s %-52s %5.1f s, %s", len(fmt.Sprint(s.total)), s.done, s.total,
		outcome, j.name, j.total.Seconds(), count(j.tally.Checks, "check"))
	if j.slowestCell > 0 {
		text += fmt.Sprintf("; slowest: cell %d, %.1f s", j.slowestCell, j.slowest.Seconds())
	}
	for _, w := range j.warnings {
		text += "\nwarning: " + w.Error()
	}
	s.print(indent(text) + "\n")
}

// print prints text above the line of running cells.
func (s *status) print(text string) {
	if s.width > 0 {
		line := []rune(strings.Join(slices.Sorted(maps.Values(s.active)), ";  "))
		text = "\r\x1b[K" + text + string(line[:min(len(line), s.width-1)])
	}
	fmt.Fprint(s.w, text)
}

// summarize prints the table of claims, and the totals.
func summarize(w io.Writer, jobs []*job, found []*claims.Claim, took time.Duration) {
	verdicts := map[string]int{}
	if found != nil {
		fmt.Fprintln(w)
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		for _, row := range claims.Rows(found) {
			fmt.Fprintln(table, strings.Join(row, "\t"))
		}
		_ = table.Flush() // As with every other line printed, a failure changes nothing.
		for _, c := range found {
			verdicts[c.Verdict]++
		}
	}
	fmt.Fprintln(w)
	checks, failed, settings := 0, 0, []string{""}
	for _, j := range jobs {
		if !slices.Contains(settings, j.tally.Setting) {
			settings = append(settings, j.tally.Setting)
			fmt.Fprintln(w, j.tally.Setting)
		}
		checks += j.tally.Checks
		failed += j.tally.Failed
	}
	var parts []string
	for _, v := range []string{"holds", "sharpened", "corrected", "refuted", "withheld", claims.Failed, claims.Unsettled} {
		if verdicts[v] > 0 {
			parts = append(parts, fmt.Sprintf("%s: %d", v, verdicts[v]))
		}
	}
	breakdown := ""
	if parts != nil {
		breakdown = " (" + strings.Join(parts, ", ") + ")"
	}
	fmt.Fprintf(w, "%s%s; %s, %d failed; %s in %.0f s\n",
		count(len(found), "claim"), breakdown, count(checks, "check"), failed, count(len(jobs), "notebook"), took.Seconds())
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// indent indents all the lines of text but the first.
func indent(text string) string {
	return strings.ReplaceAll(text, "\n", "\n    ")
}
