package study

import (
	"fmt"
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/result"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// A spectrumReport is the outcome of [Spectrum] on a domain.
type spectrumReport struct {
	multi.Layout
	torus     bool
	zeta, dim int
	points    []multi.Point
	several   bool // kernels were asked for
	spectra   []kernelSpectrum
}

// A kernelSpectrum has an eigenvalue for each point.
type kernelSpectrum struct {
	spec        string
	kernel      kernel.Kernel
	eigenvalues []spectrum.Eigenvalue
}

func (r spectrumReport) hasPatterns() bool  { return r.points[0].Pattern != "" }
func (r spectrumReport) hasDistances() bool { return r.points[0].Distance > 0 }

// where describes the domain.
func (r spectrumReport) where() string {
	size := fmt.Sprintf("d = %d", r.dim)
	if r.IsImage() {
		size = fmt.Sprintf("d = %d×%d", r.Height, r.Width)
	}
	if r.torus {
		return "torus, " + size
	}
	if r.zeta == 1 {
		return "hypercube, " + size
	}
	return fmt.Sprintf("ζ = %d, %s", r.zeta, size)
}

// prefix begins a message about one kernel among several.
func (r spectrumReport) prefix(spec string) string {
	if r.several {
		return spec + ": "
	}
	return ""
}

// checkNumbers refuses, before any work, a table that an .npy file cannot hold.
func (r spectrumReport) checkNumbers() error {
	for _, p := range r.points {
		if text, ok := r.Cell(p.Written).(string); ok {
			return notNumber(text)
		} else if p.Pattern != "" {
			return notNumber(p.Pattern)
		}
	}
	return nil
}

func isUnknown(e spectrum.Eigenvalue) bool    { return math.IsInf(e.Error, 1) }
func isUnresolved(e spectrum.Eigenvalue) bool { return e.Error > math.Abs(e.Value)/10 }

// withSmaller returns all the eigenvalues of some frequencies. Only a pooled head has several for one.
func withSmaller(largest ...spectrum.Eigenvalue) (all []spectrum.Eigenvalue) {
	for _, e := range largest {
		all = append(append(all, e), e.Smaller...)
	}
	return all
}

// summarise notes the eigenvalues that are not to be trusted, and the slope of each ray.
func (r spectrumReport) summarise(c *run) {
	for _, s := range r.spectra {
		var unknown, unresolved int
		all := withSmaller(s.eigenvalues...)
		for _, e := range all {
			if isUnknown(e) {
				unknown++
			} else if isUnresolved(e) {
				unresolved++
			}
		}
		if unknown > 0 {
			c.notef("rounding", "%s%d of %d eigenvalues are unknown, since the kernel is too narrow to integrate on these pixels; "+
				"their values mean nothing, and a plot leaves them out", r.prefix(s.spec), unknown, len(all))
		}
		if unresolved > 0 {
			c.notef("rounding", "%s%d of %d eigenvalues are not resolved to 10%%; see the error column", r.prefix(s.spec), unresolved, len(all))
		}
		if r.hasPatterns() && !r.hasDistances() {
			for _, ray := range r.groups(func(p multi.Point) string { return p.Pattern }) {
				if slope := r.slopeText(ray.members, s.eigenvalues); slope != "" {
					c.summaryf("slope", "%s%s has %s", r.prefix(s.spec), ray.label, slope)
				}
			}
		}
	}
}

// slopeText gives the slope of log λ against log k over the last octave or more of a ray in which
// λ is resolved. The two ends have the same parity, since even and odd degrees may follow
// different laws. It is empty if there are no such ends.
func (r spectrumReport) slopeText(members []int, eigenvalues []spectrum.Eigenvalue) string {
	last := func(wanted func(k int) bool) (k int, e spectrum.Eigenvalue) {
		for _, i := range members {
			if step := r.points[i].Step; step > k && wanted(step) && eigenvalues[i].Value > 0 && !isUnresolved(eigenvalues[i]) {
				k, e = step, eigenvalues[i]
			}
		}
		return k, e
	}
	to, small := last(func(int) bool { return true })
	from, large := last(func(k int) bool { return k <= to/2 && k%2 == to%2 })
	if from == 0 {
		return ""
	}
	run := math.Log(float64(to) / float64(from))
	text := fmt.Sprintf("%.2f", (math.Log(small.Value)-math.Log(large.Value))/run)
	if bound := (small.Error/small.Value + large.Error/large.Value) / run; bound >= 0.005 {
		text += fmt.Sprintf(" ± %.2f", bound)
	}
	return fmt.Sprintf("the log-log slope %s between k = %d and %d", text, from, to)
}

// A group is the points that share a label.
type group struct {
	label   string
	members []int
}

// groups sorts the points by their labels, in the order in which those first come.
func (r spectrumReport) groups(label func(multi.Point) string) (groups []group) {
	number := map[string]int{}
	for i, p := range r.points {
		name := label(p)
		if _, ok := number[name]; !ok {
			number[name], groups = len(groups), append(groups, group{label: name})
		}
		g := &groups[number[name]]
		g.members = append(g.members, i)
	}
	return groups
}

func (r spectrumReport) table() *result.Table {
	t := &result.Table{Columns: slices.Concat([]string{"k", "eigenvalue", "multiplicity", "error"},
		columns(r.hasPatterns(), "pattern", "step"), columns(r.hasDistances(), "distance"), columns(r.several, "kernel"))}
	for _, s := range r.spectra {
		for i, p := range r.points {
			for _, e := range withSmaller(s.eigenvalues[i]) {
				var bound any = e.Error
				if isUnknown(e) {
					bound = result.Unknown
				}
				t.Add(map[string]any{
					"k": r.Cell(p.Written), "eigenvalue": e.Value, "multiplicity": e.Multiplicity, "error": bound,
					"pattern": p.Pattern, "step": p.Step, "distance": p.Distance, "kernel": s.spec,
				})
			}
		}
	}
	return t
}
