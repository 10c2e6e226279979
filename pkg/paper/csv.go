package paper

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/result"
)

// csvFormat is the value of the last column. It changes whenever the columns do.
const csvFormat = "convspectra-figure/1"

// The columns of a figure's table. Those before colP identify the series.
const (
	colFigure = iota
	colPanel
	colSeries
	colTeacher
	colStudent
	colData
	colDim
	colP
	colError
	colStdErr
	colTrials
	colSingular
	colPredicted
	colBeta
	colBetaStdErr
	colPrefactor
	colScale
	colSeed
	colFormat
)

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
				t.Rows = append(t.Rows, append(f.identify(p, s),
					size, number(c.Error[i]), stderr, c.Trials[i], c.Singular,
					number(s.Predicted), number(s.Fit.Exponent), betaStdErr, number(s.Fit.Prefactor),
					f.Scale.String(), f.Seed, csvFormat))
			}
		}
	}
	return t, nil
}

// identify returns the cells that name a series.
func (f *Figure) identify(p *Panel, s *Series) []any {
	var teacher, dim any
	data, d := s.data()
	if s.Task == "" {
		teacher, dim = fmt.Sprint(s.Teacher), d
	}
	return []any{f.Name, p.Letter, s.Label, teacher, fmt.Sprint(s.Student), data, dim}
}

// reads reports whether a field is a cell's text.
func reads(field string, cell any) bool {
	return cell == nil && field == "" || cell != nil && field == fmt.Sprint(cell)
}

// number is an empty cell for NaN.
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
func Load(path string) (*Figure, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("paper: %w", err)
	}
	defer func() { _ = file.Close() }()
	f, err := readCSV(file)
	if err != nil {
		return nil, fmt.Errorf("paper: %s: %w", path, err)
	}
	return f, nil
}

func readCSV(r io.Reader) (*Figure, error) {
	rows, err := csv.NewReader(r).ReadAll()
	if err != nil {
		return nil, err
	}
	if len(rows) < 2 {
		return nil, errors.New("the table has no rows")
	}
	first := rows[1]
	if format := first[len(first)-1]; format != csvFormat || !slices.Equal(rows[0], csvHeader) {
		return nil, fmt.Errorf("not a table of format %s: its header differs, or row 2 ends in %q", csvFormat, format)
	}
	scale, err := ParseScale(first[colScale])
	if err != nil {
		return nil, err
	}
	seed, err := strconv.ParseUint(first[colSeed], 10, 64)
	if err != nil {
		return nil, fmt.Errorf("row 2, column seed: %w", err)
	}
	f, err := Declare(first[colFigure], scale)
	if err != nil {
		return nil, err
	}
	f.setSeed(seed)

	next := 1
	for _, p := range f.Panels {
		for _, s := range p.Series {
			s.Curve = &curve.Curve{}
			for id := f.identify(p, s); next < len(rows) && slices.EqualFunc(rows[next][:colP], id, reads); next++ {
				if !slices.Equal(rows[next][colScale:], first[colScale:]) {
					return nil, fmt.Errorf("row %d has another scale, seed or format than row 2", next+1)
				}
				if err := s.read(rows[next]); err != nil {
					return nil, fmt.Errorf("row %d, %w", next+1, err)
				}
			}
			if len(s.Curve.Sizes) < 2 || s.Task == "" && !slices.Equal(s.Curve.Sizes, planFor(s, scale).sizes) {
				return nil, fmt.Errorf("row %d: series %q of panel %s is missing, incomplete or has other settings", next+1, s.Label, p.Letter)
			}
			if !slices.ContainsFunc(s.Curve.StdErr, func(v float64) bool { return !math.IsNaN(v) }) {
				s.Curve.StdErr = nil
			}
		}
	}
	if next < len(rows) {
		return nil, fmt.Errorf("row %d is not part of Fig. %s", next+1, f.Name)
	}
	f.describeSubsets()
	return f, nil
}

// read appends the point in a row to the series.
func (s *Series) read(row []string) (err error) {
	reject := func(column int, want string) {
		if err == nil {
			err = fmt.Errorf("column %s: %q is not %s", csvHeader[column], row[column], want)
		}
	}
	value := func(column int, optional bool) float64 {
		if optional && row[column] == "" {
			return math.NaN()
		}
		v, bad := strconv.ParseFloat(row[column], 64)
		if bad != nil || math.IsNaN(v) || math.IsInf(v, 0) {
			reject(column, "a finite number")
		}
		if v < 0 && column != colBeta {
			reject(column, "at least 0")
		}
		return v
	}
	count := func(column int) int {
		n, bad := strconv.Atoi(row[column])
		if bad != nil || n < 1 {
			reject(column, "a positive integer")
		}
		return n
	}
	c, size := s.Curve, count(colP)
	if len(c.Sizes) > 0 && size <= c.Sizes[len(c.Sizes)-1] {
		reject(colP, "larger than the size before it")
	}
	c.Sizes, c.Trials = append(c.Sizes, size), append(c.Trials, count(colTrials))
	c.Error, c.StdErr = append(c.Error, value(colError, false)), append(c.StdErr, value(colStdErr, true))
	var bad error
	if c.Singular, bad = strconv.ParseBool(row[colSingular]); bad != nil {
		reject(colSingular, "true or false")
	}
	s.Fit = curve.PowerLaw{Exponent: value(colBeta, false), StdErr: value(colBetaStdErr, true), Prefactor: value(colPrefactor, false)}
	if math.IsNaN(s.Fit.StdErr) {
		s.Fit.StdErr = 0 // as Curve.Fit has it
	}
	return err
}
