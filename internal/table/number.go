package table

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Windows spreadsheet saves the space and the apostrophe between thousands as the single bytes A0 and 92.
var typography = strings.NewReplacer("−", "-", "\u00a0", " ", "\xa0", " ", "\u202f", " ", "\u2009", " ", "’", "'", "\x92", "'")

// toASCII replaces the typographic minus sign, spaces and apostrophe.
func toASCII(cell string) string {
	for i := range len(cell) {
		if cell[i] >= utf8.RuneSelf {
			return typography.Replace(cell)
		}
	}
	return cell
}

// digitRun returns the number of digits that text starts with.
func digitRun(text string) int {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

func unsigned(text string) string {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[1:]
	}
	return text
}

// scanNumber reports whether an ASCII cell is a decimal number with the given
// decimal mark. If it has a separator of thousands, group is that separator: a
// space, an apostrophe, or the other mark.
func scanNumber(cell string, mark byte) (group byte, ok bool) {
	rest := unsigned(cell)
	whole := digitRun(rest)
	if whole >= 1 && whole <= 3 && whole < len(rest) && rest[0] != '0' &&
		rest[whole] != mark && strings.IndexByte(".,' ", rest[whole]) >= 0 {
		group = rest[whole]
	}
	rest = rest[whole:]
	for group != 0 && rest != "" && rest[0] == group && digitRun(rest[1:]) == 3 {
		rest = rest[4:]
	}
	fraction := 0
	if rest != "" && rest[0] == mark {
		fraction = digitRun(rest[1:])
		if fraction == 0 && mark == ',' {
			return 0, false
		}
		rest = rest[1+fraction:]
	}
	if len(rest) > 1 && rest[0]|0x20 == 'e' && group == 0 {
		if exponent := unsigned(rest[1:]); exponent != "" {
			rest = exponent[digitRun(exponent):]
		}
	}
	return group, rest == "" && whole+fraction > 0
}

func parseBool(cell string) (v float64, ok bool) {
	if strings.EqualFold(cell, "true") {
		return 1, true
	}
	return 0, strings.EqualFold(cell, "false")
}

// IsNumber reports whether cell is a number under either decimal mark, or a
// truth value.
func IsNumber(cell string) bool {
	cell = toASCII(cell)
	if _, ok := scanNumber(cell, '.'); ok {
		return true
	}
	_, comma := scanNumber(cell, ',')
	_, boolean := parseBool(cell)
	return comma || boolean
}

// parseNumber returns the value of a cell, which is infinite if it overflows.
func parseNumber(cell string, mark byte) (v float64, ok bool) {
	plain := plainNumber(cell, mark)
	if plain == "" {
		return parseBool(cell)
	}
	v, _ = strconv.ParseFloat(plain, 64)
	return v, true
}

// plainNumber writes a number with a decimal point and nothing between its thousands.
// It returns "" for any other cell.
func plainNumber(cell string, mark byte) string {
	cell = toASCII(cell)
	group, ok := scanNumber(cell, mark)
	if !ok {
		return ""
	}
	if group != 0 {
		cell = strings.ReplaceAll(cell, string(rune(group)), "")
	}
	if mark == ',' {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	return cell
}

// missing lists the ways of writing that a value is missing or not finite.
var missing = []string{
	"", "na", "n/a", "n.a.", "nan", "-nan", "<na>", "null", "none", "nil", "missing", "?", "-", "--", "–", "—", ".",
	"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "-∞",
	"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!",
}

func isMissing(cell string) bool { return slices.Contains(missing, strings.ToLower(toASCII(cell))) }

func isWord(cell string) bool { return !IsNumber(cell) && !isMissing(cell) }
