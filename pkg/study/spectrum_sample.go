package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// onSample diagonalises each kernel's Gram matrix on points of the domain, which are the same in every run.
func (q SpectrumRequest) onSample(ctx context.Context, r *run) (*Result, error) {
	switch {
	case q.Sample < 0:
		return nil, badRequest("`sample` cannot be negative")
	case !isZero(q.K, q.Patterns, q.Distance, q.From, q.Data):
		return nil, badRequest("`sample` takes the place of `k`, `pattern`, `distance`, `from` and `data`")
	case q.Domain == "sphere" && q.Dim <= 1 && q.Zeta != 0: // as for an exact spectrum
		q.Dim, q.Zeta = q.Zeta, 0
	}
	d, err := r.newDomain(cmp.Or(q.Domain, "multisphere"), q.Dim, q.Zeta, "sample")
	if err != nil {
		return nil, err
	}
	var teacher kernel.Kernel
	if q.Teacher != "" {
		if teacher, err = r.kernelOnDomain(d, "teacher", q.Teacher); err != nil {
			return nil, err
		}
	}
	report := gramReport{title: fmt.Sprintf("%d points of %v", q.Sample, d), kernels: slices.Clone(q.Kernels)}
	kernels := make([]kernel.Kernel, len(q.Kernels))
	for i, spec := range q.Kernels {
		if kernels[i], err = r.kernelOnDomain(d, "kernel", spec); err != nil {
			return nil, err
		}
		q.Kernels[i] = fmt.Sprint(kernels[i])
	}
	if err := r.begin(); err != nil {
		return nil, err
	}
	for i, k := range kernels {
		f, err := curve.SampleForecast(ctx, teacher, k, d.points, q.Sample, curve.Options{Seed: 1, Workers: r.Workers, Progress: r.progress("spectrum")})
		if err != nil {
			return nil, withName(report.kernels[i], err)
		}
		report.add(r, f.Modes, q.Sample)
	}
	r.summaryf("done", "these are the eigenvalues of %s; the leading ones estimate the domain's, and the last do not", report.title)
	q.Domain, q.Dim, q.Zeta = d.name, d.dim, d.zeta
	return r.finish(Result{Table: report.table(), Request: q, draw: report.plot}), nil
}
