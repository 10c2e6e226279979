package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// A SpectrumRequest asks for the eigenvalues of kernels: at the frequencies K of a domain, or on Data.
type SpectrumRequest struct {
	Kernels []string `json:"kernel"`

	// K lists frequencies, with commas between them: degrees (0..20), multi-indices (2:0:1, 0..4:0..4),
	// the rows of an image (2:0/0:1), or degrees at pixels (2@0:1@5, 2@r0c0:1@r1c2).
	K string `json:"k,omitzero"`
	// Patterns are rays of multi-indices, such as k:0:k. K then has the values of k.
	Patterns []string `json:"pattern,omitzero"`
	// Distance sets the two degrees of K so many pixels apart, such as 1..7, counted from the pixel From.
	Distance string `json:"distance,omitzero"`
	From     string `json:"from,omitzero"`

	// Domain is multisphere, which is the default, sphere, hypercube or torus.
	Domain string `json:"domain,omitzero"`
	// Zeta is the dimension of the space that each sphere lies in; 0 means 3.
	Zeta int `json:"zeta,omitzero"`
	// Dim is the number of pixels, or of the torus's coordinates; 0 means the fewest on which no window wraps.
	Dim int `json:"dim,omitzero"`
	// Shape is D, DxC or HxWxC. On a domain it takes the place of Dim and Zeta.
	Shape string `json:"shape,omitzero"`

	// Sample takes the place of the frequencies: the spectrum is that of so many points, on any domain of a [CurveRequest].
	// Teacher, if it is given, is the covariance of their targets.
	Sample  int    `json:"sample,omitzero"`
	Teacher string `json:"teacher,omitzero"`

	// Data takes the place of the frequencies and the domain.
	Data Source `json:"data,omitzero"`
	// SpectrumRows is the most examples whose Gram matrix is diagonalised; 0 means 4096.
	SpectrumRows int `json:"spectrum-rows,omitzero"`
	// Vectors asks for [Result].Vectors: the leading eigenvectors, with a row for each example.
	Vectors bool `json:"vectors,omitzero"`
	// NoTargets says that the examples are inputs alone. Their power is then 0, and σ is their median distance.
	NoTargets bool `json:"no-targets,omitzero"`
	// These are as in [model.Settings]. On data, what a spec leaves out is chosen as in [Fit], and so is the kernel.
	Classify    bool    `json:"classify,omitzero"`
	Standardize *bool   `json:"standardize,omitzero"`
	Center      *bool   `json:"center,omitzero"`
	Reading     Reading `json:"reading,omitzero"`
}

// Spectrum returns the table k, eigenvalue, multiplicity, error or, on data or a sample, rank, eigenvalue, power,
// cumulative. If the spectrum of only some kernels is refused, there is both a result and an error.
// [spectrum.WithBudget] sets what is too costly.
func Spectrum(ctx context.Context, q SpectrumRequest, o Options) (*Result, error) {
	r, err := start(o, q.Shape, q.Reading)
	if err != nil {
		return nil, err
	}
	q.Kernels = distinct(q.Kernels)
	switch onData := q.Data.given(); {
	case !onData && !isZero(q.Data, q.SpectrumRows, q.Vectors, q.NoTargets, q.Classify, q.Standardize, q.Center, q.Reading):
		return nil, errNeedsData
	case !onData && q.K == "" && q.Sample == 0:
		return nil, badRequest("give frequencies with `k`, a number of points with `sample`, or examples with `data`")
	case q.Teacher != "" && q.Sample == 0:
		return nil, badRequest("`teacher` needs `sample`; for its power in an exact spectrum, ask a curve for its modes")
	case q.NoTargets && !isZero(q.Data.Targets, q.Reading.Target, q.Reading.Classes, q.Classify, q.Center):
		return nil, badRequest("`no-targets` cannot go with `target`, `targets`, `classes`, `classify` or `center`")
	case (!onData || q.NoTargets) && len(q.Kernels) == 0:
		return nil, badRequest("give a kernel with `kernel`")
	case onData && !isZero(q.K, q.Patterns, q.Distance, q.From, q.Zeta, q.Dim, q.Domain):
		return nil, badRequest("`data` takes the place of `k`, `pattern`, `distance`, `from`, `zeta`, `dim` and `domain`")
	case q.SpectrumRows < 0:
		return nil, errNegativeRows
	case o.Store != "":
		return nil, badRequest("a spectrum keeps nothing in `store`")
	case o.OnlyNumbers && len(q.Kernels) > 1:
		return nil, badRequest("an .npy file cannot name several kernels: write a .csv, .tsv or .json file")
	}
	if err := r.checkSpecs("kernel", q.Kernels...); err != nil {
		return nil, err
	}
	if q.Sample != 0 {
		return q.onSample(ctx, r)
	}
	if q.Data.given() {
		return q.onData(ctx, r)
	}
	return q.onDomain(ctx, r)
}

func (q SpectrumRequest) onDomain(ctx context.Context, r *run) (_ *Result, err error) {
	q.Domain = cmp.Or(q.Domain, "multisphere")
	report := spectrumReport{torus: q.Domain == "torus", several: len(q.Kernels) > 1}
	if !report.torus || r.shape.Channels == 1 { // the torus has a coordinate for each channel
		report.Layout = multi.Layout{Height: r.shape.Height, Width: r.shape.Width}
	}
	if report.points, err = q.points(report.Layout); err != nil {
		return nil, err
	}
	kernels := make([]kernel.Kernel, len(q.Kernels))
	for i, spec := range q.Kernels {
		if kernels[i], err = r.parse("kernel", spec); err != nil {
			return nil, err
		}
	}
	domain, err := q.completeDomain(r, report.points, kernels)
	if err != nil {
		return nil, err
	}
	if report.zeta, report.dim = q.Zeta, q.Dim; r.OnlyNumbers {
		if err := report.checkNumbers(); err != nil {
			return nil, err
		}
	}
	indices := make([]spectrum.Index, len(report.points))
	for i, p := range report.points {
		indices[i] = spectrum.IndexOf(p.Index().Entries(0)...)
	}

	var refused []error
	for i, k := range kernels {
		switch eigenvalues, err := spectrum.Of(ctx, k, domain, indices...); {
		case err == nil:
			report.spectra = append(report.spectra, kernelSpectrum{q.Kernels[i], k, eigenvalues})
		case ctx.Err() != nil:
			return nil, err
		case isRefusal(err):
			refused = append(refused, fmt.Errorf("%s%w; %s", report.prefix(q.Kernels[i]), err, sampleInstead))
		default: // all its inputs come from the request
			return nil, badRequest("%s with %s: %w", q.Kernels[i], report.where(), err)
		}
	}
	if report.spectra == nil {
		return nil, errors.Join(refused...)
	}
	if report.summarise(r); refused != nil {
		r.warnf("refused", "the output has only %d of the %d kernels", len(report.spectra), len(kernels))
	}
	return r.finish(Result{Table: report.table(), Request: q, draw: report.plot}), errors.Join(refused...)
}

const sampleInstead = "`sample` N, in place of `k`, gives the spectrum of N points drawn from the domain"

// isRefusal reports whether a valid spectrum is out of reach.
func isRefusal(err error) bool {
	return errors.Is(err, spectrum.ErrUnknown) || errors.Is(err, spectrum.ErrTooCostly)
}

// points returns the frequencies that K, Patterns and Distance name together.
func (q *SpectrumRequest) points(l multi.Layout) (points []multi.Point, err error) {
	indices, err := l.Parse(q.K, false)
	if err != nil {
		return nil, badRequest("`k`: %w", err)
	}
	if len(q.Patterns) > 0 {
		if points, err = l.Rays(strings.Join(distinct(q.Patterns), ","), indices); err != nil {
			return nil, badRequest("`pattern`: %w", err)
		}
	} else {
		for _, x := range indices {
			points = append(points, multi.Point{Written: x})
		}
	}
	switch {
	case q.Distance == "" && q.From != "":
		return nil, badRequest("`from` is the pixel that `distance` is measured from: give both")
	case q.Distance != "" && q.Dim == 0 && q.Shape == "":
		return nil, badRequest("`distance` needs the input's size, since windows may wrap round it: give `dim` or `shape`")
	case q.Distance != "":
		from, err := l.ParsePixel(q.From)
		if err != nil {
			return nil, badRequest("`from`: %w", err)
		}
		if points, err = l.Separate(points, from, q.Distance); err != nil {
			return nil, badRequest("`distance`: %w", err)
		}
	}
	var size float64
	for _, p := range points {
		size += float64(p.Length())
	}
	if err := multi.CheckSize(size); err != nil {
		return nil, badRequest("`k`: %w", err)
	}
	return points, nil
}

// completeDomain fills in Dim and Zeta, and returns the domain if the points fit in it.
func (q *SpectrumRequest) completeDomain(r *run, points []multi.Point, kernels []kernel.Kernel) (_ dataset.Sampler, err error) {
	torus := q.Domain == "torus"
	if q.Dim, q.Zeta, err = r.sizesOfShape(!torus, q.Dim, q.Zeta); err != nil {
		return nil, err
	}
	if q.Domain, q.Zeta, err = r.orHypercube(q.Domain, q.Zeta); err != nil {
		return nil, err
	}
	last := slices.MaxFunc(points, func(a, b multi.Point) int { return cmp.Compare(a.Length(), b.Length()) })
	longest := last.Length()
	if q.Dim == 0 && q.Domain == "sphere" {
		q.Dim = longest
	} else if q.Dim == 0 {
		if q.Dim = kernel.UnwrappedWidth(longest, kernels...); q.Dim > 1 {
			r.summaryf("default", "the input has the default size, `dim` %d: just enough for no window to wrap round the multi-indices", q.Dim)
		}
	}
	switch {
	case torus && q.Zeta != 0:
		return nil, badRequest("`zeta` is for spheres; the torus takes `dim`")
	case q.Zeta == 1 && q.Domain == "sphere":
		return nil, badRequest("`zeta` is 1, and a sphere needs at least 2; for random signs use `domain` hypercube")
	case q.Dim < longest && last.Style == multi.ByName:
		return nil, badRequest("the pixel %d is asked for, counting from 0, and the input's size is %d", longest-1, q.Dim)
	case q.Dim < longest && last.Pattern != "":
		return nil, badRequest("`pattern` %s has length %d, and the input's size is %d", last.Pattern, longest, q.Dim)
	case q.Dim < longest:
		return nil, badRequest("`k` has a multi-index of length %d, and the input's size is %d", longest, q.Dim)
	case torus && q.Dim > multi.MaxValues/len(points):
		return nil, badRequest("%d wave vectors of length %d are more than %d numbers", len(points), q.Dim, multi.MaxValues)
	case torus:
		return dataset.Torus{Dim: q.Dim}, nil
	}
	switch q.Zeta = cmp.Or(q.Zeta, defaultZeta); {
	case q.Domain == "multisphere", q.Domain == "hypercube":
		return dataset.Multisphere{Pixels: q.Dim, Zeta: q.Zeta}, nil
	case q.Domain != "sphere":
		return nil, badRequest("for an exact spectrum `domain` must be sphere, multisphere, hypercube or torus, not %q; on cube and gaussian too, %s", q.Domain, sampleInstead)
	case q.Dim != 1:
		return nil, badRequest("a sphere is one pixel, with `zeta` for its dimension and single degrees in `k`; for %d pixels use `domain` multisphere", q.Dim)
	}
	return dataset.Sphere{Dim: q.Zeta}, nil
}
