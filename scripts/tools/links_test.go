package tools

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/scripts/tools/internal/checkout"
	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

// root is the checkout.
const root = "../.."

// manualPages returns the paths of the README and of the pages under docs.
func manualPages(t *testing.T) []string {
	t.Helper()
	pages, _ := filepath.Glob(root + "/docs/*.md")
	if len(pages) == 0 {
		t.Fatal("the manual is missing")
	}
	return append(pages, root+"/README.md")
}

// read returns a Markdown page, or the Markdown cells of a notebook.
func read(t *testing.T, path string) string {
	t.Helper()
	if filepath.Ext(path) != ".ipynb" {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	n, err := ipynb.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for _, c := range n.Cells {
		if c.Type == "markdown" {
			text.WriteString(string(c.Source) + "\n\n")
		}
	}
	return text.String()
}

var (
	codeOrMathematics = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`|\\$\\$.*?\\$\\$|\\$[^$\n]*\\$")
	localLink         = regexp.MustCompile(`\]\(([^():#\s]*)(?:#([^()\s]*))?\)`)
	heading           = regexp.MustCompile(`(?m)^#+ (?:<a id="([^"]*)"></a>)?(.*)$`)
	notInSlug         = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// GitHub gives a heading an anchor in lower case, and JupyterLab one that keeps its capitals
// and punctuation. So links to the manual use GitHub's, and the heading repeats that for
// JupyterLab, as in: ## <a id="the-store"></a>The store. Links to a notebook use JupyterLab's.
func TestLinksLeadToTheirSections(t *testing.T) {
	notebooks, err := checkout.Notebooks(root, nil)
	if err != nil {
		t.Fatal(err)
	}
	sections := 0
	for _, page := range append(append(manualPages(t), root+"/CHANGELOG.md"), notebooks...) {
		for _, link := range localLink.FindAllStringSubmatch(codeOrMathematics.ReplaceAllString(read(t, page), ""), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			switch {
			case !checkout.Exists(target):
				t.Errorf("%s links to %s, which does not exist", page, link[1])
			case anchor != "":
				sections++
				if fault := faultOfAnchor(read(t, target), anchor, filepath.Ext(target) == ".ipynb"); fault != "" {
					t.Errorf("%s links to %s#%s: %s", page, target, anchor, fault)
				}
			}
		}
	}
	if sections == 0 {
		t.Error("no link to a section was found")
	}
}

// faultOfAnchor says why a link to the anchor would not jump, or returns "" if it would.
func faultOfAnchor(text, anchor string, inNotebook bool) string {
	for _, h := range heading.FindAllStringSubmatch(text, -1) {
		id, title := h[1], strings.ReplaceAll(strings.TrimSpace(h[2]), "`", "")
		inLab := strings.ReplaceAll(title, " ", "-")
		onGitHub := strings.ToLower(notInSlug.ReplaceAllString(inLab, ""))
		switch {
		case (anchor == inLab || anchor == id) && (inNotebook || anchor == onGitHub):
			return ""
		case anchor == onGitHub && !inNotebook:
			return `for JupyterLab, begin the heading "` + title + `" with <a id="` + anchor + `"></a>`
		}
	}
	return "no heading has that anchor"
}
