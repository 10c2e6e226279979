package paper

import (
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/convspectra/convspectra/pkg/result"
)

const differencesFormat = "convspectra-differences/1"

var differencesHeader = []string{
	"figure", "panel", "series", "minus", "from", "to", "difference", "stderr", "low", "high", "subset_sd",
	"subsets", "test_images", "resamples", "scale", "seed", "format",
}

// A Difference is the exponent β of one series minus that of another in the same
// panel. Its uncertainty comes from a paired bootstrap: the subsets and the test
// images are drawn with replacement, and both curves are fitted on each draw.
type Difference struct {
	Panel, Series, Minus string // the panel's letter, and the two labels
	From, To             int    // the range of P in the fits

	Value, StdErr float64
	Low, High     float64 // the bootstrap's central 95%

	// SubsetSD is the standard deviation of the difference across the individual subsets.
	SubsetSD float64
}

// Differences returns a table of each [Difference] between two series of a panel,
// over the last four sizes and over the last two. The figure must have been measured
// with [Options].Subsets; a loaded figure lacks the errors on individual test images,
// which the bootstrap needs.
func (f *Figure) Differences() (*result.Table, error) {
	t := &result.Table{Columns: slices.Clone(differencesHeader)}
	for _, p := range f.Panels {
		for i, a := range p.Series {
			if a.resampled == nil || a.Curve == nil {
				return nil, fmt.Errorf("paper: Fig. %s, panel %s: series %q has not been measured on random subsets", f.Name, p.Letter, a.Label)
			}
			for _, b := range p.Series[:i] {
				if a.Task != b.Task || !slices.Equal(a.Curve.Trials, b.Curve.Trials) {
					return nil, fmt.Errorf("paper: Fig. %s, panel %s: series %q and %q do not share their images", f.Name, p.Letter, b.Label, a.Label)
				}
				for _, count := range []int{4, 2} {
					d, err := difference(b, a, len(a.Curve.Sizes)-count)
					if err != nil {
						return nil, err
					}
					t.Rows = append(t.Rows, []any{
						f.Name, p.Letter, d.Series, d.Minus, d.From, d.To,
						number(d.Value), number(d.StdErr), number(d.Low), number(d.High), number(d.SubsetSD),
						len(a.resampled.subsets), a.resampled.testImages, resamples,
						f.Scale.String(), f.Seed, differencesFormat,
					})
				}
			}
		}
	}
	return t, nil
}

// difference compares the exponents of a and b, from the size with the given index on.
func difference(a, b *Series, from int) (Difference, error) {
	var betas [2][]float64 // of the mean curve, then of each subset, then of each resample
	for i, s := range []*Series{a, b} {
		var err error
		curves := slices.Concat([][]float64{s.Curve.Error}, s.resampled.subsets, s.resampled.bootstrap)
		if betas[i], err = exponents(s.Curve.X(), curves, from); err != nil {
			return Difference{}, err
		}
	}
	gaps, n := floats.SubTo(betas[0], betas[0], betas[1]), len(a.resampled.subsets)
	drawn := slices.Sorted(slices.Values(gaps[1+n:]))
	return Difference{
		Series: a.Label, Minus: b.Label, From: a.Curve.Sizes[from], To: slices.Max(a.Curve.Sizes),
		Value: gaps[0], StdErr: stat.StdDev(drawn, nil), SubsetSD: stat.StdDev(gaps[1:1+n], nil),
		Low: stat.Quantile(0.025, stat.Empirical, drawn, nil), High: stat.Quantile(0.975, stat.Empirical, drawn, nil),
	}, nil
}

// LoadDifferences reads the CSV file of [Figure.Differences].
func LoadDifferences(path string) ([]Difference, error) { return load(path, readDifferences) }

func readDifferences(in io.Reader) ([]Difference, error) {
	records, err := readRecords(in, differencesHeader, differencesFormat)
	if err != nil {
		return nil, err
	}
	var all []Difference
	for _, r := range records {
		all = append(all, Difference{
			Panel: r.text("panel"), Series: r.text("series"), Minus: r.text("minus"),
			From: r.count("from"), To: r.count("to"),
			Value: r.number("difference"), StdErr: r.number("stderr"),
			Low: r.number("low"), High: r.number("high"), SubsetSD: r.number("subset_sd"),
		})
		if r.err != nil {
			return nil, r.err
		}
	}
	return all, nil
}
