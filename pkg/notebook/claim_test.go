package notebook

import (
	"math/big"
	"os"
	"strings"
	"testing"
)

func TestVerdicts(t *testing.T) {
	s := Claim("x/1")
	cells := map[string]func(){
		"pass":      func() { s.Equal("a", 1, 1) },
		"fail":      func() { s.Equal("a", 1, 2) },
		"passOther": func() { s.Equal("b", 1, 1) },
		"control":   func() { s.Control().Equal("a", 1, 2) },
		"slip":      func() { s.Slip().Equal("a", 1, 2) },
		"printed":   func() { s.Printed().Equal("a", 1, 2) },
		"true":      func() { s.Printed().Equal("a", 1, 1) },
		"foreign":   func() { Claim("x/2").Equal("a", 1, 1) },
		"free":      func() { Check().Equal("a", 1, 1) },
		"start":     Start,
	}
	for history, allowed := range map[string]string{
		"":                  "",
		"pass":              "holds",
		"pass control slip": "holds",
		"control":           "",
		"printed":           "",
		"printed control":   "",
		"printed pass":      "corrected refuted",
		"true pass":         "",
		"printed fail":      "",
		"fail passOther":    "",
		"fail control":      "",
		"fail pass":         "holds",
		"pass fail":         "",
		"foreign free":      "",
		"pass start":        "",
		"true start pass":   "holds",
	} {
		dir := t.TempDir()
		for name := range strings.FieldsSeq(history) {
			runCell(dir, cells[name])
		}
		for name, give := range map[string]func(string){holds: s.Holds, corrected: s.Corrected, refuted: s.Refuted} {
			r := runCell(dir, func() { give("So.") })
			if want := strings.Contains(allowed, name); r.failed == want || (r.displays != nil) != want {
				t.Errorf("after cells %q, %s: want given = %v; %s", history, name, want, r.stderr.String())
			}
		}
	}
}

func TestRunningACellAgainAddsNoChecks(t *testing.T) {
	dir := t.TempDir()
	for range 2 {
		runCell(dir, func() {
			for range 3 {
				Claim("x/1").Equal("in a loop", 1, 1)
			}
		})
	}
	contains(t, runCell(dir, func() { Claim("x/1").Holds("So.") }).last().markdown, "(3 checks)")
}

func TestDamagedLedger(t *testing.T) {
	for _, content := range []string{`{"version":1,"res`, `{"version":2}`} {
		l := ledger{dir: t.TempDir()}
		if err := os.WriteFile(l.path(), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		contains(t, runCell(l.dir, func() { Claim("x/1").Holds("So.") }).stderr.String(), "damaged")
		if r := runCell(l.dir, func() { Start(); Claim("x/1").Equal("a", 1, 1) }); r.failed {
			t.Errorf("Start did not mend %s: %s", content, r.stderr.String())
		}
	}
}

func TestClaimNeedsAnID(t *testing.T) {
	if !runCell("", func() { Claim("") }).failed {
		t.Error("an empty id was taken")
	}
}

func TestSharpenedStandsAsPrinted(t *testing.T) {
	s := Claim("x/1")
	if r := runCell(t.TempDir(), func() { s.Equal("a", 1, 1); s.Sharpened("") }); r.failed {
		t.Error(&r.stderr)
	}
	r := runCell(t.TempDir(), func() { s.Equal("a", 1, 1); s.Printed().Equal("a", 1, 2); s.Sharpened("") })
	contains(t, r.stderr.String(), "printed form was seen to fail")
}

func TestChecksThatDoNotApply(t *testing.T) {
	s := Claim("x/1")
	r := runCell(t.TempDir(), func() {
		s.Equal("repair", 1, 1)
		s.If(false, "no ridge").Control().Equal("a", 1, 1)
		s.Printed().If(false, "depth 1").Equal("b", 1, 1)
		s.Corrected("It fails.")
	})
	if r.failed {
		t.Fatal(&r.stderr)
	}
	contains(t, r.displays[2].text, "does not apply: needs no ridge", "does not apply: needs depth 1")
	contains(t, r.last().text, "withheld (1 check)")
	if r := runCell(t.TempDir(), func() { s.If(true, "no ridge").Equal("a", 1, 2) }); !r.failed {
		t.Error("a check that applies does not fail")
	}
}

func TestExactChecksAndProofs(t *testing.T) {
	s, third := Claim("x/1"), big.NewRat(1, 3)
	above := new(big.Rat).Add(third, new(big.Rat).SetFloat64(1e-300))
	for i, c := range []struct {
		check  func()
		passes bool
	}{
		{func() { s.ExactlyEqual("", third, big.NewRat(2, 6)) }, true},
		{func() { s.ExactlyEqual("", above, third) }, false},
		{func() { s.ExactlyAtMost("", above, third) }, false},
		{func() { s.ExactlyAtLeast("", above, third) }, true},
		{func() { s.Printed().ExactlyAtLeast("", third, above) }, true},
		{func() { s.Printed().ExactlyEqual("", nil, third) }, false},
		{func() { s.Proof().Equal("", 1, 1) }, true},
		{func() { s.Proof().Equal("", 1, 2) }, false},
	} {
		if r := runCell("", c.check); r.failed == c.passes {
			t.Errorf("check %d: %s", i, &r.stdout)
		}
	}
}
