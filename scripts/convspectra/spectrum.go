package main

import (
	"context"
	"errors"

	"github.com/convspectra/convspectra/pkg/study"
)

type spectrumCommand struct {
	Kernel   []string `sep:"none" placeholder:"SPEC" help:"The kernel, such as ntk:depth=3, cntk:depth=2,q=3,head=gap or 'ntk[dense erf dense]'. Repeat the flag to compare several (default on data: the one that fit would choose)."`
	K        string   `name:"k" placeholder:"LIST" help:"The frequencies, between commas: degrees (0,1,2), multi-indices or wave vectors (2:0:1), ranges (0..1000, 0..4:0..4), and degrees at pixels (2@0:1@5, or 2@r0c0:1@r1c2 on an image)."`
	Pattern  []string `sep:"none" placeholder:"INDEX" help:"A ray of multi-indices, such as k:0:k or 2k+1:1, with the values of k in --k. Repeat the flag to compare several."`
	Distance string   `placeholder:"LIST" help:"Set the two degrees of --k so many pixels apart (1..7), or on an image so many rows and columns (r0..3c0..3)."`
	From     string   `placeholder:"PIXEL" help:"The pixel that --distance is measured from, such as 3 or r1c1 (default: the first)."`
	Zeta     count    `placeholder:"N" help:"The dimension of the space that each sphere lies in: a pixel's channels (default: 3)."`
	Dim      count    `placeholder:"D" help:"The number of pixels, or of the torus's coordinates (default: the fewest on which no window wraps round the multi-indices)."`
	Domain   string   `enum:"sphere,multisphere,hypercube,torus,cube,gaussian" default:"multisphere" help:"sphere, multisphere, hypercube (random signs) or torus; with --sample also cube or gaussian. A multisphere of one pixel is a sphere."`
	Sample   count    `placeholder:"N" help:"In place of --k: the spectrum of N points drawn from the domain, for any kernel. It is printed as for --data."`
	Teacher  string   `placeholder:"SPEC" help:"With --sample: the covariance of the targets, whose mean power along each eigenvector is printed."`
	Output   []string `short:"o" sep:"none" placeholder:"FILE" help:"Write a table (.csv, .tsv, .json, .npy) or a plot (.png, .svg, .pdf)."`

	budgetFlag

	spectrumDataFlags `embed:"" group:"Spectra from data"`
}

func (*spectrumCommand) Help() string {
	return `Prints k,eigenvalue,multiplicity,error. Eigenvalues are for the uniform probability measure. The error is absolute, and is 0 for an exact zero. Where it reads unknown (+Inf in an .npy file), the value means nothing. A short multi-index is padded with zeros, and pixels, rows and columns count from 0. With head=gap or conv, all shifts of a multi-index name the same eigenfunctions, and the multiplicity counts those. A pooled head gives the shifts of a multi-index several eigenvalues: each positive one has a row, the largest first.

--pattern adds the columns "pattern" and "step" (the value of k), --distance a column "distance", and several kernels a column "kernel". For an image, --shape takes the place of --dim and --zeta.

With --data or --sample it prints rank,eigenvalue,power,cumulative: the eigenvalues of the Gram matrix over its order, the targets' power along each eigenvector, and the share of their power up to that rank.

    convspectra spectrum --kernel ntk:depth=3 --zeta 3 --k 0..1000 -o ntk.png
    convspectra spectrum --kernel cntk:depth=2,q=2,head=gap --dim 4 --k 0..3:0..3
    convspectra spectrum --kernel cntk:depth=2 --pattern k --pattern k:0:k --k 1..32 -o rays.png
    convspectra spectrum --kernel cntk:depth=2,head=trace --shape 6x6x3 --k 1:1 --distance r0..2c0..2 -o distance.png
    convspectra spectrum --kernel 'ntk[2*[conv(2,pad=circular,b=0.1) gelu] gap dense]' --dim 6 --k 0..3:0..3
    convspectra spectrum --kernel 'ntk[2*[conv(3) relu] flatten dense]' --domain hypercube --dim 30 --k 1@0..4,1:1,1:0:1
    convspectra spectrum --kernel conv:c=periodic,s=2 --domain torus --dim 9 --k 1:0,1:-1
    convspectra spectrum --kernel 'cyclic[ntk:depth=2]' --domain gaussian --dim 10 --sample 300
    convspectra spectrum --kernel local:s=3,sigma=48 --data digits --rows 300 --classify -o modes.png`
}

// spectrumDataFlags are the flags of the spectrum command for a Gram matrix.
type spectrumDataFlags struct {
	Data         string   `placeholder:"FILE" help:"Examples, in place of --k: a file or folder as for fit, or \"digits\". The target is the last column, unless --target names others."`
	Targets      string   `placeholder:"FILE" help:"The targets, if they have a file of their own."`
	NoTargets    bool     `help:"The examples have no targets: every column is an input, and the power is 0."`
	Rows         rowRange `placeholder:"N|FROM-TO" help:"Use only these examples, counted from 1 among the chosen classes."`
	Classify     bool     `help:"The target is a class label: project one-hot vectors."`
	Vectors      string   `placeholder:"FILE" help:"Write the leading eigenvectors as a table or, as a plot, the examples at both ends of each."`
	Standardize  *bool    `negatable:"" help:"Give each column or channel of the inputs mean 0 and variance 1, or leave them as they are (default: as fit would choose)."`
	Center       *bool    `negatable:"" help:"Take the mean over all the examples off the targets (default: yes)."`
	SpectrumRows count    `placeholder:"N" help:"The most examples whose Gram matrix is diagonalised; of more, a fixed random sample is taken (default: 4096)."`
	inputFlags   `embed:""`
}

func (s *spectrumCommand) run(ctx context.Context, c *console) error {
	out, err := c.output("-o", s.Output, plotFormats)
	if err != nil {
		return err
	}
	vectorsOut, err := c.secondOutput("--vectors", s.Vectors, plotFormats, out)
	if err != nil {
		return err
	}
	res, err := study.Spectrum(s.withBudget(ctx), study.SpectrumRequest{
		Kernels: s.Kernel, K: s.K, Patterns: s.Pattern, Distance: s.Distance, From: s.From,
		Domain: unless("multisphere", s.Domain), Zeta: int(s.Zeta), Dim: int(s.Dim), Shape: s.Shape, Sample: int(s.Sample), Teacher: s.Teacher,
		Data: s.Rows.of(s.Data, s.Targets), SpectrumRows: int(s.SpectrumRows), Vectors: s.Vectors != "", NoTargets: s.NoTargets,
		Classify: s.Classify, Standardize: s.Standardize, Center: s.Center, Reading: s.reading(),
	}, c.options(storeFlags{}, out))
	if res == nil {
		return err
	}
	return errors.Join(err, out.write(ctx, res), vectorsOut.write(ctx, res.Vectors))
}
