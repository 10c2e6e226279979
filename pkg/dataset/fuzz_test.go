package dataset

import (
	"flag"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

// checkSet requires what every reader promises of a set.
func checkSet(t *testing.T, s *Set, o Options, err error) {
	if err != nil {
		_ = inFile("file", err).Error()
		return
	}
	if s.finish(o) != nil {
		return
	}
	for _, m := range []*mat.Dense{s.X, s.Y} {
		if m != nil && (m.RawMatrix().Rows != s.Len() || slices.ContainsFunc(m.RawMatrix().Data, func(v float64) bool { return v-v != 0 })) {
			t.Fatalf("got %v for %d examples", m, s.Len())
		}
	}
	if s.Labels != nil && (len(s.Labels) != s.Len() || slices.Contains(s.Labels, "")) {
		t.Fatalf("got the labels %q for %d examples", s.Labels, s.Len())
	}
}

func fuzzOptions(bits byte) Options {
	o := Options{Classify: bits&1 != 0, Unlabelled: bits&2 != 0, Header: Header(bits >> 2 & 3 % 3), Skip: int(bits >> 4 & 1)}
	if bits&32 != 0 {
		o.Target = []string{"1"}
	}
	if bits&64 != 0 {
		o.Like = &Set{X: mat.NewDense(1, 2, nil), Inputs: []string{"width", "mass"}, Targets: []string{"kind"}}
	}
	return o
}

func FuzzTable(f *testing.F) {
	for _, v := range variants {
		f.Add([]byte(v.text), byte(1))
	}
	for _, r := range refusals {
		f.Add([]byte(r.text), byte(0))
	}
	f.Fuzz(func(t *testing.T, data []byte, bits byte) {
		o := fuzzOptions(bits)
		s, err := readTable(data, o)
		checkSet(t, s, o, err)
	})
}

func FuzzNumPy(f *testing.F) {
	for _, name := range []string{"version1.npy", "version3.npy", "split.npz", "unnamed.npz"} {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data, byte(1))
	}
	f.Add([]byte(npyFile(">f2", "2, 1, 2", "12345678")), byte(2))
	f.Fuzz(func(t *testing.T, data []byte, bits byte) {
		o := fuzzOptions(bits)
		if a, err := parseNPY(data); err == nil {
			s, err := readArrays(a, nil, o)
			checkSet(t, s, o, err)
		}
		s, err := readNPZ(data, "", o)
		checkSet(t, s, o, err)
	})
}

func FuzzCIFAR(f *testing.F) {
	f.Add(records(1), 0, 0)
	f.Add([]byte(archive(batches[:1])), 0, 1)
	f.Fuzz(func(t *testing.T, data []byte, offset, rows int) {
		o := Options{Offset: offset, Rows: rows}
		if o.check() != nil {
			return
		}
		s, err := readCIFAR([]batch{{"a.bin", data}}, o)
		checkSet(t, s, o, err)
		s, err = readCIFARArchive(data, o)
		checkSet(t, s, o, err)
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
		s, err := readTable([]byte(text), Options{Unlabelled: true})
		if err != nil && !strings.Contains(err.Error(), "Options.Decimal") && !strings.Contains(err.Error(), "Options.Header") {
			t.Fatalf("%q: %v", text, err)
		}
		if err == nil && !mat.Equal(s.X, mat.NewDense(rows, columns, values)) {
			t.Fatalf("%q was read as %v", text, s.X)
		}
	})
}
