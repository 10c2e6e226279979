package paper

import (
	"encoding/csv"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/convspectra/convspectra/pkg/result"
)

func TestReleasedDifferencesOpenWhole(t *testing.T) {
	const path = "testdata/2994a38/fig-S6-differences.csv"
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	all, err := LoadDifferences(path)
	if err != nil || len(all) != 12 {
		t.Fatalf("got %d differences, and the error %v", len(all), err)
	}
	for i, d := range all {
		got := []string{
			d.Panel, d.Series, d.Minus, strconv.Itoa(d.From), strconv.Itoa(d.To),
			result.Format(d.Value), result.Format(d.StdErr), result.Format(d.Low), result.Format(d.High), result.Format(d.SubsetSD),
		}
		if want := records[i+1][1 : 1+len(got)]; !slices.Equal(got, want) {
			t.Errorf("got %q, and the release wrote %q", got, want)
		}
	}
}
