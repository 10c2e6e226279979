package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const checkoutRoot = "../../.."

// A playground is its page in a tab, and the command that its results are held to.
type playground struct {
	tab     context.Context
	address string
	bin     string // the folder of the command
}

// A display is what the page shows. What is hidden is empty.
type display struct {
	State, Error, Table, Command, Notes, Query string
	Drawn                                      bool
}

const readDisplay = `(() => {
	const part = name => document.getElementById("playground-" + name);
	const text = name => part(name).closest("[hidden]") ? "" : part(name).textContent;
	return {
		State: part("page").dataset.state, Error: text("error"), Table: text("table"), Command: text("command"), Query: location.search,
		Notes: [...part("notes").children].map(note => note.textContent + "\n").join(""),
		Drawn: part("figure").checkVisibility() && part("figure").naturalWidth > 0,
	};
})()`

func (p playground) do(t *testing.T, steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(p.tab, steps...); err != nil {
		t.Fatal(err)
	}
}

func evaluate[T any](t *testing.T, p playground, expression string) T {
	t.Helper()
	value, err := chromedp.Run(p.tab, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// follow goes to an address within the loaded page, as the browser's Back and Forward do.
func (p playground) follow(t *testing.T, query string) {
	t.Helper()
	evaluate[bool](t, p, fmt.Sprintf(`history.pushState(null, "", %q); dispatchEvent(new PopStateEvent("popstate"))`, "?"+query))
}

// await returns the display once a condition on it, which it knows as d, holds.
func (p playground) await(t *testing.T, condition string) display {
	t.Helper()
	return evaluate[display](t, p, `(async () => {
		for (;;) {
			const d = `+readDisplay+`;
			if (`+condition+`) return d;
			await new Promise(resolve => setTimeout(resolve, 20));
		}
	})()`)
}

func (p playground) settled(t *testing.T) display {
	t.Helper()
	return p.await(t, `d.State != "busy" && document.getElementById("playground-figure").complete`)
}

// firstAnswer does not wait for a simulation, or for the files to save.
func (p playground) firstAnswer(t *testing.T) display {
	t.Helper()
	return p.await(t, `d.State != "busy" || !document.querySelector(".outdated")`)
}

// typeInto replaces the text of a field in the visible form, and presses a key.
func (p playground) typeInto(t *testing.T, name, text, key string) {
	t.Helper()
	evaluate[bool](t, p, fmt.Sprintf(`{ const field = document.querySelector("#playground-page form:not([hidden]) [name=%s]"); field.focus(); field.select(); true }`, name))
	p.do(t, chromedp.KeyEvent(text+key))
}

// shell runs a command line as a reader would, and returns its folder and its messages.
func (p playground) shell(t *testing.T, line string) (dir, messages string, err error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bash", "-c", line)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "PATH="+p.bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	for message := range strings.Lines(string(out)) {
		if !strings.HasPrefix(message, "vector path:") && !strings.HasPrefix(message, "trials:") {
			messages += message
		}
	}
	return cmd.Dir, messages, err
}

// agreesWith holds the page's table and notes to those of a command line that writes one CSV file.
func (p playground) agreesWith(t *testing.T, d display, line string) {
	t.Helper()
	if d.Error != "" || d.Table == "" {
		t.Fatalf("%s has no table, and the error %q", d.Query, d.Error)
	}
	dir, messages, err := p.shell(t, line)
	files, _ := filepath.Glob(filepath.Join(dir, "*.csv"))
	if err != nil || len(files) != 1 {
		t.Fatalf("%s: %v, and the files %q\n%s", line, err, files, messages)
	}
	if d.Notes != messages {
		t.Errorf("%s says %q, and the page %q", line, messages, d.Notes)
	}
	text, _ := os.ReadFile(files[0])
	want, _ := csv.NewReader(bytes.NewReader(text)).ReadAll()
	got, _ := csv.NewReader(strings.NewReader(d.Table)).ReadAll()
	if len(want) < 2 || len(got) != len(want) || !slices.Equal(got[0], want[0]) {
		t.Fatalf("%s gives\n%s\nand the page\n%s", line, text, d.Table)
	}
	bound := slices.Index(want[0], "error")
	for i, row := range want {
		for j, cell := range row {
			// The command's vector code rounds otherwise. So an eigenvalue may move by its stated
			// error, and that error, which counts rounding, by its own size.
			tolerance := 1e-9 * math.Abs(parse(cell))
			if slices.Contains(want[0], "eigenvalue") && (j == bound || want[0][j] == "eigenvalue") {
				tolerance = max(tolerance, parse(row[bound]))
			}
			if got[i][j] != cell && !(math.Abs(parse(got[i][j])-parse(cell)) <= tolerance) {
				t.Errorf("%s gives %s in row %d of %s, and the page %s", line, cell, i, want[0][j], got[i][j])
			}
		}
	}
}

// parse is NaN for a cell that is not a number.
func parse(cell string) float64 {
	if v, err := strconv.ParseFloat(cell, 64); err == nil {
		return v
	}
	return math.NaN()
}

// TestPlayground is run by scripts/test playground. It also runs on the book:
//
//	CONVSPECTRA_PLAYGROUND=$PWD/out/book GOWORK=off go -C scripts/tools test -run Playground ./browser
func TestPlayground(t *testing.T) {
	site := os.Getenv("CONVSPECTRA_PLAYGROUND")
	if site == "" {
		t.Skip("scripts/test playground builds the page, and runs this")
	}
	if info, err := os.Stat(filepath.Join(site, "playground", "module.js")); err != nil {
		t.Fatal(err)
	} else if info.Size() > 8e6 {
		t.Errorf("the module has %d bytes, which is over 8 MB", info.Size())
	}
	server := httptest.NewServer(http.FileServerFS(os.DirFS(site)))
	defer server.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	defer cancel()
	tab, stop, err := startChromium(ctx, os.Getenv("CHROMIUM"), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	p := playground{tab, server.URL + "/playground/", t.TempDir()}
	if out, err := exec.CommandContext(ctx, "go", "-C", checkoutRoot, "build", "-o", p.bin, "./scripts/convspectra").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	p.do(t, chromedp.Navigate(p.address))
	t.Run("views", p.testViews)
	t.Run("examples and links", p.testExamplesAndLinks)
	t.Run("refusals", p.testRefusals)
	t.Run("text stays text", p.testText)
	t.Run("cancelling", p.testCancelling)
	t.Run("keyboard and history", p.testKeyboard)
	if foreign := evaluate[[]string](t, p, `performance.getEntriesByType("resource").map(r => r.name).filter(name => new URL(name).origin != origin)`); len(foreign) > 0 {
		t.Errorf("the page loaded %q", foreign)
	}
	t.Run("from a folder", func(t *testing.T) {
		page := url.URL{Scheme: "file", Path: filepath.Join(site, "playground", "index.html"), RawQuery: "kernel=gpk:depth=2&k=0..4"}
		p.do(t, chromedp.Navigate(page.String()))
		p.agreesWith(t, p.firstAnswer(t), "convspectra spectrum --kernel gpk:depth=2 --k 0..4 -o t.csv")
	})
}

// Each view is held to a command that is written here, and to the one that it shows.
func (p playground) testViews(t *testing.T) {
	p.do(t, chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile))
	defer p.do(t, chromedp.EmulateViewport(1150, 900))
	for query, line := range map[string]string{
		"view=spectrum&kernel=ntk[dense(b=1) erf dense]&other=gpk:depth=3&k=0..12&zeta=4": "spectrum --kernel 'ntk[dense(b=1) erf dense]' --kernel gpk:depth=3 --k 0..12 --zeta 4",
		"view=bias&depth=3&filter=2&side=4":                                               "spectrum --kernel cntk:depth=3,q=2,head=eqnet --shape 4x4x3 --k 1@r0..3c0..3",
		"view=bias&depth=2&head=gap&kernel=cgpk&pixels=2&degree=2&input=signal&side=7":    "spectrum --kernel cgpk:depth=2,q=3,head=gap --dim 7 --k 2@3:2@0..6",
		"view=curve&teacher-filter=1&student=local&dim=4&noise=0.1&ridge=0.001&seed=7": "curve --teacher conv:c=chordal,s=1 --student local:c=chordal,s=2 --domain torus --dim 4 " +
			"--noise 0.1 --ridge 0.001 --sizes 16,32,64,128,256 --seed 7 --predict",
	} {
		p.follow(t, query)
		d := p.settled(t)
		p.agreesWith(t, d, "convspectra "+line+" -o t.csv")
		p.agreesWith(t, d, d.Command)
		if !d.Drawn {
			t.Errorf("%s has no figure", query)
		}
		if width := evaluate[int](t, p, "document.documentElement.scrollWidth"); width > 360 {
			t.Errorf("%s is %d pixels wide on a phone", query, width)
		}
		for format, signature := range map[string]string{"svg": "<svg", "png": "PNG", "pdf": "%PDF", "csv": d.Table[:20]} {
			file := evaluate[string](t, p, `fetch(document.querySelector('#playground-page a[download$=".`+format+`"]').href).then(r => r.text()).then(s => s.slice(0, 200))`)
			if !strings.Contains(file, signature) {
				t.Errorf("%s saves as %s a file that begins %q", query, format, file)
			}
		}
	}
}

func (p playground) testExamplesAndLinks(t *testing.T) {
	queries := evaluate[[]string](t, p, `[...document.getElementById("playground-examples").options].map(o => o.value)`)
	queries = append(queries, evaluate[[]string](t, p, `[...document.querySelectorAll("#playground-page form a")].map(a => a.search.slice(1))`)...)
	var links []struct{ Notebook, Try, Query string }
	text, _ := os.ReadFile("../book/playground.json")
	if err := json.Unmarshal(text, &links); err != nil {
		t.Fatal(err)
	}
	for _, link := range links {
		queries = append(queries, link.Query)
		quoted := strings.ReplaceAll("`"+link.Try+"`", `"`, `\"`)
		if notebook, err := os.ReadFile(checkoutRoot + "/notebooks/" + link.Notebook + ".ipynb"); err != nil {
			t.Error(err)
		} else if link.Try != "" && !bytes.Contains(notebook, []byte(quoted)) {
			t.Errorf("playground.json: %s does not invite `%s`", link.Notebook, link.Try)
		}
	}
	for _, query := range queries {
		p.follow(t, query)
		d := p.firstAnswer(t)
		p.agreesWith(t, d, d.Command)
		unknown := evaluate[[]string](t, p, `[...new URLSearchParams(location.search).keys()]
			.filter(name => name != "view" && !document.querySelector("#playground-page form:not([hidden])").elements[name])`)
		if len(unknown) > 0 {
			t.Errorf("%s: the view has no fields %q", query, unknown)
		}
	}
}

func (p playground) testRefusals(t *testing.T) {
	for query, cause := range map[string]string{
		"kernel=ntk[dense rleu dense]":  "rleu",
		"view=bias&head=trace&pixels=2": "too costly",
		"view=curve&ridge=it's":         "is not a number",
	} {
		p.follow(t, query)
		d := p.settled(t)
		_, messages, _ := p.shell(t, d.Command)
		if !strings.Contains(d.Error, cause) || messages != "convspectra: "+d.Error+"\n" || d.Drawn || d.Table != "" {
			t.Errorf("the command says %q, and the page shows %+v", messages, d)
		}
	}
	for _, query := range []string{"view=curve&noise=much", "view=curve&dim=1e9", "view=bias&head=none", "kernel="} {
		p.follow(t, query)
		if d := p.settled(t); d.Error == "" || d.Drawn || d.Command != "" {
			t.Errorf("the page shows %+v", d)
		}
	}
}

func (p playground) testText(t *testing.T) {
	const text = `<b id=made>'$(touch made)`
	for _, field := range []string{"kernel=", "k=", "zeta=", "view=curve&ridge="} {
		p.follow(t, field+url.QueryEscape(text))
		d := p.settled(t)
		if !strings.Contains(d.Error, "<b") || evaluate[bool](t, p, `document.getElementById("made") != null`) {
			t.Errorf("the page shows %+v", d)
		}
		dir, _, _ := p.shell(t, d.Command)
		if files, _ := os.ReadDir(dir); len(files) > 0 {
			t.Errorf("%s made %v", d.Command, files)
		}
	}
}

func (p playground) testCancelling(t *testing.T) {
	const slow = "view=curve&dim=32&size=1024" // Its simulation takes minutes.
	evaluate[int](t, p, `{
		const { postMessage, terminate } = Worker.prototype;
		Worker.prototype.postMessage = function (job) { working.add(this); postMessage.call(this, job); };
		Worker.prototype.terminate = function () { working.delete(this); terminate.call(this); };
		(window.working = new Set()).size;
	}`)
	working := func(want int) {
		t.Helper()
		if n := evaluate[int](t, p, "working.size"); n != want {
			t.Errorf("%d workers are running, want %d", n, want)
		}
	}
	p.follow(t, slow)
	p.firstAnswer(t)
	working(1)
	p.follow(t, "kernel=gpk:depth=1&k=0..3")
	p.agreesWith(t, p.settled(t), "convspectra spectrum --kernel gpk:depth=1 --k 0..3 -o t.csv")
	working(0)

	p.follow(t, slow)
	p.firstAnswer(t)
	p.do(t, chromedp.Click(chromedp.CSS("#playground-stop")))
	working(0)
	if d := p.settled(t); !strings.HasPrefix(d.Table, "P,predicted") {
		t.Errorf("after Stop the page should keep the prediction, which comes first, and shows %+v", d)
	}
}

func (p playground) testKeyboard(t *testing.T) {
	p.follow(t, "k=0..5")
	p.typeInto(t, "kernel", "gpk:depth=4", kb.Enter)
	typed := p.settled(t)
	p.agreesWith(t, typed, "convspectra spectrum --kernel gpk:depth=4 --k 0..5 -o t.csv")
	p.typeInto(t, "zeta", "5", kb.Tab)
	p.agreesWith(t, p.firstAnswer(t), "convspectra spectrum --kernel gpk:depth=4 --k 0..5 --zeta 5 -o t.csv")

	evaluate[bool](t, p, `new Promise(resolve => { addEventListener("popstate", () => resolve(true)); history.back(); })`)
	if back := p.firstAnswer(t); back.Table != typed.Table {
		t.Errorf("Back shows %+v, want %+v", back, typed)
	}
	p.do(t, chromedp.Navigate(p.address+typed.Query))
	if opened := p.firstAnswer(t); opened.Table != typed.Table {
		t.Errorf("the address opens %+v, want %+v", opened, typed)
	}

	p.do(t, chromedp.Focus(chromedp.CSS("#playground-examples")), chromedp.KeyEvent(kb.ArrowDown))
	if d := p.firstAnswer(t); !strings.Contains(d.Command, "--kernel gpk:depth=3") {
		t.Errorf("the first example shows %+v", d)
	}
	p.do(t, chromedp.Focus(chromedp.CSS("#playground-page nav a:first-child")), chromedp.KeyEvent(kb.Tab+kb.Tab+kb.Enter))
	if d := p.firstAnswer(t); !strings.HasPrefix(d.Command, "convspectra curve") {
		t.Errorf("the third view shows %+v", d)
	}
	if current := evaluate[string](t, p, `document.querySelector("#playground-page [aria-current]").textContent`); current != "Learning curve" {
		t.Errorf("the current view is marked as %q", current)
	}
}
