package notebook

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// recordKey is the metadata key of a display's record.
const recordKey = "convspectra"

// recordVersion is the version of the format of records and of the ledger.
const recordVersion = 1

// A record is what a display tells the headless runner.
type record struct {
	Version  int      `json:"version"`
	Checks   []result `json:"checks,omitempty"`
	Verdict  *verdict `json:"verdict,omitempty"`
	Setting  string   `json:"setting,omitempty"`  // What Start shows.
	Progress bool     `json:"progress,omitempty"` // The display is a progress bar, which the runner discards.
}

// A display is one output of a cell, in as many forms as it has.
type display struct {
	id       string // Displays with the same id replace each other.
	text     string
	html     string
	markdown string
	png      []byte
	record   *record
}

// A page is where a cell's output goes.
type page struct {
	send   func(display) // It is nil outside a kernel.
	stdout io.Writer
	stderr io.Writer
	exit   func(status int)

	mu     sync.Mutex
	ledger ledger
	open   checkTable // The table that the next check joins.
}

// current is the page of this process. Tests replace it.
var current = newPage()

func newPage() *page {
	p := &page{stdout: stdout{}, stderr: os.Stderr, exit: os.Exit}
	if gonbui.IsNotebook {
		p.send = sendToKernel
		p.ledger.dir = os.Getenv(protocol.GONB_TMP_DIR_ENV)
	}
	return p
}

// stdout looks up os.Stdout at each write, since Go's example tests replace it.
type stdout struct{}

func (stdout) Write(b []byte) (int, error) { return os.Stdout.Write(b) }

// show adds d to the page, below any checks so far.
func (p *page) show(d display) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.open = checkTable{}
	if p.send == nil {
		fmt.Fprintln(p.stdout, d.text)
		return
	}
	p.send(d)
}

// fatalf ends the cell with an error.
func (p *page) fatalf(format string, args ...any) {
	fmt.Fprintf(p.stderr, format+"\n", args...)
	p.exit(1)
}

func sendToKernel(d display) {
	gonbui.SendData(d.message())
	// Without this the process may end first, and the display be lost.
	gonbui.Sync()
	if err := gonbui.Error(); err != nil {
		fmt.Fprintln(os.Stderr, "notebook: cannot reach the kernel:", err)
		os.Exit(1)
	}
}

// message returns d in GoNB's form.
func (d display) message() *protocol.DisplayData {
	m := &protocol.DisplayData{
		DisplayID: d.id,
		Data:      map[protocol.MIMEType]any{protocol.MIMETextPlain: d.text},
		Metadata:  map[string]any{},
	}
	if d.html != "" {
		m.Data[protocol.MIMETextHTML] = d.html
	}
	if d.markdown != "" {
		m.Data[protocol.MIMETextMarkdown] = d.markdown
	}
	if d.png != nil {
		m.Data[protocol.MIMEImagePNG] = d.png
	}
	if d.record != nil {
		// GoNB's pipe carries only a few fixed types, so the record goes as a
		// string. Its fields are strings and booleans, which always encode.
		d.record.Version = recordVersion
		text, _ := json.Marshal(d.record)
		m.Metadata[recordKey] = string(text)
	}
	return m
}
