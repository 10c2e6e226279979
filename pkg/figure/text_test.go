package figure

import (
	"strings"
	"testing"
)

func TestScripts(t *testing.T) {
	for label, want := range map[string]string{
		"P^(−1/3)":        "P ↑−1/3",
		"k^-2.5, x":       "k ↑−2.5 , x",
		"λ_k.":            "λ ↓k .",
		"ε_local(dP)":     "ε ↓local (dP)",
		"b_{n,m}":         "b ↓n,m",
		"x^(2(a+b))y":     "x ↑2(a+b) y",
		"sepal_length":    "sepal_length",
		`a\_b`:            "a_b",
		"50% <b> $x$ x^{": "50% <b> $x$ x^{",
	} {
		var parts []string
		for _, r := range parse([]rune(label), 1, 0) {
			switch {
			case r.rise > 0:
				r.text = "↑" + r.text
			case r.rise < 0:
				r.text = "↓" + r.text
			}
			parts = append(parts, r.text)
		}
		if got := strings.Join(parts, " "); got != want {
			t.Errorf("%q is set as %q, want %q", label, got, want)
		}
	}
}

func TestGlyphs(t *testing.T) {
	for _, r := range "⁻⁹ₖₙ∝⟨⟩−×≤≈∞√‖ℓλΛεβζΘ∂%<>" {
		if i, err := lookUp(sans).Face.GlyphIndex(nil, r); i == 0 || err != nil {
			t.Errorf("the font lacks %q", r)
		}
	}
}

func TestWrap(t *testing.T) {
	got := wrap("one two x^{a + b}\nthree", captionStyle, captionStyle.Width("one two x"))
	if want := "one two\nx^{a + b}\nthree"; got != want {
		t.Errorf("lines %q, want %q", got, want)
	}
}

func FuzzLabel(f *testing.F) {
	for _, seed := range []string{"10⁻⁹", "P^(−1/3)", "a_{b^{c}", `\`, "^-", "\xff_"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, label string) {
		squeeze := func(s string) string { return strings.Join(strings.Fields(string([]rune(s))), "") }
		if lines := wrap(label, captionStyle, 40); squeeze(lines) != squeeze(label) {
			t.Errorf("wrapping %q gave %q", label, lines)
		}
	})
}
