package study

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/figure"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/model"
	"github.com/convspectra/convspectra/pkg/result"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// maxSpectrumRows bounds the examples whose Gram matrix is diagonalised unasked.
const maxSpectrumRows = 4096

// task reads the examples of a spectrum or a curve, and says where their targets are.
func (r *run) task(data Source, how model.Preparation, spectrumRows int, specs []string) (examples, error) {
	if spectrumRows < 0 {
		return examples{}, badRequest("`spectrum-rows` cannot be negative")
	}
	if err := r.checkTargets(data); err != nil {
		return examples{}, err
	}
	e, err := r.examples(r.input(data, "targets", how.Classify), how, specs...)
	if err == nil && e.set.TargetColumns != nil {
		r.sayf("reading", "%s: %s", data.name(), e.set.DescribeTargets())
	}
	return e, err
}

// specs returns those of the kernels, with sigma=auto settled.
func (e examples) specs() (specs []string) {
	if e.gram != nil {
		return []string{precomputed}
	}
	for _, k := range e.kernels {
		specs = append(specs, fmt.Sprint(k))
	}
	return specs
}

// onData diagonalises each kernel's Gram matrix.
func (q SpectrumRequest) onData(ctx context.Context, r *run) (*Result, error) {
	e, err := r.task(q.Data, model.Preparation{Classify: q.Classify, Standardize: q.Standardize, Center: q.Center}, q.SpectrumRows, q.Kernels)
	if err != nil {
		return nil, err
	}
	if err := r.begin(); err != nil {
		return nil, err
	}
	n, sample := e.set.Len(), &dataset.Set{X: e.X, Y: e.Y}
	if q.SpectrumRows = min(n, cmp.Or(q.SpectrumRows, maxSpectrumRows)); q.SpectrumRows < n {
		r.notef("default", "the spectrum is that of %d of the %d examples, drawn at random; `spectrum-rows` takes more", q.SpectrumRows, n)
		sample = sample.Subset(rand.New(rand.NewPCG(1, 0)).Perm(n)[:q.SpectrumRows])
	}
	report := gramReport{title: fmt.Sprintf("%s, %d examples", filepath.Base(q.Data.name()), q.SpectrumRows), kernels: q.Kernels}
	for i, k := range e.kernels {
		gram, err := kernel.Gram(ctx, k, sample.X, r.stage("spectrum")...)
		if err != nil {
			return nil, err
		}
		modes, err := spectrum.GramModes(gram, sample.Y)
		if err != nil {
			return nil, err
		}
		if rank := len(modes.List); rank < q.SpectrumRows {
			r.notef("singular", "%s: the Gram matrix has rank %d of %d; the other eigenvalues are lost in rounding, and have no row", q.Kernels[i], rank, q.SpectrumRows)
		}
		report.modes = append(report.modes, modes)
	}
	q.Kernels = e.specs()
	return r.finish(Result{Table: report.table(), Request: q, draw: report.plot}), nil
}

// A gramReport has the modes of each kernel's Gram matrix.
type gramReport struct {
	title   string
	kernels []string
	modes   []spectrum.Modes
}

// cumulative returns the share of the targets' power in the first mode, the first two, and so on.
// It is nil if the targets are all 0.
func cumulative(m spectrum.Modes) (shares []float64) {
	sum, total := 0.0, m.Power()
	if total == 0 {
		return nil
	}
	for _, mode := range m.List {
		sum += mode.Power
		shares = append(shares, min(sum/total, 1))
	}
	return shares
}

func (r gramReport) table() *result.Table {
	t := &result.Table{Columns: append([]string{"rank", "eigenvalue", "power", "cumulative"}, columns(len(r.kernels) > 1, "kernel")...)}
	for i, m := range r.modes {
		shares := cumulative(m)
		for j, mode := range m.List {
			t.Add(map[string]any{"rank": j + 1, "eigenvalue": mode.Eigenvalue, "power": mode.Power, "cumulative": cellAt(shares, j), "kernel": r.kernels[i]})
		}
	}
	return t
}

func (r gramReport) plot() Figure {
	left := figure.LogLog("The Gram matrix", "rank ρ", "eigenvalue of K/n")
	right := figure.LogX("The targets", "rank ρ", "share of the power up to rank ρ").YRange(0, 1)
	for i, m := range r.modes {
		var ranks, values []float64
		for j, mode := range m.List {
			ranks, values = append(ranks, float64(j+1)), append(values, mode.Eigenvalue)
		}
		line := left.Line(literal(r.kernels[i]), ranks, values)
		if shares := cumulative(m); shares != nil {
			right.Line("", ranks, shares).Like(line)
		}
	}
	return figure.Panels(2, left, right).Title(literal(r.title))
}
