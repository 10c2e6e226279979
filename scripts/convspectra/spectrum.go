package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

type spectrumCommand struct {
	Kernel   []string `required:"" sep:"none" placeholder:"SPEC" help:"The kernel, such as ntk:depth=3, cntk:depth=2,q=3,head=gap or 'ntk[dense erf dense]'. Repeat the flag to compare several."`
	K        string   `name:"k" placeholder:"LIST" help:"The frequencies, between commas: degrees (0,1,2), multi-indices or wave vectors (2:0:1), ranges (0..1000, 0..4:0..4), and degrees at pixels (2@0:1@5, or 2@r0c0:1@r1c2 on an image)."`
	Pattern  []string `sep:"none" placeholder:"INDEX" help:"A ray of multi-indices, such as k:0:k or 2k+1:1, with the values of k in --k. Repeat the flag to compare several."`
	Distance string   `placeholder:"LIST" help:"Set the two degrees of --k so many pixels apart (1..7), or on an image so many rows and columns (r0..3c0..3)."`
	From     string   `placeholder:"PIXEL" help:"The pixel that --distance is measured from, such as 3 or r1c1 (default: the first)."`
	Zeta     *int     `placeholder:"N" help:"The dimension of the space that each sphere lies in: a pixel's channels (default: 3)."`
	Dim      *int     `placeholder:"D" help:"The number of pixels, or of the torus's coordinates (default: the fewest on which no window wraps round the multi-indices)."`
	Domain   string   `enum:"sphere,multisphere,torus" default:"multisphere" help:"sphere, multisphere or torus. A multisphere of one pixel is a sphere."`
	Output   []string `short:"o" sep:"none" placeholder:"FILE" help:"Write a table (.csv, .tsv, .json, .npy) or a plot (.png, .svg, .pdf)."`

	budgetFlag

	spectrumDataFlags `embed:"" group:"Spectra from data"`
}

func (*spectrumCommand) Help() string {
	return `Prints k,eigenvalue,multiplicity,error. Eigenvalues are for the uniform probability measure. The error is absolute, and is 0 for an exact zero. Where it reads unknown (+Inf in an .npy file), the value means nothing. A short multi-index is padded with zeros, and pixels, rows and columns count from 0. With head=gap or conv, all shifts of a multi-index name the same eigenfunctions, and the multiplicity counts those.

--pattern adds the columns "pattern" and "step" (the value of k), --distance a column "distance", and several kernels a column "kernel". For an image, --shape takes the place of --dim and --zeta.

With --data it prints rank,eigenvalue,power,cumulative: the eigenvalues of the Gram matrix over its order, the targets' power along each eigenvector, and the share of their power up to that rank.

    convspectra spectrum --kernel ntk:depth=3 --zeta 3 --k 0..1000 -o ntk.png
    convspectra spectrum --kernel cntk:depth=2,q=2,head=gap --dim 4 --k 0..3:0..3
    convspectra spectrum --kernel cntk:depth=2 --pattern k --pattern k:0:k --k 1..32 -o rays.png
    convspectra spectrum --kernel cntk:depth=2,head=trace --shape 6x6x3 --k 1:1 --distance r0..2c0..2 -o distance.png
    convspectra spectrum --kernel 'ntk[2*[conv(2,pad=circular,b=0.1) gelu] gap dense]' --dim 6 --k 0..3:0..3
    convspectra spectrum --kernel conv:c=periodic,s=2 --domain torus --dim 9 --k 1:0,1:-1
    convspectra spectrum --kernel local:s=3,sigma=48 --data digits --rows 300 --classify -o modes.png`
}

func (s *spectrumCommand) run(ctx context.Context, c *console) error {
	if err := s.checkSource(); err != nil {
		return err
	} else if s.Data != "" {
		return s.runOnData(ctx, c)
	}
	ctx = s.withBudget(ctx)
	shape, err := parseShape(s.Shape)
	if err != nil {
		return err
	}
	specs := distinct(s.Kernel)
	r := spectrumReport{torus: s.Domain == "torus", several: len(specs) > 1}
	if !r.torus || shape.Channels == 1 { // the torus has a coordinate for each channel
		r.layout = layout{shape.Height, shape.Width}
	}
	if r.points, err = s.points(r.layout); err != nil {
		return err
	}
	kernels := make([]kernel.Kernel, len(specs))
	for i, spec := range specs {
		if kernels[i], err = parseKernel("--kernel", spec, shape); err != nil {
			return err
		}
	}
	if r.zeta, r.dim, err = s.sizes(c, shape, r.points, kernels); err != nil {
		return err
	}
	out, err := c.output(s.Output, plotFormats)
	if err != nil {
		return err
	}
	if out.npy() != "" {
		if err := r.checkNumbers(); err != nil {
			return err
		}
	}

	// A kernel that is refused does not cost the others their rows.
	var refused []error
	for i, k := range kernels {
		eigenvalues, err := s.eigenvalues(ctx, k, r)
		switch {
		case err == nil:
		case ctx.Err() != nil:
			return err
		case !errors.Is(err, spectrum.ErrTooCostly) && !errors.Is(err, spectrum.ErrUnknown):
			return usagef("%s with %s: %w", specs[i], r.where(), err) // all its inputs come from the flags
		default:
			refused = append(refused, fmt.Errorf("%s%w", r.prefix(specs[i]), err))
			continue
		}
		r.spectra = append(r.spectra, kernelSpectrum{specs[i], k, eigenvalues})
	}
	if r.spectra == nil {
		return errors.Join(refused...)
	}
	r.summarise(c)
	if refused != nil {
		c.logf("warning: the output has only %d of the %d kernels", len(r.spectra), len(kernels))
	}
	return errors.Join(append(refused, out.write(ctx, r.result()))...)
}

func (s *spectrumCommand) eigenvalues(ctx context.Context, k kernel.Kernel, r spectrumReport) ([]spectrum.Eigenvalue, error) {
	frequencies := make([][]int, len(r.points))
	for i, p := range r.points {
		if r.torus {
			frequencies[i] = p.degrees(r.dim)
		} else {
			frequencies[i] = p.degrees(p.length())
		}
	}
	switch s.Domain {
	case "torus":
		return spectrum.Torus(ctx, k, frequencies)
	case "sphere":
		return spectrum.Sphere(ctx, k, r.zeta, slices.Concat(frequencies...))
	}
	return spectrum.Multisphere(ctx, k, r.zeta, r.dim, frequencies)
}

// sizes returns the channels of a pixel, and the number of pixels or, on the torus, of coordinates.
func (s *spectrumCommand) sizes(c *console, shape kernel.Shape, points []point, kernels []kernel.Kernel) (zeta, dim int, err error) {
	last := slices.MaxFunc(points, func(a, b point) int { return cmp.Compare(a.length(), b.length()) })
	longest := last.length()
	zeta, dim = 3, longest
	torus := s.Domain == "torus"
	if s.Shape == "" && s.Dim == nil && s.Domain != "sphere" {
		if dim = kernel.UnwrappedWidth(longest, kernels...); dim > 1 {
			c.logf("the input has the default size, --dim %d: just enough for no window to wrap round the multi-indices", dim)
		}
	}
	if s.Shape != "" {
		dim = max(shape.Height, 1) * shape.Width
		if torus {
			dim *= shape.Channels
		} else if namesChannels(s.Shape) {
			zeta = shape.Channels
		}
	}
	switch {
	case s.Dim != nil && s.Shape != "" && *s.Dim != dim:
		return 0, 0, usagef("--dim is %d, and --shape %s makes it %d", *s.Dim, s.Shape, dim)
	case s.Zeta != nil && torus:
		return 0, 0, usagef("--zeta is for spheres; the torus takes --dim")
	case s.Zeta != nil && namesChannels(s.Shape) && *s.Zeta != zeta:
		return 0, 0, usagef("--zeta is %d, and --shape %s has %d channels", *s.Zeta, s.Shape, zeta)
	case zeta == 1:
		return 0, 0, usagef("--shape %s has one channel, and spectra on spheres need at least 2: write the number of channels last, as in %sx3", s.Shape, strings.TrimSuffix(shape.String(), "x1"))
	}
	zeta, dim = *cmp.Or(s.Zeta, &zeta), *cmp.Or(s.Dim, &dim)
	switch {
	case dim < longest && last.style == byName:
		return 0, 0, usagef("the pixel %d is asked for, counting from 0, and the input's size is %d", longest-1, dim)
	case dim < longest && last.pattern != "":
		return 0, 0, usagef("--pattern %s has length %d, and the input's size is %d", last.pattern, longest, dim)
	case dim < longest:
		return 0, 0, usagef("--k has a multi-index of length %d, and the input's size is %d", longest, dim)
	case s.Domain == "sphere" && dim != 1:
		return 0, 0, usagef("a sphere is one pixel, with --zeta for its dimension and single degrees in --k; for %d pixels use --domain multisphere", dim)
	case torus && dim > maxFrequencyValues/len(points):
		return 0, 0, usagef("%d wave vectors of length %d are more than %d numbers", len(points), dim, maxFrequencyValues)
	}
	return zeta, dim, nil
}
