package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"reflect"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/figure"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// spectrumDataFlags are the flags of the spectrum command for a Gram matrix.
type spectrumDataFlags struct {
	Data         string   `placeholder:"FILE" help:"Examples, in place of --k: a file or folder as for fit, or \"digits\". The target is the last column, unless --target names others."`
	Targets      string   `placeholder:"FILE" help:"The targets, if they have a file of their own."`
	Rows         rowRange `placeholder:"N|FROM-TO" help:"Use only these examples, counted from 1 among the chosen classes."`
	Classify     bool     `help:"The target is a class label: project one-hot vectors."`
	Standardize  bool     `help:"Give the inputs mean 0 and variance 1 over all the examples."`
	Center       bool     `help:"Take the mean over all the examples off the targets."`
	SpectrumRows *int     `placeholder:"N" help:"The most examples whose Gram matrix is diagonalised; of more, a fixed random sample is taken (default: 4096)."`
	inputFlags   `embed:""`
}

// checkSource makes sure that the flags ask for frequencies or for data, and not for both.
func (s *spectrumCommand) checkSource() error {
	unset := spectrumDataFlags{inputFlags: inputFlags{Shape: s.Shape, Header: "auto", Delimiter: "auto", Decimal: "auto"}}
	switch {
	case s.Data == "" && !reflect.DeepEqual(s.spectrumDataFlags, unset):
		return usagef("the flags that describe data, such as --target and --classify, need --data")
	case s.Data == "" && s.K == "":
		return usagef("give frequencies with --k=LIST, or examples with --data=FILE")
	case s.Data != "" && (s.K+s.Distance+s.From != "" || s.Pattern != nil || s.Zeta != nil || s.Dim != nil || s.Domain != "multisphere"):
		return usagef("--data takes the place of --k, --pattern, --distance, --from, --zeta, --dim and --domain")
	}
	return nil
}

// runOnData diagonalises each kernel's Gram matrix.
func (s *spectrumCommand) runOnData(ctx context.Context, c *console) error {
	specs := distinct(s.Kernel)
	most, err := optionalCount("--spectrum-rows", s.SpectrumRows)
	if err = cmp.Or(err, s.checkSpecs("--kernel", specs...), s.checkTargets(s.Targets)); err != nil {
		return err
	}
	out, err := c.output(s.Output, plotFormats)
	if err != nil {
		return err
	}
	if out.npy() != "" && len(specs) > 1 {
		return usagef("-o %s: an .npy file cannot name several kernels: write a .csv or .tsv file", out.npy())
	}
	p := newDataProblem(c, specs)
	err = p.load(&dataFlags{
		Data: s.Data, Targets: s.Targets, Rows: s.Rows, Classify: s.Classify, Standardize: s.Standardize, Input: s.inputFlags,
	})
	if err != nil {
		return err
	}
	if s.Center {
		if p.set.Y, _, err = center(p.set.Y); err != nil {
			return fmt.Errorf("%s: %w", s.Data, err)
		}
	}
	if err := c.startBackend(); err != nil {
		return err
	}
	n, sample := p.set.Len(), p.set
	if p.spectrumRows = min(n, cmp.Or(most, maxSpectrumRows)); p.spectrumRows < n {
		c.logf("note: the spectrum is that of %d of the %d examples, drawn at random; --spectrum-rows takes more", p.spectrumRows, n)
		sample = p.set.Subset(rand.New(rand.NewPCG(1, 0)).Perm(n)[:p.spectrumRows])
	}
	r := gramReport{title: fmt.Sprintf("%s, %d examples", filepath.Base(s.Data), p.spectrumRows), kernels: specs}
	for i, spec := range specs {
		modes, err := c.gramModes(ctx, p.students[i], sample)
		if err != nil {
			return err
		}
		if rank := len(modes.List); rank < p.spectrumRows {
			c.logf("note: %s: the Gram matrix has rank %d of %d; the other eigenvalues are lost in rounding, and have no row", spec, rank, p.spectrumRows)
		}
		r.modes = append(r.modes, modes)
	}
	return out.write(ctx, r.result())
}

// gramModes diagonalises the Gram matrix of the examples.
func (c *console) gramModes(ctx context.Context, k kernel.Kernel, examples *dataset.Set) (spectrum.Modes, error) {
	update, finish := c.progress("spectrum")
	gram, err := kernel.Gram(ctx, k, examples.X, kernel.Workers(c.Threads), kernel.Progress(update))
	finish()
	if err != nil {
		return spectrum.Modes{}, err
	}
	return spectrum.GramModes(gram, examples.Y)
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

func (r gramReport) result() result {
	header := []string{"rank", "eigenvalue", "power", "cumulative", "kernel"}
	if len(r.kernels) == 1 {
		header = header[:4]
	}
	var rows [][]any
	for i, m := range r.modes {
		shares := cumulative(m)
		for j, mode := range m.List {
			row := []any{j + 1, mode.Eigenvalue, mode.Power, nil, r.kernels[i]}
			if shares != nil {
				row[3] = shares[j]
			}
			rows = append(rows, row[:len(header)])
		}
	}
	return result{header: header, rows: rows, plot: r.plot}
}

func (r gramReport) plot(w io.Writer, format string) error {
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
	return writeFigure(w, figure.Panels(2, left, right).Title(literal(r.title)), format)
}
