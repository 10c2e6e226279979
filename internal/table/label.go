package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/convspectra/convspectra/internal/datafile"
)

// Label returns the one spelling of a class label: 1.0 and 1e0 are both "1".
// Strings of digits and truth values are kept as they are, since they may be codes.
func Label(text string) string { return labelOf(text, '.') }

func labelOf(cell string, mark byte) string {
	if _, boolean := parseBool(cell); boolean || digitRun(cell) == len(cell) {
		return cell
	}
	if v, ok := parseNumber(cell, mark); ok && !math.IsInf(v, 0) {
		return formatLabel(v)
	}
	return norm.NFC.String(cell)
}

func formatLabel(v float64) string {
	switch {
	case v == 0:
		return "0"
	case v == math.Trunc(v) && math.Abs(v) < 1e21:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

// LabelNotes warns of classes that may be typing errors or missing values. The
// classes are the distinct labels.
func LabelNotes(labels, classes []string) (notes []string) {
	spellings := map[string]string{}
	for _, class := range classes {
		key := strings.TrimRightFunc(strings.ToLower(norm.NFKC.String(class)), func(r rune) bool { return r == '.' || unicode.IsSpace(r) })
		if v, ok := parseNumber(key, '.'); ok && len(key) < 16 {
			key = formatLabel(v)
		}
		if other, ok := spellings[key]; ok {
			notes = append(notes, fmt.Sprintf("the labels %s and %s are spelt alike, and are kept as two classes", datafile.Quote(other), datafile.Quote(class)))
		}
		spellings[key] = class
		if isMissing(class) && class != "-" {
			notes = append(notes, fmt.Sprintf("the label %s is kept as a class, although it may mark a missing value", datafile.Quote(class)))
		}
	}
	if words := slices.DeleteFunc(slices.Clone(classes), IsNumber); len(words) > 0 && 2*countFunc(labels, IsNumber) > len(labels) {
		notes = append(notes, fmt.Sprintf("most labels are numbers, and these are kept as classes too: %s", datafile.List(words)))
	}
	return notes
}
