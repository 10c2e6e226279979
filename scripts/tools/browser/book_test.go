package main

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"testing"

	"github.com/chromedp/chromedp"
)

// Each expression lists a page's faults of one kind, as text.
var bookFaults = map[string]string{
	"is wider than the screen": `[document.documentElement.scrollWidth].filter(w => w > screen.width).map(String)`,
	"has an equation cut off": `[...document.querySelectorAll(".formula")]
		.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)`,
	"has a figure that cannot be enlarged": `[...document.querySelectorAll("main img")]
		.filter(e => !e.closest("a.lightbox, #playground-enlarge")).map(e => e.src)`,
	"loads the playground's module needlessly": `[...document.scripts].map(e => e.src)
		.filter(src => src.includes("/playground/") && !location.pathname.startsWith("/playground/"))`,
	"has no notebook to download": `Promise.all([location.pathname].filter(page => page.startsWith("/notebooks/"))
		.map(page => fetch(document.querySelector("a[download]")?.href).then(r => r.json()).then(n => n.cells ? [] : [page], () => [page]))).then(all => all.flat())`,
	"has a statement without its verdict": `[...document.querySelectorAll("main h2")]
		.filter(e => /^(Theorem|Lemma|Corollary|Definition|Eqs?\.) /.test(e.textContent) && !e.querySelector(".verdict")).map(e => e.textContent)`,
}

func TestTheBookOnAPhone(t *testing.T) {
	folder := os.Getenv("CONVSPECTRA_BOOK")
	if folder == "" {
		t.Skip("needs Chromium, and CONVSPECTRA_BOOK to name the folder that scripts/book wrote")
	}
	site := os.DirFS(folder)
	server := httptest.NewServer(http.FileServerFS(site))
	defer server.Close()
	tab, stop, err := startChromium(t.Context(), os.Getenv("CHROMIUM"), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	if err := chromedp.Do(tab, chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile)); err != nil {
		t.Fatal(err)
	}
	pages := 0
	err = fs.WalkDir(site, ".", func(page string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(page) != ".html" {
			return err
		}
		pages++
		if err := chromedp.Do(tab,
			chromedp.Navigate(server.URL+"/"+page),
			chromedp.Evaluate[chromedp.Void](`document.querySelectorAll("details").forEach(e => e.open = true); document.fonts.ready`, chromedp.EvalAwaitPromise),
		); err != nil {
			return err
		}
		for fault, expression := range bookFaults {
			found, err := chromedp.Run(tab, chromedp.Evaluate[[]string](expression, chromedp.EvalAwaitPromise))
			if err != nil {
				return err
			}
			if len(found) > 0 {
				t.Errorf("%s %s: %q", page, fault, found)
			}
		}
		return nil
	})
	if err != nil || pages == 0 {
		t.Fatalf("looked at %d pages, with the error %v", pages, err)
	}
}
