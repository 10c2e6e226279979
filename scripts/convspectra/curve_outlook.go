package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/figure"
)

// The ranges were calibrated from curves that end at this size or later, and to about this multiple of it.
const (
	calibratedSize  = 100
	calibratedReach = 100
)

func (d *dataFlags) extrapolates() bool { return d.Extrapolate != nil || d.Goal != nil }

// pilotSizes returns five octaves that end at four fifths of n examples, or at 4096.
func pilotSizes(n int) []int {
	last := max(1, min(4*n/5, 4096))
	return slices.Compact([]int{max(1, last/16), max(1, last/8), max(1, last/4), max(1, last/2), last})
}

// checkOutlook refuses, before any trial, what the measured curves could not answer.
func (f *curveCommand) checkOutlook(o curve.Options) error {
	d := &f.FromData
	first, last, trials := o.Sizes[0], o.Sizes[len(o.Sizes)-1], o.Trials
	for _, stage := range o.Stages {
		trials += stage.Trials
	}
	switch {
	case f.PredictOnly && (d.Paired || d.extrapolates()):
		return usagef("--extrapolate, --goal and --paired need measured curves, so they cannot go with --predict-only")
	case d.Paired && len(f.Student) < 2:
		return usagef("--paired needs two students or more")
	case !d.extrapolates():
		return nil
	case d.Goal != nil && !(*d.Goal > 0 && *d.Goal <= math.MaxFloat64):
		return usagef("--goal must be an error above 0, not %v", *d.Goal)
	case d.Goal != nil && d.ErrorRate && *d.Goal >= 1:
		return usagef("--goal %v: an error rate is a share below 1, such as 0.05 for 5%%", *d.Goal)
	case len(d.Extrapolate) > 0 && int(slices.Min(d.Extrapolate)) <= last:
		return usagef("--extrapolate %d: the curve is measured up to P = %d, so give larger sizes", slices.Min(d.Extrapolate), last)
	case last < 4*first:
		return usagef("--extrapolate and --goal need sizes that span a factor of 4, and these go from %d to %d", first, last)
	case len(f.Time) > 1:
		return usagef("--extrapolate and --goal take one --time")
	case trials == 1:
		return usagef("--extrapolate and --goal need two trials or more, to know the curve's noise")
	}
	return nil
}

// An outlook is what curves on data say beyond their own rows. The zero value says nothing.
type outlook struct {
	sizes  []sampleSize // to extrapolate to
	goal   float64      // 0 if there is none
	paired bool         // the differences go in the table

	// By series:
	extrapolations []*curve.Extrapolation // nil if there is none
	differences    []curve.Difference     // from the first student
}

// outlook compares and extrapolates the curves, and says what it finds. A curve that cannot be
// extrapolated keeps its measured rows.
func (d *dataFlags) outlook(c *console, r curveReport) outlook {
	o := outlook{
		sizes: slices.Compact(slices.Sorted(slices.Values(d.Extrapolate))), paired: d.Paired,
		extrapolations: make([]*curve.Extrapolation, len(r.series)), differences: make([]curve.Difference, len(r.series)),
	}
	if d.Goal != nil {
		o.goal = *d.Goal
	}
	for i, s := range r.series {
		var err error
		if base := r.series[i%len(r.times)]; i >= len(r.times) {
			if o.differences[i], err = curve.Compare(s.measured, base.measured); err != nil {
				c.logf("warning: %s: %v", s.label, err)
			} else {
				c.logf("%s less %s, on the same examples: %s", s.label, base.label, differenceText(o.differences[i]))
			}
		}
		if !d.extrapolates() {
			continue
		}
		if o.extrapolations[i], err = s.measured.Extrapolate(); err != nil {
			c.logf("warning: %s: %v", s.label, err)
			continue
		}
		first, last := r.sizes[0], r.sizes[len(r.sizes)-1]
		if o.goal > 0 {
			c.logf("%s: an error of %g %s", s.label, o.goal, goalText(o.extrapolations[i].Examples(o.goal), first))
		}
		if last < calibratedSize {
			c.logf("warning: %s: the curve ends at P = %d, and the ranges were calibrated on curves that reach %d or more", s.label, last, calibratedSize)
		} else if far := o.farthest(i); far > calibratedReach*float64(last) {
			c.logf("warning: %s: P = %.0f is over %d times the largest size measured, which is further than the ranges were calibrated", s.label, far, calibratedReach)
		}
	}
	return o
}

func differenceText(d curve.Difference) string {
	var parts []string
	for j, p := range d.Sizes {
		noise := ""
		if !math.IsNaN(d.StdErr[j]) {
			noise = fmt.Sprintf(" ± %.2g", d.StdErr[j])
		}
		parts = append(parts, fmt.Sprintf("%+.3g%s at P = %d", d.Mean[j], noise, p))
	}
	return strings.Join(parts, ", ")
}

// goalText words a range of examples, of which smallest is the least that was measured.
func goalText(n curve.Range, smallest int) string {
	about := func(v float64) string { // to three digits
		step := max(1, math.Pow(10, math.Floor(math.Log10(v))-2))
		return formatFloat(step * math.Round(v/step))
	}
	switch {
	case n.High == float64(smallest):
		return fmt.Sprintf("is met at the smallest size measured, %d", smallest)
	case math.IsInf(n.Low, 1):
		return "is out of sight: 1000 times the largest size measured should not reach it"
	case math.IsInf(n.Predicted, 1):
		return fmt.Sprintf("needs at least %s examples, and is likely out of reach", about(n.Low))
	case math.IsInf(n.High, 1):
		return fmt.Sprintf("needs about %s examples: at least %s, and the curve may level off before it", about(n.Predicted), about(n.Low))
	}
	return fmt.Sprintf("needs about %s examples, between %s and %s", about(n.Predicted), about(n.Low), about(n.High))
}

// farthest returns the largest size that is predicted for series i, or 0.
func (o outlook) farthest(i int) (p float64) {
	if o.sizes != nil {
		p = float64(slices.Max(o.sizes))
	}
	if o.goal > 0 {
		if n := o.extrapolations[i].Examples(o.goal).Predicted; !math.IsInf(n, 1) {
			p = max(p, n)
		}
	}
	return p
}

func (o outlook) columns() (names []string) {
	if o.sizes != nil {
		names = append(names, "predicted", "low", "high")
	}
	if o.goal > 0 {
		names = append(names, "goal", "fewest", "most")
	}
	if o.paired {
		names = append(names, "difference", "difference_stderr")
	}
	return names
}

// A curveRow has its cells by the names of their columns. The others are empty.
type curveRow map[string]any

// extend adds its columns and rows to a table that has so many measured rows for each series.
func (o outlook) extend(table result, measured int) result {
	if o.columns() == nil {
		return table
	}
	header := slices.DeleteFunc(slices.Clone(table.header), func(name string) bool { return name == "student" })
	header = distinct(slices.Concat(header, o.columns(), table.header))
	var rows [][]any
	for i := range o.extrapolations {
		named := make([]curveRow, measured)
		for j := range named {
			named[j] = curveRow{}
			for k, name := range table.header {
				named[j][name] = table.rows[i*measured+j][k]
			}
		}
		for _, cells := range o.addTo(named, i) {
			cells["time"], cells["student"] = named[0]["time"], named[0]["student"]
			row := make([]any, len(header))
			for k, name := range header {
				row[k] = cells[name]
			}
			rows = append(rows, row)
		}
	}
	table.header, table.rows = header, rows
	return table
}

// finiteCell is empty unless v is finite.
func finiteCell(v float64) any {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return nil
	}
	return v
}

// addTo adds to the measured rows of series i.
func (o outlook) addTo(rows []curveRow, i int) []curveRow {
	for j, mean := range o.differences[i].Mean {
		rows[j]["difference"], rows[j]["difference_stderr"] = mean, finiteCell(o.differences[i].StdErr[j])
	}
	for _, p := range o.sizes {
		row := curveRow{"P": int(p)}
		if e := o.extrapolations[i]; e != nil {
			r := e.At(float64(p))
			row["predicted"], row["low"], row["high"] = r.Predicted, r.Low, r.High
		}
		rows = append(rows, row)
	}
	if o.goal > 0 {
		row := curveRow{"goal": o.goal}
		if e := o.extrapolations[i]; e != nil {
			n := e.Examples(o.goal)
			row["P"], row["fewest"], row["most"] = finiteCell(n.Predicted), finiteCell(n.Low), finiteCell(n.High)
		}
		rows = append(rows, row)
	}
	return rows
}

// draw continues series i's marks with a dotted line in its range.
func (o outlook) draw(p *figure.Plot, i int, measured *curve.Curve, marks *figure.Series) {
	if o.extrapolations == nil || o.extrapolations[i] == nil {
		return
	}
	last := float64(measured.Sizes[len(measured.Sizes)-1])
	sizes := floats.LogSpan(make([]float64, 32), last, max(o.farthest(i), 2*last))
	var predicted, low, high []float64
	for _, size := range sizes {
		r := o.extrapolations[i].At(size)
		predicted, low, high = append(predicted, r.Predicted), append(low, r.Low), append(high, r.High)
	}
	p.Between("", sizes, low, high).Like(marks)
	p.Line("", sizes, predicted).Dotted().Like(marks)
}
