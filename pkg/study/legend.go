package study

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// longestLabel is the most characters of a spec that a legend shows in full.
const longestLabel = 32

// escapeMarkup keeps package figure from reading subscripts and superscripts in a label.
var escapeMarkup = strings.NewReplacer("^", `\^`, "_", `\_`).Replace

// legendLabels returns a label for each of some specs, and a note for the plot that explains them. If any spec is too
// long, the layers with which they all begin and end move to the note. A label that is still too long moves there whole.
func legendLabels(specs []string) (labels []string, note string) {
	labels = slices.Clone(specs)
	var sentences []string
	if len(specs) > 1 && slices.ContainsFunc(specs, isTooLong) {
		var shared string
		if labels, shared = differingLayers(specs); shared != "…" {
			sentences = append(sentences, "The legend fills in "+escapeMarkup(shared)+".")
		}
	}
	for i, label := range labels {
		if labels[i] = escapeMarkup(label); isTooLong(label) {
			name := fmt.Sprint("kernel ", i+1)
			labels[i], sentences = name, append(sentences, fmt.Sprintf("Kernel %d is %s.", i+1, labels[i]))
		}
	}
	return labels, strings.Join(sentences, " ")
}

func isTooLong(label string) bool { return utf8.RuneCountInString(label) > longestLabel }

// differingLayers cuts off the layers with which all the specs begin and end, leaving each at least one.
// It returns what is left of each, and the shared layers with … in place of that.
func differingLayers(specs []string) (middles []string, shared string) {
	var layers [][]string
	for _, spec := range specs {
		layers = append(layers, strings.Fields(spec))
	}
	first := layers[0]
	allShare := func(start, end int) bool {
		return !slices.ContainsFunc(layers, func(l []string) bool {
			return start+end >= len(l) || !slices.Equal(l[:start], first[:start]) || !slices.Equal(l[len(l)-end:], first[len(first)-end:])
		})
	}
	start, end := 0, 0
	for allShare(start+1, end) {
		start++
	}
	for allShare(start, end+1) {
		end++
	}
	for _, l := range layers {
		middles = append(middles, strings.Join(l[start:len(l)-end], " "))
	}
	return middles, strings.Join(slices.Concat(first[:start], []string{"…"}, first[len(first)-end:]), " ")
}
