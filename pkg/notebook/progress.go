package notebook

import (
	"fmt"
	"html"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
)

// progressInterval is the least time between two drawings of a bar.
const progressInterval = 200 * time.Millisecond

// Progress returns a callback that draws a live bar with the given label. The
// bar appears only if the work takes a while, goes when done reaches total,
// and is never kept by the headless runner. Outside a kernel it prints a line
// on standard error for each tenth of the work. The callback may be called
// from several goroutines, and may serve one job after another.
func Progress(label string) func(done, total int) {
	b := &bar{page: current, label: label, id: gonbui.UniqueId(), now: time.Now, drawn: time.Now()}
	return b.update
}

type bar struct {
	page  *page
	label string
	id    string
	now   func() time.Time

	mu      sync.Mutex
	drawn   time.Time
	visible bool
	tenth   int
}

func (b *bar) update(done, total int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if done >= total {
		if b.visible {
			b.page.send(display{id: b.id, record: &record{Progress: true}})
		}
		b.visible, b.tenth = false, 0
		return
	}
	if b.now().Sub(b.drawn) < progressInterval {
		return
	}
	b.drawn = b.now()
	text := fmt.Sprintf("%s: %d of %d", b.label, done, total)
	if b.page.send == nil {
		if tenth := 10 * done / max(total, 1); tenth > b.tenth {
			b.tenth = tenth
			fmt.Fprintln(b.page.stderr, text)
		}
		return
	}
	b.visible = true
	b.page.send(display{
		id:     b.id,
		text:   text,
		html:   fmt.Sprintf(`<progress value="%d" max="%d"></progress> %s`, done, total, html.EscapeString(text)),
		record: &record{Progress: true},
	})
}
