package table

import (
	"flag"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

func FuzzRead(f *testing.F) {
	for _, v := range variants {
		f.Add(v.text, byte(1))
	}
	for _, r := range refusals {
		f.Add(r.text, byte(0))
	}
	f.Fuzz(func(t *testing.T, text string, bits byte) {
		o := Options{WithHeader: bits&6 == 2, NoHeader: bits&6 == 4, Skip: int(bits >> 3 & 1)}
		v, err := read(text, o, 1+int(bits>>4&1), bits&1 != 0)
		if err != nil {
			wantError(t, err, "")
			return
		}
		for _, m := range []*mat.Dense{v.X, v.Y} {
			if m != nil && (v.Labels != nil && len(v.Labels) != m.RawMatrix().Rows || slices.ContainsFunc(m.RawMatrix().Data, func(x float64) bool { return x-x != 0 })) {
				t.Fatalf("got %v with the labels %q", m, v.Labels)
			}
		}
		if slices.Contains(v.Labels, "") {
			t.Fatalf("got the labels %q", v.Labels)
		}
	})
}

// A table in any dialect is read exactly, or refused as ambiguous.
func TestTablesAreNeverMisread(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	value := rapid.OneOf(
		rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64),
		rapid.Map(rapid.IntRange(-2000, 2000), func(n int) float64 { return float64(n) }),
		rapid.Map(rapid.IntRange(-9999, 9999), func(n int) float64 { return float64(n) / 1000 }))
	rapid.Check(t, func(t *rapid.T) {
		rows, columns := rapid.IntRange(1, 5).Draw(t, "rows"), rapid.IntRange(2, 6).Draw(t, "columns")
		values := rapid.SliceOfN(value, rows*columns, rows*columns).Draw(t, "values")
		delimiter := rapid.SampledFrom([]string{",", ", ", ";", "\t", " ", "|"}).Draw(t, "delimiter")
		mark := "."
		if delimiter[0] != ',' && rapid.Bool().Draw(t, "decimal comma") {
			mark = ","
		}
		text := rapid.SampledFrom([]string{"", "Title\n\n", "# run 3\n"}).Draw(t, "title")
		if rapid.Bool().Draw(t, "header") {
			text += strings.Join(strings.Split("abcdef"[:columns], ""), delimiter) + "\n"
		}
		for row := range slices.Chunk(values, columns) {
			var cells []string
			for _, v := range row {
				cells = append(cells, strings.Replace(strconv.FormatFloat(v, 'g', -1, 64), ".", mark, 1))
			}
			text += strings.Join(cells, delimiter) + "\n"
		}
		s, err := read(text, Options{}, 0, false)
		if err != nil && !strings.Contains(err.Error(), "Options.Decimal") && !strings.Contains(err.Error(), "Options.Header") {
			t.Fatalf("%q: %v", text, err)
		}
		if err == nil && !mat.Equal(s.X, mat.NewDense(rows, columns, values)) {
			t.Fatalf("%q was read as %v", text, s.X)
		}
	})
}
