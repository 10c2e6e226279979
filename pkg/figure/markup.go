package figure

import (
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// A run is text of one size on one baseline, both in units of the font size.
type run struct {
	text        string
	scale, rise vg.Length
}

// parse splits a label into runs at its subscripts and superscripts.
func parse(label []rune, scale, rise vg.Length) []run {
	var runs []run
	var plain []rune
	flush := func() {
		if len(plain) > 0 {
			runs = append(runs, run{string(plain), scale, rise})
		}
		plain = nil
	}
	for i := 0; i < len(label); i++ {
		r := label[i]
		if r == '\\' && i+1 < len(label) && (label[i+1] == '^' || label[i+1] == '_') {
			i++
			plain = append(plain, label[i])
			continue
		}
		body, n := script(label, i)
		if n == 0 {
			plain = append(plain, r)
			continue
		}
		flush()
		shift := vg.Length(0.38)
		if r == '_' {
			shift = -0.2
		}
		body = []rune(strings.ReplaceAll(string(body), "-", "−"))
		runs = append(runs, parse(body, 0.75*scale, rise+shift*scale)...)
		i += n
	}
	flush()
	return runs
}

// script returns the body of the script that label[i] opens and the number of
// runes that it takes up after label[i], which is 0 if there is none.
func script(label []rune, i int) (body []rune, n int) {
	mark, rest := label[i], label[i+1:]
	if mark != '^' && mark != '_' || len(rest) == 0 {
		return nil, 0
	}
	if rest[0] == '{' {
		return group(rest, '}')
	}
	if rest[0] == '(' && mark == '^' {
		return group(rest, ')')
	}
	if mark == '_' && (i == 0 || i >= 2 && unicode.IsLower(label[i-1]) && label[i-1] < unicode.MaxASCII && unicode.IsLetter(label[i-2])) {
		return nil, 0
	}
	if mark == '^' && strings.ContainsRune("-−+", rest[0]) {
		n++
	}
	for ; n < len(rest); n++ {
		point := rest[n] == '.' && n > 0 && unicode.IsDigit(rest[n-1]) && n+1 < len(rest) && unicode.IsDigit(rest[n+1])
		if !point && !unicode.IsLetter(rest[n]) && !unicode.IsDigit(rest[n]) && rest[n] != '∞' {
			break
		}
	}
	return rest[:n], n
}

// group returns what lies between s[0] and its matching bracket.
func group(s []rune, closing rune) (body []rune, n int) {
	depth := 0
	for i, r := range s {
		switch r {
		case s[0]:
			depth++
		case closing:
			if depth--; depth == 0 {
				return s[1:i], i + 1
			}
		}
	}
	return nil, 0
}

// wrap breaks s at newlines, and at spaces outside scripts, to fit a width.
func wrap(s string, style text.Style, width vg.Length) string {
	var lines []string
	for paragraph := range strings.Lines(s) {
		line := ""
		for _, word := range words([]rune(strings.TrimSpace(paragraph))) {
			if line != "" && style.Width(line+word) > width {
				lines, line = append(lines, line), ""
				word = strings.TrimLeft(word, " ")
			}
			line += word
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// words splits s before each space that is outside a script, and not beside an equals sign.
func words(s []rune) []string {
	var out []string
	start := 0
	for i := 0; i < len(s); i++ {
		if s[i] == ' ' && !slices.Contains(s[max(i-1, 0):min(i+2, len(s))], '=') {
			out, start = append(out, string(s[start:i])), i
		}
		_, n := script(s, i)
		i += n
	}
	return append(out, string(s[start:]))
}
