package multi

import (
	"reflect"
	"slices"
	"testing"
)

func FuzzParseFrequencies(f *testing.F) {
	for _, seed := range []string{"0,1,2", "2:0:1", "-3..3:0..1", "1...2", "-2147483648..2147483647", "", "1@0..3:2@2", "1@r0..1c2", "1:0/2", "-2k+1:k", "k@r1c1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, l := range []Layout{{}, {Height: 3, Width: 4}} {
			for _, patterns := range []bool{false, true} {
				indices, err := l.Parse(text, patterns)
				if err != nil {
					continue
				}
				last := indices[len(indices)-1]
				again, err := l.Parse(l.Text(last), patterns)
				if err != nil || len(again) != 1 || !reflect.DeepEqual(again[0], last) {
					t.Errorf("%q: %v reads back as %v (%v)", text, last, again, err)
				}
			}
		}
	})
}

func TestParseReadsEveryStyle(t *testing.T) {
	written, err := Layout{Height: 2, Width: 3}.Parse("0..1:2, 1:0/0:3, 4@r1c0", false)
	var got [][]int
	for _, w := range written {
		got = append(got, w.Index().Entries(0))
	}
	if want := [][]int{{0, 2}, {1, 2}, {1, 0, 0, 0, 3}, {0, 0, 0, 4}}; err != nil || !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v: %v", got, want, err)
	}
}
