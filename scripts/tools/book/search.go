// Book rewrites the search index of the site that Quarto has rendered. It is the
// last step of scripts/book.
//
// Quarto indexes all the text in a page's source, which has every formula twice, once as
// TeX, and the TeX in the cells' strings. This index has what a reader sees.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/convspectra/convspectra/scripts/tools/internal/command"
)

// An entry is a section of a page, or the text before its first section.
type entry struct {
	ID      string   `json:"objectID"`
	Href    string   `json:"href"`
	Title   string   `json:"title"`
	Section string   `json:"section"`
	Text    string   `json:"text"`
	Crumbs  []string `json:"crumbs,omitempty"` // the page's place in the sidebar
}

func main() {
	var o struct {
		Site string `arg:"" type:"existingdir" help:"The folder that holds search.json."`
	}
	command.Main("book", "Rewrite the search index of a rendered book.", &o, func(context.Context) error { return reindex(o.Site) })
}

func reindex(site string) error {
	index := filepath.Join(site, "search.json")
	data, err := os.ReadFile(index)
	if err != nil {
		return err
	}
	var entries []entry
	if err := json.Unmarshal(data, &entries); err != nil {
		return fmt.Errorf("%s: %w", index, err)
	}
	for i := range entries {
		if err := entries[i].rewrite(site); err != nil {
			return err
		}
	}
	if data, err = json.Marshal(entries); err != nil {
		return err
	}
	return os.WriteFile(index, data, 0o644)
}

func (e *entry) rewrite(site string) error {
	path, id, _ := strings.Cut(e.Href, "#")
	source, err := os.ReadFile(filepath.Join(site, path))
	if err != nil {
		return err
	}
	page, err := html.Parse(bytes.NewReader(source))
	if err != nil {
		return err
	}
	part := find(page, func(n *html.Node) bool {
		return id == "" && n.Data == "main" || id != "" && attribute(n, "id") == id
	})
	if part == nil {
		return fmt.Errorf("the search index names %s, which does not exist", e.Href)
	}
	if heading := find(part, func(n *html.Node) bool { return n.Data == "h2" }); heading != nil && id != "" {
		e.Section = textIn(heading)
	}
	e.Text = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(textIn(part))
	// The sidebar's section for a paper is "TOPIC: AUTHORS". Both papers have a Theorem D.1.
	if len(e.Crumbs) > 1 {
		if _, authors, ok := strings.Cut(e.Crumbs[0], ": "); ok {
			e.Title = authors + ": " + e.Title
		}
	}
	return nil
}

// find returns the first element under root that matches, or nil.
func find(root *html.Node, matches func(*html.Node) bool) *html.Node {
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && matches(n) {
			return n
		}
	}
	return nil
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func hasClass(n *html.Node, class string) bool {
	return slices.Contains(strings.Fields(attribute(n, "class")), class)
}
