package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

func TestIndexHasWhatAReaderSees(t *testing.T) {
	site := t.TempDir()
	for name, content := range map[string]string{
		"search.json": `[
			{"href": "p.html", "title": "Bounds", "crumbs": ["Spectra: Geifman et al.", "Bounds"]},
			{"href": "p.html#d1", "title": "Bounds", "crumbs": ["Manual", "Bounds"]}]`,
		"p.html": `<main><header><h1>Bounds</h1></header><p>Is a &lt; b?</p>
			<section id="d1" class="level2"><h2>Theorem D.1 <span class="verdict">refuted</span></h2>
			<p><math><semantics><mrow><msub><mi>b</mi><mi>n</mi></msub><mo>≤</mo><mfrac><mn>1</mn><mrow><msup><mi>n</mi><mi>ν</mi></msup><mo>+</mo>` +
			`<msup><mi>k</mi><mn>2</mn></msup></mrow></mfrac></mrow><annotation>b_n \le \frac{1}{n^\nu + k^2}</annotation></semantics></math></p>
			<details class="code-fold"><summary>Code</summary><pre>c.Refuted(<span class="st">"$\nu$"</span>)</pre></details>
			<pre><span class="st">'ntk[dense]'</span></pre></section></main>`,
	} {
		if err := os.WriteFile(filepath.Join(site, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := reindex(site); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(filepath.Join(site, "search.json"))
	var got []entry
	if err := json.Unmarshal(data, &got); err != nil || len(got) != 2 {
		t.Fatalf("got %s, and the error %v", data, err)
	}
	for i, want := range [][3]string{
		{"Geifman et al.: Bounds", "", "Is a &lt; b?"},
		{"Bounds", "Theorem D.1 refuted", "Theorem D.1 refuted bₙ≤1/(n^ν+k²) c.Refuted() 'ntk[dense]'"},
	} {
		if e := got[i]; [3]string{e.Title, e.Section, e.Text} != want {
			t.Errorf("got %q, %q and %q, want %q", e.Title, e.Section, e.Text, want)
		}
	}
}
