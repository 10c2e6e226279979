package main

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// --modes lists so many of the largest eigenvalues, and any other mode with this share of the target's power.
const (
	leadingModes = 32
	notableShare = 0.01
)

// A modeSeries is the learning of one mode.
type modeSeries struct {
	spectrum.Mode
	predicted []float64
	measured  curve.Fraction
}

// modesOutput checks --modes before any work is done, and returns its destination, if any.
func (f *curveCommand) modesOutput(c *console, others outputs) (outputs, error) {
	if f.Modes == "" {
		return nil, nil
	}
	switch extension := strings.ToLower(filepath.Ext(f.Modes)); {
	case f.FromData.Data != "":
		return nil, usagef("--modes needs a teacher, since the modes of data have no index; spectrum --data lists their eigenvalues and power")
	case f.Modes != "-" && !slices.Contains([]string{".csv", ".tsv", ".json"}, extension):
		return nil, usagef("--modes %s: the extension picks the format, and must be one of .csv, .tsv, .json", f.Modes)
	}
	out, err := c.output([]string{f.Modes}, plotFormats)
	if err == nil && slices.ContainsFunc(others, func(o output) bool { return o.path == out[0].path }) {
		err = usagef("--modes %s: the curve goes there; give each table a file of its own", f.Modes)
	}
	return out, err
}

// predictModes returns the modes to be listed, with their predicted fractions.
func predictModes(ctx context.Context, theory *curve.Theory, o curve.Options) (modes []modeSeries, _ error) {
	fractions, err := theory.Learnt(ctx, o)
	if err != nil {
		return nil, err
	}
	notable := notableShare * theory.Modes.Power()
	for i, mode := range theory.Modes.List {
		if i < leadingModes || mode.Multiplicity*mode.Power > notable {
			modes = append(modes, modeSeries{Mode: mode, predicted: fractions[i]})
		}
	}
	return modes, nil
}

// measureModes fills in the measured fractions of the modes that have an index, unless this is a shard.
func measureModes(ctx context.Context, c *console, problem curveProblem, report curveReport, o curve.Options) error {
	update, finish := c.progress("modes")
	defer finish()
	for i, s := range report.series {
		var indices []spectrum.Index
		var named []*modeSeries
		for j, mode := range s.modes {
			if mode.Index != "" {
				indices, named = append(indices, mode.Index), append(named, &s.modes[j])
			}
		}
		if indices == nil {
			continue
		}
		o.Time, o.Ridges = s.time, s.ridges
		o.Progress = func(done, total int) { update(i*total+done, len(report.series)*total) }
		fractions, err := problem.learnt(ctx, i/len(report.times), indices, o)
		if err != nil {
			return err
		}
		for j, fraction := range fractions {
			named[j].measured = fraction
		}
	}
	return nil
}

// modesResult has a row for each series, mode and size.
func (r curveReport) modesResult(shape kernel.Shape) result {
	var table result
	cell := func(values []float64, j int) any {
		if values == nil {
			return nil
		}
		return values[j]
	}
	row := func(s curveSeries, mode modeSeries, j int) (header []string, cells []any) {
		column := func(wanted bool, name string, value any) {
			if wanted {
				header, cells = append(header, name), append(cells, value)
			}
		}
		column(true, "index", indexText(mode.Index, shape))
		column(true, "eigenvalue", mode.Eigenvalue)
		column(true, "multiplicity", mode.Multiplicity)
		column(true, "power", mode.Multiplicity*mode.Power)
		column(true, "P", r.sizes[j])
		column(true, "learnt", cell(mode.predicted, j))
		column(r.measures, "measured", cell(mode.measured.Mean, j))
		column(r.measures, "stderr", cell(mode.measured.StdErr, j))
		column(r.timed, "time", s.time)
		column(r.compares, "student", s.student)
		return header, cells
	}
	table.header, _ = row(curveSeries{}, modeSeries{}, 0)
	for _, s := range r.series {
		for _, mode := range s.modes {
			for j := range r.sizes {
				_, cells := row(s, mode, j)
				table.rows = append(table.rows, cells)
			}
		}
	}
	return table
}

// indexText writes an index as --k and harmonic:k= read it: on an image, by rows.
func indexText(index spectrum.Index, image kernel.Shape) string {
	if image.Height == 0 {
		return string(index)
	}
	var rows []string
	for entries := range slices.Chunk(strings.Split(string(index), ":"), image.Width) {
		for len(entries) > 1 && entries[len(entries)-1] == "0" {
			entries = entries[:len(entries)-1]
		}
		rows = append(rows, strings.Join(entries, ":"))
	}
	return strings.Join(rows, "/")
}
