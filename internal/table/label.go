package table

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/convspectra/convspectra/internal/datafile"
)

// A LabelColumn says how to turn the cells of a column into class labels.
type LabelColumn struct {
	Mark  byte     // the decimal mark
	Text  bool     // the cells are known to be text, even if they all look like numbers
	Known []string // the classes of the training set, if these are test labels
}

// Labels returns the label of each cell. It is the cell as typed, unless the column
// holds only numbers: see [numericLabel]. A test label takes the spelling of its known class.
func (c LabelColumn) Labels(cells []string) []string {
	numeric := !c.Text && allNumbers(cells)
	labels := make([]string, len(cells))
	for i, cell := range cells {
		if numeric {
			cell = numericLabel(cell, c.Mark)
		}
		labels[i] = strings.Clone(norm.NFC.String(cell)) // a substring would keep the whole file in memory
	}
	if c.Known == nil {
		return labels
	}
	known, own := NewClasses(c.Known), NewClasses(labels)
	for i, label := range labels {
		switch class, ok := known.Find(label); {
		case known.has[cells[i]]:
			labels[i] = strings.Clone(cells[i])
		case ok && !own.has[class] && (numeric || !isFraction(label)):
			labels[i] = class
		}
	}
	return labels
}

// Classes finds a class by a spelling of its label.
type Classes struct {
	has     map[string]bool
	byValue map[string][]string
	numeric bool
}

// NewClasses returns the classes of some labels, which may repeat.
func NewClasses(labels []string) Classes {
	c := Classes{map[string]bool{}, map[string][]string{}, allNumbers(labels)}
	for _, label := range labels {
		if !c.has[label] {
			value := canonical(label, '.')
			c.has[label], c.byValue[value] = true, append(c.byValue[value], label)
		}
	}
	return c
}

// Find returns the class with that label or, failing that, the only one with its value:
// 1.0 finds 1. Where some classes are words, 1.10 is a code, and does not find 1.1.
func (c Classes) Find(label string) (class string, ok bool) {
	if label = norm.NFC.String(label); c.has[label] {
		return label, true
	}
	if same := c.byValue[canonical(label, '.')]; len(same) == 1 && (c.numeric || !isFraction(label)) {
		return same[0], true
	}
	return "", false
}

func allNumbers(cells []string) bool { return countFunc(cells, IsNumber) == len(cells) }

// fraction matches a plain decimal number that is not whole.
var fraction = regexp.MustCompile(`^-?\d+\.\d*[1-9]\d*$`)

func isFraction(label string) bool { return fraction.MatchString(label) }

// numericLabel returns the label of a number: 1.0 and 1e0 are both "1". A fraction keeps
// its digits, since 1.1 and 1.10 may be two codes.
func numericLabel(cell string, mark byte) string {
	if plain := plainNumber(cell, mark); isFraction(plain) {
		return plain
	}
	return canonical(cell, mark)
}

// canonical returns the canonical spelling of a number. It leaves alone words and truth values,
// strings of digits such as 007, and numbers that a float64 would round to their neighbours.
func canonical(cell string, mark byte) string {
	const exactBelow = 1 << 53
	v, ok := parseNumber(cell, mark)
	switch _, boolean := parseBool(cell); {
	case !ok || boolean || math.IsInf(v, 0) || digitRun(cell) == len(cell):
		return cell
	case math.Abs(v) >= exactBelow && !strings.ContainsAny(cell, "eE"):
		whole, decimals, _ := strings.Cut(plainNumber(cell, mark), ".")
		return strings.TrimSuffix(whole+"."+strings.TrimRight(decimals, "0"), ".")
	}
	return formatLabel(v)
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
		key := strings.TrimRightFunc(fold(norm.NFKC.String(class)), func(r rune) bool { return r == '.' || unicode.IsSpace(r) })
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
