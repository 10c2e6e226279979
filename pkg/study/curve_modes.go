package study

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/result"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// The table of modes lists so many of the largest eigenvalues, and any other mode with this share of the target's power.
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

// measureModes fills in the measured fractions of the modes that have an index. A shard leaves them out.
func (c *curves) measureModes(ctx context.Context, p *teacherProblem) error {
	update, o := c.progress("modes"), c.options
	for i, s := range c.series {
		var modes []spectrum.Mode
		var named []*modeSeries
		for j, mode := range s.modes {
			if mode.Index != "" {
				modes, named = append(modes, mode.Mode), append(named, &s.modes[j])
			}
		}
		if modes == nil {
			continue
		}
		o.Time, o.Ridges = s.time, c.measuredRidges(s)
		o.Progress = func(done, total int) { update(i*total+done, len(c.series)*total) }
		fractions, err := curve.SimulateModes(ctx, p.pairs[i/len(c.times)].Student, p.domain.points, modes, o)
		if err != nil && !errors.Is(err, kernel.ErrShardDone) {
			return err
		}
		for j, fraction := range fractions {
			named[j].measured = fraction
		}
	}
	return nil
}

// modesTable has a row for each series, mode and size.
func (c *curves) modesTable(image kernel.Shape) *result.Table {
	t := &result.Table{Columns: slices.Concat([]string{"index", "eigenvalue", "multiplicity", "power", "P", "learnt"},
		columns(!c.PredictOnly, "measured", "stderr"), columns(len(c.Times) > 0, "time"), columns(len(c.Students) > 1, "student"))}
	for _, s := range c.series {
		for _, mode := range s.modes {
			for j, size := range c.allSizes() {
				t.Add(map[string]any{
					"index": indexText(mode.Index, image), "eigenvalue": mode.Eigenvalue,
					"multiplicity": scalar.Round(mode.Multiplicity, 6), "power": mode.Multiplicity * mode.Power,
					"P": size, "learnt": cellAt(mode.predicted, j), "measured": cellAt(mode.measured.Mean, j), "stderr": cellAt(mode.measured.StdErr, j),
					"time": s.time, "student": s.student,
				})
			}
		}
	}
	return t
}

// indexText writes an index as a request and harmonic:k= read it: on an image, by rows.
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
