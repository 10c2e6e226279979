package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/convspectra/convspectra/internal/subsample"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/figure"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/model"
	"github.com/convspectra/convspectra/pkg/result"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// maxSpectrumRows is the most examples whose Gram matrix is diagonalised by default.
const maxSpectrumRows = 4096

// readTask reads the examples of a spectrum or a curve, and says where their targets are. Each of its kernels must suit them.
func (r *run) readTask(data input, how model.Settings) (examples, error) {
	if err := r.checkTargets(data.Source); err != nil {
		return examples{}, err
	}
	e, err := r.examples(data, how)
	if err != nil {
		return e, err
	}
	if e.set.TargetColumns != nil {
		r.summaryf("reading", "%s: %s", data.name(), e.set.DescribeTargets())
	}
	return e, withName(data.name(), e.checkCandidates())
}

func (e examples) checkCandidates() error {
	for _, c := range e.Candidates {
		if c.Err != nil {
			return fmt.Errorf("%s: %w", c.Spec, c.Err)
		}
	}
	return nil
}

// noteSpecs notes what each spec of a request has become, and returns the completed specs.
func (r *run) noteSpecs(e examples, given []string, candidates []model.Candidate) (specs []string) {
	for i, c := range candidates {
		if specs = append(specs, e.spec(c)); len(given) == 0 {
			r.summaryf("default", "taking %s", e.describe(c))
		} else if given[i] != specs[i] {
			r.summaryf("default", "%s is %s", given[i], e.describe(c))
		} else if e.gram == nil {
			r.summaryf("default", "%s takes the inputs %s", given[i], c.Scaling)
		}
	}
	return specs
}

// onData diagonalises the Gram matrix of each kernel, as [Fit] would complete it.
func (q SpectrumRequest) onData(ctx context.Context, r *run) (*Result, error) {
	how := model.Settings{Kernels: q.Kernels, Classify: q.Classify, Standardize: q.Standardize, Center: q.Center}
	from := r.input(q.Data, "targets", q.Classify)
	if q.NoTargets {
		from.options.Unlabelled, from.zeroTargets, how.Center = true, true, new(false)
	}
	e, err := r.readTask(from, how)
	if fault, ok := errors.AsType[*dataset.ReadError](err); ok && slices.Contains(fault.Options, "`targets`") {
		fault.Options = append(fault.Options, "`no-targets`")
	}
	if err != nil {
		return nil, err
	}
	if err := r.begin(); err != nil {
		return nil, err
	}
	if !q.NoTargets {
		if err := cmp.Or(e.Tune(ctx, len(q.Kernels) == 0, r.stage("choosing")...), e.checkCandidates()); err != nil {
			return nil, withName(q.Data.name(), err)
		}
	}
	candidates, labels := e.Candidates, q.Kernels
	if len(q.Kernels) == 0 {
		candidates = e.Ranked()[:1]
		labels = []string{candidates[0].Spec}
	}
	if q.Kernels, q.Standardize = r.noteSpecs(e, q.Kernels, candidates), commonScaling(candidates...); !q.NoTargets {
		q.Center = new(e.Template.TargetMean != nil)
	}
	n := e.set.Len()
	if q.SpectrumRows = min(n, cmp.Or(q.SpectrumRows, maxSpectrumRows)); q.SpectrumRows < n {
		r.notef("default", "the spectrum is that of %d of the %d examples, drawn at random; `spectrum-rows` takes more", q.SpectrumRows, n)
	}
	rows := subsample.Rows(n, q.SpectrumRows)
	report := gramReport{title: fmt.Sprintf("%s, %d examples", filepath.Base(q.Data.name()), q.SpectrumRows), kernels: labels}
	vectors := vectorReport{set: e.set, shape: cmp.Or(r.shape, e.set.Shape), first: q.Data.Offset + 1, rows: rows, kernels: labels}
	for _, c := range candidates {
		x, err := e.Inputs(c)
		if err != nil {
			return nil, err
		}
		gram, err := kernel.Gram(ctx, c.Kernel, subsample.Pick(x, rows), r.stage("spectrum")...)
		if err != nil {
			return nil, err
		}
		modes, basis, err := spectrum.GramModes(gram, subsample.Pick(e.Y, rows))
		if err != nil {
			return nil, err
		}
		report.add(r, modes, q.SpectrumRows)
		vectors.add(basis, modes)
	}
	res := Result{Table: report.table(), Request: q, draw: report.plot}
	if q.Vectors {
		res.Vectors = &Result{Table: vectors.table(), draw: vectors.plot}
	}
	return r.finish(res), nil
}

// A gramReport has the modes of each kernel's Gram matrix.
type gramReport struct {
	title   string
	kernels []string
	modes   []spectrum.Modes
}

// add takes the modes of the next kernel, whose Gram matrix has the given order, and notes if some are missing.
func (r *gramReport) add(notes *run, modes spectrum.Modes, order int) {
	if rank := len(modes.List); rank < order {
		notes.notef("singular", "%s: the Gram matrix has rank %d of %d; the other eigenvalues are 0 or lost in rounding, and have no row", r.kernels[len(r.modes)], rank, order)
	}
	r.modes = append(r.modes, modes)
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
	labels, note := legendLabels(r.kernels)
	for i, m := range r.modes {
		var ranks, values []float64
		for j, mode := range m.List {
			ranks, values = append(ranks, float64(j+1)), append(values, mode.Eigenvalue)
		}
		line := left.Line(labels[i], ranks, values)
		if shares := cumulative(m); shares != nil {
			right.Line("", ranks, shares).Like(line)
		}
	}
	panels := []*figure.Plot{left, right}
	if r.modes[0].Power() == 0 {
		panels = panels[:1]
	}
	return figure.Panels(2, panels...).Title(escapeMarkup(r.title)).Caption(note)
}
