package kernel

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

var canonicalSpecs = []string{
	"fc", "fc:c=ntk", "fc:c=periodic,sigma=0.25", "local:s=3", "conv:s=3,sigma=3",
	"conv:c=chordal,s=2,sigma=0.5,alpha=1.5,stride=2,pad=none", "gpk:depth=1", "ntk:depth=10",
	"cgpk:depth=2,q=2", "cntk:depth=4,q=3,first=3,head=gap,pad=zero",
}

func TestPrintingGivesTheSpecBack(t *testing.T) {
	for _, spec := range canonicalSpecs {
		if got := fmt.Sprint(ok(Parse(spec, Shape{}))); got != spec {
			t.Errorf("%s prints as %s", spec, got)
		}
	}
	if got := fmt.Sprint(ok(Parse(" conv: sigma = 3.0, c=laplace, s=3", Shape{}))); got != "conv:s=3,sigma=3" {
		t.Errorf("a loose spec prints as %s", got)
	}
}

func TestBadSpecsListTheChoices(t *testing.T) {
	for spec, want := range map[string]string{
		"":                           "fc, local, conv, gpk, ntk, cgpk, cntk",
		"cnn:s=3":                    "fc, local, conv, gpk, ntk, cgpk, cntk",
		"conv":                       "s is missing",
		"ntk":                        "depth is missing",
		"conv:3":                     "not key=value",
		"conv:size=3":                "c, s, sigma, alpha, stride, pad",
		"fc:s=3":                     `unknown key "s"`,
		"conv:s=3,s=4":               "twice",
		"conv:s=0":                   "positive whole number",
		"conv:s=2.5":                 "positive whole number",
		"conv:s=3,c=gauss":           "laplace, ntk, chordal, periodic",
		"conv:s=3,pad=zero":          "circular, none",
		"fc:sigma=0":                 "positive number",
		"fc:sigma=NaN":               "positive number",
		"fc:sigma=Inf":               "1e100",
		"fc:alpha=2.5":               "(0, 2]",
		"fc:c=ntk,sigma=2":           "no sigma",
		"fc:c=periodic,alpha=2":      "alpha=1 only",
		"cntk:depth=2,head=max":      "eqnet, trace, gap",
		"cntk:depth=2,q=2,pad=zero":  "odd filters",
		"cntk:depth=1000000":         "from 1 to 1000",
		"cntk:depth=2,first=1000000": "from 1 to 1024",
	} {
		if _, err := Parse(spec, Shape{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", spec, err, want)
		}
	}
	for _, shape := range []string{"", "0", "8x", "-1x3", "2x2x2x2", "8,8", "99999x99999x99999"} {
		if s, err := ParseShape(shape); err == nil {
			t.Errorf("shape %q reads as %v", shape, s)
		}
	}
}

// FuzzParse checks that whatever parses prints back to itself, and gives a
// finite matrix or an error.
func FuzzParse(f *testing.F) {
	for _, spec := range canonicalSpecs {
		f.Add(spec, "3x2")
	}
	f.Add("conv:s=2,stride=268435456", "2x3x1")
	f.Add("fc:c=periodic,sigma=1e100", "6")
	f.Add("local:c=periodic,s=2,sigma=1e-100", "6")
	x := fromRows([]float64{0, 0, 0, 1, -2, 0.5}, []float64{3, 1, 4, 1, 5, 9})
	f.Fuzz(func(t *testing.T, spec, shapeText string) {
		shape, err := ParseShape(shapeText)
		if err != nil {
			shape = Shape{}
		}
		k, err := Parse(spec, shape)
		if err != nil {
			return
		}
		if back, err := Parse(fmt.Sprint(k), shape); err != nil || back != k {
			t.Fatalf("%#v comes back as %#v, %v", k, back, err)
		}
		if m, err := Gram(t.Context(), k, x); err == nil && !(m.At(0, 0) >= 0 && m.At(0, 0) < math.Inf(1)) {
			t.Fatalf("%v: diagonal %v", k, m.At(0, 0))
		}
	})
}
