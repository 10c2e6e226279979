package paper

import (
	"bytes"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/result"
)

// filled returns a figure whose curves are made-up power laws.
func filled(t testing.TB, name string) *Figure {
	t.Helper()
	f := declared(t, name, Quick)
	f.setSeed(math.MaxUint64)
	for i, s := range f.Series() {
		s.Fit = curve.PowerLaw{Exponent: 1 / float64(i+3), StdErr: 0.001, Prefactor: math.Pi}
		c := &curve.Curve{Sizes: planFor(s, Quick).sizes, Singular: i == 1}
		for _, p := range c.X() {
			c.Error, c.StdErr, c.Trials = append(c.Error, s.Fit.At(p)), append(c.StdErr, s.Fit.At(p)/300), append(c.Trials, 4)
		}
		if s.Curve = c; s.inFigureS5 {
			c.StdErr, s.Fit.StdErr = nil, 0
		}
	}
	return f
}

func table(t testing.TB, f *Figure) string { return csvText(t, f.Table) }

func csvText(t testing.TB, build func() (*result.Table, error)) string {
	t.Helper()
	var b strings.Builder
	built, err := build()
	if err == nil {
		err = built.WriteCSV(&b)
	}
	if err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestTableRoundTrip(t *testing.T) {
	for _, name := range []string{"S1", "S5"} {
		f := filled(t, name)
		g, err := readCSV(strings.NewReader(table(t, f)))
		if err != nil {
			t.Fatal(err)
		}
		for i, got := range g.Series() {
			want := f.Series()[i]
			if !reflect.DeepEqual(got.Curve, want.Curve) || got.Fit != want.Fit || got.Student != want.Student || g.Seed != f.Seed {
				t.Errorf("Fig. %s: read %+v with %+v, wrote %+v with %+v", name, got, got.Curve, want, want.Curve)
			}
		}
		if err := g.Select("G", "W").Draw(f).WritePNG(io.Discard); err != nil {
			t.Error(err)
		}
	}
	if _, err := declared(t, "1", Quick).Table(); err == nil {
		t.Error("a figure was written before it was measured")
	}
}

func TestBadTables(t *testing.T) {
	good := table(t, filled(t, "S2"))
	lines := strings.SplitAfter(good, "\n")
	for _, test := range []struct{ text, want string }{
		{"", "no rows"},
		{"P,error\n1,2\n", "not a table of format"},
		{strings.ReplaceAll(good, "figure/1", "figure/2"), `"convspectra-figure/2"`},
		{strings.Join(lines[:len(lines)-2], ""), `series "s = 5" of panel K`},
		{good + lines[1], "row 42 is not part of Fig. S2"},
		{strings.ReplaceAll(good, "sigma=5", "sigma=1"), `series "s = 5" of panel J`},
		{strings.Replace(good, ",256,", ",256,x", 1), "row 3, column error"},
		{strings.Replace(good, ",256,", ",128,", 1), "row 3, column P"},
		{strings.Replace(good, "quick,18446744073709551615", "quick,1", 1), "row 3 has another scale or seed"},
	} {
		if _, err := readCSV(strings.NewReader(test.text)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("error %v, want one with %s", err, test.want)
		}
	}
}

func FuzzReadCSV(f *testing.F) {
	f.Add([]byte(table(f, filled(f, "S5"))))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := readCSV(bytes.NewReader(data))
		if err != nil {
			return
		}
		text := table(t, first)
		if second, err := readCSV(strings.NewReader(text)); err != nil || table(t, second) != text {
			t.Errorf("what was read does not survive being written: %v", err)
		}
	})
}

func TestOverlap(t *testing.T) {
	f, g := filled(t, "S2").Select("K"), filled(t, "S2")
	k := g.Panel("K").Series
	k[0].Label = "another"
	k[1].Curve = &curve.Curve{Sizes: []int{64, 512, 2048}, Error: []float64{1, 2, 3}}
	inF, inG := f.Overlap(g)
	if want := f.Series()[1].Fit.At(512); !reflect.DeepEqual(inF, []float64{want}) || !reflect.DeepEqual(inG, []float64{2}) {
		t.Errorf("overlap %v and %v, want [%g] and [2]", inF, inG, want)
	}
}
