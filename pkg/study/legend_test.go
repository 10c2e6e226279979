package study

import (
	"slices"
	"testing"
)

func TestLegendLabelsKeepWhatDiffers(t *testing.T) {
	const body = "ntk[3*[conv(3,pad=circular,b=0.1) gelu] "
	for _, c := range []struct {
		specs, labels []string
		note          string
	}{
		{[]string{"fc", "ntk[dense relu dense]"}, []string{"fc", "ntk[dense relu dense]"}, ""},
		{[]string{body + "gap dense]"}, []string{"kernel 1"}, "Kernel 1 is " + body + "gap dense]."},
		{[]string{"fc", body + "gap dense]"}, []string{"fc", "kernel 2"}, "Kernel 2 is " + body + "gap dense]."},
		{[]string{body + "gap dense]", body + "flatten dense]"}, []string{"gap", "flatten"}, "The legend fills in " + body + "… dense]."},
		{
			[]string{body + "flatten dense]", body + "pool(4) flatten dense]"}, []string{"flatten", "pool(4) flatten"},
			"The legend fills in " + body + "… dense].",
		},
	} {
		if labels, note := legendLabels(c.specs); !slices.Equal(labels, c.labels) || note != c.note {
			t.Errorf("%q: got %q and %q, want %q and %q", c.specs, labels, note, c.labels, c.note)
		}
	}
}
