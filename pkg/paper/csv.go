package paper

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/result"
)

// csvFormat is the value of the last column. It changes whenever the columns do.
const csvFormat = "convspectra-figure/1"

var csvHeader = []string{
	"figure", "panel", "series", "teacher", "student", "data", "d",
	"P", "error", "stderr", "trials", "singular",
	"beta_predicted", "beta", "beta_stderr", "prefactor", "scale", "seed", "format",
}

// Table returns a measured figure as a table with a row for each series and P.
// Its columns are
//
//	figure, panel, series          where the curve is drawn
//	teacher, student, data, d      kernel specs, the domain or task, and the dimension
//	P, error, stderr, trials       one point of the curve
//	singular                       whether a Gram matrix of the curve was singular
//	beta_predicted                 the exponent for large P
//	beta, beta_stderr, prefactor   the fit of prefactor·P^−beta (see [Series])
//	scale, seed, format            how to measure it again, and the version of this layout
//
// A number that is unknown is left empty.
func (f *Figure) Table() (*result.Table, error) {
	t := &result.Table{Columns: slices.Clone(csvHeader)}
	for _, p := range f.Panels {
		for _, s := range p.Series {
			c := s.Curve
			if c == nil {
				return nil, fmt.Errorf("paper: Fig. %s, panel %s: series %q has not been measured", f.Name, p.Letter, s.Label)
			}
			for i, size := range c.Sizes {
				var stderr, betaStdErr any
				if c.StdErr != nil {
					stderr, betaStdErr = number(c.StdErr[i]), number(s.Fit.StdErr)
				}
				t.Rows = append(t.Rows, append(f.seriesKey(p, s),
					size, number(c.Error[i]), stderr, c.Trials[i], c.Singular,
					number(s.Predicted), number(s.Fit.Exponent), betaStdErr, number(s.Fit.Prefactor),
					f.Scale.String(), f.Seed, csvFormat))
			}
		}
	}
	return t, nil
}

// seriesKey returns the first cells of a row, which identify its series.
func (f *Figure) seriesKey(p *Panel, s *Series) []any {
	var teacher, dim any
	data, d := s.dataName()
	if s.Task == "" {
		teacher, dim = fmt.Sprint(s.Teacher), d
	}
	return []any{f.Name, p.Letter, s.Label, teacher, fmt.Sprint(s.Student), data, dim}
}

// number returns the cell for v, which is empty if v is NaN.
func number(v float64) any {
	if math.IsNaN(v) {
		return nil
	}
	return v
}

// Load reads the CSV file of a declared figure's [Figure.Table]. It
// returns an error unless the file holds exactly the series that [Declare] gives.
// A loaded curve has no trials to resample, so only its series' Fit has a
// standard error.
func Load(path string) (*Figure, error) { return load(path, readCSV) }

func readCSV(in io.Reader) (*Figure, error) {
	records, err := readRecords(in, csvHeader, csvFormat)
	if err != nil {
		return nil, err
	}
	first := records[0]
	scale, err := ParseScale(first.text("scale"))
	if err != nil {
		return nil, err
	}
	seed, err := strconv.ParseUint(first.text("seed"), 10, 64)
	if err != nil {
		return nil, fmt.Errorf("row 2, column seed: %w", err)
	}
	f, err := Declare(first.text("figure"), scale)
	if err != nil {
		return nil, err
	}
	f.setSeed(seed)

	next := 0
	for _, p := range f.Panels {
		for _, s := range p.Series {
			s.Curve = &curve.Curve{}
			for key := f.seriesKey(p, s); next < len(records) && records[next].startsWith(key); next++ {
				r := records[next]
				if r.text("scale") != first.text("scale") || r.text("seed") != first.text("seed") {
					return nil, fmt.Errorf("row %d has another scale or seed than row 2", r.row)
				}
				if err := s.addPoint(r); err != nil {
					return nil, err
				}
			}
			if len(s.Curve.Sizes) < 2 || s.Task == "" && !slices.Equal(s.Curve.Sizes, planFor(s, scale).sizes) {
				return nil, fmt.Errorf("row %d: series %q of panel %s is missing, incomplete or has other settings", first.row+next, s.Label, p.Letter)
			}
			if !slices.ContainsFunc(s.Curve.StdErr, func(v float64) bool { return !math.IsNaN(v) }) {
				s.Curve.StdErr = nil
			}
		}
	}
	if next < len(records) {
		return nil, fmt.Errorf("row %d is not part of Fig. %s", records[next].row, f.Name)
	}
	f.describeSubsets()
	return f, nil
}

// startsWith reports whether the record's first cells are those of key, as they are written.
func (r *record) startsWith(key []any) bool {
	return slices.EqualFunc(r.cells[:len(key)], key, func(text string, cell any) bool {
		return cell == nil && text == "" || cell != nil && text == fmt.Sprint(cell)
	})
}

// addPoint appends the point in a record to the series' curve, and sets its fit.
func (s *Series) addPoint(r *record) (err error) {
	c, size := s.Curve, r.count("P")
	r.require(len(c.Sizes) == 0 || size > c.Sizes[len(c.Sizes)-1], "P", "larger than the size before it")
	c.Sizes, c.Trials = append(c.Sizes, size), append(c.Trials, r.count("trials"))
	c.Error, c.StdErr = append(c.Error, r.nonNegative("error")), append(c.StdErr, r.stdErr("stderr", math.NaN()))
	c.Singular, err = strconv.ParseBool(r.text("singular"))
	r.require(err == nil, "singular", "true or false")
	s.Fit = curve.PowerLaw{Exponent: r.number("beta"), StdErr: r.stdErr("beta_stderr", 0), Prefactor: r.nonNegative("prefactor")}
	return r.err
}
