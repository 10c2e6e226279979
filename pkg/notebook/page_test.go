package notebook

import (
	"encoding/json"
	"errors"
	"image"
	"image/png"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// A cellRun is what a cell did. The tests of the headless runner make the same
// calls in the real kernel.
type cellRun struct {
	displays       []display
	stdout, stderr strings.Builder
	failed         bool
}

type exited struct{}

// runCell runs body as a new process would in the kernel whose temporary folder
// is dir, or outside a kernel if dir is empty.
func runCell(dir string, body func()) (r *cellRun) {
	r = new(cellRun)
	saved := current
	current = &page{stdout: &r.stdout, stderr: &r.stderr, exit: func(int) { panic(exited{}) }, ledger: ledger{dir: dir}}
	if dir != "" {
		current.send = func(d display) { r.displays = append(r.displays, d) }
	}
	defer func() {
		current = saved
		switch v := recover(); v {
		case nil:
		case exited{}:
			r.failed = true
		default:
			panic(v)
		}
	}()
	body()
	return r
}

func (r *cellRun) last() display { return r.displays[len(r.displays)-1] }

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

type pictureFunc func(io.Writer) error

func (f pictureFunc) WritePNG(w io.Writer) error { return f(w) }

func TestShow(t *testing.T) {
	picture := pictureFunc(func(w io.Writer) error { return png.Encode(w, image.NewGray(image.Rect(0, 0, 3, 2))) })
	data, _ := runCell(t.TempDir(), func() { Show(picture) }).last().message().Data[protocol.MIMEImagePNG].([]byte)
	if !strings.HasPrefix(string(data), "\x89PNG") {
		t.Errorf("the display holds %q, not a PNG", data)
	}
	contains(t, runCell("", func() { Show(picture) }).stdout.String(), "3×2")

	for name, bad := range map[string]pictureFunc{
		"an error": func(io.Writer) error { return errors.New("no data") },
		"no image": func(io.Writer) error { return nil },
	} {
		if r := runCell(t.TempDir(), func() { Show(bad) }); !r.failed || r.displays != nil {
			t.Errorf("%s: the cell went on", name)
		}
	}
}

func TestMarkupStaysText(t *testing.T) {
	r := runCell(t.TempDir(), func() {
		table := NewTable("<i>", "λₖ")
		table.Row("<b>50% & 10⁻⁹", 1234567.0)
		table.Show()
		Check().Near("<script>", 1, 1, 0)
	})
	contains(t, r.displays[0].html, "&lt;i&gt;", "λₖ", "&lt;b&gt;50% &amp; 10⁻⁹", ">1234567<")
	contains(t, r.displays[0].text, "<b>50% & 10⁻⁹")
	contains(t, r.displays[1].html, "&lt;script&gt;")
}

func TestRowOfTheWrongLength(t *testing.T) {
	r := runCell("", func() { NewTable("a", "b").Row(1) })
	contains(t, r.stderr.String(), "1 values", "2 columns")
}

func TestMarkdownIsNotAFormat(t *testing.T) {
	const text = `50% of $\lambda_k$`
	if got := runCell(t.TempDir(), func() { Markdown(text) }).last().message().Data[protocol.MIMETextMarkdown]; got != text {
		t.Errorf("got %q", got)
	}
}

func TestMust(t *testing.T) {
	if a, b := Must2(Must(1, nil), "b", nil); a != 1 || b != "b" {
		t.Errorf("got %v, %v", a, b)
	}
	err := errors.New("no such file")
	for _, body := range []func(){func() { Must(1, err) }, func() { Must2(1, 2, err) }, func() { MustOK(err) }} {
		if r := runCell("", body); !r.failed || r.stderr.String() != "error: no such file\n" {
			t.Errorf("failed: %v, with %q", r.failed, r.stderr.String())
		}
	}
}

// The runner is in another module, and reads exactly this.
func TestRecordFormat(t *testing.T) {
	r := runCell(t.TempDir(), func() {
		Claim("x/1").Equal("a", 1, 1)
		Claim("x/1").Printed().Equal("b", 1, 2)
		Claim("x/1").Refuted("It is\n\tfalse.")
	})
	for i, want := range []string{
		`{"version":1,"checks":[{"claim":"x/1","label":"a","passed":true}]}`,
		`{"version":1,"checks":[{"claim":"x/1","label":"a","passed":true},{"claim":"x/1","role":"printed","label":"b","passed":true}]}`,
		`{"version":1,"verdict":{"claim":"x/1","verdict":"refuted","finding":"It is false."}}`,
	} {
		if got, _ := r.displays[i].message().Metadata["convspectra"].(string); got != want || !json.Valid([]byte(got)) {
			t.Errorf("display %d has the record %s, want %s", i, got, want)
		}
	}
}

// tickingBar returns a bar whose clock gains step at each reading.
func tickingBar(step time.Duration) *bar {
	var clock time.Time
	return &bar{page: current, label: "<work>", id: "bar", now: func() time.Time {
		clock = clock.Add(step)
		return clock
	}}
}

func TestProgress(t *testing.T) {
	work := func(step time.Duration) func() {
		return func() {
			b := tickingBar(step)
			for done := range 101 {
				b.update(done, 100)
			}
		}
	}
	if r := runCell(t.TempDir(), work(time.Microsecond)); r.displays != nil {
		t.Errorf("quick work drew %d bars", len(r.displays))
	}

	r := runCell(t.TempDir(), work(progressInterval/10))
	if n := len(r.displays); n < 5 || n > 11 {
		t.Errorf("work of ten intervals drew %d bars", n)
	}
	contains(t, r.displays[0].html, `<progress value="9" max="100">`, "&lt;work&gt;")
	for _, d := range r.displays {
		if d.id != "bar" || !d.record.Progress {
			t.Errorf("%+v would be kept", d)
		}
	}
	if d := r.last(); d.text != "" || d.html != "" {
		t.Errorf("the finished bar shows %+v", d)
	}

	r = runCell("", work(time.Second))
	if lines := strings.Count(r.stderr.String(), "\n"); lines != 9 || r.stdout.Len() > 0 {
		t.Errorf("outside a kernel: %d lines, and %q on standard output", lines, r.stdout.String())
	}
}

func TestProgressFromSeveralGoroutines(t *testing.T) {
	r := runCell(t.TempDir(), func() {
		b := tickingBar(time.Second)
		var group sync.WaitGroup
		for done := range 8 {
			group.Go(func() { b.update(done, 8) })
		}
		group.Wait()
	})
	if len(r.displays) != 8 {
		t.Errorf("8 slow steps drew %d bars", len(r.displays))
	}
}
