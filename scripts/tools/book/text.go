package main

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// textIn returns the text under n, on one line.
func textIn(n *html.Node) string {
	return strings.Join(strings.Fields(strings.Join(textOfChildren(n), "")), " ")
}

func textOfChildren(n *html.Node) (parts []string) {
	for child := range n.ChildNodes() {
		parts = append(parts, textOf(child))
	}
	return parts
}

// textOf returns the text of a node, with MathML written as in plain text: x², aₙ, (a+b)/c.
func textOf(n *html.Node) string {
	switch {
	case n.Type == html.TextNode:
		return n.Data
	case n.Type != html.ElementNode || isLeftOut(n):
		return ""
	}
	parts := textOfChildren(n)
	switch n.Data {
	case "msub", "munder":
		return parts[0] + subscripts.write(parts[1])
	case "msup":
		return parts[0] + superscripts.write(parts[1])
	case "msubsup", "munderover":
		return parts[0] + subscripts.write(parts[1]) + superscripts.write(parts[2])
	case "mfrac":
		if strings.HasPrefix(attribute(n, "linethickness"), "0") { // a binomial coefficient
			return parts[0] + " choose " + parts[1]
		}
		return grouped(parts[0]) + "/" + grouped(parts[1])
	case "msqrt":
		return "√" + grouped(strings.Join(parts, ""))
	case "mspace", "mtd", "td", "th":
		return strings.Join(parts, "") + " "
	}
	if hasClass(n, "formula") {
		return strings.Join(parts, "") + " "
	}
	return strings.Join(parts, "")
}

// isLeftOut reports whether an element is no part of the text around it.
func isLeftOut(n *html.Node) bool {
	switch n.Data {
	case "annotation", "header", "script", "style", "summary":
		return true
	}
	// A section has an entry of its own. A cell's output shows its strings, with their TeX typeset.
	return hasClass(n, "level2") || hasClass(n, "st") && inFoldedCode(n)
}

func inFoldedCode(n *html.Node) bool {
	for parent := range n.Ancestors() {
		if hasClass(parent, "code-fold") {
			return true
		}
	}
	return false
}

// grouped puts brackets round anything but one character.
func grouped(text string) string {
	if utf8.RuneCountInString(text) == 1 {
		return text
	}
	return "(" + text + ")"
}

// A script maps characters to Unicode's lowered or raised forms.
type script struct{ plain, moved, mark string }

var (
	subscripts   = script{"0123456789+−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", "_"}
	superscripts = script{"0123456789+−=()dijkmnrstLT′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵈⁱʲᵏᵐⁿʳˢᵗᴸᵀ′", "^"}
)

// write lowers or raises text. If a character has no such form, it writes the mark before the text.
func (s script) write(text string) string {
	var out []rune
	for _, r := range text {
		before, _, ok := strings.Cut(s.plain, string(r))
		if !ok {
			return s.mark + grouped(text)
		}
		out = append(out, []rune(s.moved)[utf8.RuneCountInString(before)])
	}
	return string(out)
}
