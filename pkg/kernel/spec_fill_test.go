package kernel

import "testing"

func TestFill(t *testing.T) {
	for spec, want := range map[string]string{
		"fc":                      "fc:sigma=2",
		" fc: ":                   "fc:sigma=2",
		"local:s=3":               "local:s=3,sigma=2",
		"conv:sigma = auto,s=3":   "conv:sigma=2,s=3",
		"cyclic[fc:alpha=2]":      "cyclic[fc:alpha=2,sigma=2]",
		"fc:sigma=1":              "",
		"fc:c=ntk":                "",
		"cntk:depth=2":            "",
		"ntk[conv(3) relu dense]": "",
		"ntk[conv]":               "",
		"fc:nonesuch":             "",
	} {
		if want == "" {
			want = spec
		}
		if got := Fill(spec, "sigma", "2"); got != want {
			t.Errorf("%q became %q, want %q", spec, got, want)
		}
	}
}
