package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	barInterval  = 200 * time.Millisecond // between drawings; work that ends sooner shows no bar
	lineInterval = 10 * time.Second       // between plain lines
)

// progress reports on a stage of the work: as a bar with the time left when standard error
// is a terminal, and otherwise as a plain line every few seconds. It is safe for concurrent use.
func (c *console) progress(stage string, done, total int) {
	if c.Quiet {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bar == nil || total == 0 {
		c.bar.clear()
		file, ok := c.stderr.(*os.File)
		c.bar = newMeter(c.stderr, stage, ok && term.IsTerminal(int(file.Fd())), time.Now())
	}
	c.bar.update(done, total, time.Now())
}

func (c *console) endProgress() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bar.clear()
	c.bar = nil
}

// A meter shows the progress of one stage.
type meter struct {
	w        io.Writer
	label    string
	terminal bool
	bar      *progressbar.ProgressBar

	start, shown time.Time
	// The time left is estimated from the work done since the first report,
	// which may count trials found in a store, and so done in no time.
	first     time.Time
	firstDone int
}

func newMeter(w io.Writer, label string, terminal bool, now time.Time) *meter {
	return &meter{w: w, label: label, terminal: terminal, start: now, shown: now}
}

func (m *meter) update(done, total int, now time.Time) {
	if total <= 0 {
		return
	}
	done = min(max(done, 0), total)
	if m.first.IsZero() || done < m.firstDone {
		m.first, m.firstDone = now, done
	}
	if m.terminal {
		if now.Sub(m.shown) >= barInterval {
			m.shown = now
			m.draw(done, total, now)
		}
		return
	}
	// A stage that has printed a line also says that it has ended.
	ended := done == total && m.shown.After(m.start)
	if ended || now.Sub(m.shown) >= lineInterval {
		m.shown = now
		_, _ = fmt.Fprintf(m.w, "%s: %.0f%%, %s\n", m.label, 100*float64(done)/float64(total), m.times(done, total, now))
	}
}

func (m *meter) draw(done, total int, now time.Time) {
	if m.bar == nil || m.bar.GetMax() != total || m.bar.IsFinished() && done < total {
		m.clear()
		m.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(m.w),
			progressbar.OptionSetWidth(25),
			progressbar.OptionShowDescriptionAtLineEnd(),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false),
			progressbar.OptionClearOnFinish())
	}
	m.bar.Describe(m.label + ": " + m.times(done, total, now))
	_ = m.bar.Set(done)
}

// times gives the time spent and, where it can be estimated, the time left.
func (m *meter) times(done, total int, now time.Time) string {
	text := now.Sub(m.start).Round(time.Second).String() + " so far"
	if done > m.firstDone && done < total {
		left := float64(now.Sub(m.first)) * float64(total-done) / float64(done-m.firstDone)
		text += ", " + time.Duration(left).Round(time.Second).String() + " left"
	}
	return text
}

// clear wipes the bar off the terminal. The next update draws it again.
func (m *meter) clear() {
	if m != nil && m.bar != nil {
		_ = m.bar.Clear()
	}
}
